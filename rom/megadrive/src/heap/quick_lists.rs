//! Small blocks that have been freed, kept by size so that the next request of that size needs no search.
//!
//! A kept block is not merged with its neighbours, and is reused wherever it lies. To bound the fragmentation that this
//! causes, kept blocks and gaps together may take only a quarter of the heap.

use core::cell::Cell;
use core::num::NonZero;
use core::ptr::{self, NonNull};

use super::free_list::{FreeList, GRAIN};

/// The largest size that is kept.
pub const LARGEST: usize = 256;
const SIZES: usize = LARGEST / GRAIN;
/// However large the heap, so that giving all back is quick.
const MOST_BYTES: u16 = 2048;

/// A block that has to be given back was kept in vain, as happens when sizes vary at random. So many frees then pass
/// before any more are kept.
const PAUSE: u16 = 48;

/// It starts as zeros, so that it takes no ROM.
pub struct QuickLists {
    /// For each size the address of a block, which starts with that of the next. 0 ends a list.
    heads: [Cell<u32>; SIZES],
    /// How many more bytes may be kept, and how many in all.
    room: Cell<i16>,
    limit: Cell<i16>,
    /// Which list gave back a block last.
    turn: Cell<u16>,
    /// For how many more frees no room is made.
    pause: Cell<u16>,
}

impl QuickLists {
    pub const fn new() -> Self {
        Self {
            heads: [const { Cell::new(0) }; SIZES],
            room: Cell::new(0),
            limit: Cell::new(0),
            turn: Cell::new(0),
            pause: Cell::new(0),
        }
    }

    pub fn bytes(&self) -> u16 {
        (self.limit.get() - self.room.get()).cast_unsigned()
    }

    /// # Safety
    /// The size must be a multiple of [`GRAIN`], from that to [`LARGEST`].
    #[inline(always)]
    unsafe fn head(&self, size: u16) -> &Cell<u32> {
        // SAFETY: a head is as large as the grain, so the size is an offset into them.
        unsafe { &*self.heads.as_ptr().wrapping_sub(1).wrapping_byte_offset(size.cast_signed().into()) }
    }

    /// # Safety
    /// As for [`Self::head`].
    #[inline(always)]
    pub unsafe fn take(&self, size: u16) -> Option<NonNull<u8>> {
        // SAFETY: the caller promises that.
        let head = unsafe { self.head(size) };
        // Only the tests' addresses have high bits.
        let high_bits = ptr::from_ref(self).addr() & !(u32::MAX as usize);
        let block = NonNull::with_exposed_provenance(NonZero::new(head.get() as usize)? | high_bits);
        // SAFETY: `keep` has written the link there.
        head.set(unsafe { block.cast::<u32>().read() });
        self.room.set(self.room.get() + size.cast_signed());
        Some(block)
    }

    /// Returns whether there was room.
    ///
    /// # Safety
    /// As for [`Self::head`]. The block must be from the heap, have this size, and be used no more.
    #[inline(always)]
    pub unsafe fn keep(&self, block: *mut u8, size: u16) -> bool {
        let room = self.room.get() - size.cast_signed();
        if room >= 0 {
            self.room.set(room);
            // SAFETY: the caller has given up the block, which is aligned.
            unsafe { block.cast::<u32>().write(self.head(size).replace(block.expose_provenance() as u32)) };
        }
        room >= 0
    }

    /// Any one block, with its size.
    #[inline(always)]
    pub fn take_any(&self) -> Option<(NonNull<u8>, u16)> {
        let first_from = |start: u16| {
            let mut heads = self.heads.get(start.into()..)?.iter();
            heads.find(|head| head.get() != 0).map(|_| (SIZES - 1 - heads.len()) as u16)
        };
        let turn = first_from(self.turn.get()).or_else(|| first_from(0))?;
        self.turn.set(turn);
        self.pause.set(PAUSE);
        let size = (turn + 1) * GRAIN as u16;
        // SAFETY: it is the size of one of the lists.
        unsafe { self.take(size) }.map(|block| (block, size))
    }

    /// Sets the limit by the free list's gaps. Returns whether too much is kept.
    #[inline(always)]
    pub fn adjust<const BYTES: usize>(&self, list: &FreeList<BYTES>) -> bool {
        let allowed = (BYTES as u16 / 4).saturating_sub(list.in_gaps()).min(MOST_BYTES).cast_signed();
        let kept = self.bytes().cast_signed();
        let pause = self.pause.get();
        let limit = if pause > 0 { kept } else { allowed.max(kept) };
        self.pause.set(pause.saturating_sub(1));
        self.limit.set(limit);
        self.room.set(limit - kept);
        kept > allowed
    }
}
