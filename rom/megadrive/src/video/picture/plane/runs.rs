//! The inner loops that write a block of cells. The data port takes two cells at a time, and a loop along a row would
//! double their cost. So a block is cut into strips of a few fixed widths, whose rows are unrolled.

use crate::hw;
use crate::video::chip::Block;

/// Where the cells of a block come from.
trait Cells: Copy {
    /// Writes the next two cells, or the next one.
    fn pair(&mut self);
    fn single(&mut self);
    /// Moves from the end of a row of `width` cells to the start of the next row.
    fn next_row(&mut self, width: u16);
    /// Moves right by some cells.
    fn skip(&mut self, width: u16);
}

#[inline(always)]
fn write(block: &Block, mut cells: impl Cells) {
    let mut x = 0;
    while x != block.columns {
        let width = match block.columns - x {
            // The width of the screen.
            40.. => write_strip::<40>(block, x, cells),
            16.. => write_strip::<16>(block, x, cells),
            4.. => write_strip::<4>(block, x, cells),
            2.. => write_strip::<2>(block, x, cells),
            _ => write_strip::<1>(block, x, cells),
        };
        cells.skip(width);
        x += width;
    }
}

#[inline(always)]
fn write_strip<const WIDTH: u16>(block: &Block, x: u16, mut cells: impl Cells) -> u16 {
    macro_rules! pairs {
        ($($column:literal)*) => { $(if $column + 2 <= WIDTH { cells.pair() })* };
    }
    block.write_rows(
        x,
        #[inline(always)]
        || {
            pairs!(0 2 4 6 8 10 12 14 16 18 20 22 24 26 28 30 32 34 36 38);
            if WIDTH == 1 {
                cells.single();
            }
            cells.next_row(WIDTH);
        },
    );
    WIDTH
}

#[inline(always)]
fn twice(word: u16) -> u32 {
    u32::from(word) << 16 | u32::from(word)
}

#[repr(C, packed(2))]
struct Pair(u32);

/// One word, twice over.
#[derive(Clone, Copy)]
struct Same(u32);

impl Cells for Same {
    #[inline(always)]
    fn pair(&mut self) {
        hw::write_data_pair(self.0);
    }

    #[inline(always)]
    fn single(&mut self) {
        hw::write_data(self.0 as u16);
    }

    fn next_row(&mut self, _width: u16) {}

    fn skip(&mut self, _width: u16) {}
}

/// Words of an image. Only [`copy`] makes one, for a block whose every cell is readable.
#[derive(Clone, Copy)]
struct Words {
    next: *const u16,
    pitch: u16,
    /// What to add to each, twice over.
    bases: u32,
}

impl Cells for Words {
    #[inline(always)]
    fn pair(&mut self) {
        // SAFETY: these are two cells of the block.
        hw::write_data_pair(unsafe { (*self.next.cast::<Pair>()).0 }.wrapping_add(self.bases));
        self.skip(2);
    }

    #[inline(always)]
    fn single(&mut self) {
        // SAFETY: this is a cell of the block.
        hw::write_data(unsafe { *self.next }.wrapping_add(self.bases as u16));
        self.skip(1);
    }

    #[inline(always)]
    fn next_row(&mut self, width: u16) {
        self.skip(self.pitch - width);
    }

    #[inline(always)]
    fn skip(&mut self, width: u16) {
        self.next = self.next.wrapping_add(width.into());
    }
}

#[inline(never)]
pub fn fill(block: &Block, word: u16) {
    write(block, Same(twice(word)));
}

/// Writes a block of a picture whose rows start `pitch` words apart in `words`, each word plus `base`. No sum may
/// overflow.
///
/// # Safety
/// The block must lie within the picture.
#[inline]
pub unsafe fn copy(block: &Block, words: &[u16], pitch: u16, base: u16) {
    let first = usize::from(block.y) * usize::from(pitch) + usize::from(block.x);
    write(block, Words { next: words.as_ptr().wrapping_add(first), pitch, bases: twice(base) });
}

/// Sets `out` to as many `words`, each plus `base`. No sum may overflow.
#[inline(always)]
pub fn copy_row(words: &[u16], base: u16, out: &mut [u16]) {
    assert!(words.len() == out.len());
    let (count, mut from, mut to) = (words.len() as u16, words.as_ptr(), out.as_mut_ptr());
    // SAFETY: it reads and writes `count` words in all.
    unsafe {
        if count % 2 != 0 {
            *to = (*from).wrapping_add(base);
            (from, to) = (from.add(1), to.add(1));
        }
        for _ in 0..count / 2 {
            *to.cast() = Pair((*from.cast::<Pair>()).0.wrapping_add(twice(base)));
            (from, to) = (from.add(2), to.add(2));
        }
    }
}
