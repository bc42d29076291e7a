/// One of the console's 512 colours, as CRAM holds it.
///
/// ```
/// use megadrive::video::Color;
///
/// const GOLD: Color = Color::new(7, 5, 0);
/// assert_eq!(GOLD, Color::from_bits(0x0AE));
/// ```
#[doc(alias("RGB3_3_3_TO_VDPCOLOR", "RGB24_TO_VDPCOLOR"))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Color(u16);

impl Color {
    /// 0, 0, 0.
    pub const BLACK: Self = Self::new(0, 0, 0);
    /// 7, 7, 7.
    pub const WHITE: Self = Self::new(7, 7, 7);

    /// From three levels.
    ///
    /// # Panics
    /// If one is above 7.
    #[track_caller]
    pub const fn new(red: u8, green: u8, blue: u8) -> Self {
        assert!(red | green | blue < 8, "a colour's levels go from 0 to 7");
        Self((blue as u16) << 9 | (green as u16) << 5 | (red as u16) << 1)
    }

    /// From the VDP's own `0x0BGR`, whose digits are even.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits & 0xEEE)
    }

    /// As `0x0BGR`.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    #[inline(always)]
    pub(crate) fn as_words(colors: &[Self]) -> &[u16] {
        // SAFETY: a colour is a `u16`.
        unsafe { core::slice::from_raw_parts(colors.as_ptr().cast(), colors.len()) }
    }

    /// Red, green and blue, each from 0 to 7.
    ///
    /// ```
    /// # use megadrive::video::Color;
    /// assert_eq!(Color::from_bits(0x008E).levels(), [7, 4, 0]);
    /// ```
    pub const fn levels(self) -> [u8; 3] {
        [(self.0 >> 1) as u8 & 7, (self.0 >> 5) as u8 & 7, (self.0 >> 9) as u8 & 7]
    }
}
