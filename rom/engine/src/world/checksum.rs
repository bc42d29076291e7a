use megadrive_math::{Fix16, Vec2};

use super::World;
use crate::entity::{FULL_PACE, duties};
use crate::figure::Figure;

struct Sum(u32);

impl Sum {
    /// Turning the sum makes the order count, and is cheap on the 68000.
    #[inline(always)]
    fn add(&mut self, long: u32) {
        self.0 = self.0.rotate_left(3).wrapping_add(long);
    }

    #[inline(always)]
    fn words(&mut self, high: u16, low: u16) {
        self.add(u32::from(high) << 16 | u32::from(low));
    }

    #[inline(always)]
    fn vector(&mut self, vector: Vec2<Fix16>) {
        self.words(vector.x.to_bits() as u16, vector.y.to_bits() as u16);
    }

    #[inline(always)]
    fn figure(&mut self, figure: &Figure) {
        self.add(figure.x.bits() as u32);
        self.add(figure.y.bits() as u32);
        self.words(figure.step(), figure.time_left as u16);
        self.words(figure.z as u16, figure.style().into());
    }
}

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> World<D, ENTITIES, PARTICLES, EDITS> {
    /// A number that follows the state of the entities that are awake, the particles, the camera and the random
    /// generator, though not the game's `data`. Two runs that give different ones have parted ways.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
    /// # let mut world: World = World::new();
    /// assert_eq!(world.checksum(), World::<()>::new().checksum());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn checksum(&self) -> u32 {
        let (mut sum, view) = (Sum(self.ticks), self.camera.view());
        sum.words(view.left() as u16, view.top() as u16);
        sum.words(self.map.edits.revision as u16, self.children.len() as u16);
        sum.add(self.rng.clone().map_or(0, |mut rng| rng.next_u32()));
        for entity in self.awake() {
            sum.figure(&entity.figure);
            sum.vector(entity.velocity);
            sum.vector(entity.acceleration);
            sum.words(entity.handle.0 as u16, entity.life);
            let pace = if entity.duties & duties::ZONES != 0 { entity.course.visit().pace } else { FULL_PACE };
            sum.add(u32::from_be_bytes([entity.kind().number(), entity.flags, entity.touching.0, pace]));
            sum.add(entity.rate.into());
        }
        for particle in &self.particles {
            sum.figure(&particle.figure);
            sum.vector(particle.velocity);
            sum.add(particle.life as u32);
        }
        sum.0
    }
}
