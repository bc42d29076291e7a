use super::PackedGrid;
use super::pages::{self, PackedPages};
use super::tiles::{Bank, FLIP_Y, Indexer};
use crate::cache::Cache;
use crate::compress::Blob;
use crate::error::{Error, Result};
use crate::import::{Level, PRIORITY, Scenery, Scroll};
use crate::manifest::{Compression, MapSpec};

pub(super) const VIDEO_TILES: usize = 2048;

pub struct PackedImage {
    pub columns: usize,
    pub rows: usize,
    pub cells: Vec<u16>,
    pub tiles: Blob,
    pub key_color: Option<u16>,
}

pub struct PackedMap {
    pub width: usize,
    pub height: usize,
    pub planes: Vec<PackedPlane>,
    pub tiles: Blob,
    /// If it shares its tiles, the index of the first map that has them, among the drawn assets.
    pub pool: Option<usize>,
    pub animations: Vec<TileAnimation>,
    pub backdrop: Option<u16>,
    pub key_color: Option<u16>,
    pub level: Option<Level>,
}

pub struct PackedPlane {
    pub cells: PackedGrid,
    pub scroll: Scroll,
    pub pages: Option<PackedPages>,
}

#[derive(Clone)]
pub struct TileAnimation {
    pub first_tile: usize,
    /// The tiles and the ticks of each step.
    pub steps: Vec<(Blob, u16)>,
}

/// What images and maps share.
struct Cells {
    planes: Vec<(Vec<u16>, Option<PackedPages>)>,
    tiles: Blob,
    animations: Vec<TileAnimation>,
}

#[derive(Clone, Copy)]
struct Streaming {
    back_has_bands: bool,
}

fn cells(
    scenery: &Scenery,
    compression: Compression,
    streaming: Option<Streaming>,
    indexer: &Indexer,
    cache: &Cache,
) -> Result<Cells> {
    // The still tiles come first, then a run for each clock.
    let mut banks: Vec<Bank> = (0..=scenery.clocks.len()).map(|_| Bank::default()).collect();
    let place = |unit: usize| {
        let (line, steps) = indexer.unit(unit);
        let bank = scenery.unit_clocks[unit].map_or(0, |clock| clock + 1);
        let (number, flips) = if scenery.is_paired { banks[bank].add_pair(steps) } else { banks[bank].add(steps) };
        (bank, number, line | flips)
    };
    let places: Vec<_> = (0..indexer.art.unit_count()).map(place).collect();
    let place = |cell: u16| places[usize::from(cell & !PRIORITY)];

    let (mut streamed, streams) = (Vec::new(), streaming.is_some());
    if let Some(Streaming { back_has_bands }) = streaming {
        let (all, mut vram) = (Vec::from_iter(banks[0].entries.iter().map(|steps| steps[0])), Vec::new());
        for (index, plane) in scenery.planes.iter().enumerate() {
            let still = plane.cells.iter().map(|&cell| Some(place(cell)).filter(|place| place.0 == 0));
            let still: Vec<_> = still.map(|place| place.map(|place| place.1 as u16)).collect();
            streamed.push(pages::place(plane, &still, back_has_bands && index == 0, &all, &mut vram, cache)?);
        }
        banks[0].entries = vram.into_iter().map(|tile| vec![tile]).collect();
    }
    let tiles: Vec<_> = banks.iter().flat_map(|bank| &bank.entries).map(|steps| steps[0]).collect();
    if tiles.len() > VIDEO_TILES {
        return Err(too_many_tiles(tiles.len(), streams, streamed.iter().flat_map(|plane| &plane.1)));
    }

    let first_tiles: Vec<usize> =
        (0..banks.len()).map(|bank| banks[..bank].iter().map(|bank| bank.entries.len()).sum()).collect();
    let mut streamed = streamed.into_iter();
    let planes = scenery.planes.iter().map(|plane| {
        let (slots, pages) = streamed.next().unwrap_or_default();
        let word = |(at, &cell): (usize, &u16)| {
            let (bank, number, bits) = place(cell);
            let tile = if streams && bank == 0 { slots[at] } else { (first_tiles[bank] + number) as u16 };
            // A map of pairs looks the same on a screen that is not interlaced.
            let is_second = scenery.is_paired && (at / plane.columns() % 2 == 1) != (bits & FLIP_Y != 0);
            (tile + u16::from(is_second)) | bits | cell & PRIORITY
        };
        (plane.cells.iter().enumerate().map(word).collect(), pages)
    });
    Ok(Cells {
        planes: planes.collect(),
        tiles: Blob::of_tiles(&tiles, compression, cache),
        animations: animations(&banks, &scenery.clocks, cache),
    })
}

