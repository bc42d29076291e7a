//! Induction variable optimisation: chooses the variables that each loop steps.
//!
//! Any value that is a multiple of a variable plus something fixed can be worked out where it is wanted, or be stepped
//! in a register of its own. Both ways are priced in cycles, by how often each block runs and how many registers the loop
//! has left. Values that gain by it get variables, the exit test gets a counter, and variables that no longer pay go.
//! Inner loops come first, since what starts them is work for the loop around them.

mod bias;
mod eliminate;
mod exit_test;
mod reduce;

use std::sync::Arc;

use mega_isa::Size;

use super::{dce, simplify};
use crate::Goal;
use crate::analysis::{Frequencies, Loop, Loops, Ranges};
use crate::ir::{BlockId, Function, Op, Value};

/// What is known of a function while the loops of one depth are changed. No edge changes, and no value's meaning.
struct Analysis {
    loops: Arc<Loops>,
    frequencies: Frequencies,
    /// From before the changes: an index's range is plainer to see than its pointer's.
    ranges: Ranges,
    homes: Vec<BlockId>,
    uses: Vec<u32>,
    is_base: Vec<bool>,
    goal: Goal,
}

/// A loop with one way in and one way back.
struct Site<'a> {
    all: &'a Analysis,
    id: usize,
    each: &'a Loop,
    preheader: BlockId,
    back_edge: (BlockId, usize),
}

type Step = fn(&Site, &mut Function);

pub fn run(function: &mut Function, goal: Goal) {
    let loops = Loops::of(function);
    let mut heights = vec![0; loops.all.len()];
    for (id, parent) in loops.all.iter().enumerate().filter_map(|(id, each)| Some((id, each.parent?))) {
        heights[parent] = heights[parent].max(heights[id] + 1);
    }
    let steps: [Step; 5] = [eliminate::followers, reduce::run, exit_test::run, eliminate::rarely_read, bias::run];
    for height in 0..heights.iter().max().map_or(0, |most| most + 1) {
        let ranges = Ranges::of(function);
        let frequencies = Frequencies::of(function, &ranges.cfg, &loops);
        let (homes, uses, is_base) = (function.homes(), function.use_counts(), function.bases());
        let mut all = Analysis { loops: loops.clone(), frequencies, ranges, homes, uses, is_base, goal };
        for step in steps {
            let before = function.value_count();
            for (id, each) in loops.all.iter().enumerate().filter(|&(id, _)| heights[id] == height) {
                if let (Some(preheader), Some(back_edge)) = (each.preheader, each.back_edge) {
                    step(&Site { all: &all, id, each, preheader, back_edge }, function);
                }
            }
            if function.value_count() > before {
                simplify::instructions(function);
                dce::run(function);
                (all.homes, all.uses, all.is_base) = (function.homes(), function.use_counts(), function.bases());
            }
        }
    }
}

impl Site<'_> {
    /// What another loop has just made counts as outside this one.
    fn is_inside(&self, value: Value) -> bool {
        self.all.homes.get(value.index()).is_some_and(|&home| self.all.loops.contains(self.id, home))
    }

    fn runs(&self, block: BlockId) -> f32 {
        self.all.frequencies.block(block)
    }

    /// Gives the loop a variable whose next value is made at the end of a block, and gives both.
    fn add_variable(&self, function: &mut Function, size: Size, start: Value, step: i32, at: BlockId) -> [Value; 2] {
        let param = function.add_param(self.each.header, size);
        let next = function.append_to(at).immediate(Op::Add, size, param, step);
        function[self.preheader].exit.edges[0].args.push(start);
        function[self.back_edge.0].exit.edges[self.back_edge.1].args.push(next);
        [param, next]
    }

    /// Makes a parameter of the header an instruction at its start.
    fn redefine(&self, function: &mut Function, param: Value, op: Op, args: [Value; 2]) {
        dce::retain_params(function, &self.all.ranges.cfg, self.each.header, |other| other != param);
        (function[param].op, function[param].args) = (op, args[..].into());
        function[self.each.header].body.insert(0, param);
    }
}
