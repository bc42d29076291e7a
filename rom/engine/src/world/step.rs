//! One step of the world.

use super::order::Outcome;
use super::sleep::Sleepers;
use super::slots::SLOT;
use super::{Slots, World, hits};
use crate::entity::{duties, flags};
use crate::event::Events;
use crate::figure::{FULL_RATE, storey_of};
use crate::linking::{self, OTHER_SHEETS, WALLS};
use crate::terrain::Walls;
use crate::{Cause, Entity, Error, Handle, Kinds, Step};

/// What an entity meets during a step, besides other entities.
pub(crate) struct Surroundings<'a> {
    pub walls: &'a Walls<'a>,
    pub events: &'a mut Events,
    pub step: Step,
    /// Whether new entities may start to coast.
    pub lets_coast: bool,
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
        if !self.camera.is_noted {
            self.sleepers.look_again(&mut self.slots, &mut self.camera);
        }
        self.slots.is_unsorted = false;
        if let Some(first) = &mut self.walk {
            // What the walk has spawned is not in its place yet, and the list may shrink before it spawns more.
            core::hint::cold_path();
            (*first, self.slots.is_unsorted) = (0, true);
        }
        if self.ticks as u8 & 1 != 0 || step.ticks() > 1 {
            self.sleepers.check_some(&mut self.slots);
        }
        self.step_entities(step);
        if linking::PARTICLES.has_arisen() && !self.particles.is_empty() {
            self.step_particles(step);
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
        self.sleepers.wake_queue(&mut self.slots, &self.camera);
        self.slots.sort();
    }

    #[inline(never)]
    fn move_camera(&mut self) {
        let target = self.camera.target().and_then(|target| self.find_awake(target));
        self.camera.step(target.map(|slot| self.slots.entities.get(slot).pixel()));
    }

    #[inline(always)]
    fn step_entities(&mut self, step: Step) {
        let Self { camera, map, sleepers, events, children, slots, .. } = self;
        let mut changed_walls = None;
        let walls = map.walls(&mut changed_walls);
        let (followed, spent_shots) = (camera.target(), heapless::Vec::new());
        let (lets_coast, widened) = (slots.stop_coasting(step), Kinds::NONE);
        let around =
            &mut Surroundings { walls, events, step, lets_coast, followed, widened, has_pushed: false, spent_shots };
        slots.step_all(sleepers, around);
        children.follow(slots, sleepers, around.events);
        hits::find(slots, around);
        if around.has_pushed {
            slots.is_unsorted = true;
            children.follow(slots, sleepers, around.events);
        }
        for &shot in around.spent_shots.iter().take_while(|_| WALLS.has_arisen()) {
            if let Some(slot) = slots.entities.find(shot) {
                slots.entities.get_mut(slot).bare_mut().leave(Cause::Map, around.events);
            }
        }
    }
}

impl<D, const N: usize> Slots<D, N> {
    /// Has all read their velocities again, if their strides may be wrong. It says whether any may start to coast.
    #[inline(always)]
    fn stop_coasting(&mut self, step: Step) -> bool {
        let length = if core::mem::take(&mut self.are_all_steered) { 0 } else { step.length() };
        if core::mem::replace(&mut self.coasting_length, length) != length {
            core::hint::cold_path();
            self.listed_mut().for_each(|entity| entity.duties |= duties::STEERED);
        }
        length != 0
    }

    #[inline(always)]
    fn step_all(&mut self, sleepers: &mut Sleepers, around: &mut Surroundings<'_>) {
        if around.step.length() == Step::ONE.length() {
            self.tick_each(sleepers, around);
        } else {
            self.step_each(sleepers, around);
        }
        if OTHER_SHEETS.has_arisen() && around.widened != Kinds::NONE {
            self.kinds.widen(&self.entities, around.widened);
        }
    }

    /// Gives each entity a step of any length.
    #[inline(never)]
    fn step_each(&mut self, sleepers: &mut Sleepers, around: &mut Surroundings<'_>) {
        self.visit_each::<false>(sleepers, |entity, sleepers| {
            if entity.duties > duties::STEERED {
                return entity.step_anyhow(sleepers, around);
            }
            entity.step_simply_at_any_length(around);
            Outcome::Moved
        });
    }

