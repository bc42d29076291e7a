use std::fmt;
use std::str::FromStr;

use super::{json, xml};
use crate::error::{Error, Result, quoted};
use crate::picture::Rgba;
use crate::{files, limits};

/// An XML element, or what a JSON object would be as one.
#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
    pub text: String,
    pub place: Place,
}

#[derive(Clone)]
pub enum Place {
    Line(usize),
    /// Such as `map.layers[2]`.
    Path(String),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Line(line) => write!(f, "line {line}"),
            Place::Path(path) => f.write_str(path),
        }
    }
}

impl Node {
    pub fn new(name: &str, place: Place) -> Node {
        Node { name: name.into(), attributes: Vec::new(), children: Vec::new(), text: String::new(), place }
    }

    /// Reads a file that must hold a `map`, a `tileset` or a `template`.
    pub fn parse(bytes: &[u8], expected: &str) -> Result<Node> {
        limits::check("bytes", bytes.len(), limits::MAP_BYTES)?;
        let text = files::text(bytes)?;
        let root = if text.trim_start().starts_with('{') { json::parse(&text)? } else { xml::parse(&text)? };
        match root.name.as_str() {
            name if name == expected => Ok(root),
            name @ ("map" | "tileset" | "template") => {
                let fix = if expected == "map" { "name a map that uses it" } else { "mend the reference in Tiled" };
                Err(Error::new(format!("it is a Tiled {name}, not a {expected}")).fix(fix))
            }
            _ => Err(Error::new(format!("it is not a Tiled {expected}")).fix("name a file that Tiled saved")),
        }
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::new(cause).at(&self.place).fix("mend it in Tiled, or restore a copy of the file")
    }

    pub fn child(&self, name: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Node> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// The class of an object or a tile, which some versions of Tiled call its type.
    pub fn class(&self) -> Option<&str> {
        let mut names = self.attributes.iter().filter(|(key, _)| key == "class" || key == "type");
        names.find(|(_, class)| !class.is_empty()).map(|(_, class)| class.as_str())
    }

    fn invalid(&self, key: &str, wanted: &str) -> Error {
        let value = quoted(self.get(key).unwrap_or_default());
        self.error(format!("the `{key}` of this {} is {value}, which is not {wanted}", self.name))
    }

    pub fn integer<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        self.get(key)
            .map(|text| text.trim().parse().map_err(|_| self.invalid(key, "a whole number in range")))
            .transpose()
    }

    pub fn required<T: FromStr>(&self, key: &str) -> Result<T> {
        self.integer(key)?.ok_or_else(|| self.error(format!("this {} has no `{key}`", self.name)))
    }

    /// A required size, small enough that the product of two cannot overflow.
    pub fn size(&self, key: &str) -> Result<usize> {
        self.required::<u32>(key).map(|size| size as usize)
    }

    pub fn size_or(&self, key: &str, default: usize) -> Result<usize> {
        Ok(self.integer::<u32>(key)?.map_or(default, |size| size as usize))
    }

    pub fn real(&self, key: &str, default: f64) -> Result<f64> {
        let Some(text) = self.get(key) else { return Ok(default) };
        text.trim().parse().ok().filter(|real: &f64| real.is_finite()).ok_or_else(|| self.invalid(key, "a number"))
    }

    /// Tiled's painter cuts an opacity to 256ths, and those to 255ths.
    pub fn opacity(&self) -> Result<f64> {
        let opacity = (self.real("opacity", 1.0)?.clamp(0.0, 1.0) * 256.0).floor();
        Ok((opacity * 255.0 / 256.0).floor() / 255.0)
    }

    pub fn flag(&self, key: &str, default: bool) -> Result<bool> {
        match self.get(key).map(str::trim) {
            None => Ok(default),
            Some("1" | "true") => Ok(true),
            Some("0" | "false") => Ok(false),
            Some(_) => Err(self.invalid(key, "true or false")),
        }
    }

    pub fn color(&self, key: &str) -> Result<Option<Rgba>> {
        let text = self.get(key).filter(|text| !text.trim().trim_start_matches('#').is_empty());
        text.map(|text| color(text).ok_or_else(|| self.invalid(key, "a colour"))).transpose()
    }
}

/// `#rrggbb` or `#aarrggbb`.
pub fn color(text: &str) -> Option<Rgba> {
    let digits = text.trim().trim_start_matches('#');
    match (digits.len(), u32::from_str_radix(digits, 16).ok()?.to_be_bytes()) {
        (6, [_, red, green, blue]) => Some([red, green, blue, 255]),
        (8, [alpha, red, green, blue]) => Some([red, green, blue, alpha]),
        _ => None,
    }
}
