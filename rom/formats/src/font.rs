use crate::{Palette, Tile};

/// Glyphs of one size. They are never compressed, so that a large font can be loaded a glyph at a time.
#[derive(Debug)]
pub struct Font {
    /// A glyph's width in cells of 8 pixels.
    pub columns: u16,
    /// A glyph's height in cells.
    pub rows: u16,
    /// `columns * rows` tiles for each glyph, row by row.
    pub tiles: &'static [Tile],
    /// The characters that it has, in ascending order.
    pub ranges: &'static [CharRange],
    /// The glyph shown for any other character.
    pub stand_in: u16,
    /// How many glyphs video memory holds at a time, loaded as they are needed; 0 if it holds them all.
    pub cached_glyphs: u16,
    /// Its colours.
    pub palette: Palette,
}

/// Consecutive characters with consecutive glyphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CharRange {
    /// The first character.
    pub first: char,
    /// How many there are.
    pub count: u16,
    /// The first character's glyph.
    pub glyph: u16,
}

impl Font {
    /// The number of the glyph for `character`, or the stand-in.
    pub fn glyph(&self, character: char) -> u16 {
        let after = self.ranges.partition_point(|range| range.first <= character);
        let Some(range) = self.ranges[..after].last() else { return self.stand_in };
        let offset = u32::from(character) - u32::from(range.first);
        if offset < u32::from(range.count) { range.glyph + offset as u16 } else { self.stand_in }
    }

    /// The tiles of a glyph, row by row.
    ///
    /// # Panics
    /// If the font has no such glyph.
    pub fn glyph_tiles(&self, glyph: u16) -> &'static [Tile] {
        let count = usize::from(self.columns * self.rows);
        &self.tiles[usize::from(glyph) * count..][..count]
    }
}
