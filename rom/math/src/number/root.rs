//! Square roots, rounded down. Each starts from a guess in one 1 KiB table.

use super::long::mulu;

/// 64 times the root of each index, rounded down.
static ROOTS: [u16; 512] = {
    let mut roots = [0; 512];
    let mut index = 0;
    while index < roots.len() {
        roots[index] = (index << 12).isqrt() as u16;
        index += 1;
    }
    roots
};

#[inline(always)]
const fn guess(index: u16) -> u16 {
    ROOTS[(index % 512) as usize]
}

/// The root of `64 * number`, for a number under 2^15.
#[inline(always)]
pub const fn of_64_times(number: u16) -> u16 {
    let mut root = match number {
        8192.. => guess(number >> 6),
        512.. => guess(number >> 4) >> 1,
        _ => return guess(number) >> 3,
    };
    // The guess is at most 3 short, so what it leaves over fits a word.
    let mut rest = (number << 6).wrapping_sub(root.wrapping_mul(root)) as i16;
    loop {
        rest = rest.wrapping_sub((root + root) as i16);
        if rest <= 0 {
            return root;
        }
        (root, rest) = (root + 1, rest - 1);
    }
}

/// The root of a number from 2^28 on.
#[inline(always)]
pub const fn of_large(number: u32) -> u16 {
    let (number, shift) = if number < 1 << 30 { (number << 2, 1) } else { (number, 0) };
    // From the middle of a table's step, one step of Newton's method gives the root, or one more. The guess's top bit
    // is set already; saying so shows the compiler that a bare `DIVU` will do.
    let first = (guess((number >> 16) as u16 >> 8) + 2) << 6 | 0x8000;
    let root = (first >> 1).saturating_add(((number >> 1) / first as u32) as u16);
    (if mulu(root, root) > number { root - 1 } else { root }) >> shift
}

#[inline(never)]
pub const fn of_u32(mut number: u32) -> u16 {
    if number < 512 {
        return guess(number as u16) >> 6;
    }
    let mut shift = 0;
    if number < 1 << 16 {
        (number, shift) = (number << 16, 8);
    }
    if number < 1 << 24 {
        (number, shift) = (number << 8, shift + 4);
    }
    if number < 1 << 28 {
        (number, shift) = (number << 4, shift + 2);
    }
    of_large(number) >> shift
}

/// The root of a number under 2^63, or of that itself.
#[inline(never)]
pub const fn of_u64(number: u64) -> u32 {
    let (mut top, mut low, mut digits) = (number, 0u32, 0u8);
    while top > u32::MAX as u64 {
        (top, low, digits) = (top >> 2, (low >> 2) | ((top as u32) << 30), digits + 1);
    }
    // The top 32 bits give 16 bits of the root, and each further pair one more, as on paper.
    let first = of_u32(top as u32);
    let (mut root, mut rest) = (first as u32, top as u32 - mulu(first, first));
    while digits > 0 {
        // Whether `4 * rest + pair` holds `4 * root + 1`. Only the last rest can wrap, and nothing reads it.
        let pair = low >> 30;
        (root, rest) = match rest > root || (rest == root && pair > 0) {
            true => (2 * root + 1, (((rest - root) << 2) | pair).wrapping_sub(1)),
            false => (2 * root, (rest << 2) | pair),
        };
        (low, digits) = (low << 2, digits - 1);
    }
    root
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_are_right_on_both_sides_of_every_square() {
        for root in 1..=65_535u32 {
            for number in [root * root - 1, root * root, root * root + root, root * root + 2 * root] {
                assert_eq!(u32::from(of_u32(number)), number.isqrt(), "{number}");
            }
        }
        for root in (1..=3_037_000_499u64).step_by(100_003).chain([65_536, 1 << 31, 3_037_000_499]) {
            for number in [root * root - 1, root * root, root * root + root] {
                assert_eq!(u64::from(of_u64(number)), number.isqrt(), "{number}");
            }
        }
        assert_eq!(u64::from(of_u64(1 << 63)), (1u64 << 63).isqrt());
    }
}
