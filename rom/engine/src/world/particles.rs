//! A world's particles, kept in order of z-index.

use megadrive_math::{Angle, Point};

use super::{FIRST_RNG, World};
use crate::figure::storey_of;
use crate::{Emitter, Error, Step, linking};

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> World<D, ENTITIES, PARTICLES, EDITS> {
    /// Sends out a burst of particles from a pixel, around a direction.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(world: &mut World, sparks: &Emitter) -> Result<(), Error> {
    /// world.emit(sparks, Point::new(160, 112), 0, Angle::UP)?;
    /// # Ok(()) }
    /// ```
    pub fn emit(&mut self, emitter: &Emitter, at: Point, z: i16, toward: Angle) -> Result<(), Error> {
        let (first, template) = (self.particles.len(), emitter.particle(at, z, storey_of(z, self.map.terrain())));
        let is_in_order = self.particles.last().is_none_or(|last| last.figure.z >= z);
        linking::PARTICLES.raise();
        let rng = self.rng.get_or_insert(FIRST_RNG);
        let result = (0..emitter.count).try_for_each(|_| {
            self.particles.push(template.clone()).map_err(|_| Error::TooManyParticles)?;
            let last = self.particles.len() - 1;
            emitter.launch(&mut self.particles[last], toward, rng.next_u32());
            Ok(())
        });
        if !is_in_order {
            self.bring_particles_forward(first, z);
        }
        result
    }

    /// Order counts only between z-indices, so the new ones can change places with the lower ones in their way.
    #[cold]
    fn bring_particles_forward(&mut self, first: usize, z: i16) {
        for mut hole in first..self.particles.len() {
            while let Some(lower) =
                self.particles[..hole].last().map(|before| before.figure.z).filter(|&lower| lower < z)
            {
                let start = self.particles[..hole].partition_point(|particle| particle.figure.z > lower);
                self.particles.swap(start, hole);
                hole = start;
            }
        }
    }

    /// How many particles there are.
    pub fn particle_count(&self) -> usize {
        self.particles.len()
    }

    #[inline(never)]
    pub(super) fn step_particles(&mut self, step: Step) {
        let mut index = 0;
        while let Some(living) = self.particles[index..].iter_mut().position(|particle| !particle.step(step)) {
            index += living;
            self.remove_particle(index);
        }
    }

    /// Keeps them in order of z-index, by moving only the last of each.
    #[inline(never)]
    fn remove_particle(&mut self, mut hole: usize) {
        let last = self.particles.len() - 1;
        if self.particles[hole].figure.z != self.particles[last].figure.z {
            for index in hole + 1..last {
                if self.particles[index].figure.z != self.particles[index + 1].figure.z {
                    self.particles[hole] = self.particles[index].clone();
                    hole = index;
                }
            }
        }
        self.particles.swap_remove(hole);
    }
}
