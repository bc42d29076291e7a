//! One step of one entity: its animation, its lifetime and its motion. There is a short path for each common sort.

use megadrive_math::Fix16;

use super::step::Surroundings;
use crate::entity::{FULL_PACE, duties, flags};
use crate::figure::{FULL_RATE, StepChange, as_long};
use crate::terrain::Tracks;
use crate::{Cause, Entity, Step};

#[inline(always)]
pub(super) fn accelerate(speed: &mut Fix16, by: Fix16) {
    if by != Fix16::ZERO {
        *speed = speed.saturating_add(by);
    }
}

impl Entity {
    /// Works out its stride, if that will stay the same until the game next changes it.
    #[inline(never)]
    pub(super) fn start_coasting(&mut self, around: &Surroundings<'_>) {
        self.duties &= !duties::MAY_COAST;
        if around.lets_coast && as_long(&self.acceleration) == 0 {
            let distance = |speed: Fix16| i32::from(speed.to_bits()) * i32::from(around.step.length());
            *self.course.stride() = [distance(self.velocity.x), distance(self.velocity.y)];
            self.duties &= !duties::STEERED;
        }
    }

    /// One tick, for an entity with no duties.
    #[inline(always)]
    pub(super) fn coast(&mut self, around: &mut Surroundings<'_>) {
        if self.figure.tick(FULL_RATE) {
            core::hint::cold_path();
            if self.shows_other_sheet() || !self.figure.try_next_step() {
                core::hint::cold_path();
                self.change_step(around);
            }
        }
        self.take_stride();
    }

    /// One tick, for an entity that coasts and will outlive it.
    #[inline(always)]
    pub(super) fn coast_mortally(&mut self, around: &mut Surroundings<'_>) {
        self.animate(FULL_RATE, around);
        self.take_stride();
    }

    #[inline(always)]
    fn take_stride(&mut self) {
        // In this order the 68000 steps a pointer through the two places.
        self.figure.previous.x = self.figure.x.pixel();
        self.figure.x.add(self.course.stride()[0]);
        self.figure.previous.y = self.figure.y.pixel();
        self.figure.y.add(self.course.stride()[1]);
    }

    /// One tick, for an entity that is only steered.
    #[inline(always)]
    pub(super) fn step_simply(&mut self, around: &mut Surroundings<'_>) {
        self.animate(FULL_RATE, around);
        if as_long(&self.acceleration) != 0 {
            core::hint::cold_path();
            self.accelerate();
        }
        self.figure.previous = self.pixel();
        self.figure.advance_one_tick(&self.velocity);
    }

    /// Any step of an entity that is at most steered.
    #[inline(always)]
    pub(super) fn step_simply_at_any_length(&mut self, around: &mut Surroundings<'_>) {
        for _ in 0..around.step.ticks().max(1) {
            self.animate(FULL_RATE, around);
            if as_long(&self.acceleration) != 0 {
                self.accelerate();
            }
        }
        self.figure.previous = self.pixel();
        if self.duties & duties::STEERED == 0 {
            self.figure.x.add(self.course.stride()[0]);
            self.figure.y.add(self.course.stride()[1]);
        } else if as_long(&self.velocity) != 0 {
            self.figure.advance(self.velocity, around.step.length());
        }
    }

    /// One tick, for a walker with no other duties that is on a track.
    #[inline(always)]
    pub(super) fn step_on_track(&mut self, tracks: Tracks, around: &mut Surroundings<'_>) {
        self.animate(self.rate, around);
        self.figure.previous = self.pixel();
        // It must have no speed downwards, and no acceleration but downwards.
        let velocity = as_long(&self.velocity);
        if velocity as i16 != 0 || as_long(&self.acceleration) as u32 > i16::MAX as u32 {
            core::hint::cold_path();
            return self.advance_one_tick(around);
        }
        // A speed in the high word is its distance, 64 times over.
        self.figure.x.add(velocity >> 6);
        if !self.follow_track::<true>(tracks, around.walls) {
            core::hint::cold_path();
            self.ask_walls(around);
        }
    }

