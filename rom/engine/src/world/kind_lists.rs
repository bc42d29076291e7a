//! The entities that are awake and have a collider, listed by kind, and which lists are tried against which.

use megadrive_math::__private::Edges;

use super::slots::{Entities, Slot};
use crate::figure::Figure;
use crate::{Blueprint, Entity, Kinds};

/// Room for all the pairs of one kind, however many of the first 16 are taken.
const PAIRS: usize = 48;

#[repr(C)]
pub(crate) struct KindList {
    /// From the position of any of its entities, a box that holds its collider and its weapon.
    pub bounds: Edges,
    pub first: Option<Slot>,
    pub last: Option<Slot>,
    pub count: u16,
    /// From when it was last sorted: at least as far as any had moved across.
    pub longest_move: i16,
}

#[repr(C)]
pub(crate) struct KindLists {
    pub lists: [KindList; 32],
    /// The kinds that each is tried against. Of two kinds that aim at each other, only one has the other here.
    targets: [Kinds; 32],
    /// The kinds whose lists are not empty.
    present: Kinds,
    /// The kinds that have had targets since the world was cleared.
    seeking: Kinds,
    /// Kinds that are present, each with one of its targets that is.
    pub pairs: heapless::Vec<[u8; 2], PAIRS, u8>,
    /// Whether `pairs` has them all. It mostly stays good from step to step.
    are_pairs_complete: bool,
}

impl KindLists {
    pub const fn new() -> Self {
        let lists =
            [const { KindList { bounds: Edges::ZERO, first: None, last: None, count: 0, longest_move: 0 } }; 32];
        let none = Kinds::NONE;
        let pairs = heapless::Vec::new();
        Self { lists, targets: [none; 32], present: none, seeking: none, pairs, are_pairs_complete: false }
    }

    /// The kinds whose pairs must be [listed](Self::list_pairs) afresh.
    #[inline(always)]
    pub fn unlisted(&self) -> Option<Kinds> {
        (!self.are_pairs_complete).then_some(self.seeking)
    }

    /// Lists the pairs of some kinds, and returns those for which there may not have been room.
    #[cold]
    #[inline(never)]
    pub fn list_pairs(&mut self, mut seekers: Kinds) -> Option<Kinds> {
        self.pairs.clear();
        let is_start = seekers == self.seeking;
        for seeker in seekers.common(self.present).numbers() {
            if self.pairs.len() > PAIRS - 32 {
                return Some(seekers);
            }
            for target in self.targets[seeker].common(self.present).numbers() {
                _ = self.pairs.push([seeker as u8, target as u8]);
            }
            seekers = seekers.without(Kinds::only(seeker));
        }
        self.are_pairs_complete = is_start;
        None
    }

    #[inline(always)]
    pub fn add<D, const N: usize>(&mut self, entities: &mut Entities<D, N>, slot: Slot) {
        let entity = entities.get_mut(slot).bare_mut();
        let blueprint = entity.blueprint;
        if !blueprint.has_collider {
            return;
        }
        let list = &mut self.lists[blueprint.kind.index()];
        let last = list.last.replace(slot);
        (entity.previous_of_kind, entity.next_of_kind, list.count) = (last, None, list.count + 1);
        let is_like_last = last.is_some_and(|last| {
            entities.get_mut(last).next_of_kind = Some(slot);
            entities.get(slot).figure.take_after(&entities.get(last).figure);
            core::ptr::eq(entities.get(last).blueprint, blueprint)
        });
        if !is_like_last {
            self.take_in(blueprint, slot);
        }
        if entities.get(slot).shows_other_sheet() {
            self.lists[blueprint.kind.index()].widen_for(entities.get(slot).bare());
        }
    }

    /// Allows for the shapes and the aims of an entity that has just been added.
    #[inline(never)]
    fn take_in(&mut self, blueprint: &Blueprint, slot: Slot) {
        let list = &mut self.lists[blueprint.kind.index()];
        if list.first.is_none() {
            (list.first, list.bounds) = (Some(slot), blueprint.hitboxes.bounds);
            (self.present, self.are_pairs_complete) = (self.present.union(blueprint.kinds), false);
        }
        list.bounds.include(&blueprint.hitboxes.bounds);
        if blueprint.aims.without(self.targets[blueprint.kind.index()]) != Kinds::NONE {
            self.plan_for(blueprint);
        }
    }

    /// Takes out an entity that is to fall asleep or be freed.
    #[inline(always)]
    pub fn remove<D, const N: usize>(&mut self, entities: &mut Entities<D, N>, slot: Slot) {
        let blueprint = entities.get(slot).blueprint;
        if blueprint.has_collider {
            let list = &mut self.lists[blueprint.kind.index()];
            list.join(entities, entities.get(slot).previous_of_kind, entities.get(slot).next_of_kind);
            list.count -= 1;
            if list.count == 0 {
                (self.present, self.are_pairs_complete) = (self.present.without(blueprint.kinds), false);
            }
        }
    }

    /// Widens the bounds of some kinds for their entities that show a sheet which their blueprint does not know.
    #[cold]
    pub fn widen<D, const N: usize>(&mut self, entities: &Entities<D, N>, kinds: Kinds) {
        for kind in kinds.numbers() {
            let list = &mut self.lists[kind];
            for (_, entity) in entities.of_kind(list.first).filter(|(_, entity)| entity.shows_other_sheet()) {
                list.widen_for(entity);
            }
        }
    }

    #[cold]
    fn plan_for(&mut self, blueprint: &Blueprint) {
        let own = blueprint.kind.index();
        for target in blueprint.aims.without(self.targets[own]).numbers() {
            if !self.targets[target].meets(blueprint.kinds) {
                self.targets[own] = self.targets[own].union(Kinds::only(target));
                (self.seeking, self.are_pairs_complete) = (self.seeking.union(blueprint.kinds), false);
            }
        }
    }
}

impl KindList {
    /// Makes one entity follow another. `None` is an end of the list.
    #[inline(always)]
    pub fn join<D, const N: usize>(
        &mut self,
        entities: &mut Entities<D, N>,
        before: Option<Slot>,
        after: Option<Slot>,
    ) {
        *before.map_or(&mut self.first, |before| &mut entities.get_mut(before).next_of_kind) = after;
        *after.map_or(&mut self.last, |after| &mut entities.get_mut(after).previous_of_kind) = before;
    }

    /// A flip does not come here, so this takes in both ends of each.
    #[cold]
    fn widen_for(&mut self, entity: &Entity) {
        for form in [&entity.blueprint.form, &entity.blueprint.weapon] {
            let Some(plain) = form.hitbox_on(&entity.figure, 0) else { continue };
            self.bounds.include(&plain.edges);
            form.hitbox_on(&entity.figure, Figure::FLIPS).inspect(|flipped| self.bounds.include(&flipped.edges));
        }
    }
}

impl<D, const N: usize> Entities<D, N> {
    /// The entities of a kind's list, from one on.
    #[inline(always)]
    pub fn of_kind(&self, mut next: Option<Slot>) -> impl Iterator<Item = (Slot, &Entity)> {
        core::iter::from_fn(move || {
            let (slot, entity) = (next?, self.get(next?).bare());
            next = entity.next_of_kind;
            Some((slot, entity))
        })
    }
}
