//! First fit over a list of gaps in the order of their addresses, which of the simple policies fragments least.
//!
//! Blocks have no headers, since Rust says how large a block is when it frees it. Places are 16-bit positions, so a
//! gap of 4 bytes can hold its own link. Two shortcuts into the list keep most calls from walking it, and never change
//! which gap is chosen.

use core::cell::{Cell, UnsafeCell};
use core::mem::{MaybeUninit, offset_of};

/// Every block's size and address is a multiple of this.
pub const GRAIN: usize = size_of::<Gap>();
/// The position of the list's head, which as a link ends the list.
const HEAD: u16 = 0;
/// The position of the first byte of memory.
const START: u16 = GRAIN as u16;

/// The start of a run of free bytes. No two gaps touch, and none reaches the top.
#[repr(C)]
struct Gap {
    next: Cell<u16>,
    size: Cell<u16>,
}

/// It starts as zeros, so that it takes no ROM.
#[repr(C, align(4))]
pub struct FreeList<const BYTES: usize> {
    /// How many bytes lie below the top, above which all is free.
    height: Cell<u16>,
    /// The sum of the gaps' sizes.
    in_gaps: Cell<u16>,
    /// The gap that was last worked on, or the head. The next block to be freed often lies just past it.
    recent: Cell<u16>,
    /// All gaps up to the one at `small_end` are smaller than `small_limit`.
    small_end: Cell<u16>,
    small_limit: Cell<u16>,
    /// The greatest height so far.
    peak: Cell<u16>,
    head: Gap,
    memory: UnsafeCell<MaybeUninit<[u8; BYTES]>>,
}

impl<const BYTES: usize> FreeList<BYTES> {
    pub const CAPACITY: u16 = {
        assert!(BYTES <= 0xFF00, "the heap is larger than the console's RAM");
        BYTES.next_multiple_of(GRAIN) as u16
    };

    pub const fn new() -> Self {
        Self {
            height: Cell::new(0),
            in_gaps: Cell::new(0),
            recent: Cell::new(HEAD),
            small_end: Cell::new(HEAD),
            small_limit: Cell::new(0),
            peak: Cell::new(0),
            head: Gap { next: Cell::new(HEAD), size: Cell::new(0) },
            memory: UnsafeCell::new(MaybeUninit::uninit()),
        }
    }

    pub fn used(&self) -> u16 {
        self.height.get() - self.in_gaps.get()
    }

    pub fn in_gaps(&self) -> u16 {
        self.in_gaps.get()
    }

    #[inline(always)]
    pub fn address(&self, position: u16) -> *mut u8 {
        core::ptr::from_ref(self).cast_mut().cast::<u8>().wrapping_add(offset_of!(Self, head) + usize::from(position))
    }

    #[inline(always)]
    pub fn position(&self, block: *mut u8) -> u16 {
        (block.addr() as u16).wrapping_sub(self.address(HEAD).addr() as u16)
    }

    /// # Safety
    /// `position` must be the head's or a gap's.
    #[inline(always)]
    unsafe fn gap(&self, position: u16) -> &Gap {
        // SAFETY: the caller promises that, and no one else uses those bytes.
        unsafe { &*self.address(position).cast() }
    }

    /// # Safety
    /// The `size` bytes at `position` must be free.
    #[inline(always)]
    unsafe fn make_gap(&self, position: u16, next: u16, size: u16) {
        // SAFETY: the caller promises that, and positions are aligned.
        unsafe { self.address(position).cast::<Gap>().write(Gap { next: Cell::new(next), size: Cell::new(size) }) }
    }

    /// The position of a new block. Unless it `may_grow`, the top stays where it has been before.
    ///
    /// Sizes, here and below, are multiples of [`GRAIN`] other than 0.
    #[inline(never)]
    pub fn allocate(&self, size: u16, may_grow: bool) -> Option<u16> {
        if size <= self.in_gaps.get()
            && let Some(block) = self.allocate_in_gap(size)
        {
            return Some(block);
        }
        self.raise_top(size, if may_grow { Self::CAPACITY } else { self.peak.get() })
    }

    #[inline(always)]
    fn raise_top(&self, size: u16, ceiling: u16) -> Option<u16> {
        let height = self.height.get();
        (size <= ceiling - height).then(|| {
            self.height.set(height + size);
            self.peak.set(self.peak.get().max(height + size));
            START + height
        })
    }

    #[inline(always)]
    fn allocate_in_gap(&self, size: u16) -> Option<u16> {
        let small_end = self.small_end.get();
        let mut previous = if size >= self.small_limit.get() { small_end } else { HEAD };
        // SAFETY: links and shortcuts lead to gaps.
        unsafe {
            let mut found = self.gap(previous).next.get();
            while found != HEAD && self.gap(found).size.get() < size {
                (previous, found) = (found, self.gap(found).next.get());
            }
            if previous > small_end || found == small_end {
                self.small_end.set(previous);
                self.small_limit.set(size);
            }
            (found != HEAD).then(|| {
                self.take_from(previous, found, size);
                found
            })
        }
    }

