//! Rewrites the tests that end loops as counting down: a word to -1 where `DBRA` can do it, else to zero.

use mega_isa::{Cond, Size};

use crate::analysis::{Cfg, ExitTest, Induction, Linear, Loops, Ranges, ends_on_equality, exits, greatest};
use crate::ir::{BlockId, Builder, ExitKind, Function, Op, Value};

/// Where a loop is entered, tested and repeated.
struct Shape {
    preheader: BlockId,
    header: BlockId,
    back_edge: (BlockId, usize),
    /// The edge that stays in the loop.
    test: (BlockId, usize),
}

/// How many times a test lets the loop go on: a sum, shifted right.
struct Count(Linear, u32);

/// Strength reduction frees variables for a later run to replace, but it also hides the ranges that show how long an
/// inner loop is. So such loops get an earlier run too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    BeforeStride,
    AfterStride,
}

pub fn run(function: &mut Function, stage: Stage) {
    let cfg = Cfg::of(function);
    let (loops, ranges, homes) = (Loops::of(function), Ranges::of(function), function.homes());
    let (mut uses, is_base) = (function.use_counts(), function.bases());
    for (id, each) in loops.all.iter().enumerate() {
        let (Some(preheader), Some(back_edge)) = (each.preheader, each.back_edge) else { continue };
        if stage == Stage::BeforeStride && (each.has_inner || Induction::constant_turns(function, each).is_some()) {
            continue;
        }
        let variables = Induction::all(function, each);
        for (block, stay) in exits(function, &cfg, &loops, id, each) {
            let Some(test) = Induction::exit_test(function, &variables, block, stay) else { continue };
            let is_invariant = function.is_floating(test.limit) || !loops.contains(id, homes[test.limit.index()]);
            if test.is_dbra(function) || !is_invariant {
                continue;
            }
            let shape = Shape { preheader, header: each.header, back_edge, test: (block, stay) };
            let tested = function[block].exit.args.iter().copied().find(|&arg| arg != test.limit).unwrap_or(test.limit);
            let is_last_use = only_counts(&uses, &test.variable, tested);
            if !ends_on_equality(function, &ranges, &test, preheader) {
                if each.last_test == Some(shape.test)
                    && !each.has_inner
                    && may_start_past(function, &ranges, &test, preheader)
                {
                    shape.count_unless_past(&mut function.append_to(preheader), &test);
                    uses[tested.index()] -= 1;
                }
                continue;
            }
            let count = word_count(function, &ranges, &test, &shape).filter(|Count(turns, shift)| {
                let is_cheap = *shift <= 1 && turns.terms.len() <= 2;
                // A search that tests for its end first can share one `DBcc` with the test for what it seeks.
                let is_search = (stage, block, test.variable.size) == (Stage::AfterStride, each.header, Size::Long)
                    && each.last_test.is_some()
                    && function[block].body.len() <= 2;
                match each.last_test == Some(shape.test) {
                    true => is_last_use || !each.has_inner && is_cheap,
                    false => is_search && (is_last_use || is_cheap && is_base[test.variable.param.index()]),
                }
            });
            let mut b = function.append_to(preheader);
            match count {
                Some(count) => shape.count_with_dbra(&mut b, &count, test.variable.size),
                None if stage == Stage::AfterStride && is_last_use && test.offset == test.variable.step => {
                    shape.count_to_zero(&mut b, &test)
                }
                None => continue,
            }
            uses[tested.index()] -= 1;
        }
    }
}

/// Whether the variable serves nothing but one test.
fn only_counts(uses: &[u32], variable: &Induction, tested: Value) -> bool {
    let uses = |value: Value| uses[value.index()];
    let is_own = tested == variable.param || tested == variable.next;
    uses(variable.param) + uses(variable.next) == 3 && (is_own || uses(tested) == 1)
}

