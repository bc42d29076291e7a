//! The tables of a plane whose tiles are loaded as they come into view.

use core::ops::Range;

use crate::{Grid, Tiles};

/// The tiles of a streamed plane, in pages of four.
///
/// The plane's cells name slots of VRAM. The packer has chosen those so that no view needs two pages in one slot, and has
/// listed what each step of a view lacks. So the console allocates nothing, and remembers only where its view is.
#[derive(Debug)]
#[repr(C)]
pub struct Pages {
    /// For each square of 2x2 cells, where its list starts in `uses`; or 0 if all its tiles are always loaded.
    pub squares: Grid<'static>,
    /// The lists.
    pub uses: &'static [PageUse],
    /// For a view that moves across, and for one that moves up or down.
    pub arrivals: [Arrivals<'static>; 2],
    /// All pages, uncompressed.
    pub tiles: Tiles,
    /// The map's tiles at which the slots start and end. [`Self::SPARE_SLOTS`] follow them, for copied cells.
    pub slots: [u16; 2],
    /// The top left square of the view in the bottom right corner. The arrivals hold for none beyond it.
    pub last_corner: [u16; 2],
    /// Whether no two rows of squares in a view share a slot, so that each may be at a place of its own.
    pub has_bands: bool,
}

impl Pages {
    /// The tiles of a page.
    pub const TILES: u16 = 4;
    /// The most squares that a screen touches, across and down.
    pub const VIEW: [u16; 2] = [21, 16];
    /// How many different pages a view's copied cells can show.
    pub const SPARE_SLOTS: u16 = 8;
}

/// A page that a square needs.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PageUse {
    /// Counted from 0.
    pub page: u16,
    /// The map's tile at which it must be, plus [`Self::MORE`].
    pub slot: u16,
}

impl PageUse {
    /// Set unless it is the last of its list.
    pub const MORE: u16 = 0x8000;
}

/// For each line of squares, which is a column or a row, the pages that a view may lack when that line enters it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Arrivals<'a> {
    /// Places in `runs`. For each line and each [`Self::CHUNK`] squares along it there are two: for a view that moves
    /// forwards, and for one that moves backwards.
    pub starts: &'a [[u16; 2]],
    /// The lists. Each is in order of [`PageRun::first`], and ends with one that is `u16::MAX`.
    pub runs: &'a [PageRun],
    /// How many of `starts` a line has.
    pub chunks: u16,
}

/// The pages of neighbouring squares, which follow each other both in ROM and in VRAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct PageRun {
    /// The first square's place along its line.
    pub first: u16,
    /// Its squares, of which each has one page.
    pub count: u16,
    /// The first page.
    pub page: u16,
    /// Where that goes, in bytes from the map's first tile.
    pub address: u16,
}

impl PageRun {
    /// The bytes of a page.
    pub const PAGE_BYTES: u16 = Pages::TILES * 32;
}

impl Arrivals<'_> {
    /// The squares of a line that share a start.
    pub const CHUNK: u16 = 8;

    /// Calls `send` with the parts of a line's runs that lie within `squares`.
    #[inline(always)]
    pub fn for_each(&self, line: u16, is_backwards: bool, squares: Range<u16>, mut send: impl FnMut(PageRun)) {
        let chunk = usize::from(line) * usize::from(self.chunks) + usize::from(squares.start / Self::CHUNK);
        let Some(starts) = self.starts.get(chunk) else { return };
        for listed in self.runs.get(starts[usize::from(is_backwards)].into()..).unwrap_or_default() {
            if listed.first >= squares.end {
                break;
            }
            let (mut run, end) = (*listed, listed.first + listed.count);
            if run.first < squares.start {
                if end <= squares.start {
                    continue;
                }
                let skipped = squares.start - run.first;
                (run.first, run.count) = (squares.start, run.count - skipped);
                (run.page, run.address) = (run.page + skipped, run.address + skipped * PageRun::PAGE_BYTES);
            }
            if end > squares.end {
                run.count = squares.end - run.first;
            }
            send(run);
        }
    }
}
