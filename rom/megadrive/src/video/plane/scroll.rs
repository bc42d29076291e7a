//! Scrolling a plane as a whole.

use super::Plane;
use crate::hw::{self, Memory};
use crate::video::Video;
use crate::video::mode::Mode;
use crate::video::state::Hook;

/// Into how many parts a plane is cut along one axis, each with its own scroll value. Finer ones compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grain {
    Whole,
    /// Rows of 8 pixels, or columns of 16.
    Strips,
    Lines,
}

/// Arrays are indexed by plane.
pub(in crate::video) struct Scroll {
    /// As the chip takes it: how far the plane has moved right.
    pub(super) x: [u16; 2],
    pub(super) y: [u16; 2],
    pub(super) x_grain: [Grain; 2],
    pub(super) y_grain: [Grain; 2],
    pub(super) changed: bool,
    /// Set while either plane scrolls in parts; it then does the uploading.
    pub(super) parallax: Hook,
}

impl Scroll {
    pub const ZERO: Self = Self {
        x: [0; 2],
        y: [0; 2],
        x_grain: [Grain::Whole; 2],
        y_grain: [Grain::Whole; 2],
        changed: false,
        parallax: None,
    };

    /// Has the values sent again at the next commit.
    pub fn invalidate(&mut self) {
        self.changed = true;
    }

    #[inline(always)]
    pub(super) fn set(&mut self, plane: usize, x: u16, y: u16) {
        (self.x[plane], self.y[plane]) = (x.wrapping_neg(), y);
        (self.x_grain[plane], self.y_grain[plane]) = (Grain::Whole, Grain::Whole);
        self.changed = true;
    }

    /// Four words are quicker written than sent by DMA. Interrupts must be masked.
    #[inline(always)]
    pub fn write(&mut self, mode: &Mode) {
        if self.changed {
            self.changed = false;
            for (memory, address, values) in [(Memory::Video, mode.scroll_table, self.x), (Memory::Scroll, 0, self.y)] {
                hw::start_writing(memory, address);
                values.into_iter().for_each(hw::write_data);
            }
        }
    }
}

#[inline(always)]
pub(in crate::video) fn queue_parallax(video: &mut Video) {
    if let Some(parallax) = video.state().scroll.parallax {
        parallax(video);
    }
}

impl Plane {
    /// 0 for A and 1 for B.
    #[inline(always)]
    pub(in crate::video) const fn scroll_index(self) -> Option<usize> {
        match self {
            Self::A => Some(0),
            Self::B => Some(1),
            Self::Window => None,
        }
    }
}

impl Video {
    /// Puts the pixel (`x`, `y`) of a plane at the screen's top left corner. This ends its scrolling by line, row or
    /// column. The window never scrolls.
    #[inline]
    pub fn set_scroll(&mut self, plane: Plane, x: i16, y: i16) {
        if let Some(plane) = plane.scroll_index() {
            self.state().scroll.set(plane, x as u16, y as u16);
        }
    }
}
