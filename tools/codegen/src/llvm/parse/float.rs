//! Floating-point literals, as LLVM 22 writes them and as later versions do.

use super::Parser;
use crate::llvm::{Bits, Float};

impl Parser<'_, '_> {
    /// The literal whose first word has just been read.
    pub fn float(&mut self, word: &str, format: Float) -> Option<Bits> {
        let bits = match word.split_at_checked(1)? {
            (sign @ ("+" | "-"), name @ ("inf" | "qnan" | "nan" | "snan")) => {
                u128::from(sign == "-") << (format as u32 - 1) | self.non_finite(name, format)?
            }
            _ => hexadecimal(word, format).or_else(|| decimal(word, format))?,
        };
        Some((0..(format as u32).div_ceil(32)).map(|limb| (bits >> (32 * limb)) as u32).collect())
    }

    /// The bits below the sign of an infinity or a NaN.
    fn non_finite(&mut self, name: &str, format: Float) -> Option<u128> {
        let fraction_bits = match format {
            Float::Half => 10,
            Float::Single => 23,
            Float::Double => 52,
            Float::Quad => 112,
        };
        let (exponent, quiet) = ((1 << (format as u32 - 1)) - (1 << fraction_bits), 1 << (fraction_bits - 1));
        let mut payload = || {
            let digits = self.eat("(0x").then(|| self.word())?;
            u128::from_str_radix(digits, 16).ok().filter(|&payload| payload < quiet && self.eat(")"))
        };
        let fraction = match name {
            "inf" => 0,
            "qnan" => quiet,
            "nan" => quiet | payload()?,
            _ => payload().filter(|&payload| payload != 0)?,
        };
        Some(exponent | fraction)
    }
}

fn hexadecimal(word: &str, format: Float) -> Option<u128> {
    let after = |prefix| word.strip_prefix(prefix).and_then(|digits| u128::from_str_radix(digits, 16).ok());
    after("f0x").or_else(|| match format {
        Float::Half => after("0xH"),
        Float::Single => after("0x").map(|bits| single_from_double(bits as u64).into()),
        Float::Double => after("0x"),
        Float::Quad => after("0xL").map(|halves| halves.rotate_left(64)),
    })
}

/// The digits need not be exact, so they are rounded once, straight to the format. Stable Rust has no other formats.
fn decimal(word: &str, format: Float) -> Option<u128> {
    match format {
        Float::Single => word.parse::<f32>().ok().map(|value| value.to_bits().into()),
        Float::Double => word.parse::<f64>().ok().map(|value| value.to_bits().into()),
        Float::Half | Float::Quad => None,
    }
}

/// LLVM 22 writes a `float` as the double of the same value. A cast would not keep every NaN's bits.
fn single_from_double(bits: u64) -> u32 {
    let value = f64::from_bits(bits);
    if value.is_nan() {
        (bits >> 32) as u32 & 0x8000_0000 | 0x7F80_0000 | (bits >> 29) as u32 & 0x007F_FFFF
    } else {
        (value as f32).to_bits()
    }
}
