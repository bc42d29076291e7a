//! Fixed-point products. Scaling up a factor that is fixed or shared moves the wanted bits of the product to its upper
//! word, where `SWAP` gets them for less than a long shift.

use mega_isa::Size;
use rustc_hash::FxHashMap;

use super::demanded_bits::demanded_bits;
use crate::analysis::{Loops, Range, Ranges};
use crate::ir::{Function, Op, Value};

pub fn run(function: &mut Function) {
    let values = || function.blocks.iter().flat_map(|block| &block.body).copied();
    if !values().any(|value| shifted_product(function, value).is_some()) {
        return;
    }
    let ranges = Ranges::of(function);
    let (loops, homes) = (Loops::of(function), function.homes());
    let (uses, demanded) = (function.use_counts(), demanded_bits(function, &ranges.cfg));
    let mut sharers: FxHashMap<_, i32> = FxHashMap::default();
    for (product, _) in values().filter_map(|value| shifted_product(function, value)) {
        function[product]
            .args
            .iter()
            .for_each(|&factor| *sharers.entry((factor, homes[product.index()])).or_default() += 1);
    }
    function.rewrite(|b, value| {
        let (product, count) = shifted_product(b, value)?;
        (uses[product.index()] == 1 && demanded[value.index()] <= 0xFFFF).then_some(())?;
        let (op, factors) = (b[product].op, b[product].args.clone());
        let offer = |side: usize| {
            let factor = factors[side];
            let places = headroom(ranges.at(b, factor, Size::Word, b.block), op == Op::Muls).min(16 - count);
            let is_fixed = b.is_floating(factor)
                || loops.innermost(b.block).is_some_and(|id| !loops.contains(id, homes[factor.index()]));
            let price = if is_fixed { 0 } else { (10 + 2 * places) / sharers[&(factor, homes[product.index()])] };
            (shift_cycles(count) - shift_cycles(count + places) - price, side, places)
        };
        let (_, side, places) = Some(offer(0).max(offer(1))).filter(|best| best.0 > 0)?;
        let scaled = b.immediate(Op::Shl, Size::Word, factors[side], places);
        let product = b.binary(op, Size::Long, factors[1 - side], scaled);
        Some(b.immediate(Op::Lshr, Size::Long, product, count + places))
    });
}

/// The product of words that a value is shifted down from, and by how much.
fn shifted_product(function: &Function, value: Value) -> Option<(Value, i32)> {
    let is_wanted = |&(product, count): &(Value, i32)| {
        matches!(function[product].op, Op::Muls | Op::Mulu) && (4..16).contains(&count)
    };
    function.with_number(value, Op::Lshr, Size::Long).filter(is_wanted)
}

/// What it costs to get the word that lies this far up a long. Far shifts go the other way, and then swap.
fn shift_cycles(count: i32) -> i32 {
    match count {
        16.. => 4,
        15 => 12,
        11.. => 12 + 2 * (16 - count),
        _ => 8 + 2 * count,
    }
}

/// How far a word can be shifted left and keep its value's sign and all its bits.
fn headroom(range: Range, signed: bool) -> i32 {
    let (low, high) = range.bounds(signed);
    (high.max(!low) as u16).leading_zeros() as i32 - i32::from(signed)
}
