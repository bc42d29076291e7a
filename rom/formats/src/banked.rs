//! Bytes that the linker may have put where the 68000 sees them only through the cartridge's mapper.

use core::fmt;
use core::ops::Range;

/// Uncompressed bytes that may lie in a bank of a ROM over 4 MiB. They can be copied out or sent to VRAM, but
/// not borrowed, since their bank is mapped only meanwhile.
///
/// ```
/// fn header(film: &mega_formats::Banked) -> [u8; 16] {
///     let mut header = [0; 16];
///     film.read(0, &mut header);
///     header
/// }
/// ```
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Banked(&'static [u8]);

impl Banked {
    /// Any constant bytes.
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self(bytes)
    }

    /// How many bytes there are.
    pub const fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub const fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Some of the bytes.
    ///
    /// # Panics
    /// If there are no such bytes.
    #[track_caller]
    pub fn part(&self, range: Range<usize>) -> Self {
        Self(&self.0[range])
    }

    /// Fills `buffer` with the bytes from `offset` on.
    ///
    /// # Panics
    /// If they end first.
    #[track_caller]
    pub fn read(&self, offset: usize, buffer: &mut [u8]) {
        let bytes = &self.0[offset..][..buffer.len()];
        // SAFETY: the buffer is as long as the bytes, and cannot overlap them.
        unsafe { copy(bytes.as_ptr(), buffer.as_mut_ptr(), buffer.len()) }
    }

    /// Their place in the ROM, which the bus may not reach.
    #[doc(hidden)]
    pub const fn address(&self) -> *const u8 {
        self.0.as_ptr()
    }
}

// Not derived, which would read the bytes.
impl fmt::Debug for Banked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Banked").field("len", &self.len()).finish_non_exhaustive()
    }
}

#[cfg(not(target_arch = "m68k"))]
pub(crate) use core::ptr::copy_nonoverlapping as copy;

#[cfg(target_arch = "m68k")]
pub(crate) use mapper::{copy, with_mapped};

/// The mapper is hardware, so `megadrive` drives it. These are the functions that it defines for this crate.
#[cfg(target_arch = "m68k")]
mod mapper {
    unsafe extern "Rust" {
        /// [`core::ptr::copy_nonoverlapping`] from anywhere in the ROM.
        #[link_name = "__mega_rom_copy"]
        pub unsafe fn copy(from: *const u8, to: *mut u8, count: usize);
        /// Maps the page of `address`. Returns where the address then is on the bus, and the page that was replaced.
        unsafe fn __mega_rom_map(address: *const u8) -> (*const u8, u16);
        unsafe fn __mega_rom_unmap(old_page: u16);
    }

    /// Lends `read` an address at which it finds the ROM from `address` to the end of that page of 512 KiB.
    #[inline(always)]
    pub fn with_mapped<R>(address: *const u8, read: impl FnOnce(*const u8) -> R) -> R {
        // SAFETY: the slot gets its page back.
        unsafe {
            let (address, old_page) = __mega_rom_map(address);
            let result = read(address);
            __mega_rom_unmap(old_page);
            result
        }
    }
}
