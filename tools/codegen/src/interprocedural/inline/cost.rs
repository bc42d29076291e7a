//! Estimates a function's cycles and bytes, and what constant arguments would save of them.

use mega_isa::Size;
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Frequencies, Loops};
use crate::ir::{BlockId, ExitKind, Function, Op, Value, evaluate, holds};

/// The number that a call passes in each register, if it passes one.
pub type Known = Vec<Option<i32>>;

/// `BSR` and `RTS`, and a register that is saved because of them.
const CALL_CYCLES: f32 = 34.0 + 24.0;
const BRANCH_CYCLES: f32 = 16.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub cycles: f32,
    pub bytes: f32,
    /// The cycles that the constants spare.
    pub saved: f32,
}

pub fn known_arguments(function: &Function, call: Value) -> Known {
    let inst = &function[call];
    let number = |(index, &arg)| function.as_number(arg, function.operand_size(inst.op, inst.size, index));
    inst.args.iter().enumerate().map(number).collect()
}

/// The cycles of an instruction, its cycles if an operand is constant, and its bytes.
fn price(op: Op, size: Size) -> (f32, f32, f32) {
    let is_long = size == Size::Long;
    match op {
        Op::Result(_) => (0.0, 0.0, 0.0),
        Op::Load(_) | Op::Store(_) => (13.0, 13.0, 4.0),
        Op::Mul if is_long => (150.0, 60.0, 20.0),
        Op::Mul | Op::Mulu | Op::Muls => (60.0, 30.0, 2.0),
        Op::UDiv | Op::SDiv | Op::URem | Op::SRem => (if is_long { 250.0 } else { 150.0 }, 90.0, 8.0),
        Op::Shl | Op::Lshr | Op::Ashr | Op::Rotl => (18.0, 14.0, 2.0),
        Op::Call(_) | Op::Helper(_) => (100.0, 100.0, 10.0),
        // Most are part of an access, or go with narrowing.
        Op::Zext(_) | Op::Sext(_) => (3.0, 3.0, 1.0),
        Op::Add if is_long => (3.0, 2.0, 1.0),
        _ => (6.0, 5.0, 3.0),
    }
}

impl Cost {
    /// What making a call costs, apart from the callee's body.
    pub fn of_call(function: &Function, call: Value) -> Self {
        let moves = function[call].args.len() as f32;
        Self { cycles: CALL_CYCLES + 4.0 * moves, bytes: 4.0 + 2.0 * moves, saved: 0.0 }
    }

    /// Follows the constants through the blocks, leaving out those that they rule out.
    pub fn of(function: &Function, known: &Known) -> Self {
        let cfg = Cfg::of(function);
        let frequencies = Frequencies::of(function, &cfg, &Loops::of(function));
        let params = function[BlockId::ENTRY].params.iter().zip(known);
        let mut numbers: FxHashMap<Value, u32> =
            params.filter_map(|(&it, &number)| Some((it, number? as u32))).collect();
        let (mut cost, mut is_live) = (Self::default(), vec![false; function.blocks.len()]);
        is_live[0] = true;
        for &block in &cfg.order {
            if !is_live[block.index()] {
                continue;
            }
            let runs = frequencies.block(block);
            let mut add = |(whole, left, bytes): (f32, f32, f32)| {
                cost = Self {
                    cycles: cost.cycles + runs * left,
                    bytes: cost.bytes + bytes,
                    saved: cost.saved + runs * (whole - left),
                };
            };
            let both = |numbers: &FxHashMap<Value, u32>, args: &[Value]| {
                let number =
                    |it: &Value| numbers.get(it).copied().or(function.as_number(*it, Size::Long).map(|it| it as u32));
                number(args.first()?).zip(number(args.last()?))
            };
            for &value in &function[block].body {
                let inst = &function[value];
                let (whole, eased, bytes) = price(inst.op, inst.size);
                let is_eased = |args: &[Value]| inst.op.is_commutative() && numbers.contains_key(&args[0]);
                match both(&numbers, &inst.args).and_then(|(left, right)| evaluate(inst.op, inst.size, left, right)) {
                    Some(number) => _ = (add((whole, 0.0, 0.0)), numbers.insert(value, number)),
                    None if inst.args.last().is_some_and(|it| numbers.contains_key(it) || is_eased(&inst.args)) => {
                        add((whole, eased, bytes))
                    }
                    None => add((whole, whole, bytes)),
                }
            }
            let exit = &function[block].exit;
            let taken = both(&numbers, &exit.args).and_then(|(left, right)| match &exit.kind {
                &ExitKind::Branch(cond, size) => Some(usize::from(!holds(cond, size, left, right))),
                ExitKind::Table(entries) => entries.get(left as usize & 0xFFFF).copied(),
                _ => None,
            });
            match (exit.edges.len(), taken) {
                (0 | 1, _) => add((0.0, 0.0, 1.0)),
                (_, Some(_)) => add((BRANCH_CYCLES, 0.0, 0.0)),
                (edges, None) => add((BRANCH_CYCLES, BRANCH_CYCLES, 2.0 + 2.0 * edges as f32)),
            }
            for (number, edge) in exit.edges.iter().enumerate() {
                is_live[edge.target.index()] |= taken.is_none_or(|taken| taken == number);
            }
        }
        cost
    }
}
