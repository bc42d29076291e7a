use core::mem::MaybeUninit;

use super::{BroadPhase, TooManyBoxes, check_room};
use crate::Rect;
use crate::shape::Edges;

/// Sweep and prune, for up to `N` boxes: it sorts them from left to right, and compares each only with those that end
/// after it starts.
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
    /// Comes just before the right edges, and stops every walk back through them.
    stop: i16,
    /// A row for each box, in the order of their right edges. The first `count` have each index below that once.
    columns: [[i16; N]; 5],
    count: u8,
    /// What the offsets count in.
    stride: u16,
}

const RIGHT: usize = 0;
const BOTTOM: usize = 1;
const TOP: usize = 2;
const LEFT: usize = 3;
/// Where a row's item lies in the slice. That is in bytes if it fits, which saves multiplying on every call.
const OFFSET: usize = 4;

/// A row of a sweep's columns. It points to the right edge, so that the sweep reads straight through those.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Row<const N: usize>(*mut i16);

/// The offsets of two items that touch.
type Pair = MaybeUninit<[i16; 2]>;

/// Pairs that have yet to be visited. While the first part is not full, there is room for all of one more row's.
#[repr(C)]
struct Batch<const N: usize>([Pair; BATCH], [Pair; N]);
const BATCH: usize = 24;

impl<const N: usize> Row<N> {
    #[inline(always)]
    fn field(self, column: usize) -> *mut i16 {
        self.0.wrapping_add(column * N)
    }

    #[inline(always)]
    fn plus(self, count: i16) -> Self {
        Self(self.0.wrapping_offset(count.into()))
    }

    /// Gives a row its edges, calls `found` with the offsets of each pair that it makes with a row before it, and sorts
    /// it in among those.
    ///
    /// # Safety
    /// The rows before it must be sorted, and `stop` be `i16::MIN`.
    #[inline(always)]
    unsafe fn join(self, edges: Edges, mut found: impl FnMut([i16; 2])) {
        // SAFETY: no edge is less than `stop`, so no walk back passes that, and the loops need no other test.
        unsafe {
            self.set_edges(edges);
            let (before, mut other) = (edges.left.wrapping_sub(1), self.plus(-1));
            let furthest = *other.field(RIGHT);
            if furthest <= before {
                return;
            }
            loop {
                if *other.field(BOTTOM) >= edges.top && *other.field(TOP) <= edges.bottom {
                    core::hint::cold_path();
                    if *other.field(LEFT) <= edges.right {
                        found([*self.field(OFFSET), *other.field(OFFSET)]);
                    }
                }
                other = other.plus(-1);
                if *other.field(RIGHT) <= before {
                    break;
                }
            }
            if furthest > edges.right {
                core::hint::cold_path();
                let (offset, mut place) = (*self.field(OFFSET), self);
                while *place.plus(-1).field(RIGHT) > edges.right {
                    for column in [RIGHT, BOTTOM, TOP, LEFT, OFFSET] {
                        *place.field(column) = *place.plus(-1).field(column);
                    }
                    place = place.plus(-1);
                }
                *place.field(OFFSET) = offset;
                place.set_edges(edges);
            }
        }
    }

    /// # Safety
    /// It must be a row.
    #[inline(always)]
    unsafe fn set_edges(self, Edges { left, top, right, bottom }: Edges) {
        // SAFETY: by the caller's promise.
        unsafe {
            (*self.field(LEFT), *self.field(TOP), *self.field(BOTTOM), *self.field(RIGHT)) = (left, top, bottom, right)
        };
    }
}

impl<const N: usize> Sweep<N> {
    /// An empty one.
    pub const fn new() -> Self {
        Self { stop: 0, columns: [[0; N]; 5], count: 0, stride: 0 }
    }

    /// From the offset of one item to that of the next.
    const fn stride<T>() -> u16 {
        if size_of::<T>() != 0 && size_of::<T>() * N <= i16::MAX as usize { size_of::<T>() as u16 } else { 1 }
    }

    #[inline(always)]
    fn item<T>(items: *mut T, offset: i16) -> *mut T {
        items.wrapping_byte_offset(isize::from(offset) * (size_of::<T>() / usize::from(Self::stride::<T>())) as isize)
    }

    #[inline(never)]
    fn recount(&mut self, count: u8, stride: u16) {
        let (old_count, offsets) = (if self.stride == stride { self.count } else { 0 }, &mut self.columns[OFFSET]);
        let offset = |index: u8| (u16::from(index) * stride) as i16;
        if count < old_count {
            let mut kept = 0;
            for at in 0..usize::from(old_count) {
                offsets[kept] = offsets[at];
                kept += usize::from(offsets[at] < offset(count));
            }
        }
        for index in old_count..count {
            offsets[usize::from(index)] = offset(index);
        }
        (self.count, self.stride) = (count, stride);
    }

    /// Gets ready for so many items, and returns the first row.
    #[inline(always)]
    fn start<T>(&mut self, count: usize) -> Result<Row<N>, TooManyBoxes> {
        check_room::<N>(count)?;
        if count != usize::from(self.count) || self.stride != Self::stride::<T>() {
            self.recount(count as u8, Self::stride::<T>());
        }
        self.stop = i16::MIN;
        Ok(Row((&raw mut *self).cast::<i16>().wrapping_add(1)))
    }

