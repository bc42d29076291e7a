//! Branch chaining: a cold branch that needs a long form goes by way of a nearby one to the same place.
//!
//! A branch keeps the flags, so the second is taken too if it has the same condition, or none. It is always nearer to
//! the target than the first, so no chain goes round. Lengths are only estimates, and the linker has the last word.

use mega_isa::{Cond, Expr, Instruction, Item, Note, Opcode, Operand, Symbol, Symbols, Width};
use rustc_hash::FxHashMap;

use super::bytes;

/// A little under that of a short branch.
const REACH: u32 = 122;

struct Branch {
    position: usize,
    cond: Cond,
    /// The position of its label.
    target: usize,
    is_cold: bool,
}

fn branches(items: &[Item]) -> Vec<Branch> {
    let label =
        |(position, item): (usize, &Item)| if let Item::Label(it) = *item { Some((it, position)) } else { None };
    let labels: FxHashMap<Symbol, usize> = items.iter().enumerate().filter_map(label).collect();
    let (mut branches, mut is_cold) = (Vec::new(), false);
    for (position, item) in items.iter().enumerate() {
        match *item {
            Item::Note(Note::Cold(is)) => is_cold = is,
            Item::Instruction(Instruction {
                opcode: Opcode::Bcc(cond),
                dst: Some(Operand::Target(Expr { plus: Some(label), minus: None, addend: 0 }, Width::Auto)),
                ..
            }) => branches.extend(labels.get(&label).map(|&target| Branch { position, cond, target, is_cold })),
            _ => {}
        }
    }
    branches
}

fn addresses(lengths: &[u32]) -> Vec<u32> {
    lengths.iter().scan(0, |address, length| Some(std::mem::replace(address, *address + length))).collect()
}

pub fn run(items: &mut Vec<Item>, symbols: &mut Symbols) {
    if !items.contains(&Item::Note(Note::Cold(true))) {
        return;
    }
    let length = |item: &Item| match *item {
        Item::Instruction(real) => bytes(real),
        Item::Value(size, _) => size.bytes(),
        _ => 0,
    };
    let (mut far, mut lengths) = (branches(items), Vec::from_iter(items.iter().map(length)));
    far.iter().for_each(|branch| lengths[branch.position] = 2);
    let at = addresses(&lengths);
    far.iter().filter(|it| at[it.position].abs_diff(at[it.target]) > REACH).for_each(|it| lengths[it.position] = 4);
    let at = addresses(&lengths);
    far.sort_by_key(|branch| (branch.target, branch.position));
    let mut labels = FxHashMap::default();
    for group in far.chunk_by(|a, b| a.target == b.target) {
        let distance = |branch: &Branch| at[branch.position].abs_diff(at[branch.target]);
        for branch in group.iter().filter(|branch| branch.is_cold && distance(branch) > REACH + 8) {
            let serves = |other: &&Branch| {
                [branch.cond, Cond::T].contains(&other.cond)
                    && distance(other) < distance(branch)
                    && at[other.position].abs_diff(at[branch.position]) <= REACH
            };
            let Some(other) = group.iter().filter(serves).min_by_key(|other| distance(other)) else { continue };
            let label = *labels.entry(other.position).or_insert_with(|| symbols.anonymous());
            if let Item::Instruction(real) = &mut items[branch.position] {
                real.dst = Some(Operand::Target(Expr::address(label, 0), Width::Auto));
            }
        }
    }
    let labelled = |(position, item)| labels.get(&position).map(|&label| Item::Label(label)).into_iter().chain([item]);
    *items = std::mem::take(items).into_iter().enumerate().flat_map(labelled).collect();
}
