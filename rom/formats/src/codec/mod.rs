//! Compressed data and its unpackers.

/// How data is compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Codec {
    /// Quick enough to unpack during play.
    Fast,
    /// Smaller and several times slower.
    Small,
}

/// Compressed bytes.
#[derive(Clone, Copy, Debug)]
pub struct Packed<'a> {
    codec: Codec,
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

    pub(crate) fn unpack_words(&self, _out: &mut [u16]) {
        unimplemented!("the packer does not compress yet")
    }

    pub(crate) fn stream_words(&self, _take: &mut dyn FnMut(&[u16])) {
        unimplemented!("the packer does not compress yet")
    }
}
