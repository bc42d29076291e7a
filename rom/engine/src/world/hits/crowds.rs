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
        let Some(mut last) = self.first else { return };
        let (mut rightmost, mut longest, mut next, mut hint) = (i16::MIN, 0, self.first, None);
        while let Some(slot) = next {
            let entity = entities.get(slot);
            let x = entity.figure.x.pixel();
            longest |= x.wrapping_sub(entity.figure.previous.x).unsigned_abs();
            next = entity.next_of_kind;
            if x >= rightmost {
                (rightmost, last) = (x, slot);
            } else {
                core::hint::cold_path();
                entities.get_mut(last).next_of_kind = next;
                self.insert_across(entities, slot, hint.replace(slot));
            }
        }
        (self.last, self.longest_move) = (Some(last), longest.min(i16::MAX as u16 / 4) as i16);
    }

    /// Puts an entity among the sorted ones, some of which are right of it. `hint` is one of them, to search on from.
    #[inline(never)]
    fn insert_across<D, const N: usize>(&mut self, entities: &mut Entities<D, N>, slot: Slot, hint: Option<Slot>) {
        let x = entities.get(slot).figure.x.pixel();
        let is_left = |other: &Slot| entities.get(*other).figure.x.pixel() <= x;
        let Some(mut before) = hint.filter(is_left).or(self.first.filter(is_left)) else {
            entities.get_mut(slot).next_of_kind = self.first.replace(slot);
            return;
        };
        while let Some(next) = entities.get(before).next_of_kind.filter(is_left) {
            before = next;
        }
        entities.get_mut(slot).next_of_kind = entities.get_mut(before).next_of_kind.replace(slot);
    }
}

impl<D, const N: usize> Search<'_, '_, D, N> {
    #[inline(never)]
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
        let (behind, ahead) = (range.left.saturating_sub(slack), range.right.saturating_add(slack));
        let (mut next, mut window) = (few.first, many.first);
        while let Some(slot) = next {
            let entity = self.entities.get(slot);
            next = entity.next_of_kind;
            let x = entity.figure.x.pixel();
            let left = x.saturating_add(behind);
            if core::ptr::eq(few, many) {
                window = next;
            }
            let mut other = loop {
                let Some(first) = window else { return };
                if self.entities.get(first).figure.x.pixel() >= left {
                    break first;
                }
                window = self.entities.get(first).next_of_kind;
            };
            let (right, area) = (x.saturating_add(ahead), entity.figure.swept(&range));
            while self.entities.get(other).figure.x.pixel() <= right {
                let figure = &self.entities.get(other).figure;
                if reaches(figure.y.pixel(), &figure.previous.y, area.top, area.bottom) {
                    core::hint::cold_path();
                    self.try_passing(slot, other, &range);
                }
                let Some(further) = self.entities.get(other).next_of_kind else { break };
                other = further;
            }
        }
    }

    #[inline(never)]
    fn try_passing(&mut self, slot: Slot, other: Slot, range: &Edges) {
        let (area, figure) = (self.entities.get(slot).figure.swept(range), &self.entities.get(other).figure);
        if reaches(figure.x.pixel(), &figure.previous.x, area.left, area.right) {
            self.try_pair(slot, other);
        }
    }
}
