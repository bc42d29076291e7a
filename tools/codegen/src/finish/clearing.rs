//! Clears a register once, ahead of a loop, when each turn only moves a byte or a word into it.
//!
//! It relies on narrow instructions keeping the rest of their register, so no instruction may be widened afterwards.

use mega_isa::{Opcode, Operand, Reg, Size};

use super::liveness::{live_in, live_out};
use crate::machine::{Code, Exit, Inst, Kind, as_number};
use crate::registers::RegSet;

/// Bounds the search from one clearing.
const MAX_BLOCKS: usize = 24;

pub fn run(code: &mut Code) {
    // Taken once: a register whose clearing has gone seems to be wanted, but only its zeros are.
    let (live_in, predecessors) = (live_in(code), code.predecessors());
    for number in 0..code.blocks.len() {
        for position in (1..code.blocks[number].insts.len()).rev() {
            let Some(&[clear, fill]) = code.blocks[number].insts.get(position - 1..=position) else { continue };
            let Some(reg) = extension(&clear, &fill) else { continue };
            let search = Search { code, live_in: &live_in, predecessors: &predecessors, reg, size: fill.real.size };
            if let Some(places) = search.places(number, position - 1) {
                code.blocks[number].insts.remove(position - 1);
                for place in places {
                    let insts = &mut code.blocks[place].insts;
                    if insts.last().is_none_or(|last| last.real != clear.real) {
                        insts.push(clear);
                    }
                }
            }
        }
    }
}

/// The register that two instructions extend a value into.
fn extension(clear: &Inst, fill: &Inst) -> Option<Reg> {
    let Some(Operand::Reg(reg)) = clear.real.dst else { return None };
    let mut mentions = 0;
    fill.for_each_register(|other, _| mentions += usize::from(other == reg));
    let clears = (clear.real.opcode, as_number(clear.real.src)) == (Opcode::Moveq, Some(0));
    (clears && (fill.real.opcode, fill.kind, fill.real.dst, mentions) == (Opcode::Move, Kind::Merge, clear.real.dst, 1))
        .then_some(reg)
}

struct Search<'a> {
    code: &'a Code,
    live_in: &'a [RegSet],
    predecessors: &'a [Vec<usize>],
    reg: Reg,
    /// The register must be zero above this.
    size: Size,
}

impl Search<'_> {
    /// The blocks that must end by clearing the register for this clearing to be needless, if they are rarer.
    fn places(&self, home: usize, position: usize) -> Option<Vec<usize>> {
        let (blocks, mut places, mut seen) = (&self.code.blocks, Vec::new(), Vec::new());
        let mut pending = vec![(home, &blocks[home].insts[..position])];
        while let Some((number, insts)) = pending.pop() {
            match insts.iter().rev().find_map(|inst| self.leaves_clear(inst)) {
                Some(true) => continue,
                None if number != 0 && seen.len() < MAX_BLOCKS => {}
                _ => return None,
            }
            for &from in &self.predecessors[number] {
                let block = &blocks[from];
                if seen.contains(&from) {
                    continue;
                }
                seen.push(from);
                let is_free = matches!(block.exit, Exit::Jump(_)) && !live_out(block, self.live_in).contains(self.reg);
                match block.exit {
                    _ if is_free && block.frequency < 0.5 * blocks[home].frequency => places.push(from),
                    _ if block.exit.writes().contains(self.reg) => return None,
                    _ => pending.push((from, &block.insts)),
                }
            }
        }
        let cost: f32 = places.iter().map(|&place| blocks[place].frequency).sum();
        (cost < 0.6 * blocks[home].frequency).then_some(places)
    }

    /// Whether the upper bits are zero after an instruction; `None` if it keeps them.
    fn leaves_clear(&self, inst: &Inst) -> Option<bool> {
        use Opcode::*;
        match inst.real.opcode {
            // A callee keeps only what is live, and the zeros above a narrow value do not count as that.
            _ if matches!(inst.kind, Kind::Call { .. }) => Some(false),
            _ if !inst.real_registers().1.contains(self.reg) => None,
            Moveq => Some(as_number(inst.real.src).is_some_and(|number| number >= 0)),
            Move | Add | Addq | Sub | Subq | And | Or | Eor | Neg | Not | Lsl | Lsr | Asr | Rol | Ror | Ext
                if inst.real.size <= self.size =>
            {
                None
            }
            _ => Some(false),
        }
    }
}
