//! The lower rows of a redraw, which are written after the vblank's uploads and ahead of the beam.
//!
//! No NTSC vblank holds two planes' cells. But on screen the VDP still takes a row of both in about ten lines,
//! while the beam takes eight. With the top rows sent beforehand, the last arrives some 35 lines before it is shown.

use core::cell::Cell;

use super::layer::Layer;
use super::strips::{ROW_BLOCKS, RowBlocks};
use crate::global::{Global, global};
use crate::video::chip::{Plane, status};
use crate::video::handle::{Owned, Video};

/// The rows of a redraw that go in the vblank. Those of two planes fit the smallest budget.
pub const EARLY_ROWS: u16 = 11;
/// In how many frames running one layer may take a plane from another.
const MOST_CONTESTS: u16 = 8;
const MOST_ROWS: usize = 31 - EARLY_ROWS as usize;

struct Row {
    /// The map's place of the first cell to write, and how many there are.
    column: u16,
    row: u16,
    count: u16,
    /// The cells of `blocks` that come before it.
    skip: u16,
    blocks: RowBlocks,
}

impl Row {
    fn cells(&mut self) -> &mut [u16] {
        &mut self.blocks.as_flattened_mut()[self.skip.into()..][..self.count.into()]
    }
}

struct Rows {
    /// The last frame in which two layers began to draw the plane, and how often that has happened in a short time.
    contested: u16,
    contests: u16,
    count: u16,
    rows: [Row; MOST_ROWS],
}

const NO_ROWS: Rows = Rows {
    contested: 0,
    contests: 0,
    count: 0,
    rows: [const { Row { column: 0, row: 0, count: 0, skip: 0, blocks: [[0; 4]; ROW_BLOCKS] } }; MOST_ROWS],
};

global! { static ON_A: Owned<Rows> = Owned::new(NO_ROWS); }
global! { static ON_B: Owned<Rows> = Owned::new(NO_ROWS); }
global! { static WAITING: Cell<[Option<LateRows>; 2]> = Cell::new([None; 2]); }

/// One plane's rows. Each plane has a static of its own, so that a game pays only for those that it puts maps on.
#[derive(Clone, Copy)]
pub struct LateRows {
    pub on_b: bool,
    rows: &'static Global<Owned<Rows>>,
}

impl core::fmt::Debug for LateRows {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("LateRows")
    }
}

impl LateRows {
    #[inline(always)]
    pub fn of(plane: Plane) -> Option<Self> {
        match plane {
            Plane::A => Some(Self { on_b: false, rows: &ON_A }),
            Plane::B => Some(Self { on_b: true, rows: &ON_B }),
            Plane::Window => None,
        }
    }

    /// Adds a row below the others. The caller fills it, with `skip` cells before the one at `column`.
    pub fn push(self, video: &mut Video, column: u16, row: u16, skip: u16, count: u16) -> &mut RowBlocks {
        let rows = video.state_with(self.rows).1;
        let new = &mut rows.rows[usize::from(rows.count)];
        rows.count += 1;
        (new.column, new.row, new.skip, new.count) = (column, row, skip, count);
        &mut new.blocks
    }

    /// Changes a cell, if it is here.
    pub fn patch(self, video: &mut Video, column: u16, row: u16, word: u16) -> bool {
        let rows = video.state_with(self.rows).1;
        if rows.count == 0 {
            return false;
        }
        let Some(row) = rows.rows[..rows.count.into()].iter_mut().find(|late| late.row == row) else { return false };
        let offset = column.wrapping_sub(row.column);
        row.cells().get_mut(usize::from(offset)).map(|cell| *cell = word).is_some()
    }
}

/// Gives a layer its plane, with no late rows yet. It counts as drawn from the next commit on, and any other never.
///
/// # Panics
/// If two layers keep taking the plane from each other. Once is no fault: a game that changes levels may do that.
pub fn begin(video: &mut Video, layer: &mut Layer) {
    let (state, rows) = video.state_with(layer.late_rows.rows);
    let plane = usize::from(layer.on_b);
    if WAITING.get().get()[plane].is_some() && layer.generation != state.generations[plane].wrapping_add(1) {
        let now = status::frames_shown() as u16;
        let since = now.wrapping_sub(core::mem::replace(&mut rows.contested, now));
        rows.contests = if since > MOST_CONTESTS { 1 } else { rows.contests + u16::from(since != 0) };
        assert!(
            rows.contests <= MOST_CONTESTS,
            "two map views scroll on one plane: give each its own with load_map_on"
        );
    }
    rows.count = 0;
    state.forget_cells(layer.plane());
    layer.generation = state.generations[usize::from(layer.on_b)].wrapping_add(1);
    layer.table = *state.mode.table(layer.plane());
    let mut waiting = WAITING.get().get();
    waiting[usize::from(layer.on_b)] = Some(layer.late_rows);
    WAITING.get().set(waiting);
    crate::video::resources::AFTER_UPLOAD.get().set(Some(write));
    // An upload looks for late rows only then, which spares most frames a test.
    state.mode.registers_changed = true;
}

fn write(video: &mut Video) {
    let waiting = WAITING.get().take();
    for index in 0..MOST_ROWS {
        for (plane, late) in [Plane::A, Plane::B].into_iter().zip(waiting) {
            let Some(late) = late else { continue };
            let (state, rows) = video.state_with(late.rows);
            if index < usize::from(rows.count) {
                let row = &mut rows.rows[index];
                state.mode.table(plane).write_row(row.column, row.row, row.cells(), |&word| word);
            }
        }
    }
    for late in waiting.into_iter().flatten() {
        let (state, rows) = video.state_with(late.rows);
        rows.count = 0;
        state.forget_cells(if late.on_b { Plane::B } else { Plane::A });
    }
}
