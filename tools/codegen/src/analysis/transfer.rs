//! The range of an operation's result, given the ranges of its operands.

use mega_isa::Size;

use super::Range;
use crate::ir::Op;

/// For an operation of one operand, `b` is ignored.
pub fn result_range(op: Op, size: Size, a: Range, b: Range) -> Range {
    let between = |low, high| Range::between(size, low, high);
    let ((low, high), (other_low, other_high)) = (a.bounds(false), b.bounds(false));
    let (least_count, most_count) = if other_high < 64 { (other_low.min(32), other_high.min(32)) } else { (0, 32) };
    let (signed_low, signed_high) = a.bounds(true);
    match op {
        Op::Add => a.plus(b),
        Op::Sub => a.plus(b.negated()),
        Op::Mul => product(size, a, b.bounds(true), true).smaller(product(size, a, b.bounds(false), false)),
        Op::Mulu | Op::Muls => product(size, a, b.bounds(op == Op::Muls), op == Op::Muls),
        Op::Shl => {
            let factors = (1 << least_count, 1 << most_count);
            product(size, a, factors, true).smaller(product(size, a, factors, false))
        }
        Op::Lshr => between(low >> most_count, high >> least_count),
        Op::Ashr => between(
            (signed_low >> least_count).min(signed_low >> most_count),
            (signed_high >> least_count).max(signed_high >> most_count),
        ),
        Op::And => between(0, high.min(other_high)).smaller(same_width(a, b)),
        Op::Xor if b.as_number() == Some(-1) => a.negated().shifted(-1),
        Op::Or | Op::Xor => {
            let least = if op == Op::Or { low.max(other_low) } else { 0 };
            let most = (high + other_high).min((a.possible_bits() | b.possible_bits()).into());
            between(least, most).smaller(same_width(a, b))
        }
        Op::UDiv => between(low / other_high.max(1), high / other_low.max(1)),
        Op::URem => between(0, high.min((other_high - 1).max(0))),
        Op::SDiv => match b.bounds(true) {
            (least @ 1.., most) => {
                between((signed_low / least).min(signed_low / most), (signed_high / least).max(signed_high / most))
            }
            _ => between(-magnitude(a), magnitude(a)),
        },
        Op::SRem => {
            let most = (magnitude(b) - 1).max(0);
            between(signed_low.clamp(-most, 0), signed_high.clamp(0, most))
        }
        Op::Zext(_) | Op::Sext(_) => a.extended(size, matches!(op, Op::Sext(_))),
        Op::Compare(..) => between(0, 1),
        _ => Range::full(size),
    }
}

fn magnitude(range: Range) -> i64 {
    let (low, high) = range.bounds(true);
    high.max(-low)
}

fn product(size: Size, range: Range, (least, most): (i64, i64), signed: bool) -> Range {
    let (low, high) = range.bounds(signed);
    let corners = [(low, least), (low, most), (high, least), (high, most)].map(|(x, y)| x.checked_mul(y));
    match (corners.iter().min(), corners.iter().max()) {
        (Some(&Some(low)), Some(&Some(high))) => Range::between(size, low, high),
        _ => Range::full(size),
    }
}

/// Bitwise operations keep the sign bits that both operands repeat.
fn same_width(a: Range, b: Range) -> Range {
    let limit = (magnitude(a).max(magnitude(b)) as u64 + 1).next_power_of_two() as i64;
    Range::between(a.size, -limit, limit - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::evaluate;

    #[test]
    fn every_result_lies_in_its_range() {
        use Op::*;
        let ranges: Vec<_> = [(0, 0), (1, 3), (0, 9), (-1, -1), (-5, 4), (120, 135), (-128, -126), (60, 66), (17, 40)]
            .map(|(low, high)| Range::between(Size::Byte, low, high))
            .into();
        for op in [Add, Sub, Mul, And, Or, Xor, Shl, Lshr, Ashr, UDiv, URem, SDiv, SRem] {
            for (a, b) in ranges.iter().flat_map(|&a| ranges.iter().map(move |&b| (a, b))) {
                let range = result_range(op, Size::Byte, a, b);
                for (x, y) in (0..=a.span).flat_map(|x| (0..=b.span).map(move |y| (a.low + x, b.low + y))) {
                    let Some(result) = evaluate(op, Size::Byte, x, y) else { continue };
                    assert!(range.position(result) <= range.span.into(), "{op:?} {x} {y}: {range:?}");
                }
            }
        }
    }
}
