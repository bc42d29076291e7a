//! Finds the ranges of the fields and elements of locals, from all that the whole program stores in them.
//!
//! A game's state is a local of some function, which lends it to others. Where every pointer to a local is in sight,
//! a load gives one of the values that the stores to its bytes may write. Those values depend on loads in turn, as
//! `count + 1` does on `count`. So each load is first assumed to have the range of its narrow stores. An assumption
//! that some store then breaks is widened once, and after that given up. What is left holds by induction.
//!
//! Only a load of bytes that have surely been written is promised anything. Statics are left alone.

mod memory;
mod uses;

use mega_isa::Size;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::memory::Memory;
use self::uses::{Uses, Wanted};
use super::CallGraph;
use crate::analysis::Range;
use crate::ir::{Function, Value};

/// A program whose assumptions have not settled by then gets none.
const MAX_ROUNDS: usize = 10;

/// What is assumed of a load, and what was promised of it before.
struct Assumption {
    range: Range,
    before: Option<Range>,
    is_widened: bool,
}

fn is_narrow(range: &Range) -> bool {
    range.span <= (range.size.mask() / 2).min(Size::Word.mask())
}

fn includes(outer: Range, inner: Range) -> bool {
    outer.position(inner.low) + i64::from(inner.span) <= outer.span.into()
}

/// It uses up the functions' exposures, so it must come before inlining.
pub fn promise_loads(functions: &mut [&mut Function], graph: &CallGraph) {
    let mut uses: Vec<Uses> = functions.iter().map(|function| Uses::of(function, graph, None)).collect();
    let wanted = Memory::of(functions, &uses, graph).objects_in_sight(&uses);
    let places: Vec<_> =
        functions.iter().map(|it| it.exposure.iter().flat_map(|it| it.places.clone()).collect()).collect();
    let mut all: Vec<FxHashMap<Value, Assumption>> = functions.iter().map(|_| FxHashMap::default()).collect();
    let mut is_stale: Vec<bool> = wanted.iter().map(|objects| !objects.is_empty()).collect();
    let mut found: Vec<(usize, Value, Option<Range>)> = Vec::new();
    for round in 0..MAX_ROUNDS {
        let stale = uses.par_iter_mut().zip(functions.par_iter()).enumerate().filter(|it| is_stale[it.0]);
        stale.for_each(|(number, (uses, function))| {
            *uses = Uses::of(function, graph, Some(&Wanted { objects: &wanted[number], places: &places }))
        });
        let mut memory = Memory::of(functions, &uses, graph);
        found.clear();
        for (number, uses) in uses.iter().enumerate() {
            let assumed = uses.loads.iter().filter(|load| round == 0 || all[number].contains_key(&load.value));
            found.extend(assumed.map(|load| (number, load.value, memory.range(number, load, round == 0))));
        }
        is_stale.fill(false);
        for &(number, load, range) in &found {
            is_stale[number] |= revise(functions[number], &mut all[number], load, range);
        }
        if !is_stale.contains(&true) {
            break;
        }
    }
    let has_settled = !is_stale.contains(&true);
    for (function, all) in functions.iter_mut().zip(&all) {
        all.iter().for_each(|(&load, assumption)| set_promise(function, load, assumption.before));
        function.promised.retain(|_, range| range.span < range.size.mask());
        function.exposure = None;
    }
    for (number, load, range) in found.into_iter().filter(|it| has_settled && all[it.0].contains_key(&it.1)) {
        if let Some(range) = range {
            super::ranges::promise(functions[number], load, range);
        }
    }
}

fn set_promise(function: &mut Function, load: Value, range: Option<Range>) {
    match range {
        Some(range) => function.promised.insert(load, range),
        None => function.promised.remove(&load),
    };
}

/// Makes the assumption about a load agree with what its stores were found to write. Tells whether that changed it.
fn revise(function: &mut Function, all: &mut FxHashMap<Value, Assumption>, load: Value, found: Option<Range>) -> bool {
    let (size, old) = (function[load].size, all.remove(&load));
    let promised = function.promised.get(&load).copied();
    let (before, is_widened) = (old.as_ref().map_or(promised, |old| old.before), old.is_some());
    let range = match old {
        Some(old) if found.is_some_and(|found| includes(old.range, found)) => return all.insert(load, old).is_some(),
        Some(old) => found
            .filter(|_| !old.is_widened)
            .map(|it| it.union(Range::between(size, 0, (size.mask() / 2).min(0x7FFF).into()))),
        None => found,
    };
    let range = range.filter(is_narrow);
    set_promise(
        function,
        load,
        range.and_then(|range| before.map_or(Some(range), |it| it.intersect(range))).or(before),
    );
    all.extend(range.map(|range| (load, Assumption { range, before, is_widened })));
    is_widened || range.is_some()
}
