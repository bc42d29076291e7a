use crate::linked::deref_to_data;
use crate::{Grid, Pages, Palette, Tile, Tiles};

/// Scenery of any size, for one or two scrolling planes.
///
/// ```
/// # use mega_formats::*;
/// const fn last_camera_x(map: &Map) -> u16 {
///     map.width.saturating_sub(320)
/// }
/// ```
#[doc(alias = "MapDefinition")]
#[derive(Debug)]
pub struct Map {
    /// In pixels.
    pub width: u16,
    /// In pixels.
    pub height: u16,
    /// The colour behind everything, as `0x0BGR`, if the map gives one.
    pub backdrop: Option<u16>,
    /// The colour that its picture has in palette entry 0, if that entry is transparent only by the console's rule.
    pub key_color: Option<u16>,
    /// Maps that share their tiles point to the same byte.
    #[doc(hidden)]
    pub tile_pool: Option<&'static u8>,
    /// For a map that streams its tiles, the library's code for that. No other game then has that code or its RAM.
    #[doc(hidden)]
    pub streamer: Option<&'static (dyn core::any::Any + Send + Sync)>,
    #[doc(hidden)]
    pub data: &'static MapData,
}

/// The linked part of a [`Map`], which constants cannot read.
///
/// ```
/// # use mega_formats::*;
/// fn palette_lines(map: &Map) -> usize {
///     map.palettes.len()
/// }
/// ```
#[derive(Debug)]
#[repr(C)]
pub struct MapData {
    /// One or two planes, from back to front.
    #[doc(hidden)]
    pub planes: &'static [MapPlane],
    /// The tiles of all planes. Animated ones show their first step. For a streamed map, this is its VRAM before any view.
    pub tiles: Tiles,
    /// The runs of `tiles` that change with time.
    #[doc(hidden)]
    pub animations: &'static [TileAnimation],
    /// The lines that the cells name.
    pub palettes: &'static [Palette],
}

deref_to_data!(Map, MapData);

/// What one hardware plane shows of a [`Map`].
#[derive(Debug)]
#[repr(C)]
pub struct MapPlane {
    /// Cell words with priority, palette line and flips set, and tiles counted from the map's first.
    pub cells: Grid<'static>,
    /// How far it scrolls across for each pixel that the camera moves, in 256ths.
    pub parallax_x: i16,
    /// The same, downwards.
    pub parallax_y: i16,
    /// How many columns and rows of `cells` lie left of and above the map's corner, where parallax can show them.
    #[doc(hidden)]
    pub margin: [u16; 2],
    /// The pixel of `cells` at the top left of a 320x224 screen, while the camera is at the map's corner.
    #[doc(hidden)]
    pub start: [u16; 2],
    /// The columns and rows of its own picture, after which it starts again in a map that repeats.
    #[doc(hidden)]
    pub period: [u16; 2],
    /// One if it streams its tiles, or else none.
    #[doc(hidden)]
    pub pages: &'static [Pages],
    /// Whether parallax counts from the middle of the screen, as in Tiled, and not from its top left corner.
    #[doc(hidden)]
    pub is_centered: bool,
}

/// A run of a map's tiles that is overwritten step by step, for ever.
#[derive(Debug)]
#[repr(C)]
pub struct TileAnimation {
    /// Where the run starts within [`MapData::tiles`].
    pub first_tile: u16,
    /// Never empty.
    pub steps: &'static [TileStep],
}

/// One step of a [`TileAnimation`].
#[derive(Debug)]
#[repr(C)]
pub struct TileStep {
    /// The whole run.
    pub tiles: &'static [Tile],
    /// How long it shows, in sixtieths of a second; at least 1.
    pub ticks: u16,
}
