//! Replaces a load with the value that was last loaded from its place or stored there, on every way to it.
//!
//! LLVM has done this where it could. What is left is mostly a field that is read again after an element beside it was
//! written. A value is not held through a loop or a call, since it would cost more there than the load does.

use rustc_hash::FxHashMap;

use crate::analysis::{Aliases, Cfg, Location};
use crate::ir::{BlockId, Function, Op, Value};

/// The oldest values are forgotten beyond this many, as they would not stay in registers.
const MAX_KNOWN: usize = 12;
/// Nor would one that has been passed by so many writes.
const MAX_WRITES: usize = 12;

#[derive(Clone)]
struct Known {
    location: Location,
    value: Value,
    /// What may have written memory since. It is looked into only if the value is wanted.
    writes: Vec<(Value, BlockId)>,
}

pub fn run(function: &mut Function) {
    let (cfg, aliases) = (Cfg::of(function), Aliases::of(function));
    let mut at_end: Vec<Vec<Known>> = vec![Vec::new(); function.blocks.len()];
    let mut replacements: FxHashMap<Value, Value> = FxHashMap::default();
    for &block in &cfg.order {
        // A block that has not been visited, as at the end of a loop, knows nothing.
        let mut ways = cfg.predecessors(block).map(|from| &at_end[from.index()]);
        let mut known = ways.next().cloned().unwrap_or_default();
        ways.for_each(|other| known.retain_mut(|it| it.meet(other)));
        for &value in function[block].body.iter().filter(|&&value| !function[value].op.is_pure()) {
            let (op, location) = (function[value].op, Location::of(function, value));
            let earlier = location.and_then(|here| known.iter().position(|it| it.location.is_same_as(&here)));
            let earlier = earlier.map(|position| known.remove(position)).filter(|it| {
                !op.has_effect() && !it.writes.iter().any(|&(write, at)| aliases.may_write(write, at, &it.location))
            });
            if op.has_effect() {
                known.iter_mut().for_each(|it| it.writes.push((value, block)));
                let is_call = location.is_none() && op.access().is_none();
                known.retain(|it| it.writes.len() <= MAX_WRITES && (!is_call || function.is_floating(it.value)));
            }
            replacements.extend(earlier.as_ref().map(|it| (value, it.value)));
            let held = if op.has_effect() { function[value].args.first().copied() } else { Some(value) };
            let held = earlier.map(|it| it.value).or(held).filter(|&held| function[held].op != Op::Undefined);
            known.extend(location.zip(held).map(|(location, value)| Known { location, value, writes: Vec::new() }));
            known.drain(..known.len().saturating_sub(MAX_KNOWN));
        }
        at_end[block.index()] = known;
    }
    function.blocks.iter_mut().for_each(|block| block.body.retain(|value| !replacements.contains_key(value)));
    function.substitute(&replacements);
}

impl Known {
    /// Takes in another way to the same block, and tells whether the value is known on that too.
    fn meet(&mut self, others: &[Self]) -> bool {
        let same = others.iter().find(|it| it.value == self.value && it.location.is_same_as(&self.location));
        for write in same.iter().flat_map(|it| &it.writes) {
            self.writes.extend((!self.writes.contains(write)).then_some(*write));
        }
        same.is_some()
    }
}
