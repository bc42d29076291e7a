//! Aseprite's own files. The published readers either lack tilemaps or panic on a damaged file.

mod blend;
mod read;
mod render;

use std::collections::HashMap;

use crate::manifest::Direction;
use crate::picture::Rgba;

pub struct Document<'a> {
    pub width: usize,
    pub height: usize,
    /// Bytes a pixel: 4 for RGBA, 2 for grey and alpha, 1 for indexed.
    depth: usize,
    transparent_entry: u8,
    /// Whether a group is blended as a whole, with its own mode and opacity.
    composes_groups: bool,
    layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    tilesets: HashMap<u32, Tileset>,
}

struct Layer {
    name: String,
    is_visible: bool,
    is_background: bool,
    is_group: bool,
    parent: Option<usize>,
    blend: blend::Mode,
    opacity: u8,
    tileset: Option<u32>,
}

pub struct Frame<'a> {
    pub milliseconds: u16,
    pub palette: Vec<Rgba>,
    /// By layer.
    cels: HashMap<usize, Cel<'a>>,
}

#[derive(Clone, Copy)]
struct Cel<'a> {
    x: i64,
    y: i64,
    /// In tiles for a tilemap, otherwise in pixels.
    width: usize,
    height: usize,
    opacity: u8,
    z_index: i16,
    content: Content<'a>,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Raw(&'a [u8]),
    Compressed(&'a [u8]),
    /// The masks are those of the tile's number and of its horizontal, vertical and diagonal flips.
    Tilemap {
        bytes_per_tile: usize,
        masks: [u32; 4],
        compressed: &'a [u8],
    },
}

struct Tileset {
    width: usize,
    height: usize,
    /// The tiles one below the other.
    pixels: Vec<u8>,
}

pub struct Tag {
    pub name: String,
    pub first: usize,
    pub last: usize,
    pub direction: Direction,
    /// `None` for ever.
    pub repeat: Option<usize>,
}

pub struct Slice {
    pub name: String,
    /// In order of frame.
    keys: Vec<SliceKey>,
}

pub struct SliceKey {
    frame: usize,
    /// Left, top, width and height.
    pub bounds: [i32; 4],
    /// From the top left corner of `bounds`.
    pub pivot: Option<[i32; 2]>,
}

impl Document<'_> {
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.get(4..6) == Some(&[0xE0, 0xA5])
    }

    pub fn is_indexed(&self) -> bool {
        self.depth == 1
    }
}

impl Slice {
    /// A key holds from its frame until the next; one with no area hides the slice.
    pub fn at(&self, frame: usize) -> Option<&SliceKey> {
        let after = self.keys.partition_point(|key| key.frame <= frame);
        self.keys[..after].last().filter(|key| key.bounds[2] > 0 && key.bounds[3] > 0)
    }
}
