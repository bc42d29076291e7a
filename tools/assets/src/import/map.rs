//! Flattens a Tiled map's layers onto one or two planes.

use super::mosaic::{Mosaic, tile_at};
use super::plane::{self, Plane};
use super::{Form, Importer, Level};
use crate::color::Art;
use crate::error::{Result, quoted};
use crate::manifest::MapSpec;
use crate::picture::{Canvas, is_opaque, over};
use crate::terrain::{Cover, Terrain, stack_storeys};
use crate::tiled::{Band, Content, Layer, Map, Painter, Tileset};

/// Cells that the hardware cannot show quite as the editor does, by their pixel in the map.
#[derive(Default)]
struct Doubts {
    mixed_priority: Vec<[usize; 2]>,
    mixed_clocks: Vec<[usize; 2]>,
}

impl Importer<'_> {
    pub(super) fn tiled_map(&mut self, spec: &MapSpec) -> Result<(Art, Form)> {
        let ramp = self.keying.options.ramp;
        let mut map = Map::read(self.path, self.bytes, spec, ramp, &mut self.sources, &mut self.warnings)?;
        if spec.terrain {
            Terrain::check_size(&map)?;
            stack_storeys(&mut map);
        }
        if !map.tile_width.is_multiple_of(8) || !map.tile_height.is_multiple_of(8) {
            let size = format!("{}x{}", map.tile_width, map.tile_height);
            self.warnings
                .push(format!("its tiles of {size} are off the console's 8x8 grid, which takes far more tiles"));
        }
        let painter = Painter::new(&map, &mut self.keying, &mut self.sources)?;
        let planes = split(&map, &painter.layers, spec.planes.map_or(2, |planes| planes.0));
        let frames = planes.iter().map(|layers| self.plane(&map, layers)).collect::<Result<Vec<_>>>()?;
        let blends = frames[0].scroll == frames[frames.len() - 1].scroll && !self.keying.options.keep_order;

        let mut mosaic = Mosaic::new([map.width(), map.height()], frames);
        let mut doubts = Doubts::default();
        // Of the planes that move with the camera, and of the others.
        let frames = &mosaic.scenery.planes;
        let [columns, rows] = [Plane::columns, Plane::rows].map(|len| frames.iter().map(len).max().unwrap_or(0));
        let mut covers = spec
            .terrain
            .then(|| [Cover::new(mosaic.scenery.columns(), mosaic.scenery.rows()), Cover::new(columns, rows)]);
        for row in 0..rows {
            let mut behind: Option<Canvas> = None;
            for (plane, layers) in planes.iter().enumerate() {
                let frame = &mosaic.scenery.planes[plane];
                if row >= frame.rows() {
                    continue;
                }
                let draw = |moment| {
                    let mut band = painter.band(layers, frame, row, moment);
                    behind.iter().filter(|_| blends).for_each(|behind| blend(&mut band.canvas, behind));
                    band
                };
                let band = draw(None);
                let later_steps = |&clock: &usize| {
                    (clock, (1..painter.clocks[clock].len()).map(|step| draw(Some((clock, step))).canvas).collect())
                };
                let timelines: Vec<_> = band.clocks.iter().map(later_steps).collect();
                if let Some(covers) = &mut covers {
                    covers[usize::from(!frame.moves_with_camera())].add(row, &band);
                }
                push_row(&mut mosaic, plane, row, &band, &timelines, spec.priority, &mut doubts)?;
                behind = Some(band.canvas);
            }
        }
        self.warn_of(&doubts.mixed_priority, "show pixels with and without priority, and take it as a whole");
        self.warn_of(&doubts.mixed_clocks, "hold differently timed animations, of which only one plays");
        mosaic.scenery.backdrop =
            map.background.filter(|&color| is_opaque(color)).map(|color| ramp.color(color).word());
        let mut level = Level::new(&map, &mut self.warnings)?;
        if let Some([mut cover, drifting]) = covers {
            cover.add_everywhere(&drifting);
            let doubt = "need more than one over/under boundary, so what walks on the lower of two storeys there is \
                         hidden by both";
            let places: Vec<_> = cover.conflicts().iter().map(|cell| cell.map(|at| at * 8)).collect();
            self.warn_of(&places, doubt);
            level.terrain = Some(Box::new(Terrain::new(&map, &level, &cover)?));
        }
        mosaic.scenery.level = Some(level);
        mosaic.scenery.tilesets = map.tilesets.iter().flat_map(Tileset::pictures).collect();
        mosaic.scenery.clocks = painter.clocks;
        self.finish(mosaic)
    }

    /// A plane scrolls as its lowest layer does.
    fn plane(&mut self, map: &Map, layers: &[&Layer]) -> Result<Plane> {
        let size = [map.width(), map.height()];
        let Some(lowest) = layers.first() else { return Ok(Plane::fixed(size)) };
        for layer in layers.iter().filter(|layer| layer.style.parallax != lowest.style.parallax) {
            let (name, lowest) = (quoted(&layer.name), quoted(&lowest.name));
            self.warnings.push(format!("the layer {name} shares a plane with {lowest}, and takes its parallax"));
        }
        // Tile layers end with the map, but images and objects may lie past it.
        let fills = layers.iter().any(|layer| !matches!(layer.content, Content::Tiles(_)));
        plane::parallax(lowest.style.parallax)
            .and_then(|parallax| Plane::drifting(size, size, parallax, Some(map.parallax_origin), fills))
            .map_err(|error| error.at(format_args!("the layer {}", quoted(&lowest.name))))
    }

    pub(super) fn warn_of(&mut self, cells: &[[usize; 2]], doubt: &str) {
        let places: Vec<_> = cells.iter().take(4).map(|[x, y]| format!("({x}, {y})")).collect();
        if !cells.is_empty() {
            self.warnings.push(format!("{} cells {doubt}; the first are at {}", cells.len(), places.join(", ")));
        }
    }
}

