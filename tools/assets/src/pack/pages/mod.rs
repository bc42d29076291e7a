//! Builds `mega_formats::Pages`, for a map with more tiles than VRAM.

mod slots;

use std::collections::{HashMap, HashSet};

use mega_formats::{PageUse, Pages, Tile};
use slots::{Placement, Squares};

use super::PackedGrid;
use crate::cache::Cache;
use crate::compress::Blob;
use crate::error::{Error, Result};
use crate::import::Plane;
use crate::manifest::Compression;

const PAGE: usize = Pages::TILES as usize;
/// A plane with no more tiles than this is loaded whole, and so can still scroll in bands.
const MOST_UNSTREAMED: usize = 512;

pub struct PackedPages {
    pub squares: PackedGrid,
    pub uses: Vec<[u16; 2]>,
    pub tiles: Blob,
    pub slots: [u16; 2],
    /// Says which view has the most tiles.
    pub fullest: String,
}

impl PackedPages {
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
    all: &[Tile],
    vram: &mut Vec<Tile>,
    cache: &Cache,
) -> Result<(Vec<u16>, Option<PackedPages>)> {
    if cells.iter().flatten().collect::<HashSet<_>>().len() <= MOST_UNSTREAMED {
        let mut places = HashMap::new();
        let mut place = |tile: u16| {
            *places.entry(tile).or_insert_with(|| {
                vram.push(all[usize::from(tile)]);
                vram.len() as u16 - 1
            })
        };
        return Ok((cells.iter().map(|cell| cell.map_or(0, &mut place)).collect(), None));
    }

    let squares = Squares::new(cells, plane.columns());
    let Placement { pages, uses, slot_count } = slots::place(&squares);
    let tiles_of = |page: usize| {
        let page: &[u16] = &pages[page];
        (0..PAGE).map(|at| page.get(at).map_or(Tile::BLANK, |&tile| all[usize::from(tile)]))
    };

    // A slot that only one page ever takes is filled once and for all. Those come first.
    let mut tenants = vec![HashSet::new(); slot_count];
    uses.iter().flatten().for_each(|&(page, slot)| _ = tenants[slot].insert(page));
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
    for (at, uses) in uses.iter().enumerate() {
        let entry = |&(page, slot): &(usize, usize)| {
            let number = *stored.entry(page).or_insert_with(|| {
                tiles.extend(tiles_of(page));
                tiles.len() / PAGE - 1
            });
            [number as u16, first_tiles[slot] | PageUse::MORE]
        };
        let mut list: Vec<_> = uses.iter().filter(|(_, slot)| tenants[*slot].len() > 1).map(entry).collect();
        let Some(last) = list.last_mut() else { continue };
        last[1] &= !PageUse::MORE;
        starts[at % squares.rows * squares.columns + at / squares.rows] =
            *known.entry(list).or_insert_with_key(|list| {
                lists.extend(list);
                (lists.len() - list.len()) as u16
            });
    }
    if lists.len() > usize::from(u16::MAX) {
        let cause =
            format!("it is too varied to stream: it loads tiles in {} ways, and the limit is 65,535", lists.len());
        return Err(Error::new(cause).fix("split it into smaller maps, or repeat more of the art on a 16x16 grid"));
    }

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
        tiles: Blob::of_tiles(&tiles, Compression::None, cache),
        slots,
        fullest: format!("the view from ({x}, {y}) is the fullest, with {count} different tiles"),
    };
    Ok((cells.iter().enumerate().map(tile_of).collect(), Some(pages)))
}
