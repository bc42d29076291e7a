//! Loads the top of a value by itself, where it would be shifted down: `x >> 8` is 22 cycles, and a byte in memory 12.

use mega_isa::Size;

use crate::ir::{Function, Op};

pub fn run(function: &mut Function) {
    let uses = function.use_counts();
    for shift in function.blocks.iter().flat_map(|block| block.body.clone()).collect::<Vec<_>>() {
        let (op @ (Op::Lshr | Op::Ashr), size) = (function[shift].op, function[shift].size) else { continue };
        let (load, part) = match (size, function.with_number(shift, op, size)) {
            (Size::Word, Some((load, 8))) | (Size::Long, Some((load, 24))) => (load, Size::Byte),
            (Size::Long, Some((load, 16))) => (load, Size::Word),
            _ => continue,
        };
        let is_plain =
            matches!(function[load].op, Op::Load(access) if access.is_plain()) && function[load].size == size;
        // What is promised of the whole would be lost.
        if is_plain && uses[load.index()] == 1 && function.promised.get(&load).is_none_or(|it| it.span == size.mask()) {
            function.promised.remove(&load);
            function[load].size = part;
            function[shift].op = if op == Op::Ashr { Op::Sext(part) } else { Op::Zext(part) };
            function[shift].args.truncate(1);
        }
    }
}
