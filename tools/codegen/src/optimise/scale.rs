//! Fixed-point products. Scaling up a factor that does not change moves the wanted bits of the product to its upper
//! word, where `SWAP` gets them for less than a long shift.

use mega_isa::Size;

use super::demand::demanded_bits;
use crate::analysis::{Cfg, Loops};
use crate::ir::{Function, Op, Value};

/// From this count on, a shift is done as a short one the other way and a `SWAP`.
const CHEAP_COUNT: i32 = 14;

pub fn run(function: &mut Function) {
    if !function
        .blocks
        .iter()
        .flat_map(|block| &block.body)
        .any(|&value| matches!(function[value].op, Op::Muls | Op::Mulu))
    {
        return;
    }
    let cfg = Cfg::of(function);
    let (loops, homes) = (Loops::of(function, &cfg), function.homes());
    let (uses, demanded) = (function.use_counts(), demanded_bits(function, &cfg));
    function.rewrite(|b, value| {
        let (product, count) =
            b.with_number(value, Op::Lshr, Size::Long).filter(|&(_, count)| (4..CHEAP_COUNT).contains(&count))?;
        let (op, factors) = (b[product].op, b[product].args.clone());
        (matches!(op, Op::Muls | Op::Mulu) && uses[product.index()] == 1 && demanded[value.index()] <= 0xFFFF)
            .then_some(())?;
        let is_fixed = |factor: Value| {
            b.is_floating(factor)
                || loops.innermost(b.block).is_some_and(|id| !loops.contains(id, homes[factor.index()]))
        };
        let scale = |side: usize| {
            Some((side, headroom(b, factors[side], op == Op::Muls).min(16 - count))).filter(|_| is_fixed(factors[side]))
        };
        let (side, places) = [1, 0].into_iter().filter_map(scale).find(|&(_, places)| count + places >= CHEAP_COUNT)?;
        let scaled = b.immediate(Op::Shl, Size::Word, factors[side], places);
        let product = b.binary(op, Size::Long, factors[1 - side], scaled);
        Some(b.immediate(Op::Lshr, Size::Long, product, count + places))
    });
}

/// How far a word can be shifted left and keep its value's sign and all its bits.
fn headroom(function: &Function, value: Value, signed: bool) -> i32 {
    let bits = match function.as_number(value, Size::Word) {
        Some(number) if signed && number < 0 => !number as u16,
        _ => function.possible_bits(value) as u16,
    };
    bits.leading_zeros() as i32 - i32::from(signed)
}
