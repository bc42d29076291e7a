//! Hits along the path of an entity that moves further than its own size in a step.
//!
//! Such a pair is walked along its relative path, a pixel at a time, to the first place where it touches. These
//! crossings are then taken in order of time, so a shot that is used up stops at the nearest thing in its way.

use megadrive_math::__private::Edges;
use megadrive_math::Point;

use super::meeting::{Party, PlainPair, are_plain, meet_plainly};
use super::range_between;
use crate::figure::Figure;
use crate::linking::CLOSE_TESTS;
use crate::world::slots::{Entities, Slot};
use crate::world::step::Surroundings;

/// Where two entities first touch in a step.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// How much of the step was then still to come, in 256ths.
    time_left: u8,
    /// Whether they were apart when the step began.
    pub is_new: bool,
    /// How much further the first has gone since, relative to the second.
    pub overshoot: Point,
}

impl Figure {
    /// Whether it has moved so far that a box of its own has left a gap behind.
    #[inline(always)]
    pub(in crate::world) fn outruns(&self, edges: &Edges) -> bool {
        let moved = self.displacement();
        moved.x.unsigned_abs() > edges.right.wrapping_sub(edges.left).wrapping_add(1) as u16
            || moved.y.unsigned_abs() > edges.bottom.wrapping_sub(edges.top).wrapping_add(1) as u16
    }

    /// The area around a box of its own, where it is now and where it was a step ago.
    #[inline(always)]
    pub(in crate::world) fn swept(&self, edges: &Edges) -> Edges {
        let span = |now: i16, before: i16, low: i16, high: i16| {
            let (least, most) = if now < before { (now, before) } else { (before, now) };
            (least.wrapping_add(low), most.wrapping_add(high))
        };
        let (left, right) = span(self.x.pixel(), self.previous.x, edges.left, edges.right);
        let (top, bottom) = span(self.y.pixel(), self.previous.y, edges.top, edges.bottom);
        Edges { left, top, right, bottom }
    }

    /// Puts it back to where it was with that many 256ths of the step still to come.
    #[inline(never)]
    fn rewind(&mut self, time_left: u8) {
        let back = |moved: i16| ((i32::from(moved) * i32::from(time_left) + 128) >> 8) as i16;
        let moved = self.displacement();
        self.move_by(-Point::new(back(moved.x), back(moved.y)));
    }
}

/// One axis of a line, as Bresenham's algorithm walks it from its far end to 0.
struct Countdown {
    left: i16,
    size: u16,
    error: u16,
}

impl Countdown {
    #[inline(always)]
    fn new(left: i16, length: u16) -> Self {
        Self { left, size: left.unsigned_abs(), error: length / 2 }
    }

    #[inline(always)]
    fn next(&mut self, length: u16) -> i16 {
        self.error += self.size;
        if self.error >= length {
            self.error -= length;
            self.left += if self.left < 0 { 1 } else { -1 };
        }
        self.left
    }
}

impl Party<'_> {
    #[inline(never)]
    pub(super) fn is_fast(&self) -> bool {
        self.collider.as_ref().or(self.reach.as_ref()).is_some_and(|it| self.entity.figure.outruns(&it.edges))
    }

    /// The box around all with which it hits or is hit, in the world.
    #[inline(never)]
    fn extent(&self) -> Option<Edges> {
        let mut edges = self.reach.or(self.collider)?.edges;
        self.collider.inspect(|collider| edges.include(&collider.edges));
        Some(edges.moved(self.entity.pixel()))
    }

    /// Whether either would hit the other if this one were that far back.
    #[inline(never)]
    fn touches_from(&self, back: Point, other: &Self) -> bool {
        self.strike(other, back).is_hit() || other.strike(self, -back).is_hit()
    }

    #[inline(never)]
    pub(super) fn first_crossing(&self, other: &Self) -> Option<Crossing> {
        let way = self.entity.figure.displacement().wrapping_sub(other.entity.figure.displacement());
        first_crossing(&self.extent()?, &other.extent()?, way, &|back| self.touches_from(back, other))
    }
}

