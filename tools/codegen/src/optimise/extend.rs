//! Extends a value as it is loaded. The extension serves its narrow uses too, so one register holds both.

use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Frequencies, Loops};
use crate::ir::{Function, Op, Value};

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let frequencies = Frequencies::of(function, &cfg, &Loops::of(function));
    let homes = function.homes();
    let mut extensions: FxHashMap<Value, Value> = FxHashMap::default();
    for &block in &cfg.order {
        let mut body = std::mem::take(&mut function[block].body);
        body.retain(|&value| {
            let (Op::Zext(from), Some(&load)) = (function[value].op, function[value].args.first()) else { return true };
            let is_plain_load =
                matches!(function[load].op, Op::Load(access) if !access.volatile) && function[load].size == from;
            let is_usual = frequencies.block(block) >= 0.5 * frequencies.block(homes[load.index()]);
            !(is_plain_load && is_usual && *extensions.entry(load).or_insert(value) == value)
        });
        function[block].body = body;
    }
    function.substitute(&extensions);
    for block in &mut function.blocks {
        block.body =
            block.body.iter().flat_map(|value| [value].into_iter().chain(extensions.get(value))).copied().collect();
    }
}
