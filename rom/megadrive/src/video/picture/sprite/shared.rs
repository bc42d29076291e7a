//! Drawing any frame of a shared sheet, for the engine, whose entities are too many to have a [`Sprite`] each.

use core::cell::Cell;

use super::frame::{draw_metasprite, recolor};
use super::{Frame, ORIGIN, Sprite, SpriteEntry, turns};
use crate::formats::metasprite::Metasprite;
use crate::math::Point;
use crate::video::chip::TileCell;

/// The largest side of a hardware sprite.
const SIDE: i16 = 32;

impl Sprite {
    /// Where its sheet starts in VRAM, unless it is streamed.
    #[inline(always)]
    pub(crate) fn first_shared_tile(&self) -> u16 {
        self.tiles.first()
    }
}

/// The screen's size, and a [`SIDE`] more. Its places count from a `SIDE` above and left of the screen, so that one
/// comparison culls both ways.
#[derive(Clone, Copy)]
pub(crate) struct Screen(u16, u16);

impl Screen {
    /// Taking every piece as the largest lets a few through that are just off screen, but none at the x that masks.
    pub fn may_show(self, at: Point) -> bool {
        (at.x as u16) < self.0 && (at.y as u16) < self.1
    }
}

/// A frame's next entry, by value, so that a loop that draws many hardware sprites can keep it in a register.
pub(crate) struct Batch(*const SpriteEntry);

impl Batch {
    /// Draws one hardware sprite at a place of a [`Screen`].
    ///
    /// # Safety
    /// In all it must draw no more than its frame had [room](Frame::room_left) for.
    #[inline(always)]
    pub unsafe fn draw(&mut self, cell: u16, size: u8, at: Point) {
        // SAFETY: by the caller's promise.
        unsafe { self.draw_from(&Cell::new(cell), size, at) };
    }

    /// The same, with a cell that is read only as it is written, and so needs no register.
    ///
    /// # Safety
    /// As for [`Self::draw`].
    #[inline(always)]
    pub unsafe fn draw_from(&mut self, cell: &Cell<u16>, size: u8, Point { x, y }: Point) {
        const SHIFT: i16 = ORIGIN - SIDE;
        // SAFETY: by the caller's promise.
        unsafe {
            (*self.0).set_from(x + SHIFT, y + SHIFT, size, cell);
            self.0 = self.0.add(1);
        }
    }
}

impl Frame<'_> {
    /// Where the screen's corner is among the places of a [`Screen`].
    pub(crate) const BATCH_CORNER: Point = Point::new(SIDE, SIDE);

    #[inline(always)]
    pub(crate) fn screen(&self) -> Screen {
        let (width, height) = self.resolution();
        Screen((width + SIDE) as u16, (height + SIDE) as u16)
    }

    /// How many hardware sprites it takes before anything needs deciding.
    #[inline(always)]
    pub(crate) fn room_left(&self) -> u16 {
        self.room.entries_left()
    }

    #[inline(always)]
    pub(crate) fn batch(&self) -> Batch {
        Batch(self.room.as_ptr())
    }

    /// # Safety
    /// It must be this frame's batch, and nothing else may have been drawn since it was made.
    #[inline(always)]
    pub(crate) unsafe fn end_batch(&mut self, batch: Batch) {
        // SAFETY: by the caller's promise, and that with which the batch has drawn.
        unsafe { self.room.skip_to(batch.0) };
    }

    /// Leaves out a hardware sprite that has found no room, if it is to sit out this turn. It says whether it did.
    #[inline(always)]
    pub(crate) fn sit_out() -> bool {
        turns::leave_out(1)
    }

    /// Draws one hardware sprite at a pixel of the screen.
    #[inline(always)]
    pub(crate) fn draw_piece(&mut self, cell: u16, size: u8, x: i16, y: i16) {
        if self.screen().may_show(Point::new(x, y).wrapping_add(Self::BATCH_CORNER)) {
            match self.room.next() {
                Some(entry) => entry.set(x + ORIGIN, y + ORIGIN, size, cell),
                None => self.draw_piece_in_turn(cell, size, x, y),
            }
        }
    }

    #[cold]
    fn draw_piece_in_turn(&mut self, cell: u16, size: u8, x: i16, y: i16) {
        if !turns::leave_out(1) {
            self.room = turns::make_room(self.room.clone(), 1);
            self.room.next().inspect(|entry| entry.set(x + ORIGIN, y + ORIGIN, size, cell));
        }
    }

    /// Draws a metasprite at a position. `base` has its frame's first tile and its priority, and `line` replaces its
    /// palette lines.
    #[inline(never)]
    pub(crate) fn draw_metasprite(
        &mut self,
        shown: &'static Metasprite,
        base: TileCell,
        line: Option<u8>,
        x: i16,
        y: i16,
    ) {
        let shortcut = Cell::new(shown.shortcut.with_base(base.to_bits()));
        let (before, mode) = (self.room.clone(), &self.peek().mode);
        let room = draw_metasprite(mode, before.clone(), shown, &shortcut, x, y);
        if let Some(line) = line {
            recolor(&before, &room, line);
        }
        self.room = room;
    }
}
