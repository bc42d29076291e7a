//! Runs passes on one function that is given as text.

use mega_isa::{Program, Section, Symbols};

use crate::error::{Error, Result};
use crate::ir::{self, Function};
use crate::optimise::{Optimiser, PHASES, Pass};
use crate::{Goal, Memo, Options, program};

/// Runs one function, as `MEGA_TRACE_PASSES` shows it, through the steps that a comment `; run:` in it names.
///
/// A step is a pass or a phase, and `for-size` makes those after it favour size. The result is the function as text,
/// or its listing if the last step is `emit`.
///
/// ```
/// let text = "
///     ; run: simplify dce
///     function private (d0) -> (d0.w)
///     b0(v0.w):
///         v1 = mul.w v0, 8
///         return v1";
/// assert!(mega_codegen::replay(text)?.contains("shl.w v0, 3"));
/// # Ok::<(), mega_codegen::Error>(())
/// ```
pub fn replay(text: &str) -> std::result::Result<String, Error> {
    let mut symbols = Symbols::default();
    let mut function = read(text, &mut symbols)?;
    let (options, wants_listing) = run_steps(text, &mut function)?;
    if !wants_listing {
        return Ok(function.display(&symbols).to_string());
    }
    let symbol = symbols.named("function");
    let section = Section { name: ".text".into(), align: 2, keep: true, items: Vec::new() };
    let pending = program::Pending { name: "function".into(), symbol, section, function, trace: false };
    let mut program = Program { symbols, ..Program::default() };
    program::generate(vec![pending], &Default::default(), &options, &Memo::default(), &mut program)?;
    Ok(program.listing().trim_start().to_owned())
}

pub(crate) fn read(text: &str, symbols: &mut Symbols) -> Result<Function> {
    let function = ir::parse(text, symbols).map_err(Error::new)?;
    ir::verify(&function, &[]).map_err(Error::new).map(|()| function)
}

pub(crate) fn steps(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.trim_start().strip_prefix("; run:")).flat_map(str::split_whitespace)
}

/// Gives the options that the steps ended with, and whether they ask for a listing.
pub(crate) fn run_steps(text: &str, function: &mut Function) -> Result<(Options, bool)> {
    let mut options = Options { goal: Goal::Speed, verify: true };
    for step in steps(text) {
        let mut optimiser = Optimiser { function, options: &options, trace: None };
        match step {
            "emit" => return ir::verify(function, &ir::Property::ALL).map_err(Error::new).map(|()| (options, true)),
            "for-size" => options.goal = Goal::Size,
            _ if let Some(phase) = PHASES.iter().find(|phase| phase.name == step) => optimiser.run_phase(phase)?,
            _ if let Some(&pass) = Pass::ALL.iter().find(|pass| pass.name() == step) => optimiser.run(&[pass])?,
            _ => {
                let names = PHASES.iter().map(|phase| phase.name).chain(Pass::ALL.iter().map(|pass| pass.name()));
                let names = names.collect::<Vec<_>>().join(", ");
                return Err(Error::new(format!("no step is `{step}`; choose from {names}, for-size and emit")));
            }
        }
    }
    Ok((options, false))
}