fn too_many_tiles<'a>(count: usize, streams: bool, pages: impl Iterator<Item = &'a PackedPages>) -> Error {
    if !streams {
        let cause = format!("too many tiles: it has {count} different ones, and VRAM holds {VIDEO_TILES}");
        return Error::new(cause)
            .fix("repeat more of the art on the 8x8 grid, split it, or give a map `stream = true`");
    }
    let cause = format!("too many tiles: even streamed it needs {count} at once, and VRAM holds {VIDEO_TILES}");
    let error = Error::new(cause).fix("repeat more of the art on the 8x8 grid there, or animate fewer tiles");
    pages.fold(error, |error, pages| error.note(pages.fullest.clone()))
}

/// The first bank has the still tiles, and the others those of each clock. An empty one gives no animation.
pub(super) fn animations(banks: &[Bank], clocks: &[Vec<u16>], cache: &Cache) -> Vec<TileAnimation> {
    let animation = |(bank, ticks): (usize, &Vec<u16>)| {
        let run = |step: usize| banks[bank].entries.iter().map(|steps| steps[step]).collect::<Vec<_>>();
        let steps = ticks
            .iter()
            .enumerate()
            .map(|(step, &ticks)| (Blob::of_tiles(&run(step), Compression::None, cache), ticks));
        TileAnimation { first_tile: banks[..bank].iter().map(|bank| bank.entries.len()).sum(), steps: steps.collect() }
    };
    (1..).zip(clocks).filter(|(bank, _)| !banks[*bank].entries.is_empty()).map(animation).collect()
}

impl PackedImage {
    pub(super) fn new(scenery: Scenery, compression: Compression, indexer: &Indexer, cache: &Cache) -> Result<Self> {
        let Cells { planes, tiles, .. } = cells(&scenery, compression, None, indexer, cache)?;
        Ok(PackedImage {
            columns: scenery.columns(),
            rows: scenery.rows(),
            cells: planes.into_iter().flat_map(|(cells, _)| cells).collect(),
            tiles,
            key_color: scenery.key_color,
        })
    }
}

impl PackedMap {
    pub fn is_streamed(&self) -> bool {
        self.pages().next().is_some()
    }

    /// Of the planes that stream their tiles.
    pub fn pages(&self) -> impl Iterator<Item = &PackedPages> {
        self.planes.iter().flat_map(|plane| &plane.pages)
    }

    pub(super) fn new(scenery: Scenery, spec: &MapSpec, indexer: &Indexer, cache: &Cache) -> Result<Self> {
        let streaming = spec.stream.then_some(Streaming { back_has_bands: spec.bands });
        let Cells { planes, tiles, animations } = cells(&scenery, spec.compression, streaming, indexer, cache)?;
        let planes = planes.into_iter().zip(&scenery.planes).map(|((cells, pages), plane)| {
            Ok(PackedPlane { cells: PackedGrid::new(&cells, plane.columns())?, scroll: plane.scroll, pages })
        });
        let planes = planes.collect::<Result<_>>()?;
        let Scenery { width, height, backdrop, key_color, level, .. } = scenery;
        Ok(PackedMap { width, height, planes, tiles, pool: None, animations, backdrop, key_color, level })
    }
}
