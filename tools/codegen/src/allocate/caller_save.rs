//! Caller saves: keeps a rare call from costing the busy code around it its registers.
//!
//! Each value that lives across such a call is copied aside before it and back after it, so that it can have a register
//! that the call overwrites. Where it ends up in one that is safe anyway, the copies are taken out again.

use mega_isa::{Reg, Size};

use super::{Allocation, Liveness, Stage};
use crate::machine::{Exit, FIRST_VIRTUAL, Inst, Kind};

/// A block is rare if it runs this much less often than its loop's header, or than the function's entry.
const RARE: f32 = 0.02;
/// Each call looks at every register, so only those in the busiest loops are taken.
const MAX_CALLS: usize = 24;

/// The copies that stand around the calls of one block.
pub struct CallerSaves {
    block: usize,
    asides: Vec<Reg>,
}

impl Allocation<'_> {
    pub(super) fn save_around_rare_calls(&mut self) -> Vec<CallerSaves> {
        let blocks = &self.code.blocks;
        let around = |number: usize| self.turns_around(number);
        let is_call = |inst: &Inst| matches!(inst.kind, Kind::Call { .. });
        let is_rare_call = |&number: &usize| {
            let block = &blocks[number];
            block.frequency < RARE * around(number)
                && matches!(block.exit, Exit::Jump(_) | Exit::Branch(..))
                && block.insts.iter().any(is_call)
        };
        let mut chosen: Vec<usize> = (0..blocks.len()).filter(is_rare_call).collect();
        chosen.sort_by(|&a, &b| around(b).total_cmp(&around(a)));
        chosen.truncate(MAX_CALLS);
        if chosen.is_empty() {
            return Vec::new();
        }
        let (liveness, mut sizes) = (Liveness::of(self.code), vec![Size::Byte; self.virtuals.len()]);
        for inst in self.code.insts() {
            inst.for_each_register(|reg, role| sizes[reg.0 as usize] = sizes[reg.0 as usize].max(role.size));
        }
        let save = |block: usize| {
            let (mut insts, mut asides) = (std::mem::take(&mut self.code.blocks[block].insts), Vec::new());
            // The values come back once the last call's results have left their registers.
            let past_call = insts.iter().rposition(is_call).map_or(0, |at| at + 1);
            let is_result = |inst: &&Inst| inst.as_copy().is_some_and(|(from, _)| !from.is_virtual());
            let rest = insts.split_off(past_call + insts[past_call..].iter().take_while(is_result).count());
            let (start, end) = (liveness.starts[block], liveness.starts[block] + 2 * insts.len() as u32 + 1);
            let (mut before, mut after) = (Vec::new(), Vec::new());
            for reg in (FIRST_VIRTUAL..sizes.len() as u32).map(Reg) {
                let mut is_written = false;
                let passes = liveness.get(reg).0.iter().any(|span| span.0 <= start && end <= span.1);
                insts
                    .iter()
                    .filter(|_| passes)
                    .for_each(|inst| inst.for_each_register(|other, role| is_written |= other == reg && role.writes));
                if passes && !is_written && !self.code.constants.contains_key(&reg) {
                    let aside = self.new_register(Stage::Spilled, Some(reg));
                    before.push(Inst::copy(sizes[reg.0 as usize], reg, aside));
                    after.push(Inst::copy(sizes[reg.0 as usize], aside, reg));
                    asides.push(aside);
                }
            }
            self.code.blocks[block].insts = [before, insts, after, rest].concat();
            CallerSaves { block, asides }
        };
        chosen.into_iter().map(save).collect()
    }

    /// Drops the copies of each value whose register the block leaves alone.
    pub(super) fn drop_needless_saves(&mut self, saves: &[CallerSaves], registers: &[Option<Reg>]) {
        let real = |reg: Reg| registers[reg.0 as usize].unwrap_or(reg);
        for CallerSaves { block, asides } in saves {
            let insts = &mut self.code.blocks[*block].insts;
            for &aside in asides {
                let find = |side: fn((Reg, Reg)) -> (Reg, Reg)| {
                    let copy = |(at, inst): (usize, &Inst)| {
                        inst.as_copy().map(side).filter(|pair| pair.0 == aside).map(|pair| (at, real(pair.1)))
                    };
                    insts.iter().enumerate().find_map(copy)
                };
                let (Some((first, from)), Some((last, to))) = (find(|(from, to)| (to, from)), find(|pair| pair)) else {
                    continue;
                };
                let overwrites = |inst: &Inst| {
                    let mut inst = *inst;
                    inst.visit_registers(|reg, _| *reg = real(*reg));
                    inst.real_registers().1.contains(to)
                };
                if from == to && first < last && !insts[first..last].iter().any(overwrites) {
                    insts.remove(last);
                    insts.remove(first);
                }
            }
        }
    }
}
