//! The passes that shape a function for the 68000, in the order that they run.

mod address;
mod bounds;
mod condition;
mod congruent;
mod correlate;
mod countdown;
mod cursor;
mod dead;
mod demand;
mod derive;
mod divide;
mod duplicate;
mod edges;
mod extend;
mod extremes;
mod fields;
mod flow;
mod hoist;
mod latch;
mod limits;
mod loads;
mod multiply;
mod narrow;
mod prune;
mod rebase;
mod rotate;
mod scale;
mod schedule;
mod selects;
mod shift;
mod simplify;
mod sink;
mod step;
mod stores;
mod stride;
mod switch;
mod truth;
mod unroll;
mod upper;

use crate::error::{Error, Result};
use crate::ir::{Function, verify};
use crate::{Goal, Options};

/// Each `continue` may have become a loop of its own, and they are undone one at a time.
const MAX_NESTS: usize = 5;

/// Runs passes, checking and showing the result of each on request.
struct Pipeline<'a> {
    function: &'a mut Function,
    options: &'a Options,
    trace: bool,
}

impl Pipeline<'_> {
    fn run(&mut self, name: &str, pass: impl FnOnce(&mut Function)) -> Result<()> {
        self.function.here = None;
        pass(self.function);
        if self.trace {
            eprintln!("after {name}:\n{}", self.function);
        }
        let checked = if self.options.verify { verify(self.function) } else { Ok(()) };
        checked.map_err(|fault| Error::internal(format_args!("after the pass `{name}`, {fault}")))
    }

    fn clean_up(&mut self) -> Result<()> {
        self.run("simplify", simplify::run)?;
        self.run("dead", dead::run)
    }

    /// Tidies the control flow, and then gives it the shape that analyses and motion need.
    fn reshape(&mut self) -> Result<()> {
        self.run("condition", condition::run)?;
        self.run("flow", flow::run)?;
        self.run("condition", condition::run)?;
        self.clean_up()?;
        self.run("flow", flow::run)?;
        self.run("edges", edges::run)
    }

    fn prune(&mut self) -> Result<()> {
        self.run("prune", prune::run)?;
        self.run("flow", flow::run)?;
        self.run("edges", edges::run)
    }

    /// Runs a pass that may copy blocks, and tidies up if it does.
    fn copying(&mut self, name: &str, pass: fn(&mut Function)) -> Result<bool> {
        let before = self.function.blocks.len();
        self.run(name, pass)?;
        let has_copied = self.function.blocks.len() > before;
        if has_copied {
            self.reshape()?;
        }
        Ok(has_copied)
    }

    fn straighten_loops(&mut self) -> Result<()> {
        for _ in 0..MAX_NESTS {
            if !self.copying("rejoin", rotate::rejoin)? && !self.copying("rotate", rotate::run)? {
                break;
            }
            self.run("flow", flow::run)?;
            self.run("latch", latch::run)?;
            self.run("edges", edges::run)?;
        }
        self.run("derive", derive::run)
    }

    fn improve_loops(&mut self, goal: Goal) -> Result<()> {
        self.run("hoist", hoist::run)?;
        self.run("limits", limits::run)?;
        if goal == Goal::Speed && self.copying("bounds", bounds::run)? {
            self.prune()?;
        }
        self.run("countdown", |function| countdown::run(function, countdown::Stage::BeforeStride))?;
        for roots in [stride::Roots::Addresses, stride::Roots::Products] {
            self.run("stride", |function| stride::run(function, roots, goal))?;
            self.clean_up()?;
        }
        if goal == Goal::Speed {
            self.run("cursor", cursor::run)?;
            self.run("loads", loads::run)?;
            self.clean_up()?;
            self.run("rebase", rebase::run)?;
            self.clean_up()?;
            self.run("hoist", hoist::run)?;
            self.copying("unroll", unroll::run)?;
        }
        self.run("countdown", |function| countdown::run(function, countdown::Stage::AfterStride))
    }
}

/// Leaves only operations that selection knows, and no edge from a choice that passes arguments.
pub fn run(function: &mut Function, options: &Options, trace: bool) -> Result<()> {
    let goal: Goal = options.goal;
    let mut passes = Pipeline { function, options, trace };
    passes.run("flow", flow::run)?;
    passes.run("switch", |function| switch::run(function, goal))?;
    passes.run("extremes", extremes::run)?;
    passes.clean_up()?;
    // LLVM works out both sides of a cheap `&&`. The second can be put off only while its selects are not yet branches.
    passes.run("split", condition::short_circuit)?;
    passes.run("dead", dead::run)?;
    passes.run("edges", edges::run)?;
    passes.run("sink", sink::across_blocks)?;
    passes.run("flow", flow::run)?;
    passes.reshape()?;
    if edges::has_loop(passes.function) {
        passes.straighten_loops()?;
    }
    passes.run("correlate", correlate::run)?;
    passes.run("dead", dead::run)?;
    passes.prune()?;
    passes.run("fields", fields::run)?;
    passes.run("upper", upper::run)?;
    passes.run("dead", dead::run)?;
    passes.run("truth", truth::run)?;
    passes.run("flow", flow::run)?;
    passes.run("edges", edges::run)?;
    if edges::has_loop(passes.function) {
        passes.improve_loops(goal)?;
    }
    passes.run("dead", dead::run)?;
    passes.run("address", address::run)?;
    passes.run("stores", stores::run)?;
    passes.run("narrow", |function| narrow::run(function, goal))?;
    passes.clean_up()?;
    passes.run("demand", demand::run)?;
    passes.run("simplify", simplify::run)?;
    passes.run("multiply", |function| multiply::run(function, goal))?;
    if goal == Goal::Speed {
        passes.run("scale", scale::run)?;
        passes.run("demand", demand::run)?;
    }
    passes.run("shift", |function| shift::run(function, goal))?;
    passes.run("demand", demand::run)?;
    passes.clean_up()?;
    passes.reshape()?;
    passes.run("extensions", prune::extensions)?;
    passes.run("hoist", hoist::run)?;
    passes.run("dead", dead::run)?;
    if goal == Goal::Speed && edges::has_loop(passes.function) {
        passes.run("congruent", congruent::run)?;
        passes.clean_up()?;
    }
    if goal == Goal::Speed {
        passes.run("rematerialise", sink::rematerialise)?;
        passes.run("dead", dead::run)?;
    }
    passes.run("sink", sink::run)?;
    passes.run("schedule", schedule::run)?;
    passes.run("extend", extend::run)?;
    passes.run("step", step::run)
}
