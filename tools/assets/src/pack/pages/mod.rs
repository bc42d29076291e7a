//! Builds `mega_formats::Pages`, for a map with more tiles than VRAM.

mod arrivals;
mod slots;

use std::collections::{HashMap, HashSet};

use arrivals::{PackedArrivals, Steps};
use mega_formats::{PageUse, Pages, Tile};
use slots::{Placement, Squares};

use super::PackedGrid;
use crate::cache::Cache;
use crate::compress::Blob;
use crate::error::Result;
use crate::import::Plane;
use crate::manifest::Compression;

const PAGE: usize = Pages::TILES as usize;
const VIEW: [usize; 2] = [Pages::VIEW[0] as usize, Pages::VIEW[1] as usize];
/// A plane with no more tiles than this is loaded whole, and so can scroll in every way.
const MOST_UNSTREAMED: usize = 512;

pub struct PackedPages {
    pub squares: PackedGrid,
    pub uses: Vec<[u16; 2]>,
    pub arrivals: [PackedArrivals; 2],
    pub tiles: Blob,
    pub slots: [u16; 2],
    pub last_corner: [u16; 2],
    pub has_bands: bool,
    /// Says which view has the most tiles.
    pub fullest: String,
}

impl PackedPages {
    /// The bytes of ROM beside the tiles.
    pub fn table_bytes(&self) -> usize {
        let arrivals: usize = self.arrivals.iter().map(PackedArrivals::packed_len).sum();
        self.squares.view().packed_len() + self.uses.len() * size_of::<PageUse>() + arrivals
    }

    /// Gives a function that puts what a cell needs into the map's VRAM, as the console does.
    pub fn loader(&self) -> impl Fn(u16, u16, &mut [Tile]) {
        let (squares, tiles) = (self.squares.view(), self.tiles.tiles());
        move |column, row, vram| {
            let Some(first @ 1..) = squares.get(column / 2, row / 2) else { return };
            for &[page, slot] in &self.uses[first.into()..] {
                vram[usize::from(slot & !PageUse::MORE)..][..PAGE]
                    .copy_from_slice(&tiles[usize::from(page) * PAGE..][..PAGE]);
                if slot & PageUse::MORE == 0 {
                    break;
                }
            }
        }
    }
}

/// Adds room for a plane's still tiles to `vram`, and gives each cell's tile there. `cells` has their numbers in `all`.
pub(super) fn place(
    plane: &Plane,
    cells: &[Option<u16>],
    has_bands: bool,
    all: &[Tile],
    vram: &mut Vec<Tile>,
    cache: &Cache,
) -> Result<(Vec<u16>, Option<PackedPages>)> {
    let (different, squares) =
        (cells.iter().flatten().collect::<HashSet<_>>().len(), Squares::new(cells, plane.columns()));
    let placement = (different > MOST_UNSTREAMED).then(|| slots::place(&squares, has_bands));
    // Rows that share no slots can need more room than all the tiles.
    let Some(placement) = placement.filter(|it| !has_bands || it.slot_count * PAGE < different) else {
        let mut places = HashMap::new();
        let mut place = |tile: u16| {
            *places.entry(tile).or_insert_with(|| {
                vram.push(all[usize::from(tile)]);
                vram.len() as u16 - 1
            })
        };
        return Ok((cells.iter().map(|cell| cell.map_or(0, &mut place)).collect(), None));
    };

    let (tenants, Placement { pages, uses, slot_count }) = (placement.tenants(), placement);
    let tiles_of = |page: usize| {
        let page: &[u16] = &pages[page];
        (0..PAGE).map(|at| page.get(at).map_or(Tile::BLANK, |&tile| all[usize::from(tile)]))
    };

    // A slot that only one page ever takes is filled once and for all. Those come first.
    let (mut first_tiles, mut first_slot) = (vec![0; slot_count], 0);
    for is_shared in [false, true] {
        first_slot = vram.len() as u16;
        for (slot, tenants) in tenants.iter().enumerate().filter(|(_, it)| (it.len() > 1) == is_shared) {
            first_tiles[slot] = vram.len() as u16;
            match tenants.iter().next() {
                Some(&page) if !is_shared => vram.extend(tiles_of(page).take(pages[page].len())),
                Some(_) => vram.extend([Tile::BLANK; PAGE]),
                None => {}
            }
        }
    }
    let slots = [first_slot, vram.len() as u16];
    vram.extend([Tile::BLANK; Pages::SPARE_SLOTS as usize * PAGE]);

    // Pages are stored in the order of their first use, down the columns, so that neighbours go in one transfer.
    let (mut stored, mut tiles) = (HashMap::new(), Vec::new());
    let (mut lists, mut known, mut starts) = (vec![[0; 2]], HashMap::new(), vec![0; uses.len()]);
    let mut loaded = Vec::new();
    for (at, uses) in uses.iter().enumerate() {
        let entry = |&(page, slot): &(usize, usize)| {
            let number = *stored.entry(page).or_insert_with(|| {
                tiles.extend(tiles_of(page));
                tiles.len() / PAGE - 1
            });
            [number as u16, first_tiles[slot] | PageUse::MORE]
        };
        let mut list: Vec<_> = uses.iter().filter(|(_, slot)| tenants[*slot].len() > 1).map(entry).collect();
        let in_slots =
            |&[page, tile]: &[u16; 2]| (page.into(), usize::from((tile & !PageUse::MORE) - first_slot) / PAGE);
        loaded.push(list.iter().map(in_slots).collect());
        let Some(last) = list.last_mut() else { continue };
        last[1] &= !PageUse::MORE;
        starts[at % squares.rows * squares.columns + at / squares.rows] =
            *known.entry(list).or_insert_with_key(|list| {
                lists.extend(list);
                (lists.len() - list.len()) as u16
            });
    }
    arrivals::check_ways(lists.len())?;
    let [across, down] = [0, 1].map(|axis| Steps::new(&loaded, squares.size(), axis).pack(first_slot.into()));

    let tile_of = |(at, cell): (usize, &Option<u16>)| {
        let uses = &uses[at % plane.columns() / 2 * squares.rows + at / plane.columns() / 2];
        let within = |&(page, slot): &(usize, usize)| {
            Some(first_tiles[slot] + pages[page].iter().position(|&tile| Some(tile) == *cell)? as u16)
        };
        uses.iter().find_map(within).unwrap_or(0)
    };
    let (count, [column, row]) = squares.fullest_view();
    let [x, y] = plane.place(column * 2, row * 2);
    let pages = PackedPages {
        squares: PackedGrid::new(&starts, squares.columns)?,
        uses: lists,
        arrivals: [across?, down?],
        tiles: Blob::of_tiles(&tiles, Compression::None, cache),
        slots,
        last_corner: [0, 1].map(|axis| squares.size()[axis].saturating_sub(VIEW[axis]) as u16),
        has_bands,
        fullest: format!("the view from ({x}, {y}) is the fullest, with {count} different tiles"),
    };
    Ok((cells.iter().enumerate().map(tile_of).collect(), Some(pages)))
}
