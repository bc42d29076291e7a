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
    // Its edges, in the order in which the sweep reads them.
    left: i16,
    top: i16,
    bottom: i16,
    right: i16,
}

impl Entry {
    #[inline(always)]
    fn edges(&self) -> Edges {
        Edges { left: self.left, top: self.top, right: self.right, bottom: self.bottom }
    }

    #[inline(always)]
    fn set_edges(&mut self, Edges { left, top, right, bottom }: Edges) {
        (self.left, self.top, self.bottom, self.right) = (left, top, bottom, right);
    }
}

impl<const N: usize> Sweep<N> {
    /// An empty one.
    pub const fn new() -> Self {
        let spare = Entry { offset: 0, left: 0, top: 0, bottom: 0, right: 0 };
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

    /// Gives each entry its item's edges, and sorts by insertion. `place` gets a pointer to each item once, and then so
    /// does `settle` if that gives no edges.
    #[inline(always)]
    fn sort<T>(
        &mut self,
        items: *mut [T],
        place: impl Fn(*mut T) -> Option<Edges>,
        settle: impl Fn(*mut T) -> Edges,
    ) -> Result<(), TooManyBoxes> {
        check_room::<N>(items.len())?;
        if items.len() != usize::from(self.count) || self.stride != Self::stride::<T>() {
            self.recount(items.len() as u8, Self::stride::<T>());
        }
        let (start, item) = (self.entries.as_mut_ptr(), move |offset| Self::item(items.cast::<T>(), offset));
        // SAFETY: `next` stays among the first `count` entries.
        unsafe {
            let (mut next, end) = (start, start.add(self.count.into()));
            loop {
                let count = (end.byte_offset_from_unsigned(next) as u16) / size_of::<Entry>() as u16;
                next = sort_while_placed(start, next, count, |offset| place(item(offset)));
                if next == end {
                    return Ok(());
                }
                (*next).set_edges(settle(item((*next).offset)));
                if next != start && (*next).left < (*next.sub(1)).left {
                    insert(start, next);
                }
                next = next.add(1);
            }
        }
    }

    #[inline(never)]
    fn sort_boxes(&mut self, boxes: &[Rect]) -> Result<(), TooManyBoxes> {
        // SAFETY: each pointer is to one of the boxes, and is only read.
        let edges = |rect: *mut Rect| Edges::of(unsafe { &*rect });
        self.sort(core::ptr::from_ref(boxes).cast_mut(), |rect| Some(edges(rect)), edges)
    }

    /// Calls `visit` with the offsets, lower first, of each two sorted entries that touch.
    #[inline(always)]
    fn sweep(&mut self, mut visit: impl FnMut(u16, u16)) {
        let (count, mut own) = (self.count, (&raw mut *self).cast::<Entry>());
        // SAFETY: `self` starts with `N + 1` entries, and `count` is at most `N`. The entry after those has a left edge
        // that is never less than `beyond`, so `other` never passes it, and the inner loop needs no other test.
        unsafe {
            let end = own.add(count.into());
            (*end).left = i16::MAX;
            while own != end {
                let Entry { top, bottom, right, .. } = *own;
                own = own.add(1);
                let (beyond, mut other) = (right.wrapping_add(1), own);
                while (*other).left < beyond {
                    if (*other).top <= bottom && (*other).bottom >= top {
                        let (first, second) = ((*own.sub(1)).offset, (*other).offset);
                        visit(first.min(second), first.max(second));
                    }
                    other = other.add(1);
                }
            }
        }
    }
}

/// Goes on sorting from `next`, for so many entries or until `place` gives no edges for one, and returns where it
/// stopped. It calls nothing, so its loop keeps to registers.
///
/// # Safety
/// From `start` up to `next` there must be sorted entries, and then so many more.
#[inline(never)]
unsafe fn sort_while_placed(
    start: *mut Entry,
    mut next: *mut Entry,
    count: u16,
    place: impl Fn(u16) -> Option<Edges>,
) -> *mut Entry {
    // SAFETY: by the caller's promise. The first entry is never moved, as nothing is less than `i16::MIN`.
    unsafe {
        let mut furthest = if next == start { i16::MIN } else { (*next.sub(1)).left };
        for _ in 0..count {
            let Some(edges) = place((*next).offset) else { break };
            (*next).set_edges(edges);
            next = next.add(1);
            if edges.left >= furthest {
                furthest = edges.left;
            } else {
                core::hint::cold_path();
                insert(start, next.sub(1));
            }
        }
    }
    next
}

/// Moves an entry that is left of the one before it to its place among the sorted ones.
///
/// # Safety
/// From `start` up to and with `place` there must be at least two entries.
#[inline(always)]
unsafe fn insert(start: *mut Entry, mut place: *mut Entry) {
    // SAFETY: `place` stays among those.
    unsafe {
        let moving = *place;
        loop {
            *place = *place.sub(1);
            place = place.sub(1);
            if place == start || (*place.sub(1)).left <= moving.left {
                break;
            }
        }
        *place = moving;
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
        place: impl Fn(&mut T) -> Option<Edges>,
        settle: impl Fn(&mut T) -> Edges,
        mut visit: impl FnMut(&mut T, &mut T),
    ) -> Result<(), TooManyBoxes> {
        let items = core::ptr::from_mut(items);
        // SAFETY: each entry has the offset of another of the items, and no two references to one are alive at once.
        unsafe {
            self.sort(items, move |item| place(&mut *item), move |item| settle(&mut *item))?;
            self.sweep(|a, b| visit(&mut *Self::item(items.cast(), a), &mut *Self::item(items.cast(), b)));
        }
        Ok(())
    }

    /// Each cell holds a run of boxes with no gap from left to right. Boxes in different cells are never compared.
    fn cells(&mut self, boxes: &[Rect], mut visit: impl FnMut(Rect)) -> Result<(), TooManyBoxes> {
        self.sort_boxes(boxes)?;
        let mut rest = self.entries[..boxes.len()].iter().map(Entry::edges).peekable();
        while let Some(mut run) = rest.next() {
            while let Some(next) = rest.next_if(|next| next.left <= run.right) {
                run.include(&next);
            }
            visit(run.rect());
        }
        Ok(())
    }
}
