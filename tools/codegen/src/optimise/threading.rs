//! Jump threading: a way into a block that settles the block's branch gets a copy of the block with no branch.
//!
//! So a value that has just been clamped is not tested again, and a flag that was set on the way in leads straight on.

use mega_isa::{Cond, Size};

use super::duplicate;
use crate::Goal;
use crate::analysis::{Induction, Loops, Ranges};
use crate::ir::{BlockId, Exit, ExitKind, Function, Op, Value};

/// The most instructions that are copied for speed.
const MAX_INSTRUCTIONS: usize = 2;
/// The most ways into a block that are looked into, and the most blocks in one function.
const MAX_WAYS: usize = 4;
const MAX_BLOCKS: usize = 32;

/// A block, and for each way into it whether its branch holds.
pub type Thread = (BlockId, Vec<Option<bool>>);

/// For each way into a block that is no loop's header, the outcome of a comparison of values that it starts with.
pub fn outcomes(
    function: &Function,
    ranges: &Ranges,
    block: BlockId,
    (cond, size): (Cond, Size),
    operands: [Value; 2],
) -> Option<Vec<Option<bool>>> {
    let (cfg, ways) = (&ranges.cfg, ranges.cfg.incoming(block));
    let is_join = (2..=MAX_WAYS).contains(&ways.len()) && ways.iter().all(|way| cfg.rank(way.0) < cfg.rank(block));
    let is_ready = |&value: &Value| function[value].op == Op::Param || ranges.home(value) != block;
    let outcome = |&(from, edge): &(BlockId, usize)| {
        let passed = |value| function[block].params.iter().position(|&param| param == value);
        let operands = operands.map(|it| passed(it).map_or(it, |place| function[from].exit.edges[edge].args[place]));
        ranges.decide(function, cond, size, operands, from)
    };
    (is_join && operands.iter().all(is_ready)).then(|| ways.iter().map(outcome).collect())
}

pub fn choose(function: &Function, ranges: &Ranges, goal: Goal) -> Vec<Thread> {
    let (loops, most) = (Loops::of(function), if goal == Goal::Speed { MAX_INSTRUCTIONS } else { 0 });
    let thread = |&block: &BlockId| {
        let Exit { kind: ExitKind::Branch(cond, size), ref args, ref edges, .. } = function[block].exit else {
            return None;
        };
        (function[block].body.len() <= most && duplicate::can_copy(function, &[block])).then_some(())?;
        let mut outcomes = outcomes(function, ranges, block, (cond, size), [args[0], args[1]])?;
        // A loop has a count only while every turn passes its one step and its one test.
        if let Some(id) = loops.innermost(block).filter(|_| outcomes.iter().any(Option::is_some)) {
            let variables = Induction::all(function, &loops.all[id]);
            let counts = variables.iter().any(|variable| ranges.home(variable.next) == block)
                || loops.all[id].last_test.is_some_and(|it| it.0 == block)
                    && Induction::exit_test(function, &variables, block, 0).is_some();
            let stays = |holds: &mut bool| counts && loops.contains(id, edges[usize::from(!*holds)].target);
            outcomes.iter_mut().for_each(|outcome| _ = outcome.take_if(stays));
        }
        outcomes.iter().any(Option::is_some).then_some((block, outcomes))
    };
    ranges.cfg.order.iter().filter_map(thread).take(MAX_BLOCKS).collect()
}

pub fn apply(function: &mut Function, ranges: &Ranges, threads: &[Thread]) {
    threads.iter().for_each(|thread| duplicate::close_blocks(function, &ranges.cfg, &[thread.0], &[thread.0]));
    for (block, outcomes) in threads {
        let original = function[*block].clone();
        for (&way, outcome) in ranges.cfg.incoming(*block).iter().zip(outcomes) {
            let Some(holds) = outcome else { continue };
            let copy = duplicate::copy_onto(function, &original, way);
            function[copy].exit.settle(usize::from(!holds));
        }
    }
}
