use crate::formats::{Banked, Tile};

/// Words for the VDP to fetch, at an even address.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    words: &'a [u16],
    /// Whether the words lie in memory as on the console, whatever the host's own order.
    #[cfg(not(target_arch = "m68k"))]
    big_endian: bool,
}

impl<'a> Source<'a> {
    #[inline(always)]
    pub const fn words(words: &'a [u16]) -> Self {
        Self {
            words,
            #[cfg(not(target_arch = "m68k"))]
            big_endian: false,
        }
    }

    #[inline(always)]
    pub const fn tiles(tiles: &'a [Tile]) -> Self {
        // SAFETY: a tile is 32 plain bytes aligned to 2.
        unsafe { Self::big_endian(tiles) }
    }

    /// # Safety
    /// `bytes` start at an even address.
    #[inline(always)]
    pub const unsafe fn banked(bytes: Banked) -> Self {
        // SAFETY: by the caller's promise. On the console only the chip reads a source, once `send` has mapped it.
        unsafe { Self::big_endian(core::slice::from_raw_parts(bytes.address().cast::<u16>(), bytes.len() / 2)) }
    }

    /// The tiles, unless they are compressed.
    #[inline(always)]
    pub fn uncompressed(tiles: &crate::formats::Tiles) -> Option<Self> {
        // SAFETY: tiles start at an even address.
        tiles.uncompressed().map(|bytes| unsafe { Self::banked(bytes) })
    }

    /// # Safety
    /// `T` is aligned to 2 and has no padding, and `items` does not change while the result lives.
    #[inline(always)]
    pub const unsafe fn big_endian<T>(items: &'a [T]) -> Self {
        Self {
            // SAFETY: by the caller's promise, and every bit pattern is a `u16`.
            words: unsafe { core::slice::from_raw_parts(items.as_ptr().cast(), items.len() * (size_of::<T>() / 2)) },
            #[cfg(not(target_arch = "m68k"))]
            big_endian: true,
        }
    }

    /// Spares its transfer the masking of its address.
    ///
    /// # Safety
    /// On the console it lies in ROM.
    #[inline(always)]
    pub unsafe fn in_rom(self) -> Self {
        // SAFETY: by the caller's promise.
        #[cfg(target_arch = "m68k")]
        unsafe {
            core::hint::assert_unchecked(self.word_address() < 0x80_0000);
        }
        self
    }

    /// In words.
    #[inline(always)]
    pub const fn len(&self) -> usize {
        self.words.len()
    }

    /// The address in words, which is how the VDP counts.
    #[inline(always)]
    pub fn word_address(&self) -> u32 {
        self.words.as_ptr().expose_provenance() as u32 >> 1
    }

    /// Whether it runs over the end of a 128 KiB block, where the chip's address would wrap. It must hold from 1 to
    /// 65,535 words.
    #[inline(always)]
    pub fn crosses_block(&self) -> bool {
        (self.word_address() as u16).checked_add(self.len() as u16 - 1).is_none()
    }

    /// The words from its start to the end of its 128 KiB block.
    pub fn left_in_block(&self) -> usize {
        usize::from(!(self.word_address() as u16)) + 1
    }

    /// `count` of its words from `first` on.
    ///
    /// # Safety
    /// It has them.
    #[inline(always)]
    pub unsafe fn part(mut self, first: usize, count: usize) -> Self {
        // SAFETY: by the caller's promise.
        self.words = unsafe { core::slice::from_raw_parts(self.words.as_ptr().add(first), count) };
        self
    }

    /// Removes and returns the first `count` words, or all if there are fewer.
    #[inline]
    pub fn take(&mut self, count: usize) -> Self {
        let (front, rest) = self.words.split_at(count.min(self.len()));
        let mut taken = *self;
        (taken.words, self.words) = (front, rest);
        taken
    }

    /// The words must not lie in a bank.
    #[inline(always)]
    pub fn values(self) -> impl Iterator<Item = u16> {
        #[cfg(not(target_arch = "m68k"))]
        return self.words.iter().map(move |&word| if self.big_endian { u16::from_be(word) } else { word });
        #[cfg(target_arch = "m68k")]
        self.words.iter().copied()
    }
}

// Not derived, which would read words that may lie in a bank.
impl core::fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Source").field("len", &self.len()).finish_non_exhaustive()
    }
}
