//! Keeping a plane's cells in step with the part of a map that is on screen.

use super::Plane;
use crate::formats::{Grid, MapPlane};
use crate::hw::Source;
use crate::video::Video;
use crate::video::dma::{Patience, Queue, STAGING};
use crate::video::mode::{Mode, Table};

/// A cell that the game has changed.
#[derive(Clone, Copy, Debug)]
pub struct Edit {
    pub layer: u8,
    pub column: u16,
    pub row: u16,
    pub word: u16,
}

/// One plane of a map, on one plane of the chip.
#[derive(Debug)]
pub struct Layer {
    pub cells: &'static Grid<'static>,
    /// In 256ths, unless it moves with the camera.
    parallax: Option<(u16, u16)>,
    on_b: bool,
    /// Its place among the map's planes.
    index: u8,
    first_tile: u16,
    /// The top left cell of those that the plane holds.
    column: u16,
    row: u16,
    /// The plane's generation when they were drawn.
    generation: u16,
    patience: Patience,
}

impl Layer {
    pub fn new(video: &Video, source: &'static MapPlane, plane: Plane, index: u8, first_tile: u16) -> Self {
        let parallax = (source.parallax_x.max(0) as u16, source.parallax_y.max(0) as u16);
        let on_b = plane == Plane::B;
        Self {
            cells: &source.cells,
            parallax: (parallax != (256, 256)).then_some(parallax),
            on_b,
            index,
            first_tile,
            column: 0,
            row: 0,
            generation: video.peek().scroll.planes[usize::from(on_b)].generation.wrapping_sub(1),
            patience: Patience::FRESH,
        }
    }

