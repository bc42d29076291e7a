//! Copies the blocks of a loop, for the passes that want more than one of it.

use mega_isa::Size;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Cfg, Loop};
use crate::ir::{Block, BlockId, Function, Inst, Op, Value};

/// Preparing a loop looks at the whole function, so only this many are copied in one.
pub const MAX_LOOPS: usize = 32;

/// A rough count of the instructions that a loop becomes.
pub fn weight(function: &Function, each: &Loop) -> usize {
    // Most constant offsets become part of an access, and most extensions go with narrowing.
    let is_real = |&&value: &&Value| {
        function.with_number(value, Op::Add, Size::Long).is_none()
            && !matches!(function[value].op, Op::Zext(_) | Op::Sext(_))
    };
    each.blocks
        .iter()
        .map(|&block| function[block].body.iter().filter(is_real).count() + function[block].exit.args.len())
        .sum()
}

/// Makes values leave a loop only as arguments of its exits, so that a copy of it can pass its own. Every block on the
/// way to a use gets a parameter; `simplify_cfg` drops those that turn out needless. Close loops in the order of their headers.
pub fn close(function: &mut Function, cfg: &Cfg, each: &Loop) {
    close_blocks(function, cfg, &each.blocks, &each.blocks);
}

/// The same for any region, and for only the values that some of its blocks make.
pub fn close_blocks(function: &mut Function, cfg: &Cfg, region: &[BlockId], blocks: &[BlockId]) {
    let inside: FxHashSet<BlockId> = region.iter().copied().collect();
    let defined: FxHashSet<Value> =
        blocks.iter().flat_map(|&id| function[id].params.iter().chain(&function[id].body)).copied().collect();
    let mut escapes: Vec<(Value, BlockId)> = Vec::new();
    for &id in cfg.order.iter().filter(|id| !inside.contains(id)) {
        escapes.extend(function.operands(id).filter(|value| defined.contains(value)).map(|value| (value, id)));
    }
    escapes.sort_unstable();
    for uses in escapes.chunk_by(|a, b| a.0 == b.0) {
        pass_along(function, cfg, uses[0].0, uses.iter().map(|escape| escape.1).collect(), &inside);
    }
}

/// Makes a value reach the `users` as arguments, all the way from the blocks `inside`.
fn pass_along(function: &mut Function, cfg: &Cfg, value: Value, mut users: Vec<BlockId>, inside: &FxHashSet<BlockId>) {
    let mut params: FxHashMap<BlockId, Value> = FxHashMap::default();
    while let Some(block) = users.pop() {
        if !inside.contains(&block) && !params.contains_key(&block) {
            params.insert(block, function.add_param(block, function[value].size));
            for &(from, edge) in cfg.incoming(block) {
                function[from].exit.edges[edge].args.push(value);
                users.push(from);
            }
        }
    }
    params
        .into_iter()
        .for_each(|(block, param)| function.substitute_in(block, &FxHashMap::from_iter([(value, param)])));
}

/// Whether every value of these blocks can be passed as an argument, which one with several results cannot.
pub fn can_copy(function: &Function, blocks: &[BlockId]) -> bool {
    use Op::*;
    let mut values = blocks.iter().flat_map(|&block| &function[block].body);
    values.all(|&value| !matches!(function[value].op, Call(_) | Helper(_) | AddWide | SubWide))
}

/// A new instruction, in no block yet, that is like this one.
pub fn twin(function: &mut Function, value: Value) -> Value {
    let Inst { op, size, args } = function[value].clone();
    function.here = function.origin(value);
    let new = function.create(op, size, &args);
    function.promised.extend(function.promised.get(&value).map(|&range| (new, range)));
    new
}

/// Copies a closed loop, and gives the copy of each block. Nothing leads into the copy yet.
pub fn copy(function: &mut Function, each: &Loop) -> FxHashMap<BlockId, BlockId> {
    let blocks: FxHashMap<BlockId, BlockId> =
        each.blocks.iter().map(|&id| (id, function.add_block(Block::default()))).collect();
    let mut values: FxHashMap<Value, Value> = FxHashMap::default();
    for id in &each.blocks {
        let mut block = function[*id].clone();
        for value in block.params.iter_mut().chain(&mut block.body) {
            let new = twin(function, *value);
            values.insert(std::mem::replace(value, new), new);
        }
        block
            .exit
            .edges
            .iter_mut()
            .for_each(|edge| edge.target = blocks.get(&edge.target).copied().unwrap_or(edge.target));
        function[blocks[id]] = block;
        function.substitute_in(blocks[id], &values);
    }
    blocks
}

/// Leads an edge to a copy of its target, whose values nothing reads but its own exit.
pub fn copy_onto(function: &mut Function, target: &Block, (from, number): (BlockId, usize)) -> BlockId {
    let read: Vec<Value> =
        target.body.iter().flat_map(|&it| &function[it].args).chain(&target.exit.args).copied().collect();
    let mut own: FxHashMap<Value, Value> = FxHashMap::default();
    for (&param, arg) in target.params.iter().zip(std::mem::take(&mut function[from].exit.edges[number].args)) {
        // The copy and what follows it must agree on what an undefined value is.
        let is_unsettled = function[arg].op == Op::Undefined && read.contains(&param);
        own.insert(param, if is_unsettled { function.number(0) } else { arg });
    }
    let mut copy = Block { exit: target.exit.clone(), ..Block::default() };
    for &value in &target.body {
        let new = twin(function, value);
        function[new].args.iter_mut().for_each(|arg| *arg = own.get(arg).copied().unwrap_or(*arg));
        own.insert(value, new);
        copy.body.push(new);
    }
    copy.exit.values_mut().for_each(|arg| *arg = own.get(arg).copied().unwrap_or(*arg));
    function[from].exit.edges[number].target = function.add_block(copy);
    function[from].exit.edges[number].target
}
