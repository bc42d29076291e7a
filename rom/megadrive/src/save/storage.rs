//! Finding, storing and erasing a slot's save, in the order of writes that survives a power cut.

use core::cell::{Cell, RefCell};

use super::place::{Place, SLOTS};
use super::record::{self, HEADER_SIZE, Record};
use super::slot::Claims;
use super::survey::{Found, Survey};
use super::{Error, Writer};
use crate::global::global;

/// Stands for a type, by the address of its name. One type at two addresses would only cost a second reading.
#[derive(Clone, Copy, PartialEq)]
pub struct TypeKey(usize);

impl TypeKey {
    pub fn of<T>() -> Self {
        Self(core::any::type_name::<T>().as_ptr().addr())
    }
}

/// Why a store has not been made.
pub enum Refusal {
    Failed(Error),
    /// It would replace this copy, and only reading the copy can tell whether it may.
    Unread(Record),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

global! {
    /// The names and places that the game has used since power-on, by which its saves are told from another game's.
    static IN_USE: RefCell<heapless::Vec<u32, { SLOTS as usize }>> = RefCell::new(heapless::Vec::new());
}

global! {
    /// The checksum of the copy that was last loaded or stored, which is thus intact, and a type that can read it.
    pub static READABLE: Cell<Option<(u32, TypeKey)>> = Cell::new(None);
}

fn key(name: u32, place: Place) -> u32 {
    name ^ u32::from(u16::from_be_bytes([place.first, place.count]))
}

pub fn note_readable(record: &Record, reader: TypeKey) {
    READABLE.get().set(Some((record.checksum(), reader)));
}

impl Claims {
    #[inline(never)]
    fn note_use(self) {
        let (key, in_use) = (key(self.own.name, self.own.place), &mut *IN_USE.get().borrow_mut());
        if in_use.iter().all(|&used| used != key) {
            // Only slots that overlap can number more.
            let _ = in_use.push(key);
        }
    }

    fn is_mine(self, record: &Record) -> bool {
        record.name() == self.own.name
    }

    fn was_moved_from(self, place: Place) -> bool {
        self.former.is_some_and(|former| former.place == place)
    }

    /// The saves of other places that overlap this slot, or that it has moved from.
    fn neighbors(self, survey: &Survey) -> Found {
        let own = self.own.place;
        survey.saves(&|place| place != own && (place.overlaps(own) || self.was_moved_from(place)))
    }

    /// If a neighbour may be this save as an earlier release kept it, how likely that is.
    fn kinship(self, neighbor: &Record) -> Option<u8> {
        match neighbor.place {
            _ if !self.is_mine(neighbor) => None,
            place if self.was_moved_from(place) => Some(2),
            place if place.first == self.own.place.first => Some(1),
            place => self.own.place.contains(place).then_some(0),
        }
    }

    /// The save from before this slot was resized or moved.
    #[inline(never)]
    fn predecessor(self, neighbors: &Found) -> Option<Record> {
        let ranked = neighbors.iter().filter_map(|record| Some((self.kinship(&record)?, record)));
        ranked.max_by_key(|(kinship, record)| (*kinship, record.version())).map(|(_, record)| record)
    }

    /// The slot's save.
    #[inline(never)]
    pub fn find(self) -> Option<Record> {
        self.note_use();
        READABLE.get().set(None);
        let own = self.own.place.read().current().filter(|record| self.is_mine(record)).copied();
        own.or_else(|| self.find_predecessor())
    }

    #[inline(never)]
    fn find_predecessor(self) -> Option<Record> {
        self.predecessor(&self.neighbors(&Survey::new()))
    }

