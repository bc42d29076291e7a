//! Extends a value as it is loaded. The extension serves its narrow uses too, so one register holds both.

use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Frequencies, Loops};
use crate::ir::{Function, Op, Value};

/// The plain load that a value extends with zeros.
fn extended_load(function: &Function, value: Value) -> Option<Value> {
    let inst = &function[value];
    let load = *inst.args.first().filter(|&&load| matches!(function[load].op, Op::Load(access) if !access.volatile))?;
    let from = function[load].size;
    let is_mask = inst.op == Op::And && function.as_number(inst.args[1], inst.size) == Some(from.mask() as i32);
    (from < inst.size && (inst.op == Op::Zext(from) || is_mask)).then_some(load)
}

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let frequencies = Frequencies::of(function, &cfg, &Loops::of(function));
    let homes = function.homes();
    let values = cfg.order.iter().flat_map(|&block| &function[block].body);
    let all: Vec<(Value, Value)> = values.filter_map(|&value| Some((extended_load(function, value)?, value))).collect();
    let runs = |value: Value| frequencies.block(homes[value.index()]);
    let mut extensions: FxHashMap<Value, Value> = FxHashMap::default();
    for &(load, value) in all.iter().filter(|&&(load, value)| runs(value) >= 0.5 * runs(load)) {
        let widest = extensions.entry(load).or_insert(value);
        *widest = if function[value].size > function[*widest].size { value } else { *widest };
    }
    let mut replacements = extensions.clone();
    for (load, value) in all {
        if let Some(&widest) = extensions.get(&load).filter(|&&widest| function[widest].size >= function[value].size) {
            function[homes[value.index()]].body.retain(|&other| other != value);
            replacements.extend((value != widest).then_some((value, widest)));
        }
    }
    function.substitute(&replacements);
    for (&load, &widest) in &extensions {
        (function[widest].op, function[widest].args) = (Op::Zext(function[load].size), [load][..].into());
    }
    for block in &mut function.blocks {
        block.body =
            block.body.iter().flat_map(|value| [value].into_iter().chain(extensions.get(value))).copied().collect();
    }
}
