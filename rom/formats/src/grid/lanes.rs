use core::ops::Range;

use super::{Blocks, Grid, Square};

/// Reads rows (`ACROSS`) or columns of a [`Grid`] of cells, up to `N` whole blocks long. Four neighbouring ones pass
/// through the same blocks, so it remembers where those lie.
#[derive(Debug)]
pub struct Lanes<'a, const ACROSS: bool, const N: usize> {
    /// The bottom right place of the first block, so never 0.
    column: u16,
    row: u16,
    /// Whether any place of the blocks is outside the grid.
    is_ragged: bool,
    blocks: [&'a Square; N],
}

impl<'a, const ACROSS: bool, const N: usize> Lanes<'a, ACROSS, N> {
    /// Remembers nothing. Start from this again for another grid or another length.
    pub const NEW: Self = Self { column: 0, row: 0, is_ragged: false, blocks: [&[[0; 4]; 4]; N] };

    /// Has the next read find its blocks again.
    #[inline(always)]
    pub fn forget(&mut self) {
        self.column = 0;
    }

    /// Whether it holds the blocks for a place.
    #[inline(always)]
    pub fn remembers(&self, column: u16, row: u16) -> bool {
        self.column == column | 3 && self.row == row | 3
    }

    /// For a grid that repeats. Has reads at `place` give the `count` blocks from the one at `source`, which go round
    /// within `period` if that is not empty. The first goes in slot `first`. Places outside the grid get any values.
    #[inline(always)]
    pub fn find_repeating(
        &mut self,
        grid: &Grid<'a>,
        place: (u16, u16),
        source: (u16, u16),
        period: Range<u16>,
        (first, count): (u16, u16),
    ) {
        (self.column, self.row, self.is_ragged) = (place.0 | 3, place.1 | 3, false);
        let (mut column, mut row) = (source.0 & !3, source.1 & !3);
        let (mut slot, mut left) = (first, count.min(N as u16));
        while left != 0 {
            let along = if ACROSS { column } else { row };
            let to_seam = if period.is_empty() { u16::MAX } else { period.end.saturating_sub(along) };
            let run = Self::inside(grid, column, row).min(to_seam).div_ceil(4).min(left).min(count - slot);
            let Some(blocks @ [_, ..]) = self.blocks.get_mut(slot.into()..usize::from(slot + run)) else { return };
            // SAFETY: each of these blocks starts inside the grid.
            unsafe {
                let mut walk = Blocks::<ACROSS>::new(grid, column, row);
                blocks.iter_mut().for_each(|block| *block = walk.next());
            }
            (slot, left) = (if slot + run == count { 0 } else { slot + run }, left - run);
            *if ACROSS { &mut column } else { &mut row } =
                if run * 4 == to_seam { period.start } else { along + run * 4 };
        }
    }

    /// Fills `out` with the row or column through a place, from the start of that place's block, each value plus
    /// `base`. No sum may overflow. Places outside the grid give 0.
    #[inline(always)]
    pub fn read(&mut self, grid: &Grid<'a>, column: u16, row: u16, base: u16, out: &mut [[u16; 4]]) {
        if !self.remembers(column, row) {
            self.find(grid, column & !3, row & !3, out.len() as u16);
        }
        if ACROSS {
            #[derive(Clone, Copy)]
            #[repr(C, packed(2))]
            struct Pair(u32);
            let bases = u32::from(base) << 16 | u32::from(base);
            for (out, block) in out.iter_mut().zip(&self.blocks) {
                let (from, to) = (block[usize::from(row & 3)].as_ptr().cast::<Pair>(), out.as_mut_ptr().cast::<Pair>());
                // SAFETY: four words are two pairs, with the same alignment.
                unsafe {
                    *to = Pair((*from).0.wrapping_add(bases));
                    *to.add(1) = Pair((*from.add(1)).0.wrapping_add(bases));
                }
            }
        } else {
            self.read_down(column, base, out);
        }
        if self.is_ragged {
            Self::clear_outside(grid, column, row, out.as_flattened_mut());
        }
    }

    #[inline(always)]
    fn read_down(&self, column: u16, base: u16, out: &mut [[u16; 4]]) {
        let lane = usize::from(column & 3);
        for (out, block) in out.iter_mut().zip(&self.blocks) {
            out[0] = block[0][lane].wrapping_add(base);
            out[1] = block[1][lane].wrapping_add(base);
            out[2] = block[2][lane].wrapping_add(base);
            out[3] = block[3][lane].wrapping_add(base);
        }
    }

