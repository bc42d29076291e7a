//! Operations with one constant operand, for which the code generator picks special sequences.

use mega_probe::{Random, cases, check, emit, opaque};

cases![u8s::run, i8s::run, u16s::run, i16s::run, u32s::run, i32s::run, u64s::run, i64s::run, u128s::run, i128s::run];

macro_rules! width {
    ($module:ident, $type:ty, [$($constant:expr),+], [$($shift:literal)+]) => {
        mod $module {
            use super::*;

            type T = $type;

            fn quotient<const K: T>(a: T) {
                check!(a.wrapping_div(K), a, K);
            }

            fn remainder<const K: T>(a: T) {
                check!(a.wrapping_rem(K), a, K);
            }

            fn others<const K: T>(a: T) {
                check!(a.wrapping_mul(K), a, K);
                check!((a.wrapping_add(K), K.wrapping_sub(a), a & K, a | K, a ^ K), a, K);
                check!((a < K, a == K, a.overflowing_add(K).1), a, K);
                if a > K {
                    emit(1);
                }
            }

            fn shift<const N: u32>(a: T) {
                check!((a << N, a >> N, a.rotate_left(N)), a, N);
            }

            /// The places where a quotient steps, and where a sign or a carry changes.
            fn operands(k: T, random: &mut Random) -> [T; 18] {
                let mut any = || ((u128::from(random.wide()) << 64) | u128::from(random.wide())) as T;
                let (high, low) = (T::MAX - T::MAX.wrapping_rem(k), T::MIN - T::MIN.wrapping_rem(k));
                let word = k.wrapping_shl(16);
                [
                    0, 1, !0, T::MAX, T::MIN, k, k.wrapping_sub(1), k.wrapping_add(1), k.wrapping_neg(), high,
                    high.wrapping_sub(1), low, low.wrapping_add(1), word, word.wrapping_sub(1), any(), any(),
                    any() >> (T::BITS / 2),
                ]
            }

            pub fn run() {
                static CONSTANTS: &[(T, [fn(T); 3])] = &[$({
                    const K: T = i128::wrapping_add($constant, 0) as T;
                    (K, [quotient::<K>, remainder::<K>, others::<K>])
                }),+];
                let mut random = Random::new(T::BITS);
                for (k, operations) in opaque(CONSTANTS) {
                    for a in operands(*k, &mut random) {
                        operations.iter().for_each(|operation| operation(a));
                    }
                }
                let values = operands(3, &mut random);
                for operation in opaque::<&[fn(T)]>(&[$(shift::<$shift>),+]) {
                    values.into_iter().for_each(operation);
                }
            }
        }
    };
}

macro_rules! widths {
    ($unsigned_module:ident $unsigned:ty, $signed_module:ident $signed:ty, $constants:tt, $shifts:tt) => {
        width!($unsigned_module, $unsigned, $constants, $shifts);
        width!($signed_module, $signed, $constants, $shifts);
    };
}

widths!(u8s u8, i8s i8, [1, 2, 3, 5, 7, 8, 9, 10, 15, 16, 60, 64, 100, 127, -1, -2, -3, -8, -9, -127, -128],
    [1 2 3 4 5 6 7]);
widths!(u16s u16, i16s i16,
    [2, 3, 5, 6, 7, 8, 9, 10, 12, 15, 17, 24, 31, 40, 60, 100, 127, 128, 224, 255, 256, 257, 320, 1000, 4096, 10_000,
        0x5555, 0x7FFF, -1, -2, -3, -7, -8, -9, -128, -129, -256, -1000, -0x7FFF, -0x8000],
    [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]);
widths!(u32s u32, i32s i32,
    [2, 3, 5, 6, 7, 8, 9, 10, 11, 14, 16, 25, 33, 48, 60, 100, 127, 128, 255, 256, 320, 641, 1000, 1024, 10_000, 0x7FFF,
        0x8000, 0x8001, 0xFF00, 0xFFFF, 0x1_0000, 0x1_0001, 0x3_0000, 86_400, 1_664_525, 0xFF_0000, 0x100_0000,
        0x0101_0101, 0x0100_0193, 1_000_000_000, 0x4000_0000, 0x7FFF_FFFF, 0x9E37_79B9, -1, -2, -3, -8, -9, -10, -128,
        -129, -256, -0x7FFF, -0x8000, -0x8001, -0xFFFF, -0x1_0000, -0x7FFF_FFFF, -0x8000_0000],
    [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31]);
widths!(u64s u64, i64s i64,
    [2, 3, 10, 255, 10_000, 0xFFFF, 0x1_0000, 1_000_000_007, 0x8000_0000, 0xFFFF_FFFF, 0x1_0000_0000, 0x1_0000_0001,
        0x100_0000_01B3, 1 << 48, 6_364_136_223_846_793_005, -1, -4, -7, -0x1_0000_0000, 1 << 63],
    [1 2 3 7 8 9 15 16 17 24 31 32 33 40 47 48 49 56 62 63]);
widths!(u128s u128, i128s i128, [3, 16, 10_000_000_000_000_000_000, 1 << 64, (1 << 96) + 5, -1, -10, 1 << 127],
    [1 8 16 31 32 33 63 64 65 96 100 127]);
