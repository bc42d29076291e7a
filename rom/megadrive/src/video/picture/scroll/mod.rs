//! Scrolling a plane as a whole. [`tables`] scrolls it in parts.

mod parts;
pub mod tables;

pub(crate) use parts::for_each_run;
pub use parts::{Band, ScrollX};

use crate::global::global;
use crate::hw::{self, Memory};
use crate::video::chip::{Mode, Plane};
use crate::video::handle::{Owned, Video};

/// Into how many parts a plane is cut along one axis, each with its own scroll value. Finer ones compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grain {
    Whole,
    /// Rows of 8 pixels, or columns of 16.
    Strips,
    Lines,
}

/// One scrolling plane. Its alignment makes its size a power of two, which is quick to index by.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub(crate) struct Position {
    /// As the VDP takes it: how far the plane has moved right.
    pub x: u16,
    pub y: u16,
    pub x_grain: Grain,
    pub y_grain: Grain,
}

pub(crate) struct Scroll {
    pub(crate) planes: [Position; 2],
    changed: bool,
}

global! {
    pub(crate) static SCROLL: Owned<Scroll> = Owned::new(Scroll {
        planes: [Position { x: 0, y: 0, x_grain: Grain::Whole, y_grain: Grain::Whole }; 2],
        changed: false,
    });
}

impl Scroll {
    #[inline(always)]
    pub(crate) fn set(&mut self, plane: usize, x: u16, y: u16) {
        let plane = &mut self.planes[plane];
        (plane.x, plane.y, plane.x_grain, plane.y_grain) = (x.wrapping_neg(), y, Grain::Whole, Grain::Whole);
        self.changed = true;
    }

    /// Four words are quicker written than sent by DMA. Interrupts must be masked.
    #[inline(always)]
    pub fn write(&mut self, mode: &Mode) {
        if self.changed {
            self.changed = false;
            let [a, b] = &self.planes;
            hw::write_command(mode.write_scroll_table);
            hw::write_data(a.x);
            hw::write_data(b.x);
            hw::start_writing(Memory::Vsram, 0);
            hw::write_data(a.y);
            hw::write_data(b.y);
        }
    }
}

/// Has all scroll values sent again at the next commit.
pub(crate) fn invalidate(video: &mut Video) {
    video.part(&SCROLL).changed = true;
    tables::invalidate(video);
}

impl Video {
    /// The pixel of a plane that the next commit puts at the screen's top left corner, if it scrolls as a whole.
    pub(crate) fn scroll(&self, plane: Plane) -> (u16, u16) {
        let position = plane.scroll_index().map(|plane| self.peek_at(&SCROLL).planes[plane]);
        position.map_or((0, 0), |Position { x, y, .. }| (x.wrapping_neg(), y))
    }
}

/// At the next commit.
impl Video {
    /// Puts the pixel (`x`, `y`) of a plane at the screen's top left corner. This ends its scrolling by line, row,
    /// band or column. The window never scrolls.
    ///
    /// ```
    /// use megadrive::video::Plane;
    ///
    /// # let (mut console, machine) = megadrive::testing::console();
    /// # let video = &mut console.video;
    /// video.set_scroll(Plane::B, 100, 8);
    /// video.commit();
    /// # assert_eq!(machine.plane_position(Plane::B, 0, 0), (100, 8));
    /// ```
    #[doc(alias("VDP_setHorizontalScroll", "VDP_setVerticalScroll"))]
    #[inline]
    pub fn set_scroll(&mut self, plane: Plane, x: i16, y: i16) {
        if let Some(plane) = plane.scroll_index() {
            self.part(&SCROLL).set(plane, x as u16, y as u16);
        }
    }
}
