//! Arguments and results of every shape, through direct calls and through pointers.

#![expect(clippy::too_many_arguments, reason = "they must outnumber the registers")]

use mega_probe::{Random, cases, check, opaque};

cases![
    rust::structs,
    rust::many_arguments,
    rust::scalars,
    c::structs,
    c::many_arguments,
    c::scalars,
    pairs,
    tail_calls,
    live_across_calls,
];

#[derive(Clone, Copy)]
#[repr(C)]
struct Bytes<const N: usize>([u8; N]);

#[derive(Clone, Copy)]
#[repr(C)]
struct Mixed {
    byte: i8,
    long: u32,
    word: u16,
    double: f64,
    tail: [u16; 21],
}

macro_rules! convention {
    ($module:ident, $abi:literal) => {
        mod $module {
            use super::*;

            /// The callee changes its copy, which the caller must not see.
            #[inline(never)]
            extern $abi fn bytes<const N: usize>(before: u8, mut value: Bytes<N>, after: i16) -> Bytes<N> {
                value.0[0] ^= before;
                opaque(&mut value).0[N - 1] ^= after as u8;
                value
            }

            fn pass_bytes<const N: usize>() {
                let value = opaque(Bytes::<N>(core::array::from_fn(|i| i as u8 + 1)));
                check!((bytes(0x10, value, -0x20).0, value.0), N);
                check!((opaque(bytes as extern $abi fn(u8, Bytes<N>, i16) -> Bytes<N>)(0x40, value, 0x80).0, value.0), N);
            }

            #[inline(never)]
            extern $abi fn mixed(mut a: Mixed, b: Mixed) -> Mixed {
                opaque(&mut a).tail[20] += b.word;
                Mixed { byte: b.byte - a.byte, long: a.long ^ u32::from(b.tail[20]), double: a.double + b.double, ..a }
            }

            pub fn structs() {
                let sizes = [pass_bytes::<1>, pass_bytes::<2>, pass_bytes::<3>, pass_bytes::<4>, pass_bytes::<7>];
                sizes.iter().chain(&[pass_bytes::<9>, pass_bytes::<101>]).for_each(|pass| pass());
                let mut value = opaque(Mixed { byte: -5, long: 1 << 20, word: 3, double: 0.25, tail: [7; 21] });
                value = mixed(value, value);
                value = opaque(mixed as extern $abi fn(_, _) -> _)(mixed(value, value), value);
                check!((value.byte, value.long, value.word, value.double, value.tail));
            }

            #[inline(never)]
            extern $abi fn many(
                a: u8, b: i8, c: u16, d: i16, e: u32, f: &u32, g: u64, h: bool, i: &u8, j: f32, k: i8, l: &u16,
                m: i64, n: u16, o: f64, p: &i8, q: u128, r: i16, s: &u64, t: u8,
            ) -> i64 {
                check!(((a, b, c, d, e, f), (g, h, i, j, k, l), (m, n, o, p, q, r), (s, t)));
                if h {
                    // The same places, permuted.
                    return many(t, k, n, r, *f, &e, *s, false, &a, j, b, &c, -m, *l, o, p, !q, d, &g, *i) + 1;
                }
                m / 2 + i64::from(b) + i64::from(r)
            }

            pub fn many_arguments() {
                let mut random = Random::new(8);
                let mut bits = || random.wide();
                macro_rules! call {
                    ($function:expr) => {
                        $function(
                            bits() as u8, bits() as i8, bits() as u16, bits() as i16, bits() as u32, &(bits() as u32),
                            bits(), true, &(bits() as u8), bits() as f32, -7, &(bits() as u16), bits() as i64 >> 1,
                            bits() as u16, 2.5, &(bits() as i8), u128::from(bits()) << 40, bits() as i16, &bits(), 200,
                        )
                    };
                }
                check!(call!(many));
                type Many = extern $abi fn(
                    u8, i8, u16, i16, u32, &u32, u64, bool, &u8, f32, i8, &u16, i64, u16, f64, &i8, u128, i16, &u64, u8,
                ) -> i64;
                check!(call!(opaque::<Many>(many)));
            }

            #[inline(never)]
            extern $abi fn second<T>(_: T, value: T) -> T {
                opaque(value)
            }

            fn pass<T: Copy>(a: T, b: T) -> (T, T) {
                (second(opaque(a), opaque(b)), opaque(second as extern $abi fn(T, T) -> T)(b, a))
            }

            pub fn scalars() {
                check!((pass(-1i8, 2), pass(0x80u8, 3), pass(-300i16, 4), pass(0x8000u16, 5), pass(true, false)));
                check!((pass(-1i32 << 20, 6), pass(7u64 << 31, 8), pass(-9i128 << 70, 10), pass(&11u8, &12)));
                check!((pass(1.5f32, -2.5), pass(1e100f64, -0.1), pass('é', 'x')));
            }
        }
    };
}

