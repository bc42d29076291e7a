//! Projectiles that hit a world's entities.

use megadrive_math::__private::Edges;
use megadrive_math::{Point, Rect};

use super::{Slot, World};
use crate::{Handle, Kinds, Projectiles, Step};

impl<const N: usize> Projectiles<N> {
    /// [Steps](Self::step) the pool in a world's view. Its targets are the [boxes](crate::Entity::hit_box) of the
    /// entities of those kinds that are on screen, on any storey.
    ///
    /// `on_hit` is called with the entity that a projectile has hit, and the projectile's position.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # fn example(world: &mut World, shots: &mut Projectiles<20>, step: Step) -> Result<(), Error> {
    /// # const FOE: Kind = Kind::new(1);
    /// world.step(step)?;
    /// let mut struck = heapless::Vec::<Handle, 20>::new();
    /// shots.step_in(step, world, Kinds::of(&[FOE]), |foe, _place| _ = struck.push(foe));
    /// for foe in struck {
    ///     world.despawn(foe);
    /// }
    /// # Ok(()) }
    /// ```
    #[inline]
    pub fn step_in<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize>(
        &mut self,
        step: Step,
        world: &World<D, ENTITIES, PARTICLES, EDITS>,
        targets: Kinds,
        mut on_hit: impl FnMut(Handle, Point),
    ) {
        let mut found = Targets::<ENTITIES> { boxes: heapless::Vec::new(), slots: heapless::Vec::new() };
        if !self.is_empty() {
            world.find_targets(targets, &mut found);
        }
        self.step(step, world.camera.view(), &found.boxes, |index, place| {
            on_hit(world.slots.entities.get(found.slots[index]).handle, place);
        });
    }
}

/// Some entities, and their boxes in the world.
struct Targets<const N: usize> {
    boxes: heapless::Vec<Rect, N, u16>,
    slots: heapless::Vec<Slot, N, u16>,
}

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> World<D, ENTITIES, PARTICLES, EDITS> {
    #[inline(never)]
    fn find_targets(&self, kinds: Kinds, found: &mut Targets<ENTITIES>) {
        let view = Edges::of(&self.camera.view());
        for kind in kinds.numbers() {
            for (slot, entity) in self.slots.entities.of_kind(self.slots.kinds.lists[kind].first) {
                let Some(hitbox) = entity.collider().filter(|_| entity.is_awake()) else { continue };
                let edges = hitbox.edges.moved(entity.pixel());
                if edges.overlaps(&view) {
                    // SAFETY: there is room for every entity, and none is in two lists.
                    unsafe {
                        found.boxes.push_unchecked(edges.rect());
                        found.slots.push_unchecked(slot);
                    }
                }
            }
        }
    }
}
