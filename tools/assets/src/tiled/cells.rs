//! The cells of tile layers, in each of their encodings.

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::node::Node;
use super::{Content, Loader, Scope};
use crate::error::{Error, Result, quoted};
use crate::{files, limits};

/// A box of cells: a whole layer, or a part of one in an infinite map.
pub struct Chunk {
    x: i64,
    y: i64,
    width: usize,
    cells: Vec<u16>,
}

impl Chunk {
    /// The place and the number of each cell that is not empty.
    fn filled(&self) -> impl Iterator<Item = (i64, i64, u16)> {
        let rows = (self.y..).zip(self.cells.chunks(self.width.max(1)));
        rows.flat_map(|(y, row)| {
            (self.x..).zip(row).filter(|(_, cell)| **cell != 0).map(move |(x, &cell)| (x, y, cell))
        })
    }
}

impl Loader<'_> {
    pub(super) fn read_chunks(&mut self, layer: &Node, scope: &Scope) -> Result<Vec<Chunk>> {
        let data = layer.child("data").ok_or_else(|| layer.error("this layer has no data"))?;
        if self.map.is_infinite && data.children.is_empty() && data.text.trim().is_empty() {
            return Ok(Vec::new());
        }
        let mut parts: Vec<_> = data.all("chunk").map(|chunk| (chunk, chunk)).collect();
        if parts.is_empty() {
            parts.push((layer, data));
        }
        let mut chunks = Vec::new();
        for (frame, content) in parts {
            let (width, height) = (frame.size("width")?, frame.size("height")?);
            let position = |key: &str| frame.integer::<i32>(key).map(|at| i64::from(at.unwrap_or(0)));
            let (x, y) = (position("x")?, position("y")?);
            let cells = self.read_cells(data, content, width.saturating_mul(height), scope);
            chunks.push(Chunk { x, y, width, cells: cells.map_err(|error| error.at(&content.place))? });
        }
        Ok(chunks)
    }

    fn read_cells(&mut self, data: &Node, content: &Node, count: usize, scope: &Scope) -> Result<Vec<u16>> {
        self.cell_count = self.cell_count.saturating_add(count);
        limits::check("cells in its layers", self.cell_count, limits::MAP_CELLS)?;
        let ids = global_ids(data, content, count)?;
        if ids.len() != count {
            return Err(Error::damaged(format_args!(
                "a layer has {} cells, and its size calls for {count}",
                ids.len()
            )));
        }
        let mut cells = Vec::with_capacity(count);
        for run in ids.chunk_by(u32::eq) {
            let number = scope.tile(run[0])?.map_or(Ok(0), |tile| self.tile_number(tile))?;
            cells.resize(cells.len() + run.len(), number);
        }
        Ok(cells)
    }

    /// Settles the map's bounds, and spreads each layer's chunks over them.
    pub(super) fn place_cells(&mut self) -> Result<()> {
        let map = &mut self.map;
        let filled = || self.chunks.iter().flat_map(|(_, chunks)| chunks).flat_map(Chunk::filled);
        let (mut left, mut top) = (0, 0);
        if map.is_infinite
            && let Some((x, y, _)) = filled().next()
        {
            let grow = |[left, top, right, bottom]: [i64; 4], (x, y, _): (i64, i64, u16)| {
                [left.min(x), top.min(y), right.max(x), bottom.max(y)]
            };
            // As in Tiled, the bounds are whole chunks of 16x16.
            let bounds = filled().fold([x, y, x, y], grow).map(|edge| edge & !15);
            (left, top) = (bounds[0], bounds[1]);
            (map.columns, map.rows) = ((bounds[2] + 16 - left) as usize, (bounds[3] + 16 - top) as usize);
            map.origin = [left as f64 * map.tile_width as f64, top as f64 * map.tile_height as f64];
        }
        limits::check_picture(map.width(), map.height())?;
        limits::check("cells in its layers", map.columns * map.rows * self.chunks.len(), limits::MAP_CELLS)?;
        for (layer, chunks) in self.chunks.drain(..) {
            let mut cells = vec![0; map.columns * map.rows];
            for (x, y, cell) in chunks.iter().flat_map(Chunk::filled) {
                if (left..left + map.columns as i64).contains(&x) && (top..top + map.rows as i64).contains(&y) {
                    cells[(y - top) as usize * map.columns + (x - left) as usize] = cell;
                }
            }
            map.layers[layer].content = Content::Tiles(cells);
        }
        Ok(())
    }
}

fn global_ids(data: &Node, content: &Node, count: usize) -> Result<Vec<u32>> {
    let unknown = |what: &str, name: &str| {
        Error::new(format!("the layer {what} {} is unknown", quoted(name)))
            .fix("choose another in the map's properties")
    };
    match data.get("encoding").unwrap_or_default() {
        // The XML reader has turned `<tile>` elements into the same list.
        "" | "csv" => {
            let id = |text: &str| {
                let text = text.trim();
                text.parse().map_err(|_| Error::damaged(format_args!("{} is not a tile's number", quoted(text))))
            };
            content.text.trim().trim_end_matches(',').split(',').map(id).collect()
        }
        "base64" => {
            let text: String = content.text.split_whitespace().collect();
            let packed = base64::engine::general_purpose::STANDARD
                .decode(text)
                .map_err(|error| Error::damaged(format_args!("a layer is not valid Base64 ({error})")))?;
            let bytes = match data.get("compression").unwrap_or_default() {
                "" => packed,
                "zlib" => files::inflate(ZlibDecoder::new(&packed[..]), count * 4)?,
                "gzip" => files::inflate(GzDecoder::new(&packed[..]), count * 4)?,
                "zstd" => files::inflate(StreamingDecoder::new(&packed[..]).map_err(Error::damaged)?, count * 4)?,
                other => return Err(unknown("compression", other)),
            };
            Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
        }
        other => Err(unknown("encoding", other)),
    }
}
