//! What a Tiled map holds besides its picture.

use crate::linked::deref_to_data;
use crate::{Grid, Map, Point, Shape};

/// The parts of a map that game logic reads, as in `assets::maps::cave::LEVEL`.
///
/// ```
/// # use mega_formats::*;
/// fn count(level: &Level, class: Class) -> usize {
///     let objects = level.object_layers.iter().flat_map(|layer| layer.objects);
///     objects.filter(|object| object.class == Some(class)).count()
/// }
/// ```
#[derive(Debug)]
pub struct Level {
    /// Its picture.
    pub map: &'static Map,
    /// The tile layers that bodies collide with, from the bottom up.
    pub collision_layers: &'static [&'static TileLayer],
    /// From the bottom up.
    pub object_layers: &'static [&'static ObjectLayer],
    /// The map's own properties.
    pub properties: Properties,
}

/// Which tile of a tileset lies where, on the editor's grid.
///
/// ```
/// # use mega_formats::*;
/// fn is_lava(ground: &TileLayer, x: u16, y: u16, lava: Class) -> bool {
///     ground.tile(x / ground.tile_width, y / ground.tile_height).is_some_and(|tile| tile.class == Some(lava))
/// }
/// ```
#[derive(Debug)]
pub struct TileLayer {
    /// The position of its outermost group among the map's groups, from 0 at the bottom.
    pub storey: u16,
    /// The grid's step in pixels.
    pub tile_width: u16,
    /// The grid's step in pixels.
    pub tile_height: u16,
    /// The layer's own properties.
    pub properties: Properties,
    #[doc(hidden)]
    pub data: &'static TileLayerData,
}

/// The linked part of a [`TileLayer`], which constants cannot read.
///
/// ```
/// # use mega_formats::*;
/// fn map_uses(layer: &TileLayer, class: Class) -> bool {
///     layer.kinds.iter().any(|kind| kind.class == Some(class))
/// }
/// ```
#[derive(Debug)]
#[repr(C)]
pub struct TileLayerData {
    /// 0 where the layer is empty, and otherwise one more than an index into `kinds`.
    #[doc(hidden)]
    pub grid: Grid<'static>,
    /// The tiles that the map uses, a flipped one apart from its original. All its layers share this list.
    pub kinds: &'static [TileKind],
}

deref_to_data!(TileLayer, TileLayerData);

impl TileLayer {
    /// The tile at a place on the editor's grid, if there is one.
    #[inline]
    pub fn tile(&self, column: u16, row: u16) -> Option<&'static TileKind> {
        self.kinds.get(usize::from(self.grid.get(column, row)?.checked_sub(1)?))
    }
}

/// What a tileset says of one tile.
///
/// ```
/// # use mega_formats::*;
/// fn is_ice(tile: &TileKind, slippery: Key) -> bool {
///     !tile.shapes.is_empty() && tile.properties.is_true(slippery)
/// }
/// ```
#[derive(Debug)]
#[repr(C)]
pub struct TileKind {
    /// The position of its tileset in the map, from 0.
    pub tileset: u16,
    /// Its ID within that tileset.
    pub id: u16,
    /// Its class, if it has one.
    pub class: Option<Class>,
    /// Its collision shapes, flipped as the tile is, from the top left corner of its place on the grid.
    pub shapes: &'static [Shape],
    /// Its properties.
    pub properties: Properties,
}

/// A layer of objects.
///
/// ```
/// fn count(layer: &mega_formats::ObjectLayer, class: mega_formats::Class) -> usize {
///     layer.objects.iter().filter(|object| object.class == Some(class)).count()
/// }
/// ```
#[derive(Debug)]
pub struct ObjectLayer {
    /// As [`TileLayer::storey`].
    pub storey: u16,
    /// In the editor's order.
    pub objects: &'static [Object],
    /// The layer's own properties.
    pub properties: Properties,
}

/// Something placed on a map.
///
/// ```
/// fn health(enemy: &mega_formats::Object, key: mega_formats::Key) -> i32 {
///     enemy.properties.int(key).unwrap_or(3)
/// }
/// ```
#[derive(Debug)]
pub struct Object {
    /// The editor's ID, which [`Value::Object`] refers to.
    pub id: u16,
    /// Empty if it has none.
    pub name: &'static str,
    /// Its class, or else that of its template or tile.
    pub class: Option<Class>,
    /// Where it is on the map. For a box, an ellipse or a tile, the top left corner before any rotation.
    pub position: Point,
    /// Its form, relative to `position`.
    pub shape: Shape,
    /// The tile that it shows in the editor, if it is a tile object.
    pub tile: Option<&'static TileKind>,
    /// Whether that tile is mirrored left to right.
    pub flip_x: bool,
    /// Whether that tile is upside down.
    pub flip_y: bool,
    /// Whether the editor shows it.
    pub visible: bool,
    /// Its properties, over those of its template and tile.
    pub properties: Properties,
}

/// A class of objects or tiles, as in `assets::classes::ENEMY`. The number changes between builds: do not save it.
///
/// ```
/// # use mega_formats::*;
/// fn first_of(layer: &ObjectLayer, class: Class) -> Option<&Object> {
///     layer.objects.iter().find(|object| object.class == Some(class))
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Class(pub u16);

/// A property's name, as in `assets::properties::HEALTH`. The number changes between builds: do not save it.
///
/// ```
/// # use mega_formats::*;
/// fn words_on(sign: &Object, text: Key) -> &'static str {
///     sign.properties.text(text).unwrap_or("It has worn away.")
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Key(pub u16);

/// A named value.
///
/// ```
/// # use mega_formats::*;
/// fn has_any_text(properties: Properties) -> bool {
///     properties.0.iter().any(|property| matches!(property.value, Value::Text(_)))
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Property {
    /// Its name.
    pub key: Key,
    /// Its value.
    pub value: Value,
}

/// The value of a [`Property`].
///
/// ```
/// # use mega_formats::*;
/// fn door_of<'a>(lever: &Object, opens: Key, layer: &'a ObjectLayer) -> Option<&'a Object> {
///     let Value::Object(id) = lever.properties.get(opens)? else { return None };
///     layer.objects.iter().find(|object| object.id == id)
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i32),
    /// A `float` in 1024ths: the bits of a `Fix32`.
    Fixed(i32),
    /// A `string` or a `file`.
    Text(&'static str),
    /// A `color`, as `0x0BGR`.
    Color(u16),
    /// The [`Object::id`] of another object.
    Object(u16),
    /// The members of a custom class that were set.
    Members(Properties),
}

/// The custom properties of a map, layer, tile or object.
///
/// ```
/// # use mega_formats::*;
/// fn health(enemy: &Object, key: Key) -> i32 {
///     enemy.properties.int(key).unwrap_or(3)
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Properties(pub &'static [Property]);

impl Properties {
    /// The value of a property, if it is set.
    pub fn get(&self, key: Key) -> Option<Value> {
        self.0.iter().find(|property| property.key == key).map(|property| property.value)
    }

    /// Whether a property is set, and is the `bool` true.
    pub fn is_true(&self, key: Key) -> bool {
        matches!(self.get(key), Some(Value::Bool(true)))
    }

    /// The value of a property, if it is set and is an `int`.
    pub fn int(&self, key: Key) -> Option<i32> {
        if let Some(Value::Int(value)) = self.get(key) { Some(value) } else { None }
    }

    /// The value of a property, if it is set and is a `string` or a `file`.
    pub fn text(&self, key: Key) -> Option<&'static str> {
        if let Some(Value::Text(value)) = self.get(key) { Some(value) } else { None }
    }
}
