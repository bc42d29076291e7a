//! Makes two turns at a time in a short, hot loop whose count is known only at run time.

use std::cell::LazyCell;

use mega_isa::{Cond, Size};

use super::duplicate::{self, MAX_LOOPS};
use super::unroll::room;
use crate::analysis::{Cfg, Frequencies, Induction, Loop, Loops, Ranges};
use crate::ir::{BlockId, Edge, Exit, Function, Op, Value};

/// The most instructions in a body. The loop ends up with three copies of it.
const MAX_WEIGHT: usize = 16;
/// Finding whether the count is odd costs as much as four turns save, so the loop must be able to make this many.
const LEAST_TURNS: i64 = 8;

/// Comes after `induction`, which gives loops their counts.
pub fn run(function: &mut Function) {
    let (cfg, loops, uses) = (Cfg::of(function), Loops::of(function), function.use_counts());
    let (frequencies, ranges) = (Frequencies::of(function, &cfg, &loops), LazyCell::new(|| Ranges::of(function)));
    let counter = |id: usize, each: &Loop| {
        let (last, stay) = each.last_test.filter(|_| !each.has_inner && room(function, &frequencies, each) > 0)?;
        let test = Induction::exit_test(function, &Induction::all(function, each), last, stay)?;
        let Induction { param, next, start, .. } = test.variable;
        let only_counts = function[last].exit.args[0] == next && (uses[param.index()], uses[next.index()]) == (1, 2);
        // A search may end at once, and its `DBcc` counts for nothing.
        let is_found = |edge: &Edge| !loops.contains(id, edge.target) && !frequencies.is_doomed(edge.target);
        let searches = |&block: &BlockId| block != last && function[block].exit.edges.iter().any(is_found);
        let is_suitable = test.is_dbra(function)
            && only_counts
            && !function.is_floating(start)
            && !each.blocks.iter().any(searches)
            && duplicate::weight(function, each) <= MAX_WEIGHT
            && duplicate::can_copy(function, &each.blocks)
            && ranges.at(function, start, Size::Word, each.preheader?).bounds(false).1 + 1 >= LEAST_TURNS;
        is_suitable.then_some(param)
    };
    let all = loops.all.iter().enumerate().rev();
    let chosen: Vec<_> = all.filter_map(|(id, each)| Some((each, counter(id, each)?))).take(MAX_LOOPS).collect();
    drop(ranges);
    chosen.iter().for_each(|(each, _)| duplicate::close(function, &cfg, each));
    chosen.into_iter().for_each(|(each, counter)| _ = double(function, each, counter));
}

/// A count of `2n + 1` is `n + 1` pairs of turns. One of `2n` is `n` pairs, after a turn that takes one from `n`.
fn double(function: &mut Function, each: &Loop, counter: Value) -> Option<()> {
    let ((latch, back), (last, stay), preheader) = (each.back_edge?, each.last_test?, each.preheader?);
    let place = function[each.header].params.iter().position(|&param| param == counter)?;
    let [odd, second] = [(); 2].map(|()| duplicate::copy(function, each));
    function[latch].exit.edges[back].target = second[&each.header];
    function[latch].exit.edges[back].args[place] = counter;
    function[last].exit.settle(stay);
    [&odd, &second].into_iter().for_each(|copy| function[copy[&latch]].exit.edges[back].target = each.header);
    let (mut entry, mut b) = (function[preheader].exit.edges[0].clone(), function.append_to(preheader));
    let parity = [b.immediate(Op::And, Size::Word, entry.args[place], 1), b.number(0)];
    entry.args[place] = b.immediate(Op::Lshr, Size::Word, entry.args[place], 1);
    let edges = [entry.clone(), Edge { target: odd[&each.header], ..entry }];
    function[preheader].exit = Exit::branch(Cond::Ne, Size::Word, parity, edges);
    Some(())
}
