//! Sweep and prune, for two kinds that both have many entities. Their lists are sorted from left to right, and keep
//! that order from step to step, so sorting them again takes one pass.

use megadrive_math::__private::Edges;

use super::{Search, range, reaches};
use crate::Kinds;
use crate::world::kind_lists::{KindList, KindLists};
use crate::world::slots::{Entities, Slot};

impl KindList {
    /// Sorts it by insertion, and notes how far its entities have moved.
    #[inline(never)]
    fn sort_across<D, const N: usize>(&mut self, entities: &mut Entities<D, N>) {
        let (mut next, mut longest, mut hint) = (self.first, 0, None);
        while let Some(slot) = entities.first_out_of_order(next, &mut longest) {
            next = entities.get(slot).next_of_kind;
            self.move_left(entities, slot, hint.replace(slot));
        }
        self.longest_move = longest.min(i16::MAX as u16 / 4) as i16;
    }

    /// Puts an entity among the sorted ones before it. `hint` is one of them, to search from.
    #[inline(never)]
    fn move_left<D, const N: usize>(&mut self, entities: &mut Entities<D, N>, slot: Slot, hint: Option<Slot>) {
        let x_of = |slot: Slot| entities.get(slot).figure.x.pixel();
        let (x, old) = (x_of(slot), entities.get(slot));
        let (old_before, old_after) = (old.previous_of_kind, old.next_of_kind);
        // It has mostly just passed its neighbour. New ones come from the end, often to where the last one went.
        let neighbour = old_before.and_then(|before| entities.get(before).previous_of_kind);
        let mut before = neighbour.filter(|&it| x_of(it) <= x).or(hint.filter(|&it| x_of(it) <= x));
        let mut after = before.map_or(self.first, |before| entities.get(before).next_of_kind);
        while let Some(next) = after.filter(|&it| x_of(it) <= x) {
            (before, after) = (after, entities.get(next).next_of_kind);
        }
        self.join(entities, old_before, old_after);
        self.join(entities, before, Some(slot));
        self.join(entities, Some(slot), after);
    }
}

impl<D, const N: usize> Entities<D, N> {
    /// The first from one on that is left of its neighbour. `longest` gets the bits of each move across up to there.
    #[inline(always)]
    fn first_out_of_order(&self, first: Option<Slot>, longest: &mut u16) -> Option<Slot> {
        let mut slot = first?;
        let mut rightmost = self.get(slot).previous_of_kind.map_or(i16::MIN, |it| self.get(it).figure.x.pixel());
        loop {
            let entity = self.get(slot);
            let x = entity.figure.x.pixel();
            *longest |= x.wrapping_sub(entity.figure.previous.x).unsigned_abs();
            if x < core::mem::replace(&mut rightmost, x) {
                core::hint::cold_path();
                return Some(slot);
            }
            slot = entity.next_of_kind?;
        }
    }
}

impl<D, const N: usize> Search<'_, '_, D, N> {
    #[inline(always)]
    pub(super) fn try_crowds(&mut self, kinds: &mut KindLists, first: u8, second: u8) {
        let [first, second] = [first, second].map(|kind| usize::from(kind % 32));
        for kind in [first, second] {
            if !self.sorted.meets(Kinds::only(kind)) {
                self.sorted = self.sorted.union(Kinds::only(kind));
                kinds.lists[kind].sort_across(self.entities);
            }
        }
        let (first, second) = (&kinds.lists[first], &kinds.lists[second]);
        let (few, many) = if first.count <= second.count { (first, second) } else { (second, first) };
        self.try_sorted(few, many);
    }

    /// Tries each entity of one sorted list against those of another that are within reach across.
    #[inline(never)]
    fn try_sorted(&mut self, few: &KindList, many: &KindList) {
        let (range, slack) = (range(few, many), few.longest_move + many.longest_move);
        let reach = Edges { left: range.left.saturating_sub(slack), right: range.right.saturating_add(slack), ..range };
        let (Some(seeker), Some(window)) = (few.first, many.first) else { return };
        let (mut sweep, is_one_list) = (Sweep { seeker, window, after: None }, core::ptr::eq(few, many));
        while let Some(other) = sweep.next_pair(self.entities, &reach, is_one_list) {
            let (area, figure) =
                (self.entities.get(sweep.seeker).figure.swept(&range), &self.entities.get(other).figure);
            if reaches(figure.x.pixel(), &figure.previous.x, area.left, area.right) {
                self.try_pair(sweep.seeker, other);
            }
        }
    }
}

/// How far two sorted lists have been compared.
struct Sweep {
    seeker: Slot,
    /// The first of the others that is not behind the seeker.
    window: Slot,
    /// The last of the others that it has been paired with.
    after: Option<Slot>,
}

impl Sweep {
    /// Goes on until one of the others is within reach of a seeker. It calls nothing, so its loops keep to registers.
    #[inline(never)]
    fn next_pair<D, const N: usize>(
        &mut self,
        entities: &Entities<D, N>,
        reach: &Edges,
        is_one_list: bool,
    ) -> Option<Slot> {
        let x_of = |slot: Slot| entities.get(slot).figure.x.pixel();
        let (mut seeker, mut window) = (self.seeker, self.window);
        let mut next = match self.after {
            Some(after) => entities.get(after).next_of_kind,
            None => entities.skip_behind(seeker, &mut window, reach, is_one_list).map(Some)?,
        };
        loop {
            let right = x_of(seeker).saturating_add(reach.right);
            if let Some(mut other) = next.filter(|&other| x_of(other) <= right) {
                let Edges { top, bottom, .. } = entities.get(seeker).figure.swept(reach);
                loop {
                    let entity = entities.get(other);
                    if reaches(entity.figure.y.pixel(), &entity.figure.previous.y, top, bottom) {
                        core::hint::cold_path();
                        *self = Self { seeker, window, after: Some(other) };
                        return Some(other);
                    }
                    let Some(further) = entity.next_of_kind.filter(|&further| x_of(further) <= right) else { break };
                    other = further;
                }
            }
            seeker = entities.get(seeker).next_of_kind?;
            next = Some(entities.skip_behind(seeker, &mut window, reach, is_one_list)?);
        }
    }
}

impl<D, const N: usize> Entities<D, N> {
    /// Moves a window on to the first entity that is not behind a seeker, if there is one.
    #[inline(always)]
    fn skip_behind(&self, seeker: Slot, window: &mut Slot, reach: &Edges, is_one_list: bool) -> Option<Slot> {
        if is_one_list {
            return self.get(seeker).next_of_kind;
        }
        let left = self.get(seeker).figure.x.pixel().saturating_add(reach.left);
        while self.get(*window).figure.x.pixel() < left {
            *window = self.get(*window).next_of_kind?;
        }
        Some(*window)
    }
}
