//! How far an edge can go before it meets a wall. All that is off the map is wall.
//!
//! A step spends most of its time here, so these are small functions that keep to few registers.

use mega_formats::Terrain;
use megadrive_math::__private::Edges;

use super::Walls;
use crate::bits::LOWEST;

/// The walls of one storey.
#[derive(Clone, Copy)]
pub(crate) struct Storey<'a> {
    walls: &'a Walls<'a>,
    /// The first of as many as the map has.
    rows: *const u32,
}

/// The bits from one up.
static FROM: [u16; 16] = {
    let (mut table, mut bit) = ([0; 16], 0);
    while bit < 16 {
        table[bit] = u16::MAX << bit;
        bit += 1;
    }
    table
};

impl Walls<'_> {
    #[inline(always)]
    pub fn storey(&self, number: u8) -> Option<Storey<'_>> {
        (u16::from(number) < self.storey_count).then(|| {
            // SAFETY: there are so many storeys.
            let rows = unsafe { *self.storeys.add(number.into()) };
            Storey { walls: self, rows: rows.as_ptr() }
        })
    }

    /// The block that holds a column of pixels, in a row that starts at 0.
    #[inline(always)]
    pub(super) fn column(&self, x: u16) -> *const u16 {
        self.blocks.wrapping_byte_offset((x >> 3 & !1) as i16 as isize)
    }
}

impl<'a> Storey<'a> {
    #[inline(always)]
    pub fn has_one_way_slopes(self) -> bool {
        self.walls.has_one_way_slopes
    }

    /// Where the row of blocks that holds a row of pixels starts.
    #[inline(always)]
    fn row(self, y: u16) -> *const u32 {
        self.rows.wrapping_byte_offset((y >> 2 & !3) as i16 as isize)
    }

    /// The entries of the block that holds a pixel, unless that is empty.
    ///
    /// # Safety
    /// `number` must be that of the packed block there.
    #[inline(always)]
    unsafe fn block(self, number: u16, x: u16, y: u16) -> Option<*const [u16; 16]> {
        if self.walls.may_be_changed() {
            core::hint::cold_path();
            if let Some(lanes) = self.changed_block(x, y) {
                return Some(lanes);
            }
        }
        // SAFETY: there is a storey only while there is a terrain, and that vouches for its tables.
        (number != 0).then(|| unsafe { self.walls.lanes.add(number.into()) })
    }

    #[inline(never)]
    fn changed_block(self, x: u16, y: u16) -> Option<*const [u16; 16]> {
        Some(self.walls.changes.as_ref()?.lanes(x, y, self.rows.addr())?.as_ptr())
    }

    /// Whether any of some pixels is wall, with or without one-way platforms.
    #[inline(never)]
    pub fn holds(self, lands: bool, Edges { left, top, right, bottom }: Edges) -> bool {
        let rows = bottom.wrapping_sub(top).wrapping_add(1);
        self.down(lands, top, rows, left, right) < rows
    }

    /// The first row from `top` to `bottom` in which a column is solid, or else some row below those.
    #[inline(always)]
    pub fn first_wall(self, x: i16, top: i16, bottom: i16) -> i16 {
        let (x, mut y, size) = (x as u16, top as u16, self.walls.size);
        if x >= size.x as u16 {
            return top;
        }
        while y < size.y as u16 {
            // SAFETY: the pixel is on the map.
            if let Some(block) = unsafe { self.block(*self.walls.column(x).byte_add(*self.row(y) as usize), x, y) } {
                // SAFETY: a block has three entries.
                let word = unsafe { (*block.add(Terrain::COLUMNS.into()))[usize::from(x & 15)] };
                let word = word & FROM[usize::from(y & 15)];
                if word != 0 {
                    let bit = if word as u8 != 0 {
                        LOWEST[usize::from(word as u8)]
                    } else {
                        LOWEST[usize::from(word >> 8)] + 8
                    };
                    return (y & !15 | u16::from(bit)) as i16;
                }
            }
            y = (y | 15) + 1;
            if y as i16 > bottom {
                break;
            }
        }
        y as i16
    }

    /// How many of `count` columns, from `first` to the right or else the left, have no wall from row `top` to `bottom`.
    /// The count must be at least one.
    #[inline(always)]
    pub fn across(self, goes_right: bool, first: i16, count: i16, top: i16, bottom: i16) -> i16 {
        if goes_right {
            self.sweep::<{ Terrain::COLUMNS }, true>(first, count, top, bottom)
        } else {
            self.sweep::<{ Terrain::COLUMNS }, false>(first, count, top, bottom)
        }
    }

