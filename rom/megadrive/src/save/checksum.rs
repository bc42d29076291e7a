//! The checksums of the two formats. `docs/internals/save-format.md` defines them.

/// CRC-32, as in zlib and PNG. It hashes names while compiling, and checks `SAV1` copies.
#[derive(Clone, Copy)]
pub struct Crc(u32);

impl Crc {
    pub const EMPTY: Self = Self(u32::MAX);

    /// For four bits at a time: a table for eight would cost every game 1 KiB, for saves that few players have.
    const TABLE: &[u32; 16] = &{
        let mut table = [0; 16];
        let mut index = 0;
        while index < 16 {
            let (mut value, mut bit) = (index as u32, 0);
            while bit < 4 {
                value = value >> 1 ^ if value & 1 == 0 { 0 } else { 0xEDB8_8320 };
                bit += 1;
            }
            table[index] = value;
            index += 1;
        }
        table
    };

    #[inline(never)]
    pub const fn with(self, mut bytes: &[u8]) -> Self {
        let mut crc = self.0;
        while let [byte, rest @ ..] = bytes {
            crc ^= *byte as u32;
            crc = crc >> 4 ^ Self::TABLE[crc as usize & 15];
            crc = crc >> 4 ^ Self::TABLE[crc as usize & 15];
            bytes = rest;
        }
        Self(crc)
    }

    pub const fn value(self) -> u32 {
        !self.0
    }
}

pub const fn crc_of(text: &str) -> u32 {
    Crc::EMPTY.with(text.as_bytes()).value()
}

/// A checksum of words in the manner of Fletcher's, which the 68000 works out six times as fast as a CRC.
#[derive(Clone, Copy, Debug)]
pub struct Fletcher {
    sum: u32,
    sum_of_sums: u32,
}

impl Fletcher {
    pub const EMPTY: Self = Self { sum: 1, sum_of_sums: 0 };
    /// With this weight no change to one word, or to two bits, of the largest copy leaves the value the same.
    const WEIGHT: u32 = 0x9E38_41F5;

    #[inline(never)]
    pub fn add(&mut self, longs: &[[u16; 2]]) {
        let Self { mut sum, mut sum_of_sums } = *self;
        for long in longs {
            for word in long {
                sum = sum.wrapping_add(u16::from_be(*word).into());
                sum_of_sums = sum_of_sums.wrapping_add(sum);
            }
        }
        *self = Self { sum, sum_of_sums };
    }

    pub fn value(self) -> u32 {
        self.sum.wrapping_mul(Self::WEIGHT).wrapping_add(self.sum_of_sums)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_crc_has_the_standard_check_value() {
        assert_eq!(crc_of("123456789"), 0xCBF4_3926);
    }

    #[test]
    fn no_change_to_one_word_or_two_bits_goes_unnoticed() {
        let mut changes = HashSet::new();
        for distance in 1..=8192 {
            // What the value gains when the word at this distance from the end gains 1.
            let weight = Fletcher::WEIGHT.wrapping_add(distance);
            assert!(weight.trailing_zeros() < 17);
            for change in (0..16).map(|bit| weight << bit) {
                assert!(changes.insert(change.min(change.wrapping_neg())), "{distance}");
            }
        }
    }
}
