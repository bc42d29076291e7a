//! Whether two entities hit each other, which is the narrow phase, and what they do about it.

use megadrive_math::__private::Edges;
use megadrive_math::{Collide, Contact, Point};

use super::sweeping::Crossing;
use crate::entity::{Actions, Hitbox, Simple};
use crate::event::Events;
use crate::linking::{CLOSE_TESTS, OTHER_SHAPES};
use crate::world::step::Surroundings;
use crate::{Cause, Entity, Event, Handle, OnHit};

/// The test for shapes that come in pieces: polygons, polylines and ellipses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PieceTest(fn(&Entity, &Entity, Point) -> bool);

impl PieceTest {
    pub const CODE: Self = Self(Entity::hits_by_pieces);
}

/// Whether neither of two entities has a weapon or gives way, so that one test does for both. Most are so.
#[inline(always)]
pub(super) fn are_plain(first: &Entity, second: &Entity) -> bool {
    !CLOSE_TESTS.has_arisen() || first.blueprint.is_plain && second.blueprint.is_plain
}

/// Two plain entities, and the boxes around their colliders in the world.
pub(super) struct PlainPair<'a> {
    pub entities: [&'a Entity; 2],
    pub boxes: [Edges; 2],
    are_boxes: bool,
}

impl<'a> PlainPair<'a> {
    /// There is none if either has nothing to hit at present.
    #[inline(always)]
    pub fn of(first: &'a Entity, second: &'a Entity) -> Option<Self> {
        #[inline(never)]
        fn place(entity: &Entity) -> Option<Hitbox> {
            entity.collider().map(|hitbox| Hitbox { edges: hitbox.edges.moved(entity.pixel()), ..hitbox })
        }
        let (own, others) = (place(first)?, place(second)?);
        Some(Self {
            entities: [first, second],
            boxes: [own.edges, others.edges],
            are_boxes: own.is_exact && others.is_exact,
        })
    }

    /// Whether their shapes would touch with the first so far back, given that their boxes would.
    #[inline(always)]
    pub fn shapes_touch(&self, back: Point) -> bool {
        let ([first, second], [own, others]) = (self.entities, self.boxes);
        !OTHER_SHAPES.has_arisen() || self.are_boxes || first.hits_exactly(second, back, &[own.moved(-back), others])
    }
}

/// Lets two plain entities that touch act on each other.
#[inline(always)]
pub(super) fn meet_plainly(first: &mut Entity, second: &mut Entity, is_fleeting: bool, events: &mut Events) {
    let (own, others) = (first.blueprint, second.blueprint);
    act(first, second, own.actions_on(others), others.actions_on(own), is_fleeting, events);
}

/// Carries out what two entities that touch do to each other, all but giving way. It returns false if that must wait.
/// `is_fleeting` says that they may not touch in the next step.
#[inline(never)]
fn act(
    first: &mut Entity,
    second: &mut Entity,
    forth: Actions,
    back: Actions,
    is_fleeting: bool,
    events: &mut Events,
) -> bool {
    #[inline(never)]
    fn report_touch(events: &mut Events, entity: Handle, other: Handle) {
        events.push_repeating(Event::Hit { entity, other });
    }
    #[inline(never)]
    fn act_once(own: &mut Entity, other: &mut Entity, actions: Actions, events: &mut Events) {
        if actions.has(OnHit::Report) {
            events.push(Event::Hit { entity: own.handle, other: other.handle });
        }
        if actions.has(OnHit::DespawnOther) {
            other.leave(Cause::Hit, events);
        }
        if actions.has(OnHit::Despawn) {
            own.leave(Cause::Hit, events);
        }
    }
    let either = forth.union(back);
    if !(is_fleeting || either.has(OnHit::Despawn) || either.has(OnHit::DespawnOther)) {
        if forth.has(OnHit::Report) {
            report_touch(events, first.handle, second.handle);
        }
        if back.has(OnHit::Report) {
            report_touch(events, second.handle, first.handle);
        }
    } else if either.has(OnHit::Report) && !events.reserve(4) {
        // A game may count on the report, so nothing happens until that finds room.
        return false;
    } else {
        act_once(first, second, forth, events);
        act_once(second, first, back, events);
    }
    true
}

/// How one entity touches another that it aims at.
#[derive(Clone, Copy)]
pub(super) enum Strike {
    Miss,
    Touch,
    /// It gives way to the other, and this is their deepest contact.
    Contact(Contact),
}

impl Strike {
    #[inline(always)]
    pub fn is_hit(&self) -> bool {
        !matches!(self, Self::Miss)
    }
}

