//! Inlining and specialising, by the cycles that they save for the bytes that they add.
//!
//! LLVM has inlined by its own measure, which knows neither what a call costs on this CPU nor how often it is made.
//! Callees come before their callers, so each is judged as it will be. A call that passes constants, and is not worth
//! inlining, may get a copy of the callee that has them built in.

mod cost;
mod graft;
#[cfg(test)]
mod tests;

use mega_isa::Symbols;
use mega_isa::sources::Sources;
use rustc_hash::FxHashMap;

use self::cost::{Cost, Known};
use super::CallGraph;
use crate::analysis::{Cfg, Frequencies, Loops};
use crate::convention::Style;
use crate::error::Result;
use crate::ir::{BlockId, Function, Heat, Op, Target, Value};
use crate::optimise::{Optimiser, Pass};
use crate::program::Pending;
use crate::{Goal, Options};

/// What a cycle in each frame's worth of work is worth.
const BYTES_FOR_A_CYCLE: f32 = 5.0;
/// Without a profile: how often a function is taken to be called in that time, and the most that its loops add.
const GUESSED_RATE: f32 = 0.01;
const MOST_GUESSED_RUNS: f32 = 16.0;
/// A caller stops growing at this size, since its compilation would take ever longer.
const MOST_CALLER_BYTES: f32 = 8000.0;
/// Calls that are rarer than this are not looked at.
const LEAST_RATE: f32 = 0.01;
/// A call that was measured to be this frequent may be inlined in spite of `noinline`, which could only guess.
const HOT_RATE: f32 = 0.3;
/// The share of its cycles that an inlined callee loses by sharing its caller's registers. The allocator needs
/// counts to share them well.
const CROWDING: f32 = 0.02;
const GUESSED_CROWDING: f32 = 0.5;
/// The share of its cycles that a specialised copy must save.
const LEAST_SHARE_SAVED: f32 = 0.05;

const TIDY: [Pass; 9] = {
    use Pass::*;
    [SimplifyCfg, Simplify, Dce, SimplifyCfg, SplitEdges, RangePropagation, SimplifyCfg, Dce, SplitEdges]
};

/// A call by name.
struct Site {
    call: Value,
    callee: usize,
    /// How often it is made in a frame's work, and whether that was measured.
    rate: f32,
    is_measured: bool,
}

struct Inliner<'a> {
    functions: &'a mut Vec<Pending>,
    graph: &'a CallGraph,
    options: &'a Options,
    symbols: &'a mut Symbols,
    sources: &'a mut Sources,
    /// How many calls each function has left.
    callers: Vec<usize>,
    /// The specialised copies, by their original and their constants.
    copies: FxHashMap<(usize, Known), usize>,
}

/// Takes functions as the first phase leaves them, and leaves them so. Drops those that lose their last call.
pub fn run(
    functions: &mut Vec<Pending>,
    graph: &CallGraph,
    options: &Options,
    symbols: &mut Symbols,
    sources: &mut Sources,
) -> Result<()> {
    let mut callers = vec![0; functions.len()];
    functions.iter().flat_map(|it| callees(&it.function, graph)).for_each(|(_, _, callee)| callers[callee] += 1);
    let had_callers: Vec<bool> = callers.iter().map(|&count| count > 0).collect();
    let mut inliner = Inliner { functions, graph, options, symbols, sources, callers, copies: FxHashMap::default() };
    graph.postorder.iter().try_for_each(|&caller| inliner.visit(caller))?;
    let mut is_wanted = inliner.callers.iter().zip(had_callers).map(|(&left, had_callers)| left > 0 || !had_callers);
    inliner.functions.retain(|pending| is_wanted.next().unwrap_or(true) || !is_only_called(pending));
    Ok(())
}

fn is_only_called(pending: &Pending) -> bool {
    pending.function.style == Style::Private && !pending.section.keep
}

fn callees(function: &Function, graph: &CallGraph) -> Vec<(BlockId, Value, usize)> {
    let in_block = |block: BlockId| function[block].body.iter().map(move |&value| (block, value));
    let callee = |(block, value): (BlockId, Value)| match function[value].op {
        Op::Call(call) => Some((block, value, graph.callee(&function.calls[call as usize])?)),
        _ => None,
    };
    function.block_ids().flat_map(in_block).filter_map(callee).collect()
}

