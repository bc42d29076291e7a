//! A shift costs two cycles a place, so long ones go the other way round or by way of `SWAP`.

use mega_isa::Size;

use crate::Goal;
use crate::ir::{Builder, Function, Op, Value, evaluate};

pub fn run(function: &mut Function, goal: Goal) {
    let uses = function.use_counts();
    function.rewrite(|b, value| combined(b, &uses, value).or_else(|| masked_first(b, &uses, value)));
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

/// A mask after a shift right, which drops just what was the low word, is a `CLR` before it.
fn masked_first(b: &mut Builder, uses: &[u32], value: Value) -> Option<Value> {
    let (shifted, mask) =
        b.with_number(value, Op::And, Size::Long).filter(|&(shifted, _)| uses[shifted.index()] == 1)?;
    let op = Some(b[shifted].op).filter(|op| matches!(op, Op::Ashr | Op::Lshr))?;
    let (source, count) = b.with_number(shifted, op, Size::Long).filter(|&(_, count)| (1..16).contains(&count))?;
    (evaluate(op, Size::Long, 0xFFFF_0000, count as u32) == Some(mask as u32)).then(|| {
        let upper = b.immediate(Op::And, Size::Long, source, -0x1_0000);
        b.immediate(op, Size::Long, upper, count)
    })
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
        (Op::Shl, Size::Long, 16) if matches!(b[source].op, Op::Zext(Size::Word) | Op::Sext(Size::Word)) => {
            let word = b[source].args[0];
            b.immediate(op, size, word, 16)
        }
        (Op::Lshr, Size::Long, 31) => rotate_and_mask(b),
        (Op::Lshr | Op::Ashr, Size::Long, 16..31) => {
            let upper = b.swap(source);
            let word = b.immediate(op, Size::Word, upper, count - 16);
            b.extend(op == Op::Ashr, Size::Word, size, word)
        }
        _ if goal == Goal::Size => return None,
        // Selection shifts a word down from the upper half instead.
        (Op::Shl, Size::Long, _) if matches!(b[source].op, Op::Sext(Size::Word) | Op::Zext(Size::Word)) => return None,
        (Op::Shl | Op::Lshr, Size::Word, 10..16)
        | (Op::Shl | Op::Lshr, Size::Byte, 7)
        | (Op::Shl | Op::Lshr, Size::Long, 14 | 15) => rotate_and_mask(b),
        _ => return None,
    })
}
