//! Cuts scenery into cells, and keeps each distinct cell once.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Form, Importer, Level};
use crate::color::{Art, Drawing, Original, Purpose, RgbaTile};
use crate::error::{Error, Result};
use crate::limits;
use crate::picture::{Area, CLEAR, Canvas, Rgba, is_opaque};

/// The priority bit of a cell word. A cell of [`Plane`] has its unit in the other bits.
pub const PRIORITY: u16 = 0x8000;

/// An image or a map.
#[derive(Default, Serialize, Deserialize)]
pub struct Scenery {
    pub width: usize,
    pub height: usize,
    pub planes: Vec<Plane>,
    /// For each way in which animations are timed, the ticks of each step.
    pub clocks: Vec<Vec<u16>>,
    /// For each unit, its clock if it is animated. It then has a tile for each step.
    pub unit_clocks: Vec<Option<usize>>,
    pub backdrop: Option<u16>,
    pub level: Option<Level>,
}

#[derive(Serialize, Deserialize)]
pub struct Plane {
    pub cells: Vec<u16>,
    /// In 256ths.
    pub parallax: [i16; 2],
}

impl Scenery {
    pub fn columns(&self) -> usize {
        self.width.div_ceil(8)
    }

    pub fn rows(&self) -> usize {
        self.height.div_ceil(8)
    }
}

pub struct Mosaic {
    pub scenery: Scenery,
    drawing: Drawing,
    /// Units by their pixels, followed by their clock if they have one.
    known: HashMap<Vec<u8>, u16>,
}

/// One cell of a band that is eight pixels high.
pub fn tile_at(band: &Canvas, column: usize) -> RgbaTile {
    let mut tile = [[CLEAR; 8]; 8];
    for (row, pixels) in tile.iter_mut().zip(band.pixels.chunks(band.width)) {
        for (out, &pixel) in row.iter_mut().zip(&pixels[column * 8..]) {
            *out = if pixel[3] == 0 { CLEAR } else { pixel };
        }
    }
    tile
}

impl Mosaic {
    pub fn new(width: usize, height: usize, parallaxes: impl IntoIterator<Item = [i16; 2]>) -> Mosaic {
        let planes = parallaxes.into_iter().map(|parallax| Plane { cells: Vec::new(), parallax }).collect();
        let scenery = Scenery { width, height, planes, ..Scenery::default() };
        Mosaic { scenery, drawing: Drawing::new("tile"), known: HashMap::new() }
    }

    /// Adds a plane's next cell, in reading order.
    pub fn push(&mut self, plane: usize, steps: &[RgbaTile], clock: Option<usize>, has_priority: bool) -> Result<()> {
        let pixels = steps.as_flattened().as_flattened().as_flattened();
        let timed = clock.map(|clock| [pixels, &clock.to_le_bytes()].concat());
        let key = timed.as_deref().unwrap_or(pixels);
        let unit = match self.known.get(key) {
            Some(&unit) => unit,
            None => {
                let (at, columns) = (self.scenery.planes[plane].cells.len(), self.scenery.columns());
                let place = Area { x: at % columns * 8, y: at / columns * 8, width: 8, height: 8 };
                let unit = self.drawing.push(steps.iter().copied(), place) as u16;
                if self.drawing.tiles.len() > limits::DISTINCT_TILES {
                    let cause =
                        format!("too many tiles: over {} differ, and video memory holds 2048", limits::DISTINCT_TILES);
                    return Err(Error::new(cause).fix("repeat more of the art on the 8x8 grid, or split it"));
                }
                self.scenery.unit_clocks.push(clock);
                self.known.insert(key.to_vec(), unit);
                unit
            }
        };
        self.scenery.planes[plane].cells.push(unit | if has_priority { PRIORITY } else { 0 });
        Ok(())
    }

    fn pixel(&self, x: usize, y: usize) -> Rgba {
        let mut pixels = self.scenery.planes.iter().rev().map(|plane| {
            let unit = plane.cells[y / 8 * self.scenery.columns() + x / 8] & !PRIORITY;
            self.drawing.tiles[self.drawing.units[usize::from(unit)].tiles.start][y % 8][x % 8]
        });
        pixels.find(|&pixel| is_opaque(pixel)).unwrap_or(CLEAR)
    }
}

impl Importer<'_> {
    pub(super) fn flat_scenery(&mut self, has_priority: bool) -> Result<(Art, Form)> {
        let picture = self.picture(Purpose::Scenery)?;
        let mut mosaic = Mosaic::new(picture.width(), picture.height(), [[256, 256]]);
        for row in 0..mosaic.scenery.rows() {
            let band = picture.crop(Area { x: 0, y: row * 8, width: picture.width(), height: 8 });
            for column in 0..mosaic.scenery.columns() {
                mosaic.push(0, &[tile_at(&band, column)], None, has_priority)?;
            }
        }
        self.finish(mosaic)
    }

    pub(super) fn finish(&mut self, mosaic: Mosaic) -> Result<(Art, Form)> {
        let Scenery { width, height, .. } = mosaic.scenery;
        if !width.is_multiple_of(8) || !height.is_multiple_of(8) {
            self.warnings
                .push(format!("its {width}x{height} pixels were padded with transparency to whole cells of 8x8"));
        }
        let original = Original { width, height, pixel: &|x, y| mosaic.pixel(x, y), is_flat: self.is_flat() };
        let art = mosaic.drawing.ink(&self.keying, &original, &mut self.warnings)?;
        Ok((art, Form::Scenery(mosaic.scenery)))
    }
}
