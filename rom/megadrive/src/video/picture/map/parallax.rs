//! Where a plane of a map is for a place of the camera.

use crate::formats::MapPlane;
use crate::video::chip::Mode;

/// Along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parallax {
    /// In 256ths, without its sign, since the camera's place may need all 16 bits of an unsigned multiply.
    speed: u16,
    is_backwards: bool,
    start: u16,
}

impl Parallax {
    pub const NONE: Self = Self { speed: 256, is_backwards: false, start: 0 };

    /// Across and down.
    pub fn of(plane: &MapPlane, mode: &Mode) -> [Self; 2] {
        let along = |factor: i16, start: u16, shrinkage: i16| {
            // The packer's start is for the middle of a 320x224 screen.
            let shift = if plane.is_centered { ((256 - i32::from(factor)) * i32::from(shrinkage)) >> 9 } else { 0 };
            Self {
                speed: factor.unsigned_abs(),
                is_backwards: factor < 0,
                start: start.saturating_add_signed(shift as i16),
            }
        };
        [
            along(plane.parallax_x, plane.start[0], 320 - mode.width as i16),
            along(plane.parallax_y, plane.start[1], 224 - mode.height as i16),
        ]
    }

    /// The greatest place for any camera up to `last`.
    pub fn furthest(self, last: u16) -> u16 {
        self.place(last).max(self.start)
    }

    /// For a map that repeats.
    #[inline(always)]
    pub fn place_anywhere(self, camera: i32) -> i32 {
        let (speed, fraction) = (i32::from(self.speed), (u32::from(camera as u8) * u32::from(self.speed)) >> 8);
        let moved = if speed == 256 { camera } else { (camera >> 8).wrapping_mul(speed).wrapping_add(fraction as i32) };
        i32::from(self.start).wrapping_add(if self.is_backwards { moved.wrapping_neg() } else { moved })
    }

    #[inline(always)]
    pub fn place(self, camera: u16) -> u16 {
        let (start, moved) = (u32::from(self.start), (u32::from(camera) * u32::from(self.speed)) >> 8);
        if !self.is_backwards && start + moved <= u32::from(u16::MAX) {
            return (start + moved) as u16;
        }
        core::hint::cold_path();
        if self.is_backwards { start.saturating_sub(moved) as u16 } else { u16::MAX }
    }
}
