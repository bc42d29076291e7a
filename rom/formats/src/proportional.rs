use crate::Palette;
use crate::glyphs::Glyphs;
use crate::linked::deref_to_data;

/// A font whose glyphs each have their own width. The text boxes, menus and dialogue of `megadrive::ui` draw it.
///
/// ```
/// # use mega_formats::*;
/// const fn rows_for(font: &ProportionalFont, lines: u16) -> u16 {
///     lines * (font.rows + font.line_gap) - font.line_gap
/// }
/// ```
#[doc(alias("VWF", "variable-width font"))]
#[derive(Debug)]
pub struct ProportionalFont {
    /// The height of a line, in cells of 8 pixels.
    pub rows: u16,
    /// The rows of cells between two lines.
    pub line_gap: u16,
    #[doc(hidden)]
    pub data: &'static ProportionalData,
}

/// The linked part of a [`ProportionalFont`], which constants cannot read.
///
/// ```
/// # use mega_formats::*;
/// fn colors(font: &ProportionalFont) -> &Palette {
///     &font.palette
/// }
/// ```
#[derive(Debug)]
#[repr(C)]
pub struct ProportionalData {
    #[doc(hidden)]
    pub glyphs: Glyphs<'static>,
    /// Its colours.
    pub palette: Palette,
}

deref_to_data!(ProportionalFont, ProportionalData);
