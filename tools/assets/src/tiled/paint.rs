//! Draws a map's layers eight pixel rows at a time, so that a large map is never in memory as a whole.

use std::collections::{BTreeSet, HashMap};

use super::gallery::{Cutout, Gallery};
use super::tileset::ImageRef;
use super::{Content, Layer, Map, Object, obeyed};
use crate::color::{ColorOptions, Keying};
use crate::error::{Error, Result, quoted};
use crate::files::Sources;
use crate::import::{Plane, ticks};
use crate::limits;
use crate::picture::{Canvas, Rgba, is_opaque, over};

pub struct Painter<'a> {
    map: &'a Map,
    /// The layers that show, from the bottom up.
    pub layers: Vec<&'a Layer>,
    /// For each way in which the map's animations are timed, the ticks of each step.
    pub clocks: Vec<Vec<u16>>,
    /// By tile number.
    stamps: Vec<Option<Stamp>>,
    images: HashMap<&'a ImageRef, Cutout>,
    /// How far any tile reaches above and below the bottom edge of its cell.
    reach: [i64; 2],
    keeps_order: bool,
    /// Draws the layers that only mark priority. The asset's colour keys do not apply to their pictures.
    masks: Option<Box<Painter<'a>>>,
}

/// A tile ready to draw.
struct Stamp {
    steps: Vec<Cutout>,
    clock: Option<usize>,
    offset: [i64; 2],
    has_priority: bool,
}

pub struct Band {
    pub canvas: Canvas,
    /// For each pixel, 0 unless it has priority, and then the lowest storey that it does not hide.
    pub cover: Vec<u16>,
    /// The clocks of the animated tiles that touch it.
    pub clocks: BTreeSet<usize>,
    /// For each cell, whether the layer being drawn has priority there by its mask. Empty if it has no mask.
    masked: Vec<bool>,
}

/// How a picture is laid onto a band.
#[derive(Clone, Copy)]
struct Brush<'a> {
    layer: &'a Layer,
    opacity: f64,
    /// Animations show their first step, except on this clock, which is at this step.
    moment: Option<(usize, usize)>,
}

/// To the nearest pixel, within bounds that no sum of a few can overflow.
fn whole(value: f64) -> i64 {
    (value + 0.5).floor().clamp(-1e12, 1e12) as i64
}

/// The tile objects that are part of the picture, each with its tile's number.
fn scenery(layer: &Layer) -> impl Iterator<Item = (&Object, usize)> {
    layer
        .objects()
        .iter()
        .filter(|object| object.is_visible && object.opacity > 0.0)
        .filter_map(|object| Some((object, object.scenery?.into())))
}

impl<'a> Painter<'a> {
    pub fn new(map: &'a Map, keying: &mut Keying, sources: &mut Sources) -> Result<Painter<'a>> {
        let shows = |layer: &&Layer| {
            let is_drawn = matches!(layer.content, Content::Tiles(_) | Content::Image { image: Some(_), .. });
            let is_drawn = is_drawn || scenery(layer).next().is_some();
            is_drawn && layer.style.is_visible && layer.style.tint[3] > 0.0
        };
        let mut painter = Painter::of(map, map.layers.iter().filter(shows).collect(), keying, sources)?;
        let masks: Vec<_> = painter.layers.iter().filter_map(|layer| Some(&map.layers[layer.priority_mask?])).collect();
        if !masks.is_empty() {
            let options = ColorOptions::default();
            painter.masks = Some(Box::new(Painter::of(map, masks, &mut Keying::new(&options), sources)?));
        }
        Ok(painter)
    }

    fn of(map: &'a Map, layers: Vec<&'a Layer>, keying: &mut Keying, sources: &mut Sources) -> Result<Painter<'a>> {
        let mut painter = Painter {
            map,
            layers: layers.clone(),
            clocks: Vec::new(),
            stamps: (0..=map.tiles.len()).map(|_| None).collect(),
            images: HashMap::new(),
            reach: [0, 0],
            keeps_order: keying.options.keep_order,
            masks: None,
        };
        let mut gallery = Gallery::new(keying, sources);
        let mut work: usize = 0;
        for layer in layers {
            match &layer.content {
                Content::Tiles(cells) => {
                    for (position, &cell) in cells.iter().enumerate().filter(|(_, cell)| **cell != 0) {
                        let (column, row) = (position % map.columns, position / map.columns);
                        let place = |error: Error| {
                            error.at(format_args!("the layer {}, column {column}, row {row}", quoted(&layer.name)))
                        };
                        work += painter.prepare(cell.into(), &mut gallery).map_err(place)?;
                    }
                    let bands = (painter.reach[0] + painter.reach[1]) as usize / 8;
                    work = work.saturating_add(cells.len().saturating_mul(bands));
                }
                Content::Image { image: Some(image), .. } => {
                    painter.images.insert(image, gallery.image(image)?);
                    work += map.width() * map.height();
                }
                Content::Objects(_) => {
                    for (object, number) in scenery(layer) {
                        let place = |error: Error| {
                            error.at(format_args!("object {} of the layer {}", object.id, quoted(&layer.name)))
                        };
                        work += painter.prepare(number, &mut gallery).map_err(place)?;
                    }
                }
                _ => {}
            }
            limits::check("pixels to draw", work, limits::PIXELS * 8)?;
        }
        limits::check("steps of tile animations", painter.clocks.iter().map(Vec::len).sum(), limits::TILE_STEPS)?;
        Ok(painter)
    }

