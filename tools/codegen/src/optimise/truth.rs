//! Once a branch has tested a truth value, later uses get 1 or 0 by the way that they came. The value then serves only
//! the branch, and `simplify_cfg` can lead each way in straight to its way out.

use mega_isa::{Cond, Size};

use super::duplicate::pass_along;
use crate::analysis::Cfg;
use crate::ir::{BlockId, ExitKind, Function, Op, Value};

/// Each one looks at the whole function.
const MAX_VALUES: usize = 16;

pub fn run(function: &mut Function) {
    let (cfg, uses) = (Cfg::of(function), function.use_counts());
    let wanted_later =
        |&block: &BlockId| Some((block, tested(function, &cfg, block).filter(|value| uses[value.index()] > 1)?));
    let chosen: Vec<_> = cfg.order.iter().filter_map(wanted_later).take(MAX_VALUES).collect();
    for (block, value) in chosen {
        let users = cfg
            .order
            .iter()
            .copied()
            .filter(|&user| user != block && function.operands(user).any(|other| other == value));
        let users = users.collect();
        pass_along(function, &cfg, value, users, &|other| other == block);
        let first_is_true = matches!(function[block].exit.kind, ExitKind::Branch(Cond::Ne, _));
        for (edge, is_true) in [first_is_true, !first_is_true].into_iter().enumerate() {
            let known = function.number(is_true.into());
            function[block].exit.edges[edge].args.iter_mut().filter(|arg| **arg == value).for_each(|arg| *arg = known);
        }
    }
}

/// The parameter that an otherwise empty block branches on, if it is 0 or 1 and is known on some way in.
fn tested(function: &Function, cfg: &Cfg, id: BlockId) -> Option<Value> {
    let block = &function[id];
    let (ExitKind::Branch(Cond::Eq | Cond::Ne, Size::Byte), &[value, zero], [], &[param]) =
        (&block.exit.kind, &block.exit.args[..], &block.body[..], &block.params[..])
    else {
        return None;
    };
    let inputs = || cfg.incoming(id).iter().map(|&(from, edge)| function[from].exit.edges[edge].args[0]);
    let is_truth = |input: Value| function[input].op != Op::Undefined && function.is_boolean(input, Size::Byte);
    let is_plain =
        param == value && function[value].size == Size::Byte && function.as_number(zero, Size::Byte) == Some(0);
    (is_plain && inputs().all(is_truth) && inputs().any(|input| function.is_floating(input))).then_some(value)
}
