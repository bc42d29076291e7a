//! The optimiser: its phases, the passes of each in order, and the form in which each leaves a function.

mod address;
mod auto_increment;
mod common_bases;
mod condition;
mod correlate;
mod dce;
mod demanded_bits;
mod distribute;
mod divide;
mod duplicate;
mod extend;
mod extremes;
mod fields;
mod induction;
mod latch;
mod licm;
mod load_forwarding;
mod loop_deletion;
mod multiply;
mod narrow;
mod pass;
mod promotion;
mod range_propagation;
mod reassociate;
mod rotate;
mod scale;
mod schedule;
mod selects;
mod shift;
mod simplify;
mod simplify_cfg;
mod sink;
mod split_edges;
mod store_merging;
mod switch;
#[cfg(test)]
mod tests;
mod threading;
mod unroll;
mod unroll_counted;
mod upper;
mod value_numbering;
mod versioning;

use mega_isa::Symbols;

pub use self::demanded_bits::demanded_bits;
pub use self::pass::Pass;
use self::pass::Pass::*;
use crate::analysis::Loops;
use crate::error::{Error, Result};
use crate::ir::Property::{self, *};
use crate::ir::{Function, Value, verify};
use crate::{Goal, Options};

/// Each `continue` may have become a loop of its own, and they are undone one at a time.
const MAX_NESTS: usize = 5;

/// A run of passes with one purpose.
pub struct Phase {
    pub name: &'static str,
    passes: fn(&mut Optimiser) -> Result<()>,
    /// What holds of a function afterwards.
    form: &'static [Property],
}

pub const PHASES: [Phase; 5] = [
    Phase { name: "canonicalise", passes: canonicalise, form: &[NoSwitch, NoSelect, NoCriticalEdge] },
    Phase { name: "memory", passes: keep_in_registers, form: &[NoSwitch, NoSelect, NoCriticalEdge] },
    Phase { name: "loops", passes: improve_loops, form: &[NoSwitch, NoCriticalEdge] },
    Phase { name: "narrowing", passes: narrow, form: &[NoSwitch, NoSelect, NoCriticalEdge, NativeArithmetic] },
    Phase { name: "placement", passes: place, form: &[NoSwitch, NoSelect, NoCriticalEdge, NativeArithmetic] },
];

/// Undoes the shapes that LLVM chooses for other CPUs, and gives each loop one set of variables and a test at its end.
fn canonicalise(o: &mut Optimiser) -> Result<()> {
    o.run(&[SimplifyCfg, Switch, Extremes, Simplify, Dce])?;
    // LLVM works out both sides of a cheap `&&`. The second can be put off only while its selects are not yet branches.
    o.run(&[ShortCircuit, Dce, SplitEdges, Sink, SimplifyCfg])?;
    o.reshape()?;
    if o.has_loop() {
        o.run(&[SimplifyCfg, Latch, Simplify, SplitEdges])?;
        for _ in 0..MAX_NESTS {
            if !o.copying(Rejoin)? && !o.copying(Rotate)? {
                break;
            }
            o.run(&[SimplifyCfg, Latch, SplitEdges])?;
        }
    }
    o.run(&[LoadForwarding, Correlate, Dce, RangePropagation, SimplifyCfg, SplitEdges])?;
    o.run(&[Distribute, Fields, Upper, Dce, SimplifyCfg, SplitEdges])
}

/// Replaces loads and stores with values in registers.
fn keep_in_registers(o: &mut Optimiser) -> Result<()> {
    let accesses = |o: &Optimiser| -> Vec<Value> {
        let values = o.function.blocks.iter().flat_map(|block| &block.body).copied();
        values.filter(|&value| o.function[value].op.access().is_some()).collect()
    };
    o.run(&[Threading, SimplifyCfg, SplitEdges])?;
    let before = accesses(o);
    if o.has_loop() {
        o.run(&[Licm])?;
        if o.wants_speed() {
            o.run(&[Promotion])?;
        }
    }
    o.run(&[LoadForwarding])?;
    if accesses(o) != before {
        o.run(&[SimplifyCfg, ValueNumbering, Simplify, Dce, SimplifyCfg, SplitEdges])?;
        o.run(&[RangePropagation, SimplifyCfg, SplitEdges])?;
    }
    Ok(())
}