/// One of two entities that may touch, with those of its boxes that matter to the two.
pub(crate) struct Party<'a> {
    pub entity: &'a mut Entity,
    /// What it does to the other.
    actions: Actions,
    /// What it hits the other with, and what the other can hit.
    pub reach: Option<Hitbox>,
    pub collider: Option<Hitbox>,
}

impl<'a> Party<'a> {
    #[inline(always)]
    pub(super) fn pair(first: &'a mut Entity, second: &'a mut Entity) -> (Self, Self) {
        let (forth, back) =
            (first.blueprint.actions_on(second.blueprint), second.blueprint.actions_on(first.blueprint));
        (Self::new(first, forth, back), Self::new(second, back, forth))
    }

    #[inline(never)]
    fn new(entity: &'a mut Entity, actions: Actions, others_actions: Actions) -> Self {
        let (seeks, is_armed) = (actions != Actions::NONE, entity.blueprint.is_armed());
        let collider = if others_actions != Actions::NONE || seeks && !is_armed { entity.collider() } else { None };
        let reach = match seeks {
            true if is_armed => entity.reach(),
            true => collider,
            false => None,
        };
        Self { entity, actions, reach, collider }
    }

    /// How it would touch the other if it were that far back.
    #[inline(never)]
    pub(super) fn strike(&self, other: &Self, back: Point) -> Strike {
        let (Some(reach), Some(target)) = (&self.reach, &other.collider) else { return Strike::Miss };
        let own = reach.edges.moved(self.entity.pixel().wrapping_sub(back));
        let others = target.edges.moved(other.entity.pixel());
        if !own.overlaps(&others) {
            return Strike::Miss;
        }
        let boxes = (reach.is_exact && target.is_exact).then_some([own, others]);
        if let Some(code) = self.entity.blueprint.push_code.filter(|_| self.actions.gives_way()) {
            return (code.contact)(self.entity, other.entity, back, &boxes).map_or(Strike::Miss, Strike::Contact);
        }
        if boxes.is_some() || OTHER_SHAPES.has_arisen() && self.entity.hits_exactly(other.entity, back, &[own, others])
        {
            Strike::Touch
        } else {
            Strike::Miss
        }
    }

    /// Lets the two act on each other: where they are, or where their paths crossed. Both are judged before either
    /// acts, so two that despawn each other both go.
    #[inline(never)]
    pub(super) fn meet(&mut self, other: &mut Self, crossing: Option<&Crossing>, around: &mut Surroundings<'_>) {
        let overshoot = crossing.map_or(Point::ZERO, |crossing| crossing.overshoot);
        let (forth, back) = (self.strike(other, overshoot), other.strike(self, -overshoot));
        if !forth.is_hit() && !back.is_hit() {
            return;
        }
        let actions = |party: &Self, strike: &Strike| if strike.is_hit() { party.actions } else { Actions::NONE };
        let (own, others) = (actions(self, &forth), actions(other, &back));
        if act(self.entity, other.entity, own, others, crossing.is_some_and(|crossing| crossing.is_new), around.events)
            && let Some(code) = self.entity.blueprint.push_code.or(other.entity.blueprint.push_code)
        {
            (code.part)(self, other, &[forth, back], overshoot, around);
        }
    }

    pub(super) fn bounces(&self) -> bool {
        self.actions.has(OnHit::Bounce)
    }
}

impl Entity {
    /// For shapes that are not both boxes, when it is that far back. `boxes` are around the two, and touch.
    #[inline(never)]
    fn hits_exactly(&self, other: &Self, back: Point, boxes: &[Edges; 2]) -> bool {
        let own = self.blueprint.striking_form().simple(&self.figure, boxes[0]);
        match own.zip(other.blueprint.form.simple(&other.figure, boxes[1])) {
            Some((Simple::Box(_), Simple::Box(_))) => true,
            Some((Simple::Circle(circle), Simple::Box(area)) | (Simple::Box(area), Simple::Circle(circle))) => {
                circle.hits(&area)
            }
            Some((Simple::Circle(first), Simple::Circle(second))) => first.hits(&second),
            None => {
                let test = self.blueprint.piece_test.or(other.blueprint.piece_test);
                (test.expect("a sheet's colliders are boxes or circles").0)(self, other, back)
            }
        }
    }

    fn hits_by_pieces(&self, other: &Self, back: Point) -> bool {
        for piece in self.blueprint.striking_form().pieces(&self.figure) {
            let piece = piece.translated(-back.x, -back.y);
            for obstacle in other.blueprint.form.pieces(&other.figure) {
                if piece.hits(&obstacle) {
                    return true;
                }
            }
        }
        false
    }
}
