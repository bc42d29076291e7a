//! Serialises part of a program so that its bytes do not depend on the rest.
//!
//! Symbols and locations are indices into the whole program's tables, so an edit anywhere changes them. Serde hands no
//! context to a field, so the numbering in force is kept for each thread.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use crate::{Symbol, Symbols};

/// The symbols and locations that a value mentions, numbered in the order in which it first does.
///
/// ```
/// use mega_isa::{Item, Numbering, Symbols};
///
/// let mut symbols = Symbols::default();
/// let [one, other] = ["one", "other"].map(|name| Item::Label(symbols.named(name)));
/// let bytes = postcard::to_allocvec(&one)?;
///
/// let mut numbering = Numbering::default();
/// assert_eq!(numbering.apply(|| postcard::to_allocvec(&other))?, bytes);
/// assert_eq!(numbering.apply(|| postcard::from_bytes::<Item>(&bytes))?, other);
/// # Ok::<(), postcard::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Numbering {
    symbols: Table,
    locations: Table,
}

#[derive(Debug, Default)]
struct Table {
    global: Vec<u32>,
    local: FxHashMap<u32, u32>,
}

thread_local! {
    static IN_FORCE: RefCell<Option<Numbering>> = const { RefCell::new(None) };
}

/// Gives a numbering back to its owner, even after a panic.
struct Loan<'a>(&'a mut Numbering);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        *self.0 = IN_FORCE.take().unwrap_or_default();
    }
}

impl Numbering {
    /// Runs `work`, in which this thread serialises symbols and locations as their local numbers, and deserialises
    /// those back. A number that stands for nothing is an error. Calls must not nest.
    pub fn apply<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let outer = IN_FORCE.replace(Some(std::mem::take(self)));
        assert!(outer.is_none(), "another numbering is in force");
        let _loan = Loan(self);
        work()
    }

    /// A table that names the local numbers as `symbols` names what they stand for.
    pub fn names(&self, symbols: &Symbols) -> Symbols {
        let mut names = Symbols::default();
        for &global in &self.symbols.global {
            match symbols.name(Symbol(global)) {
                Some(name) => names.private(name),
                None => names.anonymous(),
            };
        }
        names
    }
}

impl Table {
    fn local(&mut self, global: u32) -> u32 {
        *self.local.entry(global).or_insert_with(|| {
            self.global.push(global);
            self.global.len() as u32 - 1
        })
    }
}

/// Defines a module for `#[serde(with)]`.
macro_rules! renumbered {
    ($module:ident, $table:ident) => {
        pub(crate) mod $module {
            use super::*;

            pub fn serialize<S: Serializer>(&number: &u32, serializer: S) -> Result<S::Ok, S::Error> {
                let local = IN_FORCE.with_borrow_mut(|it| it.as_mut().map_or(number, |it| it.$table.local(number)));
                serializer.serialize_u32(local)
            }

            pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
                let number = u32::deserialize(deserializer)?;
                let global = |numbering: &Numbering| numbering.$table.global.get(number as usize).copied();
                IN_FORCE
                    .with_borrow(|it| it.as_ref().map_or(Some(number), global))
                    .ok_or_else(|| D::Error::custom("a local number stands for nothing"))
            }
        }
    };
}

renumbered!(symbol, symbols);
renumbered!(location, locations);
