use std::collections::HashMap;

use mega_formats::{Piece, Tile};

use super::tiles::Indexer;
use crate::cache::Cache;
use crate::compress::Blob;
use crate::error::Result;
use crate::geometry::Rect;
use crate::import::SpriteForm;
use crate::limits;
use crate::manifest::SpriteSpec;

pub struct PackedSheet {
    pub form: SpriteForm,
    pub frames: Vec<PackedFrame>,
    /// The tiles of each distinct frame, compressed singly.
    pub runs: Vec<Blob>,
    pub is_streamed: bool,
}

pub struct PackedFrame {
    pub pieces: Vec<Piece>,
    /// An index into the sheet's runs.
    pub run: usize,
    /// Where that run starts among the sheet's tiles.
    pub first_tile: usize,
}

impl PackedSheet {
    pub(super) fn new(form: SpriteForm, spec: &SpriteSpec, indexer: &Indexer, cache: &Cache) -> Result<Self> {
        let (mut frames, mut runs, mut tile_count) = (Vec::new(), Vec::new(), 0);
        let mut known_runs: HashMap<Vec<Tile>, (usize, usize)> = HashMap::new();
        for frame in &form.frames {
            let (mut pieces, mut tiles) = (Vec::new(), Vec::new());
            for piece in &frame.pieces {
                let (line, own) = indexer.unit(piece.unit);
                // An interlaced screen numbers pairs of tiles.
                let mut starts = (0..tiles.len()).step_by(if spec.interlace { 2 } else { 1 });
                let first = starts.find(|&start| tiles[start..].starts_with(&own)).unwrap_or_else(|| {
                    tiles.extend(&own);
                    tiles.len() - own.len()
                });
                pieces.push(Piece {
                    x: piece.x as i16,
                    y: piece.y as i16,
                    flipped_x: form.width as i16 - (piece.x + piece.columns * 8) as i16,
                    flipped_y: form.height as i16 - (piece.y + piece.rows * 8) as i16,
                    size: ((piece.columns - 1) << 10 | (piece.rows - 1) << 8) as u16,
                    cell: line | first as u16,
                });
            }
            let (run, first_tile) = *known_runs.entry(tiles).or_insert_with_key(|tiles| {
                runs.push(Blob::of_frame(tiles, spec.compression, cache));
                tile_count += tiles.len();
                (runs.len() - 1, tile_count - tiles.len())
            });
            limits::check("tiles", tile_count, limits::DISTINCT_TILES)?;
            frames.push(PackedFrame { pieces, run, first_tile });
        }
        Ok(PackedSheet { form, frames, runs, is_streamed: spec.stream })
    }

    pub fn tile_count(&self) -> usize {
        self.runs.iter().map(Blob::tile_count).sum()
    }

    pub fn max_frame_tiles(&self) -> usize {
        self.runs.iter().map(Blob::tile_count).max().unwrap_or(0)
    }

    pub fn max_frame_pieces(&self) -> usize {
        self.frames.iter().map(|frame| frame.pieces.len()).max().unwrap_or(0)
    }
}

impl PackedFrame {
    pub fn bounds(&self) -> Rect {
        let edges = self.pieces.iter().map(|p| [p.x, p.y, p.x + p.width() as i16, p.y + p.height() as i16]);
        let grow = |a: [i16; 4], b: [i16; 4]| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
        let [left, top, right, bottom] = edges.reduce(grow).unwrap_or_default();
        Rect::from_edges(left, top, right, bottom)
    }
}