    /// Takes `size` bytes from the start of `gap`.
    ///
    /// # Safety
    /// It must have so many, and follow `previous` in the list.
    #[inline(always)]
    unsafe fn take_from(&self, previous: u16, gap: u16, size: u16) {
        // SAFETY: the caller promises that.
        unsafe {
            let (mut next, rest) = (self.gap(gap).next.get(), self.gap(gap).size.get() - size);
            if rest > 0 {
                self.make_gap(gap + size, next, rest);
                next = gap + size;
            }
            self.gap(previous).next.set(next);
        }
        self.recent.set(previous);
        self.in_gaps.set(self.in_gaps.get() - size);
    }

    /// The last gap below `position`, or the head, and the link that it holds.
    #[inline(always)]
    fn around(&self, position: u16) -> (u16, u16) {
        let recent = self.recent.get();
        let mut previous = if recent < position { recent } else { HEAD };
        loop {
            // SAFETY: links and shortcuts lead to gaps.
            let next = unsafe { self.gap(previous) }.next.get();
            if next == HEAD || next >= position {
                return (previous, next);
            }
            previous = next;
        }
    }

    /// # Safety
    /// The `size` bytes at `block` must have been allocated, and be used no more. They may be part of a block.
    #[inline(always)]
    pub unsafe fn free(&self, mut block: u16, mut size: u16) {
        let ((previous, mut next), end) = (self.around(block), block + size);
        // SAFETY: links lead to gaps, and the caller has given up the block.
        unsafe {
            let before = self.gap(previous);
            let follows_gap = previous + before.size.get() == block;
            if end - START == self.height.get() {
                return self.lower_top(if follows_gap { previous } else { block }, follows_gap);
            }
            self.in_gaps.set(self.in_gaps.get() + size);
            if next == end {
                (size, next) = (size + self.gap(next).size.get(), self.gap(next).next.get());
            }
            if follows_gap {
                (block, size) = (previous, size + before.size.get());
            } else {
                before.next.set(block);
            }
            self.make_gap(block, next, size);
        }
        self.recent.set(block);
        let small_end = self.small_end.get();
        if block <= small_end && (size >= self.small_limit.get() || block + size > small_end) {
            self.small_end.set(HEAD);
        }
    }

    /// Frees all from `top` up, which `is_gap` if the last gap starts there.
    #[inline(always)]
    fn lower_top(&self, top: u16, is_gap: bool) {
        self.height.set(top - START);
        if is_gap {
            let (previous, _) = self.around(top);
            // SAFETY: both are gaps, or the head.
            unsafe {
                self.in_gaps.set(self.in_gaps.get() - self.gap(top).size.get());
                self.gap(previous).next.set(HEAD);
            }
            self.recent.set(previous);
            self.small_end.set(self.small_end.get().min(previous));
        }
    }

    /// Adds `size` bytes to the block that ends at `end`, if they are free.
    #[inline(always)]
    pub fn extend(&self, end: u16, size: u16) -> bool {
        if end - START == self.height.get() {
            return self.raise_top(size, Self::CAPACITY).is_some();
        }
        let (previous, next) = self.around(end);
        // SAFETY: `next` is a gap if it is at `end`, and follows `previous`.
        unsafe {
            let fits = next == end && self.gap(next).size.get() >= size;
            if fits {
                self.take_from(previous, next, size);
                if self.small_end.get() == next {
                    self.small_end.set(previous);
                }
            }
            fits
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    /// The model is a flag for each byte, searched from the start.
    #[test]
    fn it_is_first_fit_and_loses_no_byte() {
        const BYTES: usize = 1024;
        for seed in 0..60 {
            let (list, mut random) = (FreeList::<BYTES>::new(), fastrand::Rng::with_seed(seed));
            let (mut is_used, mut blocks) = ([false; BYTES], Vec::<(u16, u16)>::new());
            let bytes = |block: u16, size: u16| usize::from(block - START)..usize::from(block - START + size);
            let most = [2, 6, 20, 80][seed as usize % 4];
            for step in 0..1000 {
                let (size, index) = (4 * random.u16(1..=most), random.usize(..blocks.len().max(1)));
                // The heap fills and drains by turns.
                match (random.u8(..10) + if step / 250 % 2 == 0 { 0 } else { 3 }, blocks.get(index).copied()) {
                    (..6, _) | (_, None) => {
                        let first = is_used.windows(size.into()).position(|run| !run.contains(&true));
                        let block = list.allocate(size, true);
                        assert_eq!(block, first.map(|first| START + first as u16), "seed {seed}");
                        blocks.extend(block.map(|block| (block, size)));
                    }
                    (6, Some((block, old))) => {
                        let is_free = is_used.get(bytes(block + old, size)).is_some_and(|run| !run.contains(&true));
                        assert_eq!(list.extend(block + old, size), is_free, "seed {seed}");
                        blocks[index].1 += if is_free { size } else { 0 };
                    }
                    (choice, Some((block, old))) => {
                        let kept = if choice == 7 { old.saturating_sub(size) } else { 0 };
                        // SAFETY: it is the end of a live block.
                        unsafe { list.free(block + kept, old - kept) };
                        blocks[index].1 = kept;
                        blocks.retain(|&(_, size)| size > 0);
                    }
                }
                is_used.fill(false);
                for &(block, size) in &blocks {
                    is_used[bytes(block, size)].fill(true);
                    // SAFETY: the block is ours. This would wreck any link that the list still kept there.
                    unsafe { list.address(block).write_bytes(0xA5, size.into()) };
                }
                assert_eq!(list.used(), blocks.iter().map(|&(_, size)| size).sum::<u16>());
            }
        }
    }
}
