use core::fmt;
use core::ops::Neg;

use fixed::types::I2F14;

use crate::number::long::{fits_word, high_product, muls, narrow};
use crate::{Angle, Coordinate, Fix32, Vec2};

const BITS: u32 = 14;
const ONE: i16 = 1 << BITS;

/// A vector of length 1, such as a surface's normal. Its parts have 14 fraction bits, so that a speed survives many
/// bounces.
///
/// ```
/// use megadrive_math::{Point, Vec2};
///
/// let aim = Point::new(30, -40).direction().unwrap();
/// assert_eq!(aim.scaled(100), Vec2::new(60, -80));
/// assert_eq!(aim.along(Point::new(10, 0)), 6);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Direction {
    x: i16,
    y: i16,
}

impl Direction {
    /// (1, 0).
    pub const RIGHT: Self = Self { x: ONE, y: 0 };
    /// (0, 1).
    pub const DOWN: Self = Self { x: 0, y: ONE };
    /// (-1, 0).
    pub const LEFT: Self = Self { x: -ONE, y: 0 };
    /// (0, -1).
    pub const UP: Self = Self { x: 0, y: -ONE };

    #[inline]
    pub(crate) const fn from_bits(x: i16, y: i16) -> Self {
        Self { x, y }
    }

    #[inline]
    pub(crate) const fn to_bits(self) -> (i16, i16) {
        (self.x, self.y)
    }

    /// How far right it points, from -1 to 1.
    #[inline]
    pub const fn x(self) -> Fix32 {
        Fix32::from_bits(((self.x + 8) >> 4) as i32)
    }

    /// How far down it points, from -1 to 1.
    #[inline]
    pub const fn y(self) -> Fix32 {
        Fix32::from_bits(((self.y + 8) >> 4) as i32)
    }

