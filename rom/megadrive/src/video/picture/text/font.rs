use super::builtin_font;
use super::cache::Cache;
use crate::formats::{Font, Tiles};
use crate::video::chip::{Plane, TileCell};
use crate::video::error::Error;
use crate::video::handle::Video;
use crate::video::resources::TileBlock;

/// One of the game's fonts, ready for [`Pen::font`](super::Pen::font). Keep it for as long as its text is on screen.
///
/// A large font has room for only some of its glyphs, and loads each when it is first drawn. When that room is full,
/// it frees the glyphs that are no longer on any plane. Only if there are none does a new glyph show as the stand-in.
///
/// ```
/// use megadrive::formats::Font;
/// use megadrive::video::{Error, LoadedFont, Plane, Video};
///
/// fn greet(video: &mut Video, story: &'static Font) -> Result<LoadedFont, Error> {
///     let mut font = video.load_font(story)?;
///     video.text(Plane::A, 2, 2).font(&mut font).print("Déjà vu");
///     Ok(font)
/// }
/// ```
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct LoadedFont {
    pub(super) font: &'static Font,
    tiles: TileBlock,
    line: u8,
    glyphs: Glyphs,
}

/// The first tile of each character from the space to 127.
pub(super) type AsciiTiles = [u16; 96];

#[derive(Debug)]
#[cfg_attr(not(target_arch = "m68k"), allow(clippy::large_enum_variant, reason = "there is no heap to box it in"))]
enum Glyphs {
    /// All are loaded.
    Resident(AsciiTiles),
    Cached(Cache),
}

/// Looking a character up takes several times as long as drawing it, so for most that is done once.
fn ascii_tiles(font: &Font, first_tile: u16) -> AsciiTiles {
    let size = font.columns * font.rows;
    let mut tiles = [first_tile + font.stand_in * size; 96];
    for range in font.ranges.iter().take_while(|range| range.first.is_ascii()) {
        for (code, glyph) in (range.first as usize..128).zip(range.glyph..range.glyph + range.count) {
            if let Some(tile) = tiles.get_mut(code.wrapping_sub(32)) {
                *tile = first_tile + glyph * size;
            }
        }
    }
    tiles
}

impl Video {
    /// Loads a font's colours, and its glyphs or room for them, at once. See [`LoadedFont`] for an example.
    #[doc(alias = "VDP_loadFont")]
    pub fn load_font(&mut self, font: &'static Font) -> Result<LoadedFont, Error> {
        let line = font.palette.line;
        if font.cached_glyphs == 0 {
            let tiles = self.load_font_tiles(font)?;
            return Ok(LoadedFont { font, line, glyphs: Glyphs::Resident(ascii_tiles(font, tiles.first())), tiles });
        }
        let tiles = self.allocate_tiles(font.cached_glyphs.saturating_mul(font.columns * font.rows))?;
        self.write_tiles(&tiles, 0, font.glyph_tiles(font.stand_in));
        self.load_palettes(&[font.palette]);
        Ok(LoadedFont { font, line, tiles, glyphs: Glyphs::Cached(Cache::new(font)) })
    }

    /// Loads a copy of the built-in font, in one of the 64 colours on a background of another, at once. It takes 96 tiles.
    ///
    /// ```
    /// use megadrive::video::{Color, Plane};
    ///
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.set_color(14, Color::new(0, 0, 4));
    /// let mut on_blue = video.load_builtin_font(15, 14)?;
    /// video.text(Plane::A, 16, 13).font(&mut on_blue).print(" PAUSED ");
    /// # assert_eq!(machine.tile(machine.cell(Plane::A, 16, 13).tile()).pixel(0, 0), 14);
    /// # Ok::<(), megadrive::video::Error>(())
    /// ```
    ///
    /// # Panics
    /// If the two colours are not in one palette line.
    #[doc(alias = "background colour")]
    #[track_caller]
    pub fn load_builtin_font(&mut self, color: u8, background: u8) -> Result<LoadedFont, Error> {
        assert!(color < 64 && color / 16 == background / 16, "the two colours must be in one palette line");
        let (font, tiles) = (&builtin_font::FONT, self.allocate_tiles(builtin_font::TILES)?);
        builtin_font::load_colored(tiles.first(), color % 16, background % 16);
        Ok(LoadedFont { font, line: color / 16, glyphs: Glyphs::Resident(ascii_tiles(font, tiles.first())), tiles })
    }

    pub(crate) fn load_font_tiles(&mut self, font: &'static Font) -> Result<TileBlock, Error> {
        self.load_shared(font, &[Tiles::Raw(font.tiles)], core::slice::from_ref(&font.palette))
    }
}

impl LoadedFont {
    /// Frees all of a large font's glyphs, which spares it a search for those that have gone. Call it only when none of
    /// its text is on screen.
    ///
    /// ```
    /// # use megadrive::video::{LoadedFont, Plane, Video};
    /// # fn example(video: &mut Video, kanji: &mut LoadedFont) {
    /// video.clear_plane(Plane::A);
    /// kanji.forget_glyphs();
    /// # }
    /// ```
    pub fn forget_glyphs(&mut self) {
        if let Glyphs::Cached(cache) = &mut self.glyphs {
            cache.clear();
        }
    }

    #[inline(always)]
    pub(super) fn ascii_tiles(&self) -> Option<&AsciiTiles> {
        if let Glyphs::Resident(tiles) = &self.glyphs { Some(tiles) } else { None }
    }

    /// The first tile of a character that goes at a place. It is loaded if need be.
    pub(super) fn first_tile(
        &mut self,
        video: &mut Video,
        character: char,
        place: (Plane, u16, u16),
        is_queued: bool,
    ) -> u16 {
        let mut slot = self.font.glyph(character);
        if let Glyphs::Cached(cache) = &mut self.glyphs {
            slot = cache.slot(video, self.font, &self.tiles, slot, place);
            if is_queued {
                cache.hold(slot);
            }
        }
        self.tiles.first() + slot * self.font.columns * self.font.rows
    }

    /// Says that the cells of all glyphs so far have been queued.
    #[inline]
    pub(super) fn note_queued(&mut self) {
        if let Glyphs::Cached(cache) = &mut self.glyphs {
            cache.note_queued();
        }
    }

    #[inline]
    pub(super) fn style(&self, style: TileCell) -> TileCell {
        style.with_palette(self.line)
    }
}
