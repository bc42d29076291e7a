//! What a figure's look comes to as a hardware sprite, kept so that drawing it takes only a few additions.

use core::cell::Cell;

use mega_formats::FrameData;
use mega_formats::metasprite::{Metasprite, Shortcut};

use crate::figure::Figure;

/// The drawing code fills it in, since only that knows where a sheet is in VRAM. It then follows most changes of frame
/// and of flip by itself, and goes stale on any other change.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct DrawCache {
    /// The frame's or the sprite's first tile, with its palette line, flips and priority.
    pub cell: Cell<u16>,
    /// From the figure's position to the sprite, plus the VDP's origin.
    pub x: Cell<u8>,
    /// See `x`.
    pub y: Cell<u8>,
    /// The sprite's size, or one of the values below.
    pub size: Cell<u8>,
    /// The figure's own, and here only since a byte is free.
    pub(crate) style: u8,
}

impl DrawCache {
    /// In a size: the figure cannot be drawn by the quick loop.
    pub const SPECIAL: u8 = 0x80;
    /// The size of a metasprite. Its cell has only its frame's first tile and its priority.
    pub const METASPRITE: u8 = Self::SPECIAL | 0x10;
    /// The size of a figure that is not drawn.
    pub const INVISIBLE: u8 = Self::SPECIAL | 0x20;
    /// The size of a cache that must be worked out again. The drawing code may keep a hint in its `x`.
    pub const STALE: u8 = 0xFF;

    #[inline(always)]
    pub(crate) const fn new() -> Self {
        Self { cell: Cell::new(0), x: Cell::new(0), y: Cell::new(0), size: Cell::new(Self::STALE), style: 0 }
    }

    /// Has it worked out again.
    #[inline(always)]
    pub fn invalidate(&self) {
        self.size.set(Self::STALE);
    }

    /// Takes the place and the size of a single hardware sprite.
    #[inline(always)]
    pub fn set_shape(&self, single: &Shortcut) {
        self.x.set(single.cell_and_x as u8);
        self.y.set(single.y as u8);
        self.size.set(single.detail[0]);
    }

    /// A frame, with the figure's flips.
    #[inline(always)]
    pub fn metasprite(&self, frame: &'static FrameData) -> &'static Metasprite {
        const BYTES: u16 = size_of::<Metasprite>() as u16;
        const { assert!(BYTES.is_multiple_of(4)) };
        let flips = u16::from(self.style & Figure::FLIPS);
        let offset = if flips == 0 { 0 } else { flips * (BYTES / 4) / (Figure::FLIP_X as u16 / 4) };
        // SAFETY: the packer gives every frame a metasprite for each of the four flips.
        unsafe { &*frame.metasprites.as_ptr().byte_add(offset.into()) }
    }

    /// Follows a change from one frame of a sheet to another.
    #[inline(always)]
    pub(crate) fn follow_frame(&self, before: &'static FrameData, now: &'static FrameData) {
        self.cell.set(self.cell.get().wrapping_add(now.first_tile).wrapping_sub(before.first_tile));
        // Equal lists are merged in the ROM. Where they are not, this test only makes the change slower.
        if !core::ptr::addr_eq(before.metasprites, now.metasprites) {
            // The cells differ if the frames use different palette lines.
            let cell = |shown: &Metasprite| (shown.shortcut.cell_and_x >> 16) as u16;
            let (before, now) = (self.metasprite(before), self.metasprite(now));
            if self.size.get() & Self::SPECIAL == 0 && now.shortcut.single_lines != 0 && cell(before) == cell(now) {
                self.set_shape(&now.shortcut);
            } else if self.size.get() != Self::METASPRITE || now.shortcut.single_lines != 0 {
                core::hint::cold_path();
                self.invalidate();
            }
        }
    }

    /// Follows a change of those flips in the style.
    #[inline(always)]
    pub(crate) fn follow_flips(&self, frame: &'static FrameData, flips: u8) {
        let now = &self.metasprite(frame).shortcut;
        if self.size.get() & Self::SPECIAL == 0 && now.single_lines != 0 {
            self.cell.set(self.cell.get() ^ u16::from(flips) << 8);
            self.set_shape(now);
        } else if self.size.get() != Self::METASPRITE {
            self.invalidate();
        }
    }
}
