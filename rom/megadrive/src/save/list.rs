//! A list on the stack that costs nothing to make. `heapless::Vec::new` gets compiled to clearing all its room, which
//! took a tenth of the time of a small save.

use core::mem::MaybeUninit;
use core::ops::Deref;

#[derive(Debug)]
pub struct List<T: Copy, const N: usize> {
    length: u16,
    items: [MaybeUninit<T>; N],
}

impl<T: Copy, const N: usize> List<T, N> {
    #[inline(always)]
    pub fn new() -> Self {
        // If the length were a constant, the whole list would be one.
        Self { length: core::hint::black_box(0), items: [const { MaybeUninit::uninit() }; N] }
    }

    /// Returns whether there was room.
    #[inline(always)]
    pub fn push(&mut self, item: T) -> bool {
        let Some(place) = self.items.get_mut(usize::from(self.length)) else { return false };
        place.write(item);
        self.length += 1;
        true
    }
}

impl<T: Copy, const N: usize> Deref for List<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: so many items have been written.
        unsafe { self.items.get_unchecked(..self.length.into()).assume_init_ref() }
    }
}