/// Moves work out of loops, replaces their indices with pointers, and makes them count down.
fn improve_loops(o: &mut Optimiser) -> Result<()> {
    if !o.has_loop() {
        return Ok(());
    }
    o.run(&[Licm])?;
    if !o.wants_speed() {
        return o.run(&[Induction, Simplify, Dce, LoopDeletion]);
    }
    let propagate = [RangePropagation, SimplifyCfg, SplitEdges];
    if o.copying(Versioning)? {
        o.run(&propagate)?;
    }
    // Each copy of a body may make the checks and the loads of the next needless.
    if o.copying(Unroll)? {
        o.run(&propagate)?;
        o.run(&[Induction, Simplify, LoadForwarding])?;
    } else {
        o.run(&[Induction, Simplify])?;
    }
    o.run(&[Dce, Reassociate, Simplify, Dce, Licm, LoopDeletion, Dce])?;
    o.copying(UnrollCounted).map(drop)
}

/// Chooses addressing modes, the width of each operation, and how to multiply, divide and shift.
fn narrow(o: &mut Optimiser) -> Result<()> {
    o.run(&[
        Dce,
        CommonBases,
        Simplify,
        Dce,
        Address,
        StoreMerging,
        Narrow,
        Simplify,
        Dce,
        DemandedBits,
        Simplify,
        Multiply,
    ])?;
    if o.wants_speed() {
        o.run(&[Scale, DemandedBits])?;
    }
    o.run(&[Shift, DemandedBits, Simplify, Dce])?;
    o.reshape()?;
    o.run(&[Extensions])
}

/// Puts each instruction where it runs least often and holds its register for the shortest time.
fn place(o: &mut Optimiser) -> Result<()> {
    o.run(&[Licm, Dce])?;
    if o.wants_speed() {
        o.run(&[Rematerialise, Dce])?;
    }
    o.run(&[Sink, SinkInBlocks, Schedule, Extend, AutoIncrement])
}

/// Runs passes on one function, checking and showing the result of each on request.
pub struct Optimiser<'a> {
    pub function: &'a mut Function,
    pub options: &'a Options,
    /// The names with which to show the function, if it is to be shown.
    pub trace: Option<&'a Symbols>,
}

impl Optimiser<'_> {
    pub fn run_phase(&mut self, phase: &Phase) -> Result<()> {
        self.show(format_args!("before the phase {}", phase.name));
        (phase.passes)(self)?;
        self.check(phase.name, phase.form)
    }

    pub fn run(&mut self, passes: &[Pass]) -> Result<()> {
        passes.iter().try_for_each(|pass| {
            pass.run(self.function, self.options.goal);
            self.show(format_args!("after {}", pass.name()));
            self.check(pass.name(), &[])
        })
    }

    fn show(&self, when: std::fmt::Arguments) {
        if let Some(symbols) = self.trace {
            eprintln!("; {when}\n{}", self.function.display(symbols));
        }
    }

    fn check(&self, name: &str, form: &[Property]) -> Result<()> {
        let checked = if self.options.verify { verify(self.function, form) } else { Ok(()) };
        checked.map_err(|fault| Error::internal(format_args!("after `{name}`, {fault}")))
    }

    fn wants_speed(&self) -> bool {
        self.options.goal == Goal::Speed
    }

    fn has_loop(&self) -> bool {
        !Loops::of(self.function).all.is_empty()
    }

    /// Turns selects into branches and tidies the control flow.
    fn reshape(&mut self) -> Result<()> {
        self.run(&[Condition, SimplifyCfg, Condition, Simplify, Dce, SimplifyCfg, SplitEdges])
    }

    /// Runs a pass that may copy blocks, and tidies up if it does.
    fn copying(&mut self, pass: Pass) -> Result<bool> {
        let before = self.function.blocks.len();
        self.run(&[pass])?;
        let has_copied = self.function.blocks.len() > before;
        if has_copied {
            self.reshape()?;
        }
        Ok(has_copied)
    }
}
