//! What game logic reads of a Tiled map: as `mega_formats::Level`, but owned and with names for numbers.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoted};
use crate::geometry::{Point, Shape, coordinate};
use crate::pack::PackedGrid;
use crate::terrain::Terrain;
use crate::tiled::{Content, Layer, Map, Object, Properties, TileRef};

#[derive(Serialize, Deserialize)]
pub struct Level {
    pub tile_size: [usize; 2],
    pub kinds: Vec<Kind>,
    pub layers: Vec<LevelLayer>,
    pub properties: Properties,
    pub terrain: Option<Box<Terrain>>,
}

#[derive(Serialize, Deserialize)]
pub struct Kind {
    pub tileset: usize,
    pub id: u16,
    pub class: Option<String>,
    pub shapes: Vec<Shape>,
    pub properties: Properties,
}

#[derive(Serialize, Deserialize)]
pub struct LevelLayer {
    pub name: String,
    pub storey: u16,
    pub properties: Properties,
    pub content: LayerContent,
}

#[derive(Serialize, Deserialize)]
pub enum LayerContent {
    Tiles { grid: PackedGrid, collides: bool },
    Objects(Vec<LevelObject>),
}

#[derive(Serialize, Deserialize)]
pub struct LevelObject {
    pub id: u16,
    pub name: String,
    pub class: Option<String>,
    pub position: Point,
    pub shape: Shape,
    /// An index into the level's kinds.
    pub kind: Option<usize>,
    pub flips: [bool; 2],
    pub is_visible: bool,
    pub properties: Properties,
}

impl LevelLayer {
    pub fn objects(&self) -> &[LevelObject] {
        if let LayerContent::Objects(objects) = &self.content { objects } else { &[] }
    }
}

const CROSSING: &str = "has a polygon that crosses itself; its convex hull is used";

impl Level {
    pub(super) fn new(map: &Map, warnings: &mut Vec<String>) -> Result<Level> {
        let kinds = map.tiles.iter().map(|&tile| kind(map, tile, warnings)).collect::<Result<Vec<_>>>()?;
        let mut layers = Vec::new();
        for layer in &map.layers {
            let content = match &layer.content {
                Content::Tiles(cells) => LayerContent::Tiles {
                    grid: PackedGrid::new(cells, map.columns)?,
                    collides: collides(layer, cells, &kinds),
                },
                Content::Objects(objects) => {
                    let objects = objects.iter().map(|object| level_object(map, layer, object, warnings));
                    LayerContent::Objects(objects.collect::<Result<_>>()?)
                }
                Content::Image { .. } => continue,
            };
            let (name, properties) = (layer.name.clone(), layer.properties.clone());
            layers.push(LevelLayer { name, storey: layer.style.storey, properties, content });
        }
        Ok(Level {
            tile_size: [map.tile_width, map.tile_height],
            kinds,
            layers,
            properties: map.properties.clone(),
            terrain: None,
        })
    }
}

fn collides(layer: &Layer, cells: &[u16], kinds: &[Kind]) -> bool {
    let has_shapes = |&cell: &u16| cell != 0 && !kinds[usize::from(cell) - 1].shapes.is_empty();
    layer.says("collision").unwrap_or_else(|| cells.iter().any(has_shapes))
}

fn kind(map: &Map, tile: TileRef, warnings: &mut Vec<String>) -> Result<Kind> {
    let tileset = &map.tilesets[tile.tileset];
    let place = format!("tile {} of the tileset {}", tile.id, quoted(&tileset.name));
    let id =
        u16::try_from(tile.id).map_err(|_| Error::new("its ID is past 65535").at(&place).fix("split the tileset"))?;
    let info = tileset.tiles.get(&tile.id);
    let turned = |[x, y]: [f64; 2]| if tile.flip_diagonal { [y, x] } else { [x, y] };
    let [width, height] = turned(tileset.tile_size(tile.id).map(|len| len as f64));
    let onto_cell = |point: [f64; 2]| {
        let [x, y] = turned(point);
        let (x, y) = (if tile.flip_x { width - x } else { x }, if tile.flip_y { height - y } else { y });
        [x + tileset.offset[0], y + tileset.offset[1] + map.tile_height as f64 - height]
    };
    let figures = info.iter().flat_map(|info| &info.figures);
    let shapes = figures.map(|figure| figure.moved(onto_cell).shape(|| warnings.push(format!("{place} {CROSSING}"))));
    Ok(Kind {
        tileset: tile.tileset,
        id,
        class: info.and_then(|info| info.class.clone()),
        shapes: shapes.collect::<Result<_>>().map_err(|error| error.at(&place))?,
        properties: info.map(|info| info.properties.clone()).unwrap_or_default(),
    })
}

fn level_object(map: &Map, layer: &Layer, object: &Object, warnings: &mut Vec<String>) -> Result<LevelObject> {
    let place = format!("object {} of the layer {}", object.id, quoted(&layer.name));
    let shift = |axis: usize| layer.style.offset[axis] - map.origin[axis];
    let rounded =
        |axis: usize| coordinate(object.figure.position[axis] + shift(axis)).map_err(|error| error.at(&place));
    let position = Point::new(rounded(0)?, rounded(1)?);
    let relative = |point: [f64; 2]| [0, 1].map(|axis| point[axis] - object.figure.position[axis]);
    let shape = object.figure.moved(relative).shape(|| warnings.push(format!("{place} {CROSSING}")));
    Ok(LevelObject {
        id: object.id,
        name: object.name.clone(),
        class: object.class.clone(),
        position,
        shape: shape.map_err(|error| error.at(&place))?,
        kind: object.tile.map(|(number, _)| usize::from(number) - 1),
        flips: object.tile.map(|(_, flips)| flips).unwrap_or_default(),
        is_visible: object.is_visible,
        properties: object.properties.clone(),
    })
}
