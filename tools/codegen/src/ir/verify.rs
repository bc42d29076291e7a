//! Checks that a function is in SSA form, and has the properties that a phase promises.

use mega_isa::Size;

use super::{Block, BlockId, Edge, ExitKind, Function, Op, Value};
use crate::analysis::Cfg;

#[derive(Clone, Copy, Debug)]
pub enum Property {
    NoSwitch,
    NoSelect,
    /// Each edge from a choice passes no argument and is the only way into its block, so code can be put on it.
    NoCriticalEdge,
    /// Every product and quotient is one that an instruction or a helper gives.
    NativeArithmetic,
}

impl Property {
    pub const ALL: [Self; 4] = [Self::NoSwitch, Self::NoSelect, Self::NoCriticalEdge, Self::NativeArithmetic];

    fn holds_in(self, function: &Function, cfg: &Cfg, block: &Block) -> bool {
        let mut ops = block.body.iter().map(|&value| (function[value].op, function[value].size));
        let is_split = |edge: &Edge| edge.args.is_empty() && cfg.incoming(edge.target).len() == 1;
        match self {
            Self::NoSwitch => !matches!(block.exit.kind, ExitKind::Switch(..)),
            Self::NoSelect => !ops.any(|(op, _)| op == Op::Select),
            Self::NoCriticalEdge => block.exit.edges.len() < 2 || block.exit.edges.iter().all(is_split),
            Self::NativeArithmetic => {
                !ops.any(|op| matches!(op, (Op::UDiv | Op::SDiv | Op::URem | Op::SRem, _) | (Op::Mul, Size::Long)))
            }
        }
    }
}

/// Finds the first broken invariant: a value defined twice or used where its definition does not dominate, or an
/// edge that does not suit its exit or its target, or a block that lacks a property of `form`.
pub fn verify(function: &Function, form: &[Property]) -> Result<(), String> {
    let cfg = Cfg::of(function);
    let mut homes: Vec<Option<BlockId>> = vec![None; function.value_count()];
    for &id in &cfg.order {
        let block = &function[id];
        let check_use = |homes: &[Option<BlockId>], value: Value| {
            let available =
                function.is_floating(value) || homes[value.index()].is_some_and(|home| cfg.dominates(home, id));
            available.then_some(()).ok_or_else(|| format!("v{} is not available in b{}", value.0, id.0))
        };
        for (position, &value) in block.params.iter().chain(&block.body).enumerate() {
            function[value].args.iter().try_for_each(|&arg| check_use(&homes, arg))?;
            let misplaced =
                function.is_floating(value) || (function[value].op == Op::Param) != (position < block.params.len());
            if homes[value.index()].replace(id).is_some() || misplaced {
                return Err(format!("v{} is misplaced in b{}", value.0, id.0));
            }
        }
        block.exit.values().try_for_each(|value| check_use(&homes, value))?;
        let edges = &block.exit.edges;
        let edge_count_fits = match &block.exit.kind {
            ExitKind::Jump => edges.len() == 1,
            ExitKind::Branch(..) => edges.len() == 2,
            ExitKind::Switch(_, cases) => (cases.len()..=cases.len() + 1).contains(&edges.len()),
            ExitKind::Table(entries) => entries.iter().all(|&entry| entry < edges.len()),
            ExitKind::Return | ExitKind::Unreachable => edges.is_empty(),
        };
        let args_fit = edges
            .iter()
            .all(|edge| edge.target != BlockId::ENTRY && edge.args.len() == function[edge.target].params.len());
        if !edge_count_fits || !args_fit {
            return Err(format!("the edges of b{} do not fit", id.0));
        }
        if let Some(property) = form.iter().find(|property| !property.holds_in(function, &cfg, block)) {
            return Err(format!("b{} lacks the property {property:?}", id.0));
        }
    }
    Ok(())
}
