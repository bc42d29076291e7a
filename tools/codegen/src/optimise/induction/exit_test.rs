//! Linear function test replacement: the tests that end a loop count down, to -1 where `DBRA` can do it, else
//! to zero.

use mega_isa::{Cond, Size};

use super::Site;
use crate::Goal;
use crate::analysis::{ExitTest, Induction, Linear, Range, ends_on_equality, exits};
use crate::ir::{BlockId, Builder, ExitKind, Function, Op, Value, holds};

/// A loop that is thought to make fewer turns does not repay working out their number.
const LEAST_TURNS: f32 = 2.5;

pub fn run(site: &Site, function: &mut Function) {
    let (all, each) = (site.all, site.each);
    let variables = Induction::all(function, each);
    for exit @ (block, stay) in exits(function, &all.ranges.cfg, &all.loops, site.id, each) {
        let Some(test) = Induction::exit_test(function, &variables, block, stay) else { continue };
        if test.is_dbra(function) || site.is_inside(test.limit) {
            continue;
        }
        let (Induction { param, next, size, start, step }, is_last) = (test.variable, each.last_test == Some(exit));
        let tested = function[block].exit.args.iter().copied().find(|&arg| arg != test.limit).unwrap_or(test.limit);
        let uses = |value: Value| all.uses[value.index()];
        let only_counts = uses(param) + uses(next) == 3 && ([param, next].contains(&tested) || uses(tested) == 1);
        let test = strictly(function, test);
        let is_exact = ends_on_equality(function, &all.ranges, &test, site.preheader);
        let (is_tight, turns) = (is_last && !each.has_inner, site.runs(each.header) / site.runs(site.preheader));
        let repays = |sum: &Linear, shift| {
            (sum.terms.is_empty() || turns >= LEAST_TURNS)
                && (is_last && only_counts || is_tight && shift <= 1 && sum.terms.len() <= 2)
        };
        let count = word_count(site, function, &test, block, is_exact).filter(|(sum, shift)| repays(sum, *shift));
        // `DBRA` can count a long too, with three more instructions after the loop.
        let is_busy = all.goal == Goal::Speed && site.runs(block) > 1.0;
        let long_count = (is_busy && is_exact && size == Size::Long).then(|| exact_count(site, function, &test));
        let long_count = long_count.flatten().filter(|(sum, most)| *most > 0xFFFF && repays(sum, 0));
        let may_start_past =
            !is_exact && is_tight && (test.offset == 0 || only_counts) && may_start_past(site, function, &test);
        let mut b = function.append_to(site.preheader);
        let (size, start, step, end) = match count {
            Some((sum, shift)) => {
                let size = if shift == 0 { size.min(Size::Word) } else { size };

                let length = sum.emit(&mut b, size);
                let turns = b.immediate(Op::Lshr, size, length, shift as i32);
                (Size::Word, b.extend(false, size, Size::Word, turns), -1, -1)
            }
            None if let Some((turns, _)) = long_count => (Size::Long, turns.emit(&mut b, Size::Long), -1, -1),
            None if may_start_past => (Size::Word, turns_unless_past(&mut b, &test), -1, -1),
            None if is_exact && only_counts && test.offset == step && b.as_number(test.limit, size) != Some(0) => {
                (size, b.binary(Op::Sub, size, test.limit, start), step.wrapping_neg(), 0)
            }
            None => continue,
        };
        let ([_, next], end) = (site.add_variable(function, size, start, step, block), function.number(end));
        function[block].exit.kind = ExitKind::Branch([Cond::Ne, Cond::Eq][stay], size);
        function[block].exit.args = [next, end][..].into();
    }
}

