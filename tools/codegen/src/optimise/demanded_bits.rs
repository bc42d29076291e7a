//! Finds which bits of each value anything depends on, and computes no more than those.

use mega_isa::Size;
use rustc_hash::FxHashMap;

use super::address::{reaches, set_access};
use crate::analysis::Cfg;
use crate::ir::{Access, BlockId, Function, Op, Value, evaluate};

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let demanded = demanded_bits(function, &cfg);
    // What is computed here may now have other values in the bits that nobody wants.
    let (mut promised, mut replacements) = (std::mem::take(&mut function.promised), FxHashMap::default());
    promised.retain(|&it, _| {
        matches!(function[it].op, Op::Load(_) | Op::Result(_)) || function[BlockId::ENTRY].params.contains(&it)
    });
    function.promised = promised;
    for &block in &cfg.order {
        for index in (0..function[block].params.len()).filter(|_| block != BlockId::ENTRY) {
            let param = function[block].params[index];
            function[param].size = function[param].size.min(size_for(demanded[param.index()]).max(Size::Word));
        }
        for value in std::mem::take(&mut function[block].body) {
            for index in 0..function[value].args.len() {
                let arg = &mut function[value].args[index];
                *arg = replacements.get(arg).copied().unwrap_or(*arg);
            }
            match bypass(function, value, demanded[value.index()]) {
                Some(replacement) => drop(replacements.insert(value, replacement)),
                None => {
                    shrink(function, block, value, demanded[value.index()]);
                    function[block].body.push(value);
                }
            }
        }
    }
    function.substitute(&replacements);
}

fn size_for(bits: u32) -> Size {
    [Size::Byte, Size::Word].into_iter().find(|size| bits <= size.mask()).unwrap_or(Size::Long)
}

pub fn demanded_bits(function: &Function, cfg: &Cfg) -> Vec<u32> {
    let mut demanded = vec![0u32; function.value_count()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in cfg.order.iter().rev() {
            let exit = &function[block].exit;
            for (index, arg) in exit.args.iter().enumerate() {
                demanded[arg.index()] |= function.exit_operand_size(exit, index).mask();
            }
            for edge in &exit.edges {
                for (arg, &param) in edge.args.iter().zip(&function[edge.target].params) {
                    demanded[arg.index()] |= demanded[param.index()] & function[param].size.mask();
                }
            }
            for &value in function[block].body.iter().rev() {
                let wanted = demanded[value.index()] & function[value].size.mask();
                if wanted != 0 || function[value].op.has_effect() {
                    for (index, arg) in function[value].args.iter().enumerate() {
                        demanded[arg.index()] |= operand_bits(function, value, index, wanted);
                    }
                }
            }
            // Only an edge that has been passed already, which leads backwards, can be out of date.
            for &(from, number) in cfg.incoming(block).iter().filter(|edge| cfg.rank(edge.0) >= cfg.rank(block)) {
                let mut pairs = function[from].exit.edges[number].args.iter().zip(&function[block].params);
                changed |= pairs.any(|(arg, &param)| {
                    demanded[param.index()] & function[param].size.mask() & !demanded[arg.index()] != 0
                });
            }
        }
    }
    demanded
}

/// The bits of operand number `index` that the `wanted` bits of the result depend on.
fn operand_bits(function: &Function, value: Value, index: usize, wanted: u32) -> u32 {
    let inst = &function[value];
    let size = function.operand_size(inst.op, inst.size, index);
    let (up_to_highest, sign) = (u32::MAX.unbounded_shr(wanted.leading_zeros()), 1 << (size.bits() - 1));
    let number = inst.args.get(1).and_then(|&arg| function.as_number(arg, Size::Long)).map(|number| number as u32);
    let moved = |op, count| evaluate(op, size, wanted, count).unwrap_or(u32::MAX);
    let bits = match (inst.op, index, number) {
        (Op::And, 0, Some(mask)) => wanted & mask,
        (Op::Or, 0, Some(mask)) => wanted & !mask,
        (Op::And | Op::Or | Op::Xor | Op::Zext(_), ..) | (Op::Select, 1.., _) => wanted,
        (Op::Add | Op::Sub | Op::Mul | Op::Mulu | Op::Muls, ..) | (Op::Shl, 0, None) => up_to_highest,
        (Op::Sext(_), ..) => wanted | if wanted > size.mask() { sign } else { 0 },
        (Op::Shl, 0, Some(count)) => moved(Op::Lshr, count),
        (Op::Lshr, 0, Some(count)) => moved(Op::Shl, count),
        (Op::Ashr, 0, Some(count)) => {
            moved(Op::Shl, count) | if wanted > size.mask().unbounded_shr(count & 63) { sign } else { 0 }
        }
        (Op::Rotl, 0, Some(count)) => moved(Op::Rotl, count.wrapping_neg()),
        _ => u32::MAX,
    };
    bits & size.mask()
}

