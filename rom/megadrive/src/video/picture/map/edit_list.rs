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
    // SAFETY: the count is of these edits.
    unsafe { edits.split_at_unchecked(count_before(edits, place).into()) }
}

/// A binary search that counts in bytes, which takes half as long as `partition_point`.
#[inline(never)]
fn count_before(edits: &[Edit], place: Place) -> u16 {
    let (mut next, mut bytes) = (edits.as_ptr(), edits.len() as u16 * SIZE);
    if bytes == 0 {
        return 0;
    }
    // SAFETY: a view has at most `MOST_EDITS`. Some fill the `bytes` from `next`, and `half` is a whole number of them.
    unsafe {
        while bytes > SIZE {
            let half = (bytes / 2) & !(SIZE - 1);
            let middle = next.byte_offset((half as i16).into());
            if (*middle).place < place {
                next = middle;
            }
            bytes -= half;
        }
        next.byte_offset_from_unsigned(edits.as_ptr()) as u16 / SIZE + u16::from((*next).place < place)
    }
}

/// The index of a layer's edit at a place, or else where such an edit belongs.
#[inline(always)]
pub fn find(edits: &[Edit], layer: u8, place: Place) -> Result<usize, usize> {
    // Players mostly go right, and so do a game's loops.
    if edits.last().is_none_or(|last| last.place < place) {
        return Err(edits.len());
    }
    let (before, rest) = split_at(edits, place);
    let is_it = |index: usize| rest.get(index).is_some_and(|edit| edit.place == place && edit.layer == layer);
    // A map has at most two layers.
    (0..2).find(|&index| is_it(index)).map(|index| before.len() + index).ok_or(before.len())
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
