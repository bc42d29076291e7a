//! Register allocation.
//!
//! A value can live in a data register, an address register or the frame, and most instructions accept more than one
//! of those at different prices. So each virtual register is priced in each kind of place, from the cycle table, and
//! those that gain most for the room they take choose first. A later one may evict those that gain much less in all.
//! One that has no register is split, around loops and then within blocks.
//!
//! An instruction that cannot use its operands where they ended up gets short-lived registers to
//! go through. Either change starts another round.

mod assign;
mod caller_save;
mod check;
mod coalesce;
mod cost;
mod liveness;
mod plan;
mod repair;
mod rewrite;

mod split;

use mega_isa::Reg;

use self::cost::Costs;
use self::liveness::Liveness;
use self::plan::{Class, Planner};
use crate::analysis::Loops;
use crate::error::{Error, Result};
use crate::machine::Code;
use crate::select::Summaries;
use crate::{Goal, Options};

/// Far more than any function needs: every round splits or repairs something for good.
const MAX_ROUNDS: usize = 200;

/// What may still happen to a virtual register that finds no real one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// It is split around the loops directly within this one, or within the function.
    Whole(Option<usize>),
    /// It is split into runs within blocks.
    Remainder,
    /// It goes to the frame.
    Run,
    /// It is in the frame.
    Spilled,
    /// It exists so that an instruction has a register of this class, and must get one.
    Temporary(Class),
}

#[derive(Clone, Copy, Debug)]
struct Virtual {
    stage: Stage,
    /// The register that it was split from, whose place in the frame it shares.
    family: Reg,
}

struct Allocation<'a> {
    code: &'a mut Code,
    loops: &'a Loops,
    planner: &'a Planner,
    summaries: &'a Summaries,
    goal: Goal,
    /// Indexed by register number.
    virtuals: Vec<Virtual>,
}

/// Leaves only real registers, and only instructions that the 68000 has.
pub fn run(code: &mut Code, loops: &Loops, summaries: &Summaries, options: &Options) -> Result<()> {
    let mut selected = options.verify.then(|| code.clone());
    let virtuals =
        (0..code.register_count).map(|number| Virtual { stage: Stage::Whole(None), family: Reg(number) }).collect();
    let planner = &Planner::default();
    let mut allocation = Allocation { code, loops, planner, summaries, goal: options.goal, virtuals };
    allocation.drop_unprofitable_constants()?;
    let commuted = allocation.coalesce();
    selected.iter_mut().for_each(|selected| coalesce::commute(selected, &commuted));
    let saves = if options.goal == Goal::Speed { allocation.save_around_rare_calls() } else { Vec::new() };
    for _ in 0..MAX_ROUNDS {
        let (liveness, costs) = (Liveness::of(allocation.code), Costs::of(&allocation, |_| true));
        let assignment = assign::run(&allocation, &liveness, &costs)?;
        let is_split = allocation.split(&assignment.homeless, &liveness);
        if !allocation.repair(&assignment.registers, is_split)? && !is_split {
            allocation.drop_needless_saves(&saves, &assignment.registers);
            return allocation.rewrite(&assignment.registers, selected.as_ref());
        }
    }
    Err(Error::internal("register allocation does not settle"))
}

impl Allocation<'_> {
    fn get(&self, reg: Reg) -> Virtual {
        self.virtuals[reg.0 as usize]
    }

    fn new_register(&mut self, stage: Stage, family: Option<Reg>) -> Reg {
        let reg = self.code.new_register();
        self.virtuals.push(Virtual { stage, family: family.unwrap_or(reg) });
        reg
    }
}