    #[inline(never)]
    pub fn store(self, reader: TypeKey, write: &dyn Fn(&mut Writer)) -> Result<(), Refusal> {
        self.note_use();
        let (place, copies) = (self.own.place, self.own.place.read());
        let current = copies.current_trusting(READABLE.get().get().map(|(checksum, _)| checksum));
        let own = current.filter(|record| self.is_mine(record));
        own.map_or(Ok(()), |record| self.check_readable(record, reader))?;

        let mut offset = current.map_or(place.offsets()[0], |record| place.other_copy(record.offset));
        let is_settled = own.is_some() && copies.are_settled();
        let has_neighbors = !is_settled && self.make_room(own.is_some(), reader, &mut offset)?;
        note_readable(&self.write_copy(offset, current, write).ok_or(Error::NoSaveRam)?, reader);

        if has_neighbors {
            self.erase_predecessors(&self.neighbors(&Survey::new()));
        }
        if !is_settled && current.is_none() {
            record::mark_vacant(place.other_copy(offset), place);
        }
        Ok(())
    }

    #[inline(never)]
    fn write_copy(self, offset: u16, previous: Option<&Record>, write: &dyn Fn(&mut Writer)) -> Option<Record> {
        record::unmark(offset);
        let mut writer = Writer::new(Some(offset + HEADER_SIZE), self.own.place.capacity());
        write(&mut writer);
        Some(Record::new(offset, self.own, previous, writer.finish()?)).filter(Record::commit)
    }

    fn check_readable(self, record: &Record, reader: TypeKey) -> Result<(), Refusal> {
        let is_readable = record.version() == self.own.version && record.has_shape(self.own.shape)
            || READABLE.get().get() == Some((record.checksum(), reader));
        if is_readable { Ok(()) } else { Err(Refusal::Unread(*record)) }
    }

    /// Sees to it that writing the copy at `offset`, which it may change, can lose no save of this game. Returns
    /// whether the slot has neighbours.
    #[inline(never)]
    fn make_room(self, has_save: bool, reader: TypeKey, offset: &mut u16) -> Result<bool, Refusal> {
        let survey = Survey::new();
        survey.check_size(self.own.place)?;
        let neighbors = self.neighbors(&survey);
        if has_save {
            self.erase_predecessors(&neighbors);
            return Ok(false);
        }

        let predecessor = self.predecessor(&neighbors);
        predecessor.as_ref().map_or(Ok(()), |record| self.check_readable(record, reader))?;
        let is_in_the_way = |neighbor: &Record| match self.is_mine(neighbor) {
            // One that starts elsewhere is another of the player's files.
            true => predecessor.is_none_or(|old| old.place.first != neighbor.place.first),
            false => IN_USE.get().borrow().iter().any(|&used| used == key(neighbor.name(), neighbor.place)),
        };
        if let Some(neighbor) = neighbors.iter().find(|it| it.place.overlaps(self.own.place) && is_in_the_way(it)) {
            return Err(Error::Overlap { slot: neighbor.place.first }.into());
        }

        let Some(old) = predecessor else { return Ok(false) };
        *offset = match self.copy_clear_of(&old) {
            Some(offset) => offset,
            // It lies across both new copies, so its own other copy does not.
            None if self.own.place.contains(old.place) => {
                old.duplicate().and_then(|twin| self.copy_clear_of(&twin)).ok_or(Error::NoSaveRam)?
            }
            None => return Err(Error::Overlap { slot: old.place.first }.into()),
        };
        Ok(true)
    }

    fn copy_clear_of(self, old: &Record) -> Option<u16> {
        let (place, end) = (self.own.place, old.offset + HEADER_SIZE + old.body_size());
        place.offsets().into_iter().find(|&offset| end <= offset || offset + place.copy_size() <= old.offset)
    }

    #[inline(never)]
    fn erase_predecessors(self, neighbors: &Found) {
        neighbors.iter().filter(|record| self.kinship(record).is_some()).for_each(|record| record.place.erase());
    }

    #[inline(never)]
    pub fn erase(self) -> Result<(), Error> {
        // The save itself goes last, or a power cut could bring back an older one.
        let last = self.find().map(|record| record.place);
        for neighbor in self.neighbors(&Survey::new()).iter() {
            if self.is_mine(&neighbor) && Some(neighbor.place) != last {
                neighbor.place.erase();
            }
        }
        self.own.place.erase();
        last.into_iter().for_each(Place::erase);
        let is_empty = self.own.place.read().current().is_none() && self.find().is_none();
        if is_empty { Ok(()) } else { Err(Error::NoSaveRam) }
    }
}
