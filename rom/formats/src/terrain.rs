//! A Tiled map as the engine reads it. Only [`Terrain::level`] is for games: the tables may change in any release.

use crate::linked::deref_to_data;
use crate::{Level, Object, Rect};

/// A map's walls, triggers and storeys, worked out for the engine, as in `assets::maps::cave::TERRAIN`.
///
/// Walls are a picture of one bit a pixel, cut into blocks of 16x16. Equal blocks, and equal rows of them, are stored once.
///
/// ```
/// fn level_data(terrain: &mega_formats::Terrain) -> &'static mega_formats::Level {
///     terrain.level
/// }
/// ```
#[derive(Debug)]
pub struct Terrain {
    /// The rest of the map.
    pub level: &'static Level,
    /// The editor's grid, in pixels.
    #[doc(hidden)]
    pub tile_size: [u16; 2],
    /// In the editor's order.
    #[doc(hidden)]
    pub triggers: &'static [Trigger],
    /// The objects that are no wall, trigger or scenery, each with its z-index.
    #[doc(hidden)]
    pub spawns: &'static [(&'static Object, i16)],
    #[doc(hidden)]
    pub vouched: Vouched,
    #[doc(hidden)]
    pub data: &'static TerrainData,
}

/// The linked part of a [`Terrain`], which constants cannot read.
#[doc(hidden)]
#[derive(Debug)]
#[repr(C)]
pub struct TerrainData {
    /// Whether any one-way platform slopes.
    pub has_one_way_slopes: bool,
    /// For each storey, where each row of blocks starts in `blocks`, in bytes. Never empty.
    pub storeys: &'static [&'static [u32]],
    /// The same for the rows that hold, for each block, the lowest storey that nothing there is drawn over.
    pub cover: &'static [u32],
    /// The storeys below the first are covered by all that has priority, and those from the second up by nothing.
    pub cover_range: [u16; 2],
    /// In a storey's rows, the first of each block's three entries in `lanes`: 0 for an empty one. What a block has
    /// beyond the map's edges is solid.
    pub blocks: &'static [u16],
    /// A word for each column or row of a block, with its top or left pixel in bit 0: see [`Terrain::COLUMNS`].
    pub lanes: &'static [[u16; 16]],
    /// The floors of all storeys, end to end, with dead entries between them.
    pub tracks: &'static [Track],
    /// As `storeys`, for rows that hold the index in `tracks` of each block's first column, or 0.
    pub track_starts: &'static [&'static [u32]],
    /// For each square of the map, row by row, an index into `trigger_sets`. Empty if there are no triggers.
    pub trigger_squares: &'static [u16],
    /// The triggers within [`Terrain::TRIGGER_REACH`] of a square. The first set has them all.
    pub trigger_sets: &'static [&'static [u16]],
}

deref_to_data!(Terrain, TerrainData);

/// Lets the engine follow a terrain's tables without checking them.
#[doc(hidden)]
#[derive(Debug)]
pub struct Vouched(());

impl Vouched {
    /// # Safety
    /// It must go into a terrain whose map is at most 16,384 pixels a side, in which each storey has a start for every
    /// row of blocks, each start is even and has a whole row after it, and each number in those rows has three entries
    /// in `lanes`. The first three entries must be those of an empty block. `track_starts` must have such starts too.
    /// A track's entry with the bit of a size must have [`Track::REACH`] entries before it, and at least that many and
    /// the size's width after it.
    pub const unsafe fn new() -> Self {
        Self(())
    }
}

/// A [`Vouched`] for a terrain from the packer.
#[doc(hidden)]
#[macro_export]
macro_rules! __vouched {
    () => {
        // SAFETY: the packer checks the tables of every terrain that it writes.
        unsafe { $crate::Vouched::new() }
    };
}

#[doc(hidden)]
impl Terrain {
    /// A block's first entry has its solid pixels, column by column.
    pub const COLUMNS: u16 = 0;
    /// The second has them row by row.
    pub const ROWS: u16 = 1;
    /// The third has the same rows, with the top edges of one-way platforms.
    pub const FLOORS: u16 = 2;
    /// The step in z-index from one storey to the next.
    pub const STOREY_HEIGHT: i16 = 10;
    /// The squares of `trigger_squares` are this power of 2 a side.
    pub const TRIGGER_SHIFT: u16 = 7;
    /// A body of at most this size meets only triggers of the square that holds its top left corner.
    pub const TRIGGER_REACH: i16 = 48;
}

/// One column of a floor that runs on with no step of over 2 pixels.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Track {
    /// The low byte of its top row.
    pub y: u8,
    /// A bit for each of [`Track::SIZES`]. A body no larger, with its left edge here, stands on the higher of the
    /// columns under its two edges, and has nothing else near it.
    pub sizes: u8,
}

impl Track {
    /// Widths and heights.
    pub const SIZES: [[u8; 2]; 8] = [[8, 16], [12, 16], [8, 32], [16, 16], [12, 32], [16, 32], [24, 48], [32, 64]];
    /// The furthest that a body goes along one at once.
    pub const REACH: i16 = 8;
    /// The furthest down that this takes it. Past a ledge, a track seems to be lower than that.
    pub const DEEPEST: i8 = 16;
    /// The most entries in a terrain.
    pub const MOST: usize = 65_000;
}

/// An area that notices bodies.
#[doc(hidden)]
#[derive(Debug)]
pub struct Trigger {
    /// The box around it, on the map.
    pub bounds: Rect,
    /// The lowest and the highest storey that it reaches.
    pub storeys: [u8; 2],
    /// A factor in 64ths.
    pub speed: Option<u8>,
    /// The z-index in its top or left half, and in the other.
    pub z: Option<[i16; 2]>,
    /// Whether those halves are side by side.
    pub climbs_across: bool,
    /// Unless it is a box: for each row of its bounds and one more, where that row starts in `spans`.
    pub rows: &'static [u16],
    /// The first and the last pixel of each run that belongs to it, on the map.
    pub spans: &'static [[i16; 2]],
    /// What the editor has of it.
    pub object: &'static Object,
}
