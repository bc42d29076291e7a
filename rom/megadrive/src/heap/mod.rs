//! An optional heap, so that `alloc` works.

#[cfg(any(target_arch = "m68k", test))]
mod arena;
#[cfg(any(target_arch = "m68k", test))]
mod free_list;
#[cfg(not(target_arch = "m68k"))]
mod host;
#[cfg(any(target_arch = "m68k", test))]
mod quick_lists;

use core::alloc::{GlobalAlloc, Layout};

#[cfg(target_arch = "m68k")]
use arena::Arena;
#[cfg(not(target_arch = "m68k"))]
use host::Arena;

/// `BYTES` of RAM for `Box`, `Vec`, `String` and the rest of `alloc`. A game that declares none pays nothing.
///
/// ```
/// extern crate alloc;
///
/// #[global_allocator]
/// static HEAP: megadrive::Heap<8192> = megadrive::Heap::new();
///
/// # fn main() {
/// let scores = alloc::vec![0u16; 100];
/// assert!(HEAP.used() >= 200);
/// # }
/// ```
///
/// Running out is a panic that gives the size asked for; `try_reserve` returns an error instead. Interrupt handlers
/// may allocate. On the host it passes every request to the system, since the test harness allocates too.
#[doc(alias("MEM_alloc", "MEM_free", "malloc"))]
pub struct Heap<const BYTES: usize>(Arena<BYTES>);

impl<const BYTES: usize> Heap<BYTES> {
    /// An empty heap. It takes no ROM beyond its code.
    #[expect(clippy::new_without_default, reason = "it belongs in a static, which needs a constant")]
    pub const fn new() -> Self {
        const { assert!(BYTES >= 16, "a heap needs at least 16 bytes") };
        Self(Arena::new())
    }

    /// The bytes in use. On the host that counts the whole process.
    #[doc(alias("MEM_getAllocated", "MEM_getFree"))]
    pub fn used(&self) -> usize {
        self.0.used()
    }
}

// SAFETY: both arenas give each block to one owner, with the size and alignment asked for.
unsafe impl<const BYTES: usize> GlobalAlloc for Heap<BYTES> {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the arena's conditions.
        unsafe { self.0.allocate(layout) }
    }

    #[inline(always)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { self.0.free(block, layout) }
    }

    #[inline(always)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe { self.0.resize(block, layout, new_size) }
    }
}
