//! `(x - origin) + margin`, where the origin is the same on every turn of a loop, becomes `x - (origin - margin)`.
//! LLVM writes each test of a range so, as when objects are culled against a camera.

use crate::analysis::{Cfg, Frequencies, Loops};
use crate::ir::{Function, Op, Value};

#[derive(Clone, Copy, Default)]
struct Uses {
    /// The most frequent addition of a number: its frequency, and the number.
    offset: Option<(f32, i32)>,
    /// The frequency of the uses that are not such additions, which would have to undo it.
    others: f32,
}

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    let (frequencies, homes, is_base) = (Frequencies::of(function, &cfg, &loops), function.homes(), function.bases());
    let mut uses = vec![Uses::default(); function.value_count()];
    for &block in &cfg.order {
        let frequency = frequencies.block(block);
        function.operands(block).for_each(|value| uses[value.index()].others += frequency);
        for &value in &function[block].body {
            let Some((sum, number)) = function.with_number(value, Op::Add, function[value].size) else { continue };
            let uses = &mut uses[sum.index()];
            uses.others -= frequency;
            // An access adds its offset for nothing.
            if !is_base[value.index()] && uses.offset.is_none_or(|(most, _)| most < frequency) {
                uses.offset = Some((frequency, number));
            }
        }
    }
    function.rewrite(|b, value| {
        let (op @ (Op::Add | Op::Sub), size, &[left, right]) = (b[value].op, b[value].size, &b[value].args[..]) else {
            return None;
        };
        let (id, Uses { offset, others }) = (loops.innermost(b.block)?, uses[value.index()]);
        let preheader = loops.all[id].preheader?;
        let (_, number) = offset.filter(|&(frequency, _)| 0.6 * frequency > others + frequencies.block(preheader))?;
        let is_fixed = |part: Value| !b.is_floating(part) && !loops.contains(id, homes[part.index()]);
        let side = match [left, right].map(is_fixed) {
            _ if b.is_floating(left) || b.is_floating(right) => return None,
            [true, false] => 0,
            [false, true] => 1,
            _ => return None,
        };
        let (mut operands, shift) =
            ([left, right], if (op, side) == (Op::Sub, 1) { number.wrapping_neg() } else { number });
        operands[side] = b.immediate(Op::Add, size, operands[side], shift);
        let moved = b.push(op, size, &operands);
        Some(b.immediate(Op::Add, size, moved, number.wrapping_neg()))
    });
}
