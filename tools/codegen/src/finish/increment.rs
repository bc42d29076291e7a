//! Folds the steps of pointers into `(An)+` and `-(An)`.
//!
//! Within a run of accesses through one register and steps of it, the register may hold anything so long as each
//! displacement is adjusted to suit, and it is right again when the run ends.

use mega_isa::{Expr, Opcode, Operand, Reg, Size};

use super::liveness::{live_after_each, live_in};
use crate::machine::{Block, Code, Exit, Inst, Kind, Side, as_displaced, as_number, displaced, immediate};
use crate::registers::RegSet;

const STEP_CYCLES: u32 = 8;
const MAX_CANDIDATES: usize = 8;

/// The address register that an instruction adds a constant to, and the constant.
pub fn as_increment(inst: &Inst) -> Option<(Reg, i32)> {
    let Some(Operand::Reg(reg)) = inst.real.dst.filter(|dst| matches!(dst, Operand::Reg(reg) if reg.is_address()))
    else {
        return None;
    };
    match inst.real.opcode {
        Opcode::Addq => Some((reg, as_number(inst.real.src)?)),
        Opcode::Subq => Some((reg, -as_number(inst.real.src)?)),
        Opcode::Lea => as_displaced(inst.real.src?).filter(|&(base, _)| base == reg),
        _ => None,
    }
}

/// Adds a constant to an address register, leaving the condition codes alone.
pub fn increment(reg: Reg, amount: i32) -> Inst {
    let (opcode, source) = match amount {
        1..=8 => (Opcode::Addq, immediate(amount)),
        -8..=-1 => (Opcode::Subq, immediate(-amount)),
        -0x8000..=0x7FFF => (Opcode::Lea, Operand::Displaced(Expr::number(amount), reg)),
        _ => (Opcode::Add, immediate(amount)),
    };
    Inst::binary(opcode, Size::Long, source, Operand::Reg(reg))
}

struct Access {
    index: usize,
    side: Side,
    /// From the register's value at the start of the run.
    offset: i32,
    /// Zero if it must not step the register.
    length: i32,
    /// A long goes through `-(An)` low word first, which a device would notice.
    is_volatile: bool,
}

/// An instruction, unless it is a step that has been dropped, with the new steps before it and after it.
type Steps = [Option<Inst>; 3];

/// For one access: the step that goes before its instruction, or 0, and its operand.
type Choice = (i32, Operand);

#[derive(Default)]
struct Run {
    accesses: Vec<Access>,
    steps: Vec<usize>,
    moved: i32,
    cycles: u32,
    /// Whether the last access loads the register itself, as when a list is followed.
    is_replaced: bool,
}

pub fn run(code: &mut Code) {
    let live_in = live_in(code);
    for trace in traces(code) {
        let insts = trace.iter().flat_map(|&block| &code.blocks[block].insts);
        let used = insts.fold(RegSet::EMPTY, |used, inst| used | inst.real_registers().0);
        (used & RegSet::ADDRESS).iter().for_each(|reg| improve(code, &trace, reg, &live_in));
    }
}

/// Chains of blocks, in which each is the likeliest way out of the one before and has no other way in.
fn traces(code: &Code) -> Vec<Vec<usize>> {
    let predecessors = code.predecessors();
    let next = |&number: &usize| match code.blocks[number] {
        Block { exit: Exit::Branch(_, targets), bias, .. } => {
            Some(targets[usize::from(bias < 0.5)]).filter(|&target| predecessors[target].len() == 1)
        }
        _ => None,
    };
    let is_head = |&number: &usize| !matches!(predecessors[number][..], [from] if next(&from) == Some(number));
    (0..code.blocks.len()).filter(is_head).map(|head| std::iter::successors(Some(head), next).collect()).collect()
}

fn improve(code: &mut Code, trace: &[usize], reg: Reg, live_in: &[RegSet]) {
    let (mut insts, mut live, mut run) = (Vec::new(), Vec::new(), Run::default());
    for (position, block) in trace.iter().map(|&number| &code.blocks[number]).enumerate() {
        live.extend(live_after_each(block, live_in));
        for inst in &block.insts {
            let (reads, writes) = inst.real_registers();
            let is_taken = (reads | writes).contains(reg).then(|| run.take_in(insts.len(), inst, reg).is_some());
            insts.push([None, Some(*inst), None]);
            if is_taken == Some(false) || run.is_replaced {
                std::mem::take(&mut run).apply(&mut insts, reg, &live);
            }
        }
        // A run goes on past a way out that has no use for the register, such as a failed bounds check.
        let next = trace.get(position + 1);
        if next.is_none()
            || block.exit.targets().iter().any(|target| Some(target) != next && live_in[*target].contains(reg))
        {
            std::mem::take(&mut run).apply(&mut insts, reg, &live);
        }
    }
    let mut insts = insts.into_iter();
    for &number in trace {
        let own = insts.by_ref().take(code.blocks[number].insts.len());
        code.blocks[number].insts = own.flatten().flatten().collect();
    }
}

