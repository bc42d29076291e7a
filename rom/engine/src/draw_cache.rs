//! What a figure's look comes to as a hardware sprite, kept so that drawing it takes only a few additions.

use core::cell::Cell;
use core::mem::offset_of;

use mega_formats::FrameData;
use mega_formats::metasprite::{Metasprite, Shortcut};

use crate::figure::Figure;

/// The drawing code gives it its `base`, since only that knows where a sheet is in VRAM. It then follows most changes of
/// frame and of flip by itself, and goes stale on any other change.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct DrawCache {
    /// The sheet's first tile, with the figure's priority. While it is stale, the drawing code may keep a hint here.
    pub base: Cell<u16>,
    /// The figure's own, and here only since a byte is free.
    pub(crate) style: u8,
    /// The sprite's size, or one of the values below.
    pub size: Cell<u8>,
    /// From the figure's position to the sprite, plus the VDP's origin. These three are in the order of drawing.
    pub x: Cell<i16>,
    /// See `x`.
    pub y: Cell<i16>,
    /// The frame's or the sprite's first tile, with its palette line, flips and priority.
    pub cell: Cell<u16>,
}

impl DrawCache {
    /// In a size: the figure cannot be drawn by the quick loop.
    pub const SPECIAL: u8 = 0x80;
    /// The size of one hardware sprite whose sheet is not loaded. It has only its `x` and `y`.
    pub const UNLOADED: u8 = Self::SPECIAL | 0x10;
    /// The size of a figure that is not drawn.
    pub const INVISIBLE: u8 = Self::SPECIAL | 0x20;
    /// The size of a metasprite. Its cell has only its frame's first tile and its priority. From this size up, `x` and
    /// `y` do not tell whether a figure is on screen.
    pub const METASPRITE: u8 = Self::SPECIAL | 0x40;
    /// The size of a cache that must be worked out again.
    pub const STALE: u8 = 0xFF;

    #[inline(always)]
    pub(crate) const fn new() -> Self {
        let (base, cell, x, y) = (Cell::new(0), Cell::new(0), Cell::new(0), Cell::new(0));
        Self { base, cell, x, y, size: Cell::new(Self::STALE), style: 0 }
    }

    /// Has it worked out again.
    #[inline(always)]
    pub fn invalidate(&self) {
        self.size.set(Self::STALE);
    }

    /// Takes the place of a single hardware sprite.
    #[inline(always)]
    pub fn set_offset(&self, single: &Shortcut) {
        self.x.set(single.cell_and_x as i16);
        self.y.set(single.y);
    }

    /// A frame, with the figure's flips.
    #[inline(always)]
    pub fn metasprite(&self, frame: &'static FrameData) -> &'static Metasprite {
        const BYTES: u16 = size_of::<Metasprite>() as u16;
        const { assert!(BYTES.is_multiple_of(4)) };
        let flips = u16::from(self.style & Figure::FLIPS);
        let offset = flips * (BYTES / 4) / (Figure::FLIP_X as u16 / 4);
        // SAFETY: the packer gives every frame a metasprite for each of the four flips.
        unsafe { &*frame.metasprites.as_ptr().byte_add(offset.into()) }
    }

    #[inline(always)]
    fn set_single(&self, frame: &FrameData, single: &Shortcut) {
        // SAFETY: a long is two words. Loading each by itself spares the 68000 a swap and a copy.
        let [cell, x] = [0, 1].map(|word| unsafe {
            (&raw const single.cell_and_x).cast::<u16>().add(word ^ cfg!(target_endian = "little") as usize).read()
        });
        let cell = self.base.get().wrapping_add(frame.first_tile).wrapping_add(cell);
        self.size.set(single.detail[0]);
        self.x.set(x as i16);
        self.y.set(single.y);
        self.cell.set(cell);
    }

    /// Works all the rest out from its `base`.
    #[inline(never)]
    pub fn fill(&self, frame: &'static FrameData) {
        let shortcut = &self.metasprite(frame).shortcut;
        if shortcut.single_lines == 0 {
            self.cell.set(self.base.get().wrapping_add(frame.first_tile));
            return self.size.set(Self::METASPRITE);
        }
        self.set_single(frame, shortcut);
        if self.style & Figure::RECOLORED != 0 {
            let high = |bits: u8| u16::from(bits & Figure::PALETTE) << 8;
            self.cell.set(self.cell.get() & !high(u8::MAX) | high(self.style));
        }
    }

    /// Follows a change to another frame of its sheet, or of its flips.
    #[inline(always)]
    pub(crate) fn follow(&self, frame: &'static FrameData) {
        if !self.try_follow(frame) {
            if self.size.get() < Self::SPECIAL { self.fill(frame) } else { self.follow_anyhow(frame) }
        }
    }

    /// The same, if it is one hardware sprite with no style both before and after. It says whether it was.
    #[inline(always)]
    pub(crate) fn try_follow(&self, frame: &FrameData) -> bool {
        const { assert!(offset_of!(Self, style) % 2 == 0 && offset_of!(Self, size) == offset_of!(Self, style) + 1) };
        // SAFETY: the two bytes are an aligned word, and the packer gives every frame a metasprite for each flip.
        let (style_and_size, unflipped) = unsafe {
            let both = core::ptr::from_ref(self).byte_add(offset_of!(Self, style)).cast::<u16>();
            (u16::from_be(both.read()), &frame.metasprites.get_unchecked(0).shortcut)
        };
        let is_plain = style_and_size < u16::from(Self::SPECIAL) && unflipped.single_lines != 0;
        if is_plain {
            self.set_single(frame, unflipped);
        }
        is_plain
    }

    /// The same, in less code and more time.
    #[inline(never)]
    pub(crate) fn follow_anyhow(&self, frame: &'static FrameData) {
        match self.size.get() {
            ..Self::SPECIAL => self.fill(frame),
            Self::INVISIBLE => {}
            Self::UNLOADED | Self::STALE => self.invalidate(),
            before => {
                self.fill(frame);
                // Only the drawing code knows whether a single sprite can go by the quick loop.
                let (now, was_single) = (self.size.get(), before != Self::METASPRITE);
                self.size.set(if was_single || now == before { now | Self::SPECIAL } else { Self::STALE });
            }
        }
    }
}