    /// The same for a step of one tick, in which most entities can take a short path.
    #[inline(never)]
    fn tick_each(&mut self, sleepers: &mut Sleepers, around: &mut Surroundings<'_>) {
        // In a game with no walls the optimiser sees that these are never met, and drops the code for them.
        let among_walls = if WALLS.has_arisen() { duties::STEERED | duties::WALLS } else { 0 };
        let on_track = if WALLS.has_arisen() { among_walls | duties::ON_TRACK } else { 0 };
        let tracks = around.walls.tracks();
        self.visit_each::<true>(sleepers, |entity, sleepers| {
            let duties = entity.duties;
            if duties == 0 {
                entity.coast(around);
                return Outcome::Moved;
            } else if duties == on_track {
                entity.step_on_track(tracks, around);
                return Outcome::Moved;
            }
            if duties != duties::STEERED {
                if duties == among_walls {
                    entity.step_among_walls(around);
                    return Outcome::Moved;
                }
                core::hint::cold_path();
                if duties & !duties::STEERED == duties::MORTAL && entity.life > 1 {
                    entity.life -= 1;
                    if duties == duties::MORTAL {
                        entity.coast_mortally(around);
                        return Outcome::Moved;
                    }
                } else if duties & !duties::STEERED == duties::OWN_RATE {
                    // The short path lets a tick pass at the full rate.
                    let extra = i16::from(FULL_RATE) - i16::from(entity.rate);
                    entity.figure.time_left = entity.figure.time_left.wrapping_add(extra);
                } else if duties == duties::STEERED | duties::MAY_COAST {
                    core::hint::cold_path();
                    entity.start_coasting(around);
                } else {
                    core::hint::cold_path();
                    if !entity.is_awake() && !entity.has(flags::IN_TRIGGER) {
                        return Outcome::Leaves;
                    }
                    return entity.step_anyhow(sleepers, around);
                }
            }
            entity.step_simply(around);
            Outcome::Moved
        });
    }

    #[inline(always)]
    fn visit_each<const IS_QUICK: bool>(
        &mut self,
        sleepers: &mut Sleepers,
        mut visit: impl FnMut(&mut Entity, &Sleepers) -> Outcome,
    ) {
        let mut place = 0;
        while let Some(leaving) = self.visit_and_sort::<IS_QUICK>(place, |entity| visit(entity, sleepers)) {
            core::hint::cold_path();
            self.dismiss(leaving, sleepers);
            place = leaving;
        }
    }

    /// Puts the entity that is so many bytes into the list to sleep, or frees it.
    #[inline(never)]
    fn dismiss(&mut self, place: u16, sleepers: &mut Sleepers) {
        let (count, hole) = (self.awake.len() as u16 - 1, Self::at(self.awake.as_mut_ptr(), place));
        // SAFETY: the place is in the list, and those after it move up by one.
        let slot = unsafe {
            let slot = *hole;
            hole.cast::<u8>().copy_from(hole.add(1).cast(), usize::from(count * SLOT - place));
            self.awake.set_len(count.into());
            slot
        };
        self.kinds.remove(&mut self.entities, slot);
        if self.entities.get(slot).is_awake() { sleepers.add(self, slot) } else { self.release(slot) }
    }
}

impl Entity {
    /// Any step of any entity. It takes none if it is to sleep or be freed.
    #[inline(never)]
    fn step_anyhow(&mut self, sleepers: &Sleepers, around: &mut Surroundings<'_>) -> Outcome {
        let (is_unsettled, z) = (self.duties & duties::UNSETTLED != 0, self.figure.z);
        if is_unsettled && !(self.is_awake() && self.settle(sleepers, around)) {
            return if self.take_leave(around) { Outcome::Leaves } else { Outcome::Changed };
        }
        if self.duties & duties::MAY_COAST != 0 {
            self.start_coasting(around);
        }
        self.step_fully(around);
        if is_unsettled || self.figure.z != z { Outcome::Changed } else { Outcome::Moved }
    }

    /// Follows what the game has done to it, and says whether it stays awake.
    #[inline(always)]
    fn settle(&mut self, sleepers: &Sleepers, around: &mut Surroundings<'_>) -> bool {
        let blueprint = self.blueprint;
        self.figure.set_storey(storey_of(self.figure.z, around.walls.terrain()));
        self.find_room(around.walls);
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
