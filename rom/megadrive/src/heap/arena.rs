//! The heap on the console: quick lists in front of the free list, shared with interrupt handlers.

use core::alloc::Layout;
use core::ptr::{self, NonNull};

use super::free_list::{FreeList, GRAIN};
use super::quick_lists::{LARGEST, QuickLists};
use crate::hw::masked;

/// How many kept blocks are merged, in the hope of a gap, before the heap grows higher than it has been.
const MERGES_BEFORE_GROWTH: u8 = 4;

pub struct Arena<const BYTES: usize> {
    quick: QuickLists,
    list: FreeList<BYTES>,
}

// SAFETY: there is one CPU, and the lists are used only while interrupts are masked.
unsafe impl<const BYTES: usize> Sync for Arena<BYTES> {}

/// For a size that the heap can hold.
#[inline(always)]
fn rounded(size: usize) -> u16 {
    (size as u16 + (GRAIN as u16 - 1)) & !(GRAIN as u16 - 1)
}

impl<const BYTES: usize> Arena<BYTES> {
    const CAPACITY: usize = FreeList::<BYTES>::CAPACITY as usize;

    pub const fn new() -> Self {
        Self { quick: QuickLists::new(), list: FreeList::new() }
    }

    pub fn used(&self) -> usize {
        masked(|| self.list.used() - self.quick.bytes()).into()
    }

    /// # Safety
    /// The size must not be 0, and the arena must never move again.
    #[inline(always)]
    pub unsafe fn allocate(&self, layout: Layout) -> *mut u8 {
        if layout.size() <= LARGEST && layout.align() <= GRAIN {
            let size = rounded(layout.size());
            // SAFETY: the size is not 0, and has been rounded.
            return masked(|| unsafe { self.quick.take(size) })
                .map_or_else(|| self.allocate_anew(size), NonNull::as_ptr);
        }
        match layout.size() {
            size if size > Self::CAPACITY => ptr::null_mut(),
            size if layout.align() > GRAIN => self.allocate_aligned(rounded(size), layout.align()),
            size => self.allocate_anew(rounded(size)),
        }
    }

    #[inline(never)]
    fn allocate_anew(&self, size: u16) -> *mut u8 {
        let block = masked(|| self.list.allocate(size, self.quick.bytes() == 0));
        block.map_or_else(|| self.allocate_by_merging(size), |block| self.list.address(block))
    }

    #[inline(never)]
    fn allocate_by_merging(&self, size: u16) -> *mut u8 {
        let mut merges = 0u8;
        while masked(|| self.quick.bytes()) > 0 {
            self.merge_one();
            merges = merges.saturating_add(1);
            if let Some(block) =
                masked(|| self.list.allocate(size, merges >= MERGES_BEFORE_GROWTH || self.quick.bytes() == 0))
            {
                return self.list.address(block);
            }
        }
        ptr::null_mut()
    }

    /// Takes enough for any alignment, and gives back both ends.
    #[cold]
    fn allocate_aligned(&self, size: u16, alignment: usize) -> *mut u8 {
        let Ok(padded) = u16::try_from(usize::from(size) + alignment - GRAIN) else { return ptr::null_mut() };
        let start = self.allocate_anew(padded);
        if start.is_null() {
            return start;
        }
        let before = (start.addr().wrapping_neg() & (alignment - 1)) as u16;
        for (offset, size) in [(0, before), (before + size, padded - before - size)] {
            if size > 0 {
                // SAFETY: it is part of the block just allocated.
                unsafe { self.release(start.add(offset.into()), size) };
            }
        }
        start.wrapping_add(before.into())
    }

    /// # Safety
    /// The block must be live, and from this arena with this layout.
    #[inline(always)]
    pub unsafe fn free(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller promises that.
        unsafe {
            let size = rounded(layout.size());
            if !(size <= LARGEST as u16 && masked(|| self.quick.keep(block, size))) {
                self.release(block, size);
            }
        }
    }

    /// Gives bytes back to the free list, and then as many kept blocks as there is no more room for.
    ///
    /// # Safety
    /// They must have been allocated, and be used no more.
    #[inline(never)]
    unsafe fn release(&self, block: *mut u8, size: u16) {
        // SAFETY: the caller promises that.
        let mut keeps_too_much = unsafe { self.merge(block, size) };
        while keeps_too_much {
            keeps_too_much = self.merge_one();
        }
    }

