//! Proves that one value is below another where their ranges overlap, as an index is below a length.
//!
//! This is the search of ABCD (array bounds checks on demand). It follows the tests that lead to a block, additions, and
//! each way into a parameter. Round a loop it is an induction: what is to be shown of this turn holds of the last.

use mega_isa::{Cond, Size};

use super::ranges::Fact;
use super::{Range, Ranges};
use crate::ir::{BlockId, Function, Op, Value};

/// How many claims one proof may look into, and how long a chain of them may be.
const MAX_STEPS: u32 = 40;
const MAX_DEPTH: u32 = 7;

/// In `block`, `low + gap <= high`, as whole numbers.
#[derive(Clone, Copy)]
struct Claim {
    low: Value,
    high: Value,
    gap: i64,
    block: BlockId,
    depth: u32,
}

struct Proof<'a> {
    ranges: &'a Ranges,
    function: &'a Function,
    size: Size,
    signed: bool,
    steps: u32,
    /// The claims about parameters that are being shown.
    assumed: Vec<Claim>,
}

impl Ranges {
    pub(super) fn proves(&self, function: &Function, cond: Cond, size: Size, pair: [Value; 2], block: BlockId) -> bool {
        use Cond::*;
        let (low, high) = if matches!(cond, Gt | Ge | Hi | Cc) { (pair[1], pair[0]) } else { (pair[0], pair[1]) };
        let gap = match cond {
            _ if function.is_floating(low) || function.is_floating(high) => return false,
            Lt | Gt | Cs | Hi | Ne => 1,
            Le | Ge | Ls | Cc => 0,
            _ => return false,
        };
        let signed = matches!(cond, Lt | Le | Gt | Ge);
        let mut proof = Proof { ranges: self, function, size, signed, steps: 0, assumed: Vec::new() };
        proof.holds(Claim { low, high, gap, block, depth: 0 })
    }
}

impl Ranges {
    /// Whether every way into a parameter's block has just found what it passes to differ from a value made earlier.
    pub(super) fn differs(&self, function: &Function, size: Size, [param, other]: [Value; 2]) -> bool {
        let (home, Some(earlier)) = (self.home(param), self.known_home(function, other)) else { return false };
        let Some(place) = function[home].params.iter().position(|&it| it == param) else { return false };
        let has_tested = |&(from, edge): &(BlockId, usize)| {
            let mut facts = self.facts_at(function[from].exit.edges[edge].args[place], from);
            facts.any(|fact| (fact.offset, fact.size, fact.cond, fact.other) == (0, size, Cond::Ne, other))
        };
        home != earlier
            && self.cfg.dominates(earlier, home)
            && size <= function[param].size
            && self.cfg.incoming(home).iter().all(has_tested)
    }
}

impl Proof<'_> {
    fn bounds(&self, value: Value, block: BlockId) -> (i64, i64) {
        let range = self.ranges.find(self.function, value, self.size, block, 2);
        range.unwrap_or(Range::full(self.size)).bounds(self.signed)
    }

    fn holds(&mut self, claim: Claim) -> bool {
        let Claim { low, high, gap, block, depth } = claim;
        if low == high {
            return gap <= 0 && self.function[low].op != Op::Undefined;
        }
        if self.assumed.iter().any(|it| (it.low, it.high) == (low, high) && gap <= it.gap) {
            return true;
        }
        self.steps += 1;
        let next = Claim { depth: depth + 1, ..claim };
        self.steps <= MAX_STEPS
            && depth <= MAX_DEPTH
            && (self.bounds(low, block).1 + gap <= self.bounds(high, block).0
                || self.by_tests(next)
                || self.by_arithmetic(next)
                || self.by_edges(next))
    }

    fn by_tests(&mut self, claim: Claim) -> bool {
        let (ranges, function, size) = (self.ranges, self.function, self.size);
        let differs = |fact: &Fact| (fact.offset, fact.size, fact.cond, fact.other) == (0, size, Cond::Ne, claim.low);
        if claim.gap == 1 && function.is_floating(claim.low) && ranges.facts_at(claim.high, claim.block).any(differs) {
            return self.holds(Claim { gap: 0, ..claim });
        }
        let facts = ranges.facts_at(claim.low, claim.block);
        facts.filter(|it| (it.offset, it.size) == (0, size) && !function.is_floating(it.other)).any(|fact| {
            match (fact.cond, self.signed) {
                (Cond::Cs, false) | (Cond::Lt, true) => {
                    self.holds(Claim { low: fact.other, gap: claim.gap - 1, ..claim })
                }
                (Cond::Ls, false) | (Cond::Le, true) => self.holds(Claim { low: fact.other, ..claim }),
                (Cond::Ne, _) => (fact.other, claim.gap) == (claim.high, 1) && self.holds(Claim { gap: 0, ..claim }),
                _ => false,
            }
        })
    }

    /// A sum that wraps upwards comes out smaller, and one that wraps downwards comes out greater.
    fn by_arithmetic(&mut self, claim: Claim) -> bool {
        let (function, (least, most)) = (self.function, Range::full(self.size).bounds(self.signed));
        let parts = |value: Value| {
            let inst = &function[value];
            if let [a, b] = inst.args[..]
                && inst.size == self.size
            {
                Some((inst.op, a, b))
            } else {
                None
            }
        };
        let addend = |this: &Self, value| match function.as_number(value, this.size) {
            Some(number) => (number.into(), number.into()),
            None => this.bounds(value, claim.block),
        };
        let (low, high) = (parts(claim.low), parts(claim.high));
        let by_low = match low {
            Some((Op::Add, a, b))
                if let (step, top) = addend(self, b)
                    && step == top =>
            {
                self.bounds(a, claim.block).0 + step >= least
                    && self.holds(Claim { low: a, gap: claim.gap + step, ..claim })
            }
            Some((Op::Lshr | Op::And, a, _)) => !self.signed && self.holds(Claim { low: a, ..claim }),
            _ => false,
        };
        let Some((Op::Add, a, b)) = high.filter(|_| !by_low) else { return by_low };
        [(a, b), (b, a)].into_iter().filter(|pair| !function.is_floating(pair.0)).any(|(part, other)| {
            let (step, top) = addend(self, other);
            self.bounds(part, claim.block).1 + top <= most
                && self.holds(Claim { high: part, gap: claim.gap - step, ..claim })
        })
    }

    /// Looks at each way into the later of the two values' blocks, if all that it has of them are parameters.
    fn by_edges(&mut self, claim: Claim) -> bool {
        let (function, cfg, pair) = (self.function, &self.ranges.cfg, [claim.low, claim.high]);
        let [Some(first), Some(second)] = pair.map(|value| self.ranges.known_home(function, value)) else {
            return false;
        };
        let home = if cfg.dominates(first, second) { second } else { first };
        let places = pair.map(|value| function[home].params.iter().position(|&param| param == value));
        let is_settled = |side: usize| match places[side] {
            Some(_) => function[pair[side]].size >= self.size,
            None => [first, second][side] != home,
        };
        if home == BlockId::ENTRY || !(0..2).all(is_settled) || self.assumed.iter().any(|it| [it.low, it.high] == pair)
        {
            return false;
        }
        self.assumed.push(claim);
        let holds = cfg.incoming(home).iter().all(|&(block, edge)| {
            let args = &function[block].exit.edges[edge].args;
            let [low, high] = [0, 1].map(|side| places[side].map_or(pair[side], |place| args[place]));
            self.holds(Claim { low, high, block, ..claim })
        });
        self.assumed.pop();
        holds
    }
}
