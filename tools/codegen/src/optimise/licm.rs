//! Moves work that is the same on every turn of a loop to before the loop.

use crate::analysis::{Cfg, Frequencies, Loops};
use crate::ir::{Function, Op};

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    if loops.all.is_empty() {
        return;
    }
    let (frequencies, mut homes) = (Frequencies::of(function, &cfg, &loops), function.homes());
    for (id, each) in loops.all.iter().enumerate() {
        let Some(preheader) = each.preheader else { continue };
        let is_hot = |&&block: &&_| {
            loops.innermost(block) == Some(id) && frequencies.block(block) > frequencies.block(preheader)
        };
        for &block in each.blocks.iter().filter(is_hot) {
            for value in std::mem::take(&mut function[block].body) {
                let inst = &function[value];
                let can_move = inst.op.is_pure() && !inst.op.may_trap() && !matches!(inst.op, Op::Compare(..));
                let is_invariant = inst.args.iter().all(|arg| !loops.contains(id, homes[arg.index()]));
                let home = if can_move && is_invariant { preheader } else { block };
                function[home].body.push(value);
                homes[value.index()] = home;
            }
        }
    }
}
