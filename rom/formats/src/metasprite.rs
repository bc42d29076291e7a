//! A frame as the sprite table takes it. The packer works one out for each flip, so that drawing only adds.
//!
//! Positions here are those that a game draws at: a pivot's.

/// The VDP's coordinates are the screen's plus this.
pub const ORIGIN: i16 = 128;

/// One flip of one frame.
#[derive(Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Metasprite {
    /// What a sprite keeps at hand.
    pub shortcut: Shortcut,
    /// From the position to its last column and last row of pixels.
    pub right: i16,
    /// See `right`.
    pub bottom: i16,
    /// Its width and its height, less 1.
    pub extent_x: u16,
    /// See `extent_x`.
    pub extent_y: u16,
    /// Its hardware sprites.
    pub entries: &'static [Entry],
}

/// When a metasprite can be drawn with no culling of its entries, and where their sums start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Shortcut {
    /// If it is one hardware sprite near the position, [`Self::LINES`]; otherwise 0. At any `y` below this and any `x`
    /// on screen, the sums below are its entry.
    pub single_lines: u16,
    /// Otherwise, every entry is on screen if the sum for `y` is below this, and that for `x` is below the screen's
    /// width less `detail`.
    pub whole_lines: u16,
    /// What to add to `y`.
    pub y: i16,
    /// For a single hardware sprite, its size, and the VDP's largest x at which it is wholly off the left edge. Otherwise
    /// a big-endian `i16`.
    pub detail: [u8; 2],
    /// What to add to `x`, plus a cell in the high word. Tiles count from the frame's first.
    pub cell_and_x: u32,
}

impl Shortcut {
    /// The height of the lowest screen.
    pub const LINES: u16 = 224;

    /// With `base` added to every cell.
    #[inline(always)]
    #[must_use]
    pub const fn with_base(self, base: u16) -> Self {
        Self { cell_and_x: self.cell_and_x.wrapping_add((base as u32) << 16), ..self }
    }
}

/// One hardware sprite: the two longs of its entry in the sprite table, less those of the one before. The first counts
/// from the [`Shortcut`]'s sums, with a size of 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Entry {
    /// The difference in `y` times 65,536, plus that in the size times 256, plus 1 for the link.
    pub y_and_size: u32,
    /// The difference in the cell, times 65,536, plus that in `x`.
    pub cell_and_x: u32,
}
