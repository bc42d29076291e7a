//! The range of every value, sharpened at each place by the branches that lead there.
//!
//! A branch says something only of a block that has no other way in, so split critical edges first.

mod widening;

use std::sync::Arc;

use mega_isa::{Cond, Size};
use rustc_hash::FxHashMap;

use super::transfer::result_range;
use super::travel::{self, Travel};
use super::{Cfg, Range};
use crate::ir::{BlockId, Constant, ExitKind, Function, Inst, Op, Value, holds, mirrored};

/// Bounds the work spent on a value that a long function tests again and again.
const MAX_FACTS: usize = 96;

/// In `block` and all that it dominates, `subject + offset` compares so with `other`.
#[derive(Clone, Copy)]
pub(super) struct Fact {
    block: BlockId,
    pub offset: i32,
    pub cond: Cond,
    pub size: Size,
    pub other: Value,
}

pub struct Ranges {
    pub cfg: Arc<Cfg>,
    homes: Vec<BlockId>,
    /// `None` until the search finds a way to the value.
    ranges: Vec<Option<Range>>,
    /// How many low bits of each value are zero.
    zeros: Vec<u8>,
    growth: Vec<u8>,
    travel: FxHashMap<Value, Travel>,
    facts: FxHashMap<Value, Vec<Fact>>,
}

impl Ranges {
    pub fn of(function: &Function) -> Self {
        let count = function.value_count();
        let mut this = Self {
            cfg: Cfg::of(function),
            homes: function.homes(),
            ranges: vec![None; count],
            zeros: vec![32; count],
            growth: vec![0; count],
            travel: FxHashMap::default(),
            facts: FxHashMap::default(),
        };
        this.collect_facts(function);
        this.travel = travel::of(function, &this.cfg, &this.homes);
        let mut start = 0;
        while start < this.cfg.order.len() {
            let (end, cyclic) = this.region_from(start);
            if cyclic {
                while this.sweep(function, start..end, true) {}
                this.sweep(function, start..end, false);
            }
            this.sweep(function, start..end, false);
            start = end;
        }
        this
    }

    /// The end of the shortest run of blocks that no later block jumps back into, and whether any jumps back at all.
    fn region_from(&self, start: usize) -> (usize, bool) {
        let (mut end, mut cyclic, mut position) = (start + 1, false, start);
        while position < end {
            for source in self.cfg.predecessors(self.cfg.order[position]).map(|from| self.cfg.rank(from)) {
                cyclic |= source >= position;
                end = end.max(source + 1);
            }
            position += 1;
        }
        (end, cyclic)
    }

    fn collect_facts(&mut self, function: &Function) {
        for position in 0..self.cfg.order.len() {
            let block = self.cfg.order[position];
            let &[(from, number)] = self.cfg.incoming(block) else { continue };
            let exit = &function[from].exit;
            let ExitKind::Branch(cond, size) = exit.kind else { continue };
            let cond = if number == 0 { cond } else { cond.negated() };
            let Some(reversed) = mirrored(cond) else { continue };
            for (subject, cond, other) in [(exit.args[0], cond, exit.args[1]), (exit.args[1], reversed, exit.args[0])] {
                // LLVM tests two values against zero or a power of two at once, by their `|`.
                let is_upper_bound = matches!(cond, Cond::Cs | Cond::Ls)
                    || matches!(cond, Cond::Ge) && function.as_number(other, size) == Some(0);
                let Inst { op, size: whole, args } = &function[subject];
                let parts = args.iter().filter(|_| *op == Op::Or && *whole >= size && is_upper_bound);
                let plain = parts.chain([&subject]).map(|&part| (part, 0));
                for (subject, offset) in function.with_number(subject, Op::Add, size).into_iter().chain(plain) {
                    let facts = self.facts.entry(subject).or_default();
                    if facts.len() < MAX_FACTS && !function.is_floating(subject) {
                        facts.push(Fact { block, offset, cond, size, other });
                    }
                }
            }
        }
    }

    pub(super) fn facts_at(&self, value: Value, block: BlockId) -> impl Iterator<Item = &Fact> {
        self.facts.get(&value).into_iter().flatten().filter(move |fact| self.cfg.dominates(fact.block, block))
    }

