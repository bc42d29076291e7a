use super::PackedGrid;
use super::tiles::{Bank, Indexer};
use crate::cache::Cache;
use crate::compress::Blob;
use crate::error::{Error, Result};
use crate::import::{Level, PRIORITY, Scenery};
use crate::manifest::Compression;

const VIDEO_TILES: usize = 2048;

pub struct PackedImage {
    pub columns: usize,
    pub rows: usize,
    pub cells: Vec<u16>,
    pub tiles: Blob,
}

pub struct PackedMap {
    pub width: usize,
    pub height: usize,
    /// Each with its parallax.
    pub planes: Vec<(PackedGrid, [i16; 2])>,
    pub tiles: Blob,
    pub animations: Vec<TileAnimation>,
    pub backdrop: Option<u16>,
    pub level: Option<Level>,
}

pub struct TileAnimation {
    pub first_tile: usize,
    /// The tiles and the ticks of each step.
    pub steps: Vec<(Blob, u16)>,
}

/// What images and maps share.
struct Cells {
    planes: Vec<Vec<u16>>,
    tiles: Blob,
    animations: Vec<TileAnimation>,
}

fn cells(scenery: &Scenery, compression: Compression, indexer: &Indexer, cache: &Cache) -> Result<Cells> {
    // The still tiles come first, then a run for each clock.
    let mut banks: Vec<Bank> = (0..=scenery.clocks.len()).map(|_| Bank::default()).collect();
    let place = |unit: usize| {
        let (line, steps) = indexer.unit(unit);
        let bank = scenery.unit_clocks[unit].map_or(0, |clock| clock + 1);
        let (number, flips) = banks[bank].add(steps);
        (bank, number, line | flips)
    };
    let places: Vec<_> = (0..indexer.art.unit_count()).map(place).collect();
    let tiles: Vec<_> = banks.iter().flat_map(|bank| &bank.entries).map(|steps| steps[0]).collect();
    if tiles.len() > VIDEO_TILES {
        let cause =
            format!("too many tiles: it has {} different ones, and video memory holds {VIDEO_TILES}", tiles.len());
        return Err(Error::new(cause).fix("repeat more of the art on the 8x8 grid, or split it"));
    }
    let first_tile = |bank: usize| banks[..bank].iter().map(|bank| bank.entries.len()).sum::<usize>();
    let words: Vec<u16> =
        places.iter().map(|&(bank, number, bits)| (first_tile(bank) + number) as u16 | bits).collect();
    let word = |&cell: &u16| words[usize::from(cell & !PRIORITY)] | cell & PRIORITY;

    let animation = |(bank, ticks): (usize, &Vec<u16>)| {
        let run = |step: usize| banks[bank].entries.iter().map(|steps| steps[step]).collect::<Vec<_>>();
        let steps = ticks
            .iter()
            .enumerate()
            .map(|(step, &ticks)| (Blob::of_tiles(&run(step), Compression::None, cache), ticks));
        TileAnimation { first_tile: first_tile(bank), steps: steps.collect() }
    };
    Ok(Cells {
        planes: scenery.planes.iter().map(|plane| plane.cells.iter().map(word).collect()).collect(),
        tiles: Blob::of_tiles(&tiles, compression, cache),
        animations: (1..)
            .zip(&scenery.clocks)
            .filter(|(bank, _)| !banks[*bank].entries.is_empty())
            .map(animation)
            .collect(),
    })
}

impl PackedImage {
    pub(super) fn new(scenery: Scenery, compression: Compression, indexer: &Indexer, cache: &Cache) -> Result<Self> {
        let Cells { planes, tiles, .. } = cells(&scenery, compression, indexer, cache)?;
        Ok(PackedImage { columns: scenery.columns(), rows: scenery.rows(), cells: planes.concat(), tiles })
    }
}

impl PackedMap {
    pub(super) fn new(scenery: Scenery, compression: Compression, indexer: &Indexer, cache: &Cache) -> Result<Self> {
        let Cells { planes, tiles, animations } = cells(&scenery, compression, indexer, cache)?;
        let planes = planes.iter().zip(&scenery.planes);
        let planes = planes.map(|(cells, plane)| Ok((PackedGrid::new(cells, scenery.columns())?, plane.parallax)));
        let planes = planes.collect::<Result<_>>()?;
        let Scenery { width, height, backdrop, level, .. } = scenery;
        Ok(PackedMap { width, height, planes, tiles, animations, backdrop, level })
    }
}
