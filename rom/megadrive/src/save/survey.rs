//! A look over the whole of save RAM, which a slot needs until its save has settled.

use super::Error;
use super::list::List;
use super::place::Place;
use super::ram::{self, BLOCK, BLOCKS, Long};
use super::record::{self, HEADER_SIZE, Record};
use crate::hw::read_save_ram;

/// The first four bytes of every block.
pub struct Survey([Long; BLOCKS]);

impl Survey {
    pub fn new() -> Self {
        let mut survey = Self([[0; 2]; BLOCKS]);
        read_save_ram(0, BLOCK, &mut survey.0);
        survey
    }

    /// The current copy of every place that is `wanted`.
    #[inline(never)]
    pub fn saves(&self, wanted: &dyn Fn(Place) -> bool) -> Found {
        let (mut found, mut offset) = (Found::new(), 0);
        for &head in &self.0 {
            if let Some(place) = record::claimed_place(offset, head)
                && wanted(place)
            {
                add_if_current(&mut found, place, offset);
            }
            offset += BLOCK;
        }
        found
    }

    /// Checks that the chip reaches to the end of `place`. A smaller chip repeats, so writing there would overwrite
    /// the first slots.
    pub fn check_size(&self, place: Place) -> Result<(), Error> {
        // The size in blocks of the largest chip that is too small.
        let mut size = 1;
        while size < place.end() {
            size *= 2;
        }
        if self.repeats_after(size) { self.probe(size) } else { Ok(()) }
    }

    #[inline(never)]
    fn repeats_after(&self, blocks: u8) -> bool {
        self.0.iter().zip(self.0.iter().skip(blocks.into())).all(|(low, high)| low == high)
    }

    /// Tells a chip that repeats after `size` blocks from one whose contents do, by a write to a block that no save needs.
    fn probe(&self, size: u8) -> Result<(), Error> {
        let mut smallest = size;
        while smallest > 1 && self.repeats_after(smallest / 2) {
            smallest /= 2;
        }
        // Blocks that may be one and the same count as one.
        let mut used = 0u16;
        for &(offset, place) in self.saves(&|_| true).0.iter() {
            let last = (offset + HEADER_SIZE + Record::at(offset, place).body_size() - 1) / BLOCK;
            (offset / BLOCK..=last).for_each(|block| used |= 1 << (block & u16::from(smallest - 1)));
        }
        let block = (0..smallest).find(|block| used >> block & 1 == 0).ok_or(Error::SaveRamTooSmall)?;

        let (offset, head) = (u16::from(block) * BLOCK, self.0[usize::from(block) % BLOCKS]);
        let probe = [0, !head[1]];
        let is_seen = [ram::write_long(offset, probe), ram::read(offset + u16::from(size) * BLOCK) == [probe]];
        ram::write_long(offset, head);
        match is_seen {
            [false, _] => Err(Error::NoSaveRam),
            [true, true] => Err(Error::SaveRamTooSmall),
            [true, false] => Ok(()),
        }
    }
}

/// Intact copies, lowest first. Only their offsets and places are kept, to spare the stack.
pub struct Found(List<(u16, Place), BLOCKS>);

impl Found {
    fn new() -> Self {
        Self(List::new())
    }

    pub fn iter(&self) -> impl Iterator<Item = Record> {
        self.0.iter().map(|&(offset, place)| Record::at(offset, place))
    }
}

#[inline(never)]
fn add_if_current(found: &mut Found, place: Place, offset: u16) {
    if place.offsets().contains(&offset) && place.read().current().is_some_and(|current| current.offset == offset) {
        // There is room for every block.
        found.0.push((offset, place));
    }
}
