use std::collections::{BTreeMap, BTreeSet};

use super::code::{Generator, grid, option, point, shape, slice};
use super::items::{Item, numbered, statics};
use super::names;
use super::terrain_code::terrain;
use super::value::{Enum, Value, record, word};
use crate::assets::Assets;
use crate::error::Result;
use crate::import::{Kind, LayerContent, Level, LevelObject};
use crate::limits;
use crate::pack::{Body, PackedMap};
use crate::tiled::{self, Properties};

const VALUE: Enum =
    Enum { kind: "Value", variants: &["Bool", "Int", "Fixed", "Text", "Color", "Object", "Members"], size: 10 };

/// The numbers of classes and of property names. All maps share them, so that one piece of code serves every level.
#[derive(Default)]
pub(super) struct Vocabulary {
    classes: BTreeMap<String, usize>,
    keys: BTreeMap<String, usize>,
}

fn add_keys(keys: &mut BTreeSet<String>, properties: &Properties) {
    for (key, value) in properties {
        keys.insert(key.clone());
        if let tiled::Value::Members(members) = value {
            add_keys(keys, members);
        }
    }
}

impl Vocabulary {
    pub fn new(assets: &Assets) -> Result<Vocabulary> {
        let (mut classes, mut keys) = (BTreeSet::new(), BTreeSet::new());
        for drawn in &assets.drawn {
            let Body::Map(PackedMap { level: Some(level), .. }) = &drawn.body else { continue };
            let objects = level.layers.iter().flat_map(|layer| layer.objects());
            let kinds = level.kinds.iter().map(|kind| (&kind.class, &kind.properties));
            let layers = level.layers.iter().map(|layer| &layer.properties).chain([&level.properties]);
            let classed = objects.map(|object| (&object.class, &object.properties)).chain(kinds);
            for (class, properties) in classed.chain(layers.map(|properties| (&None, properties))) {
                classes.extend(class.clone());
                add_keys(&mut keys, properties);
            }
        }
        limits::check("names of classes or properties", classes.len().max(keys.len()), u16::MAX.into())?;
        Ok(Vocabulary { classes: classes.into_iter().zip(0..).collect(), keys: keys.into_iter().zip(0..).collect() })
    }

    pub fn modules(&self) -> [Item; 2] {
        [("classes", "Class", &self.classes), ("properties", "Key", &self.keys)]
            .map(|(module, kind, names)| Item::Module(module.into(), numbered(kind, names.keys().map(String::as_str))))
    }

    fn class(&self, class: Option<&String>) -> Value {
        Value::Class(class.map(|class| self.classes[class] as u16))
    }

    fn properties(&self, properties: &Properties) -> Value {
        let property = |(key, value): (&String, &tiled::Value)| {
            let value = match value {
                tiled::Value::Bool(value) => VALUE.of("Bool", *value),
                tiled::Value::Int(value) => VALUE.of("Int", *value),
                tiled::Value::Fixed(bits) => VALUE.of("Fixed", *bits),
                tiled::Value::Text(text) => VALUE.of("Text", Value::Text(text.clone())),
                tiled::Value::Color(word) => VALUE.of("Color", *word),
                tiled::Value::Object(id) => VALUE.of("Object", *id),
                tiled::Value::Members(members) => VALUE.of("Members", self.properties(members)),
            };
            record!("Property", key: record!("Key", 0: word(self.keys[key])), value: value)
        };
        record!("Properties", 0: Value::slice(properties.iter().map(property)))
    }

    fn kind(&self, kind: &Kind) -> Value {
        record!("TileKind",
            tileset: word(kind.tileset),
            id: kind.id,
            class: self.class(kind.class.as_ref()),
            shapes: Value::slice(kind.shapes.iter().map(shape)),
            properties: self.properties(&kind.properties),
        )
    }

    /// `kinds` gathers the indices of the tiles that objects show.
    fn object(&self, object: &LevelObject, kinds: &mut Vec<usize>) -> String {
        let LevelObject { id, flips: [flip_x, flip_y], is_visible, .. } = object;
        let (name, class) = (object.name.escape_default(), self.class(object.class.as_ref()).rust());
        let (position, shape) = (point(&object.position).rust(), shape(&object.shape).rust());
        let tile = option(object.kind.map(|kind| {
            let index = kinds.iter().position(|&known| known == kind).unwrap_or(kinds.len());
            kinds.extend((index == kinds.len()).then_some(kind));
            format!("&super::__OBJECT_TILES[{index}]")
        }));
        format!(
            "\n__formats::Object {{ id: {id}, name: \"{name}\", class: {class}, position: {position}, shape: {shape}, \
             tile: {tile}, flip_x: {flip_x}, flip_y: {flip_y}, visible: {is_visible}, properties: {} }}",
            self.properties(&object.properties).rust()
        )
    }
}

impl Generator {
    /// The items of a Tiled map's module. Objects are Rust, with their own copies of the tiles that they show, so that
    /// painting a tile layer changes only what is linked.
    pub(super) fn level(&self, level: &Level, map: &str) -> Vec<Item> {
        let vocabulary = &self.vocabulary;
        let kinds = Value::slice(level.kinds.iter().map(|kind| vocabulary.kind(kind)));
        let (mut layers, mut named_objects, mut object_tiles) = (Vec::new(), Vec::new(), Vec::new());
        let (mut collision_layers, mut object_layers) = (Vec::new(), Vec::new());
        let [tile_width, tile_height] = level.tile_size;
        let constants = names::constants(level.layers.iter().map(|layer| layer.name.as_str()));
        for (layer, constant) in level.layers.iter().zip(&constants) {
            let common =
                format!("storey: {}, properties: {}", layer.storey, vocabulary.properties(&layer.properties).rust());
            match &layer.content {
                LayerContent::Tiles { grid: cells, collides } => {
                    collision_layers.extend(collides.then(|| format!("&layers::{constant}")));
                    let facts = format!("{common}, tile_width: {tile_width}, tile_height: {tile_height}");
                    let data = record!("TileLayerData", grid: grid(cells), kinds: kinds.clone());
                    layers.extend(Item::asset(constant, "TileLayer", &facts, data));
                }
                LayerContent::Objects(objects) => {
                    object_layers.push(format!("&layers::{constant}"));
                    for (index, object) in objects.iter().enumerate().filter(|(_, object)| !object.name.is_empty()) {
                        let value = format!("&super::layers::{constant}.objects[{index}]");
                        named_objects.push((object.name.as_str(), "&__formats::Object", value));
                    }
                    let objects = slice(objects.iter().map(|object| vocabulary.object(object, &mut object_tiles)));
                    let value = format!("__formats::ObjectLayer {{ {common}, objects: {objects} }}");
                    layers.push(Item::new(constant, "__formats::ObjectLayer", value));
                }
            }
        }
        let object_tiles = Value::slice(object_tiles.into_iter().map(|kind| vocabulary.kind(&level.kinds[kind])));
        let whole = format!(
            "__formats::Level {{ map: &super::{map}, collision_layers: {}, object_layers: {}, properties: {} }}",
            slice(collision_layers),
            slice(object_layers),
            vocabulary.properties(&level.properties).rust(),
        );
        let mut items = vec![
            Item::new("__OBJECT_TILES", "&[__formats::TileKind]", object_tiles.rust()),
            Item::new("LEVEL", "__formats::Level", whole),
            Item::Module("layers".into(), layers),
            Item::Module("objects".into(), statics(named_objects)),
        ];
        items.extend(level.terrain.iter().flat_map(|it| terrain(it, level.tile_size, &constants)));
        items
    }
}
