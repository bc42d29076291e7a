//! Makes a block's last comparison part of the load before it, or of the subtraction after it.

use mega_isa::{Cond, Instruction, Opcode, Operand, Size};

use super::increment::as_increment;
use super::liveness::{live_after_each, live_in, live_out};
use super::peephole::plain_definition;
use crate::ir::mirrored;
use crate::machine::{Block, Code, Exit, Inst, Kind, as_number, immediate, realise};
use crate::registers::RegSet;

/// An arm that has to undo a subtraction must be rarer than this, and much rarer if it then needs a jump as well.
const RARE: f32 = 0.2;
const RARE_WITH_JUMP: f32 = 0.05;

pub fn run(code: &mut Code) {
    let (live_in, predecessors) = (live_in(code), code.predecessors());
    for number in 0..code.blocks.len() {
        let block = &mut code.blocks[number];
        let (Exit::Branch(..), Some(&test)) = (&block.exit, block.insts.last()) else { continue };
        if test.real.opcode != Opcode::Cmp || fold_load(block, test, live_out(block, &live_in)).is_none() {
            (0..2).find_map(|side| subtract_early(code, number, side, &live_in, &predecessors));
        }
    }
}

/// Replaces a block's test with the subtraction that one of its arms makes, which sets the same flags.
fn subtract_early(
    code: &mut Code,
    number: usize,
    side: usize,
    live_in: &[RegSet],
    predecessors: &[Vec<usize>],
) -> Option<()> {
    let block = &code.blocks[number];
    let (&Exit::Branch(cond, mut targets), &last) = (&block.exit, block.insts.last()?) else { return None };
    let one = Instruction { opcode: Opcode::Cmp, src: Some(immediate(1)), ..last.real };
    let (test, cond) = match (last.real.opcode, cond) {
        (Opcode::Cmp, _) => (last, cond),
        (Opcode::Tst, Cond::Eq) => (Inst { real: one, ..last }, Cond::Cs),
        (Opcode::Tst, Cond::Ne) => (Inst { real: one, ..last }, Cond::Cc),
        _ => return None,
    };
    let Some(Operand::Reg(reg)) = test.real.dst.filter(|_| !test.touches_memory()) else { return None };
    let (arm, other, share) = (targets[side], targets[1 - side], [1.0 - block.bias, block.bias][side]);
    // The likelier arm may subtract from a copy, which is then made before the test. A `TST` may cost nothing as it is.
    if let (Opcode::Cmp, Some(&copy)) = (last.real.opcode, code.blocks[arm].insts.first())
        && let Some((_, to)) = copy.as_copy().filter(|&(from, to)| from == reg && to.is_data())
        && (share <= 0.5 && copy.real.size >= test.real.size && predecessors[arm].len() == 1 && arm != number)
        && !(live_in[other] | test.real_registers().0).contains(to)
    {
        let mut rest = code.blocks[arm].insts[1..].to_vec();
        let subtraction =
            take_subtraction(&mut rest, Inst { real: Instruction { dst: copy.real.dst, ..test.real }, ..test })?;
        code.blocks[arm].insts = rest;
        let block = &mut code.blocks[number];
        block.insts.splice(block.insts.len() - 1.., [copy, subtraction]);
        block.exit = Exit::Branch(cond, targets);
        return Some(());
    }
    let (must_undo, needs_jump) = (live_in[other].contains(reg), predecessors[other].len() > 1);
    let can_undo = share < if needs_jump { RARE_WITH_JUMP } else { RARE } && test.real.src != test.real.dst;
    (reg.is_data() && predecessors[arm].len() == 1 && arm != number && (!must_undo || can_undo)).then_some(())?;
    let frequency = block.frequency * share;
    let mut subtraction = take_subtraction(&mut code.blocks[arm].insts, test)?;
    if must_undo {
        // The other arm may want more of the register than was tested.
        subtraction.kind = Kind::Merge;
        let opcode = if subtraction.real.opcode == Opcode::Subq { Opcode::Addq } else { Opcode::Add };
        let undo = Inst { real: Instruction { opcode, ..subtraction.real }, is_tested: false, ..subtraction };
        if needs_jump {
            targets[1 - side] = code.blocks.len();
            code.blocks.push(Block { exit: Exit::Jump(other), frequency, ..Block::default() });
        }
        code.blocks[targets[1 - side]].insts.insert(0, undo);
    }
    let block = &mut code.blocks[number];
    (block.exit, *block.insts.last_mut()?) = (Exit::Branch(cond, targets), subtraction);
    Some(())
}