    #[inline(always)]
    fn table<'a>(&self, mode: &'a Mode) -> &'a Table {
        mode.table(if self.on_b { Plane::B } else { Plane::A })
    }

    /// Queues the cells that come into view and the scroll values together, or, if they do not fit the vertical
    /// blank, neither.
    #[inline(always)]
    pub fn scroll_to(&mut self, video: &mut Video, mut x: u16, mut y: u16, edits: &[Edit]) -> bool {
        if let Some((across, down)) = self.parallax {
            let scaled = |place, factor| ((u32::from(place) * u32::from(factor)) >> 8).min(u16::MAX.into()) as u16;
            (x, y) = (scaled(x, across), scaled(y, down));
        }
        let (state, plane) = (video.state(), usize::from(self.on_b));
        state.queue.budget.map_arrives();
        let (column, row) = (x / 8, y / 8);
        let arrived = if self.generation != state.scroll.planes[plane].generation {
            self.redraw(video, column, row, edits)
        } else {
            column == self.column && row == self.row || self.step_to(video, column, row, edits)
        };
        if arrived {
            video.state().scroll.set(plane, x, y);
        }
        arrived
    }

    /// The move of most frames, by at most one cell each way, needs no loop and no multiplying.
    #[inline(always)]
    fn step_to(&mut self, video: &mut Video, column: u16, row: u16, edits: &[Edit]) -> bool {
        let state = video.state();
        let (across, down) = state.mode.span;
        let (right, below) = (column.wrapping_sub(self.column) as i16, row.wrapping_sub(self.row) as i16);
        let is_step = (-1..=1).contains(&right) && (-1..=1).contains(&below) && self.patience.is_fresh();
        // It claims for a row and a column, which the time held for a map covers, even if it needs only one.
        if !(is_step && state.queue.claim_open(across + down, 4, across + down)) {
            return self.move_to(video, column, row, edits);
        }
        (self.column, self.row) = (column, row);
        if right != 0 {
            self.queue_column(video, if right < 0 { column } else { column + across - 1 }, edits);
        }
        if below != 0 {
            self.queue_row(video, if below < 0 { row } else { row + down - 1 }, edits);
        }
        true
    }

    #[inline(never)]
    fn move_to(&mut self, video: &mut Video, column: u16, row: u16, edits: &[Edit]) -> bool {
        let (across, down) = video.peek().mode.span;
        let (columns, rows) = (column.abs_diff(self.column), row.abs_diff(self.row));
        // Past this, drawing every row is no more work.
        if columns + rows >= down {
            return self.redraw(video, column, row, edits);
        }
        let words = columns * down + rows * across;
        let state = video.state();
        if !(self.patience.is_fresh() && state.queue.claim_open(words, (columns + rows) * 2, words)) {
            if state.mode.blanked {
                return self.redraw(video, column, row, edits);
            }
            if !self.claim(video, words, columns + rows) {
                return false;
            }
        }
        let (old_column, old_row) = (self.column, self.row);
        (self.column, self.row) = (column, row);
        if columns != 0 {
            let first = if column < old_column { column } else { old_column + across };
            (first..first + columns).for_each(|column| self.queue_column(video, column, edits));
        }
        if rows != 0 {
            let first = if row < old_row { row } else { old_row + down };
            (first..first + rows).for_each(|row| self.queue_row(video, row, edits));
        }
        true
    }

    #[cold]
    fn redraw(&mut self, video: &mut Video, column: u16, row: u16, edits: &[Edit]) -> bool {
        let (across, down) = video.peek().mode.span;
        if !self.claim(video, across * down, down) {
            return false;
        }
        (self.column, self.row) = (column, row);
        self.generation = video.peek().scroll.planes[usize::from(self.on_b)].generation;
        (row..row + down).for_each(|row| self.queue_row(video, row, edits));
        send_if_blanked(video);
        true
    }

    /// While the display is blanked the queue is empty, and is sent as soon as it is filled.
    #[cold]
    fn claim(&mut self, video: &mut Video, words: u16, strips: u16) -> bool {
        let state = video.state();
        state.mode.blanked || state.queue.claim(words, strips * 2, words, &mut self.patience)
    }

    #[inline(never)]
    fn queue_column(&self, video: &mut Video, column: u16, edits: &[Edit]) {
        let (state, staging) = video.state_with(&STAGING);
        let cells = stage(&mut state.queue, staging.words(), state.mode.span.1);
        self.cells.read_column(column, self.row, self.first_tile, cells);
        if !edits.is_empty() {
            self.patch(cells, edits, |edit| (edit.column == column).then_some(edit.row.wrapping_sub(self.row)));
        }
        let table = self.table(&state.mode);
        if let Ok(step) = u8::try_from(table.columns() * 2) {
            let (start, wrapped) = (table.cell_address(column, self.row), table.cell_address(column, 0));
            send(&mut state.queue, cells, table.rows_from(self.row), start, wrapped, step);
        } else {
            write_column(table, column, self.row, cells);
        }
    }

    #[inline(never)]
    fn queue_row(&self, video: &mut Video, row: u16, edits: &[Edit]) {
        let (state, staging) = video.state_with(&STAGING);
        let cells = stage(&mut state.queue, staging.words(), state.mode.span.0);
        self.cells.read_row(self.column, row, self.first_tile, cells);
        if !edits.is_empty() {
            self.patch(cells, edits, |edit| (edit.row == row).then_some(edit.column.wrapping_sub(self.column)));
        }
        let table = self.table(&state.mode);
        let (start, wrapped) = (table.cell_address(self.column, row), table.cell_address(0, row));
        send(&mut state.queue, cells, table.columns_from(self.column), start, wrapped, 2);
    }

    /// Applies the edits to which `offset` gives a place in `cells`.
    #[inline(never)]
    fn patch(&self, cells: &mut [u16], edits: &[Edit], offset: impl Fn(&Edit) -> Option<u16>) {
        for edit in edits {
            if let Some(offset) = offset(edit)
                && edit.layer == self.index
                && let Some(cell) = cells.get_mut(usize::from(offset))
            {
                *cell = edit.word;
            }
        }
    }

    /// Queues a changed cell if the plane holds it. If that does not fit, the next scroll draws the plane again.
    pub fn show(&mut self, video: &mut Video, edit: &Edit) {
        let (state, staging) = video.state_with(&STAGING);
        let (across, down) = state.mode.span;
        if edit.column.wrapping_sub(self.column) >= across || edit.row.wrapping_sub(self.row) >= down {
            return;
        }
        if state.mode.blanked || state.queue.claim_open(1, 1, 1) {
            let cells = stage(&mut state.queue, staging.words(), 1);
            cells[0] = edit.word;
            let address = self.table(&state.mode).cell_address(edit.column, edit.row);
            state.queue.push_staged(Source::words(cells), address, 2);
            send_if_blanked(video);
        } else {
            self.generation = state.scroll.planes[usize::from(self.on_b)].generation.wrapping_sub(1);
        }
    }
}

#[inline(always)]
fn stage<'a>(queue: &mut Queue, staging: &'a mut [u16], words: u16) -> &'a mut [u16] {
    &mut staging[queue.stage(words).into()..][..words.into()]
}

/// Sends the `room` cells that come before the plane's edge to `start`, and the rest to `wrapped`.
#[inline(always)]
fn send(queue: &mut Queue, cells: &[u16], room: u16, start: u16, wrapped: u16, step: u8) {
    if let Some((before, after @ [_, ..])) = cells.split_at_checked(room.into()) {
        queue.push_staged(Source::words(after), wrapped, step);
        queue.push_staged(Source::words(before), start, step);
    } else {
        queue.push_staged(Source::words(cells), start, step);
    }
}

fn send_if_blanked(video: &mut Video) {
    let state = video.state();
    if state.mode.blanked {
        state.queue.send_early();
    }
}

/// A column of a plane 128 cells wide needs a step of 256 bytes, which DMA cannot take. So it is written at once,
/// which is safe because on a plane that wide a new column is far from any on screen.
#[cold]
fn write_column(table: &Table, column: u16, row: u16, cells: &[u16]) {
    for (row, &word) in (row..).zip(cells) {
        super::write_cell(table, column, row, word);
    }
}
