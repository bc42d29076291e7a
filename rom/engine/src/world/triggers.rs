//! Which bodies are in which triggers, and what those do to them.

use mega_formats::{Terrain, Trigger};
use megadrive_math::__private::Edges;

use super::step::Surroundings;
use crate::entity::{FULL_PACE, flags};
use crate::event::RESERVE;
use crate::figure::storey_of;
use crate::{Entity, Event};

/// The code for an entity that obeys triggers.
#[derive(Debug)]
pub(crate) struct TriggerCode {
    /// Applies the triggers that it is in, and sends its events about them.
    pub check: fn(&mut Entity, &mut Surroundings<'_>),
    /// Has it leave them all, and says whether the events found room.
    pub leave_all: fn(&mut Entity, &mut Surroundings<'_>) -> bool,
}

impl TriggerCode {
    pub const ALL: Self = Self { check: Entity::check_triggers, leave_all: Entity::leave_triggers };
}

/// A body on a storey. Two of these tell which triggers were entered and left, so no list of visits is kept.
#[derive(Clone, Copy)]
struct Visitor {
    body: Edges,
    storey: u8,
    /// The trigger that it is in, if it is known to be in just one. That spares a second search.
    only: Option<&'static Trigger>,
}

/// The triggers that a body may be in, by their indices.
#[inline(always)]
fn near(terrain: &Terrain, body: &Edges) -> &'static [u16] {
    const SHIFT: u16 = Terrain::TRIGGER_SHIFT;
    let (width, left, top) = (terrain.level.map.width, body.left as u16, body.top as u16);
    let is_small = |first: i16, last: i16| last.wrapping_sub(first) < Terrain::TRIGGER_REACH;
    let is_indexed = left < width && is_small(body.left, body.right) && is_small(body.top, body.bottom);
    let columns = (width + (1 << SHIFT) - 1) >> SHIFT;
    let square = u32::from(top >> SHIFT) * u32::from(columns) + u32::from(left >> SHIFT);
    let set = terrain.trigger_squares.get(square as usize).filter(|_| is_indexed).map_or(0, |&set| usize::from(set));
    terrain.trigger_sets.get(set).copied().unwrap_or(&[])
}

/// A body touches no trigger's bounds until it has gone that far across or down.
#[inline(always)]
fn clearance(terrain: &Terrain, body: &Edges) -> u8 {
    const SIDE: i16 = 1 << Terrain::TRIGGER_SHIFT;
    let in_square = |at: i16| ((at & (SIDE - 1)) + 1).min(SIDE - (at & (SIDE - 1)));
    let mut least = in_square(body.left).min(in_square(body.top));
    for trigger in near(terrain, body).iter().filter_map(|&index| terrain.triggers.get(usize::from(index))) {
        let gap = |low: i16, high: i16, start: i16, size: i16| {
            start.saturating_sub(high).saturating_sub(1).max(low.saturating_sub(start.wrapping_add(size)))
        };
        let bounds = &trigger.bounds;
        let across = gap(body.left, body.right, bounds.x, bounds.width);
        if across < least {
            least = least.min(across.max(gap(body.top, body.bottom, bounds.y, bounds.height)));
        }
    }
    least.max(0) as u8
}

/// Whether a body that touches a trigger's bounds has any of its pixels, or is next to one.
#[inline(never)]
fn holds_exactly(trigger: &Trigger, body: &Edges) -> bool {
    let start = |row: i16| {
        let row = usize::from(row.wrapping_sub(trigger.bounds.y).max(0) as u16);
        trigger.rows.get(row).map_or(trigger.spans.len(), |&start| start.into())
    };
    let spans = trigger.spans.get(start(body.top - 1)..start(body.bottom + 2)).unwrap_or(&[]);
    spans.iter().any(|&[first, last]| first <= body.right + 1 && body.left - 1 <= last)
}

impl Visitor {
    #[inline(always)]
    fn is_in(&self, trigger: &Trigger) -> bool {
        let (body, bounds) = (&self.body, &trigger.bounds);
        // Edges that touch count, and the body's last pixels end one further on.
        bounds.x.wrapping_sub(1) <= body.right
            && body.left <= bounds.x.wrapping_add(bounds.width)
            && bounds.y.wrapping_sub(1) <= body.bottom
            && body.top <= bounds.y.wrapping_add(bounds.height)
            && trigger.storeys[0] <= self.storey
            && self.storey <= trigger.storeys[1]
            && (trigger.rows.is_empty() || holds_exactly(trigger, body))
    }

    /// Calls `visit` with each trigger that it is in, in the editor's order.
    #[inline(never)]
    fn for_each_trigger(&self, terrain: &'static Terrain, visit: &mut dyn FnMut(&'static Trigger)) {
        for &index in near(terrain, &self.body) {
            let trigger = &terrain.triggers[usize::from(index)];
            if self.is_in(trigger) {
                visit(trigger);
            }
        }
    }
}