/// The layers of each plane, from back to front. `docs/reference/tiled.md` states the rule.
fn split<'a>(map: &Map, all: &[&'a Layer], most_planes: usize) -> Vec<Vec<&'a Layer>> {
    // `NAME high` goes with `NAME low`, unless it says otherwise.
    let low_half = |layer: &Layer| {
        let low = &map.layers[layer.low_half?];
        let is_alike = layer.style.is_in_front.is_none_or(|front| Some(front) == low.style.is_in_front);
        let shown = all.iter().find(|&&other| std::ptr::eq(other, low)).copied();
        shown.filter(|_| is_alike && layer.style.parallax == low.style.parallax)
    };
    let layers: Vec<_> = all.iter().copied().filter(|layer| low_half(layer).is_none()).collect();
    let is_chosen = layers.iter().any(|layer| layer.style.is_in_front.is_some());
    let top_parallax = layers.last().map(|layer| layer.style.parallax);
    let by_parallax = layers.iter().rposition(|layer| Some(layer.style.parallax) != top_parallax).map(|last| last + 1);
    let by_priority = layers.iter().position(|layer| layer.style.has_priority).filter(|&first| first > 0);
    let front_start = by_parallax.or(by_priority).unwrap_or(1);

    let (mut front, mut is_in_front) = (Vec::new(), false);
    for (index, &layer) in layers.iter().enumerate() {
        is_in_front = if is_chosen { layer.style.is_in_front.unwrap_or(is_in_front) } else { index >= front_start };
        front.extend((is_in_front && most_planes == 2).then_some(std::ptr::from_ref(layer)));
    }
    let mut planes = vec![Vec::new(), Vec::new()];
    for &layer in all {
        planes[usize::from(front.contains(&std::ptr::from_ref(low_half(layer).unwrap_or(layer))))].push(layer);
    }
    planes.retain(|layers| !layers.is_empty());
    planes.resize(planes.len().max(1), Vec::new());
    planes
}

/// Planes do not blend, so a see-through pixel of the front one takes on what lies behind it.
fn blend(front: &mut Canvas, behind: &Canvas) {
    for (row, behind) in front.pixels.chunks_mut(front.width).zip(behind.pixels.chunks(behind.width)) {
        for (pixel, &behind) in row.iter_mut().zip(behind).filter(|(pixel, _)| pixel[3] != 0) {
            *pixel = over(behind, *pixel);
        }
    }
}

/// `timelines` has, for each clock in the band, the band at that clock's later steps.
fn push_row(
    mosaic: &mut Mosaic,
    plane: usize,
    row: usize,
    band: &Band,
    timelines: &[(usize, Vec<Canvas>)],
    all_have_priority: bool,
    doubts: &mut Doubts,
) -> Result<()> {
    let Band { canvas, cover, .. } = band;
    let any_priority = cover.iter().any(|&cover| cover != 0);
    for column in 0..mosaic.scenery.planes[plane].columns() {
        let place = mosaic.scenery.planes[plane].place(column, row);
        let first = tile_at(canvas, column);
        let mut changing =
            timelines.iter().filter(|(_, steps)| steps.iter().any(|step| tile_at(step, column) != first));
        let timeline = changing.next();
        doubts.mixed_clocks.extend(changing.next().map(|_| place));

        let shows = |wanted: bool| {
            let starts = (0..canvas.height).map(|y| y * canvas.width);
            let mut places = starts.flat_map(|start| start + column * 8..start + (column * 8 + 8).min(canvas.width));
            places.any(|at| (cover[at] != 0) == wanted && is_opaque(canvas.pixels[at]))
        };
        let has_priority = any_priority && shows(true);
        doubts.mixed_priority.extend((has_priority && !all_have_priority && shows(false)).then_some(place));

        let later = timeline.into_iter().flat_map(|(_, steps)| steps).map(|step| tile_at(step, column));
        let steps: Vec<_> = std::iter::once(first).chain(later).collect();
        mosaic.push(plane, &steps, timeline.map(|(clock, _)| *clock), has_priority || all_have_priority)?;
    }
    Ok(())
}
