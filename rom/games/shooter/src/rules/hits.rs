//! What happens when one thing hits another.

use megadrive::engine::{Handle, Kinds, Step};
use megadrive::math::Point;

use super::cast::{self, Stats};
use super::{Game, MOST_SHOTS, Pilot, kind};
use crate::assets::{palettes, sounds};

/// A foe that is hit shows in the colours of fire for this many ticks.
const FLASH_TIME: u8 = 2;

impl Game {
    /// The ship's blueprint has the engine report the gems and foes that it touches.
    pub(super) fn ship_touches(&mut self, other: Handle) {
        match self.world.get(other).map(|entity| entity.kind()) {
            Some(kind::GEM) => {
                self.world.despawn(other);
                self.take_gem();
            }
            Some(_) => self.wound_ship(),
            None => {}
        }
    }

    /// Projectiles are not entities. A pool is told which kinds it can hit, and says which entities it did.
    pub(super) fn move_shots(&mut self, step: Step) {
        let mut struck = heapless::Vec::<Handle, MOST_SHOTS>::new();
        self.shots.step_in(step, &self.world, Kinds::of(&[kind::FOE]), |foe, _| _ = struck.push(foe));
        for &foe in &struck {
            self.wound_foe(foe);
        }
    }

    /// A pool can also be given plain boxes. The ship's is tested against the rock too.
    pub(super) fn move_bullets(&mut self, step: Step) {
        let ship = self.ship_entity().and_then(|ship| ship.hit_box());
        let mut is_hit = ship.is_some_and(|ship| self.world.is_solid(ship, cast::SHIP_Z));
        self.bullets.step(step, self.world.camera.view(), ship.as_slice(), |_, _| is_hit = true);
        if is_hit {
            self.wound_ship();
        }
    }

    fn wound_foe(&mut self, handle: Handle) {
        // Another shot of this step may have destroyed it. Its handle then finds nothing.
        let Some(foe) = self.world.get_mut(handle) else { return };
        match foe.data.health {
            0 => self.play(&sounds::CLINK),
            1 => {
                let (place, stats) = (foe.pixel(), foe.data);
                foe.despawn();
                self.explode(place);
                self.award(stats.points);
                if stats.has_gem {
                    self.world.spawn(&cast::GEM, place.to_fix32(), cast::FOE_Z, Stats::NONE).ok();
                }
            }
            _ => {
                foe.data.health -= 1;
                foe.data.flash = FLASH_TIME;
                foe.set_palette(Some(palettes::FIRE.line));
            }
        }
    }

    pub(super) fn explode(&mut self, place: Point) {
        self.emit(&cast::BLAST, place);
        self.play(&sounds::BLAST);
    }

    pub(super) fn award(&mut self, points: u16) {
        let points = u32::from(points);
        self.score += if self.ship.pilot == Pilot::Ace { 2 * points } else { points };
    }
}
