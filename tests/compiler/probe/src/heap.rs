//! A heap of blocks whose sizes are powers of two. Freed blocks are kept for the same size, and never joined.

use core::alloc::{GlobalAlloc, Layout};
use core::mem::MaybeUninit;
use core::ptr;

const LENGTH: usize = 3 << 20;

#[unsafe(link_section = ".uninit.heap")]
static mut SPACE: MaybeUninit<[u8; LENGTH]> = MaybeUninit::uninit();
static mut USED: usize = 0;
static mut FREE: [*mut u8; 32] = [ptr::null_mut(); 32];

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

/// The logarithm of the block's size. A block is aligned to its size, up to 4,096.
fn class(layout: Layout) -> usize {
    layout.size().max(layout.align()).max(4).next_power_of_two().trailing_zeros() as usize
}

// SAFETY: blocks do not overlap, and the interrupt handler never allocates.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let class = class(layout);
        let space = (&raw mut SPACE).cast::<u8>();
        // SAFETY: nothing else uses the statics meanwhile, and a free block starts with the next one's address.
        unsafe {
            let free = FREE[class];
            if !free.is_null() && free.addr() & (layout.align() - 1) == 0 {
                FREE[class] = free.cast::<*mut u8>().read();
                return free;
            }
            let size = 1usize << class;
            let start = USED + ((space.addr() + USED).wrapping_neg() & (size.min(4096).max(layout.align()) - 1));
            if start > LENGTH || size > LENGTH - start {
                return ptr::null_mut();
            }
            USED = start + size;
            space.add(start)
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let class = class(layout);
        // SAFETY: as above.
        unsafe {
            block.cast::<*mut u8>().write(FREE[class]);
            FREE[class] = block;
        }
    }
}