impl PlainPair<'_> {
    #[inline(never)]
    pub fn first_crossing(&self) -> Option<Crossing> {
        let way = self.entities[0].figure.displacement().wrapping_sub(self.entities[1].figure.displacement());
        first_crossing(&self.boxes[0], &self.boxes[1], way, &|back| self.shapes_touch(back))
    }
}

/// Where two shapes in these boxes first touch, if the first has just gone that `way` relative to the second.
/// `shapes_touch` says whether they would with the first so far back, given that the boxes would.
#[inline(never)]
fn first_crossing(own: &Edges, others: &Edges, way: Point, shapes_touch: &dyn Fn(Point) -> bool) -> Option<Crossing> {
    // The boxes touch while the overshoot is in here.
    let contact = range_between(own, others);
    if !contact.overlaps(&Edges::ZERO.union(Edges::at(way))) {
        return None;
    }
    #[inline(never)]
    fn shapes_meet(contact: &Edges, shapes_touch: &dyn Fn(Point) -> bool, back: Point) -> bool {
        contact.overlaps(&Edges::at(back)) && shapes_touch(back)
    }
    let touches = |back: Point| shapes_meet(&contact, shapes_touch, back);
    let is_new = !touches(way);
    // What starts inside another and heads out of it, like a shot out of its gun, is only tested where it ends.
    let heads_out = || others.rect().center().wrapping_sub(own.rect().center().wrapping_sub(way)).dot(way) <= 0;
    let length = way.x.unsigned_abs().max(way.y.unsigned_abs());
    if length == 0 || !is_new && heads_out() {
        return touches(Point::ZERO).then_some(Crossing { time_left: 0, is_new, overshoot: Point::ZERO });
    }
    let (mut across, mut down) = (Countdown::new(way.x, length), Countdown::new(way.y, length));
    for left in (0..length).rev() {
        let overshoot = Point::new(across.next(length), down.next(length));
        if contact.overlaps(&Edges::at(overshoot)) && touches(overshoot) {
            let time_left = ((u32::from(left) << 8) / u32::from(length)) as u8;
            return Some(Crossing { time_left, is_new, overshoot });
        }
    }
    (!is_new).then_some(Crossing { time_left: u8::MAX, is_new, overshoot: way })
}

/// The crossings that have been found in a step, latest first.
pub(super) struct Crossings(heapless::Vec<([Slot; 2], Crossing), 16, u8>);

impl Crossings {
    pub const fn new() -> Self {
        Self(heapless::Vec::new())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Notes where a pair first touches, and says whether there is room for more.
    #[inline(always)]
    pub fn add(&mut self, pair: [Slot; 2], crossing: Crossing) -> bool {
        _ = self.0.push((pair, crossing));
        let mut unsorted = self.0.as_mut_slice();
        while let [.., before, last] = unsorted
            && before.1.time_left >= last.1.time_left
        {
            core::mem::swap(before, last);
            unsorted.split_off_last_mut();
        }
        !self.0.is_full()
    }

    /// Lets each pair meet, earliest first.
    #[inline(never)]
    pub fn finish<D, const N: usize>(&mut self, entities: &mut Entities<D, N>, around: &mut Surroundings<'_>) {
        while let Some((pair, crossing)) = self.0.pop() {
            let Some([first, second]) = entities.pair(pair[0], pair[1]) else { continue };
            if !first.is_awake() || !second.is_awake() {
                continue;
            }
            // A push may have changed either path.
            let crossing = match (are_plain(first, second), around.has_pushed && CLOSE_TESTS.has_arisen()) {
                (true, true) => PlainPair::of(first, second).and_then(|pair| pair.first_crossing()),
                (false, true) => {
                    let (first, second) = Party::pair(first, second);
                    first.first_crossing(&second)
                }
                (_, false) => Some(crossing),
            };
            let Some(crossing) = crossing else { continue };
            if are_plain(first, second) {
                meet_plainly(first, second, crossing.is_new, around.events);
            } else {
                let (mut first, mut second) = Party::pair(first, second);
                first.meet(&mut second, Some(&crossing), around);
            }
            // What the hit has despawned is left where that happened.
            for entity in [first, second].into_iter().filter(|entity| !entity.is_awake()) {
                entity.figure.rewind(crossing.time_left);
            }
        }
    }
}