    /// Recomputes the values of some blocks, and tells whether any changed. While `growing`, ranges only grow.
    fn sweep(&mut self, function: &Function, positions: std::ops::Range<usize>, growing: bool) -> bool {
        let mut changed = false;
        for position in positions {
            let id = self.cfg.order[position];
            let block = &function[id];
            for (index, &value) in block.params.iter().chain(&block.body).enumerate() {
                let is_param = index < block.params.len();
                let (found, zeros) =
                    if is_param { self.param(function, id, index) } else { self.result(function, value, id) };
                let old = self.ranges[value.index()];
                let zeros = self.zeros[value.index()].min(zeros.min(32) as u8);
                let promised = function.promised.get(&value).map(|range| range.resized(function[value].size));
                let mut new = found.map(|range| promised.and_then(|promise| range.intersect(promise)).unwrap_or(range));
                if let (Some(old), true) = (old, growing) {
                    let joined = new.map_or(old, |range| old.union(range));
                    let grows = joined != old
                        && is_param
                        && self.cfg.predecessors(id).any(|from| self.cfg.rank(from) >= position);
                    new = Some(if grows { self.widen(function, value, old, joined) } else { joined });
                }
                changed |= (new, zeros) != (old, self.zeros[value.index()]);
                (self.ranges[value.index()], self.zeros[value.index()]) = (new, zeros);
            }
        }
        changed
    }

    fn param(&self, function: &Function, block: BlockId, index: usize) -> (Option<Range>, u32) {
        let param = function[block].params[index];
        let size = function[param].size;
        if block == BlockId::ENTRY {
            return (Some(Range::full(size)), 0);
        }
        let travelled = self.travel.get(&param).and_then(|travel| {
            let way = travel.distance(size, |leader| self.ranges[leader.index()])?;
            Some(self.find(function, travel.start, size, travel.preheader, 2)?.plus(way))
        });
        let is_sure = self.travel.get(&param).is_some_and(Travel::is_sure);
        let inputs =
            || self.cfg.incoming(block).iter().map(|&(from, edge)| (function[from].exit.edges[edge].args[index], from));
        let range = inputs().filter_map(|(input, from)| self.find(function, input, size, from, 2)).reduce(Range::union);
        let zeros = inputs().map(|(input, _)| self.zeros(function, input)).min().unwrap_or(0);
        let counted = match inputs().collect::<smallvec::SmallVec<[_; 2]>>()[..] {
            [start, next] => self.counted(function, param, start, next),
            _ => None,
        };
        let bounded = |range| {
            counted
                .into_iter()
                .chain(travelled)
                .fold(range, |range: Range, bound| bound.intersect(range).unwrap_or(range))
        };
        // Starting from all of the way spares the search its guesses at where the variable stops.
        (travelled.filter(|_| is_sure && self.ranges[param.index()].is_none()).or(range.map(bounded)), zeros)
    }

    /// A parameter that steps by one towards an invariant limit, and stops on meeting it, never passes it.
    fn counted(
        &self,
        function: &Function,
        param: Value,
        (start, entry): (Value, BlockId),
        (next, latch): (Value, BlockId),
    ) -> Option<Range> {
        let (size, header) = (function[param].size, self.homes[param.index()]);
        let (_, step) = function
            .with_number(next, Op::Add, size)
            .filter(|&(from, step)| from == param && step.unsigned_abs() == 1)?;
        if self.cfg.dominates(header, entry) {
            return None;
        }
        let tests = self.facts_at(param, latch).filter(|fact| {
            let home = self.homes[fact.other.index()];
            let invariant = home != header && self.cfg.dominates(home, header);
            fact.cond == Cond::Ne && fact.size == size && (fact.offset == 0 || fact.offset == step) && invariant
        });
        let bound = |(fact, signed): (&Fact, bool)| {
            let (below, above) = if step > 0 { (start, fact.other) } else { (fact.other, start) };
            let order =
                [[Cond::Ls, Cond::Cs], [Cond::Le, Cond::Lt]][usize::from(signed)][usize::from(fact.offset != 0)];
            let bounds = |value| Some(self.find(function, value, size, entry, 2)?.bounds(signed));
            let (low, high, offset) = (bounds(below)?.0, bounds(above)?.1, i64::from(fact.offset));
            self.decide(function, order, size, [below, above], entry)?
                .then(|| Range::between(size, low - offset.min(0), high - offset.max(0)))
        };
        tests.flat_map(|fact| [(fact, false), (fact, true)]).filter_map(bound).reduce(Range::smaller)
    }

