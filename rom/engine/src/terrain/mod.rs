//! A map's walls, their changes, and how bodies move among them.

mod edits;
mod motion;
mod storey;
mod tracks;

use core::ptr::null;

pub use edits::Edit;
use edits::{Changes, Edits};
use mega_formats::{Terrain, Track};
use megadrive_math::__private::Edges;
use megadrive_math::Point;
pub(crate) use motion::{Met, Mover, Tread};
pub(crate) use storey::Storey;
pub(crate) use tracks::{Stance, Tracks};

use crate::Error;
use crate::linking::CHANGED_WALLS;

/// A world's terrain, if it has one, with the changes that the game has made to it.
pub(crate) struct Map<const EDITS: usize> {
    /// Its walls as they were packed.
    pub packed: Walls<'static>,
    pub edits: Edits<EDITS>,
}

/// What wall tests need of a [`Map`], one load nearer. It has no type parameter, so a blueprint can point to the code
/// that uses it. Without a terrain it has no storeys and no tracks.
#[derive(Clone, Copy)]
pub(crate) struct Walls<'a> {
    terrain: Option<&'static Terrain>,
    size: Point,
    storeys: *const &'static [u32],
    storey_count: u16,
    blocks: *const u16,
    lanes: *const [u16; 16],
    tracks: *const Track,
    track_starts: *const &'static [u32],
    track_count: u16,
    has_one_way_slopes: bool,
    has_changes: bool,
    pub changes: Option<Changes<'a>>,
}

// SAFETY: its pointers are to the terrain's tables, which are static and never change.
unsafe impl Send for Walls<'_> {}

/// A map's size in pixels.
#[inline(always)]
pub(crate) fn size_of_map(terrain: &Terrain) -> Point {
    Point::new(terrain.level.map.width as i16, terrain.level.map.height as i16)
}

impl Walls<'_> {
    const NONE: Self = Self {
        terrain: None,
        size: Point::ZERO,
        storeys: null(),
        storey_count: 0,
        blocks: null(),
        lanes: null(),
        tracks: null(),
        track_starts: null(),
        track_count: 0,
        has_one_way_slopes: false,
        has_changes: false,
        changes: None,
    };

    fn of(terrain: &'static Terrain) -> Self {
        Self {
            terrain: Some(terrain),
            size: size_of_map(terrain),
            storeys: terrain.storeys.as_ptr(),
            storey_count: terrain.storeys.len() as u16,
            blocks: terrain.blocks.as_ptr(),
            lanes: terrain.lanes.as_ptr(),
            tracks: terrain.tracks.as_ptr(),
            track_starts: terrain.track_starts.as_ptr(),
            track_count: terrain.tracks.len().min(Track::MOST) as u16,
            has_one_way_slopes: terrain.has_one_way_slopes,
            has_changes: false,
            changes: None,
        }
    }

    #[inline(always)]
    pub fn terrain(&self) -> Option<&'static Terrain> {
        self.terrain
    }

    #[inline(always)]
    pub fn size(&self) -> Point {
        self.size
    }

    /// Whether it has `changes`. In a game that changes no tiles, the code behind this is left out.
    #[inline(always)]
    pub fn may_be_changed(&self) -> bool {
        // The load is volatile so that the optimiser cannot move it ahead of the test that drops it.
        // SAFETY: it comes from a reference.
        CHANGED_WALLS.has_arisen() && unsafe { core::ptr::from_ref(&self.has_changes).read_volatile() }
    }
}

impl<const EDITS: usize> Map<EDITS> {
    pub const fn new() -> Self {
        Self { packed: Walls::NONE, edits: Edits::new() }
    }

    pub fn load(&mut self, terrain: Option<&'static Terrain>) {
        self.edits.clear();
        self.packed = terrain.map_or(Walls::NONE, Walls::of);
    }

    #[inline(always)]
    pub fn terrain(&self) -> Option<&'static Terrain> {
        self.packed.terrain
    }

    /// Its walls as they now are. Only if some have been changed is `room` needed for them.
    #[inline(always)]
    pub fn walls<'a>(&'a self, room: &'a mut Option<Walls<'a>>) -> &'a Walls<'a> {
        match self.edits.changes() {
            None => &self.packed,
            changes => room.insert(Walls { has_changes: true, changes, ..self.packed }),
        }
    }

    /// Whether anything in a box is drawn over what is on a storey.
    #[inline(always)]
    pub fn covers(&self, pixels: Edges, storey: u8) -> bool {
        let Some(terrain) = self.terrain() else { return false };
        let size = size_of_map(terrain);
        let blocks = |first: i16, last: i16, len: i16| {
            let last = last.min(len - 1) >> 4;
            usize::from(first.max(0) as u16 >> 4)..usize::from((last + 1).max(0) as u16)
        };
        let (columns, rows) = (blocks(pixels.left, pixels.right, size.x), blocks(pixels.top, pixels.bottom, size.y));
        let mut rows = terrain.cover.get(rows).unwrap_or(&[]).iter().map(|&start| start as usize / 2);
        rows.any(|start| {
            let row = terrain.blocks.get(start + columns.start..start + columns.end).unwrap_or(&[]);
            row.iter().any(|&cover| cover > u16::from(storey))
        })
    }

    pub fn copy_tile(&mut self, from: (u16, u16), to: (u16, u16)) -> Result<(), Error> {
        let terrain = self.terrain().ok_or(Error::NoSuchTile(from.0, from.1))?;
        let ([width, height], size) = (terrain.tile_size, size_of_map(terrain));
        if (width | height) % 8 != 0 {
            return Err(Error::TilesOffGrid);
        }
        for (column, row) in [from, to] {
            let fits = |at: u16, step: u16, len: i16| u32::from(at) * u32::from(step) < len as u32;
            if !(fits(column, width, size.x) && fits(row, height, size.y)) {
                return Err(Error::NoSuchTile(column, row));
            }
        }
        CHANGED_WALLS.raise();
        self.edits.copy(terrain, from, to)
    }
}
