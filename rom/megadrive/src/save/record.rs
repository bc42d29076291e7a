//! One copy of a save, in either format. `docs/internals/save-format.md` has the layouts, which every later release
//! must read.

use super::checksum::{Crc, Fletcher};
use super::place::Place;
use super::ram::{self, Long};
use super::slot::Claim;
use crate::hw::write_save_ram;

pub const HEADER_SIZE: u16 = 20;

const SAV1_MARK: Long = [u16::from_ne_bytes(*b"SA"), u16::from_ne_bytes(*b"V1")];
const SAV1_PLACE_AT: u16 = 12;
/// The top four bits of a `SAV2` copy.
const SAV2_MARK: u16 = 0xB;
const LENGTH_BITS: u16 = 14;
const TABLE_FORM: u16 = 1;
const DIGEST_FORM: u16 = 2;

/// What a copy says of the type that it was stored from.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// A `SAV1` copy says nothing.
    Sav1,
    /// A table of this size follows its contents.
    Table { size: u16 },
    /// A digest stands for the table, which did not fit.
    Digest([u16; 3]),
    /// A later release wrote it.
    Unknown,
}

/// The header of a copy, which may be damaged.
#[derive(Clone, Copy)]
pub struct Record {
    pub offset: u16,
    pub place: Place,
    header: [Long; 5],
}

/// The place that a `SAV2` copy with this first long belongs to.
#[inline(always)]
pub fn sav2_place(head: Long) -> Option<Place> {
    let word = u16::from_be(head[0]);
    (word >> 12 == SAV2_MARK).then_some(Place { first: (word as u8) >> 4, count: (word as u8 & 15) + 1 })
}

fn sav2_mark(place: Place, sequence: u16) -> u16 {
    SAV2_MARK << 12 | (sequence & 15) << 8 | u16::from(place.first << 4 | (place.count - 1))
}

fn sav1_place(word: u16) -> Place {
    let [first, count] = word.to_ne_bytes();
    Place { first, count }
}

/// The place that the copy at `offset`, whose first long is `head`, says that it belongs to.
#[inline(always)]
pub fn claimed_place(offset: u16, head: Long) -> Option<Place> {
    if head == SAV1_MARK {
        return Some(sav1_place(ram::read::<1>(offset + SAV1_PLACE_AT)[0][1])).filter(|place| place.exists());
    }
    sav2_place(head).filter(|place| place.exists())
}

/// Makes the copy at `offset` no longer count.
pub fn unmark(offset: u16) {
    ram::write_long(offset, [0; 2]);
}

/// Marks the copy at `offset` as belonging to `place`, with a length that no save has.
pub fn mark_vacant(offset: u16, place: Place) {
    ram::write_long(offset, [sav2_mark(place, 0).to_be(), u16::MAX]);
}

impl Record {
    /// Whatever lies where a copy of `place` would.
    #[inline(always)]
    pub fn at(offset: u16, place: Place) -> Self {
        Self { offset, place, header: ram::read(offset) }
    }

    /// The header of a new copy that replaces `previous`, and whose `body` has this length, form and checksum.
    pub fn new(offset: u16, save: &Claim, previous: Option<&Self>, body: (u16, Form, Fletcher)) -> Self {
        let (length, form, mut sum) = body;
        let (form, description) = match form {
            Form::Table { size } => (TABLE_FORM, [(save.shape >> 16) as u16, save.shape as u16, size]),
            Form::Digest(digest) => (DIGEST_FORM, digest),
            Form::Sav1 | Form::Unknown => unreachable!(),
        };
        let sequence = previous.map_or(0, |record| record.sequence().wrapping_add(1));
        let long = |high: u16, low: u16| [high.to_be(), low.to_be()];
        let mut header = [
            long(sav2_mark(save.place, sequence), form << LENGTH_BITS | length),
            long((save.name >> 16) as u16, save.name as u16),
            long(save.version, description[0]),
            long(description[1], description[2]),
            [0; 2],
        ];
        sum.add(&header[..4]);
        let sum = sum.value();
        header[4] = long((sum >> 16) as u16, sum as u16);
        Self { offset, place: save.place, header }
    }

