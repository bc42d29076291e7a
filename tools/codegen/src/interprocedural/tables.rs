//! Finds the range of a load from a constant table, from the entries that it may read.

use mega_isa::{Item, Section, Size, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::analysis::{Aliases, Offsets, Range, Root};
use crate::ir::{BlockId, Constant, Function, Object, Op, Value};

/// Longer tables are not read.
const MAX_BYTES: usize = 8192;

/// Its bytes, with `None` for those of an address.
type Table = Vec<Option<u8>>;

fn table(section: &Section) -> Option<(Symbol, Table)> {
    let [Item::Label(symbol), items @ ..] = &section.items[..] else { return None };
    let mut bytes = section.name.starts_with(".rodata.").then(Vec::new)?;
    for item in items {
        match item {
            Item::Bytes(more) if more.len() <= MAX_BYTES => bytes.extend(more.iter().copied().map(Some)),
            &Item::Zeros(count) if count as usize <= MAX_BYTES => bytes.extend((0..count).map(|_| Some(0))),
            Item::Value(size, _) => bytes.extend((0..size.bytes()).map(|_| None)),
            _ => return None,
        }
    }
    (bytes.len() <= MAX_BYTES).then_some((*symbol, bytes))
}

/// `None` unless every offset lies in the table.
fn entries(table: &Table, offsets: Offsets, size: Size) -> Option<Range> {
    let entry = |offset: i64| {
        let bytes = table.get(usize::try_from(offset).ok()?..)?.get(..size.bytes() as usize)?;
        bytes.iter().try_fold(0, |number, &byte| Some(number << 8 | u32::from(byte?)))
    };
    let all: Vec<u32> =
        (offsets.low..=offsets.high).filter(|&it| offsets.contains(it)).map(entry).collect::<Option<_>>()?;
    let spread = |read: &dyn Fn(u32) -> i64| {
        let numbers = all.iter().map(|&it| read(it));
        Some(Range::between(size, numbers.clone().min()?, numbers.max()?))
    };
    Some(spread(&i64::from)?.smaller(spread(&|it| size.sign_extend(it).into())?))
}

pub fn promise_loads(functions: &mut [&mut Function], sections: &[Section]) {
    let tables: FxHashMap<Symbol, Table> = sections.iter().filter_map(table).collect();
    functions.par_iter_mut().for_each(|function| {
        let aliases = Aliases::of(function);
        let range = |block: BlockId, load: Value| {
            matches!(function[load].op, Op::Load(access) if access.is_plain() && access.object == Object::Constant)
                .then_some(())?;
            let (Root::Constant(Constant::Address(symbol, 0)), offsets) =
                aliases.offsets(function[load].args[0], block)
            else {
                return None;
            };
            Some((load, entries(tables.get(&symbol)?, offsets, function[load].size)?))
        };
        let values = function.block_ids().flat_map(|block| function[block].body.iter().map(move |&it| (block, it)));
        let found: Vec<_> = values.filter_map(|(block, value)| range(block, value)).collect();
        found.into_iter().for_each(|(load, range)| _ = super::ranges::promise(function, load, range));
    });
}
