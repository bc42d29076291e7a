//! Small improvements within blocks. They run while only a `CMP`, `TST` or `BTST` sets flags that anything tests.

use mega_isa::{Opcode, Operand, Reg, Size};

use super::increment::as_increment;
use super::liveness::{live_after_each, live_in};
use crate::machine::{Block, Code, Inst, Kind, as_displaced, displaced};
use crate::registers::RegSet;

pub fn run(code: &mut Code) {
    code.blocks.iter_mut().for_each(reuse_copies);
    let live_in = live_in(code);
    for block in &mut code.blocks {
        let live = live_after_each(block, &live_in);
        let mut kept: Vec<Inst> = Vec::with_capacity(live.len());
        for (inst, live) in std::mem::take(&mut block.insts).into_iter().zip(live) {
            match kept.last_mut().and_then(|previous| Some((combine(previous, &inst, live)?, previous))) {
                Some((both, previous)) => *previous = both,
                None if is_dead(&inst, live) => {}
                None => kept.push(inst),
            }
        }
        block.insts = kept;
    }
}

/// The register that an instruction only sets, doing nothing else that matters.
pub fn plain_definition(inst: &Inst) -> Option<Reg> {
    match (inst.real.opcode, inst.kind, inst.real.dst) {
        (Opcode::Move | Opcode::Moveq | Opcode::Lea, Kind::Plain, Some(Operand::Reg(to))) => Some(to),
        _ => None,
    }
}

fn is_dead(inst: &Inst, live: RegSet) -> bool {
    plain_definition(inst).is_some_and(|to| !live.contains(to))
}

/// One instruction for two, given the registers that are wanted after them.
fn combine(first: &Inst, second: &Inst, live: RegSet) -> Option<Inst> {
    let middle = plain_definition(first)?;
    if let Some((_, amount)) = as_increment(second).filter(|&(reg, _)| reg == middle) {
        let (base, offset) = match (first.real.opcode, first.real.src?) {
            (Opcode::Move, Operand::Reg(from)) if from.is_address() => (from, 0),
            (Opcode::Lea, address) => as_displaced(address).filter(|(base, _)| base.is_address())?,
            _ => return None,
        };
        let total = i16::try_from(offset.checked_add(amount)?).ok()?;
        return Some(Inst::binary(Opcode::Lea, Size::Long, displaced(total.into(), base), Operand::Reg(middle)));
    }
    // A value that only passes through a register on its way to another can go straight there.
    let (_, to) = second.as_copy().filter(|&(from, _)| from == middle && !live.contains(middle))?;
    let suits = match first.real.opcode {
        Opcode::Lea => to.is_address(),
        Opcode::Moveq => to.is_data(),
        _ => first.real.size >= second.real.size && (to.is_data() || first.real.size != Size::Byte),
    };
    suits.then(|| Inst { real: mega_isa::Instruction { dst: Some(Operand::Reg(to)), ..first.real }, ..*first })
}

/// Reads a register instead of a place in the frame that holds the same, and drops copies that change nothing.
fn reuse_copies(block: &mut Block) {
    // Each register's low part is known to equal another register, a constant or a place in the frame.
    let mut known: Vec<(Reg, Size, Operand)> = Vec::new();
    let is_in_frame = |operand| as_displaced(operand).is_some_and(|(base, _)| base == Reg::SP);
    block.insts.retain_mut(|inst| {
        let size = inst.real.size;
        let is_plain_move = inst.kind == Kind::Plain && matches!(inst.real.opcode, Opcode::Move | Opcode::Moveq);
        if let (true, Some(src), Some(Operand::Reg(to))) = (is_plain_move, inst.real.src, inst.real.dst) {
            let is_reverse = |&(reg, held, same): &(Reg, Size, Operand)| {
                Operand::Reg(reg) == src && same == Operand::Reg(to) && held >= size
            };
            if known.contains(&(to, size, src)) || known.iter().any(is_reverse) {
                return false;
            }
            let holder = known.iter().find(|&&(_, held, same)| held == size && same == src && is_in_frame(src));
            inst.real.src = holder.map(|&(reg, ..)| Operand::Reg(reg)).or(Some(src));
        }
        let (_, written) = inst.real_registers();
        let writes_memory = inst.hidden_effects().is_some()
            || !matches!(inst.real.dst, Some(Operand::Reg(_))) && inst.role(crate::machine::Side::Dst).writes;
        known.retain(|&(reg, _, same)| {
            !written.contains(reg)
                && !matches!(same, Operand::Reg(other) if written.contains(other))
                && !(writes_memory && is_in_frame(same))
        });
        match (is_plain_move, inst.real.src, inst.real.dst) {
            (true, Some(src @ (Operand::Reg(_) | Operand::Immediate(_))), Some(Operand::Reg(to))) => {
                known.push((to, size, src))
            }
            (true, Some(slot), Some(Operand::Reg(reg))) | (true, Some(Operand::Reg(reg)), Some(slot))
                if is_in_frame(slot) =>
            {
                known.push((reg, size, slot))
            }
            _ => {}
        }
        inst.as_copy().is_none_or(|(from, to)| from != to)
    });
}
