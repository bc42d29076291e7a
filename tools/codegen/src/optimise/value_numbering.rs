//! Optimistic value numbering of block parameters: merges those that stay equal all the way round a loop.
//!
//! All the parameters of a block that have one size start as one class. A class is split for as long as its members are
//! given values of different classes.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dce::retain_params;
use crate::analysis::Cfg;
use crate::ir::{Function, Op, Value};

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let joins: Vec<_> = cfg.order[1..].iter().copied().filter(|&block| function[block].params.len() > 1).collect();
    // The first member of its class, for each parameter that is not that itself.
    let mut leaders: FxHashMap<Value, Value> = FxHashMap::default();
    let (mut is_start, mut changed) = (true, true);
    while std::mem::take(&mut changed) {
        for &block in &joins {
            let mut classes: FxHashMap<_, Value> = FxHashMap::default();
            let leader = |value: Value| leaders.get(&value).copied().unwrap_or(value);
            let classify = |(index, &param): (usize, &Value)| {
                let inputs =
                    cfg.incoming(block).iter().map(|&(from, edge)| function[from].exit.edges[edge].args[index]);
                // Each use of an undefined value may see another.
                let class = |input: Value| if function[input].op == Op::Undefined { param } else { leader(input) };
                let key: SmallVec<[Value; 4]> =
                    if is_start { SmallVec::new() } else { inputs.map(class).chain([leader(param)]).collect() };
                (param, *classes.entry((function[param].size, key)).or_insert(param))
            };
            for (param, new) in function[block].params.iter().enumerate().map(classify).collect::<Vec<_>>() {
                let old = if new == param { leaders.remove(&param) } else { leaders.insert(param, new) };
                changed |= old.unwrap_or(param) != new;
            }
        }
        is_start = false;
    }
    joins.iter().for_each(|&block| retain_params(function, &cfg, block, |param| !leaders.contains_key(&param)));
    function.substitute(&leaders);
}
