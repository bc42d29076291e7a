//! Soft floating point.

use mega_probe::{Random, cases, check, emit, opaque};

cases![singles::unary, singles::binary, singles::mixed, doubles::unary, doubles::binary, doubles::mixed];

macro_rules! precision {
    ($module:ident, $type:ty) => {
        mod $module {
            use super::*;

            type T = $type;

            static EDGES: [T; 15] = [
                0.0,
                -0.0,
                1.0,
                -1.0,
                0.1,
                3.0,
                -1234.5678,
                1.0 + T::EPSILON,
                T::MAX,
                T::MIN_POSITIVE,
                T::from_bits(1),
                -T::MIN_POSITIVE / 3.0,
                T::INFINITY,
                T::NEG_INFINITY,
                T::NAN,
            ];

            pub fn unary() {
                for &a in opaque(&EDGES) {
                    check!((-a, a.abs(), a.signum(), a.recip(), a.to_degrees(), a.clamp(-2.0, 0.5)), a);
                    check!((a.is_nan(), a.is_finite(), a.is_normal(), a.is_subnormal(), a.classify() as u8), a);
                    check!((a.next_up(), a.next_down(), a * 2.0, a / 4.0, a + 0.0, a - 1.0), a);
                }
            }

            pub fn binary() {
                for &a in opaque(&EDGES) {
                    for &b in opaque(&EDGES) {
                        check!((a + b, a - b, a * b, a / b), a, b);
                        check!((a == b, a != b, a < b, a <= b, a > b, a >= b), a, b);
                        check!((a.partial_cmp(&b), a.total_cmp(&b), a.copysign(b)), a, b);
                        // Adding zero hides which of two zeros was picked, which Rust leaves open.
                        check!((a.min(b) + 0.0, a.max(b) + 0.0), a, b);
                        if a < b {
                            emit(1);
                        } else if a >= b {
                            emit(2);
                        }
                    }
                    check!((a % opaque(0.7), opaque(100.5) % a), a);
                }
            }

            pub fn mixed() {
                let mut random = Random::new(5);
                let (mut position, mut speed): (T, T) = (1.0, 0.0);
                for _ in 0..60 {
                    let (a, b) = (random.bits() as i32 as T / 4096.0, random.any_size() as T + 0.25);
                    check!((a + b, a - b, a * b, a / b, a % b, a.midpoint(b)), a, b);
                    speed += -position * 0.1 + if a < 0.0 { 0.01 } else { -0.01 };
                    position += speed;
                    check!(position);
                }
            }
        }
    };
}

precision!(singles, f32);
precision!(doubles, f64);
