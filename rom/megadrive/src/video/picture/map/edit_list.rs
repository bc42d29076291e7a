//! The cells that a game has changed, which a view keeps in order so that finding some hardly slows with their number.

use super::layer::Layer;

/// A cell that the game has changed.
#[derive(Clone, Copy, Debug)]
pub struct Edit {
    pub place: Place,
    pub word: u16,
    pub layer: u8,
}

/// A column and a row, counted from the corner of a layer's margin. Places are in order of column, and then of row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(u32);

impl Place {
    #[inline(always)]
    pub fn new(column: u16, row: u16) -> Self {
        Self(u32::from(column) << 16 | u32::from(row))
    }
}

impl Edit {
    #[inline(always)]
    pub fn column(&self) -> u16 {
        (self.place.0 >> 16) as u16
    }

    #[inline(always)]
    pub fn row(&self) -> u16 {
        self.place.0 as u16
    }
}

const SIZE: u16 = size_of::<Edit>() as u16;
const _: () = assert!(SIZE.is_power_of_two());

/// As many as would fill work RAM.
pub const MOST_EDITS: usize = (u16::MAX / SIZE) as usize;

/// The rows in which a layer has had edits, counted modulo 256. Most rows need no search, thanks to this.
#[derive(Clone, Copy, Debug)]
pub struct EditedRows([u8; 32]);

impl EditedRows {
    pub const NONE: Self = Self([0; 32]);

    #[inline(always)]
    pub fn insert(&mut self, row: u16) {
        self.0[usize::from(row as u8 / 8)] |= 1 << (row % 8);
    }

    #[inline(always)]
    pub fn may_have(&self, row: u16) -> bool {
        self.0[usize::from(row as u8 / 8)] & 1 << (row % 8) != 0
    }
}

/// The edits before a place, and the rest.
#[inline(always)]
pub fn split_at(edits: &[Edit], place: Place) -> (&[Edit], &[Edit]) {
    /// A binary search that counts in bytes, which takes half as long as `partition_point`.
    #[inline(never)]
    unsafe fn search(mut first: *const Edit, mut bytes: u16, place: Place) -> *const Edit {
        // SAFETY: there are edits in so many `bytes` from `first`, and `half` is a whole number of them.
        unsafe {
            while bytes > SIZE {
                let half = (bytes / 2) & !(SIZE - 1);
                let middle = first.byte_offset((half as i16).into());
                if (*middle).place < place {
                    first = middle;
                }
                bytes -= half;
            }
            if bytes != 0 && (*first).place < place { first.add(1) } else { first }
        }
    }
    // SAFETY: a view has at most `MOST_EDITS`, and the search ends within them.
    unsafe {
        let found = search(edits.as_ptr(), edits.len() as u16 * SIZE, place);
        edits.split_at_unchecked(found.offset_from_unsigned(edits.as_ptr()))
    }
}

/// A layer's edit at a place and its index, or else the index at which such an edit belongs.
#[inline(always)]
pub fn find(edits: &[Edit], layer: u8, place: Place) -> Result<(usize, &Edit), usize> {
    let (before, rest) = split_at(edits, place);
    let here = rest.iter().take_while(|edit| edit.place == place);
    (before.len()..).zip(here).find(|(_, edit)| edit.layer == layer).ok_or(before.len())
}

impl Layer {
    /// Its edits in `count` columns of `cells`, from the column `first`.
    #[inline(always)]
    pub fn edits_among<'a>(
        &self,
        edits: &'a [Edit],
        first: u16,
        count: u16,
    ) -> impl Iterator<Item = &'a Edit> + use<'a> {
        let (index, among) = (self.index, move |edit: &&Edit| edit.column() - first < count);
        split_at(edits, Place::new(first, 0)).1.iter().take_while(among).filter(move |edit| edit.layer == index)
    }
}
