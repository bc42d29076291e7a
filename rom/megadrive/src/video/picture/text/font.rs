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
#[allow(clippy::large_enum_variant, reason = "there is no heap to box it in")]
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

/// Looks up the printable ASCII that starts a text, as far as there is room, and says how much that was.
#[inline(always)]
fn copy_ascii(ascii: &AsciiTiles, text: &str, tiles: &mut [u16]) -> usize {
    let (most, start) = (text.len().min(tiles.len()) as u16, text.as_ptr());
    let (mut byte, mut tile) = (start, tiles.as_mut_ptr());
    // SAFETY: there are `most` bytes, and a tile for each. A count of words makes a quicker loop than two slices.
    unsafe {
        for _ in 0..most {
            let Some(&found) = ascii.get(usize::from((*byte).wrapping_sub(32))) else { break };
            *tile = found;
            (byte, tile) = (byte.add(1), tile.add(1));
        }
        byte.offset_from_unsigned(start)
    }
}

/// A text's first character and the rest, unless that character moves the pen.
#[inline(always)]
pub(super) fn next_on_line(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    let character = characters.next().filter(|character| !matches!(character, '\n' | '\r'))?;
    Some((character, characters.as_str()))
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

    /// [`Self::lay_out`] as far as the text is printable ASCII, in a font whose glyphs are all loaded.
    #[inline(always)]
    pub(super) fn look_up_ascii(&self, text: &str, tiles: &mut [u16]) -> usize {
        if let Glyphs::Resident(ascii) = &self.glyphs { copy_ascii(ascii, text, tiles) } else { 0 }
    }

    /// Fills `tiles` with the first tiles of the glyphs that start a text, which go at a place. It stops at a line's end,
    /// and where a large font has to free glyphs while some are neither written nor `are_queued`. It returns their
    /// number and the rest of the text.
    #[inline(never)]
    pub(super) fn lay_out<'t>(
        &mut self,
        video: &mut Video,
        mut text: &'t str,
        place: (Plane, u16, u16),
        are_queued: bool,
        tiles: &mut [u16],
    ) -> (u16, &'t str) {
        let (font, first, mut count) = (self.font, self.tiles.first(), 0);
        let size = font.columns * font.rows;
        match &mut self.glyphs {
            Glyphs::Resident(ascii) => loop {
                let plain = copy_ascii(ascii, text, &mut tiles[count..]);
                (count, text) = (count + plain, text.get(plain..).unwrap_or(""));
                let (Some((character, rest)), Some(tile)) = (next_on_line(text), tiles.get_mut(count)) else { break };
                (*tile, count, text) = (first + font.glyph(character) * size, count + 1, rest);
            },
            Glyphs::Cached(cache) => {
                for tile in tiles {
                    let Some((character, rest)) = next_on_line(text) else { break };
                    let Some(slot) =
                        cache.slot(video, font, &self.tiles, font.glyph(character), are_queued || count == 0)
                    else {
                        break;
                    };
                    if are_queued {
                        cache.hold(slot);
                    }
                    (*tile, count, text) = (first + slot * size, count + 1, rest);
                }
                if count != 0 {
                    cache.note_place(video, place, (count as u16 - 1) * font.columns + 1);
                }
            }
        }
        (count as u16, text)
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
