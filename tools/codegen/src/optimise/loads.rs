//! Moves loads out of loops that write no memory.
//!
//! LLVM leaves a load that a turn may skip, in case its address is bad. But no read faults here unless it is odd, and
//! memory close to what has just been read is memory too.

use mega_isa::Size;

use crate::analysis::{Cfg, Frequencies, Loops};
use crate::ir::{BlockId, Function, Op, Value};

/// How far from a known good address a load may be.
const NEAR: u32 = 32;
/// More would not stay in registers.
const MAX_HOISTED: usize = 4;
/// How many blocks ahead of the loop are searched.
const MAX_BLOCKS: usize = 4;

/// The base and offset of a plain load.
fn place(function: &Function, load: Value) -> Option<(Value, i32)> {
    let Op::Load(access) = function[load].op else { return None };
    let address = function[load].args[0];
    let (base, offset) = function.without_offset(address);
    (!access.volatile && access.index.is_none()).then_some((base, offset.wrapping_add(access.offset)))
}

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    let (frequencies, homes) = (Frequencies::of(function, &cfg, &loops), function.homes());
    for (id, each) in loops.all.iter().enumerate().filter(|(_, each)| !each.has_inner) {
        let mut values = each.blocks.iter().flat_map(|&block| &function[block].body);
        let (Some(preheader), false) = (each.preheader, values.any(|&value| function[value].op.has_effect())) else {
            continue;
        };
        let is_first = |block: &BlockId| (*block != BlockId::ENTRY).then(|| cfg.parent(*block));
        let made: Vec<Value> = std::iter::successors(Some(preheader), is_first)
            .take(MAX_BLOCKS)
            .flat_map(|block| function[block].body.iter().copied())
            .collect();
        let is_safe = |&load: &Value| {
            let Some((base, offset)) = place(function, load) else { return false };
            let vouches = |&known: &Value| {
                let is_even = |at: i32| function[known].size > Size::Byte && at.abs_diff(offset).is_multiple_of(2);
                place(function, known).is_some_and(|(other, at)| {
                    other == base && at.abs_diff(offset) <= NEAR && (function[load].size == Size::Byte || is_even(at))
                })
            };
            !loops.contains(id, homes[function[load].args[0].index()]) && made.iter().any(vouches)
        };
        let hot = each.blocks.iter().filter(|&&block| frequencies.block(block) > 1.5 * frequencies.block(preheader));
        let chosen: Vec<Value> =
            hot.flat_map(|&block| function[block].body.iter().copied()).filter(is_safe).take(MAX_HOISTED).collect();
        for load in chosen {
            function[homes[load.index()]].body.retain(|&value| value != load);
            function[preheader].body.push(load);
        }
    }
}
