use core::cell::Cell;

use super::animation::Playback;
use super::look::Quick;
use crate::formats::{self, SpriteSheet};
use crate::video::dma::Patience;
use crate::video::{Error, TileBlock, TileCell, Video};

/// How something looks: a frame of a sprite sheet, its flips and colours, and its animation. It has no position, and
/// can be [drawn](super::Frame::draw) any number of times in a frame.
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
#[repr(C)]
pub struct Sprite {
    pub(super) quick: Quick,
    sheet: &'static SpriteSheet,
    /// The frame that the game has asked for.
    index: u16,
    pub(super) wanted: &'static formats::Frame,
    /// The frame whose tiles are in video memory, or will be at the next commit.
    pub(super) shown: Cell<&'static formats::Frame>,
    /// Flips, priority and any palette line, as in a cell.
    pub(super) style: u16,
    pub(super) streamed: bool,
    /// Whether all the sheet's frames have the same pieces and pivot.
    pub(super) cut_alike: bool,
    pub(super) patience: Cell<Patience>,
    pub(super) tiles: TileBlock,
    pub(super) playback: Playback,
    /// Whether the palette line in `style` replaces the pieces' own.
    pub(super) recolored: bool,
}

impl Video {
    /// A sprite that shows frame 0 of a sheet. The sheet's tiles and colours are loaded once and shared by all its
    /// sprites, unless the manifest says `stream = true`; then this is [`streamed_sprite`](Self::streamed_sprite).
    pub fn sprite(&mut self, sheet: &'static SpriteSheet) -> Result<Sprite, Error> {
        if sheet.streamed {
            return self.streamed_sprite(sheet);
        }
        Ok(Sprite::new(sheet, self.load_shared(sheet, sheet.tiles, sheet.palettes)?, false))
    }

    /// A sprite with video memory of its own for one frame, which is uploaded whenever it changes. While the vertical
    /// blank has no room for that, it goes on showing the last. The sheet's colours are loaded too.
    pub fn streamed_sprite(&mut self, sheet: &'static SpriteSheet) -> Result<Sprite, Error> {
        let tiles = self.allocate_tiles(sheet.max_frame_tiles)?;
        self.unpack_to(tiles.first(), &[sheet.frames[0].tiles]);
        self.load_palettes(sheet.palettes);
        Ok(Sprite::new(sheet, tiles, true))
    }
}

impl Sprite {
    fn new(sheet: &'static SpriteSheet, tiles: TileBlock, streamed: bool) -> Self {
        let first = &sheet.frames[0];
        Self {
            quick: Quick::default(),
            sheet,
            index: 0,
            wanted: first,
            shown: Cell::new(first),
            style: 0,
            recolored: false,
            streamed,
            // Equal lists of pieces are merged in the ROM. Where they are not, drawing is only slower.
            cut_alike: sheet
                .frames
                .iter()
                .all(|frame| core::ptr::eq(frame.pieces, first.pieces) && frame.pivot == first.pivot),
            patience: Cell::default(),
            tiles,
            playback: Playback::STOPPED,
        }
    }

    /// The sheet that it shows.
    #[inline]
    pub fn sheet(&self) -> &'static SpriteSheet {
        self.sheet
    }

    /// The number of its frame in the sheet.
    #[inline]
    pub fn frame(&self) -> u16 {
        self.index
    }

    /// Shows a frame of the sheet. An animation that is playing replaces it at its next step.
    ///
    /// # Panics
    /// If the sheet has no such frame.
    #[inline(always)]
    #[track_caller]
    pub fn set_frame(&mut self, index: u16) {
        if index != self.index {
            (self.wanted, self.index) = (&self.sheet.frames[usize::from(index)], index);
            self.invalidate();
        }
    }

    /// Whether it is mirrored left to right, and top to bottom.
    #[inline]
    pub fn flip(&self) -> (bool, bool) {
        TileCell::from_bits(self.style).flip()
    }

    /// Mirrors it about its pivot, or, if it has none, within its frame.
    #[inline]
    pub fn set_flip(&mut self, x: bool, y: bool) {
        self.set_style(TileCell::from_bits(self.style).with_flip(x, y), self.recolored);
    }

    /// Puts it in front of the planes' cells that have priority, or behind them.
    #[inline]
    pub fn set_priority(&mut self, high: bool) {
        self.set_style(TileCell::from_bits(self.style).with_priority(high), self.recolored);
    }

    /// Draws it with another palette line, or, given `None`, with the sheet's own.
    #[inline]
    pub fn set_palette(&mut self, line: Option<u8>) {
        self.set_style(TileCell::from_bits(self.style).with_palette(line.unwrap_or(0)), line.is_some());
    }

    #[inline]
    fn set_style(&mut self, style: TileCell, recolored: bool) {
        if (style.to_bits(), recolored) != (self.style, self.recolored) {
            (self.style, self.recolored) = (style.to_bits(), recolored);
            self.quick.fits_all.set(false);
            self.invalidate();
        }
    }

    #[inline(always)]
    fn invalidate(&mut self) {
        self.quick.fresh.set(false);
        self.quick.lines.set(0);
    }
}
