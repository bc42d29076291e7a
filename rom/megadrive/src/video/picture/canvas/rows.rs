//! A run of a column's pixel rows.

use core::ops::Range;

/// The top is kept inverted, so that all zeros is no rows, and a union is the greater of each field.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(2))]
pub struct Rows {
    inverted_top: u8,
    bottom: u8,
}

impl Rows {
    pub const NONE: Self = Self { inverted_top: 0, bottom: 0 };

    /// `top` is less than `bottom`, which is at most 240 and not included.
    #[inline(always)]
    pub const fn new(top: i16, bottom: i16) -> Self {
        Self { inverted_top: !(top as u8), bottom: bottom as u8 }
    }

    pub const fn is_empty(self) -> bool {
        self.bottom == 0
    }

    #[inline(always)]
    pub fn include(&mut self, other: Self) {
        if other.inverted_top > self.inverted_top {
            self.inverted_top = other.inverted_top;
        }
        if other.bottom > self.bottom {
            self.bottom = other.bottom;
        }
    }

    #[inline(always)]
    pub fn union(mut self, other: Self) -> Self {
        self.include(other);
        self
    }

    #[inline(always)]
    pub fn take(&mut self) -> Self {
        core::mem::replace(self, Self::NONE)
    }

    /// It must not be empty.
    #[inline(always)]
    pub fn range(self) -> Range<u16> {
        (!self.inverted_top).into()..self.bottom.into()
    }

    /// It must not be empty.
    #[inline(always)]
    pub fn count(self) -> u16 {
        (self.bottom - !self.inverted_top).into()
    }

    /// From the first row of a column that is not `blank` to the last. All rows but these must be, and these not empty.
    #[inline(always)]
    pub fn trimmed(self, column: &[[u32; 8]], blank: u32) -> Self {
        let tiles = self.tiles();
        let (mut top, mut bottom) = (tiles.start as i16 * 8, tiles.end as i16 * 8);
        let tiles = &column[tiles];
        // The search of one tile has a fixed length, and so is unrolled.
        'found: {
            for tile in tiles {
                if let Some(row) = tile.iter().position(|&row| row != blank) {
                    top += row as i16;
                    break 'found;
                }
                top += 8;
            }
            return Self::NONE;
        }
        for tile in tiles.iter().rev() {
            if let Some(row) = tile.iter().rev().position(|&row| row != blank) {
                bottom -= row as i16;
                break;
            }
            bottom -= 8;
        }
        Self::new(top, bottom)
    }

    /// The tiles that they lie in. It must not be empty.
    #[inline(always)]
    pub fn tiles(self) -> Range<usize> {
        usize::from(!self.inverted_top / 8)..usize::from(self.bottom.div_ceil(8))
    }
}
