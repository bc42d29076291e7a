//! Chooses how to multiply: with shifts and additions, with the 16-bit multiplier, or in a helper.

use mega_isa::{Cond, Size};

use crate::Goal;
use crate::ir::{Builder, Function, Helper, Op, Value};

/// One step of multiplying `x` by a constant, applied to the product so far, `p`.
#[derive(Clone, Copy, Debug)]
enum Step {
    Negate,
    Shift(u32),
    /// `p + x` or `p - x`.
    Operand(Op),
    /// `(p << n) + p` or `(p << n) - p`.
    Factor(u32, Op),
}

pub fn run(function: &mut Function, goal: Goal) {
    let uses_high_half: Vec<Value> = (function.blocks.iter().flat_map(|block| &block.body))
        .filter(|&&value| {
            function[value].op == Op::Result(0) && function[function[value].args[0]].op == Op::Helper(Helper::UMul64)
        })
        .map(|&value| function[value].args[0])
        .collect();
    function.rewrite(|b, value| {
        let (op, size, args) = (b[value].op, b[value].size, b[value].args.clone());
        match (op, &args[..]) {
            (Op::Mul | Op::Mulu | Op::Muls, &[left, right]) => product(b, op, size, left, right, goal),
            (Op::Result(1), &[both]) if b[both].op == Op::Helper(Helper::UMul64) && !uses_high_half.contains(&both) => {
                product(b, Op::Mul, size, b[both].args[0], b[both].args[1], goal)
            }
            _ => None,
        }
    });
}

fn product(b: &mut Builder, op: Op, size: Size, left: Value, right: Value, goal: Goal) -> Option<Value> {
    let is_long = op == Op::Mul && size == Size::Long;
    let factor = b
        .as_number(right, if op == Op::Mul { size } else { Size::Word })
        .map(|factor| if op == Op::Mulu { factor & 0xFFFF } else { factor });
    let budget = |factor: i32| match goal {
        Goal::Speed if is_long => 130 + 2 * factor.count_ones(),
        Goal::Speed => {
            42 + 2 * (factor as u16).count_ones().min((factor as u16 ^ (factor as u16) << 1).count_ones())
                - if op == Op::Mul { 0 } else { 6 }
        }
        Goal::Size => {
            if is_long {
                44
            } else {
                12
            }
        }
    };
    let cheapest = |factor: i32| {
        // An addition that follows takes a last negation for nothing.
        let room = budget(factor).saturating_sub(2 * size.bytes().max(2));
        let negated = (factor < -1).then(|| plan(-i64::from(factor), size, room)).flatten();
        let negated =
            negated.map(|(cycles, steps)| (cycles + budget(factor) - room, [steps, vec![Step::Negate]].concat()));
        negated.into_iter().chain(plan(factor.into(), size, budget(factor))).min_by_key(|plan| plan.0)
    };
    if let Some((_, steps)) = factor.and_then(cheapest) {
        let operand = if op == Op::Mul { left } else { b.extend(op == Op::Muls, Size::Word, size, left) };
        return Some(steps.iter().fold(operand, |product, &step| apply(b, size, step, product, operand)));
    }
    match goal {
        _ if !is_long => None,
        Goal::Size => Some(b.helper(Helper::Mul32, &[left, right], 0)),
        Goal::Speed if factor.is_some() => Some(from_words(b, left, right)),
        Goal::Speed if b[right].op == Op::Sext(Size::Word) && !b.is_floating(left) => {
            Some(by_signed_word(b, left, right))
        }
        Goal::Speed => Some(small_or_whole(b, left, right)),
    }
}

fn apply(b: &mut Builder, size: Size, step: Step, product: Value, operand: Value) -> Value {
    match step {
        Step::Negate => b.negate(size, product),
        Step::Shift(count) => b.immediate(Op::Shl, size, product, count as i32),
        Step::Operand(op) => b.binary(op, size, product, operand),
        Step::Factor(count, op) => {
            let shifted = b.immediate(Op::Shl, size, product, count as i32);
            b.binary(op, size, shifted, product)
        }
    }
}

/// Most longs that are multiplied are indices and lengths, and a test for that costs far less than one `MULU`.
fn small_or_whole(b: &mut Builder, left: Value, right: Value) -> Value {
    let (whole, zero) = (from_words(b, left, right), b.number(0));
    if [left, right].iter().any(|&factor| b.possible_bits(factor) & 0xFFFF == 0 || b.is_floating(factor)) {
        return whole;
    }
    let wide = [left, right].map(|factor| if b.possible_bits(factor) > 0xFFFF { factor } else { zero });
    let either = b.binary(Op::Or, Size::Long, wide[0], wide[1]);
    let upper = b.swap(either);
    let are_small = b.compare(Cond::Eq, Size::Word, upper, zero);
    let small = b.binary(Op::Mulu, Size::Long, left, right);
    b.select(Size::Long, are_small, small, whole)
}

