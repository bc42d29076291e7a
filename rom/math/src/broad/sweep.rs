use super::{BroadPhase, TooManyBoxes, check_room};
use crate::Rect;
use crate::shape::Edges;

/// Sweep and prune, for up to `N` boxes: it sorts them from left to right, and compares each only with those that start
/// before it ends.
///
/// Sorting starts from the last call's order, so it is quickest when boxes keep their indices and move a little. It is
/// slowest when they stand in one tall column.
///
/// ```
/// # use megadrive_math::*;
/// let boxes = [Rect::new(0, 0, 16, 16), Rect::new(8, 8, 16, 16)];
/// Sweep::<32>::new().pairs(&boxes, |a, b| assert_eq!((a, b), (0, 1)))?;
/// # Ok::<(), TooManyBoxes>(())
/// ```
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Sweep<const N: usize> {
    /// The first `count` hold each index below that once.
    entries: [Entry; N],
    /// Follows the entries, so that even `N` of them have room after them for one that stops the sweep.
    spare: Entry,
    count: u8,
    /// What the entries' offsets count in.
    stride: u16,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Entry {
    /// Where its item lies in the slice. That is in bytes if it fits, which saves multiplying on every call.
    offset: u16,
    edges: Edges,
}

impl<const N: usize> Sweep<N> {
    /// An empty one.
    pub const fn new() -> Self {
        let spare = Entry { offset: 0, edges: Edges::ZERO };
        Self { entries: [spare; N], spare, count: 0, stride: 0 }
    }

    /// From the offset of one item to that of the next.
    const fn stride<T>() -> u16 {
        if size_of::<T>() != 0 && size_of::<T>() * N <= i16::MAX as usize { size_of::<T>() as u16 } else { 1 }
    }

    #[inline(always)]
    fn item<T>(items: *mut T, offset: u16) -> *mut T {
        items.wrapping_byte_offset(
            isize::from(offset as i16) * (size_of::<T>() / usize::from(Self::stride::<T>())) as isize,
        )
    }

    #[inline(never)]
    fn recount(&mut self, count: u8, stride: u16) {
        let (old_count, mut kept) = (if self.stride == stride { self.count } else { 0 }, 0);
        for at in 0..usize::from(old_count) {
            if self.entries[at].offset < u16::from(count) * stride {
                self.entries[kept].offset = self.entries[at].offset;
                kept += 1;
            }
        }
        for index in old_count..count {
            self.entries[usize::from(index)].offset = u16::from(index) * stride;
        }
        (self.count, self.stride) = (count, stride);
    }

    /// Gives each entry its item's edges, and sorts by insertion. `edges_of` gets a pointer to each item once.
    #[inline(never)]
    fn sort<T>(&mut self, items: *mut [T], mut edges_of: impl FnMut(*mut T) -> Edges) -> Result<(), TooManyBoxes> {
        check_room::<N>(items.len())?;
        if items.len() != usize::from(self.count) || self.stride != Self::stride::<T>() {
            self.recount(items.len() as u8, Self::stride::<T>());
        }
        let start = self.entries.as_mut_ptr();
        let (mut next, mut furthest) = (start, i16::MIN);
        // SAFETY: `next` and `place` stay among the first `count` entries. The first is never moved down, as nothing is
        // less than `i16::MIN`.
        unsafe {
            for _ in 0..items.len() as u16 {
                let edges = edges_of(Self::item(items.cast(), (*next).offset));
                if edges.left >= furthest {
                    ((*next).edges, furthest) = (edges, edges.left);
                } else {
                    core::hint::cold_path();
                    let (offset, mut place) = ((*next).offset, next);
                    loop {
                        *place = *place.sub(1);
                        place = place.sub(1);
                        if place == start || (*place.sub(1)).edges.left <= edges.left {
                            break;
                        }
                    }
                    *place = Entry { offset, edges };
                }
                next = next.add(1);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn sort_boxes(&mut self, boxes: &[Rect]) -> Result<(), TooManyBoxes> {
        // SAFETY: each pointer is to one of the boxes, and is only read.
        self.sort(core::ptr::from_ref(boxes).cast_mut(), |rect| Edges::of(unsafe { &*rect }))
    }

    /// Calls `visit` with the offsets, lower first, of each two sorted entries that touch.
    #[inline(always)]
    fn sweep(&mut self, mut visit: impl FnMut(u16, u16)) {
        let count = self.count;
        let mut a = (&raw mut *self).cast::<Entry>();
        // SAFETY: `self` starts with `N + 1` entries, and `count` is at most `N`. The entry at `end` has a left edge
        // that is never less than `beyond`, so `b` never passes it, and the inner loop needs no other test.
        unsafe {
            let end = a.add(count.into());
            (*end).edges.left = i16::MAX;
            while a != end {
                let Edges { top, right, bottom, .. } = (*a).edges;
                let (beyond, mut b) = (right.wrapping_add(1), a.add(1));
                while (*b).edges.left < beyond {
                    if (*b).edges.top <= bottom && (*b).edges.bottom >= top {
                        visit((*a).offset.min((*b).offset), (*a).offset.max((*b).offset));
                    }
                    b = b.add(1);
                }
                a = a.add(1);
            }
        }
    }
}

impl<const N: usize> Default for Sweep<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> BroadPhase for Sweep<N> {
    #[inline]
    fn pairs(&mut self, boxes: &[Rect], mut visit: impl FnMut(usize, usize)) -> Result<(), TooManyBoxes> {
        self.sort_boxes(boxes)?;
        let index = |offset: u16| usize::from(offset / Self::stride::<Rect>());
        self.sweep(|a, b| visit(index(a), index(b)));
        Ok(())
    }

    #[inline(never)]
    fn pairs_among<T>(
        &mut self,
        items: &mut [T],
        _: &mut [Rect],
        mut place: impl FnMut(&mut T) -> Edges,
        mut visit: impl FnMut(&mut T, &mut T),
    ) -> Result<(), TooManyBoxes> {
        let items = core::ptr::from_mut(items);
        // SAFETY: each entry has the offset of another of the items, and no two references to one are alive at once.
        unsafe {
            self.sort(items, move |item| place(&mut *item))?;
            self.sweep(|a, b| visit(&mut *Self::item(items.cast(), a), &mut *Self::item(items.cast(), b)));
        }
        Ok(())
    }

    /// Each cell holds a run of boxes with no gap from left to right. Boxes in different cells are never compared.
    fn cells(&mut self, boxes: &[Rect], mut visit: impl FnMut(Rect)) -> Result<(), TooManyBoxes> {
        self.sort_boxes(boxes)?;
        let mut rest = self.entries[..boxes.len()].iter().peekable();
        while let Some(&Entry { edges: mut run, .. }) = rest.next() {
            while let Some(next) = rest.next_if(|next| next.edges.left <= run.right) {
                run.include(&next.edges);
            }
            visit(run.rect());
        }
        Ok(())
    }
}