/// The same test, where its limit is a number that passes, with the next one that does not.
fn strictly(function: &mut Function, test: ExitTest) -> ExitTest {
    let (size, step) = (test.variable.size, test.variable.step);
    let stay = match (test.stay, step) {
        (Cond::Ls, 1) => Cond::Cs,
        (Cond::Le, 1) => Cond::Lt,
        (Cond::Cc, -1) => Cond::Hi,
        (Cond::Ge, -1) => Cond::Gt,
        _ => return test,
    };
    let limit =
        function.as_number(test.limit, size).filter(|&it| holds(stay, size, it as u32, it.wrapping_add(step) as u32));
    limit.map_or(test, |it| ExitTest { stay, limit: function.number(it.wrapping_add(step)), ..test })
}

/// Whether the limit is either within a word's count of the first value that is tested, or behind it.
fn may_start_past(site: &Site, function: &Function, test: &ExitTest) -> bool {
    let (Induction { size, start, step, .. }, signed) = (test.variable, matches!(test.stay, Cond::Lt | Cond::Gt));
    let [start, limit] = [(start, test.offset), (test.limit, 0)]
        .map(|(it, offset)| site.all.ranges.at(function, it, size, site.preheader).shifted(offset).bounds(signed));
    let most = match (test.stay, step) {
        (Cond::Cs | Cond::Lt, 1) => limit.1 - start.0,
        (Cond::Hi | Cond::Gt, -1) => start.1 - limit.0,
        _ => return false,
    };
    most <= 0xFFFF
}

fn turns_unless_past(b: &mut Builder, test: &ExitTest) -> Value {
    let Induction { size, start, step, .. } = test.variable;
    let start = b.immediate(Op::Add, size, start, test.offset);
    let (low, high) = if step > 0 { (start, test.limit) } else { (test.limit, start) };
    let (is_before, zero) = (b.compare(test.stay, size, start, test.limit), b.number(0));
    let distance = b.binary(Op::Sub, size.min(Size::Word), high, low);
    let distance = b.extend(false, size, Size::Word, distance);
    b.select(Size::Word, is_before, distance, zero)
}

/// How many times a test that ends on equality lets the loop go on, and the most that can be.
fn exact_count(site: &Site, function: &Function, test: &ExitTest) -> Option<(Linear, i64)> {
    let Induction { size, step, .. } = test.variable;
    let turns = test.distance(function).divided(step)?;
    let most =
        site.all.ranges.of_sum(function, &turns, size, site.preheader).unwrap_or(Range::full(size)).bounds(false).1;
    // With a longer way to go, the variable could wrap and meet the limit sooner.
    (most * i64::from(step.unsigned_abs()) <= size.mask().into()).then_some((turns, most))
}

/// How many times the test lets the loop go on, as a sum and a shift right, if a word can count them.
fn word_count(
    site: &Site,
    function: &Function,
    test: &ExitTest,
    block: BlockId,
    is_exact: bool,
) -> Option<(Linear, u32)> {
    if let Some(count) = test.constant_count(function) {
        return (count <= 0xFFFF).then(|| (Linear { offset: count as i32, ..Linear::default() }, 0));
    }
    let (Induction { size, step, start, param, .. }, ranges) = (is_exact.then_some(test.variable)?, &site.all.ranges);
    let (distance, stride) = (test.distance(function), step.unsigned_abs());
    if let Some((turns, ..=0xFFFF)) = exact_count(site, function, test) {
        return Some((turns, 0));
    }
    // Otherwise the variable must never be 65,536 steps or more from the limit.
    let range = |value| ranges.at(function, value, size, block);
    let (low, high) = range(test.limit).plus(range(param).shifted(test.offset).negated()).bounds(true);
    let shift = stride.trailing_zeros();
    if size != Size::Long || !stride.is_power_of_two() || shift > 14 || low.abs().max(high) >= 0x1_0000 << shift {
        return None;
    }
    let zeros = ranges.zeros(function, start).min(ranges.zeros(function, test.limit)).min(test.offset.trailing_zeros());
    distance
        .divided(step)
        .map(|turns| (turns, 0))
        .or_else(|| distance.divided(step.signum()).filter(|_| zeros >= shift).map(|it| (it, shift)))
}
