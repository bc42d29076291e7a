//! Numbers in crash reports and errors. `core` can pad them, which would bring its code for that into every ROM.

use core::fmt::{self, Write};

/// Fills `buffer` with the last digits of `number`, and gives it.
#[inline(never)]
fn digits(buffer: &mut [u8], mut number: u32, is_hexadecimal: bool) -> &str {
    let radix = if is_hexadecimal { 16 } else { 10 };
    for digit in buffer.iter_mut().rev() {
        *digit = b"0123456789ABCDEF"[(number % radix) as usize & 15];
        number /= radix;
    }
    // SAFETY: it is ASCII.
    unsafe { core::str::from_utf8_unchecked(buffer) }
}

/// As many of the last hexadecimal digits of `number` as `buffer` holds.
#[inline]
pub fn hexadecimal(buffer: &mut [u8], number: u32) -> &str {
    digits(buffer, number, true)
}

/// The decimal digits of `number`.
#[inline(never)]
pub fn decimal(buffer: &mut [u8; 10], number: u32) -> &str {
    let mut text = digits(buffer, number, false).as_bytes();
    while let [b'0', _, ..] = text {
        text = &text[1..];
    }
    // SAFETY: it is ASCII.
    unsafe { core::str::from_utf8_unchecked(text) }
}

#[inline(never)]
fn write_number(number: &u32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_str(decimal(&mut [0; 10], *number))
}

/// Writes `text`, which is ASCII, with the next of `numbers` in place of each `#`.
#[inline(never)]
pub fn write_with(f: &mut fmt::Formatter<'_>, text: &str, numbers: &[u16]) -> fmt::Result {
    let mut numbers = numbers.iter();
    for byte in text.bytes() {
        match (byte == b'#').then(|| numbers.next()).flatten() {
            Some(&number) => write_number(&number.into(), f)?,
            None => f.write_char(byte.into())?,
        }
    }
    Ok(())
}

#[cfg(target_arch = "m68k")]
#[repr(C)]
struct PlainFormats {
    string: fn(&&str, &mut fmt::Formatter<'_>) -> fmt::Result,
    number: fn(&u32, &mut fmt::Formatter<'_>) -> fmt::Result,
}

/// The code generator has `core`'s common panics call these in place of `Display`.
#[cfg(target_arch = "m68k")]
#[unsafe(export_name = "__m68k_plain_formats")]
static PLAIN_FORMATS: PlainFormats = PlainFormats { string: |text, f| f.write_str(text), number: write_number };

#[cfg(test)]
mod tests {
    extern crate std;

    use std::string::ToString;
    use std::{format, vec};

    use super::*;

    #[test]
    fn digits_are_those_of_core() {
        let powers = (0..10).map(|power| 10u32.pow(power)).flat_map(|it| vec![it - 1, it, it + 1]);
        for number in powers.chain([0xABCD_EF01, u32::MAX]) {
            assert_eq!(decimal(&mut [0; 10], number), number.to_string());
            assert_eq!(hexadecimal(&mut [0; 8], number), format!("{number:08X}"));
            assert_eq!(hexadecimal(&mut [0; 6], number), format!("{:06X}", number & 0xFF_FFFF));
        }
    }

    #[test]
    fn numbers_fill_their_places_while_they_last() {
        let shown = |numbers| fmt::from_fn(move |f| write_with(f, "#x# cells", numbers)).to_string();
        assert_eq!(shown(&[65535, 0, 7]), "65535x0 cells");
        assert_eq!(shown(&[40]), "40x# cells");
    }
}