    /// Returns whether too much is kept.
    ///
    /// # Safety
    /// As for [`Self::release`].
    #[inline(never)]
    unsafe fn merge(&self, block: *mut u8, size: u16) -> bool {
        masked(|| {
            // SAFETY: the caller promises that.
            unsafe { self.list.free(self.list.position(block), size) };
            self.quick.adjust(&self.list)
        })
    }

    #[inline(never)]
    fn merge_one(&self) -> bool {
        // SAFETY: a kept block is in no use.
        masked(|| self.quick.take_any()).is_some_and(|(block, size)| unsafe { self.merge(block.as_ptr(), size) })
    }

    /// Resizes a block where it is if it can, and otherwise moves it.
    ///
    /// # Safety
    /// As for [`GlobalAlloc::realloc`](core::alloc::GlobalAlloc::realloc).
    #[inline(never)]
    pub unsafe fn resize(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if new_size > Self::CAPACITY {
            return ptr::null_mut();
        }
        let (old, new) = (rounded(layout.size()), rounded(new_size));
        // SAFETY: the block is live and has `layout`, and the caller promises that the new layout is valid.
        unsafe {
            if new < old {
                self.release(block.add(new.into()), old - new);
            }
            if new <= old || masked(|| self.list.extend(self.list.position(block) + old, new - old)) {
                return block;
            }
            let moved = self.allocate(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, layout.size());
                self.release(block, old);
            }
            moved
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    const BYTES: usize = 4096;

    #[test]
    fn blocks_keep_their_bytes_and_all_memory_comes_back() {
        for seed in 0..60 {
            let (arena, mut random) = (Arena::<BYTES>::new(), fastrand::Rng::with_seed(seed));
            let (mut blocks, most) = (Vec::<(*mut u8, Layout, u8)>::new(), [8, 60, 300, 900][seed as usize % 4]);
            for step in 0..=1500 {
                let (size, mark) = (random.usize(1..=most), random.u8(..));
                // The heap fills and drains by turns.
                let choice = random.u8(..10) + if step / 250 % 2 == 0 { 0 } else { 3 };
                // SAFETY: each block is used with its layout, while it is live.
                unsafe {
                    let holds =
                        |block, size, mark| std::slice::from_raw_parts(block, size).iter().all(|&it: &u8| it == mark);
                    let (block, layout) = if choice < 6 || blocks.is_empty() {
                        let layout = Layout::from_size_align(size, 1 << (random.u8(..7) * random.u8(..2))).unwrap();
                        (arena.allocate(layout), layout)
                    } else {
                        let (block, layout, old_mark) = blocks.swap_remove(random.usize(..blocks.len()));
                        assert!(holds(block, layout.size(), old_mark), "seed {seed}");
                        let resized = if choice == 6 { arena.resize(block, layout, size) } else { ptr::null_mut() };
                        match resized.is_null() {
                            true => arena.free(block, layout),
                            false => assert!(holds(resized, size.min(layout.size()), old_mark), "seed {seed}"),
                        }
                        (resized, Layout::from_size_align(size, layout.align()).unwrap())
                    };
                    if !block.is_null() {
                        let offset = block.addr() - ptr::from_ref(&arena).addr();
                        assert!(offset + size <= size_of_val(&arena) && block.addr().is_multiple_of(layout.align()));
                        block.write_bytes(mark, size);
                        blocks.push((block, layout, mark));
                    }
                }
                assert_eq!(
                    arena.used(),
                    blocks.iter().map(|(_, layout, _)| layout.size().next_multiple_of(4)).sum::<usize>()
                );
            }

            random.shuffle(&mut blocks);
            // SAFETY: the blocks are live, and the sizes are not 0.
            unsafe {
                blocks.into_iter().for_each(|(block, layout, _)| arena.free(block, layout));
                // Kept blocks lie low, so that reusing one leaves most of the heap in one piece.
                let small = Layout::from_size_align(random.usize(1..=8), 1).unwrap();
                let (pin, large) = (arena.allocate(small), Layout::new::<[u8; BYTES / 4 * 3]>());
                let rest = arena.allocate(large);
                assert!(!rest.is_null(), "seed {seed}");
                [(pin, small), (rest, large)].into_iter().for_each(|(block, layout)| arena.free(block, layout));
                assert!(!arena.allocate(Layout::new::<[u8; BYTES]>()).is_null(), "seed {seed}");
            }
        }
    }
}
