//! Small improvements within blocks. They run while only a `CMP`, `TST` or `BTST` sets flags that anything tests.

use mega_isa::{Instruction, Opcode, Operand, Reg, Size};

use super::increment::as_increment;
use super::liveness::{live_after_each, live_in, live_out};
use crate::machine::{Block, Code, Inst, Kind, as_displaced, as_number, displaced, immediate};
use crate::registers::RegSet;

pub fn run(code: &mut Code) {
    let live_in = live_in(code);
    for block in &mut code.blocks {
        let live = live_after_each(block, &live_in);
        let mut kept: Vec<Inst> = Vec::with_capacity(live.len());
        for (inst, live) in std::mem::take(&mut block.insts).into_iter().zip(live) {
            match kept.last_mut().and_then(|previous| Some((combine(previous, &inst, live)?, previous))) {
                Some((both, previous)) => *previous = both,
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

/// Drops the moves whose results are not wanted, and those that only fed them.
pub fn remove_dead(code: &mut Code) {
    let live_in = live_in(code);
    for block in &mut code.blocks {
        let mut live = live_out(block, &live_in);
        block.insts.reverse();
        block.insts.retain(|inst| {
            let (is_wanted, (reads, writes)) = (!is_dead(inst, live), inst.real_registers());
            live = if is_wanted { reads | (live - writes) } else { live };
            is_wanted
        });
        block.insts.reverse();
    }
}

fn is_dead(inst: &Inst, live: RegSet) -> bool {
    plain_definition(inst).is_some_and(|to| !live.contains(to))
}

/// An address register extends every word that it is given.
fn with_free_extension(first: &Inst, second: &Inst, live: RegSet) -> Option<Inst> {
    let (Some(Operand::Reg(from)), Some(Operand::Reg(to))) = (second.real.src, second.real.dst) else { return None };
    let feeds = to.is_address() && first.real.dst == second.real.src;
    match ((first.real.opcode, first.real.size), (second.real.opcode, second.real.size)) {
        ((Opcode::Move, Size::Word), (Opcode::Move, Size::Word))
            if feeds && from == to && first.kind == Kind::Plain =>
        {
            Some(first.with(Kind::Address))
        }
        ((Opcode::Ext, Size::Long), (opcode @ (Opcode::Move | Opcode::Add | Opcode::Sub), Size::Long))
            if feeds && !live.contains(from) =>
        {
            Some(Inst::binary(opcode, Size::Word, Operand::Reg(from), Operand::Reg(to)).with(Kind::Address))
        }
        _ => None,
    }
}

/// One instruction for two, given the registers that are wanted after them.
fn combine(first: &Inst, second: &Inst, live: RegSet) -> Option<Inst> {
    if let Some(both) = with_free_extension(first, second, live) {
        return Some(both);
    }
    if let (Opcode::Clr, Opcode::Move, Some(Operand::Reg(to))) =
        (first.real.opcode, second.real.opcode, second.real.dst)
        && (first.real.dst, first.real.size) == (second.real.dst, second.real.size)
        && !second.with(Kind::Plain).real_registers().0.contains(to)
    {
        return Some(*second);
    }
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
    suits.then_some(Inst { real: Instruction { dst: Some(Operand::Reg(to)), ..first.real }, ..*first })
}

/// Three copies that swap two registers by way of a third make an `EXG`.
pub fn exchange(code: &mut Code) {
    let swapped = |insts: &[Inst]| {
        let [(a, spare), (b, first), (from, second)] = [insts[0].as_copy()?, insts[1].as_copy()?, insts[2].as_copy()?];
        ((first, second, from) == (a, b, spare) && a != b && ![a, b].contains(&spare)).then_some((
            a.min(b),
            a.max(b),
            spare,
        ))
    };
    if code.blocks.iter().all(|block| block.insts.windows(3).all(|insts| swapped(insts).is_none())) {
        return;
    }
    let live_in = live_in(code);
    for block in &mut code.blocks {
        let live = live_after_each(block, &live_in);
        for end in (2..live.len()).rev() {
            let found = block.insts.get(end - 2..=end).and_then(swapped);
            if let Some((a, b, _)) = found.filter(|&(.., spare)| !live[end].contains(spare)) {
                let exchange = Inst::binary(Opcode::Exg, Size::Long, Operand::Reg(a), Operand::Reg(b));
                block.insts.splice(end - 2..=end, [Inst { origin: block.insts[end].origin, ..exchange }]);
            }
        }
    }
}

/// A long constant that is a rotated byte takes two words rather than three, and clearing an address register takes one.
pub fn shorten_constants(block: &mut Block) {
    let shorter = |inst: &Inst| {
        let to = plain_definition(inst).filter(|_| !inst.is_tested)?;
        let number = as_number(inst.real.src).filter(|_| inst.real.opcode == Opcode::Move)?;
        let step =
            |opcode, source| Inst { origin: inst.origin, ..Inst::binary(opcode, Size::Long, source, Operand::Reg(to)) };
        if to.is_address() || inst.real.size != Size::Long {
            return (to.is_address() && number == 0).then(|| vec![step(Opcode::Sub, Operand::Reg(to))]);
        }
        let mut turns = (1..=8).flat_map(|count| {
            [(Opcode::Rol, count, number.rotate_right(count)), (Opcode::Ror, count, number.rotate_left(count))]
        });
        let (opcode, count, byte) = turns.find(|turn| i8::try_from(turn.2).is_ok())?;
        Some(vec![step(Opcode::Moveq, immediate(byte)), step(opcode, immediate(count as i32))])
    };
    block.insts = block.insts.iter().flat_map(|inst| shorter(inst).unwrap_or_else(|| vec![*inst])).collect();
}
