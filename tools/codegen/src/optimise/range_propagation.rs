//! Removes the tests, masks and extensions that the ranges of values make needless.

use mega_isa::Size;

use crate::analysis::Ranges;
use crate::ir::{BlockId, Builder, Exit, ExitKind, Function, Helper, Op, Value};

pub fn run(function: &mut Function) {
    let ranges = Ranges::of(function);
    let outcome = |block: BlockId| match function[block].exit {
        Exit { kind: ExitKind::Branch(cond, size), ref args, .. } => {
            Some((block, ranges.decide(function, cond, size, [args[0], args[1]], block)?))
        }
        _ => None,
    };
    let outcomes: Vec<_> = function.block_ids().filter_map(outcome).collect();
    function.rewrite(|b, value| needless(b, &ranges, value));
    for (block, holds) in outcomes {
        function[block].exit = Exit::jump(function[block].exit.edges.swap_remove(usize::from(!holds)));
    }
}

fn needless(b: &mut Builder, ranges: &Ranges, value: Value) -> Option<Value> {
    let (op, size, args) = (b[value].op, b[value].size, b[value].args.clone());
    let range = |b: &Builder, value| ranges.at(b, value, size, b.block);
    if let Some(number) = range(b, value).as_number().filter(|_| op.is_pure()) {
        return Some(b.number(number));
    }
    match (op, &args[..]) {
        (Op::Compare(cond, size), &[left, right]) => {
            ranges.decide(b, cond, size, [left, right], b.block).map(|holds| b.number(holds.into()))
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
