//! The entities that are awake and have a collider, listed by kind, and which lists are tried against which.

use megadrive_math::__private::Edges;

use super::slots::{Entities, Slot};
use crate::figure::Figure;
use crate::{Blueprint, Entity, Kinds};

#[repr(C)]
pub(crate) struct KindList {
    /// From the position of any of its entities, a box that holds its collider and its weapon.
    pub bounds: Edges,
    /// Until it is sorted the oldest comes first, since that tends to be the next to leave.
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
    /// How many in each list are still to be [pruned](Self::prune).
    leaving: [u16; 32],
    /// The kinds whose lists are not empty.
    pub present: Kinds,
    /// The kinds that have had targets since the world was cleared.
    pub seeking: Kinds,
}

impl KindLists {
    pub const fn new() -> Self {
        let lists =
            [const { KindList { bounds: Edges::ZERO, first: None, last: None, count: 0, longest_move: 0 } }; 32];
        Self { lists, targets: [Kinds::NONE; 32], leaving: [0; 32], present: Kinds::NONE, seeking: Kinds::NONE }
    }

    #[inline(always)]
    pub fn add<D, const N: usize>(&mut self, entities: &mut Entities<D, N>, slot: Slot) {
        let entity = entities.get_mut(slot).bare_mut();
        let blueprint = entity.blueprint;
        if !blueprint.has_collider {
            return;
        }
        let list = &mut self.lists[blueprint.kind.index()];
        (entity.next_of_kind, list.count) = (None, list.count + 1);
        if let Some(last) = list.last.replace(slot) {
            entities.get_mut(last).next_of_kind = Some(slot);
            list.bounds.include(&blueprint.hitboxes.bounds);
        } else {
            (list.first, list.bounds) = (Some(slot), blueprint.hitboxes.bounds);
            self.present = self.present.union(blueprint.kinds);
        }
        if entities.get(slot).shows_other_sheet() {
            list.widen_for(entities.get(slot).bare());
        }
        if blueprint.aims.without(self.targets[blueprint.kind.index()]) != Kinds::NONE {
            self.plan_for(blueprint);
        }
    }

    /// Notes that an entity is to fall asleep or be freed, and returns the kinds that must then be pruned.
    #[inline(always)]
    pub fn dismiss(&mut self, blueprint: &Blueprint) -> Kinds {
        if !blueprint.has_collider {
            return Kinds::NONE;
        }
        self.leaving[blueprint.kind.index()] += 1;
        blueprint.kinds
    }

    /// Takes the entities that have been dismissed out of the lists of some kinds.
    #[inline(never)]
    pub fn prune<D, const N: usize>(&mut self, entities: &mut Entities<D, N>, kinds: Kinds) {
        for kind in kinds.numbers() {
            let (list, mut before) = (&mut self.lists[kind], None);
            let (mut next, mut leaving) = (list.first, core::mem::take(&mut self.leaving[kind]));
            list.count -= leaving;
            while let Some(slot) = next {
                let entity = entities.get(slot);
                next = entity.next_of_kind;
                if !entity.is_shelved() {
                    before = Some(slot);
                    continue;
                }
                core::hint::cold_path();
                *before.map_or(&mut list.first, |before| &mut entities.get_mut(before).next_of_kind) = next;
                leaving -= 1;
                if leaving == 0 {
                    break;
                }
            }
            if next.is_none() {
                list.last = before;
            }
            if list.count == 0 {
                self.present = self.present.without(Kinds::only(kind));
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
