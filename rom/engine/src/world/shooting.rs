//! Projectiles that hit a world's entities.

use core::mem::MaybeUninit;
use core::slice::from_raw_parts;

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
        // Vectors would be cleared in full.
        let (mut boxes, mut slots) = ([MaybeUninit::uninit(); ENTITIES], [MaybeUninit::uninit(); ENTITIES]);
        let count = if self.is_empty() { 0 } else { world.find_targets(targets, &mut boxes, &mut slots) };
        // SAFETY: so many of each have been written.
        let (boxes, slots) =
            unsafe { (from_raw_parts(boxes.as_ptr().cast(), count), from_raw_parts(slots.as_ptr().cast(), count)) };
        self.step(step, world.camera.view(), boxes, |index, place| {
            on_hit(world.slots.entities.get(slots[index]).handle, place);
        });
    }
}

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> World<D, ENTITIES, PARTICLES, EDITS> {
    /// Lists the entities of some kinds that can be hit on screen, with their boxes in the world, and counts them.
    #[inline(never)]
    fn find_targets(
        &self,
        kinds: Kinds,
        boxes: &mut [MaybeUninit<Rect>; ENTITIES],
        slots: &mut [MaybeUninit<Slot>; ENTITIES],
    ) -> usize {
        let (view, start) = (Edges::of(&self.camera.view()), slots.as_mut_ptr());
        let (mut boxes, mut slots) = (boxes.as_mut_ptr(), start);
        for kind in kinds.numbers() {
            for (slot, entity) in self.slots.entities.of_kind(self.slots.kinds.lists[kind].first) {
                if entity.is_awake()
                    && let Some(edges) = entity.placed_collider().filter(|edges| edges.overlaps(&view))
                {
                    // SAFETY: there is room for every entity, and none is in two lists.
                    unsafe {
                        (*boxes).write(edges.rect());
                        (*slots).write(slot);
                        (boxes, slots) = (boxes.add(1), slots.add(1));
                    }
                }
            }
        }
        // SAFETY: it has only moved on from there.
        unsafe { slots.offset_from_unsigned(start) }
    }
}
