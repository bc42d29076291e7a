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
}

impl<'a> Storey<'a> {
    #[inline(always)]
    pub fn has_one_way_slopes(self) -> bool {
        self.walls.has_one_way_slopes
    }

    /// The entries of the block that holds a pixel, unless that is empty.
    ///
    /// # Safety
    /// The pixel must be in a block of the map.
    #[inline(always)]
    unsafe fn block(self, x: u16, y: u16) -> Option<*const [u16; 16]> {
        if let Some(changes) = &self.walls.changes {
            core::hint::cold_path();
            if let Some(lanes) = changes.lanes(x, y, self.rows.addr()) {
                return Some(lanes.as_ptr());
            }
        }
        // SAFETY: there is a storey only while there is a terrain, and that vouches for its tables.
        unsafe {
            let start = *self.rows.byte_offset((y >> 2 & !3) as i16 as isize);
            let column = self.walls.blocks.byte_offset((x >> 3 & !1) as i16 as isize);
            let number = *column.byte_add(start as usize);
            (number != 0).then(|| self.walls.lanes.add(number.into()))
        }
    }

    /// Whether all the blocks that hold some pixels are empty. Where they are, nothing else need be looked at.
    #[inline(always)]
    pub fn is_open(self, Edges { left, top, right, bottom }: Edges) -> bool {
        let (size, mut y) = (self.walls.size, bottom | 15);
        if left | top < 0 || right as u16 >= size.x as u16 || bottom as u16 >= size.y as u16 {
            return false;
        }
        loop {
            let mut x = right | 15;
            loop {
                // SAFETY: the pixel is in a block of the map.
                if unsafe { self.block(x as u16, y as u16) }.is_some() {
                    return false;
                }
                x -= 16;
                if x < left {
                    break;
                }
            }
            y -= 16;
            if y < top {
                return true;
            }
        }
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
            if let Some(block) = unsafe { self.block(x, y) } {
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

    /// How many of `count` columns, from `first` on, have no wall from row `top` to `bottom`. A negative count goes
    /// left, and so does the result.
    #[inline(always)]
    pub fn across(self, first: i16, count: i16, top: i16, bottom: i16) -> i16 {
        if count < 0 {
            -self.sweep::<{ Terrain::COLUMNS }, false>(first, -count, top, bottom)
        } else {
            self.sweep::<{ Terrain::COLUMNS }, true>(first, count, top, bottom)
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

    /// The same upwards, with a positive count.
    #[inline(always)]
    pub fn up(self, first: i16, count: i16, left: i16, right: i16) -> i16 {
        self.sweep::<{ Terrain::ROWS }, false>(first, count, left, right)
    }

    /// Sweeps the pixels from `low` to `high` over up to `count` lanes, which must be at least one.
    #[inline(always)]
    fn sweep<const ENTRY: u16, const FORWARD: bool>(self, first: i16, count: i16, low: i16, high: i16) -> i16 {
        if (high.wrapping_sub(low & !15) as u16) < 32 {
            let free = self.sweep_blocks::<ENTRY, FORWARD>(first as u16, low as u16, high as u16, count as u16) as i16;
            if free >= count {
                return count;
            }
            // Unless it has come to the end of the blocks, it has met a wall.
            if (if FORWARD { first.wrapping_add(free) } else { !first.wrapping_sub(free) }) & 15 != 0 || free == 0 {
                return free;
            }
            return free
                + self.sweep_on::<ENTRY, FORWARD>(
                    if FORWARD { first + free } else { first - free },
                    count - free,
                    low,
                    high,
                );
        }
        self.sweep_on::<ENTRY, FORWARD>(first, count, low, high)
    }

    /// [`Self::sweep`] over any number of blocks.
    #[inline(never)]
    fn sweep_on<const ENTRY: u16, const FORWARD: bool>(
        self,
        first: i16,
        mut count: i16,
        mut low: i16,
        high: i16,
    ) -> i16 {
        loop {
            let (end, mut done) = ((low & !15).saturating_add(31).min(high), 0);
            while done < count {
                let at = if FORWARD { first.wrapping_add(done) } else { first.wrapping_sub(done) } as u16;
                let free = self.sweep_blocks::<ENTRY, FORWARD>(at, low as u16, end as u16, (count - done) as u16);
                done += free as i16;
                if free < lanes_left::<FORWARD>(at) {
                    break;
                }
            }
            count = count.min(done);
            if count <= 0 || end == high {
                return count;
            }
            low = end + 1;
        }
    }

    /// Sweeps pixels that lie in at most two blocks, as far as those go, and over at most `count` lanes.
    #[inline(never)]
    fn sweep_blocks<const ENTRY: u16, const FORWARD: bool>(self, at: u16, low: u16, high: u16, count: u16) -> u16 {
        let (size, is_across) = (self.walls.size, ENTRY == Terrain::COLUMNS);
        let (length, breadth) = if is_across { (size.x, size.y) } else { (size.y, size.x) };
        if at >= length as u16 || high >= breadth as u16 || low > high {
            return 0;
        }
        let pixel = |aside: u16| if is_across { (at, aside) } else { (aside, at) };
        let (mut free, mut bits) = (lanes_left::<FORWARD>(at).min(count), FROM[usize::from(low & 15)]);
        // SAFETY: `at`, `low` and `high` are on the map. A block has three entries, and `free` keeps to one.
        unsafe {
            if (low ^ high) >= 16 {
                if let Some(block) = self.block(pixel(low).0, pixel(low).1) {
                    free = free_lanes::<FORWARD>(&*block.add(ENTRY.into()), at, free, bits);
                }
                bits = u16::MAX;
            }
            if let Some(block) = self.block(pixel(high).0, pixel(high).1) {
                bits &= !(FROM[usize::from(high & 15)] << 1);
                free = free_lanes::<FORWARD>(&*block.add(ENTRY.into()), at, free, bits);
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
