//! Where size counts, blocks that end alike and go the same way share their ending.

use rustc_hash::FxHashMap;

use super::peephole::plain_definition;
use crate::machine::{Block, Code, Exit, Inst};

/// What sharing adds: a short jump.
const JUMP_BYTES: u32 = 2;
/// Each block is compared with this many before it.
const MAX_PARTNERS: usize = 8;

/// Takes only the blocks whose frequency is below the limit.
pub fn run(code: &mut Code, limit: f32) {
    let mut earlier: FxHashMap<Exit, Vec<usize>> = FxHashMap::default();
    for number in 1..code.blocks.len() {
        let block = &code.blocks[number];
        let goes_one_way = matches!(block.exit, Exit::Jump(_) | Exit::Return(_) | Exit::Unreachable);
        let is_apart = code.keeps_panics_apart && block.exit == Exit::Unreachable;
        if !goes_one_way || is_apart || block.insts.is_empty() || block.frequency >= limit {
            continue;
        }
        let partners = earlier.entry(block.exit.clone()).or_default();
        let offers = partners.iter().enumerate().rev().take(MAX_PARTNERS);
        let offers = offers.map(|(place, &other)| (place, common_ending([&code.blocks[other].insts, &block.insts])));
        let bytes = |insts: &[Inst]| insts.iter().map(|inst| inst.real.length().unwrap_or(4)).sum::<u32>();
        match offers.max_by_key(|(_, (_, shared))| bytes(shared)).filter(|(_, (_, shared))| bytes(shared) > JUMP_BYTES)
        {
            None => partners.push(number),
            Some((place, (rests, insts))) => {
                let (sharers, tail) = ([partners[place], number], code.blocks.len());
                let frequency = sharers.iter().map(|&sharer| code.blocks[sharer].frequency).sum();
                code.blocks.push(Block { insts, frequency, ..block.clone() });
                for (sharer, rest) in sharers.into_iter().zip(rests) {
                    (code.blocks[sharer].insts, code.blocks[sharer].exit) = (rest, Exit::Jump(tail));
                }
                partners[place] = tail;
            }
        }
    }
}

/// What is left of each, and the ending that they share once unrelated moves are put in the same order.
fn common_ending(blocks: [&Vec<Inst>; 2]) -> ([Vec<Inst>; 2], Vec<Inst>) {
    let (mut rests, mut shared) = (blocks.map(Vec::clone), Vec::new());
    let could_be_last = |insts: &[Inst]| -> Vec<usize> {
        let is_movable = |inst: &Inst| plain_definition(inst).is_some() && !inst.touches_memory();
        let can_pass = |inst: &Inst, later: &Inst| is_movable(inst) && is_movable(later) && inst.commutes_with(later);
        (0..insts.len())
            .rev()
            .take(4)
            .filter(|&at| insts[at + 1..].iter().all(|later| can_pass(&insts[at], later)))
            .collect()
    };
    while let [first, second] = rests.each_ref().map(|insts| could_be_last(insts))
        && let Some((a, b)) =
            first.iter().find_map(|&a| Some((a, *second.iter().find(|&&b| rests[0][a] == rests[1][b])?)))
    {
        shared.insert(0, rests[0].remove(a));
        rests[1].remove(b);
    }
    (rests, shared)
}
