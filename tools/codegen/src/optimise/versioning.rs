//! Takes checks out of loops.
//!
//! A check of values that never change passes on every turn if it does on one. An index that moves in equal steps is in
//! bounds on every turn if it is on the first and the last. That is tested once, before a copy of the loop with no
//! checks. Otherwise the original runs, and panics when and as it always did.

use std::rc::Rc;

use mega_isa::{Cond, Size};

use super::countdown::{ends_on_equality, greatest};
use super::duplicate::{self, MAX_LOOPS};
use crate::analysis::{Frequencies, Induction, Linear, Loop, Loops, Ranges};
use crate::ir::{BlockId, Edge, Exit, ExitKind, Function, Op, Value, mirrored};

const MAX_WEIGHT: usize = 100;
/// The test before the loop costs about as much as this many turns' checks.
const LEAST_TURNS: i64 = 4;

/// Holds if the first sum compares so with the second.
type Condition = (Cond, Size, [Linear; 2]);

struct Check {
    block: BlockId,
    /// The edge taken unless it panics.
    passes: usize,
    /// If these all hold ahead of the loop, it passes on every turn.
    conditions: Vec<Condition>,
}

/// How long a loop runs.
struct Count {
    variables: Vec<Induction>,
    /// The number of the last turn, from 0, and the most that can be.
    last_turn: Linear,
    most: i64,
}

struct Analysis {
    ranges: Ranges,
    loops: Rc<Loops>,
    frequencies: Frequencies,
    homes: Vec<BlockId>,
}

pub fn run(function: &mut Function) {
    let ranges = Ranges::of(function);
    let loops = Loops::of(function);
    let analysis = Analysis {
        frequencies: Frequencies::of(function, &ranges.cfg, &loops),
        homes: function.homes(),
        ranges,
        loops,
    };
    let all = analysis.loops.all.iter().enumerate().rev();
    let chosen: Vec<_> = all
        .filter_map(|(id, each)| Some((each, each.preheader?, analysis.checks(function, id, each)?)))
        .take(MAX_LOOPS)
        .collect();
    // The guards come first, as closing one loop renames the values that those of a later loop read.
    let guards: Vec<Value> = chosen.iter().map(|(_, preheader, checks)| guard(function, *preheader, checks)).collect();
    chosen.iter().for_each(|(each, ..)| duplicate::close(function, &analysis.ranges.cfg, each));
    for ((each, preheader, checks), guard) in chosen.into_iter().zip(guards) {
        let copy = duplicate::copy(function, each);
        for Check { block, passes, .. } in checks {
            let exit = &mut function[copy[&block]].exit;
            *exit = Exit::jump(exit.edges.swap_remove(passes));
        }
        let checked = Edge { unlikely: true, ..function[preheader].exit.edges[0].clone() };
        let edges = [Edge::new(copy[&each.header], checked.args.clone()), checked];
        function[preheader].exit = Exit::branch(Cond::Ne, Size::Byte, [guard, function.number(0)], edges);
    }
}

/// Computes whether every check is sure to pass.
fn guard(function: &mut Function, preheader: BlockId, checks: &[Check]) -> Value {
    let mut b = function.append_to(preheader);
    let mut all = b.number(1);
    for (cond, size, sums) in checks.iter().flat_map(|check| &check.conditions) {
        let [left, right] = sums.each_ref().map(|sum| sum.emit(&mut b, *size));
        let holds = b.compare(*cond, *size, left, right);
        all = b.binary(Op::And, Size::Byte, all, holds);
    }
    all
}

impl Analysis {
    fn checks(&self, function: &Function, id: usize, each: &Loop) -> Option<Vec<Check>> {
        let is_worthwhile = !each.has_inner
            && self.frequencies.block(each.header) > 1.0
            && duplicate::weight(function, each) <= MAX_WEIGHT
            && duplicate::can_copy(function, &each.blocks);
        let preheader = each.preheader.filter(|_| is_worthwhile)?;
        let is_inside = |value: Value| self.loops.contains(id, self.homes[value.index()]);
        let count = self.count(function, each, &is_inside);
        let check = |&block: &BlockId| {
            let exit = &function[block].exit;
            let ExitKind::Branch(cond, size) = exit.kind else { return None };
            let panics = |edge: &Edge| {
                !self.loops.contains(id, edge.target) && self.frequencies.is_cold_beside(edge.target, block)
            };
            let passes = 1 - exit.edges.iter().position(panics)?;
            let (cond, [left, right]) = ([cond, cond.negated()][passes], [exit.args[0], exit.args[1]]);
            let is_busy = self.frequencies.block(block) > 2.0 * self.frequencies.block(preheader);
            let conditions = match [left, right].map(is_inside) {
                [false, false] if is_busy => {
                    vec![(cond, size, [left, right].map(|value| Linear::of(function, value, size, &|_| false)))]
                }
                _ if size != Size::Long || each.last_test?.0 == block => return None,
                [true, false] => count.as_ref()?.conditions(function, left, cond, right, &is_inside)?,
                [false, true] => count.as_ref()?.conditions(function, right, mirrored(cond)?, left, &is_inside)?,
                _ => return None,
            };
            Some(Check { block, passes, conditions })
        };
        Some(each.blocks.iter().filter_map(check).collect::<Vec<_>>()).filter(|checks| !checks.is_empty())
    }

    fn count(&self, function: &Function, each: &Loop, is_inside: &dyn Fn(Value) -> bool) -> Option<Count> {
        let (preheader, (block, stay), variables) = (each.preheader?, each.last_test?, Induction::all(function, each));
        let test = Induction::exit_test(function, &variables, block, stay).filter(|test| {
            (test.variable.size, test.variable.step.unsigned_abs()) == (Size::Long, 1)
                && !is_inside(test.limit)
                && ends_on_equality(function, &self.ranges, test, preheader)
        })?;
        let last_turn = test.distance(function).divided(test.variable.step)?;
        let most = greatest(function, &self.ranges, &last_turn, Size::Long, preheader).unwrap_or(u32::MAX.into());
        (most >= LEAST_TURNS).then_some(Count { variables, last_turn, most })
    }
}

impl Count {
    /// What makes `index` compare so with `length` on every turn.
    fn conditions(
        &self,
        function: &Function,
        index: Value,
        cond: Cond,
        length: Value,
        is_inside: &dyn Fn(Value) -> bool,
    ) -> Option<Vec<Condition>> {
        let (param, scale, rest) = Linear::of(function, index, Size::Long, is_inside).about_one(is_inside)?;
        let variable = self.variables.iter().find(|variable| (variable.param, variable.size) == (param, Size::Long))?;
        let stride = scale.wrapping_mul(variable.step);
        // If the index wraps at most once, its ends being in order shows that it does not wrap at all.
        let wraps_once = i64::from(stride.unsigned_abs()).checked_mul(self.most)? <= u32::MAX.into();
        let is_upper = stride > 0 || function.as_number(length, Size::Long).is_some_and(|length| length > 0);
        (wraps_once && (matches!(cond, Cond::Cs | Cond::Ls) || cond == Cond::Ne && is_upper)).then_some(())?;
        let first = rest.plus_multiple(function, variable.start, Size::Long, scale);
        let mut last = first.clone();
        last.add(&self.last_turn, stride);
        let ends = if stride > 0 { [first, last] } else { [last, first] };
        let below_length = [ends[1].clone(), Linear::of(function, length, Size::Long, &|_| false)];
        Some(vec![(Cond::Ls, Size::Long, ends), (Cond::Cs, Size::Long, below_length)])
    }
}
