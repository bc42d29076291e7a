//! An optional heap, so that `alloc` works.

use core::alloc::{GlobalAlloc, Layout};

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
pub struct Heap<const BYTES: usize>(platform::Arena<BYTES>);

impl<const BYTES: usize> Heap<BYTES> {
    /// An empty heap. It takes no ROM beyond its code.
    #[expect(clippy::new_without_default, reason = "it belongs in a static, which needs a constant")]
    pub const fn new() -> Self {
        const { assert!(BYTES >= 16, "a heap needs at least 16 bytes") };
        Self(platform::Arena::new())
    }

    /// The bytes in use. On the host that counts the whole process.
    pub fn used(&self) -> usize {
        self.0.used()
    }
}

// SAFETY: both arenas give each block to one owner, with the size and alignment asked for.
unsafe impl<const BYTES: usize> GlobalAlloc for Heap<BYTES> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the arena's conditions.
        unsafe { self.0.allocate(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { self.0.free(block, layout) }
    }
}

#[cfg(target_arch = "m68k")]
mod platform {
    use core::alloc::Layout;
    use core::cell::UnsafeCell;
    use core::mem::MaybeUninit;
    use core::ptr::{self, NonNull};

    use linked_list_allocator::Heap as FreeList;

    use crate::hw;

    const ADDRESS_BUS: usize = 0xFF_FFFF;

    pub struct Arena<const BYTES: usize> {
        list: UnsafeCell<FreeList>,
        memory: UnsafeCell<MaybeUninit<[u8; BYTES]>>,
    }

    // SAFETY: there is one CPU, and the list is used only while interrupts are masked.
    unsafe impl<const BYTES: usize> Sync for Arena<BYTES> {}

    impl<const BYTES: usize> Arena<BYTES> {
        pub const fn new() -> Self {
            Self { list: UnsafeCell::new(FreeList::empty()), memory: UnsafeCell::new(MaybeUninit::uninit()) }
        }

        pub fn used(&self) -> usize {
            self.with_list(|list| list.used())
        }

        /// # Safety
        /// The arena must never move again.
        pub unsafe fn allocate(&self, layout: Layout) -> *mut u8 {
            self.with_list(|list| {
                if list.bottom().is_null() {
                    // Statics lie at the very top of the address space, where the list's sums would wrap round to 0.
                    // The bus ignores the top byte, so this is the same memory with room above it.
                    let bottom = ptr::with_exposed_provenance_mut(self.memory.get().expose_provenance() & ADDRESS_BUS);
                    // SAFETY: nothing else uses the memory, and it stays where it is.
                    unsafe { list.init(bottom, BYTES) };
                }
                list.allocate_first_fit(layout).map_or(ptr::null_mut(), NonNull::as_ptr)
            })
        }

        /// # Safety
        /// The block must be live, and from this arena with this layout.
        pub unsafe fn free(&self, block: *mut u8, layout: Layout) {
            // SAFETY: the caller promises that.
            self.with_list(|list| unsafe { list.deallocate(NonNull::new_unchecked(block), layout) });
        }

        fn with_list<R>(&self, f: impl FnOnce(&mut FreeList) -> R) -> R {
            // SAFETY: interrupts are masked, and no caller nests.
            hw::masked(|| f(unsafe { &mut *self.list.get() }))
        }
    }
}

#[cfg(not(target_arch = "m68k"))]
mod platform {
    use core::alloc::{GlobalAlloc, Layout};
    use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::alloc::System;

    pub struct Arena<const BYTES: usize>(AtomicUsize);

    impl<const BYTES: usize> Arena<BYTES> {
        pub const fn new() -> Self {
            Self(AtomicUsize::new(0))
        }

        pub fn used(&self) -> usize {
            self.0.load(Relaxed)
        }

        /// # Safety
        /// As for [`GlobalAlloc::alloc`].
        pub unsafe fn allocate(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the caller promises that.
            let block = unsafe { System.alloc(layout) };
            self.0.fetch_add(if block.is_null() { 0 } else { layout.size() }, Relaxed);
            block
        }

        /// # Safety
        /// As for [`GlobalAlloc::dealloc`].
        pub unsafe fn free(&self, block: *mut u8, layout: Layout) {
            self.0.fetch_sub(layout.size(), Relaxed);
            // SAFETY: the caller promises that.
            unsafe { System.dealloc(block, layout) }
        }
    }
}
