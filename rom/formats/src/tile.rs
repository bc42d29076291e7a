use crate::{Banked, Packed};

/// 8x8 pixels as VRAM holds them: four bytes a row, the left pixel of each pair in the high nibble.
///
/// ```
/// # use mega_formats::*;
/// const LINE: Tile = Tile::from_rows([0x11111111, 0, 0, 0, 0, 0, 0, 0]);
/// assert_eq!((LINE.pixel(3, 0), LINE.pixel(3, 1)), (1, 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(2))]
pub struct Tile(pub [u8; 32]);

impl Tile {
    /// Wholly transparent.
    pub const BLANK: Tile = Tile([0; 32]);

    /// From rows written as eight hexadecimal digits, one a pixel.
    pub const fn from_rows(rows: [u32; 8]) -> Tile {
        let mut bytes = [0; 32];
        let mut index = 0;
        while index < 32 {
            bytes[index] = rows[index / 4].to_be_bytes()[index % 4];
            index += 1;
        }
        Tile(bytes)
    }

    /// The palette entry at a place, with `x` and `y` from 0 to 7.
    pub const fn pixel(&self, x: usize, y: usize) -> u8 {
        let pair = self.0[y * 4 + x / 2];
        if x.is_multiple_of(2) { pair >> 4 } else { pair & 15 }
    }

    /// The tiles as big-endian words, which is what the VDP's data port takes.
    pub fn words(tiles: &[Tile]) -> impl ExactSizeIterator<Item = u16> {
        // SAFETY: a tile is 32 bytes with no padding, aligned to 2, and every bit pattern is a `u16`.
        let words = unsafe { core::slice::from_raw_parts(tiles.as_ptr().cast::<u16>(), tiles.len() * 16) };
        words.iter().map(|word| u16::from_be(*word))
    }

    /// `bytes` must start at an even address.
    fn from_bytes(bytes: &[u8]) -> &[Tile] {
        assert!(bytes.as_ptr().cast::<Tile>().is_aligned());
        // SAFETY: the address is aligned, the length is rounded down, and every bit pattern is a tile.
        unsafe { core::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len() / 32) }
    }

    fn bytes_mut(tiles: &mut [Tile]) -> &mut [u8] {
        // SAFETY: a tile is 32 bytes with no padding, and accepts every bit pattern.
        unsafe { core::slice::from_raw_parts_mut(tiles.as_mut_ptr().cast(), tiles.len() * 32) }
    }
}

/// A run of tiles, compressed or not.
///
/// ```
/// # use mega_formats::*;
/// static FLOOR: Tiles = Tiles::Raw(&[Tile::BLANK, Tile::from_rows([0x22222222; 8])]);
/// assert_eq!(FLOOR.count(), 2);
/// ```
#[doc(alias = "TileSet")]
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Tiles {
    /// Ready for DMA from ROM.
    Raw(&'static [Tile]),
    /// To be unpacked first, or else fetched from a bank: see [`uncompressed`](Self::uncompressed).
    Packed(Packed<'static>),
}

impl Tiles {
    /// How many tiles there are.
    #[inline]
    pub const fn count(&self) -> u16 {
        match self {
            Tiles::Raw(tiles) => tiles.len() as u16,
            Tiles::Packed(packed) => (packed.unpacked_len() / 32) as u16,
        }
    }

    /// The tiles' bytes if they are ready for DMA, whether or not they lie in a bank.
    ///
    /// ```
    /// # use mega_formats::*;
    /// let tiles = Tiles::Raw(&[Tile::BLANK; 2]);
    /// assert_eq!(tiles.uncompressed().map(|bytes| bytes.len()), Some(64));
    /// ```
    #[inline(always)]
    pub fn uncompressed(&self) -> Option<Banked> {
        match self {
            Tiles::Raw(tiles) => {
                // SAFETY: a tile is 32 bytes with no padding.
                Some(Banked::new(unsafe { core::slice::from_raw_parts(tiles.as_ptr().cast(), size_of_val(*tiles)) }))
            }
            Tiles::Packed(packed) => packed.stored(),
        }
    }

    /// Writes the tiles to the start of `buffer` and returns that part.
    ///
    /// # Panics
    /// If `buffer` is shorter than [`count`](Self::count).
    pub fn unpack<'b>(&self, buffer: &'b mut [Tile]) -> &'b mut [Tile] {
        let buffer = &mut buffer[..usize::from(self.count())];
        match self {
            Tiles::Raw(tiles) => buffer.copy_from_slice(tiles),
            Tiles::Packed(packed) => _ = packed.unpack(Tile::bytes_mut(buffer)),
        }
        buffer
    }

    /// Fills `buffer` with the next tiles of a sprite's frame, and returns the `position` of those that follow.
    ///
    /// # Safety
    /// These are a frame's tiles, `position` is 0 or what the call before returned, and `buffer` takes whole blocks or
    /// all the rest.
    #[doc(hidden)]
    pub unsafe fn unpack_part(&self, position: u16, buffer: &mut [Tile]) -> u16 {
        let Tiles::Packed(packed) = self else { unreachable!("raw tiles are sent as they are") };
        // SAFETY: by the caller's promise. The packer compresses each block of a frame by itself.
        unsafe { packed.unpack_from(position.into(), Tile::bytes_mut(buffer)) as u16 }
    }

    /// Hands all the tiles to `take`, in order, a run at a time, using at most 2 KiB of stack for them.
    /// A run is overwritten once `take` returns.
    pub fn stream(&self, take: &mut dyn FnMut(&[Tile])) {
        match self {
            Tiles::Raw(tiles) => take(tiles),
            Tiles::Packed(packed) => packed.stream(&mut |bytes| take(Tile::from_bytes(bytes))),
        }
    }
}
