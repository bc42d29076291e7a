//! The pictures of a map's tilesets and image layers.

use std::collections::HashMap;
use std::rc::Rc;

use super::tileset::ImageRef;
use super::{Map, TileRef};
use crate::color::Keying;
use crate::error::{Error, Result, quoted};
use crate::files::Sources;
use crate::import::read_picture;
use crate::limits;
use crate::picture::{Area, Canvas, Picture};

/// A tile or an image layer's picture, ready to draw.
pub struct Cutout {
    pub canvas: Canvas,
    /// Opaque where the picture's indices give priority.
    pub priority: Option<Canvas>,
}

/// Reads each picture once.
pub struct Gallery<'a, 'k> {
    pictures: HashMap<ImageRef, Rc<Picture>>,
    pixels: usize,
    keying: &'a mut Keying<'k>,
    sources: &'a mut Sources,
}

impl<'a, 'k> Gallery<'a, 'k> {
    pub fn new(keying: &'a mut Keying<'k>, sources: &'a mut Sources) -> Self {
        Gallery { pictures: HashMap::new(), pixels: 0, keying, sources }
    }

    pub fn image(&mut self, image: &ImageRef) -> Result<Cutout> {
        let picture = self.picture(image)?;
        Ok(Cutout { canvas: picture.crop(picture.whole()), priority: picture.priority(picture.whole()) })
    }

    fn spend(&mut self, width: usize, height: usize) -> Result<()> {
        self.pixels = self.pixels.saturating_add(width.saturating_mul(height));
        limits::check("pixels in its pictures and tiles", self.pixels, limits::PIXELS)
    }

    fn picture(&mut self, image: &ImageRef) -> Result<Rc<Picture>> {
        if !self.pictures.contains_key(image) {
            let bytes = self.sources.read(&image.path)?;
            let picture = read_picture(&bytes, &[], self.keying, image.transparent);
            let picture = picture.map_err(|error| error.in_file(&image.path))?;
            self.spend(picture.width(), picture.height())?;
            self.pictures.insert(image.clone(), Rc::new(picture));
        }
        Ok(self.pictures[image].clone())
    }

    pub fn tile(&mut self, map: &Map, tile: TileRef, id: u32) -> Result<Cutout> {
        let tileset = &map.tilesets[tile.tileset];
        let missing = || {
            Error::new(format!("it uses tile {id} of the tileset {}, which has no such tile", quoted(&tileset.name)))
                .fix("erase or replace the cells that Tiled marks with a red cross")
        };
        let (picture, area) = if let Some(image) = &tileset.image {
            let picture = self.picture(image)?;
            let (width, height, margin, spacing) =
                (tileset.tile_width, tileset.tile_height, tileset.margin, tileset.spacing);
            let count = |len: usize, step: usize| (len + spacing).saturating_sub(margin) / (step + spacing).max(1);
            let (columns, index) = (count(picture.width(), width), id as usize);
            if width == 0 || height == 0 || index >= columns * count(picture.height(), height) {
                return Err(missing());
            }
            let (x, y) = (margin + index % columns * (width + spacing), margin + index / columns * (height + spacing));
            (picture, Area { x, y, width, height })
        } else {
            let info = tileset.tiles.get(&id).ok_or_else(missing)?;
            let picture = self.picture(info.image.as_ref().ok_or_else(missing)?)?;
            let whole = picture.whole();
            (picture, info.area.filter(|area| area.width > 0 && area.height > 0).unwrap_or(whole))
        };
        if tileset.scales_to_grid && (area.width, area.height) != (map.tile_width, map.tile_height) {
            let cause = format!("the tileset {} scales its tiles to the map's grid", quoted(&tileset.name));
            return Err(Error::new(cause).fix("set its Tile Render Size to Tile Size"));
        }
        self.spend(area.width, area.height)?;
        let flipped = |canvas: Canvas| canvas.flipped(tile.flip_x, tile.flip_y, tile.flip_diagonal);
        Ok(Cutout { canvas: flipped(picture.crop(area)), priority: picture.priority(area).map(flipped) })
    }
}
