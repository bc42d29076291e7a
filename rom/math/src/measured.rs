//! A vector's direction and its length, which share their one square root.

use crate::number::long::{self, mulu};
use crate::number::root;
use crate::{Direction, Fix32, Point};

const ONE: u16 = 1 << 14;

/// Vectors with both parts under this are looked up. That covers most contacts between sprites.
const SMALL: u16 = 32;

#[derive(Clone, Copy)]
pub(crate) struct Measured {
    pub direction: Direction,
    /// The length, doubled `doublings` times to keep 13 bits or more, and rounded down.
    length: u16,
    doublings: u16,
}

/// For each small (x, y), the x part of its direction, and its length. 4 KiB.
static SMALL_VECTORS: [[u16; 2]; (SMALL * SMALL) as usize] = {
    let mut table = [[0; 2]; (SMALL * SMALL) as usize];
    let mut index = 1;
    while index < SMALL * SMALL {
        let (x, y) = ((index / SMALL) as u64, (index % SMALL) as u64);
        let square = x * x + y * y;
        let part = (((x * x) << 30) / square).isqrt().div_ceil(2);
        let length = (square << (2 * small_doublings(x as u16 | y as u16))).isqrt();
        table[index as usize] = [part as u16, length as u16];
        index += 1;
    }
    table
};

#[inline(always)]
const fn small_doublings(both: u16) -> u16 {
    if both < 8 { 12 } else { 10 }
}

#[inline(always)]
fn small_entry(x: u16, y: u16) -> &'static [u16; 2] {
    &SMALL_VECTORS[usize::from((x * SMALL + y) % (SMALL * SMALL))]
}

#[inline(always)]
fn signed(size: u16, like: i16) -> i16 {
    (if like < 0 { size.wrapping_neg() } else { size }) as i16
}

impl Measured {
    /// The vector must not be (0, 0).
    #[inline(always)]
    pub fn of(vector: Point) -> Self {
        let (x, y) = (vector.x.unsigned_abs(), vector.y.unsigned_abs());
        let [across, down, length, doublings] = if x | y < SMALL {
            [small_entry(x, y)[0], small_entry(y, x)[0], small_entry(x, y)[1], small_doublings(x | y)]
        } else {
            measure(x, y)
        };
        Self { direction: Direction::from_bits(signed(across, vector.x), signed(down, vector.y)), length, doublings }
    }

    /// The direction of a small vector other than (0, 0), and its length as in a [`Fix32`].
    #[inline(always)]
    pub fn of_small(vector: Point) -> Option<(Direction, u16)> {
        let (x, y) = (vector.x.unsigned_abs(), vector.y.unsigned_abs());
        if x | y >= SMALL {
            return None;
        }
        let (across, down) = (small_entry(x, y), small_entry(y, x));
        let mut length = across[1];
        if small_doublings(x | y) != Fix32::FRACTION_BITS as u16 {
            core::hint::cold_path();
            length >>= small_doublings(0) - Fix32::FRACTION_BITS as u16;
        }
        Some((Direction::from_bits(signed(across[0], vector.x), signed(down[0], vector.y)), length))
    }

    /// Rounded down.
    #[inline(always)]
    pub fn length(&self) -> Fix32 {
        Fix32::from_bits(match self.doublings {
            10 => self.length.into(),
            doublings => ((u32::from(self.length) << Fix32::FRACTION_BITS) >> doublings) as i32,
        })
    }

    /// The height of the parallelogram that has this area and stands on the vector.
    #[inline(always)]
    pub fn height(&self, area: u32) -> Fix32 {
        Fix32::from_bits(
            long::unsigned_quotient::<{ Fix32::FRACTION_BITS }>(area << self.doublings, self.length.into()) as i32,
        )
    }
}

/// The two parts of the direction, the length and its doublings.
#[inline(never)]
fn measure(mut x: u16, mut y: u16) -> [u16; 4] {
    match (x, y) {
        (0, _) => return [0, ONE, y, 0],
        (_, 0) => return [ONE, 0, x, 0],
        _ => {}
    }
    let (mut both, mut doublings) = (x | y, 0);
    macro_rules! double {
        ($($times:literal)*) => {$(
            if both < 0x8000 >> $times {
                (both, doublings) = (both << $times, doublings + $times);
            }
        )*};
    }
    double!(8 4 2);
    doublings += u16::from(both < ONE);
    (x, y) = (x << doublings, y << doublings);

    // The length is at least 2^14. Saying so shows the compiler that each part takes a bare `DIVU`.
    let length = root::of_large(mulu(x, x) + mulu(y, y)).max(ONE);
    // Rounding the length down lengthens a direction, and rounding its parts down shortens it. With this nudge the two
    // cancel on average, so that bounces neither add speed nor take it away.
    let part = |size: u16| ((mulu(size, ONE) | 0x1600) / u32::from(length)) as u16;
    [part(x), part(y), length, doublings]
}
