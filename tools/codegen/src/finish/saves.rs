//! Interprocedural save elimination: a function saves only the registers that some caller has a use for afterwards.
//!
//! Callers come first. What a call must keep is what is live after it, and what the caller must itself keep and has
//! not saved. Where all the calls of a function are not known, it keeps what its convention says.

use mega_isa::Symbol;
use rustc_hash::FxHashMap;

use super::liveness::{live_after_each, live_in};
use crate::convention::Style;
use crate::interprocedural::CallGraph;
use crate::machine::{Code, Exit};
use crate::registers::RegSet;

/// A caller saves a register in place of its callees if they would do so this many times.
const LEAST_CALLS: f32 = 2.0;

/// The direct calls from one function to another.
#[derive(Clone, Copy, Default)]
struct Calls {
    live: RegSet,
    frequency: f32,
    /// Whether one may become a jump, which is made after the caller has restored its registers.
    has_tail_call: bool,
}

fn calls(code: &Code, numbers: &FxHashMap<Symbol, usize>) -> Vec<(usize, Calls)> {
    let (live_in, mut all) = (live_in(code), FxHashMap::<usize, Calls>::default());
    for block in code.blocks.iter().filter(|block| block.insts.iter().any(|inst| inst.callee().is_some())) {
        for (position, (inst, live)) in block.insts.iter().zip(live_after_each(block, &live_in)).enumerate() {
            let Some(&callee) = inst.callee().and_then(|callee| numbers.get(&callee)) else { continue };
            let calls = all.entry(callee).or_default();
            calls.live |= live;
            calls.frequency += block.frequency;
            calls.has_tail_call |= position + 1 == block.insts.len() && matches!(block.exit, Exit::Return(_));
        }
    }
    all.into_iter().collect()
}

/// Sets what each function saves.
pub fn choose(codes: &mut [Code], graph: &CallGraph) {
    let calls: Vec<Vec<(usize, Calls)>> = codes.iter().map(|code| calls(code, &graph.numbers)).collect();
    let own: Vec<RegSet> = codes.iter().map(|code| code.written() - code.scratch).collect();
    let is_open: Vec<bool> =
        codes.iter().zip(&graph.is_reentered).map(|(code, &again)| again || code.style != Style::Private).collect();
    let (mut caller_counts, mut wanted) = (vec![0; codes.len()], vec![RegSet::EMPTY; codes.len()]);
    calls.iter().flatten().for_each(|&(callee, _)| caller_counts[callee] += 1);
    for &number in graph.postorder.iter().rev() {
        let code = &mut codes[number];
        let kept = match code.returns() {
            false => RegSet::EMPTY,
            true if is_open[number] || caller_counts[number] == 0 => (RegSet::DATA | RegSet::ADDRESS) - code.scratch,
            true => wanted[number] - code.scratch,
        };
        let saves_calls = |&reg: &_| {
            let is_spared = |(callee, calls): &&(usize, Calls)| {
                let is_only_for_us = !is_open[*callee] && caller_counts[*callee] == 1 && !calls.has_tail_call;
                is_only_for_us && (own[*callee] - calls.live).contains(reg)
            };
            calls[number].iter().filter(is_spared).map(|(_, calls)| calls.frequency).sum::<f32>() >= LEAST_CALLS
        };
        // A handler may save only the low word of a register, so its callees keep all that they always would.
        let is_handler = code.style.is_interrupt();
        let hoisted: RegSet = kept.iter().filter(|_| !is_handler).filter(saves_calls).collect();
        code.saved = kept & (own[number] | hoisted);
        code.unwanted = (RegSet::DATA | RegSet::ADDRESS) - code.scratch - kept;
        for &(callee, calls) in &calls[number] {
            wanted[callee] |= calls.live | if calls.has_tail_call || is_handler { kept } else { kept - code.saved };
        }
    }
}