    fn result(&self, function: &Function, value: Value, block: BlockId) -> (Option<Range>, u32) {
        let inst = &function[value];
        let zeros = |index: usize| self.zeros(function, inst.args[index]);
        let zeros = match inst.op {
            Op::Add | Op::Sub | Op::Or | Op::Xor => zeros(0).min(zeros(1)),
            Op::And => zeros(0).max(zeros(1)),
            Op::Mul => zeros(0) + zeros(1),
            Op::Shl => zeros(0) + function.as_number(inst.args[1], Size::Byte).map_or(0, |count| count as u32 & 63),
            Op::Zext(_) | Op::Sext(_) => zeros(0),
            _ => 0,
        };
        (self.compute(function, value, block, 2), zeros.min(inst.size.bits()))
    }

    fn compute(&self, function: &Function, value: Value, block: BlockId, depth: u32) -> Option<Range> {
        let inst = &function[value];
        let operand = |index: usize| {
            self.find(function, inst.args[index], function.operand_size(inst.op, inst.size, index), block, depth)
        };
        Some(match inst.op {
            Op::Select => operand(1)?.union(operand(2)?),
            Op::Zext(_) | Op::Sext(_) => operand(0).map(|range| result_range(inst.op, inst.size, range, range))?,
            // What is left of a slice is no longer than the slice.
            Op::Sub if inst.size == Size::Long => {
                let (whole, part) = (operand(0)?, operand(1)?);
                let (range, most) = (result_range(inst.op, inst.size, whole, part), whole.bounds(false).1);
                let holds = |cond| self.proves(function, cond, inst.size, [inst.args[0], inst.args[1]], block);
                let is_within = most <= 0xFFFF && whole.bounds(false).0 <= part.bounds(false).1 && holds(Cond::Cc);
                let within = is_within.then(|| Range::between(inst.size, i64::from(holds(Cond::Hi)).min(most), most));
                within.and_then(|within| range.intersect(within)).unwrap_or(range)
            }
            op if op.is_pure() && inst.args.len() == 2 => result_range(op, inst.size, operand(0)?, operand(1)?),
            _ => Range::full(inst.size),
        })
    }

    /// The block of a value; the entry for a floating one.
    pub fn home(&self, value: Value) -> BlockId {
        self.homes.get(value.index()).copied().unwrap_or(BlockId::ENTRY)
    }

    /// The same, unless the value is newer than the analysis.
    pub(super) fn known_home(&self, function: &Function, value: Value) -> Option<BlockId> {
        (function.is_floating(value) || value.index() < self.homes.len()).then(|| self.home(value))
    }

    /// How many low bits of a value are zero.
    pub fn zeros(&self, function: &Function, value: Value) -> u32 {
        match function[value].op {
            Op::Constant(Constant::Number(number)) => number.trailing_zeros(),
            Op::Constant(Constant::Frame(_, offset)) => offset.trailing_zeros().min(1),
            Op::Constant(_) | Op::Undefined => 0,
            _ => self.zeros.get(value.index()).map_or(0, |&zeros| u32::from(zeros).min(function[value].size.bits())),
        }
    }

