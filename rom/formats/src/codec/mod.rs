//! Compressed data and its unpackers.
//!
//! Both codecs are LZ77 in blocks of 2 KiB. A match reaches back at most one block's length, and neither it nor its
//! source crosses a block's end. So one stream unpacks either in place, or round and round one buffer of 2 KiB. In a
//! sprite's frame no match leaves its own block, so that a large frame can be unpacked a block at a time.
//!
//! **Fast** works in words. A token word has a step in its top 6 bits and an offset in the rest. The step says how many
//! words to copy from the stream and how many from the output ([`FAST_STEPS`]); the latter start `offset - 1016` words
//! from where the former were put. The last step ends the block.
//!
//! **Small** works in bytes, with bits read high to low from bytes that are taken from the stream as they are needed.
//! A number starts at 1, and takes in one more low bit after each 0, until a 1. Each token is one bit and a number `n`:
//!
//! - 0, at the start or after a match: `n` bytes from the stream.
//! - 0, after those: `n` bytes from the last distance, which starts each block as 4.
//! - 1: `n + 1` bytes from a new distance. A byte `b` follows. From 128 up, the distance is `256 - b`. From 1 up, four
//!   bits `x` follow and it is `(129 - b) * 16 - x`. A `b` of 0 ends the block.

#[cfg(target_arch = "m68k")]
#[path = "m68k.rs"]
mod unpacker;
#[cfg(not(target_arch = "m68k"))]
#[path = "portable.rs"]
mod unpacker;

use core::mem::MaybeUninit;

/// The bytes in every block but the last.
pub const BLOCK: usize = 2048;

/// For each step of the fast codec but the last, the words from the stream and the words from the output.
pub const FAST_STEPS: [(u8, u8); 63] = {
    const MATCHES: [u8; 8] = [1, 2, 3, 4, 6, 8, 12, 16];
    const OTHERS: [(u8, u8); 7] = [(1, 0), (8, 0), (12, 0), (16, 0), (0, 5), (0, 10), (0, 32)];
    let mut steps = [(0, 0); 63];
    let mut step = 0;
    while step < 63 {
        steps[step] = if step < 56 { (step as u8 % 7, MATCHES[step / 7]) } else { OTHERS[step - 56] };
        step += 1;
    }
    steps
};

/// How data is compressed.
///
/// ```
/// # use mega_formats::*;
/// fn suits_play(data: &Packed) -> bool {
///     data.codec() != Codec::Small
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u8)]
pub enum Codec {
    /// Quick enough to unpack during play.
    Fast,
    /// Smaller and several times slower.
    Small,
    /// Not at all: the form of uncompressed tiles that may lie in a bank.
    Stored,
}

/// Compressed bytes. In a ROM over 4 MiB they may lie in a bank, which is mapped while they are read.
///
/// ```
/// # use mega_formats::*;
/// fn first_wave(waves: &Packed) -> u8 {
///     waves.unpack(&mut [0; 256])[0]
/// }
/// ```
#[doc(alias = "unpack", alias = "lz4w_unpack", alias = "aplib_unpack")]
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Packed<'a> {
    codec: Codec,
    /// Bytes, held as words to keep them at an even address.
    stream: &'a [u16],
    unpacked_len: u32,
}

impl<'a> Packed<'a> {
    /// # Safety
    /// `stream` must be what the packer's compressor for `codec` made of `unpacked_len` bytes.
    #[doc(hidden)]
    pub const unsafe fn new_unchecked(codec: Codec, stream: &'a [u16], unpacked_len: u32) -> Self {
        Packed { codec, stream, unpacked_len }
    }

    /// The codec that was used.
    pub const fn codec(&self) -> Codec {
        self.codec
    }

    /// Bytes in ROM.
    pub const fn packed_len(&self) -> usize {
        self.stream.len() * 2
    }

    /// Bytes once unpacked.
    pub const fn unpacked_len(&self) -> usize {
        self.unpacked_len as usize
    }

    /// Writes the bytes to the start of `buffer` and returns that part. It is quickest when both the buffer's address
    /// and the unpacked length are even.
    ///
    /// # Panics
    /// If `buffer` is shorter than [`unpacked_len`](Self::unpacked_len).
    pub fn unpack<'b>(&self, buffer: &'b mut [u8]) -> &'b mut [u8] {
        let buffer = &mut buffer[..self.unpacked_len()];
        if self.codec == Codec::Fast && !(buffer.as_ptr().addr() | buffer.len()).is_multiple_of(2) {
            let mut parts = buffer.chunks_mut(BLOCK);
            self.stream(&mut |block| parts.next().into_iter().for_each(|part| part.copy_from_slice(block)));
            return buffer;
        }
        // SAFETY: the buffer takes the whole stream, and suits the codec.
        unsafe { self.unpack_from(0, buffer) };
        buffer
    }

    /// Fills `buffer` with the blocks from byte `position` of the stream, and returns the position of the next.
    ///
    /// # Safety
    /// A block starts there, and repeats nothing from before it. `buffer` ends with a block, and suits the codec.
    #[inline(always)]
    pub(crate) unsafe fn unpack_from(&self, mut position: usize, buffer: &mut [u8]) -> usize {
        for start in (0..buffer.len()).step_by(BLOCK) {
            // SAFETY: this is the stream's next block, and the buffer holds any that it repeats from.
            position = unsafe { unpacker::block_in_place(self, position, buffer, start) };
        }
        position
    }

    /// Hands all the bytes to `take`, in order, through a buffer of 2 KiB on the stack. Each run starts at an even
    /// address, and is overwritten once `take` returns.
    #[inline(never)]
    pub fn stream(&self, take: &mut dyn FnMut(&[u8])) {
        let mut ring = Ring(MaybeUninit::uninit());
        let mut position = 0;
        for start in (0..self.unpacked_len()).step_by(BLOCK) {
            // SAFETY: this is the stream's next block and the ring holds the one before. The block fills that length.
            unsafe {
                position = unpacker::block_in_ring(self, position, &mut ring, start == 0);
                take(core::slice::from_raw_parts(ring.0.as_ptr().cast(), BLOCK.min(self.unpacked_len() - start)));
            }
        }
    }
}

impl Packed<'static> {
    #[inline(always)]
    pub(crate) fn stored(&self) -> Option<crate::Banked> {
        // SAFETY: words are bytes too.
        let bytes = unsafe { core::slice::from_raw_parts(self.stream.as_ptr().cast(), self.packed_len()) };
        (self.codec == Codec::Stored).then_some(crate::Banked::new(bytes))
    }
}

// Not derived, which would read the stream.
impl core::fmt::Debug for Packed<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let mut fields = f.debug_struct("Packed");
        fields.field("codec", &self.codec).field("unpacked_len", &self.unpacked_len).finish_non_exhaustive()
    }
}

#[repr(C, align(2))]
struct Ring(MaybeUninit<[u8; BLOCK]>);
