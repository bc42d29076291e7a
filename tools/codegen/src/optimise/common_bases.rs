//! Straight-line strength reduction: an address that is a constant away from an earlier one is made from that.
//!
//! So the neighbours of a cell, or the two children in a heap, are reached from one register.

use mega_isa::Size;
use rustc_hash::FxHashMap;

use crate::analysis::{Linear, Loops, Ranges, Term};
use crate::ir::{BlockId, Function, Op, Value};

/// How many earlier addresses of one shape are tried.
const MAX_TRIED: usize = 4;

/// An address less its constant: each term with the extension that it has, if any, and its factor.
type Shape = Vec<(Option<Op>, Linear, i32)>;

pub fn run(function: &mut Function) {
    let (loops, homes, is_base) = (Loops::of(function), function.homes(), function.bases());
    let cfg = crate::analysis::Cfg::of(function);
    let ranges = std::cell::LazyCell::new(|| Ranges::of(function));
    let (mut earlier, mut changes) = (FxHashMap::<Shape, Vec<(Value, i32)>>::default(), Vec::new());
    for &block in &cfg.order {
        for &address in function[block].body.iter().filter(|value| is_base[value.index()]) {
            let (sum, _) = function.without_offset(address);
            if function[sum].op != Op::Add {
                continue;
            }
            let (shape, offset) = shape(function, &|| &ranges, address, block);
            let others = earlier.entry(shape).or_default();
            let is_near = |&&(other, at): &&(Value, i32)| {
                let home = homes[other.index()];
                cfg.dominates(home, block)
                    && loops.innermost(home) == loops.innermost(block)
                    && i8::try_from(offset.wrapping_sub(at)).is_ok()
            };
            match others.iter().rev().take(MAX_TRIED).find(is_near) {
                Some(&(other, at)) => changes.push((address, other, offset.wrapping_sub(at))),
                None => others.push((address, offset)),
            }
        }
    }
    drop(ranges);
    for (address, other, distance) in changes {
        function[address].args = [other, function.number(distance)][..].into();
    }
}

fn shape<'a>(function: &Function, ranges: &dyn Fn() -> &'a Ranges, address: Value, block: BlockId) -> (Shape, i32) {
    let Linear { terms, mut offset } = Linear::of(function, address, Size::Long, &|_| true);
    let mut describe = |(term, factor): (Term, i32)| {
        if let Term::Value(value) = term
            && let (op @ (Op::Zext(from) | Op::Sext(from)), Size::Long) = (function[value].op, function[value].size)
        {
            let (source, signed) = (function[value].args[0], op == Op::Sext(from));
            let mut part = Linear::of(function, source, from, &|_| true);
            let number = from.sign_extend(part.offset as u32);
            // The number can come out of the extension if the rest does not wrap without it.
            let stays = || {
                let (low, high) = ranges().at(function, source, from, block).bounds(signed);
                let (least, most) = crate::analysis::Range::full(from).bounds(signed);
                least <= low - i64::from(number) && high - i64::from(number) <= most
            };
            if number != 0 && stays() {
                (part.offset, offset) = (0, offset.wrapping_add(number.wrapping_mul(factor)));
            }
            return (Some(op), part, factor);
        }
        (None, Linear { terms: [(term, 1)].into_iter().collect(), offset: 0 }, factor)
    };
    let mut shape: Shape = terms.into_iter().map(&mut describe).collect();
    shape.sort_by_key(|part| part.1.terms.first().copied());
    (shape, offset)
}
