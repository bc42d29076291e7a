//! Entities far from the camera. They are filed by the square that they lie in, and only looked at when the region
//! around the camera takes in a new square.

use megadrive_math::__private::Edges;
use megadrive_math::Point;

use super::slots::{Slot, Slots};
use crate::entity::{Status, duties};
use crate::{Camera, Entity};

/// A square is this power of 2 a side.
const SHIFT: u32 = 6;
const SIDE: i16 = 1 << SHIFT;
/// How many entities are checked for their distance from the camera in every other step.
const CHECKS: u16 = 8;

pub(crate) struct Sleepers {
    /// The first sleeper of each square. The table repeats every 16 squares.
    squares: [[Option<Slot>; 16]; 16],
    /// The first and the last squares of the region, once there is one. No sleeper is in it.
    region: Option<Edges>,
    /// The same in pixels.
    corner: Point,
    size: Point,
    /// The corners of the view for which it stays the same: the first, and how many there are each way.
    first_view: Point,
    views: Point,
    /// Where in the list of those awake the next step checks distances.
    next_to_check: u16,
}

impl Sleepers {
    pub const fn new() -> Self {
        Self {
            squares: [[None; 16]; 16],
            region: None,
            corner: Point::ZERO,
            size: Point::ZERO,
            first_view: Point::ZERO,
            views: Point::ZERO,
            next_to_check: 0,
        }
    }

    #[inline(always)]
    pub fn is_near(&self, place: Point) -> bool {
        (place.x.wrapping_sub(self.corner.x) as u16) < self.size.x as u16
            && (place.y.wrapping_sub(self.corner.y) as u16) < self.size.y as u16
    }

    /// Has the next step put an entity to sleep, if it is far away and may.
    #[inline(always)]
    pub fn check<D>(&self, entity: &mut Entity<D>) {
        if !self.is_near(entity.pixel()) {
            entity.duties |= duties::UNSETTLED;
        }
    }

    /// Sees whether a few have strayed far from the camera. All get their turn.
    #[inline(never)]
    pub fn check_some<D, const N: usize>(&mut self, slots: &mut Slots<D, N>) {
        let (count, first) = (slots.awake.len() as u16, self.next_to_check);
        let left = count.saturating_sub(first);
        self.next_to_check = if left > CHECKS { first + CHECKS } else { 0 };
        let mut next = slots.awake.as_ptr().wrapping_add(first.into());
        for _ in 0..left.min(CHECKS) {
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
        let place = entity.pixel();
        entity.figure.previous = place;
        entity.duties |= entity.blueprint.duties & (duties::STEERED | duties::MAY_COAST);
        entity.doubt_footing();
        entity.shelve(Status::Asleep, self.first(place.x >> SHIFT, place.y >> SHIFT).replace(slot));
    }

    /// Wakes one sleeper, wherever it is.
    #[cold]
    pub fn wake<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, slot: Slot) {
        slots.entities.get_mut(slot).duties |= duties::UNSETTLED;
        let place = slots.entities.get(slot).pixel();
        self.wake_in(slots, place.x >> SHIFT, place.y >> SHIFT, Some(slot));
    }

    /// Moves the region along with the camera.
    #[inline(always)]
    pub fn follow<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, camera: &mut Camera) {
        let from_first = camera.corners().1.wrapping_sub(self.first_view);
        if from_first.x as u16 >= self.views.x as u16 || from_first.y as u16 >= self.views.y as u16 || !camera.is_noted
        {
            self.look_again(slots, camera);
        }
    }

    #[cold]
    pub fn look_again<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, camera: &mut Camera) {
        let (corner, size, margin) = (camera.corners().1, camera.size(), camera.wake_margin());
        let leeway = |at: i16, size: i16| {
            let [low, high] =
                [at.wrapping_sub(margin), at.wrapping_add(size + margin - 1)].map(|edge| edge & (SIDE - 1));
            (at.wrapping_sub(low.min(high)), SIDE - (low - high).abs())
        };
        (self.first_view.x, self.views.x) = leeway(corner.x, size.x);
        (self.first_view.y, self.views.y) = leeway(corner.y, size.y);
        camera.is_noted = true;
        let region = Edges {
            left: corner.x.saturating_sub(margin) >> SHIFT,
            top: corner.y.saturating_sub(margin) >> SHIFT,
            right: corner.x.saturating_add(size.x + margin - 1) >> SHIFT,
            bottom: corner.y.saturating_add(size.y + margin - 1) >> SHIFT,
        };
        if self.region != Some(region) {
            self.move_to(slots, region);
        }
    }

    #[cold]
    fn move_to<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, new: Edges) {
        let old = self.region.replace(new);
        self.corner = Point::new(new.left << SHIFT, new.top << SHIFT);
        self.size = Point::new((new.right - new.left + 1) << SHIFT, (new.bottom - new.top + 1) << SHIFT);
        // While the camera only scrolls, those that it leaves behind can doze off a few at a time.
        if old.is_none_or(|old| old.left.abs_diff(new.left) > 1 || old.top.abs_diff(new.top) > 1) {
            slots.listed_mut().for_each(|entity| self.check(entity));
        }
        let mut wake = |squares: Edges| {
            if squares.left <= squares.right && squares.top <= squares.bottom {
                self.wake_all(slots, &squares);
            }
        };
        let Some(kept) = old.filter(|old| old.overlaps(&new)).map(|old| old.common(&new)) else { return wake(new) };
        wake(Edges { right: kept.left - 1, ..new });
        wake(Edges { left: kept.right + 1, ..new });
        wake(Edges { top: new.top, bottom: kept.top - 1, ..kept });
        wake(Edges { top: kept.bottom + 1, bottom: new.bottom, ..kept });
    }

    #[inline(never)]
    fn wake_all<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, squares: &Edges) {
        for column in squares.left..squares.right + 1 {
            for row in squares.top..squares.bottom + 1 {
                if self.first(column, row).is_some() {
                    self.wake_in(slots, column, row, None);
                }
            }
        }
    }

    /// Wakes the chosen sleeper of a square's list, or else all that are in the region.
    #[inline(never)]
    fn wake_in<D, const N: usize>(&mut self, slots: &mut Slots<D, N>, column: i16, row: i16, chosen: Option<Slot>) {
        let (mut next, mut kept) = (self.first(column, row).take(), None);
        while let Some(slot) = next {
            let entity = slots.entities.get_mut(slot);
            next = entity.next();
            if chosen.map_or_else(|| self.is_near(entity.pixel()), |chosen| chosen == slot) {
                slots.list(slot);
                // The game may be walking the list when it wakes one.
                if chosen.is_some() { slots.is_unsorted = true } else { slots.sort_last() }
            } else {
                entity.shelve(Status::Asleep, kept.replace(slot));
            }
        }
        *self.first(column, row) = kept;
    }
}
