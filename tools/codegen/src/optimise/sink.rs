//! Moves work towards its uses: off the paths that do not need it, and after the last use of what it overwrites.

use rustc_hash::{FxHashMap, FxHashSet};

use super::duplicate::twin;
use crate::analysis::{Cfg, Frequencies, Loops, can_pass};
use crate::ir::{BlockId, Function, Op, Value};

pub fn within_blocks(function: &mut Function) {
    function.block_ids().for_each(|block| within_block(function, block));
}

/// How many blocks a load is moved past.
const MAX_PASSED: usize = 12;
/// The most copies that are made of one instruction.
const MAX_COPIES: usize = 6;

/// Repeats a cheap instruction in each block that uses it, if all of those together are much rarer than its own.
pub fn rematerialise(function: &mut Function) {
    let cfg = Cfg::of(function);
    let frequencies = Frequencies::of(function, &cfg, &Loops::of(function));
    let is_cheap = |value: Value| matches!(function[value].op, Op::Add | Op::Sub | Op::Zext(_) | Op::Sext(_));
    let mut uses: Vec<(Value, BlockId)> = Vec::new();
    for &block in &cfg.order {
        uses.extend(function.operands(block).filter(|&value| is_cheap(value)).map(|value| (value, block)));
    }
    uses.sort_unstable();
    uses.dedup();
    let (homes, mut chosen) = (function.homes(), Vec::new());
    for own in uses.chunk_by(|a, b| a.0 == b.0).filter(|own| (2..=MAX_COPIES).contains(&own.len())) {
        let total: f32 = own.iter().map(|&(_, block)| frequencies.block(block)).sum();
        chosen.extend(own.iter().filter(|_| total < 0.5 * frequencies.block(homes[own[0].0.index()])));
    }
    // An operand that is itself copied would be missing where the copies go.
    let copied: FxHashSet<Value> = chosen.iter().map(|it: &(Value, BlockId)| it.0).collect();
    chosen.retain(|it| !function[it.0].args.iter().any(|arg| copied.contains(arg)));
    for (value, block) in chosen {
        let copy = twin(function, value);
        function.substitute_in(block, &FxHashMap::from_iter([(value, copy)]));
        function[block].body.insert(0, copy);
    }
}

fn can_move(function: &Function, value: Value) -> bool {
    let op = function[value].op;
    op.is_pure() && !matches!(op, Op::Result(_) | Op::Helper(_) | Op::AddWide | Op::SubWide)
}

/// Whether delaying the instruction keeps no more values alive than its own result would.
fn is_thin(function: &Function, value: Value) -> bool {
    function[value].args.iter().filter(|&&arg| !function.is_floating(arg)).count() <= 1
}

pub fn across_blocks(function: &mut Function) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    let frequencies = Frequencies::of(function, &cfg, &loops);
    // For each value, the last block that dominates all its uses.
    let mut latest: Vec<Option<BlockId>> = vec![None; function.value_count()];
    let note = |latest: &mut [Option<BlockId>], function: &Function, value: Value, block: BlockId| {
        if !function.is_floating(value) {
            latest[value.index()] =
                Some(latest[value.index()].map_or(block, |other| cfg.common_dominator(other, block)));
        }
    };
    // Code on the edge back to a header would cost a jump on every turn.
    let is_back_edge = |block| {
        loops.innermost(block).is_some_and(|id| {
            let each = &loops.all[id];
            each.back_edge.is_some_and(|(latch, _)| latch == block)
                && each.last_test.is_some()
                && function[block].body.is_empty()
        })
    };
    let closed: Vec<bool> = function.block_ids().map(is_back_edge).collect();
    let effects = |block: BlockId| {
        function[block].body.iter().copied().filter(|&value| function[value].op.has_effect()).collect()
    };
    let writes: Vec<Vec<Value>> = function.block_ids().map(effects).collect();
    // Whether a load gives the same at the start of `to` as at the end of `from`, which dominates it.
    let is_quiet = |function: &Function, load: Value, from: BlockId, to: BlockId| {
        let (mut between, mut pending) = (vec![from], Vec::from_iter(cfg.predecessors(to)));
        while let Some(block) = pending.pop() {
            if !between.contains(&block) {
                if between.len() > MAX_PASSED
                    || !writes[block.index()].iter().all(|&write| can_pass(function, load, write))
                {
                    return false;
                }
                between.push(block);
                pending.extend(cfg.predecessors(block));
            }
        }
        true
    };
    let mut arrivals: Vec<Vec<Value>> = vec![Vec::new(); function.blocks.len()];
    for &home in cfg.order.iter().rev() {
        function[home].exit.values().for_each(|value| note(&mut latest, function, value, home));
        let (mut kept, mut is_written) = (Vec::new(), false);
        for value in std::mem::take(&mut function[home].body).into_iter().rev() {
            let mut best = home;
            is_written |= function[value].op.has_effect();
            let is_load = matches!(function[value].op, Op::Load(_)) && !is_written;
            let mut candidate = latest[value.index()].filter(|_| is_load || can_move(function, value)).unwrap_or(home);
            let mut bar = frequencies.block(home) * if is_thin(function, value) && !is_load { 1.05 } else { 0.9 };
            while candidate != home {
                let is_no_deeper = loops.innermost(candidate).is_none_or(|id| loops.contains(id, home))
                    || frequencies.is_cold_beside(candidate, home);
                if frequencies.block(candidate) < bar
                    && is_no_deeper
                    && !closed[candidate.index()]
                    && (!is_load || is_quiet(function, value, home, candidate))
                {
                    (best, bar) = (candidate, frequencies.block(candidate) * 0.9);
                }
                candidate = cfg.parent(candidate);
            }
            function[value].args.iter().for_each(|&arg| note(&mut latest, function, arg, best));
            if best == home { kept.push(value) } else { arrivals[best.index()].push(value) }
        }
        function[home].body = kept;
    }
    for (block, arrived) in function.blocks.iter_mut().zip(arrivals) {
        block.body.extend(arrived);
        block.body.reverse();
    }
}

/// Holds back steps and extensions until something needs them.
fn within_block(function: &mut Function, block: BlockId) {
    fn release(function: &Function, value: Value, held: &mut Vec<Value>, body: &mut Vec<Value>) {
        if let Some(position) = held.iter().position(|&other| other == value) {
            held.remove(position);
            function[value].args.iter().for_each(|&arg| release(function, arg, held, body));
            body.push(value);
        }
    }
    const MAX_HELD: usize = 32;
    let (mut held, mut body) = (Vec::new(), Vec::new());
    for &value in &function[block].body {
        if matches!(function[value].op, Op::Add | Op::Zext(_) | Op::Sext(_))
            && is_thin(function, value)
            && held.len() < MAX_HELD
        {
            held.push(value);
        } else {
            function[value].args.iter().for_each(|&arg| release(function, arg, &mut held, &mut body));
            body.push(value);
        }
    }
    // What the exit tests comes last, where it can set the condition codes or be part of a `DBRA`.
    let (tested, others): (Vec<_>, Vec<_>) = held.iter().partition(|value| function[block].exit.args.contains(value));
    others.into_iter().chain(tested).for_each(|value| release(function, value, &mut held, &mut body));
    function[block].body = body;
}