    #[inline(always)]
    fn word(&self, index: usize) -> u16 {
        u16::from_be(self.header.as_flattened()[index])
    }

    #[inline(always)]
    fn long(&self, index: usize) -> u32 {
        u32::from(self.word(index)) << 16 | u32::from(self.word(index + 1))
    }

    fn is_sav1(&self) -> bool {
        self.header[0] == SAV1_MARK
    }

    /// Whether it has the mark of `SAV2` and of its place. It may be vacant.
    pub fn is_sav2(&self) -> bool {
        sav2_place(self.header[0]) == Some(self.place)
    }

    pub fn name(&self) -> u32 {
        self.long(2)
    }

    pub fn version(&self) -> u16 {
        self.word(4)
    }

    pub fn checksum(&self) -> u32 {
        self.long(8)
    }

    /// The size of its contents.
    pub fn length(&self) -> u16 {
        if self.is_sav1() { self.word(5) } else { self.word(1) & ((1 << LENGTH_BITS) - 1) }
    }

    fn sequence(&self) -> u16 {
        if self.is_sav1() { self.word(6) } else { self.word(0) >> 8 }
    }

    pub fn form(&self) -> Form {
        match self.word(1) >> LENGTH_BITS {
            _ if self.is_sav1() => Form::Sav1,
            TABLE_FORM => Form::Table { size: self.word(7) },
            DIGEST_FORM => Form::Digest([5, 6, 7].map(|index| self.word(index))),
            _ => Form::Unknown,
        }
    }

    /// Whether it was stored from a type with this very [shape](super::description::shape).
    pub fn has_shape(&self, shape: u32) -> bool {
        shape != 0 && self.long(5) == shape && matches!(self.form(), Form::Table { .. })
    }

    /// The size of its contents and of its table.
    pub fn body_size(&self) -> u16 {
        let has_table = !self.is_sav1() && self.word(1) >> LENGTH_BITS == TABLE_FORM;
        self.length().saturating_add(if has_table { self.word(7) } else { 0 })
    }

    /// Whether it is marked as a copy of its place, and fits there.
    #[inline(never)]
    pub fn is_marked(&self) -> bool {
        let belongs = if self.is_sav1() { sav1_place(self.header[3][1]) == self.place } else { self.is_sav2() };
        belongs && self.body_size() <= self.place.capacity()
    }

    /// For two marked copies of one place.
    pub fn is_newer_than(&self, other: &Self) -> bool {
        let lead = self.sequence().wrapping_sub(other.sequence());
        match (self.is_sav1(), other.is_sav1()) {
            (true, true) => lead.cast_signed() > 0,
            (false, false) => (1..8).contains(&(lead & 15)),
            (_, is_other_sav1) => is_other_sav1,
        }
    }

    /// For a marked copy.
    #[inline(never)]
    pub fn is_intact(&self) -> bool {
        let (mut crc, mut sum, is_sav1) = (Crc::EMPTY, Fletcher::EMPTY, self.is_sav1());
        ram::for_each_chunk(self.offset + HEADER_SIZE, self.body_size(), |_, chunk| match is_sav1 {
            true => crc = crc.with(ram::bytes_of(chunk)),
            false => sum.add(chunk),
        });
        if is_sav1 {
            return crc.with(ram::bytes_of(&self.header[1..4])).value() == self.checksum();
        }
        sum.add(&self.header[..4]);
        sum.value() == self.checksum()
    }

    /// Writes the header over an unmarked copy whose body is there, the mark last. Returns whether it reads back.
    #[inline(never)]
    pub fn commit(&self) -> bool {
        write_save_ram(self.offset + 4, &self.header[1..]) && ram::write_long(self.offset, self.header[0])
    }

    /// Repeats this copy over the other one of its place, and returns that unless it does not read back.
    pub fn duplicate(&self) -> Option<Self> {
        let twin = Self { offset: self.place.other_copy(self.offset), ..*self };
        unmark(twin.offset);
        ram::for_each_chunk(self.offset + HEADER_SIZE, self.body_size(), |offset, chunk| {
            write_save_ram(offset - self.offset + twin.offset, chunk);
        });
        (twin.commit() && twin.is_intact()).then_some(twin)
    }
}
