//! Tells whether an indexed picture was laid out for the console, as SGDK's `rescomp` reads it: an index is an entry
//! in bits 0 to 3, a palette line in bits 4 and 5, and priority in bit 7. Bit 6 means nothing.

use super::LINES;
use crate::picture::Rgba;

/// The bits of an index that name an entry of CRAM.
pub const ENTRY_BITS: usize = 0x3F;
const UNUSED_BIT: usize = 0x40;

/// The entries that a picture uses.
pub struct Usage {
    is_used: [bool; 256],
    /// Whether each tile takes its colours from one row of 16 entries, as the console requires.
    pub is_in_lines: bool,
    /// Whether each used entry past 63 has the colour of the entry that its low six bits name.
    pub is_mirrored: bool,
}

impl Usage {
    pub fn new(width: usize, indices: &[u8], palette: &[Rgba]) -> Usage {
        let mut usage = Usage { is_used: [false; 256], is_in_lines: false, is_mirrored: false };
        indices.iter().for_each(|&index| usage.is_used[usize::from(index)] = true);
        let is_like = |a: usize, b: usize| palette[a][..3] == palette[b][..3];
        let is_mirror = |index: usize| is_like(index, index & ENTRY_BITS);
        let is_mirrored = usage.colors().all(is_mirror);

        // A picture that merely has many colours also uses entry 16, but seldom passes these tests.
        let has_row = |first: usize| usage.colors().any(|index| index / 16 == first / 16);
        let is_key =
            |first: usize| is_like(first, 0) || has_row(first) || is_mirror(first) && has_row(first & ENTRY_BITS);
        let is_plausible = usage.keys().all(is_key) && usage.colors().all(|i| i & UNUSED_BIT == 0 || is_mirror(i));
        let row_bits = if is_mirrored { ENTRY_BITS } else { 0xFF };
        let has_one_row = usage.colors().map(|index| (index & row_bits) / 16).is_sorted_by(|a, b| a == b);
        let is_in_lines = is_plausible && (has_one_row || tiles_keep_to_rows(width, indices, row_bits));
        Usage { is_in_lines, is_mirrored, ..usage }
    }

    pub fn entries(&self) -> impl Iterator<Item = usize> {
        (0..256).filter(|&index| self.is_used[index])
    }

    /// The used entries that start a row of 16, which the console shows as transparent.
    pub fn keys(&self) -> impl Iterator<Item = usize> {
        self.entries().filter(|index| index % 16 == 0)
    }

    /// The other used entries.
    pub fn colors(&self) -> impl Iterator<Item = usize> {
        self.entries().filter(|index| index % 16 != 0)
    }

    /// The colours that the picture uses in each palette line.
    pub fn lines(&self, palette: &[Rgba]) -> [Vec<Rgba>; LINES] {
        std::array::from_fn(|line| {
            self.entries().filter(|index| (index & ENTRY_BITS) / 16 == line).map(|index| palette[index]).collect()
        })
    }
}

fn tiles_keep_to_rows(width: usize, indices: &[u8], row_bits: usize) -> bool {
    let row_of: [u16; 256] = std::array::from_fn(|index| u16::from(index % 16 != 0) << ((index & row_bits) / 16));
    indices.chunks(width * 8).all(|band| {
        let mut tiles = vec![0u16; width.div_ceil(8)];
        for scanline in band.chunks(width) {
            for (rows, pixels) in tiles.iter_mut().zip(scanline.chunks(8)) {
                pixels.iter().for_each(|&index| *rows |= row_of[usize::from(index)]);
            }
        }
        tiles.iter().all(|rows| rows.count_ones() <= 1)
    })
}
