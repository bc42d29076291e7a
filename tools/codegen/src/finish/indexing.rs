//! Lets `d(An,Xn)` add a register to an address. None of the additions that it replaces touches the condition codes.

use mega_isa::{Expr, Index, Opcode, Operand, Reg, Size};

use super::increment::{as_increment, loaded_address, offset_by};
use super::liveness::{live_after_each, live_in};
use crate::machine::{Code, Inst, Kind, Side, as_displaced};
use crate::registers::RegSet;

pub fn run(code: &mut Code) {
    let live_in = live_in(code);
    for block in code.blocks.iter_mut().filter(|block| block.insts.iter().any(|inst| indexed_sum(inst).is_some())) {
        let (live, mut kept) = (live_after_each(block, &live_in), Vec::<Inst>::with_capacity(block.insts.len()));
        for (inst, live) in std::mem::take(&mut block.insts).into_iter().zip(live) {
            let both = kept.last().and_then(|first| sum_of_three(first, &inst).or_else(|| access(first, inst, live)));
            kept.truncate(kept.len() - usize::from(both.is_some()));
            kept.push(both.unwrap_or(inst));
        }
        block.insts = kept;
    }
}

/// The address register that an instruction writes, if its new value is that of an indexed operand.
fn indexed_sum(inst: &Inst) -> Option<(Reg, Operand)> {
    let Some(Operand::Reg(to)) = inst.real.dst else { return None };
    match (inst.real.opcode, inst.real.src?) {
        (Opcode::Add, Operand::Reg(reg)) if to.is_address() => {
            Some((to, Operand::Indexed(Expr::number(0), to, Index { reg, size: inst.real.size })))
        }
        (Opcode::Lea, address @ Operand::Indexed(..)) => Some((to, address)),
        _ => None,
    }
}

/// One `LEA` for a base, an index and a constant.
fn sum_of_three(first: &Inst, second: &Inst) -> Option<Inst> {
    (first.real.dst == second.real.dst).then_some(())?;
    let address = match (indexed_sum(second), as_increment(second)) {
        (Some((to, Operand::Indexed(offset, base, index))), _) if base == to && index.reg != to => {
            let (base, more) = as_displaced(loaded_address(first)?)?;
            offset_by(Operand::Indexed(offset, base, index), more)?
        }
        (_, Some((_, amount))) => offset_by(indexed_sum(first)?.1, amount)?,
        _ => return None,
    };
    Some(Inst { origin: second.origin, ..Inst::binary(Opcode::Lea, Size::Long, address, second.real.dst?) })
}

/// An access to an address that nothing else wants.
fn access(first: &Inst, mut second: Inst, live: RegSet) -> Option<Inst> {
    let (reg, address) = indexed_sum(first)?;
    let displacement = |side| Some((side, as_displaced(second.operand(side)?).filter(|place| place.0 == reg)?.1));
    let (side, offset) = [Side::Src, Side::Dst].into_iter().find_map(displacement)?;
    let (mut reads, mut is_overwritten) = (0, false);
    second.for_each_register(|other, role| {
        reads += usize::from(other == reg && role.reads);
        is_overwritten |= other == reg && role.writes;
    });
    // The source's step would come before the destination's address.
    let steps = matches!(second.real.src, Some(Operand::PostIncrement(_) | Operand::PreDecrement(_)));
    let is_last_use = reads == 1 && (is_overwritten || !live.contains(reg));
    (is_last_use && !steps && !matches!(second.kind, Kind::Call { .. })).then_some(())?;
    *second.operand_mut(side) = Some(offset_by(address, offset)?);
    Some(second)
}
