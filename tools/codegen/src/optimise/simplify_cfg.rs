//! Tidies control flow: skips empty blocks, threads jumps, joins chains and drops what is unreachable.

use std::sync::Arc;

use mega_isa::Size;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dce::retain_params;
use super::simplify::certain_edge;
use crate::analysis::Cfg;
use crate::ir::{BlockId, Edge, Exit, ExitKind, Function, Op, Value};

/// How many empty blocks one edge skips in one round; this also ends the walk around an empty loop.
const MAX_SKIPS: usize = 8;
const MAX_ROUNDS: usize = 4;

pub fn run(function: &mut Function) {
    for _ in 0..MAX_ROUNDS {
        let cfg = drop_unreachable(function);
        while drop_plain_params(function, &cfg) {}
        join_chains(function, &cfg);
        if !skip_empty_blocks(function, &cfg) {
            break;
        }
    }
    drop_unreachable(function);
}

/// Also numbers the blocks in reverse postorder.
fn drop_unreachable(function: &mut Function) -> Arc<Cfg> {
    let cfg = Cfg::of(function);
    if cfg.order.iter().copied().eq(function.block_ids()) {
        return cfg;
    }
    function.blocks = cfg.order.iter().map(|&id| std::mem::take(&mut function[id])).collect();
    for edge in function.blocks.iter_mut().flat_map(|block| &mut block.exit.edges) {
        edge.target = BlockId(cfg.rank(edge.target) as u32);
    }
    Cfg::of(function)
}

/// Replaces each parameter that can only ever be one value, or is always given the same as another. Tells whether there was any.
fn drop_plain_params(function: &mut Function, cfg: &Cfg) -> bool {
    let mut replacements: FxHashMap<Value, Value> = FxHashMap::default();
    for &block in &cfg.order[1..] {
        let mut seen: FxHashMap<(Size, SmallVec<[Value; 4]>), Value> = FxHashMap::default();
        for (index, &param) in function[block].params.iter().enumerate() {
            let resolve = |value| std::iter::successors(Some(value), |value| replacements.get(value).copied()).last();
            let inputs = cfg
                .incoming(block)
                .iter()
                .filter_map(|&(from, edge)| resolve(function[from].exit.edges[edge].args[index]));
            let inputs: SmallVec<[Value; 4]> = inputs.collect();
            let mut others = inputs.iter().copied().filter(|&input| input != param);
            let only = others.next().filter(|&first| others.all(|input| input == first));
            let same = only.unwrap_or_else(|| *seen.entry((function[param].size, inputs)).or_insert(param));
            if same != param {
                replacements.insert(param, same);
            }
        }
        retain_params(function, cfg, block, |param| !replacements.contains_key(&param));
    }
    function.substitute(&replacements);
    !replacements.is_empty()
}

/// Leaves the blocks that it absorbs empty and unreachable.
fn join_chains(function: &mut Function, cfg: &Cfg) {
    for &block in &cfg.order {
        while let (ExitKind::Jump, [Edge { target, args, .. }]) =
            (&function[block].exit.kind, &function[block].exit.edges[..])
        {
            let target = *target;
            if cfg.incoming(target).len() > 1 || !args.is_empty() {
                break;
            }
            let next = std::mem::take(&mut function[target]);
            function[block].body.extend(next.body);
            function[block].exit = next.exit;
        }
    }
}

fn skip_empty_blocks(function: &mut Function, cfg: &Cfg) -> bool {
    let uses = function.use_counts();
    let is_passage = |id: BlockId| {
        let block = &function[id];
        let stays_within = |&param: &Value| {
            block.exit.values().filter(|&value| value == param).count() == uses[param.index()] as usize
        };
        // Threading through a loop's header would give the loop a second way in.
        let is_header = cfg.predecessors(id).any(|from| cfg.rank(from) >= cfg.rank(id));
        block.body.is_empty() && !is_header && block.params.iter().all(stays_within)
    };
    let passages: Vec<bool> = function.block_ids().map(is_passage).collect();
    let mut changed = false;
    for &block in cfg.order.iter().rev() {
        let mut exit = function[block].exit.clone();
        for edge in &mut exit.edges {
            for _ in 0..MAX_SKIPS {
                let Some(onward) = passages[edge.target.index()].then(|| exit_after(function, edge)) else { break };
                let Some(number) =
                    (onward.kind == ExitKind::Jump).then_some(0).or_else(|| certain_edge(function, &onward))
                else {
                    break;
                };
                *edge = Edge { unlikely: edge.unlikely, count: edge.count, ..onward.edges[number].clone() };
                changed = true;
            }
        }
        // Testing a comparison where it is made saves turning it into a number.
        if exit.kind == ExitKind::Jump && passages[exit.edges[0].target.index()] {
            let onward = exit_after(function, &exit.edges[0]);
            let is_comparison =
                |value| exit.edges[0].args.contains(&value) && matches!(function[value].op, Op::Compare(..));
            if matches!(onward.kind, ExitKind::Branch(..)) && is_comparison(onward.args[0]) {
                (exit, changed) = (onward, true);
            }
        }
        changed |= drop_pointless_edges(function, &mut exit);
        function[block].exit = exit;
    }
    changed
}

/// The exit of an edge's target, with the edge's arguments for its parameters.
fn exit_after(function: &Function, edge: &Edge) -> Exit {
    let target = &function[edge.target];
    let mut exit = target.exit.clone();
    for value in exit.values_mut() {
        if let Some(index) = target.params.iter().position(|param| param == value) {
            *value = edge.args[index];
        }
    }
    exit
}

/// Drops edges that the program promises not to take, and choices that make no difference.
fn drop_pointless_edges(function: &Function, exit: &mut Exit) -> bool {
    let is_dead_end =
        |edge: &Edge| function[edge.target].body.is_empty() && function[edge.target].exit.kind == ExitKind::Unreachable;
    let mut possible = exit.edges.iter().filter(|edge| !is_dead_end(edge));
    let first = possible.next();
    match (&exit.kind, first) {
        (ExitKind::Jump | ExitKind::Return | ExitKind::Unreachable, _) => return false,
        (_, None) => *exit = Exit::default(),
        (_, Some(first)) if possible.all(|edge| (edge.target, &edge.args) == (first.target, &first.args)) => {
            *exit = Exit::jump(first.clone())
        }
        (ExitKind::Switch(_, cases), _) if exit.edges.get(cases.len()).is_some_and(is_dead_end) => {
            drop(exit.edges.pop())
        }
        _ => return false,
    }
    true
}