/// A long is its low word with a sign, plus an upper word that is often zero.
fn by_signed_word(b: &mut Builder, long: Value, word: Value) -> Value {
    let (low, rounded) = (b.binary(Op::Muls, Size::Long, long, word), b.immediate(Op::Add, Size::Long, long, 0x8000));
    let (upper, zero) = (b.swap(rounded), b.number(0));
    let cross = b.binary(Op::Mul, Size::Word, upper, word);
    let raised = b.immediate(Op::Shl, Size::Long, cross, 16);
    let (whole, is_small) = (b.binary(Op::Add, Size::Long, low, raised), b.compare(Cond::Eq, Size::Word, upper, zero));
    b.select(Size::Long, is_small, low, whole)
}

/// A 32-bit product from the products of words. The upper words' own product lies wholly above it.
fn from_words(b: &mut Builder, left: Value, right: Value) -> Value {
    let has_low_word = |b: &Builder, factor| b.possible_bits(factor) & 0xFFFF != 0;
    let mut cross = b.number(0);
    for (whole, other) in [(left, right), (right, left)] {
        if b.possible_bits(whole) > 0xFFFF && has_low_word(b, other) {
            let upper = b.swap(whole);
            let term = b.binary(Op::Mul, Size::Word, other, upper);
            cross = b.binary(Op::Add, Size::Word, cross, term);
        }
    }
    let raised = b.immediate(Op::Shl, Size::Long, cross, 16);
    if !has_low_word(b, left) || !has_low_word(b, right) {
        return raised;
    }
    let low = b.binary(Op::Mulu, Size::Long, left, right);
    b.binary(Op::Add, Size::Long, low, raised)
}

fn shift_cycles(size: Size, count: u32) -> u32 {
    match (size, count) {
        (Size::Long, 16..) => 8 + shift_cycles(Size::Word, count - 16),
        (Size::Long, 1) => 8,
        (Size::Long, _) => 8 + 2 * count + if count > 8 { 4 } else { 0 },
        (_, ..=2) => 4 * count,
        _ => 6 + 2 * count.min(20 - count.min(16)),
    }
}

/// The cheapest steps that multiply by `factor` in fewer than `budget` cycles, and their cycles.
fn plan(factor: i64, size: Size, mut budget: u32) -> Option<(u32, Vec<Step>)> {
    let add = if size == Size::Long { 8 } else { 4 };
    let mut moves = Vec::new();
    match factor {
        0 => return None,
        1 => return Some((0, Vec::new())),
        -1 => moves.push((Step::Negate, 1, add)),
        _ if factor % 2 == 0 => {
            let count = factor.trailing_zeros();
            moves.push((Step::Shift(count), factor >> count, shift_cycles(size, count)));
        }
        _ => {
            // The one copy of the operand is charged a little at each use.
            moves
                .extend([(Step::Operand(Op::Add), factor - 1, add + 2), (Step::Operand(Op::Sub), factor + 1, add + 2)]);
            for (count, (op, sign)) in (2..=factor.unsigned_abs().ilog2() + 1)
                .flat_map(|count| [(count, (Op::Add, 1)), (count, (Op::Sub, -1))])
                .chain([(1, (Op::Add, 1))])
            {
                let part = (1 << count) + sign;
                if factor % part == 0 && factor != part {
                    moves.push((Step::Factor(count, op), factor / part, 4 + shift_cycles(size, count) + add));
                }
            }
        }
    }
    let mut best = None;
    for (step, rest, cycles) in moves {
        if let Some((earlier, mut steps)) = budget.checked_sub(cycles + 1).and_then(|left| plan(rest, size, left + 1)) {
            steps.push(step);
            budget = earlier + cycles;
            best = Some((budget, steps));
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_plan_for_a_word_gives_its_factor() {
        let mut planned = 0;
        for factor in i16::MIN..=i16::MAX {
            let Some((_, steps)) = plan(factor.into(), Size::Word, 50) else { continue };
            let sign = |op| if op == Op::Add { 1 } else { -1 };
            let product = steps.iter().fold(1i64, |product, &step| match step {
                Step::Negate => -product,
                Step::Shift(count) => product << count,
                Step::Operand(op) => product + sign(op),
                Step::Factor(count, op) => (product << count) + sign(op) * product,
            });
            assert_eq!(product, factor.into(), "{steps:?}");
            planned += 1;
        }
        assert!(planned > 500);
    }
}