    /// The values from a place to the grid's edge.
    #[inline(always)]
    fn inside(grid: &Grid, column: u16, row: u16) -> u16 {
        match (column < grid.columns && row < grid.rows, ACROSS) {
            (false, _) => 0,
            (true, true) => grid.columns - column,
            (true, false) => grid.rows - row,
        }
    }

    #[inline(never)]
    fn find(&mut self, grid: &Grid<'a>, column: u16, row: u16, count: u16) {
        (self.column, self.row) = (column | 3, row | 3);
        let (inside, mut count) = (Self::inside(grid, column, row), count.min(N as u16));
        self.is_ragged = if ACROSS { self.row >= grid.rows } else { self.column >= grid.columns };
        if inside < count * 4 {
            (self.is_ragged, count) = (true, inside.div_ceil(4));
        }
        if count != 0 {
            // SAFETY: each of these blocks starts inside the grid.
            unsafe {
                let mut walk = Blocks::<ACROSS>::new(grid, column, row);
                self.blocks[..usize::from(count)].iter_mut().for_each(|block| *block = walk.next());
            }
        }
    }

    #[inline(never)]
    fn clear_outside(grid: &Grid, column: u16, row: u16, out: &mut [u16]) {
        let inside = if ACROSS { Self::inside(grid, column & !3, row) } else { Self::inside(grid, column, row & !3) };
        out.iter_mut().skip(inside.into()).for_each(|value| *value = 0);
    }
}

impl<'a> Lanes<'a, false, 9> {
    /// [`Self::read`] for eight blocks, with the value of row `r` at place `r % 32` of `out`. Start from [`Self::NEW`]
    /// when changing between the two.
    #[inline(always)]
    pub fn read_ring(&mut self, grid: &Grid<'a>, column: u16, row: u16, base: u16, out: &mut [[u16; 4]; 8]) {
        self.ring(grid, column, row);
        self.read_down(column, base, out);
        if self.is_ragged {
            Self::clear_ring_outside(grid, column, row & !3, out);
        }
    }

    /// The blocks that [`Self::read_ring`] reads. Places outside the grid have any values.
    #[inline(always)]
    pub fn ring(&mut self, grid: &Grid<'a>, column: u16, row: u16) -> &[&'a Square] {
        if !self.remembers(column, row) {
            self.find_ring(grid, column & !3, row & !3);
        }
        &self.blocks[..8]
    }

    #[inline(never)]
    fn find_ring(&mut self, grid: &Grid<'a>, column: u16, row: u16) {
        (self.column, self.row) = (column | 3, row | 3);
        self.is_ragged = self.column >= grid.columns || row.saturating_add(31) >= grid.rows;
        if column >= grid.columns || row >= grid.rows {
            return;
        }
        // The ring is two chunks long. The third chunk has the places of the blocks that the first leaves out.
        let grid = *grid;
        let offsets = |down: u16| {
            // SAFETY: the place is inside the grid. The last row stands in for any below it, which are cleared later.
            let chunk = unsafe { grid.chunk(column, row.saturating_add(down).min(grid.rows - 1)) };
            chunk.as_flattened().as_ptr().wrapping_add(usize::from(column >> 2 & 3))
        };
        // SAFETY: `offsets` gives the top of a column of a chunk, and each `index` is below 4.
        let block = |offsets: *const u16, index: usize| unsafe { grid.block_at(*offsets.add(index * 4)) };
        let [upper, lower] = self.blocks.as_chunks_mut::<4>().0 else { unreachable!() };
        let (first, second) = if row & 16 == 0 { (upper, lower) } else { (lower, upper) };
        let middle = offsets(16);
        *second = [0, 1, 2, 3].map(|index| block(middle, index));
        let (top, skipped) = (offsets(0), row & 12);
        let bottom = if skipped == 0 { top } else { offsets(32) };
        *first = [0, 1, 2, 3].map(|index| block(if (index as u16) * 4 < skipped { bottom } else { top }, index));
    }

    #[inline(never)]
    fn clear_ring_outside(grid: &Grid, column: u16, row: u16, out: &mut [[u16; 4]; 8]) {
        for down in Self::inside(grid, column, row)..32 {
            out.as_flattened_mut()[usize::from(row.wrapping_add(down) % 32)] = 0;
        }
    }
}
