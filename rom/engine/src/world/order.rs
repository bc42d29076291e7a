//! Keeping the entities that are awake in the order of drawing. That changes little from step to step, so it is an
//! insertion sort, and the step does it as it goes. Equals never swap.

use super::slots::{Entities, Slot, Slots};

impl<D, const N: usize> Slots<D, N> {
    /// Calls `visit` with each entity from a place in the list on, and then puts it in order among those before it.
    /// It returns the place of the first for which `visit` gives false, or else the list's length.
    #[inline(always)]
    pub fn visit_and_sort(&mut self, first: usize, mut visit: impl FnMut(&mut crate::Entity) -> bool) -> usize {
        let count = self.awake.len();
        if first >= count {
            return count;
        }
        let depth_before = first.checked_sub(1).map(|before| self.entities.get(self.awake[before]).figure.depth());
        let mut furthest_back = depth_before.unwrap_or(i32::MAX);
        let (base, start) = (self.entities.base_mut(), self.awake.as_mut_ptr());
        // SAFETY: `next` stays within the list, whose slots are good, and no other reference to an entity is alive.
        unsafe {
            let mut next = start.add(first);
            for _ in 0..(count - first) as u16 {
                let entity = (*Entities::<D, N>::locate(base, *next)).bare_mut();
                next = next.add(1);
                if !visit(entity) {
                    return next.offset_from_unsigned(start) - 1;
                }
                let depth = entity.figure.depth();
                if depth <= furthest_back {
                    furthest_back = depth;
                } else {
                    core::hint::cold_path();
                    Self::bring_forward(base, start, next.sub(1), depth);
                }
            }
        }
        count
    }

    /// Moves an entity of that depth, which belongs before its neighbour, to its place.
    ///
    /// # Safety
    /// `hole` is its place, and is after `start` in a list of good slots.
    #[inline(never)]
    unsafe fn bring_forward(base: *const u8, start: *mut Slot, mut hole: *mut Slot, depth: i32) {
        // SAFETY: `hole` stays in the list.
        unsafe {
            let moving = *hole;
            loop {
                *hole = *hole.sub(1);
                hole = hole.sub(1);
                if hole == start || (*Entities::<D, N>::locate(base, *hole.sub(1))).figure.depth() >= depth {
                    break;
                }
            }
            *hole = moving;
        }
    }

    #[inline(never)]
    pub fn sort(&mut self) {
        self.visit_and_sort(0, |_| true);
    }

    /// Puts the last entity of the list in its place, which may be far off and so is found by halving.
    #[inline(never)]
    pub fn sort_last(&mut self) {
        let Some(&last) = self.awake.last() else { return };
        let (depth, count) = (self.entities.get(last).figure.depth(), self.awake.len() as u16 - 1);
        let (list, mut low, mut high) = (self.awake.as_mut_ptr(), 0, count);
        // SAFETY: all these places are at most `count`, which is that of the last.
        unsafe {
            while low < high {
                let middle = (low + high) / 2;
                if self.entities.get(*list.add(middle.into())).figure.depth() >= depth {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            let place = list.add(low.into());
            place.copy_to(place.add(1), usize::from(count - low));
            *place = last;
        }
    }
}
