//! A save's values on their way from save RAM.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::description::{Description, Kind, Names, Step};
use super::ram::{self, CHUNK, Long};
use super::record::{Form, HEADER_SIZE, Record};
use super::{Savable, Writer};
use crate::hw::read_save_ram;

const CHUNK_SIZE: u16 = CHUNK as u16 * 4;

/// Gives back the values of a save, in the order in which they were written. [`Save::migrate`](super::Save::migrate)
/// is given one.
///
/// ```
/// # use megadrive::save::Reader;
/// fn level_and_score(old: &mut Reader) -> Option<(u8, u32)> {
///     Some((old.read()?, old.read()?))
/// }
/// ```
#[derive(Debug)]
pub struct Reader {
    cursor: Cursor,
    pub(super) description: Description,
    not_send: PhantomData<*mut ()>,
}

/// Reads a copy's body through a buffer.
#[derive(Debug)]
struct Cursor {
    /// The index in `buffer` of the next byte, and of the end of what may be read there.
    next: u16,
    filled: u16,
    /// Where `buffer` starts within the body, and where reading must end.
    base: u16,
    end: u16,
    /// Where the body starts in save RAM.
    start: u16,
    buffer: [Long; CHUNK],
}

impl Cursor {
    fn position(&self) -> u16 {
        self.base + self.next
    }

    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        if self.next + N as u16 > self.filled && !self.refill(N as u16) {
            return None;
        }
        // SAFETY: these bytes end at or before `filled`, which is never past the buffer.
        let bytes = unsafe { self.buffer.as_ptr().byte_add(self.next.into()).cast::<[u8; N]>().read() };
        self.next += N as u16;
        Some(bytes)
    }

    /// Returns whether the buffer now has the next `wanted` bytes.
    #[inline(never)]
    fn refill(&mut self, wanted: u16) -> bool {
        let position = self.position();
        (self.base, self.next) = (position & !3, position & 3);
        self.filled = (self.end - self.base).min(CHUNK_SIZE);
        read_save_ram(self.start + self.base, 4, &mut self.buffer[..self.filled.div_ceil(4).into()]);
        self.next + wanted <= self.filled
    }
}

impl Reader {
    /// For an intact copy.
    #[inline(always)]
    pub(super) fn new(record: &Record) -> Self {
        let (start, end) = (record.offset + HEADER_SIZE, record.length());
        let cursor = Cursor { next: 0, filled: 0, base: 0, end, start, buffer: [[0; 2]; CHUNK] };
        Self { cursor, description: Description::new(), not_send: PhantomData }
    }

    /// The next value, unless the save ends first or its bytes are no `T`.
    #[inline]
    pub fn read<T: Savable>(&mut self) -> Option<T> {
        T::decode(self)
    }

    #[inline(always)]
    pub(super) fn value<const N: usize>(&mut self, kind: Kind) -> Option<[u8; N]> {
        let bytes = self.cursor.take()?;
        self.description.add(Step::of(kind, N));
        Some(bytes)
    }

    /// Fills `room` with bytes that the caller describes.
    #[inline(never)]
    pub(super) fn bytes(&mut self, mut room: &mut [MaybeUninit<u8>]) -> Option<()> {
        let cursor = &mut self.cursor;
        while !room.is_empty() {
            if cursor.next == cursor.filled && !cursor.refill(1) {
                return None;
            }
            let ready = &ram::bytes_of(&cursor.buffer)[cursor.next.into()..cursor.filled.into()];
            let (part, rest) = room.split_at_mut(ready.len().min(room.len()));
            part.write_copy_of_slice(&ready[..part.len()]);
            cursor.next += part.len() as u16;
            room = rest;
        }
        Some(())
    }

    /// Whether the whole of the copy has been read, and was stored from a type that a `T` can stand for.
    #[inline(always)]
    pub(super) fn has_read<T: Savable>(&mut self, record: &Record) -> bool {
        self.cursor.position() == self.cursor.end
            && (record.has_shape(T::SHAPE)
                || fits(&self.description, record, &mut self.cursor, false)
                || T::SHAPE == 0 && self.fits_when_written::<T>(record))
    }

    /// Whether a migration has read the whole of the copy, as it was stored.
    pub(super) fn has_migrated(&mut self, record: &Record) -> bool {
        self.cursor.position() == self.cursor.end && fits(&self.description, record, &mut self.cursor, true)
    }

    /// A hand-written impl may read its bytes otherwise than it writes them: as a tuple, say, and one by one.
    #[inline(never)]
    fn fits_when_written<T: Savable>(&mut self, record: &Record) -> bool {
        *self = Self::new(record);
        let mut writer = Writer::new(None, u16::MAX);
        self.read::<T>().iter().for_each(|value| writer.write(value));
        writer.position() == record.length() && fits(&writer.description, record, &mut self.cursor, false)
    }
}

/// `cursor` is at the end of the contents.
#[inline(never)]
fn fits(description: &Description, record: &Record, cursor: &mut Cursor, is_migration: bool) -> bool {
    match record.form() {
        Form::Sav1 => true,
        Form::Table { .. } => {
            cursor.end = record.body_size();
            description.fits_table(is_migration, || next_word(cursor))
        }
        Form::Digest(digest) => is_migration || description.fits_digest(digest),
        Form::Unknown => false,
    }
}

#[inline(never)]
fn next_word(cursor: &mut Cursor) -> Option<u16> {
    cursor.take().map(u16::from_be_bytes)
}

/// What `#[derive(Savable)]` calls.
#[doc(hidden)]
impl Reader {
    #[inline(always)]
    pub fn position(&self) -> u16 {
        self.cursor.position()
    }

    #[inline(always)]
    pub fn end_fields(&mut self, start: u16, names: &'static Names) {
        self.description.add_names(start, self.cursor.position(), names);
    }

    #[inline(always)]
    pub fn end_tuple(&mut self) {
        self.description.add(Step::END);
    }

    #[inline(always)]
    pub fn variant(&mut self, names: &'static Names) -> Option<u8> {
        let [number] = self.value(Kind::Variant)?;
        self.description.add_variant(self.cursor.position(), number, names).map(|()| number)
    }
}
