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
        if column >= self.columns || row >= self.rows {
            return None;
        }
        let at = |square: &Square, shift: u16| square[usize::from(row >> shift & 3)][usize::from(column >> shift & 3)];
        let chunk = square(self.chunks, self.layout[self.chunk_index(column, row)]);
        Some(at(square(self.blocks, at(chunk, 2)), 0))
    }

    /// Fills `out` with the values from a place rightwards, each plus `base`. Places outside the grid give 0.
    pub fn read_row(&self, column: u16, row: u16, base: u16, out: &mut [u16]) {
        self.read::<true>(column, row, base, out);
    }

    /// Fills `out` with the values from a place downwards, each plus `base`. Places outside the grid give 0.
    pub fn read_column(&self, column: u16, row: u16, base: u16, out: &mut [u16]) {
        self.read::<false>(column, row, base, out);
    }

    #[inline]
    fn chunk_index(&self, column: u16, row: u16) -> usize {
        usize::from(row >> 4) * usize::from(self.stride) + usize::from(column >> 4)
    }

    /// Goes a block at a time, with the four values of each whole block unrolled.
    #[inline]
    fn read<const ACROSS: bool>(&self, column: u16, row: u16, base: u16, out: &mut [u16]) {
        let (along, aside, len, breadth) =
            if ACROSS { (column, row, self.columns, self.rows) } else { (row, column, self.rows, self.columns) };
        let inside = usize::from(if aside < breadth { len.saturating_sub(along) } else { 0 });
        let (out, outside) = out.split_at_mut(inside.min(out.len()));
        if !outside.is_empty() {
            outside.fill(0);
        }
        if out.is_empty() {
            return;
        }

        // The value at one of four steps along a lane of a square.
        let at = |square: &Square, lane: u16, step: u16| {
            let (lane, step) = (usize::from(lane & 3), usize::from(step & 3));
            if ACROSS { square[lane][step] } else { square[step][lane] }
        };
        let Grid { layout, chunks, blocks, stride, .. } = *self;
        let (mut index, mut step) = (self.chunk_index(column, row), along >> 2 & 3);
        let mut chunk = square(chunks, layout[index]);
        let mut next_block = || {
            if step == 4 {
                index += if ACROSS { 1 } else { usize::from(stride) };
                (chunk, step) = (square(chunks, layout[index]), 0);
            }
            step += 1;
            square(blocks, at(chunk, aside >> 2, step - 1))
        };
        let value = |block: &Square, step: u16| at(block, aside, step).wrapping_add(base);

        let (head, rest) = out.split_at_mut(usize::from(along.wrapping_neg() & 3).min(out.len()));
        let (whole, tail) = rest.as_chunks_mut::<4>();
        let part = |block: &Square, first: u16, out: &mut [u16]| {
            out.iter_mut().zip(first..).for_each(|(out, step)| *out = value(block, step));
        };
        if !head.is_empty() {
            part(next_block(), along & 3, head);
        }
        for out in whole {
            let block = next_block();
            *out = [value(block, 0), value(block, 1), value(block, 2), value(block, 3)];
        }
        if !tail.is_empty() {
            part(next_block(), 0, tail);
        }
    }
}

#[inline]
fn square(pool: &[[u16; 4]], first_row: u16) -> &Square {
    let first_row = usize::from(first_row);
    pool[first_row..first_row + 4].try_into().expect("that is four rows")
}
