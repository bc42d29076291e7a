//! Guesses where a range that keeps growing round a loop will stop, so that the search comes to an end.

use super::Ranges;
use crate::analysis::Range;
use crate::ir::{Function, Op, Value};

/// How often a parameter's range may grow to the limit of a test, and how often after that to the limits of types.
const MAX_GROWTH: u8 = 8;
const MORE_GROWTH: u8 = 3;
/// How many of the values that a parameter is made from are searched for those tests.
const MAX_KIN: usize = 12;

impl Ranges {
    /// A parameter and some of the values that it is made from by adding numbers. A test of any may bound it.
    fn kin(&self, function: &Function, param: Value) -> Vec<Value> {
        let (mut kin, mut next) = (vec![param], 0);
        while let Some(&value) = kin.get(next).filter(|_| next < MAX_KIN) {
            let home = self.home(value);
            let place = function[home].params.iter().position(|&it| it == value);
            let inputs = self
                .cfg
                .incoming(home)
                .iter()
                .filter_map(|&(from, edge)| Some(function[from].exit.edges[edge].args[place?]));
            for source in inputs.chain(function.with_number(value, Op::Add, function[param].size).map(|it| it.0)) {
                kin.extend((!function.is_floating(source) && !kin.contains(&source)).then_some(source));
            }
            next += 1;
        }
        kin
    }

    /// Moves each end that grew on to the next value at which a test of the parameter might stop it.
    pub(super) fn widen(&mut self, function: &Function, param: Value, old: Range, joined: Range) -> Range {
        let size = joined.size;
        self.growth[param.index()] = self.growth[param.index()].saturating_add(1);
        let growth = self.growth[param.index()];
        if growth > MAX_GROWTH + MORE_GROWTH {
            return Range::full(size);
        }
        let stride = 1u32.unbounded_shl(self.zeros[param.index()].into());
        let mut stops = vec![0, 0x7F, 0x7FFF, 0xFFFF, i32::MAX as u32, -0x8000i32 as u32];
        // A length that shrinks while some index is below it.
        stops.extend((joined.low != old.low).then_some(1));
        let kin = if growth <= MAX_GROWTH { self.kin(function, param) } else { Vec::new() };
        // A bound that is itself growing would use up the parameter's growth.
        let facts = |&value: &Value| {
            self.facts
                .get(&value)
                .into_iter()
                .flatten()
                .filter(move |fact| value == param || function.is_floating(fact.other))
        };
        for fact in kin.iter().flat_map(facts) {
            let Some(other) = self.find(function, fact.other, size, fact.block, 1) else { continue };
            for end in [other.low, other.high()] {
                stops.extend([
                    end,
                    end.wrapping_sub(fact.offset as u32),
                    end.wrapping_sub(stride),
                    end.wrapping_add(stride),
                ]);
            }
        }
        let beyond = |distance: &dyn Fn(u32) -> u32| {
            stops.iter().map(|&stop| i64::from(distance(stop) & size.mask())).min().unwrap_or(0)
        };
        let below = if joined.low == old.low { 0 } else { beyond(&|stop| joined.low.wrapping_sub(stop)) };
        let above = if joined.high() == old.high() { 0 } else { beyond(&|stop| stop.wrapping_sub(joined.high())) };
        Range::between(size, i64::from(joined.low) - below, i64::from(joined.low) + i64::from(joined.span) + above)
    }
}
