//! Saves jumps. A branch costs about the same taken or not, so it is the unconditional ones that are waste.

use mega_isa::{Cond, Instruction, Opcode, Operand, Size};

use super::jumps::bytes;
use super::liveness::live_in;
use super::peephole::plain_definition;
use crate::Goal;
use crate::analysis::reverse_postorder;
use crate::machine::{Block, Code, Exit, Inst, Kind, immediate};
use crate::registers::RegSet;
use rustc_hash::FxHashMap;

/// The most instructions that are done before a test to save one jump.
const MAX_SPECULATED: usize = 3;
/// The longest block that is copied to save one, and the cycles in each call that each of its bytes must save.
const MAX_TAIL_BYTES: u32 = 24;
const CYCLES_FOR_A_BYTE: f32 = 3.0;

/// Sends edges past empty blocks, joins chains, and empties what is unreachable.
pub fn thread_jumps(code: &mut Code) {
    let passage = |block: &Block| match block.exit {
        Exit::Jump(target) if block.insts.is_empty() => Some(target),
        _ => None,
    };
    let passages: Vec<Option<usize>> = code.blocks.iter().map(passage).collect();
    for block in &mut code.blocks {
        for target in block.exit.targets_mut() {
            *target = std::iter::successors(Some(*target), |&next| passages[next]).take(16).last().unwrap_or(*target);
        }
    }
    let order = reverse_postorder(code.blocks.len(), |block| code.blocks[block].exit.targets().iter().copied());
    let mut blocks = vec![Block::default(); code.blocks.len()];
    order.iter().for_each(|&block| blocks[block] = std::mem::take(&mut code.blocks[block]));
    code.blocks = blocks;
    let predecessors = code.predecessors();
    for block in order {
        while let Exit::Jump(target) = code.blocks[block].exit
            && predecessors[target].len() == 1
        {
            let next = std::mem::take(&mut code.blocks[target]);
            let block = &mut code.blocks[block];
            block.insts.extend(next.insts);
            (block.exit, block.bias, block.origin) = (next.exit, next.bias, next.origin);
        }
    }
}

/// Sends edges to the first of several blocks that do the same and go the same way, where that adds no hot jump.
pub fn merge_twins(code: &mut Code, goal: Goal) {
    let mut first: FxHashMap<(&[Inst], &Exit), usize> = FxHashMap::default();
    let can_merge = |block: &Block| match block.exit {
        Exit::Unreachable => true,
        Exit::Jump(_) | Exit::Return(_) => goal == Goal::Size || block.frequency < 0.5,
        _ => false,
    };
    let blocks = code.blocks.iter().enumerate();
    let twins: Vec<usize> = blocks
        .map(|(number, block)| {
            if number > 0 && can_merge(block) {
                *first.entry((&block.insts, &block.exit)).or_insert(number)
            } else {
                number
            }
        })
        .collect();
    for number in 0..code.blocks.len() {
        code.blocks[number].exit.targets_mut().iter_mut().for_each(|target| *target = twins[*target]);
        if twins[number] != number {
            code.blocks[twins[number]].frequency += code.blocks[number].frequency;
        }
    }
}

/// `subq.w #1,dn`, `cmp.w #-1,dn` and `bne` make a `DBRA`; on memory, the borrow says the same as the comparison.
/// A long goes on from there to a block that borrows from its upper word.
pub fn form_dbra(code: &mut Code) {
    let (count, mut borrows) = (code.blocks.len(), Vec::new());
    for block in &mut code.blocks {
        let (&Exit::Branch(cond, [first, second]), Some(counter)) = (&block.exit, block.countdown()) else { continue };
        let (targets, bias) =
            if cond == Cond::Ne { ([first, second], block.bias) } else { ([second, first], 1.0 - block.bias) };
        let (exit, dropped) = match counter {
            Operand::Reg(reg)
                if reg.is_data() && block.insts.last().is_some_and(|test| test.real.size == Size::Long) =>
            {
                let step = Inst { is_tested: true, ..Inst::binary(Opcode::Subq, Size::Long, immediate(1), counter) };
                let insts = vec![Inst::unary(Opcode::Clr, Size::Word, counter).with(Kind::Merge), step];
                let (exit, frequency) = (Exit::Branch(Cond::Cc, targets), block.frequency * (1.0 - bias));
                borrows.push(Block { insts, exit, frequency, bias: 0.0, origin: block.origin });
                (Exit::Count(reg, [targets[0], count + borrows.len() - 1]), 2)
            }
            Operand::Reg(counter) if counter.is_data() => (Exit::Count(counter, targets), 2),
            Operand::Reg(_) => continue,
            _ => (Exit::Branch(Cond::Cc, targets), 1),
        };
        block.insts.truncate(block.insts.len() - dropped);
        block.insts.last_mut().filter(|_| dropped == 1).into_iter().for_each(|step| step.is_tested = true);
        (block.exit, block.bias) = (exit, bias);
    }
    code.blocks.extend(borrows);
}

