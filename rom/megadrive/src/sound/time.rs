//! Time as the driver keeps it, reckoned from the frames shown.

use core::cell::Cell;

use crate::formats::sound::TICK_FRACTION as FRACTION;
use crate::global::global;
use crate::{hw, video};

/// The ticks in a frame at 59.92 and 49.70 Hz.
const FRAME_TICKS: [u32; 2] = [4101, 4945];

global! {
    static IS_PAL: Cell<bool> = Cell::new(false);
}

/// It is read once, because reading it while the Z80 reads the ROM corrupts that on some consoles.
pub fn find_region() {
    IS_PAL.get().set(hw::version() & hw::VERSION_PAL != 0);
}

/// 0 at 60 Hz, and 1 at 50.
#[inline(always)]
pub fn region() -> usize {
    IS_PAL.get().get().into()
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Duration(pub u32);

impl Duration {
    pub const ZERO: Self = Self(0);
    pub const FOR_EVER: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    /// Zero if `other` is the longer.
    #[inline(always)]
    pub fn less(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    #[inline(always)]
    pub fn ticks(ticks: u32) -> Self {
        Self(ticks << FRACTION)
    }

    pub fn whole_ticks(self) -> u32 {
        self.0 >> FRACTION
    }
}

#[derive(Clone, Copy)]
pub struct Instant(u32);

impl Instant {
    pub const START: Self = Self(0);

    #[inline(never)]
    pub fn now() -> Self {
        let frames = video::frames_shown();
        Self(if region() == 0 { frames.wrapping_mul(FRAME_TICKS[0]) } else { frames.wrapping_mul(FRAME_TICKS[1]) })
    }

    /// It wraps after nearly five hours.
    #[inline(always)]
    pub fn until(self, later: Self) -> Duration {
        Duration(later.0.wrapping_sub(self.0))
    }

    /// This instant, put off by the time from `from` to `to`.
    #[inline(always)]
    pub fn delayed(self, from: Self, to: Self) -> Self {
        Self(self.0.wrapping_add(to.0.wrapping_sub(from.0)))
    }
}
