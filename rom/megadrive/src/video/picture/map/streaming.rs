//! Maps with more tiles than VRAM. The packer has given each [page](Pages) its slots, so all that is left is to send
//! the pages that come into view and are not there yet, in the same vblank as the move.

use core::cell::Cell;
use core::ops::Range;

use super::edits::Edit;
use super::layer::Layer;
use super::strips::STAGED_WORDS;
use super::view::{Places, move_far, move_layers};
use crate::formats::{Map, PageUse, Pages};
use crate::global::global;
use crate::hw::Source;
use crate::video::chip::direct::write_now;
use crate::video::error::Error;
use crate::video::handle::{Owned, Video};
use crate::video::resources::dma::{WaitCount, transfer_cost};

const PAGE_WORDS: u16 = Pages::TILES * 16;
pub const TILE_BITS: u16 = 0x7FF;
const NO_PAGE: u16 = u16::MAX;
/// The most transfers of one move: enough for a row and a column of squares.
const MOST_RUNS: usize = 40;
/// What one more row can add to those.
const ROW_RUNS: usize = (Pages::VIEW[0] * 4) as usize;

type Scroll = fn(&mut [Layer], &mut Video, &Places, &mut WaitCount, &[Edit]) -> bool;
type Pin = fn(&mut Video, &Layer, (u16, u16), u16, &[Edit]) -> Result<u16, Error>;

/// Only the facts of a streamed map name it, so its code and its RAM are in no other game.
#[derive(Debug)]
pub struct Streamer {
    pub(super) start: fn(&mut Video, &Layer),
    pub(super) scroll: Scroll,
    pub(super) pin: Pin,
}

#[doc(hidden)]
pub static __STREAMER: Streamer = Streamer { start, scroll, pin };

/// What a plane's pages were last loaded for.
#[derive(Clone, Copy)]
struct Corner {
    /// The top left square.
    left: u16,
    top: u16,
    /// The plane's pixel at the screen's top.
    y: u16,
}

struct Loaded {
    /// For each four tiles of VRAM, the page of the slot that starts among them.
    pages: [u16; 512],
    corners: [Corner; 2],
}

global! {
    static LOADED: Owned<Loaded> = Owned::new(Loaded { pages: [0; 512], corners: [Corner { left: 0, top: 0, y: 0 }; 2] });
}

global! {
    /// Where a game's maps are known while it is compiled, and none streams, every test of this is compiled away.
    static IS_USED: Cell<bool> = Cell::new(false);
}

#[inline(always)]
pub fn is_used() -> bool {
    IS_USED.get().get()
}

impl Streamer {
    #[inline(always)]
    pub(super) fn of(map: &Map) -> Option<&'static Self> {
        let streamer: &dyn core::any::Any = map.streamer?;
        IS_USED.get().set(true);
        streamer.downcast_ref()
    }
}

impl Loaded {
    #[inline(always)]
    fn page_at(&mut self, tile: u16) -> &mut u16 {
        &mut self.pages[usize::from((tile & TILE_BITS) / Pages::TILES)]
    }
}

impl Layer {
    /// Whether a cell names a tile that the next move may replace.
    pub fn is_in_slot(&self, word: u16) -> bool {
        let tile = (word & TILE_BITS).wrapping_sub(self.first_tile);
        self.pages.is_some_and(|pages| (pages.slots[0]..pages.slots[1]).contains(&tile))
    }
}

/// Pages that follow each other both in ROM and in VRAM.
#[derive(Clone, Copy)]
struct Run {
    page: u16,
    tile: u16,
    count: u8,
    /// The map's plane.
    layer: u8,
}

type Runs = heapless::Vec<Run, { MOST_RUNS + ROW_RUNS }, u8>;

impl Run {
    /// `all` has the pages of its plane.
    #[inline(always)]
    fn source(&self, mut all: Source<'static>) -> Source<'static> {
        all.take(usize::from(self.page) * usize::from(PAGE_WORDS));
        all.take((u16::from(self.count) * PAGE_WORDS).into())
    }
}

#[inline(always)]
fn all_pages(layer: &Layer) -> Option<Source<'static>> {
    Source::uncompressed(&layer.pages?.tiles)
}

