//! One step of the world.

use super::sleep::Sleepers;
use super::{Slots, World, hits};
use crate::entity::{duties, flags};
use crate::event::Events;
use crate::figure::storey_of;
use crate::linking::OTHER_SHEETS;
use crate::terrain::Walls;
use crate::{Cause, Entity, Error, Handle, Kinds, Step};

/// What an entity meets during a step, besides other entities.
pub(crate) struct Surroundings<'a> {
    pub walls: Walls<'a>,
    pub events: &'a mut Events,
    pub step: Step,
    /// The entity that the camera follows.
    followed: Option<Handle>,
    /// The kinds in which an entity shows a new frame that its blueprint does not know.
    pub widened: Kinds,
    /// Whether a hit has moved any entity.
    pub has_pushed: bool,
    /// Fast shots that have met a wall, and are despawned once hits have been found.
    pub spent_shots: heapless::Vec<Handle, 16, u8>,
}

impl<D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> World<D, ENTITIES, PARTICLES, EDITS> {
    /// Moves the world on. In order: each entity that is awake ages, animates, moves and meets triggers; children
    /// follow their parents; entities hit each other; particles fly; and the camera follows. Events that were not read
    /// are dropped first.
    ///
    /// The step is taken in full even if it returns [`Error::TooManyEvents`].
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # static THING: Blueprint = Blueprint::invisible(Kind::new(0));
    /// # let mut world: World = World::new();
    /// world.step(Step::ONE)?;
    /// assert_eq!(world.ticks(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline(never)]
    pub fn step(&mut self, step: Step) -> Result<(), Error> {
        self.drop_events();
        self.ticks = self.ticks.wrapping_add(step.ticks().into());
        if self.camera.is_snapping() && self.camera.target().is_some() {
            self.move_camera();
        }
        self.sleepers.follow(&mut self.slots, &mut self.camera);
        if self.ticks as u8 & 1 != 0 || step.ticks() > 1 {
            self.sleepers.check_some(&mut self.slots);
        }
        self.step_entities(step);
        if let Some(step_particles) = self.step_particles {
            step_particles(self, step);
        }
        self.move_camera();
        self.sleepers.follow(&mut self.slots, &mut self.camera);
        if self.slots.is_unsorted {
            self.slots.sort();
        }
        if self.events.overflowed { Err(Error::TooManyEvents) } else { Ok(()) }
    }

    /// Moves only the camera on, and wakes what comes near. Call it instead of [`step`](Self::step) to look around
    /// while the game is paused, or to aim the camera before a first picture.
    #[inline(never)]
    pub fn hold(&mut self) {
        self.move_camera();
        self.sleepers.follow(&mut self.slots, &mut self.camera);
        self.slots.sort();
    }

    #[inline(never)]
    fn move_camera(&mut self) {
        let target = self.camera.target().and_then(|target| self.get_mut(target)).map(|target| target.pixel());
        self.camera.step(target);
    }

    #[inline(always)]
    fn step_entities(&mut self, step: Step) {
        let Self { camera, map, sleepers, events, children, slots, .. } = self;
        let (walls, followed, spent_shots) = (map.walls(), camera.target(), heapless::Vec::new());
        let around =
            &mut Surroundings { walls, events, step, followed, widened: Kinds::NONE, has_pushed: false, spent_shots };
        slots.step_all::<EDITS>(sleepers, around);
        children.follow(slots, sleepers, around.events);
        hits::find(slots, around);
        if around.has_pushed {
            slots.is_unsorted = true;
            children.follow(slots, sleepers, around.events);
        }
        for &shot in &around.spent_shots {
            if let Some(slot) = slots.entities.find(shot) {
                slots.entities.get_mut(slot).bare_mut().leave(Cause::Map, around.events);
            }
        }
    }
}

