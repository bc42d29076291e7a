//! Takes checks out of loops.
//!
//! A check of values that never change passes on every turn if it does on one. An index that moves in equal steps is in
//! bounds on every turn if it is on the first and the last. That is tested once, before a copy of the loop with no
//! checks. Otherwise the original runs, and panics when and as it always did.

use std::cell::{LazyCell, OnceCell};
use std::sync::Arc;

use mega_isa::{Cond, Size};

use super::duplicate::{self, MAX_LOOPS};
use crate::analysis::{Cfg, Frequencies, Induction, Linear, Loop, Loops, Ranges};
use crate::ir::{BlockId, Edge, Exit, ExitKind, Function, Op, Value, mirrored};

const MAX_WEIGHT: usize = 100;
/// The test before the loop costs about as much as this many turns' checks.
const LEAST_TURNS: i64 = 4;
/// With a profile, how often a loop must turn in a frame's worth of work.
const LEAST_RATE: f32 = 2.0;

/// How far an index may go. That leaves room for those of other checks, without wrapping twice.
const MOST_TRAVEL: u32 = 0xFFFF_0000;

/// Holds if the first sum compares so with the second.
type Condition = (Cond, Size, [Linear; 2]);

struct Check {
    block: BlockId,
    /// The edge taken unless it panics.
    passes: usize,
    /// If this holds ahead of the loop, it passes on every turn.
    need: Need,
}

#[derive(Clone)]
enum Need {
    Fixed(Condition),
    InBounds(Box<Span>),
}

/// The indices that a check sees.
#[derive(Clone)]
struct Span {
    /// The least and the greatest, unless they wrap.
    ends: [Linear; 2],
    length: Linear,
    /// What makes sure that they go no further than [`MOST_TRAVEL`], if the ranges do not.
    is_short: Option<Condition>,
    /// If they wrap at most once, their ends being in order shows that they do not wrap at all.
    may_wrap_twice: bool,
}

impl Span {
    /// Takes in the indices of another check, if they are these but for a small number.
    fn absorb(&mut self, other: &Self) -> bool {
        let distance = |end: usize| other.ends[end].offset.wrapping_sub(self.ends[end].offset);
        let [below, above] = [distance(0).min(0), distance(1).max(0)];
        let is_alike =
            (0..2).all(|end| self.ends[end].terms == other.ends[end].terms && distance(end).unsigned_abs() < 256);
        if !is_alike || (&self.length, &self.is_short) != (&other.length, &other.is_short) {
            return false;
        }
        self.may_wrap_twice |= other.may_wrap_twice || self.ends != other.ends;
        self.ends[0].offset = self.ends[0].offset.wrapping_add(below);
        self.ends[1].offset = self.ends[1].offset.wrapping_add(above);
        true
    }

    fn conditions(self) -> impl Iterator<Item = Condition> {
        let below_length = (Cond::Cs, Size::Long, [self.ends[1].clone(), self.length]);
        self.is_short
            .filter(|_| self.may_wrap_twice)
            .into_iter()
            .chain([(Cond::Ls, Size::Long, self.ends), below_length])
    }
}

/// How long a loop runs.
struct Count {
    variables: Vec<Induction>,
    /// The number of the last turn, from 0, and the most that can be.
    last_turn: Linear,
    most: i64,
}

struct Analysis {
    ranges: OnceCell<Ranges>,
    loops: Arc<Loops>,
    frequencies: Frequencies,
    homes: Vec<BlockId>,
}

