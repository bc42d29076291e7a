mod lanes;
mod quick;

pub use lanes::Lanes;
pub use quick::QuickGrid;

/// Four rows of four words: a block of values, or a chunk of blocks' offsets.
pub type Square = [[u16; 4]; 4];

/// A large table of words, stored without its repeats and read in place from ROM.
///
/// Values are grouped into blocks of 4x4, and blocks into chunks of 4x4. A block or a chunk is any four consecutive
/// rows of its pool, so equal ones are stored once and others may overlap.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Grid<'a> {
    columns: u16,
    rows: u16,
    /// Offsets count in this power of two bytes: 0 unless the tables are too large for that.
    shift: u16,
    /// First, for each two rows of the grid, the offset of their list of chunks; a row's number is thus nearly the
    /// place of its entry. Then the chunks, of their blocks' offsets. Then those lists, of the chunks' offsets.
    index: &'a [u16],
    blocks: &'a [[u16; 4]],
}

impl<'a> Grid<'a> {
    /// A block's offset is signed, as the 68000's index registers are, and so has this taken from it.
    pub const BLOCK_BIAS: u16 = 0x8000;

    /// # Safety
    /// For every place of the grid, the offsets must lead to a whole chunk within `index`, and all of that chunk's to
    /// whole blocks. If `shift` is 0, `index` must be within 32 KiB and `blocks` within 64.
    #[doc(hidden)]
    pub const unsafe fn new_unchecked(
        columns: u16,
        rows: u16,
        shift: u16,
        index: &'a [u16],
        blocks: &'a [[u16; 4]],
    ) -> Self {
        Grid { columns, rows, shift, index, blocks }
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
        size_of_val(self.index) + size_of_val(self.blocks)
    }

    /// One value, or `None` outside the grid.
    #[inline(always)]
    pub fn get(&self, column: u16, row: u16) -> Option<u16> {
        // The test stays the same all through a game's loop, and so moves out of it.
        if self.shift == 0 { QuickGrid::new(self).get(column, row) } else { self.get_anywhere(column, row) }
    }

    /// [`Self::get`] without its quick path.
    #[inline(never)]
    pub fn get_anywhere(&self, column: u16, row: u16) -> Option<u16> {
        Some(self.block(column, row)?[usize::from(row & 3)][usize::from(column & 3)])
    }

