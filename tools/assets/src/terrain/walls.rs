//! Draws each storey's walls, and cuts them into blocks.

use std::collections::HashMap;

use super::raster::{Span, spans};
use super::tracks::{Surface, Tracks};
use super::{Placed, Role, Rows, flag, layers};
use crate::error::Result;
use crate::geometry::{Rect, Shape, axes};
use crate::import::{Kind, Level};
use crate::limits;
use crate::tiled::{Content, Layer, Map};

/// The three entries of a block: see `mega_formats::Terrain`.
type Lanes = [[u16; 16]; 3];

/// One storey, at a bit a pixel. Each word is one row of one block.
struct Sketch {
    size: [i32; 2],
    columns: usize,
    solid: Vec<u16>,
    one_way: Vec<u16>,
    /// The words written so far, over all storeys.
    work: usize,
}

pub struct Walls {
    /// Where each storey's rows start.
    pub storeys: Vec<Vec<u32>>,
    pub lanes: Vec<[u16; 16]>,
    pub has_one_way_slopes: bool,
    pub tracks: Tracks,
    pub track_starts: Vec<Vec<u32>>,
}

impl Walls {
    pub(super) fn new(map: &Map, level: &Level, objects: &[Placed], rows: &mut Rows) -> Result<Walls> {
        let (size, columns) = ([map.width() as i32, map.height() as i32], map.width().div_ceil(16));
        let mut sketch = Sketch { size, columns, solid: Vec::new(), one_way: Vec::new(), work: 0 };
        let mut numbers = HashMap::from([(Lanes::default(), 0)]);
        let mut walls = Walls {
            storeys: Vec::new(),
            lanes: Lanes::default().to_vec(),
            has_one_way_slopes: false,
            tracks: Tracks::new(),
            track_starts: Vec::new(),
        };
        for storey in 0..=map.layers.iter().map(|layer| layer.style.storey).max().unwrap_or(0) {
            sketch.clear()?;
            for (layer, _) in layers(map, level).filter(|(layer, _)| layer.style.storey == storey) {
                sketch.tiles(map, &level.kinds, layer)?;
            }
            for placed in objects.iter().filter(|placed| placed.layer.style.storey == storey) {
                sketch.object(&level.kinds, map, placed)?;
            }
            let mut starts = Vec::new();
            for row in 0..map.height().div_ceil(16) {
                let number = |column| {
                    *numbers.entry(sketch.block(column, row)).or_insert_with_key(|block| {
                        walls.lanes.extend(block);
                        (walls.lanes.len() - 3) as u16
                    })
                };
                starts.push(rows.add((0..columns).map(number).collect()));
                limits::check("differently shaped blocks of wall", numbers.len() - 1, limits::WALL_BLOCKS)?;
            }
            let tracks =
                walls.tracks.add(&(0..map.width()).map(|x| sketch.surfaces(x)).collect::<Vec<_>>(), starts.len());
            walls.track_starts.push(tracks.into_iter().map(|row| rows.add(row)).collect());
            walls.storeys.push(starts);
            walls.has_one_way_slopes |= sketch.has_one_way_slopes();
        }
        Ok(walls)
    }
}

impl Sketch {
    /// Leaves only what is beyond the map's edges.
    fn clear(&mut self) -> Result<()> {
        let [width, height] = self.size.map(|len| len as usize);
        let words = self.columns * height.next_multiple_of(16);
        self.spend(words)?;
        (self.solid, self.one_way) = (vec![0; words], vec![0; words]);
        let beyond = (u32::MAX << (width - (self.columns - 1) * 16)) as u16;
        self.solid.chunks_mut(self.columns).for_each(|row| row[self.columns - 1] = beyond);
        self.solid[self.columns * height..].fill(u16::MAX);
        Ok(())
    }

    fn spend(&mut self, words: usize) -> Result<()> {
        self.work += words;
        limits::check("pixels of wall to draw", self.work.saturating_mul(16), limits::PIXELS * 8)
    }

    /// The pixels of a word that are the top edge of a one-way platform.
    fn ledge(&self, at: usize) -> u16 {
        self.one_way[at] & !at.checked_sub(self.columns).map_or(0, |above| self.one_way[above])
    }

    /// Whether such an edge is anywhere a pixel or two above another floor beside it.
    fn has_one_way_slopes(&self) -> bool {
        let floor = |at: usize| self.solid.get(at).map_or(0, |solid| solid | self.ledge(at));
        let beside = |at: usize| floor(at) << 1 | floor(at) >> 1 | floor(at - 1) >> 15 | floor(at + 1) << 15;
        let open = |at: usize| self.ledge(at) & !(self.solid[at] << 1 | self.solid[at] >> 1);
        let mut ledges = (0..self.one_way.len()).filter(|&at| self.one_way[at] != 0);
        ledges.any(|at| open(at) & (beside(at + self.columns) | beside(at + 2 * self.columns)) != 0)
    }

