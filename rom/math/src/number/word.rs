//! Arithmetic on 16-bit numbers with `F` fraction bits.

use super::long::{fits_word, muls};
use super::{is_constant, root};

/// The nearest word to a long.
#[inline(always)]
pub const fn saturate(number: i32) -> i16 {
    if fits_word(number) {
        return number as i16;
    }
    core::hint::cold_path();
    if number < 0 { i16::MIN } else { i16::MAX }
}

/// Rounded down and wrapped.
#[inline(always)]
pub const fn product<const F: u32>(a: i16, b: i16) -> i16 {
    let quarter = 1 << (F - 2);
    if is_constant(b) && b % quarter == 0 {
        times_quarters(a, b / quarter)
    } else if is_constant(a) && a % quarter == 0 {
        times_quarters(b, a / quarter)
    } else {
        (muls(a, b) >> F) as i16
    }
}

/// `a * quarters / 4`, rounded down, in a form that folds to shifts and adds on words when `quarters` is a constant.
#[inline(always)]
const fn times_quarters(a: i16, quarters: i16) -> i16 {
    let fraction = match quarters & 3 {
        0 => 0,
        1 => a >> 2,
        2 => a >> 1,
        _ => (a >> 1) + (a >> 2) + (a & a >> 1 & 1),
    };
    a.wrapping_mul(quarters >> 2).wrapping_add(fraction)
}

/// Rounded toward zero and wrapped.
#[inline(always)]
#[track_caller]
pub const fn quotient<const F: u32>(a: i16, b: i16) -> i16 {
    #[inline(never)]
    #[track_caller]
    const fn any(dividend: i32, divisor: i16) -> i16 {
        (dividend / divisor as i32) as i16
    }
    let dividend = (a as i32) << F;
    if is_constant(b) && b % (1 << F) == 0 {
        a.wrapping_div(b >> F)
    } else if b > 1 << F || is_constant(b) {
        // Dividing by more than 1 cannot overflow, so it is a bare `DIVS`.
        (dividend / b as i32) as i16
    } else {
        any(dividend, b)
    }
}

/// The square root of a number that is not negative, rounded down.
#[inline(always)]
pub const fn root<const F: u32>(number: i16) -> i16 {
    (if F == 6 { root::of_64_times(number as u16) } else { root::of_u32((number as u32) << F) }) as i16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_form_for_constants_is_exact() {
        for (a, quarters) in (i16::MIN..=i16::MAX).flat_map(|a| [-2048, -7, -1, 0, 3, 6, 2047].map(|b| (a, b))) {
            assert_eq!(times_quarters(a, quarters), (muls(a, quarters) >> 2) as i16, "{a} * {quarters}");
        }
    }
}
