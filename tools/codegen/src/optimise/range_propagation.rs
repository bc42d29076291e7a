//! Removes the tests, masks and extensions that the ranges of values make needless.

use mega_isa::{Cond, Size};

use super::threading;
use crate::Goal;
use crate::analysis::{Linear, Ranges, Term};
use crate::ir::{BlockId, Builder, Exit, ExitKind, Function, Helper, Op, Value};

/// Given a goal, it also threads jumps, which takes the same ranges.
pub fn run(function: &mut Function, threads_for: Option<Goal>) {
    let ranges = Ranges::of(function);
    let outcome = |block: BlockId| match function[block].exit {
        Exit { kind: ExitKind::Branch(cond, size), ref args, .. } => {
            Some((block, ranges.decide(function, cond, size, [args[0], args[1]], block)?))
        }
        _ => None,
    };
    let outcomes: Vec<_> = function.block_ids().filter_map(outcome).collect();
    let mut threads = threads_for.map(|goal| threading::choose(function, &ranges, goal)).unwrap_or_default();
    threads.retain(|thread| outcomes.iter().all(|outcome| outcome.0 != thread.0));
    function.block_ids().for_each(|block| _ = plainer_equality(function, &ranges, block));
    function.rewrite(|b, value| needless(b, &ranges, value));
    threading::apply(function, &ranges, &threads);
    outcomes.into_iter().for_each(|(block, holds)| function[block].exit.settle(usize::from(!holds)));
}

/// `start + 4 * length == start`, with which a loop over a slice begins, is a test of the length.
fn plainer_equality(function: &mut Function, ranges: &Ranges, block: BlockId) -> Option<()> {
    let Exit { kind: ExitKind::Branch(Cond::Eq | Cond::Ne, Size::Long), ref args, .. } = function[block].exit else {
        return None;
    };
    let [mut difference, right] = [0, 1].map(|side| Linear::of(function, args[side], Size::Long, &|_| true));
    right.terms.iter().find(|term| difference.terms.contains(term))?;
    difference.add(&right, -1);
    let [(Term::Value(value), factor)] = difference.terms[..] else { return None };
    let (low, high) = ranges.at(function, value, Size::Long, block).bounds(true);
    let zero_at = -i64::from(difference.divided(factor)?.offset);
    // No other value may make the difference wrap to zero.
    ((high - zero_at).abs().max((low - zero_at).abs()) * i64::from(factor).abs() < 1 << 32).then_some(())?;
    function[block].exit.args = [value, function.number(zero_at as i32)][..].into();
    Some(())
}

/// A comparison that each way into its block settles is what that way passes.
fn settled_on_entry(b: &mut Builder, ranges: &Ranges, test: (Cond, Size), operands: [Value; 2]) -> Option<Value> {
    let block = b.block;
    let outcomes: Option<Vec<bool>> = threading::outcomes(b, ranges, block, test, operands)?.into_iter().collect();
    for (&(from, edge), holds) in ranges.cfg.incoming(block).iter().zip(outcomes?) {
        let truth = b.number(holds.into());
        b[from].exit.edges[edge].args.push(truth);
    }
    Some(b.add_param(block, Size::Byte))
}

