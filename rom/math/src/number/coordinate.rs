use super::long::{self, muls, narrow};
use super::{check_overflow, word};
use crate::{FastFix16, FastFix32, Fix16, Fix32};

/// A number that vectors and boxes can be measured in: `i16`, `i32` or one of the four fixed-point types. It cannot be
/// implemented elsewhere.
///
/// ```
/// use megadrive_math::{Coordinate, Point, Vec2};
///
/// fn are_close<T: Coordinate>(a: Vec2<T>, b: Vec2<T>, reach: T) -> bool {
///     (a - b).is_within(reach)
/// }
/// assert!(are_close(Point::new(0, 0), Point::new(3, 4), 5));
/// ```
pub trait Coordinate: Copy + Ord + sealed::Sealed {
    /// What a dot or cross product is given in: `i32` for `i16`, `i64` for `i32`, and [`Fix32`] for the others.
    type Product: Copy + Ord;

    #[doc(hidden)]
    /// `a * b + c * d`, or with `subtract` their difference, rounded down once and saturated.
    fn sum_of_products(a: Self, b: Self, subtract: bool, c: Self, d: Self) -> Self::Product;
}

pub(crate) mod sealed {
    pub trait Sealed {
        const NOUGHT: Self;
        const UNIT: Self;

        /// Adds, stopping at the type's limits, so that a shape near them does not wrap to the other side.
        fn offset(self, by: Self) -> Self;
        // These four are the operators.
        fn plus(self, other: Self) -> Self;
        fn minus(self, other: Self) -> Self;
        fn times(self, other: Self) -> Self;
        fn over(self, other: Self) -> Self;
        fn wrapping_plus(self, other: Self) -> Self;
        fn wrapping_minus(self, other: Self) -> Self;
        /// The value in the type's smallest steps.
        fn to_steps(self) -> i32;
        /// For a count that is known to fit.
        fn from_steps(steps: i32) -> Self;
        fn saturated(steps: i32) -> Self;
        fn saturated_size(steps: u32) -> Self;
    }
}

macro_rules! sealed {
    ($Number:ty, $Bits:ident in $size:ident, $one:expr, $to_bits:expr, $from_bits:expr, $divide:expr) => {
        impl sealed::Sealed for $Number {
            const NOUGHT: Self = $from_bits(0);
            const UNIT: Self = $one;

            #[inline]
            fn offset(self, by: Self) -> Self {
                self.saturating_add(by)
            }

            #[inline(always)]
            #[track_caller]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline(always)]
            #[track_caller]
            fn minus(self, other: Self) -> Self {
                self - other
            }

            #[inline(always)]
            #[track_caller]
            fn times(self, other: Self) -> Self {
                self * other
            }

            #[inline(always)]
            #[track_caller]
            fn over(self, other: Self) -> Self {
                $divide(self, other)
            }

            #[inline(always)]
            fn wrapping_plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn wrapping_minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline]
            fn to_steps(self) -> i32 {
                $to_bits(self) as i32
            }

            #[inline]
            fn from_steps(steps: i32) -> Self {
                $from_bits(steps as $Bits)
            }

            #[inline(always)]
            fn saturated(steps: i32) -> Self {
                $from_bits($size::saturate(steps))
            }

            #[inline(always)]
            fn saturated_size(steps: u32) -> Self {
                if steps > $Bits::MAX as u32 {
                    core::hint::cold_path();
                    return Self::MAX;
                }
                $from_bits(steps as $Bits)
            }
        }
    };
    (integer $Bits:ident in $size:ident, $divide:ident) => {
        /// Unlike `/`, this spends no cycles on the one quotient that overflows.
        #[inline(always)]
        #[track_caller]
        fn $divide(dividend: $Bits, divisor: $Bits) -> $Bits {
            check_overflow(dividend == $Bits::MIN && divisor == -1);
            dividend.wrapping_div(divisor)
        }
        sealed!($Bits, $Bits in $size, 1, core::convert::identity, core::convert::identity, $divide);
    };
    (fixed $Fix:ident, $Bits:ident in $size:ident, $sum_of_products:ident) => {
        sealed!($Fix, $Bits in $size, $Fix::ONE, $Fix::to_bits, $Fix::from_bits, core::ops::Div::div);

        impl Coordinate for $Fix {
            type Product = Fix32;

            #[inline]
            fn sum_of_products(a: Self, b: Self, subtract: bool, c: Self, d: Self) -> Fix32 {
                const SHIFT: u32 = 2 * $Fix::FRACTION_BITS - Fix32::FRACTION_BITS;
                Fix32::from_bits($sum_of_products::<SHIFT>(a.to_bits(), b.to_bits(), subtract, c.to_bits(), d.to_bits()))
            }
        }
    };
}

sealed!(integer i16 in word, divide_words);
sealed!(integer i32 in long, divide_longs);
sealed!(fixed Fix16, i16 in word, sum_of_word_products);
sealed!(fixed FastFix16, i16 in word, sum_of_word_products);
sealed!(fixed Fix32, i32 in long, sum_of_long_products);
sealed!(fixed FastFix32, i32 in long, sum_of_long_products);

impl Coordinate for i16 {
    type Product = i32;

    #[inline]
    fn sum_of_products(a: i16, b: i16, subtract: bool, c: i16, d: i16) -> i32 {
        sum_of_word_products::<0>(a, b, subtract, c, d)
    }
}

impl Coordinate for i32 {
    type Product = i64;

    #[inline]
    fn sum_of_products(a: i32, b: i32, subtract: bool, c: i32, d: i32) -> i64 {
        let (first, second) = (i64::from(a) * i64::from(b), i64::from(c) * i64::from(d));
        if subtract { first - second } else { first.saturating_add(second) }
    }
}

#[inline(always)]
fn sum_of_word_products<const SHIFT: u32>(a: i16, b: i16, subtract: bool, c: i16, d: i16) -> i32 {
    // Only the sum of two squares of `i16::MIN` overflows, and it is 2^31.
    let sum = if subtract { Some(muls(a, b) - muls(c, d)) } else { muls(a, b).checked_add(muls(c, d)) };
    sum.map_or(narrow(1 << 31 >> SHIFT), |sum| sum >> SHIFT)
}

#[inline(always)]
fn sum_of_long_products<const SHIFT: u32>(a: i32, b: i32, subtract: bool, c: i32, d: i32) -> i32 {
    #[inline(never)]
    fn wide<const SHIFT: u32>(a: i32, b: i32, subtract: bool, c: i32, d: i32) -> i32 {
        narrow(i32::sum_of_products(a, b, subtract, c, d) >> SHIFT)
    }
    let is_small = |n: i32| (-0x7FFF..=0x7FFF).contains(&n);
    if !(is_small(a) && is_small(b) && is_small(c) && is_small(d)) {
        return wide::<SHIFT>(a, b, subtract, c, d);
    }
    let (first, second) = (muls(a as i16, b as i16), muls(c as i16, d as i16));
    (if subtract { first - second } else { first + second }) >> SHIFT
}
