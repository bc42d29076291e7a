//! The other cars. They are evenly spaced and all as fast, so one number holds them all, and none is searched for.

use super::track::SEGMENT;

/// In `z` for each step.
pub const SPEED: u16 = 6000;
const SPACING: u32 = 8 * SEGMENT;
const LEFT: i16 = -680;
const RIGHT: i16 = 680;
/// The `x` of each car in turn.
static LANES: [i16; 16] = [LEFT, RIGHT, 0, LEFT, RIGHT, RIGHT, 0, LEFT, 0, RIGHT, LEFT, LEFT, 0, RIGHT, 0, RIGHT];

/// An endless line of cars.
pub struct Traffic {
    /// Where the first is.
    z: u32,
}

/// One of them.
#[derive(Clone, Copy)]
pub struct Vehicle {
    /// How many cars are behind it.
    pub number: u16,
    /// Its place along the road.
    pub z: u32,
    /// Its place across the road.
    pub x: i16,
}

impl Traffic {
    /// As the race starts.
    pub const START: Self = Self { z: 10 * SEGMENT };

    /// Too far ahead ever to be seen.
    pub const NONE: Self = Self { z: 1 << 30 };

    /// Moves every car on.
    pub fn step(&mut self) {
        self.z += u32::from(SPEED);
    }

    /// As it was so many 256ths of a step ago.
    pub fn earlier(&self, lag: u8) -> Self {
        Self { z: self.z - u32::from(SPEED / 256 * u16::from(lag)) }
    }

    /// The first car at or beyond a place.
    pub fn ahead_of(&self, z: u32) -> Vehicle {
        let number = z.saturating_sub(self.z).div_ceil(SPACING) as u16;
        Vehicle::new(number, self.z + u32::from(number) * SPACING)
    }
}

impl Vehicle {
    fn new(number: u16, z: u32) -> Self {
        Self { number, z, x: LANES[usize::from(number) % LANES.len()] }
    }

    /// The car in front of it.
    pub fn next(&self) -> Self {
        Self::new(self.number + 1, self.z + SPACING)
    }
}
