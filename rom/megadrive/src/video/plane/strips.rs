//! Keeping a plane's cells in step with the part of a map that is on screen.

use super::Plane;
use crate::formats::Grid;
use crate::hw::Source;
use crate::video::Video;
use crate::video::dma::{Patience, STAGING, Staging};
use crate::video::state::State;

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
    pub parallax: (u16, u16),
    pub plane: Plane,
    /// Its place among the map's planes.
    pub index: u8,
    first_tile: u16,
    /// The top left cell of those that the plane holds.
    column: u16,
    row: u16,
    /// The plane's generation when they were drawn.
    generation: Option<u16>,
    patience: Patience,
}

/// The cells that a screen can touch, across and down.
#[inline(always)]
fn span(state: &State) -> (u16, u16) {
    (state.mode.width / 8 + 1, state.mode.height / 8 + 1)
}

impl Layer {
    pub fn new(cells: &'static Grid<'static>, parallax: (u16, u16), plane: Plane, index: u8, first_tile: u16) -> Self {
        Self {
            cells,
            parallax,
            plane,
            index,
            first_tile,
            column: 0,
            row: 0,
            generation: None,
            patience: Patience::FRESH,
        }
    }

    /// Queues the cells that come into view and the scroll values together, or, if they do not fit the vertical
    /// blank, neither.
    #[inline(always)]
    pub fn scroll_to(&mut self, video: &mut Video, x: u16, y: u16, edits: &[Edit]) -> bool {
        let state = video.state();
        let plane = usize::from(self.plane == Plane::B);
        state.queue.budget.map_arrives(1 << plane);
        let (column, row) = (x / 8, y / 8);
        let drawn = self.generation == Some(state.mode.generations[plane]);
        let arrived =
            drawn && (column, row) == (self.column, self.row) || self.move_to(video, column, row, drawn, edits);
        if arrived {
            video.state().scroll.set(plane, x, y);
        }
        arrived
    }

    #[inline(never)]
    fn move_to(&mut self, video: &mut Video, column: u16, row: u16, drawn: bool, edits: &[Edit]) -> bool {
        let (state, staging) = video.state_with(&STAGING);
        let (across, down) = span(state);
        let (mut columns, mut rows) = (column.abs_diff(self.column), row.abs_diff(self.row));
        let mut first_row = if row < self.row { row } else { self.row + down };
        // Past this, drawing every row is no more work.
        if !drawn || columns + rows >= down {
            (columns, rows, first_row) = (0, down, row);
        }
        let first_column = if column < self.column { column } else { self.column + across };

        let words = columns * down + rows * across;
        if !state.mode.blanked && !state.queue.claim(words, (columns + rows) * 2, words, &mut self.patience) {
            return false;
        }
        for new_column in first_column..first_column + columns {
            self.queue_column(state, staging, new_column, row, edits);
        }
        for new_row in first_row..first_row + rows {
            self.queue_row(state, staging, column, new_row, edits);
        }
        (self.column, self.row, self.generation) = (column, row, Some(state.mode.generations[self.plane as usize]));
        true
    }

    #[inline(always)]
    fn queue_column(&self, state: &mut State, staging: &mut Staging, column: u16, row: u16, edits: &[Edit]) {
        let cells = stage(state, staging, span(state).1);
        self.cells.read_column(column, row, self.first_tile, cells);
        for edit in edits.iter().filter(|edit| edit.column == column && edit.layer == self.index) {
            patch(cells, edit.row.wrapping_sub(row), edit.word);
        }
        let table = state.mode.table(self.plane);
        let (start, wrapped) = (table.cell_address(column, row), table.cell_address(column, 0));
        if let Ok(step) = u8::try_from(table.columns * 2) {
            send(state, cells, table.rows_from(row), start, wrapped, step);
        } else {
            // A row of 128 cells is a step of 256 bytes, which the chip cannot take.
            send_spaced(state, cells, self.plane, column, row);
        }
    }

    #[inline(always)]
    fn queue_row(&self, state: &mut State, staging: &mut Staging, column: u16, row: u16, edits: &[Edit]) {
        let cells = stage(state, staging, span(state).0);
        self.cells.read_row(column, row, self.first_tile, cells);
        for edit in edits.iter().filter(|edit| edit.row == row && edit.layer == self.index) {
            patch(cells, edit.column.wrapping_sub(column), edit.word);
        }
        let table = state.mode.table(self.plane);
        send(state, cells, table.columns_from(column), table.cell_address(column, row), table.cell_address(0, row), 2);
    }

    /// Queues a changed cell if the plane holds it. If that does not fit, the next scroll draws the plane again.
    pub fn show(&mut self, video: &mut Video, edit: &Edit) {
        let (state, staging) = video.state_with(&STAGING);
        let (across, down) = span(state);
        if edit.column.wrapping_sub(self.column) >= across || edit.row.wrapping_sub(self.row) >= down {
            return;
        }
        let mut patience = Patience::FRESH;
        if state.mode.blanked || state.queue.claim(1, 1, 1, &mut patience) {
            let cells = stage(state, staging, 1);
            cells[0] = edit.word;
            let address = state.mode.table(self.plane).cell_address(edit.column, edit.row);
            send(state, cells, 1, address, address, 2);
        } else {
            self.generation = None;
        }
    }
}

#[inline(always)]
fn stage<'a>(state: &mut State, staging: &'a mut Staging, words: u16) -> &'a mut [u16] {
    let start = state.queue.stage(words, &state.mode);
    &mut staging.words()[usize::from(start)..usize::from(start + words)]
}

#[inline(always)]
fn patch(cells: &mut [u16], offset: u16, word: u16) {
    if let Some(cell) = cells.get_mut(usize::from(offset)) {
        *cell = word;
    }
}

/// Sends the `room` cells that come before the plane's edge to `start`, and the rest to `wrapped`.
#[inline(always)]
fn send(state: &mut State, cells: &[u16], room: u16, start: u16, wrapped: u16, step: u8) {
    let mut rest = Source::words(cells);
    state.queue.push_staged(rest.take(room.into()), start, step, &state.mode);
    if rest.len() != 0 {
        state.queue.push_staged(rest, wrapped, step, &state.mode);
    }
}

/// Writes a column at once. That is safe only because on a plane this wide, a new column is far from any on screen.
#[cold]
fn send_spaced(state: &State, cells: &[u16], plane: Plane, column: u16, row: u16) {
    for (row, &word) in (row..).zip(cells) {
        super::write_cell(state.mode.table(plane), column, row, word);
    }
}
