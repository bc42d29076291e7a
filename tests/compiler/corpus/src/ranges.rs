//! Wide arithmetic on values with known narrow ranges, at the points where 16 bits stop being enough.

use mega_probe::{Random, cases, check, opaque};

cases![products, fixed_point_products, quotients, sums, shifts, guards, across_calls];

static WORDS: [u16; 14] = [0, 1, 2, 0x7F, 0x80, 0xFF, 0x100, 0x7FFE, 0x7FFF, 0x8000, 0x8001, 0xFF80, 0xFFFE, 0xFFFF];

/// Runs each expression on pairs of longs whose low words are edges and whose high words are noise or edges.
macro_rules! on_pairs {
    (|$a:ident, $b:ident| $($operation:expr),+ $(,)?) => {
        run_on_pairs(opaque(&[$(|$a, $b| check!($operation, $a, $b)),+]))
    };
}

fn run_on_pairs(operations: &[fn(u32, u32)]) {
    let mut random = Random::new(1);
    for low_a in WORDS {
        for low_b in WORDS {
            let mut long = |low: u16| match random.below(3) {
                0 => (random.bits() << 16) | u32::from(low),
                _ => (u32::from(WORDS[random.below(WORDS.len())]) << 16) | u32::from(low),
            };
            let (a, b) = (long(low_a), long(low_b));
            operations.iter().for_each(|operation| operation(a, b));
        }
    }
}

#[inline(always)]
fn s8(a: u32) -> i32 {
    (a as i8).into()
}

#[inline(always)]
fn s16(a: u32) -> i32 {
    (a as i16).into()
}

#[inline(always)]
fn z16(a: u32) -> i32 {
    (a as u16).into()
}

#[inline(always)]
fn s32(a: u32) -> i64 {
    (a as i32).into()
}

fn products() {
    on_pairs!(
        |a, b| s16(a) * s16(b),
        z16(a).wrapping_mul(z16(b)),
        s16(a) * z16(b),
        s8(a) * z16(b),
        s8(a) * s8(b),
        (s16(a) + 1) * s16(b),
        -s16(a) * s16(b),
        (z16(a) + 1).wrapping_mul(z16(b)),
        (a & 0x1_FFFF).wrapping_mul(b & 0xFFFF),
        (a >> 16) * (b >> 16),
        (a >> 15).wrapping_mul(b >> 16),
        (a as i32 >> 16) * (b as i32 >> 16),
        (a as i32 >> 15).wrapping_mul(b as i32 >> 16),
        (a as i32).wrapping_mul(s16(b)),
        (a as i32).wrapping_mul(z16(b)),
        a.wrapping_mul(b) as u16,
        a.wrapping_mul(b) & 0x1_FFFF,
        ((s16(a) * s16(b)) >> 6) as i16,
        ((s16(a) * s16(b)) >> 16) as i16,
        (s16(a) * 0x7FFF, s16(a) * 0x8000, s16(a) * -0x8000, s16(b) * -0x8001),
        (z16(a).wrapping_mul(0xFFFF), z16(b).wrapping_mul(-3)),
        s32(a) * s32(b),
        s32(a) * i64::from(b),
        s32(a) * i64::from(s16(b)),
        u64::from(a) * u64::from(b),
        ((u64::from(a) * u64::from(b)) >> 32) as u32,
        ((s32(a) * s32(b)) >> 10) as i32,
        ((s32(a) * s32(b)) >> 16) as i32,
        (s16(a).checked_mul(b as i32), (a & 0xFFFF).checked_mul(b)),
    );
}

/// Factors that stay the same, with just enough or too little room to be scaled up.
fn fixed_point_products() {
    on_pairs!(|a, _b| ((s16(a) * 107) >> 8) as i16, ((s16(a) * -109) >> 8) as i16, ((s16(a) * 171) >> 7) as i16,
        ((s16(a) * -21_845) >> 13) as i16, ((z16(a) * 43) >> 6) as u16, ((z16(a) * 731) >> 9) as u16, (s16(a) * 43) >> 6);
    for factor in opaque(WORDS) {
        let (small, larger) = (i32::from(factor & 63), i32::from(factor & 255));
        for &word in opaque(&WORDS[..]) {
            let signed = i32::from(word as i16);
            check!([(signed * small) >> 6, (signed * larger) >> 7, (i32::from(word) * larger) >> 8].map(|value| value as i16), word, factor);
        }
    }
}

fn quotients() {
    on_pairs!(
        |a, b| s16(a).checked_div(s16(b)),
        s16(a).checked_rem(s16(b)),
        s16(a).checked_div(z16(b)),
        z16(a).checked_div(s16(b)),
        z16(a).checked_rem(s16(b)),
        z16(a).checked_div(z16(b)),
        s8(a).checked_div(s8(b)),
        (a & 0x1_FFFF).checked_div(b & 0xFFFF),
        (a & 0xFFFF).checked_div(b & 0x1_FFFF),
        (a.checked_div(b & 0xFFFF), a.checked_rem(b & 0xFFFF)),
        a.checked_rem(b & 0xFFFF).map(|rest| rest as u16),
        a.checked_div(b & 0xFFFF).map(|quotient| quotient as u16),
        (a as i32).checked_div(s16(b)),
        (a as i32).checked_rem(s16(b)),
        (s16(a) << 6).checked_div(s16(b)).map(|quotient| quotient as i16),
        (s32(a) << 10).checked_div(s32(b)).map(|quotient| quotient as i32),
        u64::from(a).checked_div(u64::from(b)),
        s32(a).checked_div(s32(b)),
        (a % 0xA_0000 / 10, b % 0xA_0001 / 10),
        ((a & 0x7_FFFF) / 7, (b & 0x3_FFFF) % 3),
        (s16(a) / 3, s16(a) % 10, s16(b) / -1, s16(b) / 16, s16(b) % 16),
        ((s16(a) * 3) / 2, (s16(b) * 4) / 3, z16(b) / -2),
        (a >> 16) % ((b & 0xFF) + 1),
        (a as i32).rem_euclid(320) as u16,
    );
}

