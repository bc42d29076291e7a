//! From what the game has asked of a sprite to the metasprite that it shows.

use super::Sprite;
use super::room::may_show;
use super::stream::Storage;
use super::table::TABLE;
use crate::formats::metasprite::{Metasprite, Shortcut};
use crate::formats::{Frame, FrameData, SpriteSheet, Tiles};
use crate::hw::{Command, Memory, Source};
use crate::video::chip::TileCell;
use crate::video::handle::Video;

/// What a sprite shows while it has no picture.
static NOTHING: Metasprite = Metasprite {
    shortcut: Shortcut { single_lines: 0, whole_lines: 0, y: 0, detail: [0; 2], cell_and_x: 0 },
    right: 0,
    bottom: 0,
    extent_x: 0,
    extent_y: 0,
    entries: &[],
};

/// How a sprite follows a change of frame. Each way but the first is a bit of a [`Lag`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    /// At once: its tiles are all in VRAM, and adding to a cell gives it its style.
    Plain = 0,
    /// As `QuickStream`, and its frames [are alike](alike_words), so that only their tiles differ.
    AlikeStream = 1,
    /// When it is drawn, by one transfer of raw tiles if the vblank has room.
    QuickStream = 2,
    /// When it is drawn, in any other way.
    Slow = 4,
}

/// How far a sprite is behind the game's changes: the bits of the manners that they need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lag(u8);

impl Lag {
    pub const NONE: Self = Self(Manner::Plain as u8);
    pub const ONLY_TILES: Self = Self(Manner::AlikeStream as u8);

    pub fn is_quick(self) -> bool {
        self.0 < Manner::Slow as u8
    }
}

/// The words of each of a sheet's frames, if all are cut alike and each goes in one transfer; otherwise 0.
#[inline(never)]
pub(super) fn alike_words(sheet: &SpriteSheet) -> u16 {
    let first = sheet.frames[0].data;
    let is_alike = |frame: &Frame| {
        let Tiles::Raw(tiles @ [_, ..]) = frame.data.tiles else { return false };
        frame.data.pieces == first.pieces
            && tiles.len() == usize::from(sheet.max_frame_tiles)
            && !Source::tiles(tiles).crosses_block()
    };
    if sheet.frames.iter().all(is_alike) { sheet.max_frame_tiles * 16 } else { 0 }
}

/// What came of [`Sprite::stream_quickly`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Streamed {
    Done,
    /// The frame that it should show is off screen, so there is nothing to draw.
    OutOfSight,
    NotYet,
}

#[inline(always)]
fn is_on_screen(x: i16, y: i16) -> bool {
    (x as u16) < TABLE.get().screen.get().0 && (y as u16) < Shortcut::LINES
}

