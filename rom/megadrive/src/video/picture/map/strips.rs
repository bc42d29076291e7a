//! Reading a row or a column of a map's view, and queueing it.

use super::edit_list::Edit;
use super::layer::Layer;
use super::reading::{ACROSS, DOWN};
use crate::hw::{self, Source, register};
use crate::video::chip::Nametable;
use crate::video::handle::Video;
use crate::video::resources::dma::{Queue, STAGING};

/// The most blocks of four cells that a view touches, across and down.
pub const ROW_BLOCKS: usize = 11;
pub const COLUMN_BLOCKS: usize = 9;
/// What a row or a column takes of the staging, at most.
pub const STAGED_WORDS: u16 = ROW_BLOCKS as u16 * 4;

/// The last 16 KiB is where a usual nametable is. Saying so simplifies a command.
const USUAL_TABLES: u16 = 0xC000;

pub type RowBlocks = [[u16; 4]; ROW_BLOCKS];

impl Layer {
    /// Moves one column towards another, and gives the column that comes into view.
    #[inline(always)]
    pub fn step_across(&mut self, video: &Video, target: u16) -> u16 {
        if target < self.column {
            self.column -= 1;
            self.column
        } else {
            self.column += 1;
            self.column - 1 + video.peek().mode.span.0
        }
    }

    /// Writes a column that is about to come into view, at once. In the vblank that takes half as long as queueing and
    /// sending it, and in the picture no longer.
    #[inline(never)]
    pub fn write_whole_column(&mut self, column: u16) {
        let (base, lane) = (self.first_tile, usize::from(column & 3));
        let command = hw::Command::write(hw::Memory::Vram, (self.table.address + (column & 63) * 2) | USUAL_TABLES);
        self.find_column(column);
        let blocks = self.columns.ring(self.cells, column, self.row);
        hw::masked(|| {
            hw::set_register(register::STEP, 128);
            hw::write_command(command);
            for block in blocks {
                block.iter().for_each(|row| hw::write_data(row[lane].wrapping_add(base)));
            }
            hw::set_register(register::STEP, 2);
        });
    }

    /// Gives `put` the row and the word of each edit that a whole column holds.
    #[inline(always)]
    fn for_each_column_edit(&self, column: u16, edits: &[Edit], mut put: impl FnMut(u16, u16)) {
        let top = self.row & !3;
        if self.repeats() {
            for edit in self.edits_among(edits, self.wrap(ACROSS, self.unwound(ACROSS, column)), 1) {
                self.showings(DOWN, edit.row(), self.unwound(DOWN, top), 32)
                    .for_each(|below| put(top + below, edit.word));
            }
        } else {
            let edits = self.edits_among(edits, column, 1).filter(|edit| edit.row().wrapping_sub(top) < 32);
            edits.for_each(|edit| put(edit.row(), edit.word));
        }
    }

    /// Follows [`Self::write_whole_column`].
    #[inline(never)]
    pub fn write_column_edits(&self, column: u16, edits: &[Edit]) {
        self.for_each_column_edit(column, edits, |row, word| self.table.write_cell(column, row, word));
    }

    /// It must have been claimed.
    #[inline(always)]
    pub fn queue_column(&mut self, video: &mut Video, column: u16, edits: &[Edit]) {
        if self.has_whole_columns {
            self.queue_whole_column(video, column, edits);
        } else {
            self.queue_column_in_view(video, column, edits);
        }
    }

    /// Moves one row towards another, and queues the row that comes into view. That must have been claimed.
    #[inline(always)]
    pub fn step_down(&mut self, video: &mut Video, target: u16, edits: &[Edit]) {
        let row = if target < self.row {
            self.row -= 1;
            self.row
        } else {
            self.row += 1;
            self.row - 1 + video.peek().mode.span.1
        };
        self.queue_row(video, row, edits);
    }

    /// The eight blocks that the view touches are as high as the plane. Put in the plane's order, they take one
    /// transfer wherever the view starts.
    #[inline(never)]
    fn queue_whole_column(&mut self, video: &mut Video, column: u16, edits: &[Edit]) {
        let (state, staging) = video.state_with(&STAGING);
        let blocks = staging.take::<8>(&mut state.queue);
        self.find_column(column);
        self.columns.read_ring(self.cells, column, self.row, self.first_tile, blocks);
        if !edits.is_empty() {
            let cells = blocks.as_flattened_mut();
            self.for_each_column_edit(column, edits, |row, word| cells[usize::from(row % 32)] = word);
        }
        let address = (self.table.address + (column & 63) * 2) | USUAL_TABLES;
        state.queue.push_staged(Source::words(blocks.as_flattened()), address, 128);
    }

