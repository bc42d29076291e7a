//! Turns truth values into control flow. The 68000 has no conditional move, and its branches are cheap.

use mega_isa::{Cond, Size};

use crate::ir::{Block, BlockId, Builder, Edge, Exit, ExitKind, Function, Op, Value};

pub fn run(function: &mut Function) {
    let uses = function.use_counts();
    function.rewrite(|b, value| conditional_update(b, &uses, value));
    short_circuit(function);
    let before = function.blocks.len();
    super::selects::expand(function);
    if function.blocks.len() > before {
        short_circuit(function);
    }
}

/// `x + (c ? k : 0)` is cheaper as `c ? x + k : x`.
fn conditional_update(b: &mut Builder, uses: &[u32], value: Value) -> Option<Value> {
    let (op, size) = (b[value].op, b[value].size);
    if !matches!(op, Op::Add | Op::Sub | Op::Or | Op::Xor) {
        return None;
    }
    let only_here = |value: Value| uses.get(value.index()) == Some(&1);
    let (side, condition, amount) = [1, 0].into_iter().filter(|&side| side == 1 || op != Op::Sub).find_map(|side| {
        let operand = b[value].args[side];
        let inst = b[operand].clone();
        let is_zero = |index: usize| b.as_number(inst.args[index], size) == Some(0);
        let (condition, amount) = match inst.op {
            _ if !only_here(operand) || inst.size < size || b.is_floating(b[value].args[1 - side]) => return None,
            Op::Zext(Size::Byte) if is_test(b, inst.args[0]) => (inst.args[0], [Some(b.number(1)), None]),
            Op::Compare(..) if op == Op::Add || op == Op::Or && !is_test(b, value) => {
                (operand, [Some(b.number(1)), None])
            }
            Op::Select if is_zero(2) => (inst.args[0], [Some(inst.args[1]), None]),
            Op::Select if is_zero(1) => (inst.args[0], [None, Some(inst.args[2])]),
            _ => return None,
        };
        Some((side, condition, amount))
    })?;
    let base = b[value].args[1 - side];
    let [yes, no] = amount.map(|amount| amount.map_or(base, |amount| b.binary(op, size, base, amount)));
    Some(b.select(size, condition, yes, no))
}

/// Whether a byte is a comparison, or the `&` or `|` of two.
fn is_test(function: &Function, value: Value) -> bool {
    let is_comparison = |&value: &Value| matches!(function[value].op, Op::Compare(..));
    is_comparison(&value)
        || matches!(function[value].op, Op::And | Op::Or) && function[value].args.iter().all(is_comparison)
}

pub fn test(function: &mut Function, condition: Value, edges: [Edge; 2]) -> Exit {
    Exit::branch(Cond::Ne, Size::Byte, [condition, function.number(0)], edges)
}

/// Branches on the parts of a condition instead of computing it.
pub fn short_circuit(function: &mut Function) {
    let uses = function.use_counts();
    let mut next = 0;
    while next < function.blocks.len() {
        let block = BlockId(next as u32);
        let origin = function[block].exit.origin;
        match split_test(function, &uses, block) {
            Some(exit) => function[block].exit = Exit { origin, ..exit },
            None => next += 1,
        }
    }
}

fn split_test(function: &mut Function, uses: &[u32], block: BlockId) -> Option<Exit> {
    let exit = &function[block].exit;
    let ExitKind::Branch(cond @ (Cond::Eq | Cond::Ne), size) = exit.kind else { return None };
    let tested = exit.args[0];
    function.as_number(exit.args[1], size).filter(|&number| number == 0 && function[tested].size >= size)?;
    let (inst, first) = (function[tested].clone(), usize::from(cond == Cond::Eq));
    let [yes, no] = [first, 1 - first].map(|number| exit.edges[number].clone());
    let is_logic = inst.args.iter().all(|&arg| !function.is_floating(arg) && function.is_boolean(arg, size));
    let is_cheap =
        inst.args.iter().any(|&arg| matches!(function[arg].op, Op::Compare(..) | Op::Select | Op::And | Op::Or));
    let zero = function.number(0);
    let then_test = |function: &mut Function, value| {
        let origin = function[block].exit.origin;
        let exit = Exit { origin, ..Exit::branch(Cond::Ne, size, [value, zero], [yes.clone(), no.clone()]) };
        Edge::new(function.add_block(Block { exit, ..Block::default() }), Vec::new())
    };
    let edges = match (inst.op, &inst.args[..]) {
        (Op::Compare(cond, size), &[left, right]) => return Some(Exit::branch(cond, size, [left, right], [yes, no])),
        _ if uses.get(tested.index()) != Some(&1) => return None,
        (Op::Xor, &[value, one]) if function.as_number(one, size) == Some(1) && function.is_boolean(value, size) => {
            return Some(Exit::branch(Cond::Eq, size, [value, zero], [yes, no]));
        }
        (Op::And, &[_, second]) if is_logic && is_cheap => [then_test(function, second), no.clone()],
        (Op::Or, &[_, second]) if is_logic && is_cheap => [yes.clone(), then_test(function, second)],
        (Op::Select, &[_, a, b]) => [a, b].map(|value| then_test(function, value)),
        _ => return None,
    };
    Some(test(function, inst.args[0], edges))
}
