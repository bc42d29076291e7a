//! Breaks the life of a register that found no place into parts that may.

use mega_isa::{Operand, Reg, Size};
use rustc_hash::FxHashMap;

use super::{Allocation, Liveness, Stage};
use crate::ir::BlockId;
use crate::machine::Inst;

/// Uses further apart than this are not worth holding a register between.
const MAX_GAP: usize = 12;

#[derive(Clone, Copy)]
struct Mention {
    block: usize,
    index: usize,
    reads: bool,
    writes: bool,
    size: Size,
}

/// A copy, and the block and index of the instruction that it goes before.
type Insertion = (usize, usize, Inst);

impl Allocation<'_> {
    /// Moves each of these registers on a stage. Tells whether any of them, or a part of one, is to try again.
    pub(super) fn split(&mut self, homeless: &[Reg], liveness: &Liveness) -> bool {
        let mut mentions: FxHashMap<Reg, Vec<Mention>> = homeless.iter().map(|&reg| (reg, Vec::new())).collect();
        for (block, code) in self.code.blocks.iter().enumerate().filter(|_| !homeless.is_empty()) {
            for (index, inst) in code.insts.iter().enumerate() {
                inst.for_each_register(|reg, role| {
                    let mention = Mention { block, index, reads: role.reads, writes: role.writes, size: role.size };
                    mentions.get_mut(&reg).into_iter().for_each(|own| own.push(mention));
                });
            }
        }
        let (mut insertions, count_before) = (Vec::new(), self.code.register_count);
        for &reg in homeless {
            let (own, mut next) = (&mentions[&reg], Stage::Spilled);
            let is_constant = self.code.constants.contains_key(&reg);
            let own: Vec<Mention> = own.iter().copied().filter(|mention| !(is_constant && mention.writes)).collect();
            let scope = match self.get(reg).stage {
                // A constant is loaded just before the loop that holds all of its uses.
                Stage::Whole(None) if is_constant => self.loop_after(&mentions[&reg]).map(Some),
                Stage::Whole(scope) => Some(scope),
                _ => None,
            };
            match self.get(reg).stage {
                _ if scope
                    .is_some_and(|scope| self.split_around_loops(reg, scope, &own, liveness, &mut insertions)) =>
                {
                    next = Stage::Remainder
                }
                Stage::Whole(_) | Stage::Remainder => self.split_into_runs(reg, &own, liveness, &mut insertions),
                _ => {}
            }
            self.virtuals[reg.0 as usize].stage = next;
        }
        // Stores come before loads at one place, so that their registers are free again.
        insertions.sort_by_key(|&(block, index, inst): &Insertion| {
            (block, index, matches!(inst.real.dst, Some(Operand::Reg(to)) if to.0 >= count_before))
        });
        for own in insertions.chunk_by(|a, b| a.0 == b.0) {
            let (insts, mut own) = (&mut self.code.blocks[own[0].0].insts, own.iter().peekable());
            for (index, inst) in std::mem::take(insts).into_iter().map(Some).chain([None]).enumerate() {
                insts.extend(
                    std::iter::from_fn(|| own.next_if(|insertion| insertion.1 == index))
                        .map(|insertion| insertion.2)
                        .chain(inst),
                );
            }
        }
        self.code.register_count > count_before
    }

    /// The loop whose preheader writes a register.
    fn loop_after(&self, mentions: &[Mention]) -> Option<usize> {
        let block = mentions.iter().find(|mention| mention.writes)?.block;
        self.loops.all.iter().position(|each| each.preheader.map(BlockId::index) == Some(block))
    }

    fn rename(&mut self, mentions: &[Mention], old: Reg, stage: Stage) -> Reg {
        let new = self.new_register(stage, Some(self.get(old).family));
        for mention in mentions {
            self.code.blocks[mention.block].insts[mention.index]
                .visit_registers(|reg, _| *reg = if *reg == old { new } else { *reg });
        }
        new
    }

    /// What gives a part of a register its value.
    fn fill(&mut self, size: Size, whole: Reg, part: Reg) -> Inst {
        let Some(&constant) = self.code.constants.get(&whole) else { return Inst::copy(size, whole, part) };
        self.code.constants.insert(part, constant);
        self.code.load_constant(constant, size, part)
    }

    /// Gives each loop directly within `scope` its own copy of the register. Tells whether there was such a loop.
    fn split_around_loops(
        &mut self,
        reg: Reg,
        scope: Option<usize>,
        mentions: &[Mention],
        liveness: &Liveness,
        insertions: &mut Vec<Insertion>,
    ) -> bool {
        let loops = self.loops;
        let child =
            |mention: &Mention| loops.around(BlockId(mention.block as u32)).find(|&id| loops.all[id].parent == scope);
        let mut children: Vec<usize> =
            mentions.iter().filter_map(child).filter(|&id| loops.all[id].preheader.is_some()).collect();
        children.sort_unstable();
        children.dedup();
        let is_live_into = |block: usize| liveness.get(reg).contains(liveness.starts[block]);
        if let [only] = children[..]
            && mentions.iter().all(|mention| child(mention) == Some(only))
            && !is_live_into(loops.all[only].header.index())
        {
            return self.split_around_loops(reg, Some(only), mentions, liveness, insertions);
        }
        let size = widest(mentions);
        for &id in &children {
            let (each, inside): (_, Vec<Mention>) =
                (&loops.all[id], mentions.iter().copied().filter(|mention| child(mention) == Some(id)).collect());
            let part = self.rename(&inside, reg, Stage::Whole(Some(id)));
            if let Some(preheader) = each.preheader.filter(|_| is_live_into(each.header.index())).map(BlockId::index) {
                insertions.push((preheader, self.code.blocks[preheader].insts.len(), self.fill(size, reg, part)));
            }
            if inside.iter().any(|mention| mention.writes) {
                let mut exits: Vec<usize> = each
                    .blocks
                    .iter()
                    .flat_map(|block| self.code.blocks[block.index()].exit.targets())
                    .copied()
                    .collect();
                exits.retain(|&exit| !loops.contains(id, BlockId(exit as u32)) && is_live_into(exit));
                exits.sort_unstable();
                exits.dedup();
                insertions.extend(exits.into_iter().map(|exit| (exit, 0, Inst::copy(size, part, reg))));
            }
        }
        !children.is_empty()
    }

    /// Gives each run of nearby uses, with no call among them, its own copy of the register.
    fn split_into_runs(
        &mut self,
        reg: Reg,
        mentions: &[Mention],
        liveness: &Liveness,
        insertions: &mut Vec<Insertion>,
    ) {
        let is_near = |a: &Mention, b: &Mention| {
            let is_call = |inst: &Inst| inst.hidden_effects().is_some_and(|(_, clobbers)| clobbers.count() > 0);
            a.block == b.block
                && b.index - a.index <= MAX_GAP
                && !self.code.blocks[a.block].insts[a.index..b.index].iter().any(is_call)
        };
        let runs: Vec<&[Mention]> =
            mentions.chunk_by(is_near).filter(|run| run[0].index != run[run.len() - 1].index).collect();
        for run in runs {
            let (first, last, part) = (run[0], run[run.len() - 1], self.rename(run, reg, Stage::Run));
            if run.iter().any(|mention| mention.index == first.index && mention.reads) {
                insertions.push((first.block, first.index, self.fill(widest(run), reg, part)));
            }
            let is_wanted_later = liveness.get(reg).contains(liveness.starts[last.block] + 2 * (last.index as u32 + 1));
            if let Some(write) = run.iter().rfind(|mention| mention.writes).filter(|_| is_wanted_later) {
                insertions.push((write.block, write.index + 1, Inst::copy(write.size, part, reg)));
            }
        }
    }
}

fn widest(mentions: &[Mention]) -> Size {
    mentions.iter().map(|mention| mention.size).max().unwrap_or(Size::Long)
}