    /// Makes the stamp for a tile number if there is none yet, and returns its area.
    fn prepare(&mut self, number: usize, gallery: &mut Gallery) -> Result<usize> {
        if let Some(stamp) = &self.stamps[number] {
            return Ok(stamp.steps[0].canvas.pixels.len());
        }
        let tile = self.map.tiles[number - 1];
        let tileset = &self.map.tilesets[tile.tileset];
        let info = tileset.tiles.get(&tile.id);
        let still = [(tile.id, 0)];
        let animation = info.map(|info| &info.animation[..]).filter(|steps| !steps.is_empty()).unwrap_or(&still);
        let steps = animation.iter().map(|&(id, _)| gallery.tile(self.map, tile, id)).collect::<Result<Vec<_>>>()?;
        let clock = (steps.len() > 1).then(|| {
            let clock: Vec<_> = animation.iter().map(|&(_, milliseconds)| ticks(milliseconds)).collect();
            self.clocks.iter().position(|known| *known == clock).unwrap_or_else(|| {
                self.clocks.push(clock);
                self.clocks.len() - 1
            })
        });
        let offset = tileset.offset.map(whole);
        let height = steps.iter().map(|step| step.canvas.height as i64).max().unwrap_or(0);
        self.reach = [self.reach[0].max(height - offset[1]), self.reach[1].max(offset[1])];
        let has_priority = info.is_some_and(|info| obeyed::flag(&info.properties, "priority") == Some(true));
        Ok(self.stamps[number].insert(Stamp { steps, clock, offset, has_priority }).steps[0].canvas.pixels.len())
    }

    /// Draws one row of a plane's cells. Animations show their first step, except on the clock given with a step.
    pub fn band(&self, layers: &[&Layer], plane: &Plane, row: usize, moment: Option<(usize, usize)>) -> Band {
        let canvas = Canvas::new(plane.size[0], (plane.size[1] - row * 8).min(8));
        let mut band =
            Band { cover: vec![0; canvas.pixels.len()], canvas, clocks: BTreeSet::new(), masked: Vec::new() };
        let [left, top] = plane.scroll.margin.map(i64::from);
        for &layer in layers {
            let corner = [left + whole(layer.style.offset[0]), top + whole(layer.style.offset[1]) - row as i64 * 8];
            let brush = Brush { layer, opacity: 1.0, moment };
            band.masked = self.mask(layer, plane, row).unwrap_or_default();
            match &layer.content {
                Content::Tiles(cells) => self.tiles(&mut band, brush, cells, corner),
                Content::Image { image: Some(image), repeats } => self.image(&mut band, brush, image, *repeats, corner),
                Content::Objects(_) => self.objects(&mut band, brush, corner),
                Content::Image { image: None, .. } => {}
            }
        }
        band
    }

    /// As in SGDK, a cell has priority if its mask has any opaque pixel there.
    fn mask(&self, layer: &Layer, plane: &Plane, row: usize) -> Option<Vec<bool>> {
        let mask = self.masks.as_ref()?.band(&[&self.map.layers[layer.priority_mask?]], plane, row, None).canvas;
        let is_marked = |column: usize| (0..64).any(|at| is_opaque(mask.get(column * 8 + at % 8, at / 8)));
        Some((0..plane.columns()).map(is_marked).collect())
    }

