//! What happens when one thing hits another.

use megadrive::engine::{Cause, Handle};
use megadrive::formats::Animation;
use megadrive::math::{Point, Vec2};

use super::{Game, HERO_HEALTH, Phase, Stats, cast, foes, kind};
use crate::assets::maps::vale::objects;
use crate::assets::sounds;
use crate::assets::sprites::fox;

/// From a thing's feet to where its sparks and smoke start.
const CHEST: Point = Point::new(0, -8);

impl Game {
    /// The blueprints in `cast` say who reports hitting whom, so `striker`'s kind tells what `target` is.
    pub(super) fn hit(&mut self, striker: Handle, target: Handle) {
        // An earlier event of this step may have removed it. Its handle then finds nothing, even if its slot is reused.
        let Some(entity) = self.world.get(striker) else { return };
        let (place, z, number) = (entity.pixel(), entity.z(), entity.data.number);
        match entity.kind() {
            kind::HERO => self.wound_foe(target, place),
            kind::FIREBALL => {
                self.world.despawn(striker);
                self.wound_foe(target, place);
            }
            kind::HEART => {
                self.world.despawn(striker);
                self.hero.health = HERO_HEALTH.min(self.hero.health + 1);
                self.play(&sounds::HEART);
            }
            kind::EMBER => {
                self.world.despawn(striker);
                self.progress.embers[usize::from(number)] = true;
                self.emit(&cast::SPARKS, place + CHEST, z);
                self.play(&sounds::EMBER);
                self.say(match self.embers() {
                    1 => "An ember! It is warm in your paws.",
                    2 => "A second ember. One more to go.",
                    _ => "The third ember! Now for the gate, north of the rope bridge.",
                });
            }
            kind::SPORE => {
                self.world.despawn(striker);
                self.wound_hero(target, place);
            }
            _ => self.wound_hero(target, place),
        }
    }

    /// Only fireballs break on walls.
    pub(super) fn despawned(&mut self, handle: Handle, cause: Cause) {
        if let (Cause::Map, Some(entity)) = (cause, self.world.get(handle)) {
            self.emit(&cast::SPARKS, entity.pixel() + CHEST, entity.z());
        }
    }

    fn wound_hero(&mut self, hero: Handle, from: Point) {
        let Some(body) = self.world.get_mut(hero) else { return };
        if self.hero.wound(body, from) {
            self.play(&sounds::HURT);
            if self.hero.health == 0 {
                self.end(Phase::Lost, &fox::FAINT);
            }
        }
    }

    fn wound_foe(&mut self, handle: Handle, from: Point) {
        let Some(foe) = self.world.get_mut(handle) else { return };
        if !foes::wound(foe, from) {
            return;
        }
        let (place, z, was_king) = (foe.pixel(), foe.z(), foe.kind() == kind::KING);
        if foe.data.health > 0 {
            self.emit(&cast::SPARKS, place + CHEST, z);
            self.play(&sounds::HIT);
            return;
        }

        self.world.despawn(handle);
        self.emit(&cast::SMOKE, place + CHEST, z);
        self.play(&sounds::POP);
        if was_king {
            let beacon = objects::BEACON.position.to_fix32();
            if let Ok(flame) = self.world.spawn(&cast::FLAME, beacon, 0, Stats::default()).map(|flame| flame.handle()) {
                self.world.camera.follow(flame);
            }
            self.end(Phase::Won, &fox::CHEER);
        } else if self.world.rng().chance(1, 3) {
            self.launch(&cast::HEART, place, z, Vec2::ZERO);
        }
    }

    fn end(&mut self, phase: Phase, pose: &'static Animation) {
        self.phase = phase;
        self.world.awake_mut().for_each(|entity| entity.velocity = Vec2::ZERO);
        if let Some(body) = self.hero_handle.and_then(|hero| self.world.get_mut(hero)) {
            body.set_visible(true);
            body.play(pose);
        }
    }
}