impl<D, const N: usize> Slots<D, N> {
    #[inline(always)]
    fn step_all<const EDITS: usize>(&mut self, sleepers: &mut Sleepers, around: &mut Surroundings<'_>) {
        self.is_unsorted = false;
        let (mut place, mut thinned) = (0, Kinds::NONE);
        loop {
            place = if around.step.length() == Step::ONE.length() {
                self.tick_until_one_leaves::<EDITS>(place, sleepers, around)
            } else {
                self.step_until_one_leaves(place, sleepers, around)
            };
            if place >= self.awake.len() {
                break;
            }
            let slot = self.awake.remove(place);
            let entity = self.entities.get(slot);
            thinned = thinned.union(self.kinds.dismiss(entity.blueprint));
            if entity.is_awake() { sleepers.add(self, slot) } else { self.release(slot) }
        }
        if thinned != Kinds::NONE {
            self.kinds.prune(&mut self.entities, thinned);
        }
        if around.widened != Kinds::NONE && OTHER_SHEETS.has_arisen() {
            self.kinds.widen(&self.entities, around.widened);
        }
    }

    /// Steps the entities from a place in the list on, and returns the place of the first that is to sleep or be freed.
    #[inline(never)]
    fn step_until_one_leaves(&mut self, first: usize, sleepers: &Sleepers, around: &mut Surroundings<'_>) -> usize {
        self.visit_and_sort(first, |entity| {
            if entity.duties != 0 {
                return entity.settle_and_step(sleepers, around);
            }
            entity.step_simply_at_any_length(around);
            true
        })
    }

    /// The same for a step of one tick, in which most entities can take a short path.
    #[inline(never)]
    fn tick_until_one_leaves<const EDITS: usize>(
        &mut self,
        first: usize,
        sleepers: &Sleepers,
        around: &mut Surroundings<'_>,
    ) -> usize {
        self.visit_and_sort(first, |entity| {
            let duties = entity.duties;
            if duties != 0 {
                if duties <= duties::WALLS | duties::OWN_RATE {
                    entity.step_among_walls::<EDITS>(around);
                    return true;
                }
                if duties != duties::MORTAL || entity.life <= 1 {
                    core::hint::cold_path();
                    return entity.settle_and_step(sleepers, around);
                }
                entity.life -= 1;
            }
            entity.step_simply(around);
            true
        })
    }
}

impl Entity {
    /// Any step of any entity. It returns false, and takes no step, if the entity is to sleep or be freed.
    #[inline(never)]
    fn settle_and_step(&mut self, sleepers: &Sleepers, around: &mut Surroundings<'_>) -> bool {
        if self.duties & duties::UNSETTLED != 0 && !(self.is_awake() && self.settle(sleepers, around)) {
            return !self.take_leave(around);
        }
        self.step_fully(around);
        true
    }

    /// Follows what the game has done to it, and says whether it stays awake.
    #[inline(always)]
    fn settle(&mut self, sleepers: &Sleepers, around: &mut Surroundings<'_>) -> bool {
        let blueprint = self.blueprint;
        self.figure.set_storey(storey_of(self.figure.z, around.walls.terrain()));
        self.find_room(&around.walls);
        if let Some(code) = blueprint.trigger_code.filter(|_| !blueprint.reports_triggers) {
            (code.check)(self, around);
        }
        self.widen_bounds(around);
        let stays = sleepers.is_near(self.pixel())
            || blueprint.is_always_awake
            || self.life != 0
            || around.followed == Some(self.handle);
        if stays {
            self.duties &= !duties::UNSETTLED;
        }
        stays
    }

    /// Leaves its triggers. If the events for that find no room, it waits for a step and returns false.
    #[inline(always)]
    fn take_leave(&mut self, around: &mut Surroundings<'_>) -> bool {
        if let Some(code) = self.blueprint.trigger_code.filter(|_| self.has(flags::IN_TRIGGER))
            && !(code.leave_all)(self, around)
        {
            self.figure.previous = self.pixel();
            return false;
        }
        self.duties &= !duties::UNSETTLED;
        true
    }
}
