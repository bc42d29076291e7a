/// A large table of words, stored without its repeats and read in place from ROM.
///
/// Values are grouped into blocks of 4x4, and blocks into chunks of 4x4. A block or a chunk is any four consecutive
/// rows of its pool, so equal ones are stored once and others may overlap.
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a> {
    columns: u16,
    rows: u16,
    /// Chunks to a row of `layout`.
    stride: u16,
    /// Each chunk's first row in `chunks`.
    layout: &'a [u16],
    /// Each block's first row in `blocks`.
    chunks: &'a [[u16; 4]],
    blocks: &'a [[u16; 4]],
}

type Square = [[u16; 4]; 4];

impl<'a> Grid<'a> {
    #[doc(hidden)]
    pub const fn new(
        columns: u16,
        rows: u16,
        layout: &'a [u16],
        chunks: &'a [[u16; 4]],
        blocks: &'a [[u16; 4]],
    ) -> Self {
        Grid { columns, rows, stride: columns.div_ceil(16), layout, chunks, blocks }
    }

    /// Its width.
    #[inline]
    pub const fn columns(&self) -> u16 {
        self.columns
    }

    /// Its height.
    #[inline]
    pub const fn rows(&self) -> u16 {
        self.rows
    }

    /// The bytes of ROM that its tables take.
    pub const fn packed_len(&self) -> usize {
        size_of_val(self.layout) + size_of_val(self.chunks) + size_of_val(self.blocks)
    }

    /// One value, or `None` outside the grid.
    #[inline]
    pub fn get(&self, column: u16, row: u16) -> Option<u16> {
        (column < self.columns && row < self.rows)
            .then(|| self.block(column, row)[usize::from(row & 3)][usize::from(column & 3)])
    }

    /// Fills `out` with the values from a place rightwards, each plus `base`. Places outside the grid give 0.
    pub fn read_row(&self, column: u16, row: u16, base: u16, out: &mut [u16]) {
        for (offset, value) in out.iter_mut().enumerate() {
            *value = self.get(column.saturating_add(offset as u16), row).map_or(0, |value| value.wrapping_add(base));
        }
    }

    /// Fills `out` with the values from a place downwards, each plus `base`. Places outside the grid give 0.
    pub fn read_column(&self, column: u16, row: u16, base: u16, out: &mut [u16]) {
        for (offset, value) in out.iter_mut().enumerate() {
            *value = self.get(column, row.saturating_add(offset as u16)).map_or(0, |value| value.wrapping_add(base));
        }
    }

    fn block(&self, column: u16, row: u16) -> &'a Square {
        let chunk = self.layout[usize::from(row >> 4) * usize::from(self.stride) + usize::from(column >> 4)];
        square(self.blocks, square(self.chunks, chunk)[usize::from(row >> 2 & 3)][usize::from(column >> 2 & 3)])
    }
}

fn square(pool: &[[u16; 4]], first_row: u16) -> &Square {
    pool[usize::from(first_row)..].first_chunk().expect("a grid names rows of its own pools")
}
