//! The slow steps that a function takes by itself, whose results the [`Memo`] keeps.
//!
//! What a step needs to know of other functions is part of its input, so an edit to a callee reaches its callers.

use std::mem::take;

use mega_isa::{Symbol, Symbols};

use crate::analysis::Loops;
use crate::error::Result;
use crate::ir::{Function, Heat};
use crate::machine::Code;
use crate::memo::Step;
use crate::optimise::{Optimiser, PHASES};
use crate::program::Pending;
use crate::select::{Summaries, Summary};
use crate::{Goal, Memo, Options, allocate, cold, finish};

const CANONICALISE: Step<(Function, Options), Function> = Step {
    name: "canonicalise",
    run: |(mut function, options), trace| {
        Optimiser { function: &mut function, options: &options, trace }.run_phase(&PHASES[0])?;
        Ok(function)
    },
};

const OPTIMISE: Step<(Function, Options), Function> = Step {
    name: "optimise",
    run: |(mut function, options), trace| {
        let mut optimiser = Optimiser { function: &mut function, options: &options, trace };
        PHASES[1..].iter().try_for_each(|phase| optimiser.run_phase(phase))?;
        Ok(function)
    },
};

/// Code with virtual registers, what its callees do to the real ones, and how often it runs.
type Selected = (Code, Loops, Vec<(Symbol, Summary)>, Options, Heat);

const ALLOCATE: Step<Selected, (Code, Vec<usize>)> = Step {
    name: "allocate",
    run: |(mut code, loops, callees, options, heat), trace| {
        trace.inspect(|symbols| eprintln!("after select:\n{}", code.listing(symbols)));
        allocate::run(&mut code, &loops, &callees.into_iter().collect(), &options)?;
        trace.inspect(|symbols| eprintln!("after allocate:\n{}", code.listing(symbols)));
        if heat.spares_loops {
            cold::spare_loops(&mut code, &loops);
        }
        let order = finish::arrange(&mut code, options.goal);
        Ok((code, order))
    },
};

/// Runs the optimiser's first phase.
pub fn canonicalise(pending: &mut Pending, options: &Options, symbols: &Symbols, memo: &Memo) -> Result<()> {
    let done = memo.run(CANONICALISE, (take(&mut pending.function), *options), pending.trace.then_some(symbols));
    done.map(|function| pending.function = function).map_err(|error| error.within(&pending.name))
}

/// Runs the other phases.
pub fn optimise(pending: &mut Pending, options: &Options, symbols: &Symbols, memo: &Memo) -> Result<()> {
    let options = options.of(&pending.function);
    let input = (take(&mut pending.function), options);
    let done = memo.run(OPTIMISE, input, pending.trace.then_some(symbols));
    done.map(|function| pending.function = function).map_err(|error| error.within(&pending.name))
}

/// Allocates the registers of a function's code, runs the peepholes, and gives the order of its blocks.
pub fn allocate(
    pending: &Pending,
    code: &mut Code,
    summaries: &Summaries,
    options: &Options,
    symbols: &Symbols,
    memo: &Memo,
) -> Result<Vec<usize>> {
    let callees = code.insts().filter_map(|inst| summaries.get_key_value(&inst.callee()?));
    let callees = callees.map(|(&callee, &summary)| (callee, summary)).collect();
    code.keeps_panics_apart = options.goal == Goal::Speed;
    let (loops, heat) = (Loops::clone(&Loops::of(&pending.function)), pending.function.heat.unwrap_or_default());
    let input = (take(code), loops, callees, options.of(&pending.function), heat);
    let done = memo.run(ALLOCATE, input, pending.trace.then_some(symbols));
    let (allocated, order) = done.map_err(|error| error.within(&pending.name))?;
    *code = allocated;
    Ok(order)
}
