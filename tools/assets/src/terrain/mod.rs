//! What the engine reads of a Tiled map: as `mega_formats::Terrain`, but owned. `docs/reference/levels.md` states the rules.

mod cover;
mod raster;
mod tracks;
mod triggers;
mod walls;

use std::collections::HashMap;

pub use cover::Cover;
use mega_formats::Terrain as Format;
use serde::{Deserialize, Serialize};
pub use triggers::Triggers;
use walls::Walls;

use crate::error::{Error, Result, quoted};
use crate::import::{Level, LevelLayer, LevelObject};
use crate::limits;
use crate::tiled::{Content, Layer, Map, Object, Value, find_property, flag};

/// An object's layer, among the level's, and its place there.
pub type ObjectRef = [usize; 2];

#[derive(Serialize, Deserialize)]
pub struct Terrain {
    pub has_one_way_slopes: bool,
    pub storeys: Vec<Vec<u32>>,
    pub cover: Vec<u32>,
    pub cover_range: [u16; 2],
    pub blocks: Vec<u16>,
    pub lanes: Vec<[u16; 16]>,
    pub tracks: Vec<[u8; 2]>,
    pub track_starts: Vec<Vec<u32>>,
    pub triggers: Triggers,
    pub spawns: Vec<(ObjectRef, i16)>,
}

/// What an object is to the engine.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Wall,
    Trigger,
    /// A tile that is part of the picture. Its own shapes are walls.
    Scenery,
    Spawn,
}

/// An object, as the editor and as the level have it.
#[derive(Clone, Copy)]
struct Placed<'a> {
    at: ObjectRef,
    layer: &'a Layer,
    source: &'a Object,
    object: &'a LevelObject,
}

/// Rows of blocks, each distinct one kept once.
#[derive(Default)]
struct Rows {
    words: Vec<u16>,
    starts: HashMap<Vec<u16>, u32>,
}

impl Rows {
    /// Where the row starts, in bytes.
    fn add(&mut self, row: Vec<u16>) -> u32 {
        *self.starts.entry(row).or_insert_with_key(|row| {
            self.words.extend(row);
            (self.words.len() - row.len()) as u32 * 2
        })
    }
}

impl Terrain {
    /// Refuses a map that the engine cannot use, before it is painted.
    pub fn check_size(map: &Map) -> Result<()> {
        if map.width().max(map.height()) <= limits::TERRAIN_SIDE {
            return Ok(());
        }
        let (width, height, limit) = (map.width(), map.height(), limits::TERRAIN_SIDE);
        let cause = format!("it is {width}x{height} pixels, and with `terrain = true` the limit is {limit} a side");
        Err(Error::new(cause).fix("split it into smaller maps"))
    }

    pub fn new(map: &Map, level: &Level, cover: &Cover) -> Result<Terrain> {
        let objects: Vec<_> = placed(map, level).collect();
        let with_role = |role| objects.iter().copied().filter(move |placed| placed.role() == role);

        let mut rows = Rows::default();
        let Walls { storeys, lanes, has_one_way_slopes, tracks, track_starts } =
            Walls::new(map, level, &objects, &mut rows)?;
        check(map, &storeys, &track_starts, &rows.words, &lanes);
        let cover_rows = cover.blocks().map(|row| rows.add(row)).collect();
        let spawn = |placed: Placed| {
            let z = placed.z("z")?.unwrap_or(placed.layer.style.storey as i16 * Format::STOREY_HEIGHT);
            Ok((placed.at, z))
        };
        Ok(Terrain {
            has_one_way_slopes,
            triggers: Triggers::new(map, storeys.len(), with_role(Role::Trigger))?,
            storeys,
            cover: cover_rows,
            // With nothing to be in front of, no sprite gets priority.
            cover_range: cover.range().unwrap_or([u16::MAX; 2]),
            blocks: rows.words,
            lanes,
            tracks: tracks.entries,
            track_starts,
            spawns: with_role(Role::Spawn).map(spawn).collect::<Result<_>>()?,
        })
    }

    /// The bytes of ROM that its tables of walls take.
    pub fn packed_len(&self) -> usize {
        (self.storeys.len() * 2 + 1) * self.cover.len() * 4
            + (self.blocks.len() + self.tracks.len()) * 2
            + self.lanes.len() * 32
    }
}

