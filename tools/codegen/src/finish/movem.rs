//! One `MOVEM` for a run of moves between registers and neighbouring places in memory.
//!
//! Only longs are loaded, since `MOVEM.W` would overwrite the upper words. They come only from the frame, since it reads
//! one word too many.

use mega_isa::{Instruction, Opcode, Operand, Reg, Size};

use super::frame::Layout;
use super::increment::offset_by;
use crate::Goal;
use crate::machine::{Inst, Kind, as_displaced};
use crate::registers::RegSet;

/// A plain move: its register, its memory, its size, and whether it loads.
fn transfer(inst: &Inst, frame: &Layout) -> Option<(Reg, Operand, Size, bool)> {
    ((inst.real.opcode, inst.kind, inst.is_tested) == (Opcode::Move, Kind::Plain, false)).then_some(())?;
    let Instruction { size, src, dst, .. } = frame.resolve(inst.real).next()?;
    match (src?, dst?) {
        (Operand::Reg(reg), memory) if size != Size::Byte && offset_by(memory, 0).is_some() => {
            Some((reg, memory, size, false))
        }
        (memory, Operand::Reg(reg)) if size == Size::Long && as_displaced(memory)?.0 == Reg::SP => {
            Some((reg, memory, size, true))
        }
        _ => None,
    }
}

/// The `MOVEM` that stands for the first instructions, in whatever order they come, and how many those are.
pub fn run(insts: &[Inst], frame: &Layout, goal: Goal) -> Option<(Instruction, usize)> {
    let (.., size, is_load) = transfer(insts.first()?, frame)?;
    let moves = insts.iter().map_while(|inst| transfer(inst, frame).filter(|it| (it.2, it.3) == (size, is_load)));
    let moves: Vec<(Reg, Operand)> = moves.take(15).map(|(reg, memory, ..)| (reg, memory)).collect();
    (2..=moves.len()).rev().find_map(|count| {
        let mut run = moves[..count].to_vec();
        run.sort_by_key(|&(reg, _)| reg);
        let step = size.bytes() as i32;
        run.windows(2)
            .all(|pair| pair[0].0 < pair[1].0 && offset_by(pair[0].1, step) == Some(pair[1].1))
            .then_some(())?;
        let (list, memory) = (Operand::List(run.iter().map(|it| it.0).collect::<RegSet>().0), run[0].1);
        let (src, dst) = if is_load { (memory, list) } else { (list, memory) };
        let movem = Instruction::binary(Opcode::Movem, size, src, dst);
        let separate = insts[..count].iter().flat_map(|inst| frame.resolve(inst.real));
        // It is never the longer.
        (goal == Goal::Size || movem.cycles().max <= separate.map(|real| real.cycles().max).sum())
            .then_some((movem, count))
    })
}
