//! Which code is compiled for size, with or without a profile: what only a panic reaches, and what seldom runs.
//!
//! Start-up and `#[cold]` functions may have long loops, so nothing that those call counts as cold. Like a profile,
//! all this only steers choices between correct code.

mod warmth;

use mega_isa::{Section, Size};

pub use self::warmth::Warmth;
use crate::Goal;
use crate::analysis::{Cfg, Frequencies, Loops};
use crate::interprocedural::CallGraph;
use crate::ir::{BlockId, Function, Heat, Op, Value};
use crate::machine::Code;
use crate::profile::heat;
use crate::program::Pending;

/// Gives each function its heat. `sections` are the program's statics and assembly.
pub fn find(functions: &mut [Pending], graph: &CallGraph, sections: &[Section], goal: Goal) {
    let warmths = warmth::of(functions, graph, sections);
    if functions.iter().any(|pending| pending.function.heat.is_some()) {
        heat::spread(functions, graph, &warmths);
    }
    let all = Heat { cold_below: f32::INFINITY, goal: Some(Goal::Size), ..Heat::default() };
    let outside_loops = Heat { spares_loops: true, ..all };
    for (Pending { function, .. }, warmth) in functions.iter_mut().zip(warmths) {
        function.heat = match warmth {
            Warmth::Panic => Some(all),
            _ if function.heat.is_some() => function.heat,
            Warmth::Timed => None,
            _ if goal == Goal::Size => Some(outside_loops),
            Warmth::Seldom if may_work_long(function) => Some(Heat { goal: None, ..outside_loops }),
            Warmth::Seldom => Some(outside_loops),
            Warmth::Warm => None,
        };
        call_helpers(function);
    }
}

/// Whether much time may go in its own loops: the main loop, a long one such as a title screen's, or one without calls
/// that is nested or has slow arithmetic.
fn may_work_long(function: &Function) -> bool {
    const LONG_LOOP: usize = 64;
    let is_slow = |&value: &Value| match function[value].op {
        Op::Mul => !function.is_floating(function[value].args[1]),
        op => op.may_trap(),
    };
    Loops::of(function).all.iter().any(|each| {
        let body = || each.blocks.iter().flat_map(|&it| &function[it].body);
        let is_tight = !each.has_call(function) && (each.parent.is_some() || body().any(is_slow));
        !function.returns() || is_tight || body().count() >= LONG_LOOP
    })
}

/// Gives the copies and fills that lowering wrote out in cold blocks back to the helpers.
fn call_helpers(function: &mut Function) {
    let Some(heat) = function.heat.filter(|_| function.calls.iter().any(|call| call.helper.is_some())) else { return };
    let loops = Loops::of(function);
    let frequencies = Frequencies::of(function, &Cfg::of(function), &loops);
    function.rewrite(|b, value| {
        let Op::Call(call) = b[value].op else { return None };
        let (helper, length) = b.calls[call as usize].helper?;
        let is_spared = heat.spares_loops && loops.innermost(b.block).is_some();
        (frequencies.block(b.block) < heat.cold_below && !is_spared).then(|| {
            let args = [b[value].args[0], b[value].args[1], b.number(length as i32)];
            b.push(Op::Helper(helper), Size::Long, &args)
        })
    });
}

/// Makes the blocks outside loops far rarer than any within one, so that a threshold tells them apart. It comes after
/// register allocation, which would otherwise not care what it did to them.
pub fn spare_loops(code: &mut Code, loops: &Loops) {
    const RARER: f32 = 1e-6;
    let blocks = (0..).map(BlockId).zip(&mut code.blocks);
    blocks.filter(|(id, _)| loops.innermost(*id).is_none()).for_each(|(_, block)| block.frequency *= RARER);
    code.cold_below = 100.0 * RARER;
}
