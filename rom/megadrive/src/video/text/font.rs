use crate::formats::{Font, Tiles};
use crate::video::{Error, TileBlock, TileCell, Video};

const MOST_CACHED: usize = 128;

/// One of the game's fonts, ready for [`Pen::font`](super::Pen::font). Keep it for as long as its text is on screen.
///
/// A large font has room for only some of its glyphs, and loads each when it is first drawn. Once that room is full,
/// new glyphs show as the stand-in until [`forget_glyphs`](Self::forget_glyphs).
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct LoadedFont {
    pub(super) font: &'static Font,
    tiles: TileBlock,
    /// The glyph in each slot, starting with the stand-in; empty if all are loaded.
    cache: heapless::Vec<u16, MOST_CACHED, u8>,
}

impl Video {
    /// Loads a font's colours, and its glyphs or room for them.
    pub fn load_font(&mut self, font: &'static Font) -> Result<LoadedFont, Error> {
        if font.cached_glyphs == 0 {
            return Ok(LoadedFont { font, tiles: self.load_font_tiles(font)?, cache: heapless::Vec::new() });
        }
        let tiles = self.allocate_tiles(font.cached_glyphs.saturating_mul(font.columns * font.rows))?;
        self.write_tiles(&tiles, 0, font.glyph_tiles(font.stand_in));
        self.load_palettes(&[font.palette]);
        Ok(LoadedFont { font, tiles, cache: heapless::Vec::from_array([font.stand_in]) })
    }

    pub(in crate::video) fn load_font_tiles(&mut self, font: &'static Font) -> Result<TileBlock, Error> {
        self.load_shared(font, &[Tiles::Raw(font.tiles)], core::slice::from_ref(&font.palette))
    }
}

impl LoadedFont {
    /// Makes room for other glyphs. Call it when none of this font's text is on screen, as between two pages.
    pub fn forget_glyphs(&mut self) {
        self.cache.truncate(1);
    }

    /// The first of a character's tiles, which this loads if need be.
    pub(super) fn first_tile(&mut self, video: &mut Video, character: char) -> u16 {
        let (glyph, size) = (self.font.glyph(character), self.font.columns * self.font.rows);
        let slot = if self.cache.is_empty() {
            glyph
        } else if let Some(slot) = self.cache.iter().position(|&cached| cached == glyph) {
            slot as u16
        } else if self.cache.len() < usize::from(self.font.cached_glyphs) && self.cache.push(glyph).is_ok() {
            let slot = self.cache.len() as u16 - 1;
            video.write_tiles(&self.tiles, slot * size, self.font.glyph_tiles(glyph));
            slot
        } else {
            0
        };
        self.tiles.first() + slot * size
    }

    pub(super) fn style(&self, style: TileCell) -> TileCell {
        style.with_palette(self.font.palette.line)
    }
}
