//! Arithmetic on 32-bit numbers with `F` fraction bits. Products and quotients are exact, and are made from the 68000's
//! 16-bit `MULS` and `DIVU` with no 64-bit arithmetic.

use super::{is_constant, root};

#[inline(always)]
pub const fn fits_word(number: i32) -> bool {
    number as i16 as i32 == number
}

/// One `MULS`.
#[inline(always)]
pub const fn muls(a: i16, b: i16) -> i32 {
    a as i32 * b as i32
}

/// One `MULU`.
#[inline(always)]
pub const fn mulu(a: u16, b: u16) -> u32 {
    a as u32 * b as u32
}

/// `high * b`, where `a` is `high * 65536 + a as i16`. That makes `high` 0 for a small number of either sign.
#[inline(always)]
pub const fn high_product(a: i32, b: i16) -> i32 {
    if fits_word(a) { 0 } else { muls((a >> 16) as i16, b) + if (a as i16) < 0 { b as i32 } else { 0 } }
}

/// `a * b / 2^F`, rounded down and wrapped.
#[inline(always)]
pub const fn product<const F: u32>(a: i32, b: i32) -> i32 {
    if is_constant(b) && is_plain::<F>(b) {
        plain_product::<F>(a, b)
    } else if is_constant(a) && is_plain::<F>(a) {
        plain_product::<F>(b, a)
    } else {
        let low = muls(a as i16, b as i16) >> F;
        if fits_word(a) && fits_word(b) { low } else { low.wrapping_add(upper_products(a, b) << (16 - F)) }
    }
}

/// Whether a factor is whole, or has so few bits that shifts and adds beat `MULS`.
#[inline(always)]
const fn is_plain<const F: u32>(factor: i32) -> bool {
    let zeros = factor.trailing_zeros();
    zeros >= F || (factor >> zeros).unsigned_abs() < 16
}

/// [`product`] in a form that folds to shifts and adds when the factor is a constant that [`is_plain`].
#[inline(always)]
const fn plain_product<const F: u32>(a: i32, factor: i32) -> i32 {
    let zeros = factor.trailing_zeros();
    if zeros >= F {
        return a.wrapping_mul(factor >> F);
    }
    let (odd, shift) = (factor >> zeros, F - zeros);
    let (whole, fraction) = (odd >> shift, odd & ((1 << shift) - 1));
    let low = (a & ((1 << shift) - 1)) as u32 * fraction as u32;
    a.wrapping_mul(whole).wrapping_add((a >> shift).wrapping_mul(fraction)).wrapping_add((low >> shift) as i32)
}

/// `a * b` without the product of their low words, divided by 65,536.
#[inline(never)]
const fn upper_products(a: i32, b: i32) -> i32 {
    let mut upper = high_product(a, b as i16);
    if !fits_word(b) {
        upper = upper.wrapping_add(high_product(b, a as i16));
        if !fits_word(a) {
            let (high_a, high_b) = ((a.wrapping_add(0x8000) >> 16) as u16, (b.wrapping_add(0x8000) >> 16) as u16);
            upper = upper.wrapping_add((high_a.wrapping_mul(high_b) as i32) << 16);
        }
    }
    upper
}

/// `a * 2^F / b`, rounded toward zero and wrapped.
#[inline(always)]
#[track_caller]
pub const fn quotient<const F: u32>(a: i32, b: i32) -> i32 {
    assert!(b != 0, "attempt to divide by zero");
    match if is_constant(b) { plain_quotient::<F>(a, b) } else { None } {
        Some(quotient) => quotient,
        None => signed_quotient::<F>(a, b),
    }
}

/// [`quotient`] by a whole number, or by one over a whole number.
#[inline(always)]
const fn plain_quotient<const F: u32>(a: i32, b: i32) -> Option<i32> {
    if b.trailing_zeros() >= F {
        Some(a.wrapping_div(b >> F))
    } else if (1 << F) % b == 0 {
        Some(a.wrapping_mul((1 << F) / b))
    } else {
        None
    }
}

#[inline(never)]
const fn signed_quotient<const F: u32>(a: i32, b: i32) -> i32 {
    let magnitude = unsigned_quotient::<F>(a.unsigned_abs(), b.unsigned_abs()) as i32;
    if a ^ b < 0 { magnitude.wrapping_neg() } else { magnitude }
}

