//! What a save says of its type, so that a type that has changed is not misread.
//!
//! A description is gathered while values are written, and again while they are read. So it also covers what
//! `migrate` and hand-written impls read, and leaves out variants that the save does not use. It has two parts: a hash
//! of the kinds of the values, and the names in each struct and enum. A name may change, but it may not move.

use super::checksum::{Crc, crc_of};
use super::list::List;

/// How many structs and enums a table of names can list.
const MAX_TYPES: usize = 48;
/// How many renamed fields are compared across structs.
const MAX_RENAMED: usize = 32;

/// A hash of all of a type that bears on its saves: of `text`, and of the shapes of its `parts`. A save that has its
/// reader's shape needs no closer look. The shape of a hand-written impl is unknown, which is 0.
pub const fn shape(text: &str, mut parts: &[u32]) -> u32 {
    let mut crc = Crc::EMPTY.with(text.as_bytes());
    while let [part, rest @ ..] = parts {
        if *part == 0 {
            return 0;
        }
        (crc, parts) = (crc.with(&part.to_be_bytes()), rest);
    }
    crc.value()
}

/// What a value's bytes stand for. The numbers are part of the format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    U8 = 1,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    U128,
    I128,
    F32,
    F64,
    Bool,
    Char,
    Buttons,
    Fix16,
    Fix32,
    Angle,
    Variant,
    IsSome,
    Length,
    FastFix16,
    FastFix32,
}

/// Keeps small numbers distinct, and gives them no simple relation that could cancel in a hash.
const fn scatter(number: u16) -> u32 {
    number.wrapping_mul(number).wrapping_mul(40_502).wrapping_add(number) as u32
}

/// What some values do to the hash of kinds: it is multiplied by `factor`, and gains `term`.
#[derive(Clone, Copy)]
pub struct Step {
    factor: u32,
    term: u32,
}

impl Step {
    /// The low half of the hash depends only on sizes, which are all that a migration has to get right.
    pub const fn of(kind: Kind, size: usize) -> Self {
        Self { factor: 5, term: scatter(kind as u16) << 16 | scatter(size as u16) }
    }

    /// The end of an array, a tuple or a tuple struct.
    pub const END: Self = Self { factor: 1, term: 0x6B43 << 16 };

    pub const NONE: Self = Self { factor: 1, term: 0 };

    pub const fn repeated(mut self, mut count: usize) -> Self {
        let mut all = Self::NONE;
        while count > 0 {
            if count % 2 == 1 {
                all = all.then(self);
            }
            (self, count) = (self.then(self), count / 2);
        }
        all
    }

    pub const fn then(self, next: Self) -> Self {
        Self { factor: self.factor.wrapping_mul(next.factor), term: next.apply(self.term) }
    }

    #[inline(always)]
    const fn apply(self, hash: u32) -> u32 {
        hash.wrapping_mul(self.factor).wrapping_add(self.term)
    }
}

/// The names of a struct's fields or of an enum's variants, as `#[derive(Savable)]` lists them.
#[derive(Debug)]
pub struct Names {
    /// Tells types apart within one build. It is never stored.
    pub id: u32,
    /// Whether they are of variants.
    pub is_enum: bool,
    /// One for each name, with its bytes as they are saved.
    pub hashes: &'static [u16],
}

impl Names {
    /// The `id` of the type with this path and these names.
    pub const fn id(text: &str) -> u32 {
        crc_of(text) | 1 << 31
    }

    /// What stands for a name in a save.
    pub const fn hash(name: &str) -> u16 {
        (crc_of(name) as u16).to_be()
    }
}

/// The first value of a type in a save: the offsets at which its fields, or its variant's number, start and end.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub span: [u16; 2],
    pub names: &'static Names,
}

#[derive(Debug)]
pub struct Description {
    pub kinds: u32,
    /// A hash of the names that a digest allows no change to: those of the variants used, and of fields past `entries`.
    fixed_names: u16,
    is_complete: bool,
    /// The ids of some of `entries`, each in the place that its low bits give, which saves a search.
    recent: [u32; 8],
    pub entries: List<Entry, MAX_TYPES>,
}

impl Description {
    #[inline(always)]
    pub fn new() -> Self {
        Self { kinds: 0, fixed_names: 0, is_complete: true, recent: [0; 8], entries: List::new() }
    }

    #[inline(always)]
    pub fn add(&mut self, step: Step) {
        self.kinds = step.apply(self.kinds);
    }

    #[inline(always)]
    fn add_fixed_name(&mut self, hash: u16) {
        self.fixed_names = self.fixed_names.wrapping_mul(5).wrapping_add(u16::from_be(hash));
    }

