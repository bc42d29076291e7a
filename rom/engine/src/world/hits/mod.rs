//! Finding the entities that touch: the broad phase.
//!
//! Only kinds that aim at each other are compared, and only by their positions: each kind has bounds that hold the
//! shapes of all its entities. Where either side has few, each of those is tried against the other's list. Otherwise both
//! are [sorted](crowds). A position counts along its whole move, so that fast shots are not missed.

mod crowds;
mod meeting;
mod pushing;
mod sweeping;

pub(crate) use meeting::PieceTest;
use meeting::{Party, PlainPair, are_plain, meet_plainly};
use megadrive_math::__private::Edges;
use megadrive_math::Point;
pub(crate) use pushing::PushCode;
use sweeping::{Crossing, Crossings};

use super::kind_lists::{KindList, KindLists};
use super::slots::{Entities, Slot, Slots};
use super::step::Surroundings;
use crate::Kinds;
use crate::entity::flags;
use crate::figure::Figure;
use crate::linking::OTHER_SHAPES;

/// Sorting two lists pays if each has this many entities, and both together have this many.
const CROWD: u16 = 4;
const TWO_CROWDS: u16 = 14;

#[inline(always)]
pub(super) fn find<D, const N: usize>(slots: &mut Slots<D, N>, around: &mut Surroundings<'_>) {
    let (kinds, entities) = (&mut slots.kinds, &mut slots.entities);
    let mut search = Search { entities, around, sorted: Kinds::NONE, crossings: Crossings::new() };
    let mut unlisted = kinds.unlisted();
    loop {
        unlisted = unlisted.and_then(|seekers| kinds.list_pairs(seekers));
        let mut index = 0;
        while let Some(&[seeker, target]) = kinds.pairs.get(index) {
            search.try_kinds(kinds, seeker, target);
            index += 1;
        }
        if unlisted.is_none() {
            break;
        }
    }
    if !search.crossings.is_empty() {
        search.crossings.finish(search.entities, search.around);
    }
}

/// From the position of an entity of one kind, the positions at which one of another may touch it.
#[inline(always)]
fn range(own: &KindList, others: &KindList) -> Edges {
    range_between(&own.bounds, &others.bounds)
}

/// How far the second box may be moved, and touch the first.
#[inline(always)]
fn range_between(own: &Edges, others: &Edges) -> Edges {
    Edges {
        left: own.left.wrapping_sub(others.right),
        top: own.top.wrapping_sub(others.bottom),
        right: own.right.wrapping_sub(others.left),
        bottom: own.bottom.wrapping_sub(others.top),
    }
}

/// Whether a move along one axis touches a span.
#[inline(always)]
fn reaches(now: i16, before: &i16, low: i16, high: i16) -> bool {
    if now > high { *before <= high } else { now >= low || *before >= low }
}

/// Whether the box around a figure's move touches an area.
#[inline(always)]
fn passes_through(figure: &Figure, area: &Edges) -> bool {
    reaches(figure.x.pixel(), &figure.previous.x, area.left, area.right)
        && reaches(figure.y.pixel(), &figure.previous.y, area.top, area.bottom)
}

struct Search<'a, 'b, D, const N: usize> {
    entities: &'a mut Entities<D, N>,
    around: &'a mut Surroundings<'b>,
    /// The kinds whose lists have been sorted in this step.
    sorted: Kinds,
    crossings: Crossings,
}

impl<D, const N: usize> Search<'_, '_, D, N> {
    #[inline(always)]
    fn try_kinds(&mut self, kinds: &mut KindLists, seeker: u8, target: u8) {
        let [own, others] = [seeker, target].map(|kind| &kinds.lists[usize::from(kind % 32)]);
        let (few, many) = if own.count <= others.count { (own, others) } else { (others, own) };
        if few.count < CROWD || few.count + many.count < TWO_CROWDS {
            self.try_lists(few, many);
        } else {
            self.try_crowds(kinds, seeker, target);
        }
    }

    /// Tries each entity of the shorter list against the longer.
    #[inline(never)]
    fn try_lists(&mut self, few: &KindList, many: &KindList) {
        let (range, mut next) = (range(few, many), few.first);
        while let Some(slot) = next {
            let entity = self.entities.get(slot);
            next = entity.next_of_kind;
            let (area, mut rest) = (entity.figure.swept(&range), many.first);
            if core::ptr::eq(few, many) {
                rest = next;
            }
            while let Some(other) = self.entities.next_passing(rest, &area) {
                rest = self.entities.get(other).next_of_kind;
                self.try_pair(slot, other);
            }
        }
    }

    /// Takes up two entities that may touch.
    #[inline(never)]
    fn try_pair(&mut self, first: Slot, second: Slot) {
        let slots = [first, second];
        let Some([first, second]) = self.entities.pair(first, second) else { return };
        if !first.is_awake()
            || !second.is_awake()
            || first.figure.storey() != second.figure.storey()
            || (first.flags | second.flags) & flags::GHOST != 0
        {
            return;
        } else if !are_plain(first, second) {
            return self.try_closely(slots);
        }
        if first.is_slow_and_steady() && second.is_slow_and_steady() {
            let (own, others) = (&first.blueprint.hitboxes, &second.blueprint.hitboxes);
            let apart = second.pixel().wrapping_sub(first.pixel());
            if !own.steady(&first.figure).overlaps(&others.steady(&second.figure).moved(apart)) {
                return;
            } else if !OTHER_SHAPES.has_arisen() || own.is_exact && others.is_exact {
                return meet_plainly(first, second, false, self.around.events);
            }
        }
        self.try_plainly(slots);
    }

    #[inline(never)]
    fn try_plainly(&mut self, slots: [Slot; 2]) {
        let Some([first, second]) = self.entities.pair(slots[0], slots[1]) else { return };
        let Some(pair) = PlainPair::of(first, second) else { return };
        let [own, others] = &pair.boxes;
        if first.figure.outruns(own) || second.figure.outruns(others) {
            core::hint::cold_path();
            let crossing = pair.first_crossing();
            self.note(slots, crossing);
        } else if own.overlaps(others) && pair.shapes_touch(Point::ZERO) {
            meet_plainly(first, second, false, self.around.events);
        }
    }

    #[inline(never)]
    fn note(&mut self, slots: [Slot; 2], crossing: Option<Crossing>) {
        if crossing.is_some_and(|crossing| !self.crossings.add(slots, crossing)) {
            self.crossings.finish(self.entities, self.around);
        }
    }

    #[inline(never)]
    fn try_closely(&mut self, slots: [Slot; 2]) {
        let Some([first, second]) = self.entities.pair(slots[0], slots[1]) else { return };
        let (mut first, mut second) = Party::pair(first, second);
        if !first.is_fast() && !second.is_fast() {
            first.meet(&mut second, None, self.around);
        } else {
            let crossing = first.first_crossing(&second);
            self.note(slots, crossing);
        }
    }
}

impl<D, const N: usize> Entities<D, N> {
    /// The first entity of a list whose position passes through an area.
    #[inline(always)]
    fn next_passing(&self, first: Option<Slot>, area: &Edges) -> Option<Slot> {
        let mut next = first;
        loop {
            let entity = self.get(next?);
            if passes_through(&entity.figure, area) {
                core::hint::cold_path();
                return next;
            }
            next = entity.next_of_kind;
        }
    }
}
