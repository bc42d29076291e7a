//! Every integer operation at every width, on edge values that arrive at run time.

use mega_probe::{cases, check, emit, opaque};

cases![
    u8s::unary,
    u8s::binary,
    u8s::shifts,
    i8s::unary,
    i8s::binary,
    i8s::shifts,
    u16s::unary,
    u16s::binary,
    u16s::shifts,
    i16s::unary,
    i16s::binary,
    i16s::shifts,
    u32s::unary,
    u32s::binary,
    u32s::shifts,
    i32s::unary,
    i32s::binary,
    i32s::shifts,
    u64s::unary,
    u64s::binary,
    u64s::shifts,
    i64s::unary,
    i64s::binary,
    i64s::shifts,
    u128s::unary,
    u128s::binary,
    u128s::shifts,
    i128s::unary,
    i128s::binary,
    i128s::shifts,
];

/// Each operation is a function of its own behind a pointer, so it shares no work with the others.
macro_rules! operations {
    ($type:ty, |$a:ident, $b:ident| [$($operation:expr),+ $(,)?]) => {
        opaque::<&[fn(T, $type)]>(&[$(|$a, $b| check!($operation, $a, $b)),+])
    };
    (|$a:ident| [$($operation:expr),+ $(,)?]) => {
        opaque::<&[fn(T)]>(&[$(|$a| check!($operation, $a)),+])
    };
}

/// Turns a condition into a branch rather than a value.
#[inline(always)]
fn branch(condition: bool) -> u8 {
    if condition {
        emit(1);
    }
    0
}

macro_rules! width {
    ($module:ident, $type:ty, |$a:ident| [$($unary:expr),*], |$x:ident, $y:ident| [$($binary:expr),*]) => {
        mod $module {
            use super::*;

            type T = $type;

            const HALF: T = 1 << (T::BITS / 2);
            const TOP: T = 1 << (T::BITS - 1);
            const MIXED: T = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835_u128 as T;
            static EDGES: [T; 16] = [
                0, 1, 2, 7, !0, !1, TOP, !TOP, TOP + 1, HALF, HALF - 1, !(HALF - 1), HALF / 2, MIXED, !MIXED,
                MIXED >> (T::BITS / 4 + 1),
            ];

            pub fn unary() {
                let operations = operations!(|$a| [
                    !$a, $a.wrapping_neg(), $a.checked_neg(), $a.overflowing_neg(), $a.count_ones(),
                    $a.leading_zeros(), $a.trailing_zeros(), $a.leading_ones(), $a.swap_bytes(), $a.reverse_bits(),
                    $a.checked_ilog2(), $a.checked_ilog10(), $a.to_be_bytes(), $a.to_le_bytes(),
                    T::from_le_bytes($a.to_be_bytes()), $a.checked_pow(3), $a.wrapping_pow(5), $a == 0,
                    branch($a == 0), branch($a & 1 == 0), branch($a & TOP == 0), $($unary),*
                ]);
                let bits = (0..T::BITS).step_by(1 + T::BITS as usize / 32).map(|bit| 1 << bit);
                for a in EDGES.into_iter().chain(bits) {
                    operations.iter().for_each(|operation| operation(a));
                }
            }

            pub fn binary() {
                let operations = operations!(T, |$x, $y| [
                    $x & $y, $x | $y, $x ^ $y, $x & !$y,
                    $x.wrapping_add($y), $x.checked_add($y), $x.overflowing_add($y), $x.saturating_add($y),
                    $x.wrapping_sub($y), $x.checked_sub($y), $x.overflowing_sub($y), $x.saturating_sub($y),
                    $x.wrapping_mul($y), $x.checked_mul($y), $x.overflowing_mul($y), $x.saturating_mul($y),
                    $x.checked_div($y), $x.checked_rem($y), $x.checked_div_euclid($y),
                    $x == $y, $x != $y, $x < $y, $x <= $y, $x > $y, $x >= $y, $x.cmp(&$y),
                    branch($x == $y), branch($x != $y), branch($x < $y), branch($x <= $y), branch($x > $y),
                    branch($x >= $y), branch($x & $y == 0), branch($x.wrapping_sub($y) > 0),
                    branch($x.wrapping_add($y) < 1), if $x < $y { MIXED } else { $x },
                    $x.min($y), $x.max($y), $x.abs_diff($y), $x.midpoint($y), $($binary),*
                ]);
                for operation in operations {
                    for a in &EDGES {
                        EDGES.iter().for_each(|b| operation(*a, *b));
                    }
                }
            }

            pub fn shifts() {
                let operations = operations!(u32, |a, n| [
                    a.wrapping_shl(n), a.wrapping_shr(n), a.checked_shl(n), a.overflowing_shr(n), a.unbounded_shl(n),
                    a.unbounded_shr(n), a.rotate_left(n), a.rotate_right(n), a.wrapping_shr(n) & 1,
                    branch(a & T::wrapping_shl(1, n) == 0), a | T::wrapping_shl(1, n), a & !T::wrapping_shl(1, n),
                    a ^ T::wrapping_shl(1, n),
                ]);
                let wide = [47, 48, 63, 64, 65, 95, 96, 97, 127, 128, 129, 255, 256, 0x1_0001, !0];
                for n in (0..=33).chain(wide) {
                    for a in [MIXED, !MIXED] {
                        operations.iter().for_each(|operation| operation(a, n));
                    }
                }
            }
        }
    };
}

macro_rules! widths {
    ($($unsigned_module:ident $unsigned:ty, $signed_module:ident $signed:ty;)+) => {$(
        width!(
            $unsigned_module, $unsigned,
            |a| [a.isqrt(), a.is_power_of_two(), a.checked_next_power_of_two()],
            |a, b| [a.carrying_add(b, a & 2 != 0), a.borrowing_sub(b, a & 2 != 0), a.carrying_mul(b, !a)]
        );
        width!(
            $signed_module, $signed,
            |a| [a.wrapping_abs(), a.checked_abs(), a.unsigned_abs(), a.signum(), a.saturating_neg(), branch(a < 0)],
            |a, b| [a.checked_add_unsigned(b.cast_unsigned()), a.checked_rem_euclid(b)]
        );
    )+};
}

widths! {
    u8s u8, i8s i8;
    u16s u16, i16s i16;
    u32s u32, i32s i32;
    u64s u64, i64s i64;
    u128s u128, i128s i128;
}
