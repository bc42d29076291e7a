/// What a cell of a plane or a hardware sprite shows: a tile, its palette line, its flips and its priority.
///
/// ```
/// use megadrive::video::TileCell;
///
/// let cell = TileCell::from_bits(96).with_palette(2).with_flip(true, false);
/// assert_eq!((cell.tile(), cell.palette(), cell.priority()), (96, 2, false));
/// ```
#[doc(alias("TILE_ATTR", "TILE_ATTR_FULL", "nametable entry"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct TileCell(u16);

impl TileCell {
    /// Transparent.
    pub const BLANK: Self = Self(0);

    pub(crate) const TILE: u16 = 0x07FF;
    pub(crate) const FLIP_X: u16 = 0x0800;
    pub(crate) const FLIP_Y: u16 = 0x1000;
    pub(crate) const PALETTE: u16 = 0x6000;
    pub(crate) const PRIORITY: u16 = 0x8000;

    /// From a nametable's word, as images and maps hold it.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// As a word of a nametable.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The tile's number in VRAM.
    pub const fn tile(self) -> u16 {
        self.0 & Self::TILE
    }

    /// The palette line, 0 to 3.
    pub const fn palette(self) -> u8 {
        ((self.0 & Self::PALETTE) >> 13) as u8
    }

    /// Whether it is mirrored left to right, and top to bottom.
    pub const fn flip(self) -> (bool, bool) {
        (self.0 & Self::FLIP_X != 0, self.0 & Self::FLIP_Y != 0)
    }

    /// Whether it is in front of all that has no priority.
    pub const fn priority(self) -> bool {
        self.0 & Self::PRIORITY != 0
    }

    /// In another palette line, of which only the low two bits count.
    #[must_use]
    pub const fn with_palette(self, line: u8) -> Self {
        Self(self.0 & !Self::PALETTE | (line as u16 & 3) << 13)
    }

    /// Mirrored left to right, top to bottom, both or neither.
    #[must_use]
    pub const fn with_flip(self, x: bool, y: bool) -> Self {
        self.with_bit(Self::FLIP_X, x).with_bit(Self::FLIP_Y, y)
    }

    /// In front of all that has no priority, or not.
    #[must_use]
    pub const fn with_priority(self, high: bool) -> Self {
        self.with_bit(Self::PRIORITY, high)
    }

    const fn with_bit(self, bit: u16, on: bool) -> Self {
        Self(if on { self.0 | bit } else { self.0 & !bit })
    }
}
