//! The passes that shape a function for the 68000, in the order that they run.

mod address;
mod condition;
mod countdown;
mod dead;
mod demand;
mod divide;
mod edges;
mod flow;
mod hoist;
mod multiply;
mod narrow;
mod prune;
mod shift;
mod simplify;
mod sink;
mod stride;
mod switch;

use crate::error::{Error, Result};
use crate::ir::{Function, verify};
use crate::{Goal, Options};

/// Runs passes, checking and showing the result of each on request.
struct Pipeline<'a> {
    function: &'a mut Function,
    options: &'a Options,
    trace: bool,
}

impl Pipeline<'_> {
    fn run(&mut self, name: &str, pass: impl FnOnce(&mut Function)) -> Result<()> {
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
}

/// Leaves only operations that selection knows, and no edge from a choice that passes arguments.
pub fn run(function: &mut Function, options: &Options, trace: bool) -> Result<()> {
    let goal: Goal = options.goal;
    let mut passes = Pipeline { function, options, trace };
    passes.run("flow", flow::run)?;
    passes.run("switch", |function| switch::run(function, goal))?;
    passes.clean_up()?;
    passes.reshape()?;
    passes.run("prune", prune::run)?;
    passes.run("flow", flow::run)?;
    passes.run("edges", edges::run)?;
    if edges::has_loop(passes.function) {
        passes.run("hoist", hoist::run)?;
        for roots in [stride::Roots::Addresses, stride::Roots::Products] {
            passes.run("stride", |function| stride::run(function, roots, goal))?;
            passes.clean_up()?;
        }
        passes.run("countdown", countdown::run)?;
    }
    passes.run("dead", dead::run)?;
    passes.run("address", address::run)?;
    passes.run("narrow", |function| narrow::run(function, goal))?;
    passes.clean_up()?;
    passes.run("demand", demand::run)?;
    passes.run("simplify", simplify::run)?;
    passes.run("multiply", |function| multiply::run(function, goal))?;
    passes.run("shift", |function| shift::run(function, goal))?;
    passes.run("demand", demand::run)?;
    passes.clean_up()?;
    passes.reshape()?;
    passes.run("extensions", prune::extensions)?;
    passes.run("hoist", hoist::run)?;
    passes.run("dead", dead::run)?;
    passes.run("sink", sink::run)
}