/// Calls `send` with each run's words and its address in VRAM.
#[inline(always)]
fn for_each_transfer(layers: &[Layer], runs: &[Run], mut send: impl FnMut(Source<'static>, u16)) {
    for layer in layers {
        let Some(all) = all_pages(layer) else { continue };
        runs.iter().filter(|run| run.layer == layer.index).for_each(|run| send(run.source(all), run.tile * 32));
    }
}

fn start(video: &mut Video, layer: &Layer) {
    let Some(&Pages { slots: [first, end], .. }) = layer.pages else { return };
    for slot in (first..end + Pages::SPARE_SLOTS * Pages::TILES).step_by(Pages::TILES.into()) {
        *video.part(&LOADED).page_at(layer.first_tile + slot) = NO_PAGE;
    }
}

fn scroll(layers: &mut [Layer], video: &mut Video, places: &Places, waits: &mut WaitCount, edits: &[Edit]) -> bool {
    let is_loaded = |(layer, place): (&Layer, &Option<(u16, u16)>)| {
        let Some((x, y)) = place.filter(|_| layer.pages.is_some()) else { return true };
        let corner = &video.peek_at(&LOADED).corners[usize::from(layer.on_b)];
        (x / 16, y) == (corner.left, corner.y) && layer.is_drawn(video.peek())
    };
    if layers.iter().zip(places).all(is_loaded) {
        follow(layers, video, places, waits, edits)
    } else {
        load_and_follow(layers, video, places, waits, edits)
    }
}

#[inline(never)]
fn load_and_follow(
    layers: &mut [Layer],
    video: &mut Video,
    places: &Places,
    waits: &mut WaitCount,
    edits: &[Edit],
) -> bool {
    let (mut runs, old) = (Runs::new(), video.peek_at(&LOADED).corners);
    for (layer, place) in layers.iter().zip(places) {
        if let (Some(pages), Some(place)) = (layer.pages, place) {
            find_missing(video, layers, layer, pages, *place, &mut runs);
        }
    }
    let has_moved = if runs.is_empty() {
        follow(layers, video, places, waits, edits)
    } else {
        move_with_pages(layers, video, places, waits, edits, &runs)
    };
    if !has_moved {
        video.part(&LOADED).corners = old;
    }
    has_moved
}

#[inline(never)]
fn follow(layers: &mut [Layer], video: &mut Video, places: &Places, waits: &mut WaitCount, edits: &[Edit]) -> bool {
    move_layers(layers, video, places, waits, edits)
}

/// Moves a plane's corner, and lists the pages that the squares new to it lack.
#[inline(never)]
fn find_missing(
    video: &mut Video,
    layers: &[Layer],
    layer: &Layer,
    pages: &'static Pages,
    (x, y): (u16, u16),
    runs: &mut Runs,
) {
    let (state, loaded) = video.state_with(&LOADED);
    let corner = &mut loaded.corners[usize::from(layer.on_b)];
    let old = *corner;
    let (width, height, is_drawn) = (state.mode.span.0 / 2 + 1, Pages::VIEW[1], layer.is_drawn(state));
    // A screen of 224 lines leaves a row of squares over. That is loaded ahead, in a frame that loads no column, since
    // one vblank may be too short for both.
    let (left, lowest) = (x / 16, y / 16);
    let highest = lowest.saturating_sub(height - 1 - state.mode.span.1 / 2);
    let top = match y.wrapping_sub(old.y) as i16 {
        4.. if left == old.left => lowest,
        ..=-4 if left == old.left => highest,
        _ => old.top.min(lowest).max(highest),
    };
    *corner = Corner { left, top, y };
    if is_drawn && (left, top) == (old.left, old.top) {
        return;
    }
    let columns = if is_drawn { entering(old.left, left, width) } else { left..left + width };
    let mut lists = [0; Pages::VIEW[0] as usize];
    for column in columns.clone() {
        pages.squares.read_column(column, top, 0, &mut lists[..height.into()]);
        note_missing(video, layers, layer, pages, &lists[..height.into()], runs);
    }
    if columns.end - columns.start < width {
        for row in entering(old.top, top, height) {
            pages.squares.read_row(left, row, 0, &mut lists[..width.into()]);
            note_missing(video, layers, layer, pages, &lists[..width.into()], runs);
        }
    }
}

/// What a stretch of `len` gains by a move.
#[inline(always)]
fn entering(from: u16, to: u16, len: u16) -> Range<u16> {
    if to < from { to..from.min(to + len) } else { to.max(from + len)..to + len }
}

/// Lists the missing pages of some squares, and counts them as loaded.
#[inline(always)]
fn note_missing(video: &mut Video, layers: &[Layer], layer: &Layer, pages: &Pages, lists: &[u16], runs: &mut Runs) {
    add_runs(video.part(&LOADED), pages.uses, lists, layer.first_tile, layer.index, runs);
    if runs.len() > MOST_RUNS {
        write_blanked(video, layers, runs);
        runs.clear();
    }
}

#[inline(never)]
fn add_runs(loaded: &mut Loaded, uses: &[PageUse], lists: &[u16], first_tile: u16, layer: u8, runs: &mut Runs) {
    // What would continue the last run.
    let mut next = (NO_PAGE, 0);
    for &list in lists.iter().filter(|&&list| list != 0) {
        for &PageUse { page, slot } in uses.get(list.into()..).unwrap_or_default() {
            let tile = slot.wrapping_add(first_tile) & TILE_BITS;
            if core::mem::replace(loaded.page_at(tile), page) != page {
                match runs.last_mut().filter(|_| (page, tile) == next) {
                    Some(run) => run.count += 1,
                    None => _ = runs.push(Run { page, tile, count: 1, layer }),
                }
                next = (page + 1, tile + Pages::TILES);
            }
            if slot & PageUse::MORE == 0 {
                break;
            }
        }
    }
}

/// Queues the pages and makes the move, or neither.
#[inline(never)]
fn move_with_pages(
    layers: &mut [Layer],
    video: &mut Video,
    places: &Places,
    waits: &mut WaitCount,
    edits: &[Edit],
    runs: &[Run],
) -> bool {
    let state = video.state();
    let strips: u16 =
        layers.iter().zip(places).filter_map(|(layer, &place)| Some(layer.strips_to(state, place?))).sum();
    let pages = runs.iter().fold(0, |pages, run| pages + u16::from(run.count)).min(512);
    // A run that crosses a boundary of 128 KiB takes two transfers.
    let spare = layers.len() as u16;
    let (cells, transfers) = (strips * state.mode.span.0, runs.len() as u16 + spare + strips * 2);
    let words = pages * PAGE_WORDS + cells;
    if state.mode.blanked || !state.queue.can_ever_grant(words, transfers) {
        write_blanked(video, layers, runs);
        return move_far(layers, video, places, waits, edits);
    }
    if state.queue.claim(words, transfers, strips * STAGED_WORDS, waits) {
        // The move claims its own part again.
        state.queue.budget.open += transfer_cost(cells, strips * 2);
        // Of two planes, one must not follow without the other.
        let make_move = if layers.len() == 1 { follow } else { move_far };
        if make_move(layers, video, places, &mut WaitCount::default(), edits) {
            push(video, layers, runs);
            return true;
        }
    }
    for run in runs {
        (0..u16::from(run.count))
            .for_each(|page| *video.part(&LOADED).page_at(run.tile + page * Pages::TILES) = NO_PAGE);
    }
    false
}

#[inline(never)]
fn push(video: &mut Video, layers: &[Layer], runs: &[Run]) {
    for_each_transfer(layers, runs, |source, address| video.state().queue.push(source, address, 2));
}

/// For more than any vblank could take.
#[cold]
fn write_blanked(video: &mut Video, layers: &[Layer], runs: &[Run]) {
    video.blank();
    write(layers, runs);
}

fn write(layers: &[Layer], runs: &[Run]) {
    for_each_transfer(layers, runs, |source, address| write_now(source, address, 2));
}

/// Gives the cell `word` of a place a tile that stays, in one of the spare slots.
fn pin(video: &mut Video, layer: &Layer, (column, row): (u16, u16), word: u16, edits: &[Edit]) -> Result<u16, Error> {
    let Some(of) = layer.pages.filter(|_| layer.is_in_slot(word)) else { return Ok(word) };
    let within = |word: u16, slot: u16| Some((word & TILE_BITS).wrapping_sub(slot)).filter(|&at| at < Pages::TILES);
    let list = &of.uses[of.squares.get_anywhere(column / 2, row / 2).unwrap_or(0).into()..];
    let found = list.iter().find_map(|it| Some((it.page, within(word, (it.slot & TILE_BITS) + layer.first_tile)?)));
    let (page, offset) = found.expect("a square lists the pages of its cells");

    let mut spares = (0..Pages::SPARE_SLOTS).map(|slot| layer.first_tile + of.slots[1] + slot * Pages::TILES);
    let tile = match spares.clone().find(|&tile| *video.part(&LOADED).page_at(tile) == page) {
        Some(tile) => tile,
        None => {
            let is_free = |&tile: &u16| edits.iter().all(|edit| within(edit.word, tile).is_none());
            let tile = spares.find(is_free).ok_or(Error::TooManyCopiedTiles)?;
            write(core::slice::from_ref(layer), &[Run { page, tile, count: 1, layer: layer.index }]);
            *video.part(&LOADED).page_at(tile) = page;
            tile
        }
    };
    Ok(word & !TILE_BITS | (tile + offset))
}
