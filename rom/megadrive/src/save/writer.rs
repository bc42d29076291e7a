//! A save's values on their way to save RAM.

use core::marker::PhantomData;

use super::Savable;
use super::checksum::Fletcher;
use super::description::{Description, Entry, Kind, Names, Step};
use super::ram::{self, CHUNK, Long};
use super::record::Form;
use crate::hw::write_save_ram;

const CHUNK_SIZE: u16 = CHUNK as u16 * 4;
/// Room for the largest number, which may start at a chunk's last byte.
const SPILL: usize = 4;

/// Takes the values of a save, in order.
///
/// ```
/// # use megadrive::save::Writer;
/// fn write_level_and_score(writer: &mut Writer, level: u8, score: u32) {
///     writer.write(&level);
///     writer.write(&score);
/// }
/// ```
#[derive(Debug)]
pub struct Writer {
    /// The size of what has been written. The last `length % CHUNK_SIZE` bytes of it are still in `buffer`.
    length: u16,
    /// Where the body starts in save RAM, or `None` if only the description is wanted.
    start: Option<u16>,
    capacity: u16,
    sum: Fletcher,
    reads_back: bool,
    buffer: [Long; CHUNK + SPILL],
    pub(super) description: Description,
    not_send: PhantomData<*mut ()>,
}

impl Writer {
    #[inline(always)]
    pub(super) fn new(start: Option<u16>, capacity: u16) -> Self {
        let (sum, buffer, description) = (Fletcher::EMPTY, [[0; 2]; CHUNK + SPILL], Description::new());
        Self { length: 0, start, capacity, sum, reads_back: true, buffer, description, not_send: PhantomData }
    }

    /// Adds a value.
    ///
    /// # Panics
    /// If the slot is full, which takes a [`Savable::MAX_SIZE`] that is too small. The old save stays.
    #[inline]
    pub fn write<T: Savable>(&mut self, value: &T) {
        value.encode(self);
    }

    #[inline(always)]
    pub(super) fn value<const N: usize>(&mut self, kind: Kind, bytes: [u8; N]) {
        self.description.add(Step::of(kind, N));
        self.put(bytes);
    }

    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) {
        let at = self.length % CHUNK_SIZE;
        ram::bytes_of_mut(&mut self.buffer)[at.into()..][..N].copy_from_slice(&bytes);
        self.length += N as u16;
        if at >= CHUNK_SIZE - N as u16 {
            self.flush_chunk();
        }
    }

    /// Adds bytes that the caller describes.
    #[inline(never)]
    pub(super) fn bytes(&mut self, mut bytes: &[u8]) {
        loop {
            let room = &mut ram::bytes_of_mut(&mut self.buffer[..CHUNK])[(self.length % CHUNK_SIZE).into()..];
            let (part, rest) = bytes.split_at(room.len().min(bytes.len()));
            room[..part.len()].copy_from_slice(part);
            self.length += part.len() as u16;
            if part.len() < room.len() {
                return;
            }
            self.flush_chunk();
            bytes = rest;
        }
    }

    #[inline(never)]
    fn flush_chunk(&mut self) {
        self.flush(self.length / CHUNK_SIZE * CHUNK_SIZE - CHUNK_SIZE, CHUNK as u16);
        self.buffer.copy_within(CHUNK.., 0);
    }

    #[inline(never)]
    fn flush(&mut self, position: u16, longs: u16) {
        self.check_length();
        let (Some(start), chunk) = (self.start, &self.buffer[..longs.into()]) else { return };
        self.reads_back &= write_save_ram(start + position, chunk);
        self.sum.add(chunk);
    }

    fn check_length(&self) {
        assert!(self.length <= self.capacity, "a save is larger than its `MAX_SIZE`");
    }

    /// Adds the table if it fits. Returns the length of the contents, their form and the checksum so far, unless
    /// something has not read back.
    pub(super) fn finish(&mut self) -> Option<(u16, Form, Fletcher)> {
        self.check_length();
        let length = self.length;
        let form = match self.description.table_size(self.capacity - length) {
            Some(size) => {
                self.write_table();
                Form::Table { size }
            }
            None => Form::Digest(self.description.digest()),
        };
        let rest = self.length % CHUNK_SIZE;
        ram::bytes_of_mut(&mut self.buffer)[rest.into()..][..3].fill(0);
        self.flush(self.length - rest, rest.div_ceil(4));
        self.reads_back.then_some((length, form, self.sum))
    }

    fn write_table(&mut self) {
        self.put(self.description.kinds.to_be_bytes());
        let mut index = 0;
        while let Some(&Entry { span: [start, end], names }) = self.description.entries.get(index) {
            let [[a, b], [c, d], [e, f]] = [start, end, names.hashes.len() as u16].map(u16::to_be_bytes);
            self.put([a, b, c, d, e, f]);
            self.bytes(ram::bytes_of_words(names.hashes));
            index += 1;
        }
    }
}

/// What `#[derive(Savable)]` calls.
#[doc(hidden)]
impl Writer {
    pub fn position(&self) -> u16 {
        self.length
    }

    #[inline(always)]
    pub fn end_fields(&mut self, start: u16, names: &'static Names) {
        self.description.add_names(start, self.length, names);
    }

    #[inline(always)]
    pub fn end_tuple(&mut self) {
        self.description.add(Step::END);
    }

    #[inline(always)]
    pub fn variant(&mut self, number: u8, names: &'static Names) {
        self.value(Kind::Variant, [number]);
        self.description.add_variant(self.length, number, names);
    }
}
