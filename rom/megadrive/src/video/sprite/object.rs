use core::cell::Cell;

use super::ORIGIN;
use super::animation::Playback;
use crate::formats::{self, Piece, Point, SpriteSheet, Tiles};
use crate::hw::Source;
use crate::video::dma::{Patience, STAGING, STAGING_WORDS};
use crate::video::{Error, TileBlock, TileCell, Video};

/// How something looks: a frame of a sprite sheet, its flips and colours, and its animation. It has no position, and
/// can be [drawn](super::Frame::draw) any number of times in a frame.
#[derive(Debug)]
#[must_use = "its tiles are freed when it is dropped"]
pub struct Sprite {
    pub(super) quick: Quick,
    sheet: &'static SpriteSheet,
    /// The frame that the game has asked for.
    index: u16,
    wanted: &'static formats::Frame,
    /// The frame whose tiles are in video memory, or will be at the next commit.
    shown: Cell<&'static formats::Frame>,
    /// Flips, priority and any palette line, as in a cell.
    style: u16,
    /// The bits of a piece's cell that `style` does not replace.
    keep: u16,
    /// Whether `quick` or `shown` is out of date.
    stale: Cell<bool>,
    streamed: bool,
    patience: Cell<Patience>,
    tiles: TileBlock,
    pub(super) playback: Playback,
}

/// A frame of one hardware sprite, worked out ahead so that drawing it is two additions and four stores.
#[derive(Debug, Default)]
pub(super) struct Quick {
    /// It may be used at any `y` below this: every screen's height, or 0 if it may not be used.
    pub lines: Cell<u16>,
    /// What to add to the position, for the chip.
    pub y: Cell<i16>,
    pub x: Cell<i16>,
    pub cell: Cell<u16>,
    /// The chip's largest x at which it is wholly off the left edge.
    pub hidden_x: Cell<i16>,
    pub size: Cell<u8>,
}

/// With offsets up to this, a position on screen neither wraps in the chip nor reaches the x that masks.
const QUICK_REACH: i16 = 64;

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
            keep: u16::MAX,
            stale: Cell::new(true),
            streamed,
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
        self.set_style(TileCell::from_bits(self.style).with_flip(x, y), self.keep);
    }

    /// Puts it in front of the planes' cells that have priority, or behind them.
    #[inline]
    pub fn set_priority(&mut self, high: bool) {
        self.set_style(TileCell::from_bits(self.style).with_priority(high), self.keep);
    }

    /// Draws it with another palette line, or, given `None`, with the sheet's own.
    #[inline]
    pub fn set_palette(&mut self, line: Option<u8>) {
        let keep = if line.is_some() { !TileCell::PALETTE } else { u16::MAX };
        self.set_style(TileCell::from_bits(self.style).with_palette(line.unwrap_or(0)), keep);
    }

    #[inline]
    fn set_style(&mut self, style: TileCell, keep: u16) {
        if (style.to_bits(), keep) != (self.style, self.keep) {
            (self.style, self.keep) = (style.to_bits(), keep);
            self.invalidate();
        }
    }

    #[inline(always)]
    fn invalidate(&mut self) {
        self.stale.set(true);
        self.quick.lines.set(0);
    }
}

/// What drawing needs.
impl Sprite {
    #[inline(always)]
    pub(super) fn is_stale(&self) -> bool {
        self.stale.get()
    }

    #[inline(always)]
    pub(super) fn is_streamed(&self) -> bool {
        self.streamed
    }

    #[inline(always)]
    pub(super) fn wanted(&self) -> &'static formats::Frame {
        self.wanted
    }

    #[inline(always)]
    pub(super) fn shown(&self) -> &'static formats::Frame {
        self.shown.get()
    }

    /// The top left corner of `frame` when the sprite is drawn at a place.
    #[inline(always)]
    pub(super) fn corner(&self, frame: &formats::Frame, x: i16, y: i16) -> (i16, i16) {
        if frame.pivot == Point::default() {
            return (x, y);
        }
        let (flip_x, flip_y) = self.flip();
        let pivot = |pivot: i16, size: u16, flipped: bool| if flipped { size as i16 - pivot } else { pivot };
        (
            x.wrapping_sub(pivot(frame.pivot.x, self.sheet.width, flip_x)),
            y.wrapping_sub(pivot(frame.pivot.y, self.sheet.height, flip_y)),
        )
    }

    /// A piece's place within its frame.
    #[inline(always)]
    pub(super) fn place(&self, piece: &Piece) -> (i16, i16) {
        let (flip_x, flip_y) = self.flip();
        (if flip_x { piece.flipped_x } else { piece.x }, if flip_y { piece.flipped_y } else { piece.y })
    }

    #[inline(always)]
    pub(super) fn first_tile(&self, frame: &formats::Frame) -> u16 {
        if self.streamed { self.tiles.first() } else { self.tiles.first() + frame.first_tile }
    }

    #[inline(always)]
    pub(super) fn cell(&self, piece: &Piece, first_tile: u16) -> u16 {
        ((piece.cell + first_tile) & self.keep) ^ self.style
    }

    /// Catches up with the game's changes, if the wanted frame's tiles can be had.
    #[inline(always)]
    pub(super) fn refresh(&self, video: &mut Video) {
        let frame = self.wanted;
        if self.streamed && !core::ptr::eq(frame, self.shown.get()) && !self.upload(video, &frame.tiles) {
            return;
        }
        self.shown.set(frame);
        self.stale.set(false);
        if let [piece] = frame.pieces {
            let (x, y) = self.place(piece);
            let (x, y) = self.corner(frame, x, y);
            if (-QUICK_REACH..=QUICK_REACH).contains(&x) && (-QUICK_REACH..=QUICK_REACH).contains(&y) {
                let quick = &self.quick;
                quick.x.set(x + ORIGIN);
                quick.y.set(y + ORIGIN);
                quick.cell.set(self.cell(piece, self.first_tile(frame)));
                quick.size.set((piece.size >> 8) as u8);
                quick.hidden_x.set(ORIGIN - piece.width() as i16);
                quick.lines.set(224);
            }
        }
    }

    #[inline(always)]
    fn upload(&self, video: &mut Video, tiles: &Tiles) -> bool {
        let state = video.state();
        let (Tiles::Raw(raw @ [_, ..]), false) = (tiles, state.mode.blanked) else {
            return self.upload_indirectly(video, tiles);
        };
        let mut patience = self.patience.get();
        let granted = state.queue.claim(raw.len() as u16 * 16, 1, 0, &mut patience);
        self.patience.set(patience);
        if granted {
            state.queue.push(Source::tiles(raw), self.tiles.first() * 32, 2);
        }
        granted
    }

    #[inline(never)]
    fn upload_indirectly(&self, video: &mut Video, tiles: &Tiles) -> bool {
        let (count, first) = (tiles.count(), self.tiles.first());
        // A packed frame too large to be staged has to be written as it is unpacked, and may tear.
        if video.peek().mode.blanked || count == 0 || count >= STAGING_WORDS / 16 {
            video.unpack_to(first, core::slice::from_ref(tiles));
            return true;
        }
        let (state, staging) = video.state_with(&STAGING);
        let mut patience = self.patience.get();
        let granted = state.queue.claim(count * 16, 1, count * 16 + 15, &mut patience);
        self.patience.set(patience);
        if granted {
            let start = state.queue.stage_tiles(count, &state.mode);
            let unpacked = tiles.unpack(&mut staging.tiles()[usize::from(start)..]);
            state.queue.push(Source::tiles(unpacked), first * 32, 2);
        }
        granted
    }
}
