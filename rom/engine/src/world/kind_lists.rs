//! The entities that are awake and have a collider, listed by kind, and which lists are tried against which.

use megadrive_math::__private::Edges;

use super::slots::{Entities, Slot};
use crate::figure::Figure;
use crate::{Blueprint, Entity, Kinds};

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
    pub targets: [Kinds; 32],
    /// The kinds whose lists are not empty.
    pub present: Kinds,
    /// The kinds that have had targets since the world was cleared.
    pub seeking: Kinds,
}

impl KindLists {
    pub const fn new() -> Self {
        let lists =
            [const { KindList { bounds: Edges::ZERO, first: None, last: None, count: 0, longest_move: 0 } }; 32];
        Self { lists, targets: [Kinds::NONE; 32], present: Kinds::NONE, seeking: Kinds::NONE }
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
            self.present = self.present.union(blueprint.kinds);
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
                self.present = self.present.without(blueprint.kinds);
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
                self.seeking = self.seeking.union(blueprint.kinds);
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