/// A value that agrees with this one in all the demanded bits.
fn bypass(function: &mut Function, value: Value, demanded: u32) -> Option<Value> {
    let inst = &function[value];
    let wanted = demanded & inst.size.mask();
    let number = || function.as_number(inst.args[1], Size::Long).map(|number| number as u32);
    let is_needless = match inst.op {
        op if op.has_effect() => false,
        _ if wanted == 0 => return Some(function.number(0)),
        Op::And => wanted & !number()? == 0,
        Op::Or | Op::Xor => wanted & number()? == 0,
        Op::Zext(from) | Op::Sext(from) => wanted <= from.mask(),
        _ => false,
    };
    is_needless.then(|| inst.args[0])
}

/// Makes an instruction as narrow as its demanded bits allow.
fn shrink(function: &mut Function, block: BlockId, value: Value, demanded: u32) {
    let (op, size) = (function[value].op, function[value].size);
    let wanted = demanded & size.mask();
    // Bytes are no faster than words, and address registers cannot hold them, so they pay only beside other bytes.
    let has_byte = function[value].args.iter().any(|&arg| function[arg].size == Size::Byte);
    let narrow = size_for(wanted).max(if has_byte { Size::Byte } else { Size::Word }).min(size);
    match op {
        // Of all the factors that give the same low byte, the least takes the fewest steps.
        Op::Mul
            if wanted <= 0xFF
                && let Some(factor) = function.as_number(function[value].args[1], Size::Byte) =>
        {
            (function[value].size, function[value].args[1]) = (size.min(Size::Word), function.number(factor))
        }
        Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor | Op::Shl | Op::Select | Op::Zext(_) | Op::Sext(_) => {
            function[value].size = narrow
        }
        Op::Mul | Op::Mulu | Op::Muls if narrow < size => {
            (function[value].op, function[value].size) = (Op::Mul, Size::Word)
        }
        Op::Load(access) if !access.volatile => {
            let offset = access.offset + (size.bytes() - size_for(wanted).bytes()) as i32;
            if reaches(access, offset) {
                function[value].size = size_for(wanted);
                set_access(function, value, Access { offset, ..access });
            }
        }
        Op::Lshr | Op::Ashr => shrink_right_shift(function, block, value, wanted),
        _ => {}
    }
}

fn shrink_right_shift(function: &mut Function, block: BlockId, value: Value, wanted: u32) {
    let (size, source) = (function[value].size, function[value].args[0]);
    let Some(count @ 0..32) = function.as_number(function[value].args[1], Size::Byte) else { return };
    if wanted > size.mask() >> count {
        return;
    }
    // No bit that is shifted in is wanted, so any shift or rotation that brings the same bits down will do.
    let narrow = size_for(wanted << count).max(function[source].size.min(Size::Word)).min(size);
    let narrow = if count >= 5 && wanted << count <= Size::Byte.mask() { Size::Byte } else { narrow };
    let (op, operand, count) = match (narrow, count) {
        (Size::Long, 11..16) if wanted <= 0xFFFF => {
            let places = function.number(16 - count);
            (Op::Rotl, function.append_to(block).push(Op::Shl, narrow, &[source, places]), 16)
        }
        (Size::Word, 9..) | (Size::Byte, 5..) => (Op::Rotl, source, narrow.bits() as i32 - count),
        _ => (Op::Lshr, source, count),
    };
    function[value] = crate::ir::Inst { op, size: narrow, args: [operand, function.number(count)][..].into() };
}
