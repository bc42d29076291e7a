//! Which real registers are still wanted after each instruction.

use crate::machine::{Block, Code};
use crate::registers::RegSet;

/// The registers that are wanted on entering each block.
pub fn live_in(code: &Code) -> Vec<RegSet> {
    let effect = |block: &Block| {
        let mut effect = (block.exit.uses(), RegSet::EMPTY);
        for (reads, writes) in block.insts.iter().rev().map(|inst| inst.real_registers()) {
            effect = (reads | (effect.0 - writes), effect.1 | writes);
        }
        effect
    };
    let effects: Vec<(RegSet, RegSet)> = code.blocks.iter().map(effect).collect();
    let (mut live, mut changed) = (vec![RegSet::EMPTY; effects.len()], true);
    while std::mem::take(&mut changed) {
        for (number, &(reads, writes)) in effects.iter().enumerate().rev() {
            let wanted = reads | (live_out(&code.blocks[number], &live) - writes);
            changed |= std::mem::replace(&mut live[number], wanted) != wanted;
        }
    }
    live
}

/// The registers that are wanted after a block's last instruction, by its exit too.
pub fn live_out(block: &Block, live_in: &[RegSet]) -> RegSet {
    block.exit.targets().iter().fold(block.exit.uses(), |live, &target| live | live_in[target])
}

pub fn live_after_each(block: &Block, live_in: &[RegSet]) -> Vec<RegSet> {
    let mut live = live_out(block, live_in);
    let before = |(reads, writes): (RegSet, RegSet)| {
        let before = reads | (live - writes);
        std::mem::replace(&mut live, before)
    };
    let mut after: Vec<RegSet> = block.insts.iter().rev().map(|inst| inst.real_registers()).map(before).collect();
    after.reverse();
    after
}
