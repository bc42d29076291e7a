use crate::{Grid, Palette, Tile, Tiles};

/// Scenery of any size, for one or two scrolling planes.
#[derive(Debug)]
pub struct Map {
    /// In pixels.
    pub width: u16,
    /// In pixels.
    pub height: u16,
    /// One or two planes, from back to front.
    pub planes: &'static [MapPlane],
    /// The tiles of all planes. Animated ones show their first step.
    pub tiles: Tiles,
    /// The runs of `tiles` that change with time.
    pub animations: &'static [TileAnimation],
    /// The lines that the cells name.
    pub palettes: &'static [Palette],
    /// The colour behind everything, as `0x0BGR`, if the map gives one.
    pub backdrop: Option<u16>,
}

/// What one hardware plane shows of a [`Map`].
#[derive(Debug)]
pub struct MapPlane {
    /// Cell words with priority, palette line and flips set, and tiles counted from the map's first.
    pub cells: Grid<'static>,
    /// How far it scrolls across for each pixel that the camera moves, in 256ths.
    pub parallax_x: i16,
    /// The same, downwards.
    pub parallax_y: i16,
}

/// A run of a map's tiles that is overwritten step by step, for ever.
#[derive(Debug)]
pub struct TileAnimation {
    /// Where the run starts within [`Map::tiles`].
    pub first_tile: u16,
    /// Never empty.
    pub steps: &'static [TileStep],
}

/// One step of a [`TileAnimation`].
#[derive(Debug)]
pub struct TileStep {
    /// The whole run.
    pub tiles: &'static [Tile],
    /// How long it shows, in sixtieths of a second; at least 1.
    pub ticks: u16,
}
