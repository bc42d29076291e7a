//! Checks that no two of a game's saves have been given the same save RAM.
//!
//! Each `Slot` points to a constant, its claim, which `rom/megadrive/src/save/slot.rs` lays out.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

use mega_isa::{Expr, Item, Program};

use crate::error::{Error, Result};
use crate::{Linked, PlacedSection};

const MARK: &[u8] = b"SaveSlot";
const CLAIM_SIZE: u32 = 26;
const SLOTS: u8 = 16;
/// Console tests share a ROM, but each has blank save RAM.
const TEST_PREFIX: &str = "__mega_test.";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    first: u8,
    count: u8,
    name: String,
    version: u16,
}

impl Claim {
    fn read(image: &[u8], section: &PlacedSection) -> Option<Self> {
        let bytes = image.get(section.address as usize..).filter(|_| section.size == CLAIM_SIZE)?.strip_prefix(MARK)?;
        let &[a, b, c, d, length_high, length_low, version_high, version_low, first, count] = bytes.first_chunk()?;
        let (text, length) = (u32::from_be_bytes([a, b, c, d]), u16::from_be_bytes([length_high, length_low]));
        let name = image.get(text as usize..).and_then(|text| text.get(..length.into())).unwrap_or_default();
        let version = u16::from_be_bytes([version_high, version_low]);
        Some(Self { first, count, name: String::from_utf8_lossy(name).into(), version })
    }

    fn slots(&self) -> Range<u8> {
        self.first..self.first.saturating_add(self.count)
    }

    /// A game may name one save twice: as it is, and as an earlier release kept it.
    fn clashes_with(&self, other: &Self) -> bool {
        let is_same_save = self.name == other.name && (self.first == other.first || self.version != other.version);
        !is_same_save && self.slots().any(|slot| other.slots().contains(&slot))
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            1 => write!(f, "the save {:?} in slot {}", self.name, self.first),
            _ => write!(f, "the save {:?} in slots {} to {}", self.name, self.first, self.slots().end - 1),
        }
    }
}

pub(crate) fn check(program: &Program, linked: &Linked) -> Result<()> {
    let read = |section: &PlacedSection| Some((section.address, Claim::read(linked.image(), section)?));
    let claims: BTreeMap<u32, Claim> = linked.placed().iter().filter_map(read).collect();
    if claims.is_empty() || linked.symbols().iter().any(|symbol| symbol.name.starts_with(TEST_PREFIX)) {
        return Ok(());
    }
    let mut used = BTreeSet::new();
    for section in linked.placed() {
        let symbols = program.sections[section.index].items.iter().flat_map(Item::exprs).flat_map(Expr::symbols);
        let named: Vec<&Claim> = symbols.filter_map(|symbol| claims.get(&linked.value(symbol)?)).collect();
        // A slot whose number is worked out on the console brings in the table of every claim that it could make.
        if named.iter().all(|claim| claim.count > 0) {
            used.extend(named);
        }
    }
    let mut pairs = used.iter().flat_map(|low| used.iter().filter(move |high| low < high).map(move |high| (low, high)));
    pairs.find(|(low, high)| low.clashes_with(high)).map_or(Ok(()), |(low, high)| Err(overlap(low, high, &used)))
}

fn overlap(low: &Claim, high: &Claim, used: &BTreeSet<&Claim>) -> Error {
    let grown = if low.count >= high.count { low } else { high };
    let is_free = |slot: u8| slot < SLOTS && used.iter().all(|claim| !claim.slots().contains(&slot));
    let free = (0..SLOTS).find(|&first| (first..first.saturating_add(grown.count)).all(is_free));
    let example = free.map_or(String::new(), |first| format!(", such as `Slot::spanning({first}, {})`", grown.count));
    Error::new(format!(
        "{low} overlaps {high}, so storing one would destroy the other. Give {:?} slots of its own{example}. If \
         players already have that save, add `.moved_from(first, count)` with the slots that the released game uses",
        grown.name
    ))
}
