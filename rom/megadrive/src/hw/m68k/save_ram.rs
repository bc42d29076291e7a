//! The cartridge's battery-backed RAM. It is copied in longs, as pairs of words that hold its bytes in order.

m68k_rt::global_asm!(include_str!("../../../asm/save_ram.s"), options(raw));

unsafe extern "C" {
    fn __mega_save_ram_read(offset: u32, longs: *mut [u16; 2], count: usize, stride: u32);
    fn __mega_save_ram_write(offset: u32, longs: *const [u16; 2], count: usize) -> u32;
}

/// Fills `longs` with the four bytes at `offset`, those at `offset + stride`, and so on.
#[inline(always)]
pub fn read_save_ram(offset: u16, stride: u16, longs: &mut [[u16; 2]]) {
    if !longs.is_empty() {
        // SAFETY: it writes only `longs`, and puts back the ROM before it returns.
        unsafe { __mega_save_ram_read(offset.into(), longs.as_mut_ptr(), longs.len(), stride.into()) }
    }
}

/// Writes bytes in the order of their addresses, and returns whether they read back. `longs` must be in work RAM, since
/// save RAM may hide the ROM.
#[inline(always)]
pub fn write_save_ram(offset: u16, longs: &[[u16; 2]]) -> bool {
    // SAFETY: it writes only save RAM, and puts back the ROM before it returns.
    longs.is_empty() || unsafe { __mega_save_ram_write(offset.into(), longs.as_ptr(), longs.len()) } == 0
}
