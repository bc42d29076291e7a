//! Where size counts, one shift stands for a register's additions to itself, which are quicker.

use mega_isa::{Opcode, Operand, Reg};

use crate::machine::{Block, Inst, Kind, as_number, immediate};

/// The data register that an instruction shifts left, and by how much, unless its flags are wanted.
fn as_shift(inst: &Inst) -> Option<(Reg, i32)> {
    let Some(Operand::Reg(reg)) = inst.real.dst else { return None };
    let count = match inst.real.opcode {
        Opcode::Add if inst.real.src == inst.real.dst => 1,
        Opcode::Lsl => as_number(inst.real.src)?,
        _ => return None,
    };
    (reg.is_data() && inst.kind == Kind::Plain && !inst.is_tested).then_some((reg, count))
}

pub fn run(block: &mut Block) {
    block.insts.dedup_by(|second, first| {
        let Some(((reg, before), (other, after))) = as_shift(first).zip(as_shift(second)) else { return false };
        let is_one = reg == other && first.real.size == second.real.size && before + after <= 8;
        if is_one {
            (first.real.opcode, first.real.src) = (Opcode::Lsl, Some(immediate(before + after)));
        }
        is_one
    });
}
