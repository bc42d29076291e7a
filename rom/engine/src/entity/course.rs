//! What an entity keeps about its way: its stride if it coasts, or else what it knows of triggers and walls.

use megadrive_math::Point;

use crate::terrain::Stance;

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
    /// While it is [on a track](super::duties::ON_TRACK): its entry there, less the column of its position.
    pub track: u16,
}

/// The low bytes of the column and the row up to which an entity can go on without meeting a wall. It holds only
/// from where the entity now is, so there is none for turning back.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Leeway {
    _triggers: [u8; 6],
    pub limits: [u8; 2],
}

/// They share their bytes: a stance takes the place of a visit's `place`, and a leeway that of its `track`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) union Course {
    stride: [i32; 2],
    visit: Visit,
    stance: Stance,
    leeway: Leeway,
}

impl Course {
    pub const START: Self = Self { visit: Visit { place: Point::ZERO, note: 0, pace: FULL_PACE, track: 0 } };

    /// How far it goes in a step, across and down, in 65536ths of a pixel.
    #[inline(always)]
    pub fn stride(&mut self) -> &mut [i32; 2] {
        const { assert!(size_of::<Visit>() == size_of::<[i32; 2]>()) };
        // SAFETY: all its fields are integers, and it starts filled.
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

    /// A copy of its blueprint's, one load nearer, while it is on a track. One that obeys triggers has no room for it.
    #[inline(always)]
    pub fn stance(&self) -> &Stance {
        // SAFETY: as in `stride`.
        unsafe { &self.stance }
    }

    #[inline(always)]
    pub fn set_stance(&mut self, stance: Stance) {
        const { assert!(size_of::<Stance>() == size_of::<Point>()) };
        self.stance = stance;
    }

    #[inline(always)]
    pub fn leeway(&mut self) -> &mut Leeway {
        const { assert!(core::mem::offset_of!(Leeway, limits) == core::mem::offset_of!(Visit, track)) };
        // SAFETY: as in `stride`.
        unsafe { &mut self.leeway }
    }
}

impl core::fmt::Debug for Course {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Course").finish_non_exhaustive()
    }
}
