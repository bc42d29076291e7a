use crate::{Palette, Tiles};

/// A picture for a plane.
#[derive(Debug)]
pub struct Image {
    /// Width in cells of 8 pixels.
    pub columns: u16,
    /// Height in cells.
    pub rows: u16,
    /// Cell words, row by row, with priority, palette line and flips set. Add the index at which `tiles` was loaded.
    pub cells: &'static [u16],
    /// The distinct tiles.
    pub tiles: Tiles,
    /// The lines that the cells name.
    pub palettes: &'static [Palette],
}