    /// One tick, for any other entity whose only duty is walls.
    #[inline(always)]
    pub(super) fn step_among_walls(&mut self, around: &mut Surroundings<'_>) {
        self.animate(self.rate, around);
        if !self.has(flags::HAS_LEEWAY) {
            core::hint::cold_path();
            self.figure.previous = self.pixel();
            return self.advance_one_tick(around);
        }
        if as_long(&self.acceleration) != 0 {
            core::hint::cold_path();
            self.accelerate();
        }
        self.figure.previous = self.pixel();
        self.figure.advance_one_tick(&self.velocity);
        if !self.keeps_to_leeway() {
            core::hint::cold_path();
            self.ask_walls(around);
        }
    }

    #[inline(always)]
    fn ask_walls(&mut self, around: &mut Surroundings<'_>) {
        if let Some(code) = &self.blueprint.wall_code {
            (code.meet_walls)(self, around);
        }
    }

    #[inline(never)]
    fn advance_one_tick(&mut self, around: &mut Surroundings<'_>) {
        accelerate(&mut self.velocity.x, self.acceleration.x);
        self.advance(Step::ONE.length(), around);
    }

    /// Any step of an entity that is settled.
    #[inline(always)]
    pub(super) fn step_fully(&mut self, around: &mut Surroundings<'_>) {
        let step = around.step;
        if step.ticks() > 1 {
            self.tick_again(around);
        }
        self.animate(self.rate, around);
        self.age(around);
        accelerate(&mut self.velocity.x, self.acceleration.x);
        self.figure.previous = self.pixel();
        let Some(code) = self.blueprint.trigger_code else {
            return self.advance(step.length(), around);
        };
        let length = match self.course.visit().pace {
            FULL_PACE => step.length(),
            pace => ((i32::from(step.length()) * i32::from(pace)) >> 6) as i16,
        };
        self.advance(length, around);
        // One that sends no events need only look when it has moved.
        if self.blueprint.reports_triggers || self.pixel() != self.figure.previous {
            (code.check)(self, around);
        }
    }

    /// Accelerates it downwards and moves it, for a step of that length.
    #[inline(always)]
    fn advance(&mut self, length: i16, around: &mut Surroundings<'_>) {
        #[inline(never)]
        fn fly(entity: &mut Entity, length: i16) {
            accelerate(&mut entity.velocity.y, entity.acceleration.y);
            entity.figure.advance(entity.velocity, length);
        }
        match &self.blueprint.wall_code {
            Some(code) => (code.advance)(self, around, length),
            None => fly(self, length),
        }
    }

    #[inline(never)]
    fn accelerate(&mut self) {
        self.velocity = self.velocity.saturating_add(self.acceleration);
    }

    #[inline(always)]
    fn animate(&mut self, rate: u8, around: &mut Surroundings<'_>) {
        if self.figure.tick(rate) {
            core::hint::cold_path();
            self.change_step(around);
        }
    }

    #[inline(always)]
    fn change_step(&mut self, around: &mut Surroundings<'_>) {
        let outcome = self.figure.change_step();
        if outcome != StepChange::Done || self.shows_other_sheet() {
            self.finish_change(outcome, around);
        }
    }

    /// Takes a tick off its lifetime.
    #[inline(always)]
    fn age(&mut self, around: &mut Surroundings<'_>) {
        match self.life {
            0 => {}
            1 => self.leave(Cause::Lifetime, around.events),
            _ => self.life -= 1,
        }
    }

    #[cold]
    fn tick_again(&mut self, around: &mut Surroundings<'_>) {
        self.animate(self.rate, around);
        self.age(around);
        self.accelerate();
    }

    #[cold]
    fn finish_change(&mut self, outcome: StepChange, around: &mut Surroundings<'_>) {
        if outcome == StepChange::Ended && !self.has(flags::FINISHED) {
            self.finish(around.events);
        }
        self.widen_bounds(around);
    }

    /// Has the bounds of its kind take in its present frame, if its blueprint's do not.
    #[inline(always)]
    pub(super) fn widen_bounds(&self, around: &mut Surroundings<'_>) {
        if self.shows_other_sheet() {
            core::hint::cold_path();
            around.widened = around.widened.union(self.blueprint.kinds);
        }
    }
}
