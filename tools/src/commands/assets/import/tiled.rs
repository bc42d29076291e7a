//! The layers and pictures that a Tiled file names.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use quick_xml::events::{BytesStart, Event};

use super::paths;
use super::res::fault;
use crate::files;

#[derive(Default)]
pub struct Outline {
    /// The tile layers and image layers.
    pub layers: Vec<Layer>,
    pub object_layers: Vec<String>,
    /// The pictures of the tilesets, as far as they exist.
    pub pictures: Vec<PathBuf>,
}

pub struct Layer {
    pub name: String,
    pub is_visible: bool,
}

impl Layer {
    /// Whether it is the layer `wanted`, or one of those that give that layer priority.
    pub fn belongs_to(&self, wanted: &str) -> bool {
        let suffix = self.name.to_lowercase().strip_prefix(&wanted.to_lowercase()).map(str::to_owned);
        suffix.is_some_and(|suffix| ["", " low", " high", " priority", " prio"].contains(&&*suffix))
    }
}

impl Outline {
    /// Reads a map or a tileset.
    pub fn read(path: &Path) -> Result<Outline> {
        let mut outline = Outline::default();
        for tileset in outline.add(path)? {
            outline.add(&tileset)?;
        }
        Ok(outline)
    }

    /// Returns the tilesets that have files of their own.
    fn add(&mut self, path: &Path) -> Result<Vec<PathBuf>> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", files::shown(path)))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let (mut reader, mut tilesets) = (quick_xml::Reader::from_str(&text), Vec::new());
        let damaged =
            |error| fault(format_args!("{} is damaged: {error}", files::shown(path)), "save it again from Tiled");
        loop {
            let element = match reader.read_event().map_err(damaged)? {
                Event::Start(element) | Event::Empty(element) => element,
                Event::Eof => return Ok(tilesets),
                _ => continue,
            };
            let name = attribute(&element, "name").unwrap_or_default();
            let source = || paths::find(path, &attribute(&element, "source")?).ok();
            match element.name().as_ref() {
                b"layer" | b"imagelayer" => {
                    self.layers
                        .push(Layer { name, is_visible: attribute(&element, "visible").as_deref() != Some("0") });
                }
                b"objectgroup" if !name.is_empty() => self.object_layers.push(name),
                b"tileset" => tilesets.extend(source()),
                b"image" => self.pictures.extend(source()),
                _ => {}
            }
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let value = element.try_get_attribute(name).ok()??.value;
    Some(quick_xml::escape::unescape(&String::from_utf8_lossy(&value)).ok()?.into_owned())
}
