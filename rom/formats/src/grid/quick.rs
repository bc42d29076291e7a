use super::{Grid, Square};

/// Looks up single values of a [`Grid`] whose offsets are in bytes, with nothing but 16-bit arithmetic.
#[derive(Clone, Copy, Debug)]
pub struct QuickGrid<'a> {
    /// 0 for a grid that it cannot read.
    columns: u16,
    rows: u16,
    index: *const u16,
    blocks: *const u16,
    tables: core::marker::PhantomData<&'a [u16]>,
}

// SAFETY: it only reads, through what were shared references.
unsafe impl Send for QuickGrid<'_> {}
// SAFETY: as above.
unsafe impl Sync for QuickGrid<'_> {}

impl<'a> QuickGrid<'a> {
    /// It reads all of the grid, or, if that is too large, none of it.
    #[inline(always)]
    pub fn new(grid: &Grid<'a>) -> Self {
        Self {
            columns: if grid.shift == 0 { grid.columns } else { 0 },
            rows: grid.rows,
            index: grid.index.as_ptr(),
            blocks: grid.blocks.as_ptr().cast::<u16>().wrapping_byte_add(Grid::BLOCK_BIAS.into()),
            tables: core::marker::PhantomData,
        }
    }

    /// Whether it reads the grid.
    #[inline(always)]
    pub fn is_enabled(&self) -> bool {
        self.columns != 0
    }

    /// Whether it reads all places before these.
    #[inline(always)]
    pub fn covers(&self, columns: u16, rows: u16) -> bool {
        columns <= self.columns && rows <= self.rows
    }

    /// Has it read nothing.
    pub fn disable(&mut self) {
        self.columns = 0;
    }

    /// One value, or `None` for a place that it does not read.
    #[inline(always)]
    pub fn get(&self, column: u16, row: u16) -> Option<u16> {
        let offset = self.block_offset(column, row)?.wrapping_add(((row & 3) * 4 + (column & 3)) * 2);
        // SAFETY: it is that of a value of a block.
        Some(unsafe { *at(self.blocks, offset) })
    }

    /// [`Grid::block`], or `None` for a place that it does not read.
    #[inline(always)]
    pub fn block(&self, column: u16, row: u16) -> Option<&'a Square> {
        // SAFETY: the offset is a block's.
        self.block_offset(column, row).map(|offset| unsafe { &*at(self.blocks, offset).cast() })
    }

    #[inline(always)]
    fn block_offset(&self, column: u16, row: u16) -> Option<u16> {
        if column >= self.columns || row >= self.rows {
            core::hint::cold_path();
            return None;
        }
        // SAFETY: these are the steps of `Grid::block`, for a place inside a grid whose index is within 32 KiB.
        let read = |offset: u16| unsafe { *at(self.index, offset) };
        let chunk = read(read(row & !1).wrapping_add(column >> 4 << 1));
        Some(read(chunk.wrapping_add((row & 12) * 2).wrapping_add((column & 12) / 2)))
    }
}

#[inline(always)]
fn at(table: *const u16, offset: u16) -> *const u16 {
    table.wrapping_byte_offset((offset as i16).into())
}