    /// The same for rows, downwards, with or without one-way platforms.
    #[inline(always)]
    pub fn down(self, lands: bool, first: i16, count: i16, left: i16, right: i16) -> i16 {
        if lands {
            self.sweep::<{ Terrain::FLOORS }, true>(first, count, left, right)
        } else {
            self.sweep::<{ Terrain::ROWS }, true>(first, count, left, right)
        }
    }

    /// The same upwards.
    #[inline(always)]
    pub fn up(self, first: i16, count: i16, left: i16, right: i16) -> i16 {
        self.sweep::<{ Terrain::ROWS }, false>(first, count, left, right)
    }

    /// Sweeps the pixels from `low` to `high` over up to `count` lanes, and returns how many are free.
    #[inline(always)]
    fn sweep<const ENTRY: u16, const FORWARD: bool>(self, first: i16, count: i16, low: i16, high: i16) -> i16 {
        let [first, count, low, high] = [first as u16, count as u16, low as u16, high as u16];
        if count <= lanes_left::<FORWARD>(first) {
            self.sweep_blocks::<ENTRY, FORWARD>(first, count, low, high) as i16
        } else {
            self.sweep_on::<ENTRY, FORWARD>(first, count, low, high) as i16
        }
    }

    /// [`Self::sweep`] over the ends of blocks.
    #[inline(never)]
    fn sweep_on<const ENTRY: u16, const FORWARD: bool>(self, mut at: u16, count: u16, low: u16, high: u16) -> u16 {
        let mut left = count;
        loop {
            let most = lanes_left::<FORWARD>(at).min(left);
            let free = self.sweep_blocks::<ENTRY, FORWARD>(at, most, low, high);
            left -= free;
            if left == 0 || free != most {
                return count - left;
            }
            at = if FORWARD { at + free } else { at.wrapping_sub(free) };
        }
    }

    /// [`Self::sweep`] over lanes that are all in one line of blocks.
    #[inline(never)]
    fn sweep_blocks<const ENTRY: u16, const FORWARD: bool>(self, at: u16, mut free: u16, low: u16, high: u16) -> u16 {
        let (size, is_across) = (self.walls.size, ENTRY == Terrain::COLUMNS);
        let (length, breadth) = if is_across { (size.x, size.y) } else { (size.y, size.x) };
        if at >= length as u16 || high >= breadth as u16 || low > high {
            return 0;
        }
        let pixel = |aside: u16| if is_across { (at, aside) } else { (aside, at) };
        let (mut column, mut row, mut first) = (self.walls.column(pixel(low).0), self.row(pixel(low).1), low);
        // SAFETY: `at`, `low` and `high` are on the map. A block has three entries, and `free` keeps to one.
        unsafe {
            if !is_across {
                column = column.byte_add(*row as usize);
            }
            while first <= high {
                let number = if is_across { *column.byte_add(*row as usize) } else { *column };
                if let Some(block) = self.block(number, pixel(first).0, pixel(first).1) {
                    core::hint::cold_path();
                    let mut bits = FROM[usize::from(first & 15)];
                    if first | 15 > high {
                        bits &= !FROM[usize::from(high.wrapping_add(1) & 15)];
                    }
                    free = free_lanes::<FORWARD>(&*block.add(ENTRY.into()), at, free, bits);
                }
                first = (first | 15) + 1;
                if is_across { row = row.add(1) } else { column = column.add(1) }
            }
        }
        free
    }
}

/// How many of `most` lanes, from one on, have none of the bits.
///
/// # Safety
/// There must be that many [left](lanes_left).
#[inline(always)]
unsafe fn free_lanes<const FORWARD: bool>(lanes: &[u16; 16], at: u16, most: u16, bits: u16) -> u16 {
    let mut lane = lanes.as_ptr().wrapping_add(usize::from(at & 15));
    for free in 0..most {
        // SAFETY: the caller says so.
        if unsafe { *lane } & bits != 0 {
            return free;
        }
        lane = lane.wrapping_offset(if FORWARD { 1 } else { -1 });
    }
    most
}

/// The lanes from one to the end of its block.
#[inline(always)]
fn lanes_left<const FORWARD: bool>(at: u16) -> u16 {
    if FORWARD { 16 - (at & 15) } else { (at & 15) + 1 }
}
