//! Reading a literal in a way that the optimiser can do ahead of time.
//!
//! The `fixed` crate's parser has loops, which stay in the ROM and run there. This one is straight-line code, which
//! folds to a constant. It gives up on anything unusual, and `fixed` then has the last word.

use super::is_constant;

/// The most characters that are read.
const LONGEST: usize = 48;
/// Digits past this size only break a tie.
const FULL: u128 = 1 << 96;

/// The bits of a number, if [`parse`] can read it. Only text that the compiler knows gets its own copy of the parser.
#[inline(always)]
pub const fn read(text: &str, fraction_bits: u32) -> Option<i64> {
    #[inline(never)]
    const fn parse_any(text: &[u8], fraction_bits: u32) -> Option<i64> {
        parse(text, fraction_bits)
    }
    match text.as_bytes() {
        bytes @ [first, ..] if is_constant(bytes.len()) && is_constant(*first) => parse(bytes, fraction_bits),
        bytes => parse_any(bytes, fraction_bits),
    }
}

#[derive(Clone, Copy)]
enum Part {
    Whole,
    Fraction,
    ExponentSign,
    Exponent { is_negative: bool },
    Invalid,
}

/// The number so far is `digits / scale`, and a little more if it `has_more`.
#[derive(Clone, Copy)]
struct Parser {
    part: Part,
    radix: u32,
    digits: u128,
    scale: u128,
    has_more: bool,
    exponent: u32,
    /// Whether the text may end here.
    is_complete: bool,
}

impl Parser {
    #[inline(always)]
    const fn read(mut self, text: &[u8], index: usize) -> Self {
        if index >= text.len() {
            return self;
        }
        let (byte, radix) = (text[index], self.radix as u128);
        match (self.part, byte, (byte as char).to_digit(self.radix)) {
            (Part::Whole | Part::Fraction, b'_', _) if index > 0 && text[index - 1] != b'.' => {}
            (Part::Whole, _, Some(digit)) if self.digits < FULL => self.digits = self.digits * radix + digit as u128,
            (Part::Fraction, _, Some(digit)) if self.digits < FULL && self.scale < FULL => {
                (self.digits, self.scale) = (self.digits * radix + digit as u128, self.scale * radix);
            }
            (Part::Fraction, _, Some(digit)) => self.has_more |= digit != 0,
            (Part::Whole, b'.', _) => return Self { part: Part::Fraction, ..self },
            (Part::Whole | Part::Fraction, b'e' | b'E', _) if self.is_complete && radix == 10 && !self.has_more => {
                return Self { part: Part::ExponentSign, is_complete: false, ..self };
            }
            (Part::ExponentSign, b'-' | b'+', _) => {
                return Self { part: Part::Exponent { is_negative: byte == b'-' }, ..self };
            }
            (Part::ExponentSign, _, Some(digit)) => {
                (self.part, self.exponent) = (Part::Exponent { is_negative: false }, digit);
            }
            (Part::Exponent { .. }, _, Some(digit)) if self.exponent == 0 => self.exponent = digit,
            _ => self.part = Part::Invalid,
        }
        Self { is_complete: true, ..self }
    }
}

/// Reads a sign, a radix prefix, digits with a point, and a decimal exponent of one digit. Ties round to even.
#[inline(always)]
const fn parse(text: &[u8], fraction_bits: u32) -> Option<i64> {
    const POWERS: [u32; 10] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];
    let (is_negative, text) = match text {
        [b'-', rest @ ..] => (true, rest),
        _ => (false, text),
    };
    let (radix, text) = match text {
        [b'0', b'x', rest @ ..] => (16, rest),
        [b'0', b'o', rest @ ..] => (8, rest),
        [b'0', b'b', rest @ ..] => (2, rest),
        _ => (10, text),
    };
    let mut parser =
        Parser { part: Part::Whole, radix, digits: 0, scale: 1, has_more: false, exponent: 0, is_complete: false };
    macro_rules! read {
        ($($first:literal)*) => {$(
            parser = parser.read(text, $first).read(text, $first + 1).read(text, $first + 2).read(text, $first + 3);
        )*};
    }
    read!(0 4 8 12 16 20 24 28 32 36 40 44);

    let Parser { part, digits, scale, has_more, exponent, is_complete, .. } = parser;
    let power = POWERS[exponent as usize] as u128;
    let (up, down) = match part {
        _ if !is_complete || text.len() > LONGEST => return None,
        Part::Invalid => return None,
        Part::Exponent { is_negative: true } => (1, power),
        _ => (power, 1),
    };
    let (Some(dividend), Some(divisor)) = (digits.checked_mul(up << fraction_bits), scale.checked_mul(down)) else {
        return None;
    };
    let (whole, rest) = (dividend / divisor, dividend % divisor);
    if whole > u32::MAX as u128 {
        return None;
    }
    let rounds_up = rest > divisor - rest || (rest == divisor - rest && (has_more || whole % 2 == 1));
    let size = whole as i64 + rounds_up as i64;
    Some(if is_negative { -size } else { size })
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::format;
    use std::string::String;

    use fixed::types::{I10F6, I48F16};

    use super::parse;

    #[test]
    fn a_literal_is_the_nearest_value_and_has_the_fixed_crates_syntax() {
        let usual = ["0.75", "-512", "1.", ".5", "1_0.2_5", "0.0078125", "0.0234375", "2.5e2", "125E-03", "-0x1F.8"];
        let long =
            ["0b1.01", "0o7.4", "3.14159265358979323846264338327950288", "0.00781250000000000000000000000000001"];
        for text in usual.into_iter().chain(long) {
            assert_eq!(parse(text.as_bytes(), 6), Some(I10F6::lit(text).to_bits().into()), "{text}");
        }
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text = format!("{:.*}", rng.usize(..20), f64::from(rng.i32(..) >> rng.u32(..32)) / 131_072.0);
            let scale = 10i128.pow(text.split_once('.').map_or(0, |(_, places)| places.len() as u32));
            let exact = text.replace('.', "").parse::<i128>().unwrap() << 16;
            let bits = i128::from(parse(text.as_bytes(), 16).unwrap());
            let twice_error = 2 * (bits * scale - exact).abs();
            assert!(twice_error < scale || (twice_error == scale && bits % 2 == 0), "{text}");
            // What `fixed` refuses must not be read here.
            let text: String = (0..rng.u8(..6)).map(|_| char::from(b"019.-+e_xb"[rng.usize(..10)])).collect();
            if let Some(bits) = parse(text.as_bytes(), 16) {
                assert_eq!(bits, I48F16::lit(&text).to_bits(), "{text}");
            }
        }
    }
}