/// `a * 2^F / b`, rounded down and wrapped. `b` is from 1 to 2^31.
#[inline(always)]
pub const fn unsigned_quotient<const F: u32>(a: u32, b: u32) -> u32 {
    match a.leading_zeros() >= F && b <= 0xFFFF {
        true if b != 0 => (a << F) / b,
        _ => long_quotient::<F>(a, b),
    }
}

#[inline(never)]
const fn long_quotient<const F: u32>(mut a: u32, b: u32) -> u32 {
    if b == 0 {
        return 0;
    }
    // One `DIVU` finds 14 bits of the quotient. Any fraction bits beyond those are found one at a time.
    let (mut whole, bits) = (0, if F < 14 { F } else { 14 });
    if a >> (14 - bits) >= b {
        (whole, a) = ((a / b) << F, a % b);
    }
    if b <= 0xFFFF {
        return whole.wrapping_add((a << F) / b);
    }
    // What is left of the quotient is under 2^14, so the divisor's top 16 bits give it, or one too many.
    let (mut top, mut shift) = (b, 0);
    if top >= 1 << 23 {
        (top, shift) = (top >> 8, 8);
    }
    if top >= 1 << 19 {
        (top, shift) = (top >> 4, shift + 4);
    }
    while top > 0xFFFF {
        (top, shift) = (top >> 1, shift + 1);
    }
    let scaled = if shift <= bits { a << (bits - shift) } else { a >> (shift - bits) };
    // The masks change nothing, but show the compiler that one `DIVU` will do.
    let guess = ((scaled & 0x3FFF_FFFF) / (top as u16 | 0x8000) as u32) as u16;
    let multiple = mulu(guess, b as u16).wrapping_add((guess.wrapping_mul((b >> 16) as u16) as u32) << 16);
    let (mut part, mut rest, mut found) = (guess as u32, (a << bits).wrapping_sub(multiple), bits);
    if (rest as i32) < 0 {
        (part, rest) = (part - 1, rest.wrapping_add(b));
    }
    while found < F {
        (part, rest, found) = (part * 2, rest * 2, found + 1);
        if rest >= b {
            (part, rest) = (part + 1, rest - b);
        }
    }
    whole.wrapping_add(part)
}

/// The square root of a number that is not negative, rounded down.
#[inline(always)]
pub const fn root<const F: u32>(number: i32) -> i32 {
    match (number as u32) < 1 << (32 - F) {
        true => root::of_u32((number as u32) << F) as i32,
        false => root::of_u64((number as u64) << F) as i32,
    }
}

/// The counterpart of the words' `saturate`: every long fits.
#[inline(always)]
pub const fn saturate(number: i32) -> i32 {
    number
}

/// The nearest long to a 64-bit number.
#[inline(always)]
pub const fn narrow(number: i64) -> i32 {
    match number as i32 as i64 == number {
        true => number as i32,
        false if number < 0 => i32::MIN,
        false => i32::MAX,
    }
}

/// `from + (to - from) * t / 2^F`, rounded down and saturated.
#[inline(always)]
pub const fn lerp<const F: u32>(from: i32, to: i32, t: i32) -> i32 {
    #[cold]
    const fn wide<const F: u32>(from: i32, to: i32, t: i32) -> i32 {
        narrow(from as i64 + (((to as i64 - from as i64) * t as i64) >> F))
    }
    match to.checked_sub(from) {
        Some(way) if t as u32 <= 1 << F => from.wrapping_add(product::<F>(way, t)),
        _ => wide::<F>(from, to, t),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // On the host nothing counts as a constant, so the operators never come this way.
    #[test]
    fn the_forms_for_constants_are_exact() {
        check_constants::<10>();
        check_constants::<16>();
    }

    fn check_constants<const F: u32>() {
        let numbers = [i32::MIN, i32::MIN + 1, -70_001, -1025, -3, -1, 0, 1, 511, 1023, 32_768, 9_876_543, i32::MAX];
        for constant in (-17_000..=17_000).flat_map(|n| [n, n << (F - 10)]).chain([i32::MIN, 1 << 30, 12_345 << 10]) {
            for a in numbers {
                if is_plain::<F>(constant) {
                    let exact = (i64::from(a) * i64::from(constant)) >> F;
                    assert_eq!(plain_product::<F>(a, constant), exact as i32, "{a} * {constant}");
                }
                if let Some(quotient) = (constant != 0).then(|| plain_quotient::<F>(a, constant)).flatten() {
                    assert_eq!(quotient, ((i64::from(a) << F) / i64::from(constant)) as i32, "{a} / {constant}");
                }
            }
        }
    }
}