impl Inliner<'_> {
    /// The calls that might be worth it, the busiest first.
    fn sites(&self, caller: usize) -> Vec<Site> {
        let function = &self.functions[caller].function;
        let frequencies = Frequencies::of(function, &Cfg::of(function), &Loops::of(function));
        let site = |(block, call, callee): (BlockId, Value, usize)| {
            let (runs, own) = (frequencies.block(block), self.functions[callee].function.heat);
            let measured = function.heat.zip(own).map(|(heat, own)| own.rate.min(runs * heat.rate));
            let rate = measured.unwrap_or(GUESSED_RATE * runs.min(MOST_GUESSED_RUNS));
            let is_open = !self.graph.is_reentered[callee] && !frequencies.is_doomed(block);
            (is_open && rate >= LEAST_RATE).then_some(Site { call, callee, rate, is_measured: measured.is_some() })
        };
        let mut sites: Vec<Site> = callees(function, self.graph).into_iter().filter_map(site).collect();
        sites.sort_by(|a, b| b.rate.total_cmp(&a.rate));
        sites
    }

    fn visit(&mut self, caller: usize) -> Result<()> {
        let sites = if self.functions[caller].function.is_pinned { Vec::new() } else { self.sites(caller) };
        if sites.is_empty() {
            return Ok(());
        }
        let mut function = std::mem::take(&mut self.functions[caller].function);
        let (mut bytes, mut has_grown, home) =
            (Cost::of(&function, &Known::new()).bytes, false, graft::Home::of(&function));
        let speed = if self.options.goal == Goal::Speed { BYTES_FOR_A_CYCLE } else { 0.0 };
        for site @ Site { call, callee: number, rate, .. } in sites {
            let callee = &self.functions[number];
            let known = cost::known_arguments(&function, call);
            let is_hot = site.is_measured && rate >= HOT_RATE;
            let may_inline = (!callee.function.is_noinline || is_hot) && graft::fits(&callee.function);
            if !graft::can_copy(&callee.function) || !may_inline && known.iter().all(Option::is_none) {
                continue;
            }
            let (cost, overhead) = (Cost::of(&callee.function, &known), Cost::of_call(&function, call));
            let growth = if self.callers[number] == 1 && is_only_called(callee) { 0.0 } else { cost.bytes };
            let pays = |saved: f32, growth: f32| speed * rate * saved >= growth;
            let crowding = if site.is_measured { CROWDING } else { GUESSED_CROWDING };
            let saved = overhead.cycles + cost.saved - crowding * cost.cycles;
            let has_room = bytes + cost.bytes <= MOST_CALLER_BYTES;
            let is_inlined = may_inline && has_room && saved > 0.0 && pays(saved, growth - overhead.bytes);
            let is_new = !self.copies.contains_key(&(number, known.clone()));
            let is_specialised =
                cost.saved > LEAST_SHARE_SAVED * cost.cycles && (!is_new || pays(cost.saved, growth.max(1.0)));
            if is_inlined {
                graft::inline(&mut function, call, &callee.function, home, self.sources);
                (bytes, has_grown) = (bytes + cost.bytes, true);
                self.note_copy(number);
            } else if is_specialised && callee.function.style == Style::Private {
                let copy = self.specialised(number, &known)?;
                graft::redirect(&mut function, call, &known, Target::Direct(self.functions[copy].symbol));
                self.add_rate(copy, rate);
            } else {
                continue;
            }
            self.callers[number] -= 1;
            self.add_rate(number, -rate);
        }
        self.functions[caller].function = function;
        if has_grown { self.tidy(caller) } else { Ok(()) }
    }

    /// A copy of a function makes its calls too.
    fn note_copy(&mut self, number: usize) {
        callees(&self.functions[number].function, self.graph).iter().for_each(|call| self.callers[call.2] += 1);
    }

    fn add_rate(&mut self, number: usize, rate: f32) {
        // A rate of zero would say that the play never got there.
        self.functions[number]
            .function
            .heat
            .iter_mut()
            .for_each(|heat| heat.rate = (heat.rate + rate).max(f32::EPSILON));
    }

    fn specialised(&mut self, number: usize, known: &Known) -> Result<usize> {
        if let Some(&copy) = self.copies.get(&(number, known.clone())) {
            return Ok(copy);
        }
        let (original, copy) = (&self.functions[number], self.functions.len());
        let name = format!("{}.{}", original.name, self.copies.keys().filter(|key| key.0 == number).count() + 1);
        let mut function = original.function.clone();
        graft::bind(&mut function, known);
        function.heat = function.heat.map(|_| Heat::default());
        self.functions.push(Pending { trace: original.trace, ..Pending::new(name, function, self.symbols) });
        self.copies.insert((number, known.clone()), copy);
        self.note_copy(number);
        self.tidy(copy).map(|()| copy)
    }

    fn tidy(&mut self, number: usize) -> Result<()> {
        let Pending { name, function, trace, .. } = &mut self.functions[number];
        let mut optimiser = Optimiser { function, options: self.options, trace: trace.then_some(self.symbols) };
        optimiser.run(&TIDY).map_err(|error| error.within(name))
    }
}