impl Run {
    /// `None` if the instruction uses the register in some other way.
    fn take_in(&mut self, index: usize, inst: &Inst, reg: Reg) -> Option<()> {
        if let Some((_, amount)) = as_increment(inst).filter(|step| step.0 == reg) {
            self.steps.push(index);
            (self.moved, self.cycles) = (self.moved.wrapping_add(amount), self.cycles + STEP_CYCLES);
            return Some(());
        }
        let offsets = [Side::Src, Side::Dst]
            .map(|side| Some((side, as_displaced(inst.operand(side)?).filter(|place| place.0 == reg)?.1)));
        let mut mentions = 0;
        inst.for_each_register(|other, _| mentions += usize::from(other == reg));
        let replaces = (inst.real.opcode, inst.real.dst) == (Opcode::Move, Some(Operand::Reg(reg))) && mentions == 2;
        (mentions == offsets.iter().flatten().count() + usize::from(replaces) && inst.hidden_effects().is_none())
            .then_some(())?;
        self.is_replaced = replaces;
        for (side, offset) in offsets.into_iter().flatten() {
            let length = if replaces || inst.real.opcode == Opcode::Lea { 0 } else { inst.real.size.bytes() as i32 };
            let is_volatile = inst.kind == Kind::Volatile;
            self.accesses.push(Access { index, side, offset: offset.wrapping_add(self.moved), length, is_volatile });
            self.cycles += if offset == 0 { 0 } else { 4 };
        }
        Some(())
    }

    /// The cheapest operands for the accesses, with how far they leave the register moved, and their cycles.
    fn cheapest(&self, reg: Reg, is_wanted_after: bool) -> Option<(i32, u32, Vec<Choice>)> {
        let mut candidates = vec![(0, 0, Vec::new())];
        let mut previous = None;
        for &Access { index, offset, length, is_volatile, .. } in &self.accesses {
            let (mut next, starts_inst) = (Vec::new(), previous.replace(index) != Some(index));
            for (moved, cycles, operands) in candidates {
                let mut offer =
                    |moved, more, choice| next.push((moved, cycles + more, [&operands[..], &[choice]].concat()));
                let Ok(distance) = i16::try_from(offset.wrapping_sub(moved)).map(i32::from) else { continue };
                offer(moved, if distance == 0 { 0 } else { 4 }, (0, displaced(distance, reg)));
                match distance {
                    _ if length == 0 => {}
                    0 => offer(moved + length, 0, (0, Operand::PostIncrement(reg))),
                    _ if distance == -length && !is_volatile => {
                        offer(moved - length, 2, (0, Operand::PreDecrement(reg)))
                    }
                    _ if starts_inst => offer(offset + length, STEP_CYCLES, (distance, Operand::PostIncrement(reg))),
                    _ => {}
                }
            }
            next.sort_by_key(|&(moved, cycles, _)| (moved, cycles));
            next.dedup_by_key(|candidate| candidate.0);
            next.sort_by_key(|candidate| candidate.1);
            next.truncate(MAX_CANDIDATES);
            candidates = next;
        }
        let last_step = |moved| if is_wanted_after && moved != self.moved { STEP_CYCLES } else { 0 };
        candidates
            .into_iter()
            .map(|(moved, cycles, operands)| (moved, cycles + last_step(moved), operands))
            .min_by_key(|candidate| candidate.1)
    }

    fn apply(self, insts: &mut [Steps], reg: Reg, live: &[RegSet]) {
        let Some(last) =
            self.accesses.last().map(|access| access.index).max(self.steps.last().copied()).filter(|_| self.cycles > 0)
        else {
            return;
        };
        let is_wanted_after = live[last].contains(reg) && !self.is_replaced;
        let Some((moved, _, operands)) = self.cheapest(reg, is_wanted_after).filter(|best| best.1 < self.cycles) else {
            return;
        };
        self.steps.iter().for_each(|&index| insts[index][1] = None);
        for (access, (step, operand)) in self.accesses.iter().zip(operands) {
            let [before, inst, _] = &mut insts[access.index];
            inst.iter_mut().for_each(|inst| *inst.operand_mut(access.side) = Some(operand));
            if step != 0 {
                *before = Some(increment(reg, step));
            }
        }
        insts[last][2] =
            (is_wanted_after && moved != self.moved).then(|| increment(reg, self.moved.wrapping_sub(moved)));
    }
}
