//! Counts down a timer, or moves a coordinate, where it lies: an update in memory sets the flags for a test of its sign
//! or of zero as well.

use mega_isa::{Cond, Instruction, Opcode, Operand, Reg};

use super::increment::as_increment;
use super::liveness::live_in;
use super::peephole::plain_definition;
use crate::machine::{Block, Code, Exit, Inst, Kind, as_displaced, displaced};
use crate::registers::RegSet;

/// A way out that wants the new value has to load it, so it must be rarer than this.
const RARE: f32 = 0.35;

pub fn run(code: &mut Code) {
    let (live_in, predecessors) = (live_in(code), code.predecessors());
    for number in 0..code.blocks.len() {
        fuse(code, number, &live_in, &predecessors);
    }
}

/// Looks for a load, an operation, a store, perhaps the steps of pointers, and a `TST`.
fn fuse(code: &mut Code, number: usize, live_in: &[RegSet], predecessors: &[Vec<usize>]) -> Option<()> {
    let block = &code.blocks[number];
    let (Exit::Branch(cond, targets), (test, earlier)) = (block.exit.clone(), block.insts.split_last()?) else {
        return None;
    };
    let end = earlier.iter().rposition(|inst| as_increment(inst).is_none())? + 1;
    let (&[.., load, change, store], steps) = earlier.split_at(end) else { return None };
    let (reg, size) = (plain_definition(&load).filter(|reg| reg.is_data() && load.touches_memory())?, load.real.size);
    let (value, memory) = (Operand::Reg(reg), load.real.src?);
    let is_update = matches!(change.real.opcode, Opcode::Add | Opcode::Addq | Opcode::Sub | Opcode::Subq)
        && (change.kind, change.real.size, change.real.dst) == (Kind::Plain, size, Some(value))
        && change.real.src != Some(value)
        && store == Inst::binary(Opcode::Move, size, value, memory)
        && test.real == Instruction::unary(Opcode::Tst, size, value)
        && !load.real_registers().0.contains(reg);
    let update = Inst { real: Instruction { dst: Some(memory), ..change.real }, is_tested: true, ..change };
    let cond = match cond {
        _ if !is_update || update.real.check().is_err() => return None,
        Cond::Eq | Cond::Ne | Cond::Le | Cond::Gt => cond,
        Cond::Lt => Cond::Mi,
        Cond::Ge => Cond::Pl,
        _ => return None,
    };
    let wanting: Vec<usize> = (0..2).filter(|&side| live_in[targets[side]].contains(reg)).collect();
    if let Some(&side) = wanting.first() {
        let is_rare = [block.bias, 1.0 - block.bias][side] < RARE && predecessors[targets[side]].len() == 1;
        // Only a base that is still wanted there has been kept.
        let (base, offset) = as_displaced(memory).filter(|place| {
            wanting.len() == 1 && is_rare && (live_in[targets[side]] | RegSet::of(Reg::SP)).contains(place.0)
        })?;
        let moved: i32 = steps.iter().filter_map(as_increment).filter(|step| step.0 == base).map(|step| step.1).sum();
        let reload =
            Inst::binary(Opcode::Move, size, displaced(i16::try_from(offset - moved).ok()?.into(), base), value);
        code.blocks[targets[side]].insts.insert(0, reload);
    }
    let block = &mut code.blocks[number];
    block.insts.pop();
    block.insts.splice(end - 3..end, [update]);
    block.exit = Exit::Branch(cond, targets);
    // `BLE` would heed an overflow, which the wrapped result does not, so the sign and zero are tested in turn.
    if let Cond::Le | Cond::Gt = cond {
        let (side, second) = (usize::from(cond == Cond::Gt), code.blocks.len());
        let block = &mut code.blocks[number];
        let (share, frequency) = ([block.bias, 1.0 - block.bias][side] / 2.0, block.frequency);
        (block.exit, block.bias) = (Exit::Branch(Cond::Mi, [targets[side], second]), share);
        let (exit, origin) = (Exit::Branch(Cond::Eq, [targets[side], targets[1 - side]]), block.origin);
        let (frequency, bias) = (frequency * (1.0 - share), share / (1.0 - share));
        code.blocks.push(Block { insts: Vec::new(), exit, frequency, bias, origin });
    }
    Some(())
}
