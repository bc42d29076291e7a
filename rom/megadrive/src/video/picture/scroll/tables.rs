//! Getting scroll values for parts of a plane to the VDP. It has one grain for both planes, so the coarser plane is
//! spelt out in the finer one's. Tables go by DMA; the 68000 writes a run of equal values itself, in less time than it
//! would take to fill a table with them.

use core::cell::Cell;
use core::ops::Range;

use super::{Grain, Position, SCROLL, ScrollX};
use crate::global::global;
use crate::hw::{self, Memory, Source, register};
use crate::video::handle::{Owned, Video};
use crate::video::resources::State;
use crate::video::resources::dma::{Share, transfer_cost};

/// Any more are spelt out in a table, which takes less of the vblank.
pub const MOST_RUNS: usize = 8;
/// The rows of cells that a screen can touch.
const MOST_ROWS: usize = 31;

/// Lines with one value.
#[derive(Clone, Copy)]
pub struct Run {
    pub lines: u16,
    pub x: ScrollX,
}

impl Run {
    pub const END: u16 = u16::MAX;
}

/// Where the values for a plane's lines are.
#[derive(Clone, Copy)]
pub enum Lines {
    /// In `Table::lines`, with those of line 0 after so many others.
    Own { skipped: u16 },
    /// In `Table::runs`.
    Runs,
    /// Here, from the first line that has one.
    Constant(&'static [ScrollX]),
}

pub struct Table {
    source: Lines,
    /// The lines that `source` covers.
    first: u16,
    end: u16,
    /// Whether the values across have yet to be sent.
    is_new: bool,
    /// Whether the game has given any since the last commit.
    pub has_moved: bool,
    /// The value that VRAM has above and below a range of lines, and that range.
    around: (u16, u16, u16),
    /// The plane's vertical scroll when it was last given bands.
    pub bands_y: i16,
    /// Once any have been given, they end with one of [`Run::END`] lines, and none is longer than the rows of a screen.
    pub runs: [Run; MOST_RUNS + 1],
    pub rows: [ScrollX; 30],
    pub columns: [u16; 20],
    pub lines: [ScrollX; MOST_ROWS * 8],
}

global! {
    pub static TABLES: Owned<[Table; 2]> = Owned::new([const { Table {
        source: Lines::Own { skipped: 0 },
        first: 0,
        end: 0,
        is_new: false,
        has_moved: false,
        around: (0, 0, 0),
        bands_y: 0,
        runs: [Run { lines: 0, x: ScrollX(0) }; MOST_RUNS + 1],
        rows: [ScrollX(0); 30],
        columns: [0; 20],
        lines: [ScrollX(0); MOST_ROWS * 8],
    } }; 2]);
}

// Nothing sets these in a game that does not use the feature, so there every test of them is compiled away.
global! { static IS_ACTIVE: Cell<bool> = Cell::new(false); }
global! { static HAS_WRITES: Cell<bool> = Cell::new(false); }
global! { static HAS_RUNS: Cell<bool> = Cell::new(false); }
global! { static HAS_HAD_COLUMNS: Cell<bool> = Cell::new(false); }

/// The VDP's grains across and down.
type Grains = (Grain, Grain);
const WHOLE: Grains = (Grain::Whole, Grain::Whole);

struct Plan {
    /// What the budget holds time for.
    reserved: Grains,
    /// What the VDP has after the commit.
    grains: Grains,
}

global! {
    static PLAN: Owned<Plan> = Owned::new(Plan { reserved: WHOLE, grains: WHOLE });
}

global! {
    /// Set while a raster effect scrolls across, which it cannot do by rows.
    static SHUNS_ROWS: Cell<bool> = Cell::new(false);
}

/// Whether either plane scrolls in parts, or did so until this commit.
#[inline(always)]
pub fn is_active() -> bool {
    IS_ACTIVE.get().get()
}

/// Whether the H-scroll table has a value for each line after the commit.
#[inline(always)]
pub fn is_by_line(video: &Video) -> bool {
    is_active() && video.peek_at(&PLAN).grains.0 == Grain::Lines
}

/// Whether the H-scroll table has a value for each row or line after the commit.
#[inline(always)]
pub fn is_across_in_parts(video: &Video) -> bool {
    is_active() && video.peek_at(&PLAN).grains.0 != Grain::Whole
}

/// Whether VSRAM has a value for each column after the commit.
#[inline(always)]
pub fn is_by_column(video: &Video) -> bool {
    HAS_HAD_COLUMNS.get().get() && is_active() && video.peek_at(&PLAN).grains.1 != Grain::Whole
}

#[inline(always)]
fn shuns_rows() -> bool {
    SHUNS_ROWS.get().get() || crate::video::picture::raster::seam::scrolls()
}

/// Whether values for a plane's rows would go to the VDP as they are, and not be spelt out by line.
#[inline(always)]
pub fn prefers_rows(video: &Video, plane: usize) -> bool {
    video.peek_at(&SCROLL).planes[1 - plane].x_grain != Grain::Lines && !shuns_rows()
}

/// Has scrolling by row spelt out by line, or not.
#[inline(always)]
pub fn shun_rows(video: &mut Video, shun: bool) {
    if SHUNS_ROWS.get().replace(shun) != shun {
        super::invalidate(video);
    }
}

#[inline(always)]
pub(super) fn invalidate(video: &mut Video) {
    if is_active() {
        forget_vram(video.part(&TABLES));
    }
}

fn forget_vram(tables: &mut [Table; 2]) {
    tables.iter_mut().for_each(|table| (table.is_new, table.around) = (true, (0, u16::MAX, 0)));
}

/// `lines` are in order, and end by 240.
#[inline(always)]
pub fn show_lines(video: &mut Video, plane: usize, lines: Range<u16>, source: Lines) {
    let (scroll, tables) = video.two_parts(&SCROLL, &TABLES);
    let table = if plane == 0 { &mut tables[0] } else { &mut tables[1] };
    (table.source, table.is_new, table.has_moved) = (source, true, true);
    if matches!(source, Lines::Runs) {
        HAS_RUNS.get().set(true);
    }
    // New values for the same lines need only to be sent.
    if (table.first, table.end) != (lines.start, lines.end) || scroll.planes[plane].x_grain != Grain::Lines {
        (table.first, table.end) = (lines.start, lines.end);
        show_across(video, plane, Grain::Lines);
    }
}

/// Sets the vertical scroll of a plane whose every line has its own place across.
#[inline(always)]
pub fn set_y(video: &mut Video, plane: usize, y: u16) {
    let scroll = video.part(&SCROLL);
    let position = &mut scroll.planes[plane];
    if (position.y, position.y_grain) != (y, Grain::Whole) {
        (position.y, position.y_grain, scroll.changed) = (y, Grain::Whole, true);
    }
}

/// Whether a plane has been scrolled in parts since the last commit.
pub fn awaits_commit(video: &Video, plane: usize) -> bool {
    video.peek_at(&TABLES)[plane].has_moved
}

#[inline(always)]
pub(super) fn show_across(video: &mut Video, plane: usize, grain: Grain) {
    let table = &mut video.part(&TABLES)[plane];
    (table.is_new, table.has_moved) = (true, true);
    video.part(&SCROLL).planes[plane].x_grain = grain;
    engage(video, (grain, Grain::Whole));
}

#[inline(always)]
pub(super) fn show_columns(video: &mut Video, plane: usize) {
    HAS_HAD_COLUMNS.get().set(true);
    video.part(&TABLES)[plane].has_moved = true;
    video.part(&SCROLL).planes[plane].y_grain = Grain::Strips;
    engage(video, (Grain::Whole, Grain::Strips));
}

#[inline(always)]
fn engage(video: &mut Video, grains: Grains) {
    IS_ACTIVE.get().set(true);
    video.part(&SCROLL).changed = true;
    reserve_ahead(video, grains);
}

/// Holds time for scrolling in these grains, before anything else can claim it.
#[inline(always)]
pub fn reserve_ahead(video: &mut Video, (across, down): Grains) {
    let (state, scroll, plan) = video.state_with_both(&SCROLL, &PLAN);
    if across > plan.reserved.0 || down > plan.reserved.1 {
        IS_ACTIVE.get().set(true);
        scroll.changed = true;
        reserve(state, plan, (across.max(plan.reserved.0), down.max(plan.reserved.1)));
    }
}

#[cold]
fn reserve(state: &mut State, plan: &mut Plan, grains: Grains) {
    // A word that the 68000 writes takes as long as 1.3 that are sent, and a run of them 20 more.
    let lines = state.mode.height * 4 / 3 + MOST_RUNS as u16 * 20;
    let across = match grains.0 {
        Grain::Lines => lines,
        Grain::Strips if shuns_rows() => lines,
        _ => 40,
    };
    let down = if grains.1 == Grain::Whole { 0 } else { 80 };
    let cost = if grains == WHOLE { 0 } else { 2 * transfer_cost(across + down, 1) };
    state.queue.budget.reserve(Share::Scroll, cost);
    plan.reserved = grains;
}

/// Queues the tables that have changed.
#[inline(never)]
pub fn queue(video: &mut Video) {
    if video.part(&SCROLL).changed && !plan(video) {
        return;
    }
    let (state, scroll, [a, b]) = video.state_with_both(&SCROLL, &TABLES);
    (a.has_moved, b.has_moved) = (false, false);
    if a.is_new {
        a.queue(state, &scroll.planes[0], 0);
    }
    if b.is_new {
        b.queue(state, &scroll.planes[1], 2);
    }
}

/// Follows a change of position or grain. Returns whether either plane still scrolls in parts.
#[inline(never)]
fn plan(video: &mut Video) -> bool {
    let (state, scroll, plan) = video.state_with_both(&SCROLL, &PLAN);
    let [a, b] = &scroll.planes;
    let (mut across, down) = (a.x_grain.max(b.x_grain), a.y_grain.max(b.y_grain));
    if across == Grain::Strips && shuns_rows() {
        across = Grain::Lines;
    }
    if plan.reserved != (across, down) {
        reserve(state, plan, (across, down));
    }
    let is_in_parts = (across, down) != WHOLE;
    scroll.changed = !is_in_parts;
    HAS_WRITES.get().set(is_in_parts);
    if plan.grains != (across, down) || !is_in_parts {
        core::hint::cold_path();
        state.mode.set(register::SCROLL_MODE, [0, 2, 3][across as usize] | [0, 4, 4][down as usize]);
        plan.grains = (across, down);
        forget_vram(video.part(&TABLES));
        // Only a constant here lets the compiler see that a game without tables never sets it.
        if !is_in_parts {
            IS_ACTIVE.get().set(false);
        }
    }
    is_in_parts
}

/// Writes what has changed and does not go by DMA. Interrupts must be masked.
#[inline(always)]
pub fn write(video: &mut Video) {
    if is_active() {
        if HAS_WRITES.get().get() {
            write_changes(video);
        } else if HAS_RUNS.get().get() {
            write_new_runs(video);
        }
    }
}

/// All other tables that were new have been queued.
#[inline(never)]
fn write_new_runs(video: &mut Video) {
    HAS_RUNS.get().set(false);
    let (state, tables) = video.state_with(&TABLES);
    for (offset, table) in [0, 2].into_iter().zip(tables) {
        if table.is_new {
            table.is_new = false;
            table.write_runs(state.mode.write_scroll_table.plus(offset));
        }
    }
    hw::set_register(register::STEP, 2);
}

#[inline(never)]
fn write_changes(video: &mut Video) {
    HAS_WRITES.get().set(false);
    HAS_RUNS.get().set(false);
    let (across, is_by_column) = (video.part(&PLAN).grains.0, is_by_column(video));
    let (state, scroll, [a, b]) = video.state_with_both(&SCROLL, &TABLES);
    a.write_across(state, &scroll.planes[0], 0, across);
    b.write_across(state, &scroll.planes[1], 2, across);
    if is_by_column {
        a.write_columns(&scroll.planes[0], 0);
        b.write_columns(&scroll.planes[1], 2);
    }
    hw::set_register(register::STEP, 2);
    if !is_by_column {
        hw::write_whole_command(hw::Command::write(Memory::Vsram, 0));
        hw::write_data(scroll.planes[0].y);
        hw::write_data(scroll.planes[1].y);
    }
}

/// Writes one value for every second word from an address, and leaves the step at 4. Interrupts must be masked.
#[inline(never)]
pub fn write_run(memory: Memory, address: u16, word: u16, count: u16) {
    hw::set_register(register::STEP, 4);
    hw::start_writing(memory, address);
    repeat(word, count);
}

#[inline(never)]
fn repeat(word: u16, count: u16) {
    hw::repeat_data(word, count);
}

impl Table {
    #[inline(always)]
    fn queue(&mut self, state: &mut State, position: &Position, offset: u16) {
        let (count, address) = (usize::from(self.end - self.first), state.mode.scroll_table + offset);
        let values = match self.source {
            _ if position.x_grain != Grain::Lines => return self.queue_rows(state, position, address),
            Lines::Constant(table) => &table[..count],
            // SAFETY: lines end by 240, and the table has a row more.
            Lines::Own { skipped } => unsafe {
                self.lines.get_unchecked((skipped % 8 + self.first).into()..).get_unchecked(..count)
            },
            Lines::Runs => return,
        };
        self.is_new = false;
        if count != 0 {
            state.queue.push_table(words(values), address + self.first * 4, 4);
        }
    }

