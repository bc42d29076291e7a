use crate::linked::deref_to_data;
use crate::{Palette, Tiles};

/// A picture for a plane.
///
/// ```
/// # use mega_formats::*;
/// const fn fills_the_screen(image: &Image) -> bool {
///     image.columns >= 40 && image.rows >= 28
/// }
/// ```
#[doc(alias = "TileMap")]
#[derive(Debug)]
pub struct Image {
    /// Width in cells of 8 pixels.
    pub columns: u16,
    /// Height in cells.
    pub rows: u16,
    /// The colour that its picture has in palette entry 0, if that entry is transparent only by the console's rule.
    pub key_color: Option<u16>,
    #[doc(hidden)]
    pub data: &'static ImageData,
}

/// The linked part of an [`Image`], which constants cannot read.
///
/// ```
/// # use mega_formats::*;
/// fn fits(image: &Image, free_tiles: u16) -> bool {
///     image.tiles.count() <= free_tiles
/// }
/// ```
#[derive(Debug)]
#[repr(C)]
pub struct ImageData {
    /// Cell words, row by row, with priority, palette line and flips set. Add the index at which `tiles` was loaded.
    #[doc(hidden)]
    pub cells: &'static [u16],
    /// The distinct tiles.
    pub tiles: Tiles,
    /// The lines that the cells name.
    pub palettes: &'static [Palette],
}

deref_to_data!(Image, ImageData);
