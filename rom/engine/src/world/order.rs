//! Keeping the entities that are awake in the order of drawing. That changes little from step to step, so it is an
//! insertion sort, and the step does it as it goes. Equals never swap.

use super::slots::{Entities, SLOT, Slot, Slots};
use crate::Entity;

/// What has come of an entity's step.
pub(super) enum Outcome {
    /// It has the z-index by which it was put beside its neighbours.
    Moved,
    /// It may belong anywhere.
    Changed,
    /// It is to sleep or be freed.
    Leaves,
}

impl<D, const N: usize> Slots<D, N> {
    /// Calls `visit` with each entity from so many bytes into the list on, and then puts it in order among those before
    /// it. It stops at the first that leaves, and returns how many bytes into the list that is.
    ///
    /// Those that have only moved are in order of z-index already, so most need only their rows compared. If it
    /// `IS_QUICK`, it spends more code on those that have passed a neighbour.
    #[inline(always)]
    pub(super) fn visit_and_sort<const IS_QUICK: bool>(
        &mut self,
        first: u16,
        mut visit: impl FnMut(&mut Entity) -> Outcome,
    ) -> Option<u16> {
        let count = self.awake.len() as u16 - first / SLOT;
        let (base, start) = (self.entities.base_mut(), self.awake.as_mut_ptr());
        let mut next = Self::at(start, first);
        // SAFETY: `next` stays within the list, whose slots are good, and no other reference to an entity is alive.
        unsafe {
            let figure = |place: *mut Slot| &(*Entities::<D, N>::locate(base, *place)).figure;
            let mut row = if first == 0 || count == 0 {
                i16::MAX
            } else if figure(next.sub(1)).z == figure(next).z {
                figure(next.sub(1)).y.pixel()
            } else {
                i16::MIN
            };
            for _ in 0..count {
                let entity = (*Entities::<D, N>::locate(base, *next)).bare_mut();
                next = next.add(1);
                row = match visit(entity) {
                    Outcome::Moved if entity.figure.y.pixel() <= row => entity.figure.y.pixel(),
                    Outcome::Moved => {
                        core::hint::cold_path();
                        if IS_QUICK && row != i16::MIN {
                            Self::overtake(base, start, next, entity.figure.y.pixel(), row)
                        } else {
                            Self::bring_forward(base, start, next)
                        }
                    }
                    Outcome::Changed => {
                        Self::bring_forward(base, start, next);
                        i16::MIN
                    }
                    Outcome::Leaves => return Some(next.byte_offset_from_unsigned(start) as u16 - SLOT),
                };
            }
        }
        None
    }

    /// Moves the entity just before `end` forward to its place. It returns a row at or above which one with no greater
    /// z-index is sure to belong behind all of these.
    ///
    /// # Safety
    /// From `start` up to `end` there must be good slots: at least one.
    #[inline(never)]
    unsafe fn bring_forward(base: *const u8, start: *mut Slot, end: *mut Slot) -> i16 {
        // SAFETY: `hole` stays in the list.
        unsafe {
            let figure = |slot: Slot| &(*Entities::<D, N>::locate(base, slot)).figure;
            let mut hole = end.sub(1);
            let (moving, depth) = (*hole, figure(*hole).depth());
            while hole != start && figure(*hole.sub(1)).depth() < depth {
                *hole = *hole.sub(1);
                hole = hole.sub(1);
            }
            *hole = moving;
            let last = figure(*end.sub(1));
            if last.z == figure(moving).z { last.y.pixel() } else { i16::MIN }
        }
    }

    /// The same, quicker, for one that is below the `row` of the one before it, and has no greater z-index.
    ///
    /// # Safety
    /// From `start` up to `end` there must be good slots: at least two. `y` is the last one's row.
    #[inline(always)]
    unsafe fn overtake(base: *const u8, start: *mut Slot, end: *mut Slot, y: i16, row: i16) -> i16 {
        // SAFETY: `hole` stays in the list.
        unsafe {
            let figure = |slot: Slot| &(*Entities::<D, N>::locate(base, slot)).figure;
            let (moving, mut hole) = (*end.sub(1), end.sub(2));
            let (z, mut passed) = (figure(moving).z, *hole);
            if figure(passed).z != z {
                return y;
            }
            loop {
                *hole.add(1) = passed;
                if hole == start {
                    break;
                }
                passed = *hole.sub(1);
                if figure(passed).y.pixel() >= y || figure(passed).z != z {
                    break;
                }
                core::hint::cold_path();
                hole = hole.sub(1);
            }
            *hole = moving;
            row
        }
    }

    /// Puts all in order, whatever has been done to them.
    #[inline(never)]
    pub fn sort(&mut self) {
        let (base, start) = (self.entities.base_mut(), self.awake.as_mut_ptr());
        let (mut next, mut furthest_back) = (start, (i16::MAX, i16::MAX));
        // SAFETY: `next` stays within the list, whose slots are good.
        unsafe {
            for _ in 0..self.awake.len() as u16 {
                let figure = &(*Entities::<D, N>::locate(base, *next)).figure;
                let (z, row) = (figure.z, figure.y.pixel());
                next = next.add(1);
                if z == furthest_back.0 && row <= furthest_back.1 || z < furthest_back.0 {
                    furthest_back = (z, row);
                } else {
                    core::hint::cold_path();
                    Self::bring_forward(base, start, next);
                }
            }
        }
    }

    /// Puts the last entity of the list in its place.
    #[inline(always)]
    pub fn sort_last(&mut self) {
        if let Some(last) = (self.awake.len() as u16).checked_sub(1) {
            self.put_in_place(last * SLOT);
        }
    }

    /// Puts each entity from an index on in its place.
    #[inline(never)]
    pub fn sort_from(&mut self, first: u16) {
        for index in first..self.awake.len() as u16 {
            self.put_in_place(index * SLOT);
        }
    }

    /// Puts the entity that is so many bytes into the list in its place, which may be far off and so is found by halving.
    #[inline(never)]
    fn put_in_place(&mut self, end: u16) {
        let (list, entities) = (self.awake.as_mut_ptr(), &self.entities);
        // SAFETY: all these places are at most `end`, which is in the list.
        unsafe {
            let moving = *Self::at(list, end);
            let figure = &entities.get(moving).figure;
            let (z, row, mut low, mut high) = (figure.z, figure.y.pixel(), 0, end);
            while low < high {
                let middle = if N < 0x4000 { (low + high) / 2 } else { low.midpoint(high) } & !(SLOT - 1);
                let other = &entities.get(*Self::at(list, middle)).figure;
                if other.z != z {
                    core::hint::cold_path();
                    if other.z > z { low = middle + SLOT } else { high = middle }
                } else if other.y.pixel() >= row {
                    low = middle + SLOT;
                } else {
                    high = middle;
                }
            }
            let place = Self::at(list, low);
            place.cast::<u8>().copy_to(place.add(1).cast(), usize::from(end - low));
            *place = moving;
        }
    }
}
