//! How often each function runs, and so which code is cold enough to be compiled for size.
//!
//! No play reaches everything, so code is cold only if it would be rare even in a play that did reach it. Every
//! function is expected to run now and then. Its loops multiply that, for their own code and for all that they call.

use crate::Goal;
use crate::analysis::{Cfg, Frequencies, Loops};
use crate::cold::Warmth;
use crate::convention::Style;
use crate::interprocedural::CallGraph;
use crate::ir::{Function, Heat, Op};
use crate::program::Pending;

/// Rates are runs in this many cycles of work, which is one frame's worth at 60 Hz.
const FRAME_CYCLES: f32 = 128_000.0;
/// A block that is expected to run less often is cold.
const COLD: f32 = 0.15;
/// The least rate that is expected of a function. A loop of three turns in it is not cold.
const SELDOM: f32 = 0.06;
/// A function is compiled for speed from this rate of calls, or of runs of its busiest block.
const BUSY_CALLS: f32 = 0.7;
const BUSY_TURNS: f32 = 8.0;
/// That of a function whose callers are not known, or that the profile does not know.
const UNKNOWN: f32 = 1.0;
/// That of a handler, which may run on every line.
const PINNED: f32 = 1000.0;

fn frequencies(function: &Function) -> Frequencies {
    Frequencies::of(function, &Cfg::of(function), &Loops::of(function))
}

/// Notes how often a function ran. Its branches may show more than its calls do, since a play ends in the middle of
/// some loops, and may start to count in the middle of them too.
pub fn measure(function: &mut Function, calls: u64, cycles: u64) {
    let frequencies = frequencies(function);
    let implied =
        function.block_ids().filter_map(|it| Some(function[it].exit.runs()? / frequencies.block(it).max(1.0)));
    let rate = implied.fold(calls as f32, f32::max) * FRAME_CYCLES / (cycles as f32).max(1.0);
    function.heat = Some(Heat { rate, ..Heat::default() });
}

/// Decides what to favour in each function, and which of its blocks are cold. Callers come first.
pub fn spread(functions: &mut [Pending], graph: &CallGraph, warmths: &[Warmth]) {
    let mut rates = vec![0f32; functions.len()];
    for &number in graph.postorder.iter().rev().filter(|&&number| warmths[number] != Warmth::Panic) {
        let function = &mut functions[number].function;
        let frequencies = frequencies(function);
        let busiest = function.block_ids().map(|block| frequencies.block(block)).fold(1.0, f32::max);
        let has_unseen_callers = function.returns() && (function.style != Style::Private || graph.is_reentered[number]);
        let own = match function.heat {
            _ if function.is_pinned => PINNED,
            None => UNKNOWN,
            Some(heat) if has_unseen_callers => heat.rate.max(UNKNOWN),
            // A very long loop is the game's own, whose turns are the frames themselves.
            Some(heat) if heat.rate > 0.0 => heat.rate.max(SELDOM.min(1.0 / busiest)),
            Some(_) => SELDOM,
        };
        let rate = own.max(rates[number]).min(PINNED * PINNED);
        if let Some(heat) = &mut function.heat {
            let is_busy = |rate: f32| rate >= BUSY_CALLS || rate * busiest >= BUSY_TURNS;
            heat.cold_below = COLD / rate;
            heat.goal = if is_busy(heat.rate) { Some(Goal::Speed) } else { (!is_busy(rate)).then_some(Goal::Size) };
        }
        for block in function.block_ids().filter(|&block| !frequencies.is_doomed(block)) {
            for &value in &function[block].body {
                let Op::Call(call) = function[value].op else { continue };
                if let Some(callee) = graph.callee(&function.calls[call as usize]) {
                    rates[callee] = rates[callee].max(rate * frequencies.block(block));
                }
            }
        }
    }
}
