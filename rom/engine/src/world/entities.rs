//! Spawning entities, finding them, and going over them.

use megadrive_math::{Fix32, Vec2};

use super::{Slot, World};
use crate::entity::{Status, duties, fine};
use crate::figure::storey_of;
use crate::{Blueprint, Entity, Error, Handle};

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> World<D, ENTITIES, PARTICLES, EDITS> {
    /// Adds an entity, awake. It is placed as by [`Entity::set_position`].
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
    /// # let mut world: World = World::new();
    /// let arrow = world.spawn(&THING, Point::new(100, 50).to_fix32(), 0, ())?;
    /// arrow.velocity = Vec2::from_angle(Angle::UP, Fix16::from_int(4));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("SPR_addSprite"))]
    #[inline]
    pub fn spawn(
        &mut self,
        blueprint: &'static Blueprint,
        position: Vec2<Fix32>,
        z: i16,
        data: D,
    ) -> Result<&mut Entity<D>, Error> {
        let slot = self.insert(blueprint, fine(position.x), fine(position.y), z, data).ok_or(Error::TooManyEntities)?;
        if self.walk.is_none() {
            self.slots.sort_last();
        }
        Ok(self.slots.entities.get_mut(slot))
    }

    /// The place is in 65536ths of a pixel.
    #[inline(never)]
    pub(super) fn insert(&mut self, blueprint: &'static Blueprint, x: i32, y: i32, z: i16, data: D) -> Option<Slot> {
        let storey = storey_of(z, self.map.terrain());
        let slot = self.slots.insert(|handle| Entity::new(blueprint, handle, [x, y], z, storey, data))?;
        // Last, since these are calls, across which all the above would have to be kept.
        blueprint.needs.raise();
        let entity = self.slots.entities.get_mut(slot);
        if entity.duties & duties::MAY_COAST == 0 || !self.sleepers.is_near(entity.pixel()) {
            entity.duties |= duties::UNSETTLED;
        }
        Some(slot)
    }

    /// Removes an entity, with no event, and says whether it was there.
    #[doc(alias("SPR_releaseSprite"))]
    #[inline(always)]
    pub fn despawn(&mut self, handle: Handle) -> bool {
        // As in `Entity::despawn`.
        core::hint::cold_path();
        self.find_awake(handle).map(|slot| self.slots.entities.get_mut(slot).despawn()).is_some()
    }

    /// An entity, awake or not, unless it is gone.
    #[inline]
    pub fn get(&self, handle: Handle) -> Option<&Entity<D>> {
        self.slots.entities.find(handle).map(|slot| self.slots.entities.get(slot))
    }

    /// The same, to change it. A sleeper wakes; if it is still far away, the next step puts it back to sleep.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(world: &mut World, hero: Handle) -> Result<(), Error> {
    /// if let Some(hero) = world.get_mut(hero) {
    ///     hero.velocity.x = Fix16::ONE;
    /// }
    /// # Ok(()) }
    /// ```
    #[inline]
    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut Entity<D>> {
        let slot = self.find_awake(handle)?;
        let entity = self.slots.entities.get_mut(slot);
        entity.duties |= duties::STEERED;
        Some(entity)
    }

    /// Finds an entity, and wakes it if it sleeps.
    #[inline(always)]
    pub(super) fn find_awake(&mut self, handle: Handle) -> Option<Slot> {
        let slot = self.slots.entities.find(handle)?;
        if self.slots.entities.get(slot).is_shelved() {
            self.sleepers.wake(&mut self.slots, slot);
        }
        Some(slot)
    }

    /// Every entity, asleep or awake.
    pub fn entities(&self) -> impl Iterator<Item = &Entity<D>> {
        self.slots.entities.all().iter().filter(|entity| entity.is_awake() || entity.is(Status::Asleep))
    }

    /// The entities that are awake, from front to back.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// fn foes_in_play(world: &World, foe: Kind) -> usize {
    ///     world.awake().filter(|entity| entity.kind() == foe).count()
    /// }
    /// ```
    #[inline]
    pub fn awake(&self) -> impl Iterator<Item = &Entity<D>> {
        self.slots.listed().filter_map(Entity::if_awake)
    }

    /// The same, to change them. This is where a game's behaviour goes.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
    /// # let mut world: World = World::new();
    /// for walker in world.awake_mut().filter(|entity| entity.touching().right()) {
    ///     walker.velocity.x = -Fix16::ONE;
    /// }
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn awake_mut(&mut self) -> impl Iterator<Item = &mut Entity<D>> {
        self.slots.are_all_steered = true;
        self.slots.listed_mut().filter_map(Entity::if_awake)
    }

    /// Calls `behave` for each entity that is awake, with the whole world, so that it can spawn, despawn and look
    /// around. Those that it spawns or wakes are left out.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
    /// # let mut world: World = World::new();
    /// # static BULLET: Blueprint = Blueprint::invisible(Kind::new(1));
    /// world.for_each_awake(|world, handle| {
    ///     let place = world.get(handle).unwrap().position();
    ///     if world.rng().chance(1, 60) {
    ///         _ = world.spawn(&BULLET, place, 0, ());
    ///     }
    /// });
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn for_each_awake(&mut self, mut behave: impl FnMut(&mut Self, Handle)) {
        let (count, is_outermost) = (self.slots.awake.len() as u16, self.walk.is_none());
        self.walk.get_or_insert(count);
        let mut bytes = 0;
        for _ in 0..count {
            // SAFETY: this place in the list has held a slot, and a slot stays good even if the list has since shrunk.
            let slot = unsafe { *self.slots.awake.as_ptr().byte_add(bytes) };
            bytes += size_of::<Slot>();
            if Entity::if_awake(self.slots.entities.get(slot)).is_some() {
                behave(self, self.slots.entities.handle_of(slot));
                // The world has been cleared.
                if self.walk.is_none() {
                    core::hint::cold_path();
                    return;
                }
            }
        }
        if let Some(first) = self.walk.take_if(|_| is_outermost).filter(|&first| first < self.slots.awake.len() as u16)
        {
            self.slots.sort_from(first);
        }
    }
}