/// Does the few cheap moves of one arm before the test, where the other arm does not mind, so that it needs no jump.
pub fn speculate(code: &mut Code) {
    let (mut live_in, predecessors) = (live_in(code), code.predecessors());
    for number in 0..code.blocks.len() {
        let block = &code.blocks[number];
        let (targets, position, tested) = match (&block.exit, block.insts.last()) {
            (&Exit::Branch(_, targets), Some(test))
                if matches!(test.real.opcode, Opcode::Cmp | Opcode::Tst | Opcode::Btst) =>
            {
                (targets, block.insts.len() - 1, test.real_registers().0)
            }
            (&Exit::Count(counter, targets), _) => (targets, block.insts.len(), RegSet::of(counter)),
            _ => continue,
        };
        let gain = |side: usize| {
            let (arm, other) = (&code.blocks[targets[side]], targets[1 - side]);
            let (Exit::Jump(join), 1) = (&arm.exit, predecessors[targets[side]].len()) else { return None };
            let is_harmless = |inst: &Inst| {
                let reads_counter =
                    matches!(block.exit, Exit::Count(..)) && (inst.real_registers().0 & tested).count() > 0;
                plain_definition(inst).is_some_and(|to| !(live_in[other] | tested).contains(to))
                    && !inst.touches_memory()
                    && !reads_counter
            };
            let share = if side == 0 { block.bias } else { 1.0 - block.bias };
            let needs_jump = code.blocks[other].exit == Exit::Jump(*join) || share > 0.75;
            let cycles = (needs_jump && arm.insts.len() <= MAX_SPECULATED && arm.insts.iter().all(is_harmless))
                .then(|| cycles(&arm.insts))?;
            Some((10.0 * share.min(0.5) - (1.0 - share) * cycles as f32, side)).filter(|gain| gain.0 > 0.0)
        };
        if let Some((_, side)) = [0, 1].into_iter().filter_map(gain).max_by(|a, b| a.0.total_cmp(&b.0)) {
            let moved = std::mem::take(&mut code.blocks[targets[side]].insts);
            let written = moved.iter().fold(RegSet::EMPTY, |written, inst| written | inst.real_registers().1);
            live_in[targets[side]] |= written;
            code.blocks[number].insts.splice(position..position, moved);
        }
    }
}

fn cycles(insts: &[Inst]) -> u32 {
    insts.iter().map(|inst| Instruction::cycles(&inst.real).max).sum()
}

/// Replaces a frequent jump with a copy of the block that it goes to. Tells whether it did.
pub fn duplicate_tails(code: &mut Code, order: &[usize]) -> bool {
    let mut next = vec![None; code.blocks.len()];
    order.windows(2).for_each(|pair| next[pair[0]] = Some(pair[1]));
    let mut changed = false;
    for &number in order {
        let Block { exit: Exit::Jump(target), frequency, .. } = code.blocks[number] else { continue };
        let tail = &code.blocks[target];
        // The copy can fall through to no target, so it saves a jump only on the likelier way.
        let (share, exit_bytes) = match tail.exit {
            _ if next[number] == Some(target) || target == number => continue,
            Exit::Jump(onward) if next[target] != Some(onward) => (1.0, 0),
            Exit::Branch(..) => (tail.bias.max(1.0 - tail.bias) - 0.1, 3),
            Exit::Count(..) => (tail.bias, 0),
            _ => continue,
        };
        let added = bytes(tail) + exit_bytes;
        let is_copyable =
            added <= MAX_TAIL_BYTES && tail.insts.iter().all(|inst| !matches!(inst.kind, Kind::Inline { .. }));
        if is_copyable && frequency > 1.5 && 10.0 * share * frequency >= CYCLES_FOR_A_BYTE * added as f32 {
            let tail = tail.clone();
            code.blocks[target].frequency = (tail.frequency - frequency).max(0.0);
            let block = &mut code.blocks[number];
            block.insts.extend(tail.insts);
            (block.exit, block.bias, block.origin, changed) = (tail.exit, tail.bias, tail.origin, true);
        }
    }
    changed
}
