//! A shift costs two cycles a place, so long ones go the other way round or by way of `SWAP`.

use mega_isa::Size;

use crate::Goal;
use crate::ir::{Builder, Function, Op, Value};

pub fn run(function: &mut Function, goal: Goal) {
    let uses = function.use_counts();
    function.rewrite(|b, value| combined(b, &uses, value));
    function.rewrite(|b, value| shorter(b, value, goal));
}

/// A shift right, perhaps a mask, and a shift left are one shift and a mask.
fn combined(b: &mut Builder, uses: &[u32], value: Value) -> Option<Value> {
    let size = b[value].size;
    let (masked, left) = b.with_number(value, Op::Shl, size)?;
    let (shifted, mask) = b.with_number(masked, Op::And, size).unwrap_or((masked, -1));
    let (source, right) = b.with_number(shifted, Op::Lshr, size).filter(|_| b[shifted].size == size)?;
    let bits = size.bits() as i32;
    if uses[masked.index()] > 1
        || uses[shifted.index()] > 1
        || !(1..bits).contains(&left)
        || !(1..bits).contains(&right)
    {
        return None;
    }
    let moved = b.immediate(if left > right { Op::Shl } else { Op::Lshr }, size, source, (left - right).abs());
    Some(b.immediate(Op::And, size, moved, ((size.mask() >> right & mask as u32) << left) as i32))
}

fn shorter(b: &mut Builder, value: Value, goal: Goal) -> Option<Value> {
    let (op, size) = (b[value].op, b[value].size);
    if !matches!(op, Op::Shl | Op::Lshr | Op::Ashr) {
        return None;
    }
    let (source, count) = (b[value].args[0], b.as_number(b[value].args[1], Size::Byte)?);
    let bits = size.bits() as i32;
    let rotate_and_mask = |b: &mut Builder| {
        let (left, mask) =
            if op == Op::Shl { (count, size.mask() << count) } else { (bits - count, size.mask() >> count) };
        let rotated = b.immediate(Op::Rotl, size, source, left);
        b.immediate(Op::And, size, rotated, mask as i32)
    };
    Some(match (op, size, count) {
        (Op::Shl, Size::Long, 17..32) => {
            let word = b.immediate(op, Size::Word, source, count - 16);
            b.immediate(op, size, word, 16)
        }
        (Op::Lshr, Size::Long, 31) => rotate_and_mask(b),
        (Op::Lshr | Op::Ashr, Size::Long, 16..31) => {
            let upper = b.swap(source);
            let word = b.immediate(op, Size::Word, upper, count - 16);
            b.extend(op == Op::Ashr, Size::Word, size, word)
        }
        _ if goal == Goal::Size => return None,
        (Op::Shl, Size::Long, 10..=15) if b[source].op == Op::Sext(Size::Word) && b[source].size == size => {
            let (word, sixteen) = (b[source].args[0], b.number(16));
            let high = b.push(op, size, &[word, sixteen]);
            let back = b.number(16 - count);
            b.push(Op::Ashr, size, &[high, back])
        }
        (Op::Shl | Op::Lshr, Size::Word, 10..16)
        | (Op::Shl | Op::Lshr, Size::Byte, 7)
        | (Op::Shl | Op::Lshr, Size::Long, 14 | 15) => rotate_and_mask(b),
        _ => return None,
    })
}