/// `flips` is as in a [`Sprite`].
#[inline(always)]
pub(super) fn flip_of(frame: &'static FrameData, flips: i16) -> &'static Metasprite {
    // SAFETY: the packer gives every frame four, and `flips` is the place of one of four.
    unsafe { &*frame.metasprites.as_ptr().byte_offset(flips.into()) }
}

impl Sprite {
    /// Follows a change of flip or style, now or when it is next drawn.
    #[inline(always)]
    pub(super) fn refresh_look(&mut self) {
        if self.manner.get() == Manner::Plain {
            self.show_shared();
        } else {
            self.fall_behind_in_look();
        }
    }

    /// Follows a change of frame in the same way.
    #[inline(always)]
    pub(super) fn refresh(&mut self) {
        if self.manner.get() == Manner::Plain {
            self.show_shared();
        } else {
            self.close_shortcuts();
        }
    }

    /// [`Self::refresh`] with no call.
    #[inline(always)]
    pub(super) fn refresh_here(&mut self) {
        if self.manner.get() == Manner::Plain {
            self.show(self.wanted, self.wanted.first_tile);
        } else {
            self.close_shortcuts();
        }
    }

    #[inline(always)]
    fn close_shortcuts(&self) {
        // SAFETY: nothing else refers to what is in the cell, which starts with the two counts of lines.
        unsafe { self.shortcut.as_ptr().cast::<u32>().write(0) };
        self.lag.update(|lag| Lag(lag.0 | self.manner.get() as u8));
    }

    #[inline(always)]
    fn fall_behind_in_look(&self) {
        self.lag.set(Lag(Manner::QuickStream as u8));
        self.close_shortcuts();
    }

    /// Follows [`Self::close_shortcuts`], if the metasprite is still right.
    #[inline(always)]
    fn reopen_shortcuts(&self, shown: &Metasprite) {
        // SAFETY: as in `show`. The first four bytes are the two counts of lines.
        unsafe { self.shortcut.as_ptr().cast::<u32>().write((&raw const shown.shortcut).cast::<u32>().read()) };
    }

    #[inline(never)]
    fn show_shared(&self) {
        self.show(self.wanted, self.wanted.first_tile);
    }

    /// Shows a frame whose tiles start `offset` after those of [`Self::base`].
    #[inline(always)]
    pub(super) fn show(&self, frame: &'static FrameData, offset: u16) {
        let shown = self.flip_of(frame);
        self.metasprite.set(shown);
        // SAFETY: nothing else refers to what is in the cell. Before `cell_and_x` are eight plain bytes, which
        // are moved as two longs.
        unsafe {
            let (from, to) = ((&raw const shown.shortcut).cast::<u32>(), self.shortcut.as_ptr());
            to.cast::<u32>().write(from.read());
            to.cast::<u32>().add(1).write(from.add(1).read());
            (*to).cell_and_x = shown.shortcut.with_base(self.base.get().wrapping_add(offset)).cell_and_x;
        }
    }

    #[inline(always)]
    pub(super) fn flip_of(&self, frame: &'static FrameData) -> &'static Metasprite {
        flip_of(frame, self.flips)
    }

    /// Works out [`Self::base`] and the manner, after a change of priority, palette line or buffer.
    pub(super) fn restyle(&self) {
        let own_line = self.sheet().palettes.first().map_or(0, |palette| palette.line);
        let line = if self.needs_mask() { own_line } else { self.line.unwrap_or(own_line) };
        let style = TileCell::from_bits(self.buffer()).with_priority(self.has_priority).with_palette(line);
        self.base.set(style.to_bits().wrapping_sub(TileCell::BLANK.with_palette(own_line).to_bits()));
        self.manner.set(match self.storage.get() {
            _ if self.needs_mask() => Manner::Slow,
            Storage::Shared => Manner::Plain,
            Storage::Single if self.waits.get().is_zero() && self.parts_sent.get() == 0 => {
                self.upload.set(Command::dma(Memory::Vram, self.tiles.first() * 32));
                if self.alike_words == 0 { Manner::QuickStream } else { Manner::AlikeStream }
            }
            _ => Manner::Slow,
        });
    }

    /// Whether it is recoloured and its hardware sprites differ in palette line, so that no sum gives their cells.
    #[inline(always)]
    pub(super) fn needs_mask(&self) -> bool {
        self.line.is_some() && self.sheet().palettes.len() > 1
    }

    /// Catches up from [`Lag::ONLY_TILES`] if a position is on screen and the vblank has room. Says whether it did.
    #[inline(always)]
    pub(super) fn stream_alike(&self, video: &mut Video, x: i16, y: i16) -> bool {
        if !is_on_screen(x, y) {
            return false;
        }
        let frame = self.wanted;
        if !self.has_tiles_of(frame) {
            // SAFETY: only a sprite whose frames are alike has this lag. They are raw, are in ROM, and have so many words.
            let source = unsafe {
                let Tiles::Raw(tiles) = frame.tiles else { core::hint::unreachable_unchecked() };
                Source::big_endian(core::slice::from_raw_parts(tiles.as_ptr().cast::<u16>(), self.alike_words.into()))
                    .in_rom()
            };
            let Some(slot) = video.state().queue.try_claim_slot(source.len()) else { return false };
            slot.set(source, self.upload.get(), 2);
            self.shown.set(Some(frame));
        }
        self.reopen_shortcuts(self.metasprite.get());
        self.lag.set(Lag::NONE);
        true
    }

    /// The commonest way of catching up with the game's changes, for a sprite that is drawn at a position. It calls
    /// nothing, and so saves no registers.
    #[inline(never)]
    pub(super) fn stream_quickly(&self, video: &mut Video, x: i16, y: i16) -> Streamed {
        let frame = self.wanted;
        if !is_on_screen(x, y) && !may_show(self.flip_of(frame), x, y) {
            return Streamed::OutOfSight;
        }
        let Tiles::Raw(tiles) = frame.tiles else { return Streamed::NotYet };
        if !self.has_tiles_of(frame) {
            // SAFETY: the packer's frames are in ROM, and within its limit. That lets the sums be of words.
            let source = unsafe {
                core::hint::assert_unchecked(tiles.len() <= 2047);
                Source::tiles(tiles).in_rom()
            };
            if !video.state().queue.try_push_with(source, || self.upload.get(), 2) {
                return Streamed::NotYet;
            }
            self.shown.set(Some(frame));
        }
        self.show(frame, 0);
        self.lag.set(Lag::NONE);
        Streamed::Done
    }

    /// Catches up as far as it can. Until the wanted frame's tiles are on their way, it shows the frame that it has.
    #[inline(never)]
    pub(super) fn catch_up(&self, video: &mut Video, x: i16, y: i16) {
        if self.storage.get() == Storage::Shared {
            self.show_shared();
        } else {
            if self.has_tiles_of(self.wanted) {
                // The game has gone back to it, so any frame that was arriving in parts is not needed.
                self.parts_sent.set(0);
            } else {
                self.upload(video, x, y);
            }
            self.restyle();
            match self.shown.get() {
                Some(frame) => self.show(frame, 0),
                None => self.metasprite.set(&NOTHING),
            }
        }
        self.lag.set(Lag::NONE);
        if self.needs_mask() || self.storage.get() != Storage::Shared && !self.has_tiles_of(self.wanted) {
            self.fall_behind_in_look();
        }
    }

    #[inline(always)]
    fn has_tiles_of(&self, frame: &FrameData) -> bool {
        self.shown.get().map_or(core::ptr::null(), core::ptr::from_ref) == frame
    }
}
