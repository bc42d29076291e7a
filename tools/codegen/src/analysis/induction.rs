//! Values that move in equal steps around a loop.

use mega_isa::{Cond, Size};

use super::{Linear, Loop, Range};
use crate::ir::{BlockId, ExitKind, Function, Op, Value, mirrored};

/// A parameter of a loop's header that grows by a constant each turn.
#[derive(Clone, Copy, Debug)]
pub struct Induction {
    pub param: Value,
    pub size: Size,
    pub start: Value,
    /// The parameter plus the step, which the back edge passes.
    pub next: Value,
    pub step: i32,
}

/// An exit that stays in the loop while `variable.param + offset` compares so with `limit`.
#[derive(Clone, Copy, Debug)]
pub struct ExitTest {
    pub variable: Induction,
    pub offset: i32,
    pub stay: Cond,
    pub limit: Value,
}

impl Induction {
    /// Those of a loop that has a preheader and one back edge.
    pub fn all(function: &Function, within: &Loop) -> Vec<Self> {
        let (Some(preheader), Some((latch, number))) = (within.preheader, within.back_edge) else { return Vec::new() };
        let (starts, nexts) = (&function[preheader].exit.edges[0].args, &function[latch].exit.edges[number].args);
        let describe = |((&param, &start), &next): ((&Value, &Value), &Value)| {
            let size = function[param].size;
            let (source, step) = function.with_number(next, Op::Add, size)?;
            // An undefined start would be one thing in the variable and another in what is derived from it.
            (source == param && step != 0 && function[start].op != Op::Undefined).then_some(Self {
                param,
                size,
                start,
                next,
                step,
            })
        };
        function[within.header].params.iter().zip(starts).zip(nexts).filter_map(describe).collect()
    }

    /// Reads the exit of `block` as a test of one of `variables`. The caller checks that the limit is invariant.
    pub fn exit_test(function: &Function, variables: &[Self], block: BlockId, stay_edge: usize) -> Option<ExitTest> {
        let exit = &function[block].exit;
        let ExitKind::Branch(cond, size) = exit.kind else { return None };
        let stay = if stay_edge == 0 { cond } else { cond.negated() };
        let sides = [(exit.args[0], exit.args[1], Some(stay)), (exit.args[1], exit.args[0], mirrored(stay))];
        sides.into_iter().find_map(|(tested, limit, stay)| {
            let (param, offset) = function.with_number(tested, Op::Add, size).unwrap_or((tested, 0));
            let variable = *variables.iter().find(|variable| variable.param == param && variable.size >= size)?;
            Some(ExitTest { variable: Self { size, ..variable }, offset, stay: stay?, limit })
        })
    }

    /// How many times the header runs, where the latch's test makes that a constant.
    pub fn constant_turns(function: &Function, within: &Loop) -> Option<u32> {
        let (latch, number) = within.last_test?;
        Self::exit_test(function, &Self::all(function, within), latch, number)?.constant_count(function)?.checked_add(1)
    }
}

impl ExitTest {
    /// How many times it lets the loop go on, if that is constant.
    pub fn constant_count(&self, function: &Function) -> Option<u32> {
        use Cond::*;
        let Induction { size, step, start, .. } = self.variable;
        if self.stay == Ne {
            let distance = self.distance(function);
            let length = distance.offset.wrapping_mul(step.signum()) as u32 & size.mask();
            let is_exact = distance.terms.is_empty() && length.is_multiple_of(step.unsigned_abs());
            return is_exact.then(|| length / step.unsigned_abs());
        }
        let signed = matches!(self.stay, Lt | Le | Gt | Ge);
        let read = |number: i32| Range::between(size, number.into(), number.into()).bounds(signed).0;
        let first = read(function.as_number(start, size)?.wrapping_add(self.offset));
        let limit = read(function.as_number(self.limit, size)?);
        let distance = match (self.stay, step > 0) {
            (Cs | Lt, true) => limit - first,
            (Ls | Le, true) => limit - first + 1,
            (Hi | Gt, false) => first - limit,
            (Cc | Ge, false) => first - limit + 1,
            _ => return None,
        };
        let count = u32::try_from(distance).ok()?.div_ceil(step.unsigned_abs());
        // The variable must not wrap on its way past the limit.
        let (least, greatest) = Range::full(size).bounds(signed);
        (least..=greatest).contains(&(first + i64::from(step) * i64::from(count))).then_some(count)
    }

    /// Whether it takes one from a word, and stays until that gives -1.
    pub fn is_dbra(&self, function: &Function) -> bool {
        (function[self.variable.param].size, self.variable.size) == (Size::Word, Size::Word)
            && (self.variable.step, self.offset, self.stay) == (-1, -1, Cond::Ne)
            && function.as_number(self.limit, Size::Word) == Some(-1)
    }

    /// The limit less the first value that is tested.
    pub fn distance(&self, function: &Function) -> Linear {
        let of = |value| Linear::of(function, value, self.variable.size, &|_| true);
        let mut distance = of(self.limit);
        distance.add(&of(self.variable.start), -1);
        distance.offset = distance.offset.wrapping_sub(self.offset);
        distance
    }
}
