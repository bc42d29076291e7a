//! Numbers in decimal, without `core::fmt`.

/// The digits of the largest number.
pub const MOST: u8 = 10;

/// Two digits, aligned so as to move as one word.
#[derive(Clone, Copy)]
#[repr(C, align(2))]
struct Pair([u8; 2]);

static PAIRS: [Pair; 100] = {
    let (mut pairs, mut number) = ([Pair([0; 2]); 100], 0);
    while number < 100 {
        pairs[number as usize] = Pair([b'0' + number / 10, b'0' + number % 10]);
        number += 1;
    }
    pairs
};

/// Fills `pairs` with the digits of `number`, and returns how many those are without the zeros in front.
#[inline(always)]
fn decimal(mut number: u32, pairs: &mut [Pair; MOST as usize / 2]) -> u8 {
    let mut count = 0;
    for pair in pairs.iter_mut().rev() {
        if number < 100 {
            *pair = PAIRS[number as usize];
            return count + if number < 10 { 1 } else { 2 };
        }
        // The 68000 divides words in one instruction, and longs in a subroutine.
        let rest = u16::try_from(number).map_or_else(|_| number / 100, |small| (small / 100).into());
        let last = (number as u16).wrapping_sub((rest as u16).wrapping_mul(100));
        *pair = PAIRS.get(usize::from(last)).copied().unwrap_or(*pair);
        (number, count) = (rest, count + 2);
    }
    count
}

/// Gives `write` the pieces of a number, with zeros in front to make at least `digits` digits.
#[inline(always)]
pub fn padded((negative, magnitude): (bool, u32), digits: u8, mut write: impl FnMut(&str)) {
    if negative {
        write("-");
    }
    (MOST..digits).for_each(|_| write("0"));
    with_digits(magnitude, digits, write);
}

/// Gives `write` the digits of a number, with zeros in front to make at least `digits` digits, or else [`MOST`].
#[inline(always)]
pub fn with_digits<R>(magnitude: u32, digits: u8, write: impl FnOnce(&str) -> R) -> R {
    let mut pairs = [PAIRS[0]; MOST as usize / 2];
    let count = decimal(magnitude, &mut pairs).max(digits).min(MOST);
    // SAFETY: the pairs are `MOST` bytes of ASCII, and these are the last `count` of them.
    write(unsafe {
        let first = pairs.as_ptr().cast::<u8>().add(usize::from(MOST - count));
        core::str::from_utf8_unchecked(core::slice::from_raw_parts(first, count.into()))
    })
}

/// A whole number of up to 32 bits, as [`Pen::number`](crate::video::Pen::number) takes it.
///
/// ```
/// use megadrive::video::{Number, Plane, Video};
///
/// fn show(video: &mut Video, row: u16, value: impl Number) {
///     video.text(Plane::A, 30, row).number(value, 5);
/// }
/// ```
pub trait Number: Copy + sealed::Sealed {}

pub(super) mod sealed {
    pub trait Sealed {
        /// Whether it is negative, and its magnitude.
        fn split(self) -> (bool, u32);
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Number for $type {}

        impl sealed::Sealed for $type {
            #[inline(always)]
            fn split(self) -> (bool, u32) {
                (i64::from(self) < 0, self.abs_diff(0).into())
            }
        }
    )*};
}

numbers!(u8, i8, u16, i16, u32, i32);