#[inline(never)]
fn is_in(visitor: &Option<Visitor>, trigger: &Trigger) -> bool {
    visitor.as_ref().is_some_and(|visitor| visitor.is_in(trigger))
}

impl Entity {
    /// Where several triggers set the same thing, the last in the editor wins.
    fn check_triggers(&mut self, around: &mut Surroundings<'_>) {
        let moved = self.pixel().wrapping_sub(self.course.visit().place);
        let clearance = u16::from(self.course.visit().note);
        if self.has(flags::IN_TRIGGER) || moved.x.unsigned_abs() >= clearance || moved.y.unsigned_abs() >= clearance {
            self.look_for_triggers(around);
        }
    }

    #[inline(never)]
    fn look_for_triggers(&mut self, around: &mut Surroundings<'_>) {
        let Some(terrain) = around.walls.terrain() else { return };
        let now = Visitor { body: self.blueprint.body.moved(self.pixel()), storey: self.figure.storey(), only: None };
        self.course.visit_mut().pace = FULL_PACE;
        if !self.has(flags::IN_TRIGGER) {
            self.note_visit(clearance(terrain, &now.body));
            if self.course.visit().note != 0 {
                return;
            }
        }
        self.visit_triggers(around, terrain, now);
    }

    #[inline(never)]
    fn visit_triggers(&mut self, around: &mut Surroundings<'_>, terrain: &'static Terrain, now: Visitor) {
        let (mut is_in_any, mut only) = (false, None);
        now.for_each_trigger(terrain, &mut |trigger| {
            (only, is_in_any) = ((!is_in_any).then_some(trigger), true);
            self.obey(terrain, trigger, &now.body);
        });
        if self.blueprint.reports_triggers && (is_in_any || self.has(flags::IN_TRIGGER)) {
            self.report_triggers(around, is_in_any.then_some(Visitor { only, ..now }));
        }
    }

    #[inline(always)]
    fn note_visit(&mut self, note: u8) {
        let (place, visit) = (self.pixel(), self.course.visit_mut());
        (visit.place, visit.note) = (place, note);
    }

    fn leave_triggers(&mut self, around: &mut Surroundings<'_>) -> bool {
        self.report_triggers(around, None)
    }

    #[inline(always)]
    fn obey(&mut self, terrain: &Terrain, trigger: &Trigger, body: &Edges) {
        self.course.visit_mut().pace = trigger.speed.unwrap_or(self.course.visit().pace);
        let (Some([first, second]), bounds) = (trigger.z, trigger.bounds) else { return };
        let (start, end, size) = if trigger.climbs_across {
            (body.left.wrapping_sub(bounds.x), body.right.wrapping_sub(bounds.x), bounds.width)
        } else {
            (body.top.wrapping_sub(bounds.y), body.bottom.wrapping_sub(bounds.y), bounds.height)
        };
        let z = if i32::from(start) + i32::from(end) < i32::from(size) { first } else { second };
        if z != self.figure.z {
            self.figure.z = z;
            self.figure.set_storey(storey_of(z, Some(terrain)));
            self.doubt_footing();
        }
    }

    /// Sends each leaving, and then each entering or staying. If they find no room it sends none, and returns false.
    #[inline(never)]
    fn report_triggers(&mut self, around: &mut Surroundings<'_>, now: Option<Visitor>) -> bool {
        let (Some(terrain), events, entity) = (around.walls.terrain(), &mut *around.events, self.handle) else {
            return true;
        };
        let body = self.blueprint.body.moved(self.course.visit().place);
        let before =
            self.has(flags::IN_TRIGGER).then_some(Visitor { body, storey: self.course.visit().note, only: None });
        let for_each = |visitor: &Option<Visitor>, visit: &mut dyn FnMut(&'static Trigger)| match visitor {
            Some(Visitor { only: Some(trigger), .. }) => visit(trigger),
            Some(visitor) => visitor.for_each_trigger(terrain, visit),
            None => {}
        };
        if !events.has_room(RESERVE) {
            let mut changes = 0;
            for_each(&before, &mut |trigger| changes += usize::from(!is_in(&now, trigger)));
            for_each(&now, &mut |trigger| changes += usize::from(!is_in(&before, trigger)));
            if !events.reserve(changes.min(RESERVE)) {
                return false;
            }
        }
        for_each(&before, &mut |trigger| {
            if !is_in(&now, trigger) {
                events.push(Event::Leave { entity, trigger: trigger.object });
            }
        });
        for_each(&now, &mut |trigger| match is_in(&before, trigger) {
            true => events.push_repeating(Event::Stay { entity, trigger: trigger.object }),
            false => events.push(Event::Enter { entity, trigger: trigger.object }),
        });
        (self.flags, self.course.visit_mut().note) = (self.flags & !flags::IN_TRIGGER, 0);
        if let Some(now) = now {
            self.note_visit(now.storey);
            self.flags |= flags::IN_TRIGGER;
        }
        true
    }
}
