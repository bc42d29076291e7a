//! Moves a byte to the other half of its word by way of the stack, which takes 16 cycles where a shift takes 22.
//!
//! The stack pointer always steps by two, so a byte that is pushed or popped is the upper half of a word.

use mega_isa::{Opcode, Operand, Reg, Size};

use super::liveness::{live_after_each, live_in};
use crate::machine::{Code, Inst, Kind, as_number};

/// It takes two bytes more, or four.
const LEAST_FREQUENCY: f32 = 0.5;

pub const PUSH: Operand = Operand::PreDecrement(Reg::SP);
pub const POP: Operand = Operand::PostIncrement(Reg::SP);

pub fn run(code: &mut Code) {
    let live_in = live_in(code);
    let least = LEAST_FREQUENCY.max(code.cold_below);
    for block in code.blocks.iter_mut().filter(|block| block.frequency >= least) {
        let (live, mut out) = (live_after_each(block, &live_in), Vec::with_capacity(block.insts.len()));
        for (inst, live) in std::mem::take(&mut block.insts).into_iter().zip(live) {
            if let Some(pop) =
                out.last_mut().filter(|pop| popped_for(pop, &inst).is_some_and(|reg| !live.contains(reg)))
            {
                *pop = inst;
                pop.real.src = Some(POP);
            } else if through_stack(inst, &mut out).is_none() {
                out.push(inst);
            }
        }
        block.insts = out;
    }
}

/// The register that a byte is popped into, if the next instruction stores it.
fn popped_for(pop: &Inst, store: &Inst) -> Option<Reg> {
    let Some(Operand::Reg(reg)) = pop.real.dst.filter(|_| pop.real.src == Some(POP)) else { return None };
    let mut mentions = 0;
    store.for_each_register(|other, _| mentions += usize::from(other == reg));
    let is_store = (store.real.opcode, store.real.size, store.real.src) == (Opcode::Move, Size::Byte, pop.real.dst);
    (is_store && mentions == 1 && store.real.dst != Some(PUSH)).then_some(reg)
}

/// Appends what stands for a shift by 8, in place of the copy that it works on.
fn through_stack(shift: Inst, out: &mut Vec<Inst>) -> Option<()> {
    let (opcode, dst) = (shift.real.opcode, shift.real.dst?);
    let is_shift = matches!(opcode, Opcode::Lsl | Opcode::Lsr | Opcode::Asr) || shift.kind == Kind::LowByte;
    (is_shift && (shift.real.size, as_number(shift.real.src)) == (Size::Word, Some(8)) && !shift.is_tested)
        .then_some(())?;
    let feeds = |copy: &mut Inst| {
        let suits = |(from, _): (Reg, Reg)| from.is_data() || opcode != Opcode::Lsl;
        (copy.real.dst, copy.real.size) == (Some(dst), Size::Word) && copy.as_copy().is_some_and(suits)
    };
    // Without a copy or a third instruction to save, it would gain only two cycles.
    let src = out.pop_if(feeds).map_or((shift.kind == Kind::LowByte).then_some(dst), |copy| copy.real.src)?;
    let [push, pop] =
        [(src, PUSH), (POP, dst)].map(|(from, to)| move |size| Inst::binary(Opcode::Move, size, from, to));
    let steps = match opcode {
        _ if shift.kind == Kind::LowByte => vec![push(Size::Word), pop(Size::Byte)],
        Opcode::Lsl => {
            vec![push(Size::Byte), pop(Size::Word), Inst::unary(Opcode::Clr, Size::Byte, dst).with(Kind::Merge)]
        }
        Opcode::Asr => vec![push(Size::Word), pop(Size::Byte), Inst::unary(Opcode::Ext, Size::Word, dst)],
        _ => vec![push(Size::Word), Inst::unary(Opcode::Clr, Size::Word, dst), pop(Size::Byte).with(Kind::Merge)],
    };
    out.extend(steps.into_iter().map(|step| Inst { origin: shift.origin, ..step }));
    Some(())
}
