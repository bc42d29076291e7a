use std::path::Path;
use std::rc::Rc;

use super::node::Node;
use super::properties::overlay;
use super::{Figure, Loader, Properties, Scope, TileRef, Value, obeyed};
use crate::error::{Error, Result};
use crate::limits;

/// The properties that say yes or no to the engine, on an object or on its layer.
pub(super) const TERRAIN_FLAGS: [&str; 4] = ["solid", "one_way", "trigger", "all_storeys"];

pub struct Object {
    pub id: u16,
    pub name: String,
    pub class: Option<String>,
    pub is_visible: bool,
    pub opacity: f64,
    pub properties: Properties,
    pub figure: Figure,
    /// The number of its tile without flips, and its horizontal and vertical flips.
    pub tile: Option<(u16, [bool; 2])>,
    /// The number of its tile with its flips, if it is part of the map's picture.
    pub scenery: Option<u16>,
}

pub(super) struct Template {
    object: Node,
    tile: Option<TileRef>,
    properties: Properties,
}

impl Loader<'_> {
    pub(super) fn object(&mut self, own: &Node, scope: &Scope) -> Result<Object> {
        self.object_count += 1;
        limits::check("objects", self.object_count, limits::OBJECTS)?;
        let mut node = own.clone();
        let mut tile = scope.tile(own.integer("gid")?.unwrap_or(0)).map_err(|error| error.at(&own.place))?;
        let mut properties = Properties::new();
        if let Some(source) = own.get("template") {
            let path = self.sources.resolve(scope.path, source);
            let template = self.template(&path)?;
            // The first attribute of a name is the one that is read, so the object's own win.
            node.attributes.extend(template.object.attributes.iter().cloned());
            let is_shape = |child: &&Node| child.name != "properties";
            if !own.children.iter().any(|child| is_shape(&child)) {
                node.children.extend(template.object.children.iter().filter(is_shape).cloned());
            }
            tile = tile.or(template.tile);
            properties = template.properties.clone();
        }
        properties = overlay(properties, self.properties(own)?);
        if let Some(text) = node.child("text") {
            properties.entry("text".into()).or_insert(Value::Text(text.text.clone()));
        }

        let mut class = node.class().map(String::from);
        let figure = match tile {
            None => Figure::read(&node)?,
            Some(tile) => {
                let tileset = &self.map.tilesets[tile.tileset];
                if let Some(info) = tileset.tiles.get(&tile.id) {
                    class = class.or(info.class.clone());
                    properties = overlay(info.own_properties.clone(), properties);
                }
                Figure::anchored(&node, tileset.anchor, tileset.tile_size(tile.id).map(|len| len as f64))?
            }
        };
        properties = overlay(self.class_defaults(class.as_deref(), "object")?, properties);
        self.count_properties(&properties)?;
        if self.has_terrain {
            obeyed::check_flags(own, &properties, &TERRAIN_FLAGS)?;
        }
        let upright = |tile| TileRef { flip_x: false, flip_y: false, flip_diagonal: false, ..tile };
        let name = node.get("name").unwrap_or_default();
        let scenery = tile.filter(|_| self.has_terrain && class.is_none() && name.is_empty());
        if let Some(tile) = scenery {
            let [width, height] = self.map.tilesets[tile.tileset].tile_size(tile.id).map(|len| len as f64);
            if [node.real("width", width)?, node.real("height", height)?, node.real("rotation", 0.0)?]
                != [width, height, 0.0]
            {
                let fix = "reset its size and rotation, or give it a class and spawn it";
                return Err(own.error("a tile object that is scenery cannot be scaled or turned").fix(fix));
            }
        }
        Ok(Object {
            id: own.integer("id")?.unwrap_or(0),
            name: name.into(),
            scenery: scenery.map(|tile| self.tile_number(tile)).transpose()?,
            class,
            is_visible: node.flag("visible", true)?,
            opacity: node.opacity()?,
            properties,
            figure,
            tile: match tile {
                Some(tile) => Some((self.tile_number(upright(tile))?, [tile.flip_x, tile.flip_y])),
                None => None,
            },
        })
    }

    fn template(&mut self, path: &Path) -> Result<Rc<Template>> {
        if !self.templates.contains_key(path) {
            let bytes = self.sources.read(path)?;
            let mut read = || {
                let root = Node::parse(&bytes, "template")?;
                let object = root.child("object").ok_or_else(|| root.error("this template has no object"))?.clone();
                let tile = self.scope(&root, path)?.tile(object.integer("gid")?.unwrap_or(0))?;
                // A fault in its shape is reported here, with the right file.
                Figure::read(&object)?;
                Ok(Template { properties: self.properties(&object)?, tile, object })
            };
            let template = read().map_err(|error: Error| error.in_file(path))?;
            self.templates.insert(path.to_owned(), Rc::new(template));
        }
        Ok(self.templates[path].clone())
    }
}
