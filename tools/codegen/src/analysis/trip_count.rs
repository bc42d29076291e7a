//! How often a loop goes round.

use mega_isa::{Cond, Size};

use super::{Cfg, ExitTest, Induction, Linear, Loop, Loops, Range, Ranges, Term};
use crate::ir::{BlockId, Function};

impl Ranges {
    /// The range of a sum, unless it has an address in it.
    pub fn of_sum(&self, function: &Function, sum: &Linear, size: Size, block: BlockId) -> Option<Range> {
        let mut total = Range::between(size, sum.offset.into(), sum.offset.into());
        for &(term, factor) in &sum.terms {
            let Term::Value(value) = term else { return None };
            let (low, high) = self.at(function, value, size, block).bounds(true);
            let ends = [low, high].map(|end| end * i64::from(factor));
            total = total.plus(Range::between(size, ends[0].min(ends[1]), ends[0].max(ends[1])));
        }
        Some(total)
    }

    /// The number of a turn, from 0, that the loop does not get past, going by one of its [`exits`].
    pub fn last_turn_by(
        &self,
        function: &Function,
        loops: &Loops,
        id: usize,
        exit: (BlockId, usize),
    ) -> Option<Linear> {
        let each = &loops.all[id];
        let test = Induction::exit_test(function, &Induction::all(function, each), exit.0, exit.1)?;
        if let Some(count) = test.constant_count(function).filter(|_| test.variable.size == Size::Long) {
            return Some(Linear { offset: count as i32, ..Linear::default() });
        }
        let is_counted = test.variable.size == Size::Long
            && !loops.contains(id, self.home(test.limit))
            && ends_on_equality(function, self, &test, each.preheader?);
        is_counted.then(|| test.distance(function).divided(test.variable.step))?
    }

    /// The most that the number of its last turn can be.
    pub fn last_turn(&self, function: &Function, loops: &Loops, id: usize) -> Option<i64> {
        let each = &loops.all[id];
        let constant = Induction::constant_turns(function, each).map(|turns| i64::from(turns) - 1);
        let bound = |exit| {
            Some(
                self.of_sum(function, &self.last_turn_by(function, loops, id, exit)?, Size::Long, each.preheader?)?
                    .bounds(false)
                    .1,
            )
        };
        constant.or_else(|| exits(function, &self.cfg, loops, id, each).into_iter().filter_map(bound).min())
    }
}

/// The two-way exits that every turn passes, last first, each with the edge that stays in the loop.
pub fn exits(function: &Function, cfg: &Cfg, loops: &Loops, id: usize, each: &Loop) -> Vec<(BlockId, usize)> {
    let on_every_turn = |block| {
        loops.innermost(block) == Some(id) && each.back_edge.is_some_and(|(latch, _)| cfg.dominates(block, latch))
    };
    let exit = |&block: &BlockId| match &function[block].exit.edges[..] {
        [first, second] if on_every_turn(block) => {
            match (loops.contains(id, first.target), loops.contains(id, second.target)) {
                (true, false) => Some((block, 0)),
                (false, true) => Some((block, 1)),
                _ => None,
            }
        }
        _ => None,
    };
    each.blocks.iter().rev().filter_map(exit).collect()
}

/// Whether the test fails first when the variable equals the limit.
pub fn ends_on_equality(function: &Function, ranges: &Ranges, test: &ExitTest, preheader: BlockId) -> bool {
    let past = match (test.stay, test.variable.step) {
        (Cond::Ne, _) => return true,
        (Cond::Cs, 1) => Cond::Hi,
        (Cond::Lt, 1) => Cond::Gt,
        (Cond::Hi, -1) => Cond::Cs,
        (Cond::Gt, -1) => Cond::Lt,
        _ => return false,
    };
    let (size, start) = (test.variable.size, test.variable.start);
    let range = |value| ranges.at(function, value, size, preheader);
    let holds = |cond| ranges.decide(function, cond, size, [start, test.limit], preheader) == Some(true);
    let starts_before =
        test.offset == test.variable.step && holds(test.stay) || test.offset == 0 && holds(past.negated());
    starts_before || range(start).shifted(test.offset).satisfying(past, range(test.limit)).is_none()
}
