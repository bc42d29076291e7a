use crate::linked::deref_to_data;
use crate::{Palette, Tile};

/// Glyphs of one size. They are never compressed, so that a large font can be loaded a glyph at a time.
///
/// ```
/// # use mega_formats::*;
/// fn can_show(font: &Font, character: char) -> bool {
///     font.glyph(character) != font.stand_in
/// }
/// ```
#[derive(Debug)]
pub struct Font {
    /// A glyph's width in cells of 8 pixels.
    pub columns: u16,
    /// A glyph's height in cells.
    pub rows: u16,
    /// The characters that it has, in ascending order.
    pub ranges: &'static [CharRange],
    /// The glyph shown for any other character.
    pub stand_in: u16,
    /// How many glyphs VRAM holds at a time, loaded as they are needed; 0 if it holds them all.
    pub cached_glyphs: u16,
    #[doc(hidden)]
    pub data: &'static FontData,
}

/// The linked part of a [`Font`], which constants cannot read.
///
/// ```
/// # use mega_formats::*;
/// fn colors(font: &Font) -> &Palette {
///     &font.palette
/// }
/// ```
#[derive(Debug)]
#[repr(C)]
pub struct FontData {
    /// `columns * rows` tiles for each glyph, row by row.
    #[doc(hidden)]
    pub tiles: &'static [Tile],
    /// Its colours.
    pub palette: Palette,
}

deref_to_data!(Font, FontData);

/// Consecutive characters with consecutive glyphs.
///
/// ```
/// # use mega_formats::*;
/// fn character_count(font: &Font) -> u16 {
///     font.ranges.iter().map(|range| range.count).sum()
/// }
/// ```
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
    /// ```
    /// # use mega_formats::*;
    /// fn top_left_tile(font: &Font, character: char) -> Tile {
    ///     font.glyph_tiles(font.glyph(character))[0]
    /// }
    /// ```
    ///
    /// # Panics
    /// If the font has no such glyph.
    pub fn glyph_tiles(&self, glyph: u16) -> &'static [Tile] {
        let count = usize::from(self.columns * self.rows);
        &self.tiles[usize::from(glyph) * count..][..count]
    }
}
