//! Drops moves that change nothing, and reads a register instead of a constant or a place in the frame that holds the same.

use mega_isa::Opcode::{Add, And, Cmp, Eor, Move, Or, Sub};
use mega_isa::{Cond, Instruction, Opcode, Operand, Reg, Size};

use super::peephole::remove_dead;
use crate::analysis::reverse_postorder;
use crate::machine::{Block, Code, Exit, Inst, Kind, Side, as_displaced, as_number, immediate, realise};
use crate::registers::RegSet;

/// This much of a register equals another register, a constant or a place in the frame.
#[derive(Clone, Copy, PartialEq)]
struct Equality {
    reg: Reg,
    size: Size,
    same: Operand,
}

/// Whether a register may stand for a constant operand, which hides that from the rules that look for one.
#[derive(Clone, Copy, PartialEq)]
pub enum Constants {
    Kept,
    InRegisters,
}

/// What is known on every way into a block holds within it. Nothing is known of a way that leads backwards.
pub fn run(code: &mut Code, constants: Constants) {
    let predecessors = code.predecessors();
    let mut at_end: Vec<Vec<Equality>> = vec![Vec::new(); code.blocks.len()];
    for number in reverse_postorder(code.blocks.len(), |block| code.blocks[block].exit.targets().iter().copied()) {
        let on_edge = |&from: &usize| {
            let (block, mut known) = (&code.blocks[from], at_end[from].clone());
            known.retain(|fact: &Equality| !fact.mentions(|reg| block.exit.writes().contains(reg)));
            known.extend(tested_equality(block, number));
            known
        };
        let shared = predecessors[number].iter().map(on_edge).reduce(|mut known, other| {
            known.retain(|fact| other.contains(fact));
            known
        });
        let mut known = shared.filter(|_| number != 0).unwrap_or_default();
        code.blocks[number].insts.retain_mut(|inst| step(&mut known, inst, code.scratch, constants));
        at_end[number] = known;
    }
    remove_dead(code);
}

impl Equality {
    fn mentions(&self, is_it: impl Fn(Reg) -> bool) -> bool {
        is_it(self.reg) || matches!(self.same, Operand::Reg(other) if is_it(other))
    }

    /// Whether it tells of all the bits that an instruction reads from its source.
    fn spans(&self, inst: &Inst) -> bool {
        inst.role(Side::Src).size <= self.size
    }

    /// A copy of a copy is made from the original, so that the first may be needless.
    fn skip_copy(&self, inst: &Inst) -> Option<Inst> {
        inst.as_copy().filter(|&(from, _)| from == self.reg && self.spans(inst) && inst.real.dst != Some(self.same))?;
        let real = realise(&Inst { real: Instruction { src: Some(self.same), ..inst.real }, ..*inst })?;
        (!is_in_frame(self.same) && real.length() == Ok(2) && real.size == inst.real.size)
            .then_some(Inst { real, ..*inst })
    }

    fn replace_constant(&self, inst: &Inst) -> Option<Inst> {
        let takes_it =
            matches!((inst.real.opcode, self.same), (Move | Add | Sub | And | Or | Eor | Cmp, Operand::Immediate(_)));
        (takes_it && inst.real.src == Some(self.same) && self.spans(inst)).then_some(())?;
        let real = Instruction { src: Some(Operand::Reg(self.reg)), ..inst.real };
        // A word that is put in an address register may stand for a long.
        let to_address = matches!(real.dst, Some(Operand::Reg(to)) if to.is_address());
        let kind = if to_address && real.opcode == Move { Kind::Address } else { inst.kind };
        (real.check().is_ok() && real.cycles().max < inst.real.cycles().max).then_some(Inst { real, kind, ..*inst })
    }

    /// Whether `to` holds what a move of this size from `from` would give it.
    fn covers(&self, size: Size, from: Operand, to: Reg) -> bool {
        let is_same =
            (self.reg, self.same) == (to, from) || (Operand::Reg(self.reg), self.same) == (from, Operand::Reg(to));
        is_same && (self.size == size || self.size > size && !is_in_frame(from))
    }
}

fn is_in_frame(operand: Operand) -> bool {
    as_displaced(operand).is_some_and(|(base, _)| base == Reg::SP)
}

/// What taking the edge from `block` to `target` shows.
fn tested_equality(block: &Block, target: usize) -> Option<Equality> {
    let Exit::Branch(cond @ (Cond::Eq | Cond::Ne), targets) = block.exit else { return None };
    let test = block.insts.last()?.real;
    (targets[usize::from(cond == Cond::Ne)] == target && targets[0] != targets[1]).then_some(())?;
    match (test.opcode, test.src, test.dst?) {
        (Opcode::Tst, None, Operand::Reg(reg)) => Some(Equality { reg, size: test.size, same: immediate(0) }),
        (Opcode::Cmp, Some(same @ Operand::Immediate(_)), Operand::Reg(reg)) if reg.is_data() => {
            Some(Equality { reg, size: test.size, same })
        }
        _ => None,
    }
}

/// What an instruction gives its destination, if it is a plain move.
fn moved_value(inst: &Inst) -> Option<Operand> {
    match (inst.kind, inst.real.opcode, inst.real.src?) {
        (Kind::Plain, Opcode::Move | Opcode::Moveq, source) => Some(source),
        (Kind::Plain, Opcode::Lea, Operand::Absolute(address, _)) => Some(Operand::Immediate(address)),
        _ => None,
    }
}

/// Takes an instruction into account, and tells whether it is needed.
fn step(known: &mut Vec<Equality>, inst: &mut Inst, scratch: RegSet, constants: Constants) -> bool {
    let (mut size, source) = (inst.real.size, moved_value(inst));
    if let (Some(from), Some(Operand::Reg(to))) = (source, inst.real.dst) {
        if known.iter().any(|fact| fact.covers(size, from, to)) {
            return false;
        }
        if let Some(holder) = known.iter().find(|fact| (fact.size, fact.same) == (size, from) && is_in_frame(from)) {
            inst.real.src = Some(Operand::Reg(holder.reg));
        }
    }
    let improve = |fact: &Equality| {
        fact.skip_copy(inst).or_else(|| fact.replace_constant(inst).filter(|_| constants == Constants::InRegisters))
    };
    *inst = known.iter().find_map(improve).unwrap_or(*inst);
    let (_, mut written) = inst.real_registers();
    // A callee may have to save whatever else is wanted afterwards, which would cost more than it spares.
    if let Kind::Call { .. } = inst.kind {
        written |= (RegSet::DATA | RegSet::ADDRESS) - scratch;
    }
    // An address register takes a word with its sign.
    if as_number(inst.real.src).is_some() && matches!(inst.real.dst, Some(Operand::Reg(to)) if to.is_address()) {
        size = Size::Long;
    }
    let writes_memory = inst.hidden_effects().is_some()
        || !matches!(inst.real.dst, Some(Operand::Reg(_))) && inst.role(Side::Dst).writes;
    known.retain(|fact| !(fact.mentions(|reg| written.contains(reg)) || writes_memory && is_in_frame(fact.same)));
    match (moved_value(inst), inst.real.dst) {
        (Some(same @ (Operand::Reg(_) | Operand::Immediate(_))), Some(Operand::Reg(reg))) => {
            known.push(Equality { reg, size, same })
        }
        (Some(same), Some(Operand::Reg(reg))) | (Some(Operand::Reg(reg)), Some(same)) if is_in_frame(same) => {
            known.push(Equality { reg, size, same })
        }
        _ => {}
    }
    true
}