    /// The range of the low `size` bits of `value` in `block`, or `None` if nothing leads there.
    pub(super) fn find(
        &self,
        function: &Function,
        value: Value,
        size: Size,
        block: BlockId,
        depth: u32,
    ) -> Option<Range> {
        let inst = &function[value];
        if let Some(number) = function.as_number(value, size) {
            return Some(Range::between(size, number.into(), number.into()));
        }
        if function.is_floating(value) || value.index() >= self.ranges.len() {
            return Some(Range::full(size));
        }
        let mut range = self.ranges[value.index()]?;
        if depth == 0 {
            return Some(range.resized(size));
        }
        // A test of the operand may stand between the instruction and this block.
        let is_thin = matches!(inst.op, Op::Zext(_) | Op::Sext(_) | Op::Add | Op::Shl | Op::Mul)
            && inst.args[1..].iter().all(|&arg| function.is_floating(arg));
        if is_thin && self.homes[value.index()] != block {
            range = range.intersect(self.compute(function, value, block, depth - 1)?)?;
        }
        for fact in self.facts_at(value, block) {
            let other = self.find(function, fact.other, fact.size, block, depth - 1)?;
            let narrow = |range: Range| {
                Some(range.shifted(fact.offset).satisfying(fact.cond, other)?.shifted(fact.offset.wrapping_neg()))
            };
            if fact.size == range.size {
                range = narrow(range)?;
            } else if let Some(signed) =
                [false, true].into_iter().find(|&signed| fact.size < range.size && range.fits(fact.size, signed))
            {
                range = range.intersect(narrow(range.resized(fact.size))?.extended(range.size, signed))?;
            }
            range = range.aligned(self.zeros(function, value));
        }
        Some(range.resized(size))
    }

    /// The range of the low `size` bits of `value` in `block`.
    pub fn at(&self, function: &Function, value: Value, size: Size, block: BlockId) -> Range {
        let range = self.find(function, value, size, block, 2).unwrap_or(Range::full(size));
        self.chosen(function, value, size, block).and_then(|chosen| chosen.intersect(range)).unwrap_or(range)
    }

    /// The same, or `None` if the ranges show that nothing leads there.
    pub fn if_reached(&self, function: &Function, value: Value, size: Size, block: BlockId) -> Option<Range> {
        self.find(function, value, size, block, 2).map(|_| self.at(function, value, size, block))
    }

    /// A test after a choice between two values may still tell of those, as with a length and the least of it and another.
    fn chosen(&self, function: &Function, value: Value, size: Size, block: BlockId) -> Option<Range> {
        let home = *self.homes.get(value.index()).filter(|_| function[value].op == Op::Param)?;
        let index = function[home].params.iter().position(|&param| param == value)?;
        let edges: [_; 2] = self.cfg.incoming(home).try_into().ok()?;
        let is_join = edges.iter().all(|edge| self.cfg.rank(edge.0) < self.cfg.rank(home));
        (is_join && size <= function[value].size && self.cfg.dominates(home, block)).then_some(())?;
        let inputs = edges.into_iter().filter_map(|(from, edge)| {
            let input = *function[from].exit.edges[edge].args.get(index)?;
            self.find(function, input, size, from, 1)?.intersect(self.find(function, input, size, block, 1)?)
        });
        inputs.reduce(Range::union)
    }

    /// The outcome of a comparison in `block`, if there is only one.
    pub fn decide(
        &self,
        function: &Function,
        cond: Cond,
        size: Size,
        [left, right]: [Value; 2],
        block: BlockId,
    ) -> Option<bool> {
        if left == right && function[left].op != Op::Undefined {
            return Some(holds(cond, size, 0, 0));
        }
        let range = |value| self.at(function, value, size, block);
        let (a, b) = (range(left), range(right));
        if matches!(cond, Cond::Vs | Cond::Vc) {
            let ((low, high), (other_low, other_high)) = (a.bounds(true), b.bounds(true));
            let limit = 1 << (size.bits() - 1);
            return (-limit <= low - other_high && high - other_low < limit).then_some(cond == Cond::Vc);
        }
        let stated =
            self.facts_at(left, block).filter(|fact| fact.other == right && fact.offset == 0 && fact.size == size);
        let known: Vec<Cond> = stated.map(|fact| fact.cond).collect();
        let is_certain = |cond: Cond| {
            a.satisfying(cond.negated(), b).is_none()
                || known.iter().any(|&known| implies(known, cond))
                || self.proves(function, cond, size, [left, right], block)
                || cond == Cond::Ne && self.differs(function, size, [left, right])
        };
        [true, false].into_iter().find(|&outcome| is_certain(if outcome { cond } else { cond.negated() }))
    }
}

fn implies(known: Cond, wanted: Cond) -> bool {
    use Cond::*;
    known == wanted
        || matches!(
            (known, wanted),
            (Cs, Ls | Ne) | (Hi, Cc | Ne) | (Lt, Le | Ne) | (Gt, Ge | Ne) | (Eq, Ls | Cc | Le | Ge)
        )
}