convention!(rust, "Rust");
convention!(c, "C");

/// Rust passes and returns these as two values.
fn pairs() {
    #[inline(never)]
    fn flip<A, B>((a, b): (A, B)) -> (B, A) {
        (b, a)
    }
    fn both<A: Copy, B: Copy>(a: A, b: B) -> ((B, A), (A, B)) {
        (flip(opaque((a, b))), opaque(flip as fn(_) -> _)((b, a)))
    }
    check!((both(1u8, -2i8), both(true, 3u32 << 20), both(&4u16, -5i16), both(&6u8, &7u32)));
    check!((both(8u64 << 30, 9u8), both(-10i64, 11u64 << 40), both(12u128 << 90, -13i128), both(1.5f32, 2.5f64)));
}

fn tail_calls() {
    #[inline(never)]
    fn few(n: u32, sum: u64) -> u64 {
        if n == 0 { sum } else { more(sum, n - 1, sum >> 3, u128::from(n) << 70, n as u8, sum.rotate_left(9)) }
    }
    #[inline(never)]
    fn more(a: u64, n: u32, b: u64, c: u128, d: u8, e: u64) -> u64 {
        opaque(few as fn(_, _) -> _)(n, a.wrapping_add(b) ^ (c >> 50) as u64 ^ u64::from(d) ^ e)
    }
    /// This is no tail call, since the callee reads the caller's frame.
    #[inline(never)]
    fn lend(n: u32) -> u32 {
        #[inline(never)]
        fn total(values: &[u32; 4]) -> u32 {
            opaque([0u32; 8])[1] + values.iter().sum::<u32>()
        }
        total(opaque(&[n, n + 1, n + 2, n + 3]))
    }
    check!((few(opaque(50), opaque(1)), lend(opaque(10))));
}

/// Callees that overwrite few registers, all of them, and unknown ones.
fn live_across_calls() {
    #[inline(never)]
    fn light(a: u32) -> u32 {
        a ^ 0x55
    }
    #[inline(never)]
    fn heavy(a: u32) -> u32 {
        let wide = u128::from(a).wrapping_mul(0x1234_5678_9ABC_DEF0_1357_9BDF_0246_8ACE);
        (wide % 1_000_003) as u32 + light(a >> 1)
    }
    #[inline(never)]
    fn recursive(a: u32) -> u32 {
        if a < 4 { light(a) } else { recursive(a >> 7).wrapping_mul(a) ^ recursive(a >> 9) }
    }
    let mut random = Random::new(9);
    let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h, mut i, mut j, mut k, mut l, mut m, mut n] =
        core::array::from_fn(|_| random.bits());
    for _ in 0..opaque(4) {
        (a, b, c, d) = (light(b ^ n), heavy(c ^ m), recursive(d ^ l), opaque(heavy as fn(_) -> _)(e ^ k));
        (e, f, g, h, i) = (f ^ a, g.wrapping_mul(b), h / (c | 1), light(i) ^ d, j.wrapping_sub(e));
        (j, k, l, m, n) = (k ^ f, heavy(l) ^ g, m ^ h, n.wrapping_add(i), a ^ j);
    }
    check!([a, b, c, d, e, f, g, h, i, j, k, l, m, n]);
}
