//! Deletes a loop that is sure to end and leaves nothing behind, as when its only work was a check that has been hoisted.

use mega_isa::Cond;

use crate::analysis::{Induction, Loop, Loops};
use crate::ir::{BlockId, Edge, Function, Value};

/// Leaves blocks that nothing reaches.
pub fn run(function: &mut Function) {
    let (loops, homes) = (Loops::of(function), function.homes());
    for (id, each) in loops.all.iter().enumerate() {
        let is_inside = |value: Value| loops.contains(id, homes[value.index()]);
        let (Some(preheader), Some(way_out)) = (each.preheader, only_way_out(function, each, &is_inside)) else {
            continue;
        };
        let mut outside = function.block_ids().filter(|&block| !loops.contains(id, block));
        if !outside.any(|block| function.operands(block).any(is_inside)) {
            function[preheader].exit.edges[0] = way_out;
        }
    }
}

/// The exit of a straight loop with no effects, if a variable that takes every value in turn ends it.
fn only_way_out(function: &Function, each: &Loop, is_inside: &dyn Fn(Value) -> bool) -> Option<Edge> {
    let (last, stay) = each.last_test?;
    let is_idle = |&block: &BlockId| {
        (block == last || function[block].exit.edges.len() == 1)
            && function[block].body.iter().all(|&value| !function[value].op.has_effect())
    };
    each.blocks.iter().all(is_idle).then_some(())?;
    let test = Induction::exit_test(function, &Induction::all(function, each), last, stay)?;
    let way_out = &function[last].exit.edges[1 - stay];
    (test.stay == Cond::Ne && test.variable.step % 2 != 0 && !is_inside(test.limit) && way_out.args.is_empty())
        .then(|| way_out.clone())
}
