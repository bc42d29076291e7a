//! Entities far from the camera. They are filed by the square that they lie in, and only looked at when the region
//! around the camera takes in a new square.
//!
//! Waking is dear, and a scroll takes in a whole line of squares at once. So their sleepers queue, and wake one by one
//! unless they come within the camera's margin first.

use megadrive_math::Point;

use super::slots::{Entities, Slot, Slots};
use crate::entity::{Status, duties};
use crate::{Camera, Entity};

/// A square is this power of 2 a side.
const SHIFT: u32 = 6;
const SIDE: i16 = 1 << SHIFT;
/// How many entities are checked for their distance from the camera in every other step.
const CHECKS: u16 = 8;

/// Pixels of the world. One comparison tests both ends of a side.
#[derive(Clone, Copy)]
struct Area {
    corner: Point,
    size: Point,
}

impl Area {
    #[inline(always)]
    fn holds(&self, place: Point) -> bool {
        (place.x.wrapping_sub(self.corner.x) as u16) < self.size.x as u16
            && (place.y.wrapping_sub(self.corner.y) as u16) < self.size.y as u16
    }
}

pub(crate) struct Sleepers {
    /// The first sleeper of each square. The table repeats every 16 squares.
    squares: [[Option<Slot>; 16]; 16],
    /// The first of the sleepers that the region has taken in. No other is in it.
    queue: Option<Slot>,
    /// Whether the first in the queue wakes in the next step, as it does in every other.
    is_due: bool,
    /// Whole squares, or nothing before the first step.
    region: Area,
    /// The corners of the view for which it stays the same: the first, and how many there are each way.
    first_view: Point,
    views: Point,
    /// How many at the start of the list of those awake have yet to have their distances checked.
    unchecked: u16,
}

impl Sleepers {
    pub const fn new() -> Self {
        Self {
            squares: [[None; 16]; 16],
            queue: None,
            is_due: false,
            region: Area { corner: Point::ZERO, size: Point::ZERO },
            first_view: Point::ZERO,
            views: Point::ZERO,
            unchecked: 0,
        }
    }

    #[inline(always)]
    pub fn is_near(&self, place: Point) -> bool {
        self.region.holds(place)
    }

    /// Has the next step put an entity to sleep, if it is far away and may.
    #[inline(always)]
    pub fn check<D>(&self, entity: &mut Entity<D>) {
        if !self.is_near(entity.pixel()) {
            entity.duties |= duties::UNSETTLED;
        }
    }

    /// Sees whether a few have strayed far from the camera. It works back through the list, so that none misses its
    /// turn by moving up as others leave.
    #[inline(never)]
    pub fn check_some<D, const N: usize>(&mut self, slots: &mut Slots<D, N>) {
        let count = slots.awake.len() as u16;
        let end = if self.unchecked.wrapping_sub(1) < count { self.unchecked } else { count };
        self.unchecked = end.saturating_sub(CHECKS);
        let mut next = slots.awake.as_ptr().wrapping_add(self.unchecked.into());
        for _ in 0..end - self.unchecked {
            // SAFETY: so many are left in the list. A count of words makes a quicker loop than a slice's.
            self.check(slots.entities.get_mut(unsafe { *next }));
            next = next.wrapping_add(1);
        }
    }

    #[inline(always)]
    fn first(&mut self, column: i16, row: i16) -> &mut Option<Slot> {
        &mut self.squares[column as usize & 15][row as usize & 15]
    }

