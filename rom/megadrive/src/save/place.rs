//! A run of slots, and the two copies of a save that it holds.

use super::ram::BLOCK;
use super::record::{self, HEADER_SIZE, Record};

pub const SLOTS: u8 = 16;

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct Place {
    pub first: u8,
    pub count: u8,
}

/// What a place holds.
pub struct Copies([Record; 2]);

impl Place {
    pub const fn exists(self) -> bool {
        self.count > 0 && self.first.saturating_add(self.count) <= SLOTS
    }

    /// The number of the slot after its last.
    pub const fn end(self) -> u8 {
        self.first + self.count
    }

    pub const fn overlaps(self, other: Self) -> bool {
        self.first < other.end() && other.first < self.end()
    }

    pub fn contains(self, other: Self) -> bool {
        self.first <= other.first && other.end() <= self.end()
    }

    pub const fn copy_size(self) -> u16 {
        self.count as u16 * BLOCK
    }

    pub const fn capacity(self) -> u16 {
        self.copy_size() - HEADER_SIZE
    }

    pub fn offsets(self) -> [u16; 2] {
        let start = u16::from(self.first) * 2 * BLOCK;
        [start, start + self.copy_size()]
    }

    pub fn other_copy(self, offset: u16) -> u16 {
        let [first, second] = self.offsets();
        if offset == first { second } else { first }
    }

    #[inline(never)]
    pub fn read(self) -> Copies {
        let [first, second] = self.offsets();
        Copies([Record::at(first, self), Record::at(second, self)])
    }

    /// Touches only copies that are marked as its own, so it harms no save that overlaps it.
    #[inline(never)]
    pub fn erase(self) {
        let copies = self.read();
        // The spare goes first, or a power cut could bring back the save before the last.
        let [first, second] = &copies.0;
        let is_first_current = copies.current().is_some_and(|current| current.offset == first.offset);
        for copy in if is_first_current { [second, first] } else { [first, second] } {
            if copy.is_marked() {
                record::unmark(copy.offset);
            }
        }
    }
}

impl Copies {
    /// The newer of the intact copies, whatever its name.
    pub fn current(&self) -> Option<&Record> {
        self.current_trusting(None)
    }

    /// The same, given the checksum of a copy that need not be checked again.
    #[inline(never)]
    pub fn current_trusting(&self, trusted: Option<u32>) -> Option<&Record> {
        let [first, second] = &self.0;
        let (newer, older) = if second.is_newer_than(first) { (second, first) } else { (first, second) };
        let counts = |copy: &Record| copy.is_marked() && (trusted == Some(copy.checksum()) || copy.is_intact());
        if counts(newer) { Some(newer) } else { Some(older).filter(|older| counts(older)) }
    }

    /// Whether both copies have the mark of `SAV2`. A save gets that far only on a chip that has room for it, and once
    /// its earlier places are erased, so neither needs checking again.
    pub fn are_settled(&self) -> bool {
        self.0[0].is_sav2() && self.0[1].is_sav2()
    }
}