    /// The angle at which it points.
    #[inline]
    pub fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }

    /// The vector of that length which points this way, to the nearest step.
    #[inline]
    pub fn scaled<T: Coordinate>(self, length: T) -> Vec2<T> {
        if size_of::<T>() == size_of::<i16>() {
            // A word of a product needs no long shift. Only the least length, turned right round, does not fit one.
            let steps = length.to_steps() as i16;
            let (mut x, mut y) = (round(muls(steps, self.x), BITS) as i16, round(muls(steps, self.y), BITS) as i16);
            if steps == i16::MIN {
                core::hint::cold_path();
                (x, y) = (x ^ -i16::from(self.x == -ONE), y ^ -i16::from(self.y == -ONE));
            }
            return Vec2::new(T::from_steps(x.into()), T::from_steps(y.into()));
        }
        let (x, y) = self.times(length.to_steps());
        Vec2::new(T::saturated(x), T::saturated(y))
    }

    /// How far a vector reaches this way: their dot product, to the nearest step. A result that does not fit saturates.
    #[inline(always)]
    pub fn along<T: Coordinate>(self, vector: Vec2<T>) -> T {
        T::saturated(self.project::<BITS>(vector.x.to_steps(), vector.y.to_steps()))
    }

    /// The vector as it is seen after turning the x axis to point this way.
    #[inline(always)]
    pub(crate) fn rotate<T: Coordinate>(self, vector: Vec2<T>) -> Vec2<T> {
        let (x, y) = (vector.x.to_steps(), vector.y.to_steps());
        let (across, down) = (Self { x: self.x, y: -self.y }, Self { x: self.y, y: self.x });
        if size_of::<T>() == size_of::<i16>() {
            return Vec2::new(T::from_steps(across.word_projection(x, y)), T::from_steps(down.word_projection(x, y)));
        }
        // All four products come before any test, where the optimiser cannot widen them to longs.
        let (mut new_x, mut new_y) = (across.low_projection::<BITS>(x, y), down.low_projection::<BITS>(x, y));
        if !(fits_word(x) && fits_word(y)) {
            new_x = add_high_products::<BITS>(new_x, x, across.x, y, across.y);
            new_y = add_high_products::<BITS>(new_y, x, down.x, y, down.y);
        }
        Vec2::new(T::saturated(new_x), T::saturated(new_y))
    }

    /// The vector with its part along this direction reversed. With `only_against`, one that points with it is kept.
    #[inline]
    pub(crate) fn reflect<T: Coordinate>(self, vector: Vec2<T>, only_against: bool) -> Vec2<T> {
        self.subtract_part::<{ BITS - 1 }, T>(vector, only_against)
    }

    /// The vector without any part that points against this direction.
    #[inline]
    pub(crate) fn flatten<T: Coordinate>(self, vector: Vec2<T>) -> Vec2<T> {
        self.subtract_part::<BITS, T>(vector, true)
    }

    /// Subtracts the vector's part along this direction: once with a `SHIFT` of [`BITS`], and twice with one less.
    #[inline(always)]
    fn subtract_part<const SHIFT: u32, T: Coordinate>(self, vector: Vec2<T>, only_against: bool) -> Vec2<T> {
        let (x, y) = (vector.x.to_steps(), vector.y.to_steps());
        // Ahead of the test, where the optimiser cannot widen these products of words to longs.
        let part = self.low_projection::<SHIFT>(x, y) as i16;
        // Within these limits all that follows fits words.
        const SMALL: i32 = 1 << 13;
        let (x, y) = if (x.wrapping_add(SMALL) | y.wrapping_add(SMALL)) as u32 >= 2 * SMALL as u32 {
            core::hint::cold_path();
            self.subtract_large_part::<SHIFT>(x, y, only_against)
        } else if only_against && part >= 0 {
            return vector;
        } else {
            let less = |steps: i32, size: i16| (steps as i16).wrapping_sub(round(muls(part, size), BITS) as i16).into();
            (less(x, self.x), less(y, self.y))
        };
        Vec2::new(T::saturated(x), T::saturated(y))
    }

    #[inline(never)]
    fn subtract_large_part<const SHIFT: u32>(self, x: i32, y: i32, only_against: bool) -> (i32, i32) {
        let part = self.low_projection::<SHIFT>(x, y);
        if !(fits_word(x) && fits_word(y)) {
            return self.subtract_long_part::<SHIFT>(x, y, only_against);
        }
        let (dx, dy) = if only_against && part >= 0 { (0, 0) } else { self.times(part) };
        (x - dx, y - dy)
    }

    #[inline(never)]
    fn subtract_long_part<const SHIFT: u32>(self, mut x: i32, mut y: i32, only_against: bool) -> (i32, i32) {
        // The part may not fit a long, though the result does. It is then subtracted a long's worth at a time.
        let mut part = i64::from(self.low_projection::<SHIFT>(x, y)) + high_products::<SHIFT>(x, self.x, y, self.y);
        while part < 0 || (part > 0 && !only_against) {
            let (dx, dy) = self.times(narrow(part));
            (x, y, part) = (x.saturating_sub(dx), y.saturating_sub(dy), part - i64::from(narrow(part)));
        }
        (x, y)
    }

    #[inline(always)]
    fn times(self, steps: i32) -> (i32, i32) {
        let (x, y) = (round(muls(steps as i16, self.x), BITS), round(muls(steps as i16, self.y), BITS));
        if fits_word(steps) {
            return (x, y);
        }
        (add_high_products::<BITS>(x, steps, self.x, 0, 0), add_high_products::<BITS>(y, steps, self.y, 0, 0))
    }

    #[inline(always)]
    fn project<const SHIFT: u32>(self, x: i32, y: i32) -> i32 {
        let low = self.low_projection::<SHIFT>(x, y);
        if fits_word(x) && fits_word(y) { low } else { add_high_products::<SHIFT>(low, x, self.x, y, self.y) }
    }

    /// The projection of two words, saturated to a word. Doubling twice moves it to the high word with no long shift,
    /// and only the second doubling can overflow.
    #[inline(always)]
    fn word_projection(self, x: i32, y: i32) -> i32 {
        let twice = (muls(x as i16, self.x) + muls(y as i16, self.y) + (1 << (BITS - 1))).wrapping_mul(2);
        twice.saturating_add(twice) >> 16
    }

    #[inline(always)]
    fn low_projection<const SHIFT: u32>(self, x: i32, y: i32) -> i32 {
        round(muls(x as i16, self.x) + muls(y as i16, self.y), SHIFT)
    }
}

/// Shifts right, to the nearest.
#[inline(always)]
fn round(product: i32, shift: u32) -> i32 {
    (product + (1 << (shift - 1))) >> shift
}

/// What the high words of `a` and `c` add to `(a * b + c * d) >> SHIFT`.
#[inline(always)]
fn high_products<const SHIFT: u32>(a: i32, b: i16, c: i32, d: i16) -> i64 {
    i64::from(high_product(a, b) + high_product(c, d)) << (16 - SHIFT)
}

#[inline(never)]
fn add_high_products<const SHIFT: u32>(low: i32, a: i32, b: i16, c: i32, d: i16) -> i32 {
    narrow(i64::from(low) + high_products::<SHIFT>(a, b, c, d))
}

impl Neg for Direction {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl fmt::Debug for Direction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Direction({}, {})", I2F14::from_bits(self.x), I2F14::from_bits(self.y))
    }
}