pub fn run(function: &mut Function) {
    let (cfg, loops) = (Cfg::of(function), Loops::of(function));
    let analysis = Analysis {
        frequencies: Frequencies::of(function, &cfg, &loops),
        homes: function.homes(),
        ranges: OnceCell::new(),
        loops,
    };
    let all = analysis.loops.all.iter().enumerate().rev();
    let chosen: Vec<_> = all
        .filter_map(|(id, each)| Some((each, each.preheader?, analysis.checks(function, id, each)?)))
        .take(MAX_LOOPS)
        .collect();
    // The guards come first, as closing one loop renames the values that those of a later loop read.
    let guards: Vec<Value> = chosen.iter().map(|(_, preheader, checks)| guard(function, *preheader, checks)).collect();
    chosen.iter().for_each(|(each, ..)| duplicate::close(function, &cfg, each));
    for ((each, preheader, checks), guard) in chosen.into_iter().zip(guards) {
        let copy = duplicate::copy(function, each);
        for Check { block, passes, .. } in checks {
            function[copy[&block]].exit.settle(passes);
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
    let (mut conditions, mut spans): (Vec<Condition>, Vec<Span>) = Default::default();
    for check in checks {
        match check.need.clone() {
            Need::Fixed(condition) => conditions.push(condition),
            Need::InBounds(span) if spans.iter_mut().any(|known| known.absorb(&span)) => {}
            Need::InBounds(span) => spans.push(*span),
        }
    }
    conditions.extend(spans.into_iter().flat_map(Span::conditions));
    for (_, (cond, size, sums)) in conditions.iter().enumerate().filter(|(at, it)| !conditions[..*at].contains(it)) {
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
            && self.frequencies.rate(function, each.header).is_none_or(|rate| rate >= LEAST_RATE)
            && duplicate::weight(function, each) <= MAX_WEIGHT
            && duplicate::can_copy(function, &each.blocks);
        let preheader = each.preheader.filter(|_| is_worthwhile)?;
        let is_inside = |value: Value| self.loops.contains(id, self.homes[value.index()]);
        let count = LazyCell::new(|| self.count(function, id, each));
        let check = |&block: &BlockId| {
            let exit = &function[block].exit;
            let ExitKind::Branch(cond, size) = exit.kind else { return None };
            let panics = |edge: &Edge| {
                !self.loops.contains(id, edge.target) && self.frequencies.is_cold_beside(edge.target, block)
            };
            let passes = 1 - exit.edges.iter().position(panics)?;
            let (cond, [left, right]) = ([cond, cond.negated()][passes], [exit.args[0], exit.args[1]]);
            let is_busy = self.frequencies.block(block) > 2.0 * self.frequencies.block(preheader);
            let need = match [left, right].map(is_inside) {
                [false, false] if is_busy => {
                    Need::Fixed((cond, size, [left, right].map(|value| Linear::of(function, value, size, &|_| false))))
                }
                _ if size != Size::Long || each.last_test?.0 == block => return None,
                [true, false] => count.as_ref()?.need(function, left, cond, right, &is_inside)?,
                [false, true] => count.as_ref()?.need(function, right, mirrored(cond)?, left, &is_inside)?,
                _ => return None,
            };
            Some(Check { block, passes, need })
        };
        Some(each.blocks.iter().filter_map(check).collect::<Vec<_>>()).filter(|checks| !checks.is_empty())
    }

    fn count(&self, function: &Function, id: usize, each: &Loop) -> Option<Count> {
        let (preheader, variables) = (each.preheader?, Induction::all(function, each));
        let ranges = self.ranges.get_or_init(|| Ranges::of(function));
        let last_turn = ranges.last_turn_by(function, &self.loops, id, each.last_test?)?;
        let most =
            ranges.of_sum(function, &last_turn, Size::Long, preheader).map_or(u32::MAX.into(), |it| it.bounds(false).1);
        (most >= LEAST_TURNS).then_some(Count { variables, last_turn, most })
    }
}

impl Count {
    /// What makes `index` compare so with `length` on every turn.
    fn need(
        &self,
        function: &Function,
        index: Value,
        cond: Cond,
        length: Value,
        is_inside: &dyn Fn(Value) -> bool,
    ) -> Option<Need> {
        let (param, scale, rest) = Linear::of(function, index, Size::Long, is_inside).about_one(is_inside)?;
        let variable = self.variables.iter().find(|variable| (variable.param, variable.size) == (param, Size::Long))?;
        let stride = scale.wrapping_mul(variable.step);
        let most = i64::from(MOST_TRAVEL / stride.unsigned_abs().max(1));
        let is_upper = stride > 0 || function.as_number(length, Size::Long).is_some_and(|length| length > 0);
        (matches!(cond, Cond::Cs | Cond::Ls) || cond == Cond::Ne && is_upper).then_some(())?;
        let first = rest.plus_multiple(function, variable.start, Size::Long, scale);
        let mut last = first.clone();
        last.add(&self.last_turn, stride);
        let ends = if stride > 0 { [first, last] } else { [last, first] };
        let is_short = [self.last_turn.clone(), Linear { offset: most.min(0xFFFF) as i32, ..Linear::default() }];
        let is_short = (self.most > most).then_some((Cond::Ls, Size::Long, is_short));
        Some(Need::InBounds(Box::new(Span {
            ends,
            length: Linear::of(function, length, Size::Long, &|_| false),
            is_short,
            may_wrap_twice: stride.unsigned_abs() > 1,
        })))
    }
}
