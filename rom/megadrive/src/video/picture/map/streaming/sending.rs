//! Turning lines of squares, or a whole view, into transfers.

use core::ops::Range;

use super::{Loaded, NONE, TILE_BITS};
use crate::formats::{Arrivals, PageRun, PageUse, Pages};
use crate::hw::Source;
use crate::video::picture::map::reading::{ACROSS, DOWN};
use crate::video::resources::dma::{Draft, Queue};

const PAGE_WORDS: u16 = PageRun::PAGE_BYTES / 2;

/// All of a plane's pages, and where its map's first tile is in VRAM.
#[derive(Clone, Copy)]
pub struct Tiles {
    words: Source<'static>,
    pages: u16,
    address: u16,
}

impl Tiles {
    pub fn new(pages: &'static Pages, first_tile: u16) -> Option<Self> {
        let words = Source::uncompressed(&pages.tiles)?;
        Some(Self { words, pages: (words.len() / usize::from(PAGE_WORDS)) as u16, address: first_tile * 32 })
    }

    #[inline(always)]
    fn add_run(self, queue: &mut Queue, draft: Draft, run: PageRun) -> Draft {
        if self.pages.checked_sub(run.page).is_none_or(|left| left < run.count) {
            return draft;
        }
        let (first, count) = (usize::from(run.page) * usize::from(PAGE_WORDS), run.count.wrapping_mul(PAGE_WORDS));
        // SAFETY: it has just been found to have those pages, and the packer's tiles are in ROM.
        queue.add_to(draft, unsafe { self.words.part(first, count.into()).in_rom() }, self.address + run.address)
    }
}

impl Loaded {
    /// Adds some pages, for the map's tile `slot` on.
    #[inline(never)]
    pub(super) fn add_pages(&self, queue: &mut Queue, draft: Draft, page: u16, count: u16, slot: u16) -> Draft {
        let Some(tiles) = self.tiles.filter(|_| count != 0) else { return draft };
        tiles.add_run(queue, draft, PageRun { first: 0, count, page, address: slot * 32 })
    }

    /// Adds what a view lacks as some squares of a line enter it.
    #[inline(never)]
    pub(super) fn add_line(
        &self,
        queue: &mut Queue,
        mut draft: Draft,
        arrivals: &Arrivals<'_>,
        (line, is_backwards): (u16, bool),
        squares: Range<u16>,
    ) -> Draft {
        let Some(tiles) = self.tiles else { return draft };
        arrivals.for_each(line, is_backwards, squares, |run| draft = tiles.add_run(queue, draft, run));
        draft
    }

    /// Adds the lines that enter as a view's corner moves along an axis. `squares` are those of each that it has.
    #[inline(always)]
    pub(super) fn add_steps(
        &self,
        queue: &mut Queue,
        mut draft: Draft,
        (pages, axis): (&Pages, usize),
        (mut from, to): (u16, u16),
        squares: Range<u16>,
    ) -> Draft {
        while from != to {
            let line;
            (from, line) =
                if to < from { (from - 1, (from - 1, true)) } else { (from + 1, (from + Pages::VIEW[axis], false)) };
            draft = self.add_line(queue, draft, &pages.arrivals[axis], line, squares.clone());
        }
        draft
    }

    /// Adds the steps from the view's corner to another. Columns come first, at the old rows.
    #[inline(always)]
    pub(super) fn add_move(&self, queue: &mut Queue, draft: Draft, pages: &Pages, (left, top): (u16, u16)) -> Draft {
        let draft =
            self.add_steps(queue, draft, (pages, ACROSS), (self.left, left), self.top..self.top + Pages::VIEW[DOWN]);
        self.add_steps(queue, draft, (pages, DOWN), (self.top, top), left..left + Pages::VIEW[ACROSS])
    }

    /// Adds every page of a view, once.
    #[inline(never)]
    pub(super) fn add_view(
        &self,
        queue: &mut Queue,
        mut draft: Draft,
        pages: &Pages,
        (left, top): (u16, u16),
    ) -> Draft {
        let (mut is_added, mut lists) = ([false; 512], [0; Pages::VIEW[DOWN] as usize]);
        // Pages that follow each other both in ROM and in VRAM go together.
        let (mut first_page, mut first_slot, mut count) = (NONE, 0, 0);
        for column in left..left + Pages::VIEW[ACROSS] {
            pages.squares.read_column(column, top, 0, &mut lists);
            for &list in lists.iter().filter(|&&list| list != 0) {
                for &PageUse { page, slot } in pages.uses.get(list.into()..).unwrap_or_default() {
                    let tile = slot & TILE_BITS;
                    if !core::mem::replace(&mut is_added[usize::from(tile / Pages::TILES)], true) {
                        if (page, tile) != (first_page + count, first_slot + count * Pages::TILES) {
                            draft = self.add_pages(queue, draft, first_page, count, first_slot);
                            (first_page, first_slot, count) = (page, tile, 0);
                        }
                        count += 1;
                    }
                    if slot & PageUse::MORE == 0 {
                        break;
                    }
                }
            }
        }
        self.add_pages(queue, draft, first_page, count, first_slot)
    }
}