    #[inline(never)]
    fn queue_rows(&mut self, state: &mut State, position: &Position, address: u16) {
        self.is_new = false;
        if position.x_grain == Grain::Whole {
            return;
        }
        if state.mode.get(register::SCROLL_MODE) & 1 == 0 {
            state.queue.push_essential(words(&self.rows), Memory::Vram, address, 32);
        } else {
            self.lines.as_chunks_mut::<8>().0.iter_mut().zip(&self.rows).for_each(|(lines, x)| x.fill_row(lines));
            state.queue.push_essential(words(&self.lines[..state.mode.height.into()]), Memory::Vram, address, 4);
        }
    }

    #[inline(always)]
    fn write_across(&mut self, state: &State, position: &Position, offset: u16, across: Grain) {
        // The lines that do not simply have the plane's position.
        let (first, end) = match position.x_grain {
            Grain::Whole => (0, 0),
            Grain::Strips => (0, u16::MAX),
            Grain::Lines => (self.first, self.end),
        };
        if self.around != (position.x, first, end) {
            self.around = (position.x, first, end);
            write_around(state, state.mode.scroll_table + offset, position.x, first..end, across);
        }
        if core::mem::take(&mut self.is_new) && first != end {
            self.write_runs(state.mode.write_scroll_table.plus(offset));
        }
    }