/// Whether the variable is tested before its step, as in `a..=b`, and the limit is either within a word's count of its
/// start or behind it.
fn may_start_past(function: &Function, ranges: &Ranges, test: &ExitTest, preheader: BlockId) -> bool {
    let Induction { size, start, step, .. } = test.variable;
    let signed = matches!(test.stay, Cond::Lt | Cond::Gt);
    let [start, limit] = [start, test.limit].map(|value| ranges.at(function, value, size, preheader).bounds(signed));
    let most = match (test.stay, step) {
        (Cond::Cs | Cond::Lt, 1) => limit.1 - start.0,
        (Cond::Hi | Cond::Gt, -1) => start.1 - limit.0,
        _ => return false,
    };
    test.offset == 0 && most <= 0xFFFF
}

/// The count, if its low 16 bits run out exactly when the test fails.
fn word_count(function: &Function, ranges: &Ranges, test: &ExitTest, shape: &Shape) -> Option<Count> {
    let Induction { size, step, start, param, .. } = test.variable;
    let (distance, stride) = (test.distance(function), step.unsigned_abs());
    let exact = distance.divided(step);
    let most = exact.as_ref().and_then(|turns| greatest(function, ranges, turns, size, shape.preheader));
    if most.is_some_and(|most| most <= 0xFFFF && most * i64::from(stride) <= size.mask().into())
        || size != Size::Long && stride == 1
    {
        return exact.map(|turns| Count(turns, 0));
    }
    // Otherwise the variable must never be 65,536 steps or more from the limit.
    let range = |value| ranges.at(function, value, size, shape.test.0);
    let (low, high) = range(test.limit).plus(range(param).shifted(test.offset).negated()).bounds(true);
    let shift = stride.trailing_zeros();
    if size != Size::Long || !stride.is_power_of_two() || shift > 14 || low.abs().max(high) >= 0x1_0000 << shift {
        return None;
    }
    let zeros = ranges.zeros(function, start).min(ranges.zeros(function, test.limit)).min(test.offset.trailing_zeros());
    exact
        .map(|turns| Count(turns, 0))
        .or_else(|| distance.divided(step.signum()).filter(|_| zeros >= shift).map(|length| Count(length, shift)))
}

impl Shape {
    fn count_with_dbra(&self, b: &mut Builder, Count(sum, shift): &Count, size: Size) {
        let size = if *shift == 0 { size.min(Size::Word) } else { size };
        let length = sum.emit(b, size);
        let turns = b.immediate(Op::Lshr, size, length, *shift as i32);
        let turns = b.extend(false, size, Size::Word, turns);
        self.count(b, Size::Word, turns, -1, -1);
    }

    fn count_unless_past(&self, b: &mut Builder, test: &ExitTest) {
        let Induction { size, start, step, .. } = test.variable;
        let (low, high) = if step > 0 { (start, test.limit) } else { (test.limit, start) };
        let (is_before, zero) = (b.compare(test.stay, size, start, test.limit), b.number(0));
        let distance = b.binary(Op::Sub, size.min(Size::Word), high, low);
        let distance = b.extend(false, size, Size::Word, distance);
        let turns = b.select(Size::Word, is_before, distance, zero);
        self.count(b, Size::Word, turns, -1, -1);
    }

    fn count_to_zero(&self, b: &mut Builder, test: &ExitTest) {
        let Induction { size, step, start, .. } = test.variable;
        if b.as_number(test.limit, size) != Some(0) {
            let remaining = b.binary(Op::Sub, size, test.limit, start);
            self.count(b, size, remaining, step.wrapping_neg(), 0);
        }
    }

    /// Makes the test step a new counter, and stay until that gives `end`.
    fn count(&self, b: &mut Builder, size: Size, start: Value, step: i32, end: i32) {
        let ((block, stay), (latch, edge)) = (self.test, self.back_edge);
        let (counter, end) = (b.add_param(self.header, size), b.number(end));
        let next = b.append_to(block).immediate(Op::Add, size, counter, step);
        b[self.preheader].exit.edges[0].args.push(start);
        b[latch].exit.edges[edge].args.push(next);
        b[block].exit.kind = ExitKind::Branch([Cond::Ne, Cond::Eq][stay], size);
        b[block].exit.args = [next, end][..].into();
    }
}
