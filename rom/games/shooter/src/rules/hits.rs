//! What happens when one thing hits another.

use megadrive::engine::{Handle, Step};
use megadrive::math::Point;

use super::cast::{self, Stats};
use super::foes::Targets;
use super::{Game, Pilot, kind};
use crate::assets::{palettes, sounds};

/// A foe that is hit shows in the colours of fire for this many of its turns.
const FLASH_TIME: u8 = 1;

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

    /// Projectiles are not entities. A pool is given the boxes that it can hit, and says which of them it did. A shot
    /// and a foe together are longer than they close in two ticks, so none gets through in the steps with no boxes.
    pub(super) fn move_shots(&mut self, step: Step, targets: &Targets) {
        let mut struck = heapless::Vec::<Handle, 8>::new();
        self.shots.step(step, self.world.camera.view(), &targets.boxes, |index, _| {
            struck.push(targets.handles[index]).ok();
        });
        for &foe in &struck {
            self.wound_foe(foe);
        }
    }

    pub(super) fn touch_rock(&mut self) {
        if self
            .ship_entity()
            .and_then(|ship| ship.hit_box())
            .is_some_and(|ship| self.world.is_solid(ship, cast::SHIP_Z))
        {
            self.wound_ship();
        }
    }

    pub(super) fn move_bullets(&mut self, step: Step) {
        let (ship, mut is_hit) = (self.ship_entity().and_then(|ship| ship.hit_box()), false);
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
