//! How far the variables of a loop can go, given how many turns it can make.
//!
//! A variable may step on only some turns, as the length of a list that the loop fills does.

use mega_isa::Size;
use rustc_hash::FxHashMap;

use super::{Cfg, Induction, Loops, Range};
use crate::ir::{BlockId, Function, Op, Value};

/// How many values are followed on the way round a loop.
const MAX_VALUES: u32 = 24;

#[derive(Clone, Copy)]
enum Turns {
    /// The number of the last, from 0.
    Last(u32),
    /// No more than the values in the range of this variable, which steps by one and has no `Travel` itself.
    CountedBy(Value),
}

pub struct Travel {
    pub start: Value,
    pub preheader: BlockId,
    /// The least and the most that one turn adds.
    steps: (i64, i64),
    turns: Turns,
}

impl Travel {
    /// Whether the variable goes all of the way, unless the loop is left early.
    pub fn is_sure(&self) -> bool {
        self.steps.0 == self.steps.1 && matches!(self.turns, Turns::Last(_))
    }

    /// What may have been added to the start.
    pub fn distance(&self, size: Size, range: impl Fn(Value) -> Option<Range>) -> Option<Range> {
        let last = match self.turns {
            Turns::Last(last) => last,
            Turns::CountedBy(leader) => range(leader).filter(|it| it.span < it.size.mask())?.span,
        };
        let [low, high] = [self.steps.0, self.steps.1].map(|step| step.saturating_mul(last.into()));
        Some(Range::between(size, low.min(0), high.max(0)))
    }
}

pub fn of(function: &Function, cfg: &Cfg, homes: &[BlockId]) -> FxHashMap<Value, Travel> {
    let (loops, mut all) = (Loops::of(function), FxHashMap::default());
    for each in &loops.all {
        let (Some(preheader), Some((latch, back)), Some((last, stay))) =
            (each.preheader, each.back_edge, each.last_test)
        else {
            continue;
        };
        let leader = || {
            let variable = Induction::exit_test(function, &Induction::all(function, each), last, stay)?.variable;
            (variable.step.unsigned_abs() == 1).then_some(Turns::CountedBy(variable.param))
        };
        let constant = Induction::constant_turns(function, each).map(|turns| Turns::Last(turns - 1));
        let Some(turns) = constant.or_else(leader) else { continue };
        for (place, &param) in function[each.header].params.iter().enumerate() {
            let (start, next) =
                (function[preheader].exit.edges[0].args[place], function[latch].exit.edges[back].args[place]);
            let is_leader = matches!(turns, Turns::CountedBy(leader) if leader == param);
            let steps = Walk { function, cfg, homes, param, left: MAX_VALUES }.steps(next);
            if let Some(steps) = steps.filter(|_| !is_leader && function[start].op != Op::Undefined) {
                all.insert(param, Travel { start, preheader, steps, turns });
            }
        }
    }
    all
}

/// Follows a value back to a parameter of a loop's header.
struct Walk<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    homes: &'a [BlockId],
    param: Value,
    left: u32,
}

impl Walk<'_> {
    /// The least and the most that has been added to the parameter on the way to a value.
    fn steps(&mut self, value: Value) -> Option<(i64, i64)> {
        let (function, cfg, size) = (self.function, self.cfg, self.function[self.param].size);
        if value == self.param {
            return Some((0, 0));
        }
        self.left = self.left.checked_sub(1)?;
        if let Some((source, step)) = function.with_number(value, Op::Add, size) {
            return self.steps(source).map(|(low, high)| (low + i64::from(step), high + i64::from(step)));
        }
        let home = self.homes[value.index()];
        let place =
            function[home].params.iter().position(|&it| it == value).filter(|_| function[value].size >= size)?;
        // Only a choice within one turn of this loop, and not the header of any.
        let mut all = None;
        for &(from, edge) in cfg.incoming(home) {
            (cfg.rank(from) < cfg.rank(home)).then_some(())?;
            let (low, high) = self.steps(function[from].exit.edges[edge].args[place])?;
            all = Some(all.map_or((low, high), |(least, most): (i64, i64)| (least.min(low), most.max(high))));
        }
        all
    }
}