    /// The tops of the floors in a column.
    fn surfaces(&self, x: usize) -> Vec<Surface> {
        let (mut surfaces, mut ceiling, mut ledge) = (Vec::new(), -1, -1);
        for (y, at) in (0..self.size[1]).zip((x / 16..).step_by(self.columns)) {
            let has = |word: u16| word >> (x % 16) & 1 != 0;
            if has(self.solid[at] | self.ledge(at)) {
                surfaces.extend((ledge < y - 1).then_some(Surface { y, ceiling, ledge, is_void: false }));
                (ceiling, ledge) = (if has(self.solid[at]) { y } else { ceiling }, y);
            }
        }
        // The map's lower edge is a floor too.
        surfaces.extend((ledge < self.size[1] - 1).then_some(Surface {
            y: self.size[1],
            ceiling,
            ledge,
            is_void: false,
        }));
        surfaces
    }

    fn draw(&mut self, spans: &[Span], [x, y]: [i32; 2], is_one_way: bool) -> Result<()> {
        let (words, side) = (if is_one_way { &mut self.one_way } else { &mut self.solid }, 16);
        let mut work = spans.len();
        for &[row, from, to] in spans.iter().filter(|[row, ..]| (0..self.size[1]).contains(&(row + y))) {
            let (mut from, to) = ((from + x).max(0), (to + x).min(self.size[0]));
            while from < to {
                let count = (to - from).min(side - from % side);
                words[(row + y) as usize * self.columns + (from / side) as usize] |=
                    (((1u32 << count) - 1) << (from % side)) as u16;
                (from, work) = (from + count, work + 1);
            }
        }
        self.spend(work)
    }

    fn tiles(&mut self, map: &Map, kinds: &[Kind], layer: &Layer) -> Result<()> {
        let Content::Tiles(cells) = &layer.content else { return Ok(()) };
        let is_wall = layer.says("collision").or(flag(&layer.properties, "one_way").filter(|&one_way| one_way));
        if !is_wall.unwrap_or(layer.moves_with_camera()) {
            return Ok(());
        }
        let [width, height] = [map.tile_width as i32, map.tile_height as i32];
        let [left, top] = layer.style.offset.map(|offset| (offset + 0.5).floor().clamp(-1e6, 1e6) as i32);
        let mut stamps = HashMap::new();
        for (at, &cell) in cells.iter().enumerate().filter(|(_, cell)| **cell != 0) {
            let kind = &kinds[usize::from(cell) - 1];
            let (stamp, is_one_way) = stamps.entry(cell).or_insert_with(|| {
                let is_one_way = flag(&kind.properties, "one_way").or(flag(&layer.properties, "one_way")) == Some(true);
                (tile(map, kind, is_wall == Some(true) || is_one_way), is_one_way)
            });
            let place = [left + (at % map.columns) as i32 * width, top + (at / map.columns) as i32 * height];
            self.draw(stamp, place, *is_one_way)?;
        }
        Ok(())
    }

    fn object(&mut self, kinds: &[Kind], map: &Map, placed: &Placed) -> Result<()> {
        let ([x, y], is_one_way) = (axes::<i32>(placed.object.position), placed.is_one_way());
        let wanted = placed.flag("solid").or(placed.layer.says("collision"));
        let own = || spans(&placed.object.shape);
        match (placed.role(), placed.source.scenery) {
            (Role::Wall, _) => self.draw(&own(), [x, y], is_one_way),
            (_, Some(number)) if wanted.unwrap_or(placed.layer.moves_with_camera()) => {
                let (kind, tile) = (&kinds[usize::from(number) - 1], map.tiles[usize::from(number) - 1]);
                if kind.shapes.is_empty() && (wanted == Some(true) || is_one_way) {
                    return self.draw(&own(), [x, y], is_one_way);
                }
                // A kind's shapes count from the top of a cell that the tile stands in.
                let rise = map.tilesets[tile.tileset].tile_size(tile.id)[1] as i32 - map.tile_height as i32;
                kind.shapes.iter().try_for_each(|shape| self.draw(&spans(shape), [x, y + rise], is_one_way))
            }
            _ => Ok(()),
        }
    }

    fn block(&self, column: usize, row: usize) -> Lanes {
        let [mut columns, mut rows, mut floors] = Lanes::default();
        for y in 0..16 {
            let at = (row * 16 + y) * self.columns + column;
            (rows[y], floors[y]) = (self.solid[at], self.solid[at] | self.ledge(at));
            if rows[y] != 0 {
                columns.iter_mut().enumerate().for_each(|(x, bits)| *bits |= (rows[y] >> x & 1) << y);
            }
        }
        [columns, rows, floors]
    }
}

/// A tile with no shapes fills its cell if `fills`, or if it says that it is solid.
fn tile(map: &Map, kind: &Kind, fills: bool) -> Vec<Span> {
    match flag(&kind.properties, "solid") {
        Some(false) if flag(&kind.properties, "one_way") != Some(true) => Vec::new(),
        solid if kind.shapes.is_empty() && (fills || solid == Some(true)) => {
            spans(&Shape::Box(Rect::new(0, 0, map.tile_width as i16, map.tile_height as i16)))
        }
        _ => kind.shapes.iter().flat_map(spans).collect(),
    }
}