    /// Sweeps and sorts in one pass. `place` gets a pointer to each item once, and then so does `settle` if that gives
    /// no edges. `visit` gets the offsets, lower first, of each two that touch, after both have been placed.
    #[inline(always)]
    fn sweep<T>(
        &mut self,
        items: *mut [T],
        place: impl Fn(*mut T) -> Option<Edges>,
        settle: impl Fn(*mut T) -> Edges,
        mut visit: impl FnMut(i16, i16),
    ) -> Result<(), TooManyBoxes> {
        let mut next = self.start::<T>(items.len())?;
        let (item, mut batch) =
            (move |offset| Self::item(items.cast::<T>(), offset), MaybeUninit::<Batch<N>>::uninit());
        let (count, first) = (items.len() as u8, batch.as_mut_ptr().cast::<Pair>());
        let (end, full) = (next.plus(count.into()), first.wrapping_add(BATCH));
        // SAFETY: `next` stays among the first `count` rows, and a row joins only while the batch is not full.
        unsafe {
            while next != end {
                let (mut free, mut pair) = (first, first);
                let left = end.0.offset_from_unsigned(next.0) as u16;
                next = join_while_placed(next, left, &mut free, full, |offset| place(item(offset)));
                if next != end && free < full {
                    core::hint::cold_path();
                    next.join(settle(item(*next.field(OFFSET))), |pair| push(&mut free, pair));
                    next = next.plus(1);
                }
                while pair != free {
                    let [own, other] = (*pair).assume_init();
                    pair = pair.add(1);
                    visit(own.min(other), own.max(other));
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn sweep_boxes(&mut self, boxes: &[Rect], mut visit: impl FnMut(i16, i16)) -> Result<(), TooManyBoxes> {
        let mut next = self.start::<Rect>(boxes.len())?;
        for _ in 0..boxes.len() as u16 {
            // SAFETY: there is a row for each box, whose offset is that of a box.
            unsafe {
                let edges = Edges::of(&*Self::item(boxes.as_ptr().cast_mut(), *next.field(OFFSET)));
                next.join(edges, |[own, other]| visit(own.min(other), own.max(other)));
            }
            next = next.plus(1);
        }
        Ok(())
    }
}

/// # Safety
/// There must be room for it.
#[inline(always)]
unsafe fn push(free: &mut *mut Pair, pair: [i16; 2]) {
    // SAFETY: by the caller's promise.
    unsafe { (**free).write(pair) };
    *free = free.wrapping_add(1);
}

/// Has so many rows [join](Row::join), or fewer if `place` gives no edges for one or the pairs reach `full`. It returns
/// the first that has not joined. It calls nothing, so its loops keep to registers.
///
/// # Safety
/// As for `join`. There must be so many rows, and room for `N` pairs after `full`, which `free` must be before.
#[inline(never)]
unsafe fn join_while_placed<const N: usize>(
    mut next: Row<N>,
    count: u16,
    free: &mut *mut Pair,
    full: *mut Pair,
    place: impl Fn(i16) -> Option<Edges>,
) -> Row<N> {
    let mut pair = *free;
    // SAFETY: by the caller's promise.
    unsafe {
        for _ in 0..count {
            let Some(edges) = place(*next.field(OFFSET)) else { break };
            next.join(edges, |found| push(&mut pair, found));
            next = next.plus(1);
            if pair >= full {
                core::hint::cold_path();
                break;
            }
        }
    }
    *free = pair;
    next
}

impl<const N: usize> Default for Sweep<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> BroadPhase for Sweep<N> {
    #[inline]
    fn pairs(&mut self, boxes: &[Rect], mut visit: impl FnMut(usize, usize)) -> Result<(), TooManyBoxes> {
        let index = |offset: i16| usize::from(offset as u16 / Self::stride::<Rect>());
        self.sweep_boxes(boxes, |a, b| visit(index(a), index(b)))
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
        // SAFETY: each row has the offset of another of the items, and no two references to one are alive at once.
        unsafe {
            let item = |offset| &mut *Self::item(items.cast::<T>(), offset);
            self.sweep(
                items,
                move |item| place(&mut *item),
                move |item| settle(&mut *item),
                #[inline(always)]
                |a, b| visit(item(a), item(b)),
            )
        }
    }

    /// Each cell holds a run of boxes with no gap from left to right. Boxes in different cells are never compared.
    fn cells(&mut self, boxes: &[Rect], mut visit: impl FnMut(Rect)) -> Result<(), TooManyBoxes> {
        self.sweep_boxes(boxes, |_, _| {})?;
        let [rights, bottoms, tops, lefts, _] = &self.columns;
        let edges = |at: usize| Edges { left: lefts[at], top: tops[at], right: rights[at], bottom: bottoms[at] };
        let mut rest = (0..boxes.len()).rev().map(edges).peekable();
        while let Some(mut run) = rest.next() {
            while let Some(next) = rest.next_if(|next| next.right >= run.left) {
                run.include(&next);
            }
            visit(run.rect());
        }
        Ok(())
    }
}