    /// Notes a variant whose number ends at `end`. Returns `None` if the enum has no such variant.
    #[inline(always)]
    pub fn add_variant(&mut self, end: u16, number: u8, names: &'static Names) -> Option<()> {
        self.add_fixed_name(*names.hashes.get(usize::from(number))?);
        self.add_names(end - 1, end, names);
        Some(())
    }

    #[inline(always)]
    pub fn add_names(&mut self, start: u16, end: u16, names: &'static Names) {
        if self.recent[names.id as usize % 8] != names.id {
            self.add_entry(start, end, names);
        }
    }

    #[inline(never)]
    fn add_entry(&mut self, start: u16, end: u16, names: &'static Names) {
        let is_listed = self.entries.iter().any(|entry| entry.names.id == names.id);
        if is_listed || self.entries.push(Entry { span: [start, end], names }) {
            self.recent[names.id as usize % 8] = names.id;
        } else {
            self.is_complete = false;
            if !names.is_enum {
                names.hashes.iter().for_each(|&hash| self.add_fixed_name(hash));
            }
        }
    }

    /// The size of the table, unless it would take more than `room` bytes.
    pub fn table_size(&self, room: u16) -> Option<u16> {
        let size = self.entries.iter().fold(4, |size, entry| size + 6 + size_of_val(entry.names.hashes));
        (self.is_complete && size <= usize::from(room)).then_some(size as u16)
    }

    fn field_names(&self) -> impl Iterator<Item = u16> {
        let structs = self.entries.iter().filter(|entry| !entry.names.is_enum);
        structs.flat_map(|entry| entry.names.hashes).map(|&hash| u16::from_be(hash))
    }

    /// What stands for the description where the table does not fit: a hash of all that must stay the same, then the
    /// sum of the fields' names, and the sum of those sums.
    #[inline(never)]
    pub fn digest(&self) -> [u16; 3] {
        let fixed = ((self.kinds >> 16) as u16 ^ self.kinds as u16).wrapping_add(self.fixed_names);
        let (sum, sum_of_sums) = self.field_names().fold((0u16, 0u16), |(sum, sum_of_sums), name| {
            (sum.wrapping_add(name), sum_of_sums.wrapping_add(sum).wrapping_add(name))
        });
        [fixed, sum, sum_of_sums]
    }

    /// Whether a stored digest is this one's, but for at most one renamed field.
    pub fn fits_digest(&self, stored: [u16; 3]) -> bool {
        let own = self.digest();
        let [fixed, sum, sum_of_sums] = [0, 1, 2].map(|index| own[index].wrapping_sub(stored[index]));
        // A name that changes by `sum` is counted once for each field from its own to the last.
        let is_one_rename = |times: u16| sum.wrapping_mul(times) == sum_of_sums;
        own == stored || fixed == 0 && (1..=self.field_names().count() as u16).any(is_one_rename)
    }

    /// Whether a stored table has the same kinds, and none of its names has moved. `next` gives the table's words, and then `None`.
    ///
    /// A migration may read parts of a struct, or group values anew, so only what it reads whole is compared.
    #[inline(always)]
    pub fn fits_table(&self, is_migration: bool, mut next: impl FnMut() -> Option<u16>) -> bool {
        let [high, low] = [(self.kinds >> 16) as u16, self.kinds as u16].map(|half| next() == Some(half));
        if !(low && (high || is_migration)) {
            return false;
        }
        let (mut renamed, mut count) = (List::<(u16, u16), MAX_RENAMED>::new(), 0);
        while let (Some(start), Some(end), Some(length)) = (next(), next(), next()) {
            let is_same = |entry: &&Entry| {
                entry.span == [start, end] && (entry.names.is_enum || entry.names.hashes.len() == usize::from(length))
            };
            let entry = if is_migration { self.entries.iter().find(is_same) } else { self.entries.get(count) };
            let names = entry.filter(is_same).map(|entry| entry.names);
            if names.is_none() && !is_migration {
                return false;
            }
            let mut hashes = names.map_or(&[][..], |names| names.hashes).iter();
            for _ in 0..length {
                let (Some(old), new) = (next(), hashes.next().map(|&hash| u16::from_be(hash))) else {
                    return false;
                };
                let Some(names) = names.filter(|_| new != Some(old)) else { continue };
                if names.hashes.contains(&old.to_be()) {
                    return false;
                }
                if let (Some(new), false) = (new, names.is_enum) {
                    renamed.push((old, new));
                }
            }
            count += 1;
        }
        let has_changed_struct = |&(old, _): &(u16, u16)| renamed.iter().any(|&(_, new)| new == old);
        is_migration || count == self.entries.len() && !renamed.iter().any(has_changed_struct)
    }
}