fn sums() {
    on_pairs!(
        |a, b| (z16(a) + z16(b)) >> 1,
        (s16(a) + s16(b)) >> 1,
        (s16(a) - s16(b)).abs(),
        z16(a) - z16(b) < 0,
        s16(a) - s16(b) > 0x7FFF,
        (a & 0x7FFF) + (b & 0x7FFF) > 0x7FFF,
        (a & 0xFF) + (b & 0xFF) == 0x100,
        (s16(a) < z16(b), s16(a) == z16(b), (s16(a) as u32) < z16(b) as u32),
        ((s16(a) as u32) < s16(b) as u32, s8(a) < s16(b)),
        (s16(a) < 0x8000, s16(a) >= -0x8000, z16(a) < 0x8000, z16(b) > -1, s8(b) as u32 > 0x7F),
        (s16(a) + s16(b)).clamp(-0x8000, 0x7FFF) as i16,
        (z16(a) + s16(b)).clamp(0, 255) as u8,
        (s16(a).min(z16(b)), s16(a).max(z16(b))),
        (-s16(a), -z16(a), !z16(b), !s16(b)),
        (s16(a) & z16(b), s16(a) | z16(b), s16(a) ^ z16(b), s8(a) ^ s16(b)),
        (a & 0xFFFF_0000) | (b & 0xFFFF),
        (a & 0xFFFF_FF00) | (b & 0xFF),
        (a << 16) + (b >> 16),
        (u64::from(a) + u64::from(b)) >> 1,
        s32(a) - i64::from(b),
    );
}

fn shifts() {
    on_pairs!(
        |a, b| (z16(a) << (b & 15), z16(a) << (b & 31), s16(a) << (b & 15)),
        (s16(a) >> (b & 31), z16(a) >> (b & 31), s16(a) as u32 >> (b & 31)),
        ((a << (b & 31)) as u16, (a << (b & 31)) as u8),
        ((a >> (b & 15)) as u16, (a as i32 >> (b & 31)) as i8),
        ((a >> 1) as u16, (a >> 8) as u8, (a >> 9) as u8, (b >> 12) as u16, (b as i32 >> 20) as u16),
        ((s16(a) as u32 >> 4) as u16, (s8(b) as u32 >> 12) as u16),
        ((a & 0xFF) << 8, (a & 0x1FF) << 8, (b & 0x7FFF) << 1, s8(b) << 9),
        ((a as i32) << 12 >> 20, (b as i32) << 17 >> 17, (b as i32) << 15 >> 15),
        ((a & 0xFFFF).leading_zeros(), (b & 0xFF00).trailing_zeros(), s16(b).count_ones()),
        (a << 7) | (b >> 25),
        (u64::from(a) << (b & 31), (s32(a) >> (b & 63)) as u16),
    );
}

/// Ranges that only a branch establishes.
fn guards() {
    on_pairs!(
        |a, b| if a < 0x1_0000 { a * (b & 0xFFFF) } else { a / 3 },
        if a <= 0x1_0000 { a * (b & 0x7FFF) } else { a % 3 },
        if (a as i32) < 0x8000 { (a as i32).wrapping_mul(s16(b)) } else { 1 },
        if (-0x8000..=0x8000).contains(&(a as i32)) { a as i32 * s16(b) } else { 2 },
        if a < b && b < 0x2_0000 { (b - a) / 5 } else { 3 },
        if a >> 16 < b & 0xFFFF { a / (b & 0xFFFF) } else { 4 },
        if a >> 16 <= b & 0xFFFF { a.checked_div(b & 0xFFFF) } else { None },
        if (a as u16) < 100 { a.wrapping_mul(b & 0xFF) } else { 5 },
        if a.wrapping_add(5) < 300 { a.wrapping_mul(b) >> 3 } else { 6 },
        if a < 256 || b < 256 { a.wrapping_mul(b) } else { 7 },
    );
}

/// A function's parameter is only as narrow as its widest caller makes it.
fn across_calls() {
    #[inline(never)]
    fn scale(a: i32, b: i32) -> i32 {
        a.wrapping_mul(b) / 7
    }
    #[inline(never)]
    fn narrow(a: u32) -> u32 {
        if a & 1 == 0 { a & 0xFFFF } else { (a & 0xFF) << 9 }
    }
    #[inline(never)]
    fn grow(a: u32, depth: u32) -> u32 {
        if depth == 0 { a * 3 } else { grow(a * 5 + 1, depth - 1) ^ depth }
    }
    on_pairs!(
        |a, b| scale(s8(a), s8(b)),
        scale(s16(a), z16(b)),
        narrow(a).wrapping_mul(narrow(b)),
        narrow(a) as u8,
        grow(a & 0xFF, b & 7),
    );
}
