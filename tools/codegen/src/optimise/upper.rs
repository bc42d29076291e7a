//! Loads the top of a value by itself, where it would be shifted down: `x >> 8` is 22 cycles, and a byte in memory 12.

use std::cell::LazyCell;

use mega_isa::Size;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Frequencies, Loops};
use crate::ir::{Function, Op, Value};

pub fn run(function: &mut Function) {
    let (uses, homes) = (function.use_counts(), function.homes());
    let frequencies = LazyCell::new(|| Frequencies::of(function, &Cfg::of(function), &Loops::of(function)));
    let runs = |value: Value| frequencies.block(homes[value.index()]);
    let top = |shift: Value| {
        let size = function[shift].size;
        let (load, count) = [Op::Lshr, Op::Ashr].into_iter().find_map(|op| function.with_number(shift, op, size))?;
        let is_only_use = uses[load.index()] == 1;
        let part = match (size, count) {
            (Size::Word, 8) | (Size::Long, 24) if is_only_use || runs(shift) >= 0.5 * runs(load) => Size::Byte,
            (Size::Long, 16) if is_only_use => Size::Word,
            _ => return None,
        };
        let is_plain =
            matches!(function[load].op, Op::Load(access) if access.is_plain()) && function[load].size == size;
        // What is promised of the whole would be lost.
        (is_plain && function.promised.get(&load).is_none_or(|it| it.span == size.mask()))
            .then_some((shift, load, part))
    };
    let shifts: Vec<(Value, Value, Size)> =
        function.blocks.iter().flat_map(|block| &block.body).filter_map(|&value| top(value)).collect();
    drop(frequencies);
    let mut tops: FxHashMap<Value, Value> = FxHashMap::default();
    for (value, load, part) in shifts {
        let address = function[load].args[0];
        function.here = function.origin(load);
        let top = *tops.entry(load).or_insert_with(|| function.create(function[load].op, part, &[address]));
        let extension = if function[value].op == Op::Ashr { Op::Sext(part) } else { Op::Zext(part) };
        (function[value].op, function[value].args) = (extension, [top][..].into());
    }
    for block in &mut function.blocks {
        block.body = block.body.iter().flat_map(|value| tops.get(value).into_iter().chain([value])).copied().collect();
    }
}
