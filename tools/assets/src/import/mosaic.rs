//! Cuts scenery into cells, and keeps each distinct cell once.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::pairs::Pairs;
use super::{Form, Importer, Level, Plane};
use crate::color::{Art, Drawing, Original, RgbaTile};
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
    /// Whether each unit is two cells, one above the other, and has both their tiles for each step.
    pub is_paired: bool,
    /// The background colour of a Tiled map.
    pub backdrop: Option<u16>,
    /// The colour that the file shows where entry 0 was made transparent.
    pub key_color: Option<u16>,
    /// The pictures of its Tiled tilesets.
    pub tilesets: Vec<PathBuf>,
    pub level: Option<Level>,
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
    pub fn new([width, height]: [usize; 2], planes: Vec<Plane>) -> Mosaic {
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
                let plane = &self.scenery.planes[plane];
                let [x, y] = plane.place(plane.cells.len() % plane.columns(), plane.cells.len() / plane.columns());
                let place = Area { x, y, width: 8, height: 8 };
                let unit = self.drawing.push(steps.iter().copied(), place) as u16;
                if self.drawing.tiles.len() > limits::DISTINCT_TILES {
                    let cause = format!("too many tiles: over {} differ, and VRAM holds 2048", limits::DISTINCT_TILES);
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
        let mut pixels = self.scenery.planes.iter().rev().filter_map(|plane| {
            let [left, top] = plane.scroll.margin.map(usize::from);
            let unit = plane.cells.chunks(plane.columns()).nth((top + y) / 8)?.get((left + x) / 8)? & !PRIORITY;
            Some(self.drawing.tiles[self.drawing.units[usize::from(unit)].tiles.start][y % 8][x % 8])
        });
        pixels.find(|&pixel| is_opaque(pixel)).unwrap_or(CLEAR)
    }
}

impl Importer<'_> {
    pub(super) fn finish(&mut self, mut mosaic: Mosaic) -> Result<(Art, Form)> {
        let Scenery { width, height, .. } = mosaic.scenery;
        if !width.is_multiple_of(8) || !height.is_multiple_of(8) {
            self.warnings
                .push(format!("its {width}x{height} pixels were padded with transparency to whole cells of 8x8"));
        }
        let pairs = self.is_interlaced.then(|| Pairs::of(&mosaic.scenery, &mosaic.drawing)).transpose()?;
        let original = Original { width, height, pixel: &|x, y| mosaic.pixel(x, y), is_flat: self.is_flat() };
        let drawing = pairs.as_ref().map_or(&mosaic.drawing, |pairs| &pairs.drawing);
        let art = drawing.ink(&self.keying, &original, &mut self.warnings)?;
        pairs.into_iter().for_each(|pairs| pairs.replace_cells(&mut mosaic.scenery, self));
        mosaic.scenery.key_color = self.key_color();
        Ok((art, Form::Scenery(mosaic.scenery)))
    }

    /// The backdrop with which the picture looks like its file.
    fn key_color(&mut self) -> Option<u16> {
        let (keys, options) = (&self.keying.keys, self.keying.options);
        let &(first, color) = keys.first().filter(|_| !options.indices_only)?;
        let color = options.ramp.color(color);
        if let Some((other, _)) = keys.iter().find(|(_, other)| options.ramp.color(*other) != color) {
            self.warnings.push(format!(
                "entries {first} and {other} start palette lines, so both are transparent, and the backdrop has only \
                 the colour of {first}; `transparent = \"none\"` keeps them opaque"
            ));
        }
        Some(color.word())
    }
}
