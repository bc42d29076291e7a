//! Writing cells that are out of sight to the plane, at once.

use core::ops::Range;

use super::held::{LONGEST, Stretch, View};
use crate::formats::{QuickGrid, Square};
use crate::hw;
use crate::video::picture::map::edit_list::Edit;
use crate::video::picture::map::layer::Layer;
use crate::video::picture::map::reading::{ACROSS, DOWN};
use crate::video::picture::map::strips;

/// Two cells.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
struct Pair(u32);

impl Layer {
    /// Bands lie on the plane as if there were no margin.
    #[inline(always)]
    pub(super) fn with_margin(&self, axis: usize, cell: i32) -> i32 {
        cell + i32::from(self.margin[axis])
    }

    pub(super) fn read_band(&self, row: i32, start: i32, cells: &mut [u16], edits: &[Edit]) {
        self.read_across(self.with_margin(ACROSS, start), self.with_margin(DOWN, row), cells, edits);
    }

    /// Writes any stretch of a band.
    #[inline(never)]
    pub(super) fn write_band(&self, across: bool, band: i32, stretch: Stretch, edits: &[Edit]) {
        let cells = &mut [0; LONGEST as usize][..stretch.len().into()];
        if across {
            self.read_band(band, stretch.start, cells, edits);
            self.table.write_row(stretch.start as u16, band as u16, cells, |&word| word);
        } else {
            for column in band * 2..band * 2 + 2 {
                self.read_down(self.with_margin(ACROSS, column), self.with_margin(DOWN, stretch.start), cells, edits);
                strips::write_column(&self.table, column as u16, stretch.start as u16, cells);
            }
        }
    }

    /// Writes the same few cells of several bands. Those of rows start and end at whole blocks.
    #[inline(always)]
    pub(super) fn write_bands(&self, view: &View, indices: Range<u16>, start: i32, len: u16, edits: &[Edit]) {
        let (left, first) = (start as u16, view.first as u16);
        let rows = first.wrapping_add(indices.start)..first.wrapping_add(indices.end);
        if view.across && !self.repeats() && self.quick_cells.covers(left + len, rows.end) && !hw::h_interrupt_is_on() {
            self.write_blocks(left..left + len, rows.clone());
            if !edits.is_empty() {
                let stretch = |start: u16, end: u16| Stretch { start: start.into(), end: end.into() };
                self.write_edits(stretch(left, left + len), stretch(rows.start, rows.end), edits);
            }
        } else {
            self.write_any_bands(view, indices, start, len, edits);
        }
    }

    #[inline(never)]
    fn write_any_bands(&self, view: &View, indices: Range<u16>, start: i32, len: u16, edits: &[Edit]) {
        let (first, count) = (view.first + i32::from(indices.start), indices.end - indices.start);
        let ((column, columns), (row, rows)) =
            if view.across { ((start, len), (first, count)) } else { ((first * 2, count * 2), (start, len)) };
        let source = |axis, cell| self.wrap(axis, self.with_margin(axis, cell));
        let (mut left, top) = (source(ACROSS, column), source(DOWN, row));
        let is_inside = |axis: usize, end: u16, size: u16| self.period(axis) != 0 || end <= size;
        if !(is_inside(ACROSS, left + columns, self.cells.columns()) && is_inside(DOWN, top + rows, self.cells.rows()))
        {
            let stretch = Stretch { start, end: start + i32::from(len) };
            return (first..first + i32::from(count))
                .for_each(|band| self.write_band(view.across, band, stretch, edits));
        }
        let mut right = 0;
        while right < columns {
            let to = ((column as u16).wrapping_add(right), row as u16);
            let mut width = if view.across { 4 } else { 2 };
            if self.period(ACROSS) != 0 {
                // The copies of a map need not start at blocks of the plane.
                let before_seam = self.left_in_period(ACROSS, left) as u16;
                width = (columns - right).min(4 - left % 4).min(self.table.columns_from(to.0)).min(before_seam);
            }
            let written = match width {
                4 => self.write_strip::<4>((left, top), to, rows),
                1 => self.write_strip::<1>((left, top), to, rows),
                _ => self.write_strip::<2>((left, top), to, rows),
            };
            (left, right) = (self.advance(ACROSS, left, written), right + written);
        }
        if !edits.is_empty() {
            let stretch = |start: i32, len: u16| Stretch { start, end: start + i32::from(len) };
            self.write_edits(stretch(column, columns), stretch(row, rows), edits);
        }
    }

