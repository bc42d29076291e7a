//! The second stage: with the palette lines known, from an import to the bytes of the ROM.

mod grid;
pub mod metasprite;
mod pages;
mod pool;
mod proportional;
mod scenery;
mod sprite;
mod tiles;

pub use grid::PackedGrid;
pub use pool::Pool;
pub use proportional::PackedProportional;
pub use scenery::{PackedImage, PackedMap, PackedPlane};
pub use sprite::PackedSheet;
use tiles::Indexer;
pub use tiles::flipped_pixel;

use crate::cache::Cache;
use crate::color::LineUse;
use crate::compress::Blob;
use crate::error::Result;
use crate::import::{FontForm, Form, Imported, Spec};
use crate::manifest::Compression;

/// A larger font loads its glyphs as they are needed, unless the manifest says otherwise.
const RESIDENT_FONT_TILES: usize = 256;
const DEFAULT_CACHED_GLYPHS: usize = 64;

pub enum Body {
    Sprite(PackedSheet),
    Image(PackedImage),
    Map(PackedMap),
    Font(PackedFont),
    Proportional(PackedProportional),
}

pub struct PackedFont {
    pub form: FontForm,
    pub tiles: Blob,
    pub cached_glyphs: usize,
}

impl PackedFont {
    pub fn glyph_tiles(&self) -> usize {
        self.form.cells[0] * self.form.cells[1]
    }
}

impl Body {
    pub fn new(spec: Spec, imported: Imported, lines: &[LineUse], cache: &Cache) -> Result<Body> {
        let indexer = &Indexer::new(&imported.art, lines);
        Ok(match (spec, imported.form) {
            (Spec::Sprite(spec), Form::Sprite(form)) => Body::Sprite(PackedSheet::new(form, spec, indexer, cache)?),
            (Spec::Image(spec), Form::Scenery(form)) => {
                Body::Image(PackedImage::new(form, spec.compression, indexer, cache)?)
            }
            (Spec::Map(spec), Form::Scenery(form)) => Body::Map(PackedMap::new(form, spec, indexer, cache)?),
            (Spec::Font(spec), Form::Font(mut form)) => {
                let (_, tiles) = indexer.unit(0);
                if let Some(advances) = form.advances.take() {
                    return PackedProportional::new(form, &advances, &tiles, spec).map(Body::Proportional);
                }
                let glyphs = tiles.len() / (form.cells[0] * form.cells[1]);
                let default = if tiles.len() > RESIDENT_FONT_TILES { DEFAULT_CACHED_GLYPHS } else { 0 };
                let cached_glyphs =
                    Some(spec.cache.map_or(default, |cache| cache.0)).filter(|&n| n < glyphs).unwrap_or(0);
                Body::Font(PackedFont { form, tiles: Blob::of_tiles(&tiles, Compression::None, cache), cached_glyphs })
            }
            _ => unreachable!("an import has the form of its kind"),
        })
    }

    /// Whether each sprite that shows it needs VRAM of its own.
    pub fn is_streamed(&self) -> bool {
        matches!(self, Body::Sprite(sheet) if sheet.is_streamed)
    }

    /// What it takes of VRAM while it is shown.
    pub fn video_tiles(&self) -> usize {
        match self {
            Body::Sprite(sheet) if sheet.is_streamed => sheet.max_frame_tiles(),
            Body::Sprite(sheet) => sheet.tile_count(),
            Body::Image(image) => image.tiles.tile_count(),
            Body::Map(map) => map.tiles.tile_count(),
            Body::Font(font) if font.cached_glyphs > 0 => font.cached_glyphs * font.glyph_tiles(),
            Body::Font(font) => font.tiles.tile_count(),
            // Its text boxes have the tiles.
            Body::Proportional(_) => 0,
        }
    }
}