    /// Puts an entity that is in no list to sleep.
    pub fn add<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, slot: Slot) {
        let entity = slots.entities.get_mut(slot);
        entity.figure.previous = entity.pixel();
        entity.duties |= entity.blueprint.duties & (duties::STEERED | duties::MAY_COAST);
        entity.doubt_footing();
        self.file(entity, slot);
    }

    #[inline(always)]
    fn file<D>(&mut self, entity: &mut Entity<D>, slot: Slot) {
        let place = entity.pixel();
        entity.shelve(Status::Asleep, self.first(place.x >> SHIFT, place.y >> SHIFT).replace(slot));
    }

    /// Wakes one sleeper, wherever it is.
    #[cold]
    pub fn wake<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, slot: Slot) {
        let entity = slots.entities.get_mut(slot);
        entity.duties |= duties::UNSETTLED;
        let (place, next, base) = (entity.pixel(), entity.next(), slots.entities.base_mut());
        for mut link in [&raw mut *self.first(place.x >> SHIFT, place.y >> SHIFT), &raw mut self.queue] {
            // SAFETY: each link is a list's start or a sleeper's, and no reference to an entity is alive.
            unsafe {
                while let Some(other) = *link {
                    if other == slot {
                        *link = next;
                    } else {
                        link = &raw mut (*Entities::<D, N>::locate(base, other)).next_of_kind;
                    }
                }
            }
        }
        slots.list(slot);
        // The game may be walking the list, so it is sorted later.
        slots.is_unsorted = true;
    }

    /// Moves the region along with the camera, and wakes those whose turn has come.
    #[inline(always)]
    pub fn follow<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, camera: &mut Camera) {
        let from_first = camera.corners().1.wrapping_sub(self.first_view);
        if from_first.x as u16 >= self.views.x as u16 || from_first.y as u16 >= self.views.y as u16 || !camera.is_noted
        {
            self.look_again(slots, camera);
        } else if self.queue.is_some() {
            self.serve_queue(slots, camera, false);
        }
    }

    /// Wakes all that are waiting for their turn.
    #[inline(always)]
    pub fn wake_queue<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, camera: &Camera) {
        self.serve_queue(slots, camera, true);
    }

    #[cold]
    #[inline(never)]
    pub fn look_again<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, camera: &mut Camera) {
        let (corner, close, old) = (camera.corners().1, close_to(camera), self.region);
        let axis = |view: i16, first: i16, size: i16| {
            let (low, high) = (first & (SIDE - 1), first.wrapping_add(size - 1) & (SIDE - 1));
            (first - low, size + low + (SIDE - 1 - high), view.wrapping_sub(low.min(high)), SIDE - (low - high).abs())
        };
        let new = &mut self.region;
        (new.corner.x, new.size.x, self.first_view.x, self.views.x) = axis(corner.x, close.corner.x, close.size.x);
        (new.corner.y, new.size.y, self.first_view.y, self.views.y) = axis(corner.y, close.corner.y, close.size.y);
        camera.is_noted = true;

        // How far each side of the region has moved outwards.
        let Area { corner, size } = self.region;
        let before = old.corner.wrapping_sub(corner);
        let after = (size - old.size).wrapping_sub(before);
        let is_slight = |by: i16| by.wrapping_add(SIDE) as u16 <= 2 * SIDE as u16;
        let scrolls = old.size.x != 0 && [before.x, before.y, after.x, after.y].into_iter().all(is_slight);
        let (first, count) = (corner >> SHIFT, size >> SHIFT);
        if scrolls {
            // Those that it leaves behind can doze off a few at a time.
            if before.x > 0 {
                self.take_in(slots, first, Point::new(1, count.y));
            }
            if after.x > 0 {
                self.take_in(slots, Point::new(first.x + count.x - 1, first.y), Point::new(1, count.y));
            }
            if before.y > 0 {
                self.take_in(slots, first, Point::new(count.x, 1));
            }
            if after.y > 0 {
                self.take_in(slots, Point::new(first.x, first.y + count.y - 1), Point::new(count.x, 1));
            }
        } else {
            slots.listed_mut().for_each(|entity| self.check(entity));
            self.take_in(slots, first, count);
        }
        // This step has had work enough.
        self.is_due = false;
        if self.queue.is_some() {
            self.serve_queue(slots, camera, !scrolls);
        }
    }

    /// Queues the sleepers of some squares. Their lists also have those of far squares, which stay.
    #[inline(never)]
    fn take_in<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, first: Point, count: Point) {
        for column in first.x..first.x + count.x {
            for row in first.y..first.y + count.y {
                if self.first(column, row).is_some() {
                    let (region, queue) = (self.region, self.queue);
                    self.queue = move_those_in(region, &mut slots.entities, self.first(column, row), queue);
                }
            }
        }
    }

    /// Wakes all in the queue, or else those within the camera's margin and the one whose turn it is.
    #[inline(never)]
    fn serve_queue<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, camera: &Camera, wakes_all: bool) {
        let mut next = match wakes_all {
            true => self.queue.take(),
            false => move_those_in(close_to(camera), &mut slots.entities, &mut self.queue, None),
        };
        if self.is_due
            && next.is_none()
            && let Some(first) = self.queue
        {
            (next, self.queue) = (self.queue, slots.entities.get_mut(first).next_of_kind.take());
        }
        self.is_due = next.is_none();
        while let Some(slot) = next {
            let entity = slots.entities.get_mut(slot);
            next = entity.next();
            if self.is_near(entity.pixel()) {
                slots.list(slot);
                slots.sort_last();
            } else {
                // The camera has turned back.
                self.file(entity, slot);
            }
        }
    }
}

/// The view and its margin, in which no entity sleeps.
#[inline(always)]
fn close_to(camera: &Camera) -> Area {
    let margin = Point::new(camera.wake_margin(), camera.wake_margin());
    Area { corner: camera.corners().1.wrapping_sub(margin), size: camera.size() + margin + margin }
}

/// Moves the sleepers that lie in an area from one list to the front of another, and returns the new start of that.
#[inline(never)]
fn move_those_in<D, const N: usize>(
    area: Area,
    entities: &mut Entities<D, N>,
    from: &mut Option<Slot>,
    mut to: Option<Slot>,
) -> Option<Slot> {
    let (base, mut link) = (entities.base_mut(), core::ptr::from_mut(from));
    // SAFETY: each link is the list's start or a sleeper's, and no reference to an entity is alive.
    unsafe {
        while let Some(slot) = *link {
            let entity = Entities::<D, N>::locate(base, slot);
            let (place, own_link) = ((*entity).pixel(), &raw mut (*entity).next_of_kind);
            if area.holds(place) {
                *link = own_link.replace(to.replace(slot));
            } else {
                link = own_link;
            }
        }
    }
    to
}