    #[inline(never)]
    fn queue_column_in_view(&mut self, video: &mut Video, column: u16, edits: &[Edit]) {
        let (state, staging) = video.state_with(&STAGING);
        let blocks = staging.take::<COLUMN_BLOCKS>(&mut state.queue);
        let needed = if state.mode.span.1 <= 29 { COLUMN_BLOCKS - 1 } else { COLUMN_BLOCKS };
        if self.repeats() {
            let cells = in_view(blocks, self.row, state.mode.span.1);
            self.read_down(self.unwound(ACROSS, column), self.unwound(DOWN, self.row), cells, edits);
        } else {
            self.columns.read(self.cells, column, self.row, self.first_tile, &mut blocks[..needed]);
            if !edits.is_empty() {
                self.patch_column(blocks.as_flattened_mut(), column, self.row & !3, edits);
            }
        }
        let (table, row) = (&self.table, self.row);
        let cells = in_view(blocks, row, state.mode.span.1);
        if table.columns() == 64 {
            send(
                &mut state.queue,
                cells,
                table.rows_from(row),
                table.cell_address(column, 0),
                (row & (table.rows() - 1)) * 128,
                128,
            );
        } else {
            // A plane 128 cells wide needs a step of 256 bytes, which DMA cannot take. Writing at once is safe,
            // because on a plane that wide a new column is far from any on screen.
            write_column(table, column, row, cells);
        }
    }

    #[inline(never)]
    pub fn queue_row(&mut self, video: &mut Video, row: u16, edits: &[Edit]) {
        let (state, staging) = video.state_with(&STAGING);
        let blocks = staging.take(&mut state.queue);
        self.read_row(row, blocks, edits);
        send_row(&mut state.queue, &self.table, self.column, row, in_view(blocks, self.column, state.mode.span.0));
    }

    /// A row from the start of the view's first block.
    #[inline(always)]
    pub fn read_row(&mut self, row: u16, blocks: &mut RowBlocks, edits: &[Edit]) {
        if self.repeats() {
            if !self.repeats_by_blocks {
                let (column, row) = (self.unwound(ACROSS, self.column & !3), self.unwound(DOWN, row));
                return self.read_across(column, row, blocks.as_flattened_mut(), edits);
            }
            if !self.rows.remembers(self.column, row) {
                self.find_new_row(row);
            }
        }
        self.rows.read(self.cells, self.column, row, self.first_tile, blocks);
        if !edits.is_empty() {
            self.patch_own_row(row, blocks, edits);
        }
    }

    #[inline(never)]
    fn patch_own_row(&self, row: u16, blocks: &mut RowBlocks, edits: &[Edit]) {
        let (cells, column) = (blocks.as_flattened_mut(), self.column & !3);
        if self.repeats() {
            self.patch_across(self.unwound(ACROSS, column), self.unwound(DOWN, row), cells, edits);
        } else {
            self.patch_row(cells, column, row, edits);
        }
    }
}

/// The `count` cells from the map's column or row `first`, of whole blocks that were read for it.
#[inline(always)]
fn in_view<const N: usize>(blocks: &mut [[u16; 4]; N], first: u16, count: u16) -> &mut [u16] {
    // SAFETY: the counts are a mode's span, for which the two numbers of blocks were chosen.
    unsafe { core::hint::assert_unchecked(count <= N as u16 * 4 - 3) };
    &mut blocks.as_flattened_mut()[usize::from(first & 3)..][..usize::from(count)]
}

#[inline(always)]
pub fn send_row(queue: &mut Queue, table: &Nametable, column: u16, row: u16, cells: &[u16]) {
    let offset = table.cell_address(column, 0) - table.address;
    send(queue, cells, table.columns_from(column), table.cell_address(0, row), offset, 2);
}

/// Sends the `room` cells that come before the plane's far edge to `offset` from its near `edge`, and the rest there.
#[inline(always)]
fn send(queue: &mut Queue, mut cells: &[u16], room: u16, edge: u16, offset: u16, step: u8) {
    if let Some((before, after @ [_, ..])) = cells.split_at_checked(room.into()) {
        queue.push_staged(Source::words(after), edge, step);
        cells = before;
    }
    queue.push_staged(Source::words(cells), edge + offset, step);
}

#[cold]
pub fn write_column(table: &Nametable, column: u16, row: u16, cells: &[u16]) {
    for (down, &word) in (0..).zip(cells) {
        table.write_cell(column, row.wrapping_add(down), word);
    }
}
