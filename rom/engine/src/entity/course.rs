//! What an entity keeps about its way: its stride if it coasts, or else its triggers and its track.

use megadrive_math::Point;

/// The speed factor outside any zone.
pub(crate) const FULL_PACE: u8 = 64;

/// What an entity knows of the triggers and the floor where it is.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Visit {
    /// In a trigger: its pixel and its storey when the game was last told of that. Otherwise: its pixel when it last
    /// looked for one, and how far it can go from there before it may touch any.
    pub place: Point,
    pub note: u8,
    /// The factor of the speed zone that it is in, in 64ths.
    pub pace: u8,
    /// Its entry in the terrain's tracks, while it is [on one](super::duties::ON_TRACK).
    pub track: u16,
}

/// The two share their bytes.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) union Course {
    stride: [i32; 2],
    visit: Visit,
}

impl Course {
    pub const START: Self = Self { visit: Visit { place: Point::ZERO, note: 0, pace: FULL_PACE, track: 0 } };

    /// How far it goes in a step, across and down, in 65536ths of a pixel.
    #[inline(always)]
    pub fn stride(&mut self) -> &mut [i32; 2] {
        const { assert!(size_of::<Visit>() == size_of::<[i32; 2]>()) };
        // SAFETY: both fields are integers that fill it.
        unsafe { &mut self.stride }
    }

    #[inline(always)]
    pub fn visit(&self) -> &Visit {
        // SAFETY: as in `stride`.
        unsafe { &self.visit }
    }

    #[inline(always)]
    pub fn visit_mut(&mut self) -> &mut Visit {
        // SAFETY: as in `stride`.
        unsafe { &mut self.visit }
    }
}

impl core::fmt::Debug for Course {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Course").finish_non_exhaustive()
    }
}