    /// Copies whole blocks' widths of a map that has no margin, while no H-interrupt can come.
    #[inline(always)]
    fn write_blocks(&self, Range { start: mut left, end }: Range<u16>, rows: Range<u16>) {
        hw::masked(|| {
            while left < end {
                self.write_down(left, rows.clone());
                left += 4;
            }
        });
    }

    /// Interrupts must be masked.
    #[inline(never)]
    fn write_down(&self, left: u16, Range { start: mut top, end }: Range<u16>) {
        let mut cursor = self.table.cursor(left, top);
        let bases = u32::from(self.first_tile) << 16 | u32::from(self.first_tile);
        while top < end
            && let Some(row) = row_of_block(&self.quick_cells, left, top)
        {
            let mut cells = row.as_ptr().cast::<Pair>();
            loop {
                hw::write_command(cursor.next_row());
                // SAFETY: it is at the row `top` of a block, which is two pairs. No cell's sum overflows.
                unsafe {
                    hw::write_data_pair((*cells).0.wrapping_add(bases));
                    hw::write_data_pair((*cells.add(1)).0.wrapping_add(bases));
                    cells = cells.add(2);
                }
                top += 1;
                if top % 4 == 0 || top == end {
                    break;
                }
            }
        }
    }

    /// Copies `rows` rows of `WIDTH` cells, which lie in one column of blocks, from `cells` to the plane. Gives `WIDTH`.
    #[inline(never)]
    fn write_strip<const WIDTH: usize>(
        &self,
        (left, mut top): (u16, u16),
        (column, mut row): (u16, u16),
        rows: u16,
    ) -> u16 {
        let (end, base, lane) = (row.wrapping_add(rows), self.first_tile, usize::from(left & 3).min(4 - WIDTH));
        'blocks: while let Some(block) = self.quick_cells.block(left, top).or_else(|| self.block_anywhere(left, top)) {
            loop {
                let cells = &block[usize::from(top & 3)][lane..][..WIDTH];
                self.table
                    .write_at(column, row, || cells.iter().for_each(|word| hw::write_data(word.wrapping_add(base))));
                (top, row) = (self.advance(DOWN, top, 1), row.wrapping_add(1));
                if row == end {
                    break 'blocks;
                } else if top % 4 == 0 {
                    break;
                }
            }
        }
        WIDTH as u16
    }

    #[inline(never)]
    fn block_anywhere(&self, column: u16, row: u16) -> Option<&'static Square> {
        self.cells.block(column, row)
    }

    #[inline(never)]
    fn write_edits(&self, columns: Stretch, rows: Stretch, edits: &[Edit]) {
        let (first, count) = match u16::try_from(self.with_margin(ACROSS, columns.start)) {
            Ok(first) if self.period(ACROSS) == 0 => (first, columns.len()),
            _ => (0, u16::MAX),
        };
        for edit in self.edits_among(edits, first, count) {
            for down in self.showings(DOWN, edit.row(), self.with_margin(DOWN, rows.start), rows.len()) {
                for right in
                    self.showings(ACROSS, edit.column(), self.with_margin(ACROSS, columns.start), columns.len())
                {
                    let (column, row) = (columns.start + i32::from(right), rows.start + i32::from(down));
                    self.table.write_cell_anywhere(column as u16, row as u16, edit.word);
                }
            }
        }
    }
}

/// The rest of the block from a place's row on. Being a call keeps its sums out of the caller's registers.
#[inline(never)]
fn row_of_block(grid: &QuickGrid<'static>, column: u16, row: u16) -> Option<core::ptr::NonNull<[u16; 4]>> {
    Some(core::ptr::NonNull::from(&grid.block(column, row)?[usize::from(row & 3)..]).cast())
}
