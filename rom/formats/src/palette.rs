/// One palette line of CRAM, as the packer laid it out for an asset or a scene.
///
/// ```
/// # use mega_formats::*;
/// fn colors_in_use(palette: &Palette) -> u32 {
///     palette.used.count_ones()
/// }
/// ```
#[doc(alias = "CRAM")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Palette {
    /// Words of the form `0x0BGR`. Entries outside `used` hold the colours of the assets that share the line.
    pub colors: [u16; 16],
    /// Bit `n` is set if the owner needs entry `n`. Loading only those leaves the line's other users intact.
    pub used: u16,
    /// The line, 0 to 3, that the owner's cells and sprite pieces name.
    pub line: u8,
}