/// Tests an address register by moving it to a spare data register, which takes 4 cycles where `CMPA` takes 10.
pub fn test_by_moving(code: &mut Code) {
    let live_in = live_in(code);
    let written = code.insts().fold(RegSet::EMPTY, |written, inst| written | inst.real_registers().1);
    let paid_for = (written | code.scratch & RegSet::SCRATCH) & RegSet::DATA;
    for block in &mut code.blocks {
        for (position, live) in live_after_each(block, &live_in).into_iter().enumerate() {
            let test = &mut block.insts[position].real;
            if let (Opcode::Cmp, Some(0), Some(Operand::Reg(reg))) = (test.opcode, as_number(test.src), test.dst)
                && let (true, Some(spare)) = (reg.is_address(), (paid_for - live).iter().next())
            {
                *test = Inst::copy(Size::Long, reg, spare).real;
            }
        }
    }
}

/// Compares a value where it is, and not a copy of it. The operands may change sides, since only the second must be in a
/// data register. Selection leaves a load alone if its pointer steps first, but steps keep the flags and so can wait.
fn fold_load(block: &mut Block, test: Inst, live: RegSet) -> Option<()> {
    let end = block.insts.len() - 1;
    let position = block.insts[..end].iter().rposition(|inst| as_increment(inst).is_none())?;
    let (load, steps) = block.insts[position..end].split_first()?;
    let loaded = plain_definition(load).filter(|&reg| reg.is_data() && !live.contains(reg))?;
    (load.touches_memory() || load.as_copy().is_some()).then_some(())?;
    let (Exit::Branch(cond, _), mut real) = (&mut block.exit, test.real) else { return None };
    let is_loaded = |operand| operand == Some(Operand::Reg(loaded));
    let new_cond;
    (real.src, real.dst, new_cond) = match real.src? {
        _ if load.real.size != real.size || real.src == real.dst || test.touches_memory() => return None,
        _ if is_loaded(real.src) => (load.real.src, real.dst, *cond),
        _ if !is_loaded(real.dst) => return None,
        Operand::Immediate(_) => (real.src, load.real.src, *cond),
        _ => (load.real.src, real.src, mirrored(*cond)?),
    };
    let real = realise(&Inst { real, ..test }).filter(|_| steps.iter().all(|step| step.commutes_with(&test)))?;
    (*cond, block.insts[position]) = (new_cond, Inst { real, ..test });
    block.insts.pop().map(drop)
}

/// Takes from an arm the subtraction that sets the flags as `test` does.
fn take_subtraction(arm: &mut Vec<Inst>, test: Inst) -> Option<Inst> {
    let subtraction = Inst::plain(Instruction { opcode: Opcode::Sub, ..test.real });
    let position = arm.iter().position(|inst| !inst.commutes_with(&subtraction))?;
    let found = arm[position];
    let amount = |inst: &Inst| as_number(inst.real.src);
    let is_same = match found.real.opcode {
        Opcode::Sub | Opcode::Subq => found.real.src == test.real.src,
        Opcode::Add => amount(&found).is_some_and(|added| amount(&test) == Some(added.wrapping_neg())),
        _ => false,
    };
    (is_same
        && !found.is_tested
        && (found.kind, found.real.size, found.real.dst) == (Kind::Plain, test.real.size, test.real.dst))
        .then_some(())?;
    let real = realise(&subtraction)?;
    Some(Inst { real, is_tested: true, ..arm.remove(position) })
}
