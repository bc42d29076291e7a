//! The heap on the host, which counts what it passes to the system.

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

    /// # Safety
    /// As for [`GlobalAlloc::realloc`].
    pub unsafe fn resize(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller promises that.
        let block = unsafe { System.realloc(block, layout, new_size) };
        self.0.fetch_add(if block.is_null() { 0 } else { new_size.wrapping_sub(layout.size()) }, Relaxed);
        block
    }
}
