//! The patterns in which foes fire. When the pool is full, the rest of a pattern is left out.

use megadrive::engine::Projectiles;
use megadrive::math::{Angle, Fix16, Point, Vec2};

/// Together with the ship's shots and the entities, these are enough to use all 80 hardware sprites.
pub type Bullets = Projectiles<64>;

/// Pixels a tick.
const SPEED: Fix16 = Fix16::lit("1.25");

/// A place to fire from.
pub(super) struct Gun<'a> {
    pub bullets: &'a mut Bullets,
    pub muzzle: Point,
    /// The camera's speed. Adding it makes a pattern keep its shape on screen.
    pub drift: Fix16,
}

impl Gun<'_> {
    /// Fires a bullet, and says whether the pool had room for it.
    pub fn fire(&mut self, aim: Angle) -> bool {
        let velocity = Vec2::from_angle(aim, SPEED) + Vec2::new(self.drift, Fix16::ZERO);
        self.bullets.fire(self.muzzle, velocity).is_ok()
    }

    /// Fires `count` bullets, with `gap` between each two and the middle one along `aim`.
    pub fn fan(&mut self, aim: Angle, count: i16, gap: Angle) {
        let mut angle = aim - Angle::from_steps(gap.steps() as i16 * (count - 1) / 2);
        for _ in 0..count {
            if !self.fire(angle) {
                break;
            }
            angle += gap;
        }
    }
}