fn needless(b: &mut Builder, ranges: &Ranges, value: Value) -> Option<Value> {
    let (op, size, args) = (b[value].op, b[value].size, b[value].args.clone());
    let range = |b: &Builder, value| ranges.at(b, value, size, b.block);
    if let Some(number) = range(b, value).as_number().filter(|_| op.is_pure()) {
        return Some(b.number(number));
    }
    match (op, &args[..]) {
        (Op::Compare(cond, size), &[left, right]) => {
            let outcome = ranges.decide(b, cond, size, [left, right], b.block).map(|holds| b.number(holds.into()));
            outcome.or_else(|| settled_on_entry(b, ranges, (cond, size), [left, right]))
        }
        (Op::And, &[source, mask]) => {
            let (mask, source_range) = (b.as_number(mask, size)? as u32, range(b, source));
            let (low, high) = source_range.bounds(false);
            let [lost, last_lost] = [low, high].map(|end| end as u32 & !mask);
            // LLVM counts the elements between two pointers by adding a number that the mask takes away again.
            let is_offset = mask.wrapping_add(1).is_power_of_two() && b.with_number(source, Op::Add, size).is_some();
            match source_range.possible_bits() & !mask {
                0 => Some(source),
                _ => (is_offset && lost == last_lost)
                    .then(|| b.immediate(Op::Add, size, source, lost.wrapping_neg() as i32)),
            }
        }
        // An addition can be quick, be made in an address register, or be part of an address.
        (Op::Or, &[source, bits]) if b.as_number(bits, size).is_some_and(|bits| (1..=8).contains(&bits)) => {
            (b.possible_bits(source) & b.possible_bits(bits) == 0).then(|| b.binary(Op::Add, size, source, bits))
        }
        // The number of elements between two pointers, where one was made from the other.
        (Op::UDiv, &[dividend, divisor]) => {
            let divisor = b.as_number(divisor, size).filter(|&it| it > 0)?;
            let quotient = Linear::of(b, dividend, size, &|_| true).divided(divisor)?;
            let most = ranges.of_sum(b, &quotient, size, b.block)?.bounds(false).1;
            (most * i64::from(divisor) <= size.mask().into()).then(|| quotient.emit(b, size))
        }
        (Op::URem, &[dividend, divisor]) => {
            (range(b, dividend).bounds(false).1 < range(b, divisor).bounds(false).0).then_some(dividend)
        }
        (Op::Ashr, &[source, count]) if range(b, source).bounds(true).0 >= 0 => {
            Some(b.binary(Op::Lshr, size, source, count))
        }
        (Op::Zext(_) | Op::Sext(_), _) => needless_extension(b, ranges, value),
        (Op::Result(half), &[product]) if b[product].op == Op::Helper(Helper::UMul64) => {
            let factors = b[product].args.clone();
            let [x, y] = [0, 1].map(|side| range(b, factors[side]).bounds(false).1 as u64);
            (x * y <= u32::MAX.into())
                .then(|| if half == 0 { b.number(0) } else { b.emit(Op::Mul, Size::Long, &factors) })
        }
        _ => None,
    }
}

fn needless_extension(b: &Builder, ranges: &Ranges, value: Value) -> Option<Value> {
    let inst = &b[value];
    let (Op::Zext(from) | Op::Sext(from)) = inst.op else { return None };
    ranges.at(b, inst.args[0], inst.size, b.block).fits(from, matches!(inst.op, Op::Sext(_))).then_some(inst.args[0])
}

/// A mask of a word clears the upper byte too, and so extends a byte for nothing.
fn wider_mask(b: &mut Builder, uses: &[u32], value: Value) -> Option<Value> {
    let (op @ (Op::Zext(Size::Byte) | Op::Sext(Size::Byte)), Size::Word, &[masked]) =
        (b[value].op, b[value].size, &b[value].args[..])
    else {
        return None;
    };
    let (source, mask) = b.with_number(masked, Op::And, Size::Byte).filter(|_| uses[masked.index()] == 1)?;
    (mask >= 0 || op == Op::Zext(Size::Byte)).then(|| {
        let mask = b.number(mask & 0xFF);
        b.push(Op::And, Size::Word, &[source, mask])
    })
}

/// Once narrowing is done: drops extensions of values that stayed wide, and prefers `EXT` where the sign is clear.
pub fn extensions(function: &mut Function) {
    let (ranges, uses) = (Ranges::of(function), function.use_counts());
    function.rewrite(|b, value| {
        needless_extension(b, &ranges, value).or_else(|| wider_mask(b, &uses, value)).or_else(|| {
            let (Op::Zext(from), size, source) = (b[value].op, b[value].size, *b[value].args.first()?) else {
                return None;
            };
            let is_one_step = from.bytes() * 2 == size.bytes();
            (is_one_step && ranges.at(b, source, from, b.block).bounds(true).0 >= 0)
                .then(|| b.push(Op::Sext(from), size, &[source]))
        })
    });
}