    fn image(&self, band: &mut Band, brush: Brush, image: &ImageRef, repeats: [bool; 2], corner: [i64; 2]) {
        let image = &self.images[image];
        let places = |axis: usize, step: usize, len: usize| {
            let at = corner[axis] - whole(self.map.origin[axis]);
            let all = at.rem_euclid(step as i64) - step as i64..len as i64;
            if repeats[axis] { all } else { at..at + 1 }.step_by(step)
        };
        for y in places(1, image.canvas.height, 8) {
            for x in places(0, image.canvas.width, band.canvas.width) {
                self.draw(band, brush, image, [x, y], false);
            }
        }
    }

    fn objects(&self, band: &mut Band, brush: Brush, [left, down]: [i64; 2]) {
        let standing = scenery(brush.layer).filter_map(|(object, number)| {
            let stamp = self.stamps[number].as_ref()?;
            let [x, y] = [0, 1].map(|axis| whole(object.figure.position[axis] - self.map.origin[axis]));
            let (top, height) = (down + y, stamp.steps[0].canvas.height as i64);
            (-height..8).contains(&(top + stamp.offset[1])).then_some((stamp, object.opacity, [left + x, top + height]))
        });
        let mut standing: Vec<_> = standing.collect();
        if brush.layer.draws_by_height {
            standing.sort_by_key(|(_, _, [_, bottom])| *bottom);
        }
        for (stamp, opacity, foot) in standing {
            self.stamp(band, Brush { opacity, ..brush }, stamp, foot);
        }
    }

    /// Draws a tile with its bottom left corner at a place.
    fn stamp(&self, band: &mut Band, brush: Brush, stamp: &Stamp, [x, y]: [i64; 2]) {
        let step = brush.moment.filter(|&(clock, _)| Some(clock) == stamp.clock).map_or(0, |(_, step)| step);
        let picture = &stamp.steps[step];
        band.clocks.extend(stamp.clock);
        let place = [x + stamp.offset[0], y - picture.canvas.height as i64 + stamp.offset[1]];
        self.draw(band, brush, picture, place, stamp.has_priority);
    }

    fn tiles(&self, band: &mut Band, brush: Brush, cells: &[u16], [left, down]: [i64; 2]) {
        let map = self.map;
        let (width, height) = (map.tile_width as i64, map.tile_height as i64);
        let row_at = |y: i64| (y - down).div_euclid(height).clamp(0, map.rows as i64);
        let (first, end) = (row_at(-self.reach[1]), row_at(8 + self.reach[0]));
        for count in 0..end - first {
            let row = if map.draws_upwards { end - 1 - count } else { first + count };
            for count in 0..map.columns {
                let column = if map.draws_leftwards { map.columns - 1 - count } else { count };
                let Some(stamp) = &self.stamps[usize::from(cells[row as usize * map.columns + column])] else {
                    continue;
                };
                // A tile stands on the bottom left corner of its cell.
                self.stamp(band, brush, stamp, [left + column as i64 * width, down + (row + 1) * height]);
            }
        }
    }

    fn draw(&self, band: &mut Band, brush: Brush, picture: &Cutout, [x, y]: [i64; 2], has_priority: bool) {
        let (style, width) = (&brush.layer.style, band.canvas.width);
        let mut tint = style.tint;
        tint[3] *= brush.opacity;
        let tint = Some(tint).filter(|&tint| tint != [1.0; 4] && !self.keeps_order);
        let covers = style.cover.unwrap_or([style.has_priority.into(), 1]);
        let is_marked = |position: usize| {
            let bit = |bits: &Canvas| {
                is_opaque(bits.get(((position % width) as i64 - x) as usize, ((position / width) as i64 - y) as usize))
            };
            !band.masked.is_empty() && band.masked[position % width / 8] || picture.priority.as_ref().is_some_and(bit)
        };
        band.canvas.draw(&picture.canvas, x, y, |position, pixel, new| {
            let new: Rgba =
                tint.map_or(new, |tint| std::array::from_fn(|c| (f64::from(new[c]) * tint[c]).round() as u8));
            if is_opaque(new) {
                band.cover[position] = covers[usize::from(has_priority || is_marked(position))];
            }
            *pixel = if self.keeps_order { new } else { over(*pixel, new) };
        });
    }
}
