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

    #[inline(always)]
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

    /// Without the rows at either end in which the column is `blank`. It must not be empty.
    #[inline(always)]
    pub fn trimmed(self, column: &[u32], blank: u32) -> Self {
        let Range { start, end } = self.range();
        let mut rows = &column[start.into()..end.into()];
        let are_blank = |[a, b, c, d]: [u32; 4]| a == blank && b == blank && c == blank && d == blank;
        while let Some((&four, rest)) = rows.split_first_chunk()
            && are_blank(four)
        {
            rows = rest;
        }
        while let [first, rest @ ..] = rows
            && *first == blank
        {
            rows = rest;
        }
        if rows.is_empty() {
            return Self::NONE;
        }
        let top = end as i16 - rows.len() as i16;
        while let Some((rest, &four)) = rows.split_last_chunk()
            && are_blank(four)
        {
            rows = rest;
        }
        while let [rest @ .., last] = rows
            && *last == blank
        {
            rows = rest;
        }
        Self::new(top, top + rows.len() as i16)
    }

    /// The tiles that they lie in. It must not be empty.
    #[inline(always)]
    pub fn tiles(self) -> Range<usize> {
        usize::from(!self.inverted_top / 8)..usize::from(self.bottom.div_ceil(8))
    }
}
