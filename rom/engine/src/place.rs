//! A position along one axis.

use core::fmt;

use megadrive_math::{FastFix32, Fix16};

/// In 65536ths of a pixel. It is added to as one long, and its pixel is read and written as a word of its own.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) union Place {
    bits: i32,
    words: [i16; 2],
}

const PIXEL: usize = if cfg!(target_endian = "big") { 0 } else { 1 };

impl Place {
    #[inline(always)]
    pub fn new(bits: i32) -> Self {
        Self { bits }
    }

    #[inline(always)]
    pub fn bits(&self) -> i32 {
        // SAFETY: both fields are integers that fill it.
        unsafe { self.bits }
    }

    #[inline(always)]
    pub fn pixel(&self) -> i16 {
        // SAFETY: as in `bits`.
        unsafe { self.words[PIXEL] }
    }

    #[inline(always)]
    pub fn set_pixel(&mut self, pixel: i16) {
        // SAFETY: as in `bits`.
        unsafe { self.words[PIXEL] = pixel };
    }

    #[inline(always)]
    pub fn add_pixels(&mut self, pixels: i16) {
        self.set_pixel(self.pixel().wrapping_add(pixels));
    }

    /// Moves to that many pixels past another place.
    #[inline(always)]
    pub fn set_beside(&mut self, other: &Self, pixels: i16) {
        self.set_pixel(other.pixel().wrapping_add(pixels));
        // SAFETY: as in `bits`.
        unsafe { self.words[1 - PIXEL] = other.words[1 - PIXEL] };
    }

    /// Moves to the very end of its pixel, or to its start.
    #[inline(always)]
    pub fn press(&mut self, to_end: bool) {
        // SAFETY: as in `bits`.
        unsafe { self.words[1 - PIXEL] = if to_end { -1 } else { 0 } };
    }

    /// Moves by that many 65536ths of a pixel.
    #[inline(always)]
    pub fn add(&mut self, bits: i32) {
        self.bits = self.bits().wrapping_add(bits);
    }

    /// Moves at a speed for a step of that length.
    #[inline(always)]
    pub fn advance(&mut self, speed: Fix16, length: i16) {
        self.add(i32::from(speed.to_bits()) * i32::from(length));
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        FastFix32::from_bits(self.bits()).fmt(f)
    }
}
