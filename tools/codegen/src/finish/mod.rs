//! From allocated code to a section's items: peepholes, block layout, and the frame's prologue and epilogue.

mod branch;
mod byte_shift;
mod check;
mod clearing;
mod compare;
mod copies;
mod doubling;
mod emit;
mod flags;
mod frame;
mod increment;
mod indexing;
mod jumps;
mod layout;
mod liveness;
mod movem;
mod pbqp;
mod peephole;
mod placement;
mod price;
mod reach;
pub mod saves;
mod search;
mod tails;
#[cfg(test)]
mod tests;
mod update;

use mega_isa::{Item, Symbols};

use self::copies::Constants;
pub use self::frame::StackNeeds;
use self::price::Prices;
use crate::error::{Error, Result};
use crate::machine::Code;
use crate::{Goal, Options};

/// Runs the peepholes, and gives the order of the blocks.
pub fn arrange(code: &mut Code, goal: Goal) -> Vec<usize> {
    let prices = Prices::new(code, goal);
    branch::thread_jumps(code);
    copies::run(code, Constants::Kept);
    branch::thread_jumps(code);
    peephole::run(code);
    branch::form_dbra(code);
    compare::run(code);
    update::run(code);
    branch::speculate(code);
    copies::run(code, Constants::InRegisters);
    branch::thread_jumps(code);
    branch::merge_twins(code, goal);
    branch::thread_jumps(code);
    peephole::exchange(code);
    flags::run(code);
    compare::test_by_moving(code);
    if goal == Goal::Speed {
        search::step_early(code);
        branch::thread_jumps(code);
    }
    indexing::run(code);
    increment::run(code, prices);
    indexing::run(code);
    branch::thread_jumps(code);
    if goal == Goal::Speed {
        clearing::run(code);
        byte_shift::run(code);
        search::form_dbcc(code);
        branch::thread_jumps(code);
    }
    let limit = if goal == Goal::Size { f32::INFINITY } else { code.cold_below };
    if limit > 0.0 {
        tails::run(code, limit);
        code.blocks.iter_mut().filter(|block| block.frequency < limit).for_each(peephole::shorten_constants);
        code.blocks.iter_mut().filter(|block| block.frequency < limit).for_each(doubling::run);
        branch::thread_jumps(code);
    }
    let mut order = layout::run(code);
    if goal == Goal::Speed && branch::duplicate_tails(code, &order) {
        increment::run(code, prices);
        branch::thread_jumps(code);
        order = layout::run(code);
    }
    placement::run(code, &mut order, prices);
    reach::run(code, &mut order, goal, prices);
    order
}

/// Writes a function out with its frame, once [`saves`] has chosen what it saves. Also gives its entry for `needs`.
///
/// `is_compiled` tells our own functions, finished or not, and those of object files from those written in assembly.
pub fn emit(
    code: &Code,
    order: &[usize],
    options: &Options,
    symbols: &mut Symbols,
    needs: &StackNeeds,
    is_compiled: &dyn Fn(mega_isa::Symbol) -> bool,
) -> Result<(Vec<Item>, u32)> {
    let frame = frame::Layout::of(code, needs, is_compiled);
    let items = emit::run(code, order, &frame, options.goal, symbols);
    if options.verify {
        check::flags(code, &frame).and(check::registers(code, &frame, &items)).map_err(Error::internal)?;
    }
    Ok((items, frame.unchecked_bytes))
}
