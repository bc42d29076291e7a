use core::fmt;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use fixed::types::I10F6;

/// A number from -512 to just under 512, in steps of 1/64: SGDK's `fix16`.
///
/// The operators wrap on overflow, in every build profile. The `checked_` and `saturating_` methods do otherwise.
/// Products round down, quotients round toward zero, and dividing by zero panics.
///
/// ```
/// use megadrive_math::Fix16;
///
/// const SPEED: Fix16 = Fix16::lit("1.5");
/// let x = Fix16::from_int(100) + SPEED * SPEED;
/// assert_eq!(x.floor(), 102);
/// assert_eq!(x.to_string(), "102.25");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Fix16(I10F6);

const FRACTION_BITS: u32 = I10F6::FRAC_NBITS;

impl Fix16 {
    /// 0.
    pub const ZERO: Self = Self(I10F6::ZERO);
    /// 1.
    pub const ONE: Self = Self(I10F6::ONE);
    /// -512.
    pub const MIN: Self = Self(I10F6::MIN);
    /// 511.984375.
    pub const MAX: Self = Self(I10F6::MAX);

    /// The nearest value to a decimal literal. Use it in a `const`, where a bad literal fails the build and the
    /// parser stays out of the ROM.
    ///
    /// # Panics
    /// If the text is not a number in range.
    pub const fn lit(text: &str) -> Self {
        Self(I10F6::lit(text))
    }

    /// A whole number, wrapping if it is out of range.
    pub const fn from_int(whole: i16) -> Self {
        Self::from_bits(whole << FRACTION_BITS)
    }

    /// That many 64ths.
    pub const fn from_bits(bits: i16) -> Self {
        Self(I10F6::from_bits(bits))
    }

    /// The value in 64ths.
    pub const fn to_bits(self) -> i16 {
        self.0.to_bits()
    }

    /// The largest whole number that is not greater: the pixel that a position lies in.
    pub const fn floor(self) -> i16 {
        self.to_bits() >> FRACTION_BITS
    }

    /// The whole part, dropping the fraction.
    pub const fn trunc(self) -> i16 {
        self.to_bits() / (1 << FRACTION_BITS)
    }

    /// The nearest whole number; halves go away from zero.
    pub const fn round(self) -> i16 {
        let magnitude = ((self.to_bits().unsigned_abs() + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS) as i16;
        if self.to_bits() < 0 { -magnitude } else { magnitude }
    }

    /// The magnitude. That of [`Self::MIN`] wraps to itself.
    #[must_use]
    pub const fn abs(self) -> Self {
        Self(self.0.wrapping_abs())
    }
}

macro_rules! operator {
    ($sign:literal, $Op:ident::$op:ident, $Assign:ident::$assign:ident, $wrapping:ident, $checked:ident, $saturating:ident) => {
        impl Fix16 {
            #[doc = concat!("`self ", $sign, " other`, or `None` if there is no such value in range.")]
            #[inline]
            pub const fn $checked(self, other: Self) -> Option<Self> {
                match self.0.$checked(other.0) {
                    Some(result) => Some(Self(result)),
                    None => None,
                }
            }

            #[doc = concat!("`self ", $sign, " other`, stopping at [`Self::MIN`] and [`Self::MAX`].")]
            #[inline]
            #[must_use]
            pub const fn $saturating(self, other: Self) -> Self {
                Self(self.0.$saturating(other.0))
            }

            #[doc = concat!("`self ", $sign, " other`, wrapping as the operator does, but usable in a `const`.")]
            #[inline]
            #[must_use]
            pub const fn $wrapping(self, other: Self) -> Self {
                Self(self.0.$wrapping(other.0))
            }
        }

        impl $Op for Fix16 {
            type Output = Self;

            #[inline]
            fn $op(self, other: Self) -> Self {
                self.$wrapping(other)
            }
        }

        impl $Assign for Fix16 {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$wrapping(other);
            }
        }
    };
}

operator!("+", Add::add, AddAssign::add_assign, wrapping_add, checked_add, saturating_add);
operator!("-", Sub::sub, SubAssign::sub_assign, wrapping_sub, checked_sub, saturating_sub);
operator!("*", Mul::mul, MulAssign::mul_assign, wrapping_mul, checked_mul, saturating_mul);
operator!("/", Div::div, DivAssign::div_assign, wrapping_div, checked_div, saturating_div);

impl Neg for Fix16 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl From<I10F6> for Fix16 {
    fn from(number: I10F6) -> Self {
        Self(number)
    }
}

impl From<Fix16> for I10F6 {
    fn from(number: Fix16) -> Self {
        number.0
    }
}

impl fmt::Display for Fix16 {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

impl fmt::Debug for Fix16 {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_converts_as_a_float_does() {
        for bits in i16::MIN..=i16::MAX {
            let (number, exact) = (Fix16::from_bits(bits), f64::from(bits) / 64.0);
            let whole = [number.floor(), number.trunc(), number.round()].map(f64::from);
            assert_eq!(whole, [exact.floor(), exact.trunc(), exact.round()], "{exact}");
        }
    }

    #[test]
    fn arithmetic_is_exact_or_follows_the_overflow_rule() {
        let edges = [i16::MIN, -1449, -96, -64, -1, 1, 63, 64, 128, 1448, 1449, i16::MAX];
        for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
            let (x, y, a, b) = (Fix16::from_bits(a), Fix16::from_bits(b), i32::from(a), i32::from(b));
            for (exact, wrapped, checked, saturated) in [
                (a + b, x + y, x.checked_add(y), x.saturating_add(y)),
                (a - b, x - y, x.checked_sub(y), x.saturating_sub(y)),
                ((a * b).div_euclid(64), x * y, x.checked_mul(y), x.saturating_mul(y)),
                (a * 64 / b, x / y, x.checked_div(y), x.saturating_div(y)),
            ] {
                assert_eq!(wrapped.to_bits(), exact as i16, "{x} and {y}");
                assert_eq!(checked.map(Fix16::to_bits), i16::try_from(exact).ok(), "{x} and {y}");
                assert_eq!(i32::from(saturated.to_bits()), exact.clamp(-32768, 32767), "{x} and {y}");
            }
        }
        assert_eq!(Fix16::ONE.checked_div(Fix16::ZERO), None);
    }
}
