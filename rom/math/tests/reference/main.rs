//! The library against exact arithmetic, `f64`, the `geo` crate and brute force. All random cases are seeded.

mod bodies;
mod broad;
mod numbers;
mod shapes;
mod solids;
mod vectors;

use megadrive_math::Fix32;

/// Any `i32`, with every length equally likely, and powers of two and their neighbours more than their share.
fn any_bits(rng: &mut fastrand::Rng) -> i32 {
    match rng.u8(..8) {
        0 => (if rng.bool() { 1i32 } else { -1 } << rng.u32(..32)).wrapping_add(rng.i32(-1..=1)),
        1 => (rng.i32(..) >> rng.u32(..32)) << rng.u32(..32),
        _ => rng.i32(..) >> rng.u32(..32),
    }
}

fn real(number: Fix32) -> f64 {
    f64::from(number.to_bits()) / 1024.0
}
