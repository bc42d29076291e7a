//! How a player's car handles.

use megadrive::input::Buttons;

use super::track::{self, EDGE, SEGMENT, Segment, toward};

/// In `z` for each step.
pub const TOP_SPEED: u16 = 56 * 256;
/// How far the wheel turns each way.
pub const FULL_LOCK: i16 = 8;
const OFF_ROAD_SPEED: u16 = TOP_SPEED / 3;
const WIDTH: u16 = 400;
const LENGTH: u32 = SEGMENT / 2;
/// More than a car can steer in a step.
const JOSTLE: i16 = 32;
const FURTHEST_OUT: i16 = 1500;

/// A player's car.
#[derive(Clone, Copy)]
pub struct Car {
    /// Its place along the road.
    pub z: u32,
    /// Its place across the road.
    pub x: i16,
    /// What a step adds to `z`.
    pub speed: u16,
    /// How far the wheel is turned to the right.
    pub wheel: i16,
    /// How far it has turned in all, which moves the horizon.
    pub heading: i32,
}

impl Car {
    /// On the starting grid.
    pub const fn new(x: i16) -> Self {
        Self { z: 4 * SEGMENT, x, speed: 0, wheel: 0, heading: 0 }
    }

    /// Takes one step. A or C accelerates, and B brakes.
    pub fn drive(&mut self, buttons: Buttons) {
        self.speed = if buttons.contains(Buttons::B) || self.is_off_road() && self.speed > OFF_ROAD_SPEED {
            self.speed.saturating_sub(200)
        } else if buttons & (Buttons::A | Buttons::C) != Buttons::NONE {
            // The engine pulls less as the speed rises.
            (self.speed + 100 - self.speed / 256 * 3 / 2).min(TOP_SPEED)
        } else {
            self.speed.saturating_sub(40)
        };
        self.z += u32::from(self.speed);

        let way = i16::from(buttons.contains(Buttons::RIGHT)) - i16::from(buttons.contains(Buttons::LEFT));
        self.wheel = toward(self.wheel, way * FULL_LOCK, 2);
        let pace = (self.speed / 256) as i16;
        let turn = track::segment_at(self.z).curve * pace;
        self.heading += i32::from(turn);
        // A bend pushes the car outwards by the square of its speed, so the sharpest cannot be taken flat out.
        let drift = turn / 16 * pace / 256;
        self.x = (self.x + self.wheel * pace.min(30) / FULL_LOCK - drift).clamp(-FURTHEST_OUT, FURTHEST_OUT);
    }

    /// Bounces off the back of another car, if it has run into it, and says whether it had.
    pub fn bump(&mut self, z: u32, x: i16, speed: u16) -> bool {
        let hits = z.wrapping_sub(self.z) < LENGTH && self.x.abs_diff(x) < WIDTH && self.speed > speed;
        if hits {
            self.speed = speed / 4 * 3;
        }
        hits
    }

    /// Moves away from another car that it is alongside, if the two touch.
    pub fn jostle(&mut self, other: &Car) {
        if self.z.abs_diff(other.z) < LENGTH && self.x.abs_diff(other.x) < WIDTH * 3 / 2 {
            self.x += if self.x < other.x { -JOSTLE } else { JOSTLE };
        }
    }

    /// Nearly stops at a prop that this step has reached, and says whether there was one.
    pub fn hit_prop(&mut self) -> bool {
        let has_crossed = (self.z as u16) < self.speed;
        let Segment { prop, is_right, .. } = *track::segment_at(self.z);
        let hits = has_crossed && prop.is_some_and(|prop| prop.x(is_right).abs_diff(self.x) < WIDTH * 3 / 4);
        if hits {
            self.speed /= 8;
        }
        hits
    }

    /// As it was so many 256ths of a step ago.
    pub fn earlier(&self, lag: u8) -> Self {
        Self { z: self.z - u32::from(self.speed / 256 * u16::from(lag)), ..*self }
    }

    /// Whether it is on the sand.
    pub fn is_off_road(&self) -> bool {
        self.x.abs() > EDGE
    }

    /// Whether it is turning hard into a sharp bend.
    pub fn is_skidding(&self) -> bool {
        self.speed > TOP_SPEED / 4 * 3 && self.wheel * track::segment_at(self.z).curve > FULL_LOCK * 30
    }

    /// What the speedometer shows.
    pub fn km_per_hour(&self) -> u16 {
        self.speed / 64 * 5 / 4
    }

    /// How fast the engine turns, from 0 to 255. It drops at each of three changes of gear.
    pub fn revs(&self) -> u8 {
        let (gear, within) = (self.speed / 4096, self.speed % 4096 / 32);
        (gear * 40 + within) as u8
    }
}
