//! What every part of the picture shares: the screen mode and the transfer queue.

use super::dma::Queue;
use crate::global::global;
use crate::video::chip::{Mode, Plane};
use crate::video::handle::{Hook, Owned, Static, Video};

pub(crate) struct State {
    pub queue: Queue,
    pub mode: Mode,
    /// For planes A and B. Each goes up when the nametable's cells are lost, which tells a map to draw them again.
    pub generations: [u16; 2],
}

impl State {
    pub fn start(&mut self) {
        self.mode.start();
        self.queue.start(&self.mode);
    }

    /// Has any map on the plane drawn again.
    pub fn forget_cells(&mut self, plane: Plane) {
        if let Some(plane) = plane.scroll_index() {
            self.generations[plane] = self.generations[plane].wrapping_add(1);
        }
    }
}

global! {
    static STATE: Owned<State> =
        Owned::new(State { queue: Queue::ZERO, mode: Mode::ZERO, generations: [0; 2] });
}

global! {
    /// Writes that follow the next upload. It is looked at only if `mode.registers_changed`. Being a static of its own,
    /// it is compiled away in a game that never sets it.
    pub(crate) static AFTER_UPLOAD: core::cell::Cell<Hook> = core::cell::Cell::new(None);
}

impl Video {
    #[inline(always)]
    pub(in crate::video) fn state(&mut self) -> &mut State {
        self.part(&STATE)
    }

    #[inline(always)]
    pub(in crate::video) fn peek(&self) -> &State {
        self.peek_at(&STATE)
    }

    #[inline(always)]
    pub(in crate::video) fn state_with<T>(&mut self, part: Static<T>) -> (&mut State, &mut T) {
        self.two_parts(&STATE, part)
    }

    #[inline(always)]
    pub(in crate::video) fn state_with_both<A, B>(
        &mut self,
        a: Static<A>,
        b: Static<B>,
    ) -> (&mut State, &mut A, &mut B) {
        self.three_parts(&STATE, a, b)
    }

    #[inline(always)]
    pub(in crate::video) fn finish_upload(&mut self) {
        if let Some(write) = AFTER_UPLOAD.get().take() {
            write(self);
        }
    }

    /// Whether the console shows 50 frames a second (PAL) rather than 60 (NTSC).
    #[doc(alias("SYS_isPAL", "NTSC"))]
    #[inline]
    pub fn is_pal(&self) -> bool {
        self.peek().mode.pal
    }

    /// The screen's width and height in pixels.
    #[inline]
    pub fn resolution(&self) -> (i16, i16) {
        (self.peek().mode.width as i16, self.peek().mode.height as i16)
    }

    /// The columns and rows of planes A and B.
    pub fn plane_size(&self) -> (u16, u16) {
        self.size_of(Plane::A)
    }

    #[inline]
    pub(crate) fn size_of(&self, plane: Plane) -> (u16, u16) {
        let table = self.peek().mode.table(plane);
        (table.columns(), table.rows())
    }
}
