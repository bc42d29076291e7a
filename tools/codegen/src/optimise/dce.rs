//! Drops the instructions and block parameters that no effect or exit depends on.

use crate::analysis::Cfg;
use crate::ir::{Block, BlockId, Function, Op, Value};

pub fn run(function: &mut Function) {
    let (cfg, homes) = (Cfg::of(function), function.homes());
    let mut live = vec![false; function.value_count()];
    let mut pending: Vec<Value> = function[BlockId::ENTRY].params.clone();
    for &id in &cfg.order {
        pending.extend(function[id].body.iter().filter(|&&value| function[value].op.has_effect()));
        pending.extend(&function[id].exit.args);
    }
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut live[value.index()], true) {
            continue;
        }
        pending.extend(&function[value].args);
        let home = homes[value.index()];
        if function[value].op == Op::Param
            && let Some(index) = function[home].params.iter().position(|&param| param == value)
        {
            pending.extend(cfg.incoming(home).iter().map(|&(from, edge)| function[from].exit.edges[edge].args[index]));
        }
    }
    function.block_ids().filter(|&id| !cfg.reaches(id)).for_each(|id| function[id] = Block::default());
    for &id in &cfg.order {
        function[id].body.retain(|value| live[value.index()]);
        retain_params(function, &cfg, id, |param| live[param.index()]);
    }
}

/// Removes some parameters of a block, and the arguments for them.
pub fn retain_params(function: &mut Function, cfg: &Cfg, block: BlockId, keep: impl Fn(Value) -> bool) {
    if function[block].params.iter().all(|&param| keep(param)) {
        return;
    }
    let params = std::mem::take(&mut function[block].params);
    let kept = |values: &[Value]| {
        values.iter().zip(&params).filter(|(_, param)| keep(**param)).map(|(value, _)| *value).collect()
    };
    for &(from, edge) in cfg.incoming(block) {
        let edge = &mut function[from].exit.edges[edge];
        edge.args = kept(&edge.args);
    }
    function[block].params = kept(&params);
}
