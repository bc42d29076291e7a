//! Save RAM's blocks, and the buffers through which it is read and written.

use core::slice;

use crate::hw::{read_save_ram, write_save_ram};

/// Every copy of a save starts at a multiple of this.
pub const BLOCK: u16 = 1024;
pub const BLOCKS: usize = 32;
/// How many longs are moved at a time.
pub const CHUNK: usize = 32;

/// Four bytes in their order, at an even address.
pub type Long = [u16; 2];

pub fn bytes_of_words(words: &[u16]) -> &[u8] {
    // SAFETY: words have no padding.
    unsafe { slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}

pub fn bytes_of(longs: &[Long]) -> &[u8] {
    bytes_of_words(longs.as_flattened())
}

pub fn bytes_of_mut(longs: &mut [Long]) -> &mut [u8] {
    // SAFETY: words have no padding, and any bytes make words.
    unsafe { slice::from_raw_parts_mut(longs.as_mut_ptr().cast(), size_of_val(longs)) }
}

#[inline(always)]
pub fn read<const N: usize>(offset: u16) -> [Long; N] {
    let mut longs = [[0; 2]; N];
    read_save_ram(offset, 4, &mut longs);
    longs
}

/// Returns whether it reads back.
#[inline(never)]
pub fn write_long(offset: u16, long: Long) -> bool {
    write_save_ram(offset, &[long])
}

/// Passes `visit` the longs that hold `length` bytes from `offset` on, a chunk at a time.
#[inline(always)]
pub fn for_each_chunk(mut offset: u16, length: u16, mut visit: impl FnMut(u16, &[Long])) {
    let (mut buffer, mut left) = ([[0; 2]; CHUNK], length.div_ceil(4));
    while left > 0 {
        let count = left.min(CHUNK as u16);
        let chunk = &mut buffer[..count.into()];
        read_save_ram(offset, 4, chunk);
        visit(offset, chunk);
        (offset, left) = (offset + count * 4, left - count);
    }
}
