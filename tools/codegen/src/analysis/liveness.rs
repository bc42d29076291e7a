//! Which values are still wanted when a block ends.

use rustc_hash::FxHashSet;

use super::Cfg;
use crate::ir::{BlockId, Function, Value};

/// Each block with every value that it defines or uses and that a later block reads.
pub fn live_out(function: &Function, cfg: &Cfg) -> FxHashSet<(BlockId, Value)> {
    let homes = function.homes();
    let mut uses: Vec<(Value, BlockId)> = Vec::new();
    for &block in &cfg.order {
        let from_elsewhere = |&value: &Value| !function.is_floating(value) && homes[value.index()] != block;
        uses.extend(function.operands(block).filter(from_elsewhere).map(|value| (value, block)));
    }
    uses.sort_unstable();
    uses.dedup();
    let (mut live, mut last_seen) = (FxHashSet::default(), vec![None; function.blocks.len()]);
    for own in uses.chunk_by(|a, b| a.0 == b.0) {
        let (value, home) = (own[0].0, homes[own[0].0.index()]);
        let mut pending: Vec<BlockId> = own.iter().map(|&(_, block)| block).collect();
        while let Some(block) = pending.pop() {
            let is_new = |from: &BlockId| last_seen[from.index()].replace(value) != Some(value);
            pending.extend(cfg.predecessors(block).filter(is_new).filter(|&from| from != home));
        }
        let mentions = own.iter().map(|&(_, block)| block).chain([home]);
        live.extend(mentions.filter(|block| last_seen[block.index()] == Some(value)).map(|block| (block, value)));
    }
    live
}