/// What `mega_formats::Vouched` promises.
fn check(map: &Map, storeys: &[Vec<u32>], track_starts: &[Vec<u32>], blocks: &[u16], lanes: &[[u16; 16]]) {
    assert!(lanes[..3] == [[0; 16]; 3] && track_starts.len() == storeys.len());
    assert!(storeys.iter().chain(track_starts).all(|rows| rows.len() == map.height().div_ceil(16)));
    let row = |&start: &u32| blocks.get(start as usize / 2..)?.get(..map.width().div_ceil(16));
    assert!(storeys.iter().chain(track_starts).flatten().all(|start| row(start).is_some()));
    assert!(storeys.iter().flatten().filter_map(row).flatten().all(|&number| usize::from(number) + 3 <= lanes.len()));
}

/// The editor's layers beside the level's, which has no image layers.
fn layers<'a>(map: &'a Map, level: &'a Level) -> impl Iterator<Item = (&'a Layer, &'a LevelLayer)> {
    map.layers.iter().filter(|layer| !matches!(layer.content, Content::Image { .. })).zip(&level.layers)
}

fn placed<'a>(map: &'a Map, level: &'a Level) -> impl Iterator<Item = Placed<'a>> {
    layers(map, level).enumerate().flat_map(|(number, (layer, packed))| {
        let objects = layer.objects().iter().zip(packed.objects()).enumerate();
        objects.map(move |(index, (source, object))| Placed { at: [number, index], layer, source, object })
    })
}

impl Placed<'_> {
    fn role(&self) -> Role {
        let is_point = matches!(self.object.shape, crate::geometry::Shape::Point(_));
        let is_entity = self.source.tile.is_some() && self.source.class.is_some();
        let is_wall = self.flag("solid").or(self.layer.says("collision")).unwrap_or(self.is_one_way());
        if self.source.scenery.is_some() {
            Role::Scenery
        } else if flag(&self.source.properties, "trigger").or(self.layer.says("trigger")) == Some(true) {
            Role::Trigger
        } else if is_wall && !is_point && !is_entity {
            Role::Wall
        } else {
            Role::Spawn
        }
    }

    /// A bool property of its own, or else of its layer.
    fn flag(&self, name: &str) -> Option<bool> {
        flag(&self.source.properties, name).or(flag(&self.layer.properties, name))
    }

    fn is_one_way(&self) -> bool {
        self.flag("one_way") == Some(true)
    }

    fn z(&self, name: &str) -> Result<Option<i16>> {
        let whole = |value: &Value| value.as_number().filter(|&z| f64::from(z as i16) == z).map(|z| z as i16);
        let wrong = || self.error(format!("its property `{name}` is no z-index")).fix("make it an int, such as 10");
        find_property(&self.source.properties, name).map(|value| whole(value).ok_or_else(wrong)).transpose()
    }

    fn error(&self, cause: impl Into<String>) -> Error {
        Error::new(cause).at(format_args!("object {} of the layer {}", self.source.id, quoted(&self.layer.name)))
    }
}

/// Gives priority to the layers above the lowest storey that has walls or objects, so that they cover what walks there.
pub fn stack_storeys(map: &mut Map) {
    let has_shapes = |cell: u16| {
        let tile = map.tiles[usize::from(cell) - 1];
        map.tilesets[tile.tileset].tiles.get(&tile.id).is_some_and(|info| !info.figures.is_empty())
    };
    let is_inhabited = |layer: &&Layer| match &layer.content {
        Content::Tiles(cells) => layer
            .says("collision")
            .unwrap_or_else(|| layer.moves_with_camera() && cells.iter().any(|&cell| cell != 0 && has_shapes(cell))),
        Content::Objects(_) => layer.moves_with_camera(),
        Content::Image { .. } => false,
    };
    let ground = map.layers.iter().filter(is_inhabited).map(|layer| layer.style.storey).min().unwrap_or(0);
    for Layer { style, properties, .. } in &mut map.layers {
        let is_above = style.storey > ground;
        // Up there a group's `priority` says nothing new, and must not hide what walks on it.
        let covers_own = if is_above { flag(properties, "priority") == Some(true) } else { style.has_priority };
        let above_own = style.storey.max(ground) + 1;
        let plain = if is_above { style.storey } else { 0 };
        style.cover = Some([if covers_own { above_own } else { plain }, above_own]);
        style.has_priority |= is_above;
    }
}