    #[inline(never)]
    fn write_runs(&self, command: hw::Command) {
        if !matches!(self.source, Lines::Runs) {
            return;
        }
        hw::set_register(register::STEP, 4);
        hw::write_command(command);
        let mut run = self.runs.as_ptr();
        // SAFETY: some have been given, so they are as their field says.
        unsafe {
            while let lines @ 0.. = (*run).lines as i16 {
                core::hint::assert_unchecked(lines <= 255);
                hw::repeat_data((*run).x.0, lines as u16);
                run = run.add(1);
            }
        }
    }

    #[inline(never)]
    fn write_columns(&self, position: &Position, offset: u16) {
        if position.y_grain == Grain::Whole {
            write_run(Memory::Vsram, offset, position.y, 20);
        } else {
            hw::set_register(register::STEP, 4);
            hw::start_writing(Memory::Vsram, offset);
            self.columns.iter().for_each(|&y| hw::write_data(y));
        }
    }
}

#[inline(always)]
fn words(values: &[ScrollX]) -> Source<'_> {
    // SAFETY: a `ScrollX` is a `u16`.
    Source::words(unsafe { core::slice::from_raw_parts(values.as_ptr().cast(), values.len()) })
}

/// Gives the lines above and below a range the plane's position.
#[inline(never)]
fn write_around(state: &State, address: u16, x: u16, lines: Range<u16>, across: Grain) {
    let height = state.mode.height;
    if across == Grain::Lines {
        if lines.start != 0 {
            write_run(Memory::Vram, address, x, lines.start);
        }
        if lines.end < height {
            write_run(Memory::Vram, address + lines.end * 4, x, height - lines.end);
        }
    } else if lines.is_empty() {
        hw::set_register(register::STEP, 32);
        hw::start_writing(Memory::Vram, address);
        repeat(x, if across == Grain::Whole { 1 } else { 30 });
    }
}
