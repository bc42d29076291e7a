//! Reading any stretch of a layer's cells, with the game's changes. Places count from the corner of its margin, and
//! go on past its edges if it repeats.

use super::edit_list::{Edit, Place, split_at};
use super::layer::Layer;

pub const ACROSS: usize = 0;
pub const DOWN: usize = 1;

impl Layer {
    /// The column or row of `cells` that shows at a place.
    #[inline(always)]
    pub fn wrap(&self, axis: usize, place: i32) -> u16 {
        match self.period(axis) {
            0 => place as u16,
            period => self.margin[axis] + remainder(place - i32::from(self.margin[axis]), period),
        }
    }

    /// The cells from a column or row of `cells` to where the layer starts again.
    #[inline(always)]
    pub fn left_in_period(&self, axis: usize, cell: u16) -> usize {
        match self.period(axis) {
            0 => usize::MAX,
            period => (self.margin[axis] + period - cell).into(),
        }
    }

    /// The column or row of `cells` that comes so many after another, which is at most to the end of the period.
    #[inline(always)]
    pub fn advance(&self, axis: usize, cell: u16, count: u16) -> u16 {
        if self.left_in_period(axis, cell) == usize::from(count) { self.margin[axis] } else { cell + count }
    }

    #[inline(never)]
    pub fn read_across(&self, column: i32, row: i32, mut cells: &mut [u16], edits: &[Edit]) {
        let (mut column, row) = (self.wrap(ACROSS, column), self.wrap(DOWN, row));
        while !cells.is_empty() {
            let (part, rest) = cells.split_at_mut(cells.len().min(self.left_in_period(ACROSS, column)));
            self.cells.read_row(column, row, self.first_tile, part);
            if !edits.is_empty() {
                self.patch_row(part, column, row, edits);
            }
            (cells, column) = (rest, self.margin[ACROSS]);
        }
    }

    #[inline(never)]
    pub fn read_down(&self, column: i32, row: i32, mut cells: &mut [u16], edits: &[Edit]) {
        let (column, mut row) = (self.wrap(ACROSS, column), self.wrap(DOWN, row));
        while !cells.is_empty() {
            let (part, rest) = cells.split_at_mut(cells.len().min(self.left_in_period(DOWN, row)));
            self.cells.read_column(column, row, self.first_tile, part);
            if !edits.is_empty() {
                self.patch_column(part, column, row, edits);
            }
            (cells, row) = (rest, self.margin[DOWN]);
        }
    }

    /// Where a column or row of `cells` shows among the `count` from the place `first`, counted from that.
    #[inline(always)]
    pub fn showings(&self, axis: usize, cell: u16, first: i32, count: u16) -> impl Iterator<Item = u16> + use<> {
        let (period, distance) = (self.period(axis), i32::from(cell) - first);
        let nearest = match period {
            0 => u16::try_from(distance).ok(),
            _ => (cell - self.margin[axis] < period).then(|| remainder(distance, period)),
        };
        core::iter::successors(nearest, move |offset| (period != 0).then(|| offset + period))
            .take_while(move |&offset| offset < count)
    }

    /// Applies the edits to cells that run rightwards from any place.
    #[inline(always)]
    pub fn patch_across(&self, column: i32, row: i32, mut cells: &mut [u16], edits: &[Edit]) {
        let row = self.wrap(DOWN, row);
        if !self.edited_rows.may_have(row) {
            return;
        }
        let mut column = self.wrap(ACROSS, column);
        while !cells.is_empty() {
            let (part, rest) = cells.split_at_mut(cells.len().min(self.left_in_period(ACROSS, column)));
            self.patch_edited_row(part, column, row, edits);
            (cells, column) = (rest, self.margin[ACROSS]);
        }
    }

    /// Applies the edits to cells that run rightwards from a place of `cells`.
    #[inline(always)]
    pub fn patch_row(&self, cells: &mut [u16], column: u16, row: u16, edits: &[Edit]) {
        if self.edited_rows.may_have(row) {
            self.patch_edited_row(cells, column, row, edits);
        }
    }

    #[inline(never)]
    fn patch_edited_row(&self, cells: &mut [u16], column: u16, row: u16, edits: &[Edit]) {
        // So many columns may have many edits, which are quicker passed over if only their rows are looked at.
        let (edits, _) =
            split_at(split_at(edits, Place::new(column, row)).1, Place::new(column + cells.len() as u16, 0));
        for edit in edits.iter().filter(|edit| edit.row() == row && edit.layer == self.index) {
            if let Some(cell) = cells.get_mut(usize::from(edit.column().wrapping_sub(column))) {
                *cell = edit.word;
            }
        }
    }

    /// Applies the edits to cells that run downwards from a place of `cells`.
    #[inline(never)]
    pub fn patch_column(&self, cells: &mut [u16], column: u16, row: u16, edits: &[Edit]) {
        for edit in self.edits_among(edits, column, 1) {
            if let Some(cell) = cells.get_mut(usize::from(edit.row().wrapping_sub(row))) {
                *cell = edit.word;
            }
        }
    }
}

/// `rem_euclid`, by one division of words at most for the places that games mostly have.
#[inline(never)]
pub fn remainder(place: i32, period: u16) -> u16 {
    match u16::try_from(place) {
        Ok(place) if place < period => place,
        Ok(place) => place % period,
        Err(_) => place.rem_euclid(period.into()) as u16,
    }
}