    /// The block that has a place. Any of its values that lie outside the grid mean nothing.
    #[inline(always)]
    pub fn block(&self, column: u16, row: u16) -> Option<&'a Square> {
        // SAFETY: the place is inside the grid, and the offset is a chunk's.
        (column < self.columns && row < self.rows).then(|| unsafe {
            self.block_at(self.chunk(column, row)[usize::from(row >> 2 & 3)][usize::from(column >> 2 & 3)])
        })
    }

    /// # Safety
    /// The place must be inside the grid.
    #[inline(always)]
    unsafe fn chunk(&self, column: u16, row: u16) -> &'a Square {
        let at = |offset: u16| self.index.as_ptr().wrapping_byte_add(usize::from(offset) << (self.shift & 3));
        // SAFETY: by the promise that the grid was made with.
        unsafe { &*at(*at(*self.index.as_ptr().add((row / 2).into())).add((column / 16).into())).cast() }
    }

    /// # Safety
    /// The offset must be from one of the grid's chunks.
    #[inline(always)]
    unsafe fn block_at(&self, offset: u16) -> &'a Square {
        let shift = self.shift & 3;
        let middle = self.blocks.as_ptr().wrapping_byte_add(usize::from(Self::BLOCK_BIAS) << shift);
        // SAFETY: by the promise that the grid was made with.
        unsafe { &*middle.wrapping_byte_offset(isize::from(offset as i16) << shift).cast() }
    }

    /// Fills `out` with the values from a place rightwards, each plus `base`. Places outside the grid give 0.
    #[inline(never)]
    pub fn read_row(&self, column: u16, row: u16, base: u16, out: &mut [u16]) {
        self.read::<true>(column, row, base, out);
    }

    /// Fills `out` with the values from a place downwards, each plus `base`. Places outside the grid give 0.
    #[inline(never)]
    pub fn read_column(&self, column: u16, row: u16, base: u16, out: &mut [u16]) {
        self.read::<false>(column, row, base, out);
    }

    /// It walks pointers, and unrolls each whole block.
    #[inline(always)]
    fn read<const ACROSS: bool>(&self, column: u16, row: u16, base: u16, out: &mut [u16]) {
        let (along, len) = if ACROSS { (column, self.columns) } else { (row, self.rows) };
        let inside = if column < self.columns && row < self.rows { len - along } else { 0 };
        let mut left = out.len() as u16;
        if out.len() > usize::from(inside) {
            clear(&mut out[usize::from(inside)..]);
            left = inside;
        }
        if left == 0 {
            return;
        }

        let (step, mut out) = (Blocks::<ACROSS>::STEP, out.as_mut_ptr());
        // SAFETY: `left` counts the values that are inside the grid and still have room in `out`. A block is asked
        // for only while there are some, and no more than four values are taken from it.
        unsafe {
            let mut blocks = Blocks::<ACROSS>::new(self, column, row);
            let lane = usize::from(if ACROSS { (row & 3) * 4 } else { column & 3 });
            let mut next = || blocks.next().as_flattened().as_ptr().add(lane);
            let mut put = |block: *const u16, index: usize| {
                *out = (*block.add(index * step)).wrapping_add(base);
                out = out.add(1);
            };
            if along & 3 != 0 {
                let (block, count) = (next().add(usize::from(along & 3) * step), left.min(4 - (along & 3)));
                put_up_to_three(block, count, &mut put);
                left -= count;
            }
            for _ in 0..left / 4 {
                let block = next();
                put(block, 0);
                put(block, 1);
                put(block, 2);
                put(block, 3);
            }
            if left & 3 != 0 {
                put_up_to_three(next(), left & 3, &mut put);
            }
        }
    }
}

#[cold]
fn clear(values: &mut [u16]) {
    values.fill(0);
}

#[inline(always)]
fn put_up_to_three(block: *const u16, count: u16, put: &mut impl FnMut(*const u16, usize)) {
    put(block, 0);
    if count > 1 {
        put(block, 1);
        if count > 2 {
            put(block, 2);
        }
    }
}

/// Walks the blocks that one row (`ACROSS`) or column of a grid passes through.
struct Blocks<'a, const ACROSS: bool> {
    grid: Grid<'a>,
    /// A place in the current chunk.
    column: u16,
    row: u16,
    /// The next block's word of that chunk, and how many of those words are left.
    entry: *const u16,
    entries_left: u16,
}

impl<'a, const ACROSS: bool> Blocks<'a, ACROSS> {
    /// The words from one value of a square to the next along the walk.
    const STEP: usize = if ACROSS { 1 } else { 4 };

    /// # Safety
    /// The place must be inside the grid.
    #[inline(always)]
    unsafe fn new(grid: &Grid<'a>, column: u16, row: u16) -> Self {
        // SAFETY: by the caller's promise.
        let chunk = unsafe { grid.chunk(column, row) }.as_flattened();
        let entry = chunk.as_ptr().wrapping_add(usize::from((row & 12) + (column >> 2 & 3)));
        Blocks { grid: *grid, column, row, entry, entries_left: 4 - (if ACROSS { column } else { row } >> 2 & 3) }
    }

    /// # Safety
    /// The next block must start inside the grid.
    #[inline(always)]
    unsafe fn next(&mut self) -> &'a Square {
        // SAFETY: by the caller's promise.
        unsafe {
            if self.entries_left == 0 {
                let (column, row) =
                    if ACROSS { ((self.column | 15) + 1, self.row) } else { (self.column, (self.row | 15) + 1) };
                *self = Self::new(&self.grid, column, row);
            }
            let offset = *self.entry;
            (self.entry, self.entries_left) = (self.entry.wrapping_add(Self::STEP), self.entries_left - 1);
            self.grid.block_at(offset)
        }
    }
}
