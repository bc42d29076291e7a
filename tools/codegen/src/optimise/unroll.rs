//! Repeats the body of a short, hot loop whose count is constant, so that it tests and steps less often.

use mega_isa::Size;

use super::duplicate::{self, MAX_LOOPS};
use crate::analysis::{Cfg, Frequencies, Induction, Loop, Loops};
use crate::ir::{Function, Op, Value};

/// The most instructions that an unrolled body may have. A turn's overhead is about two instructions.
const MAX_WEIGHT: usize = 64;
const MAX_FACTOR: u32 = 8;
/// How often the body must run in one call, and how often to get twice the room.
const LEAST_FREQUENCIES: [f32; 2] = [30.0, 500.0];
/// With a profile, the same in a frame's worth of work.
const LEAST_RATES: [f32; 2] = [5.0, 30.0];

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    let frequencies = Frequencies::of(function, &cfg, &loops);
    let chosen: Vec<_> = loops
        .all
        .iter()
        .rev()
        .filter(|each| !each.has_inner)
        .filter_map(|each| Some((each, factor(function, each, room(function, &frequencies, each))?)))
        .take(MAX_LOOPS)
        .collect();
    chosen.iter().for_each(|(each, _)| duplicate::close(function, &cfg, each));
    chosen.into_iter().for_each(|(each, factor)| unroll(function, each, factor));
}

/// How many times the usual limits a loop has earned.
pub fn room(function: &Function, frequencies: &Frequencies, each: &Loop) -> u32 {
    let reached = |runs: f32, steps: &[f32]| steps.iter().filter(|&&least| runs >= least).count() as u32;
    // A loop around it that calls may well wait for the next frame on each turn.
    let loops = Loops::of(function);
    let is_in_one_frame = || loops.around(each.header).all(|id| !loops.all[id].has_call(function));
    match frequencies.rate(function, each.header) {
        Some(rate) => reached(rate, &LEAST_RATES),
        None => match reached(frequencies.block(each.header), &LEAST_FREQUENCIES) {
            2 if !is_in_one_frame() => 1,
            room => room,
        },
    }
}

/// How many instructions only scale the loop's variables and add them to addresses. Pointers will take their place.
fn indexing(function: &Function, each: &Loop) -> usize {
    let mut moving: Vec<Value> = Induction::all(function, each).iter().map(|variable| variable.param).collect();
    let blocks = each.blocks.iter().map(|&block| &function[block]);
    let own: Vec<Value> = blocks.flat_map(|block| block.params.iter().chain(&block.body)).copied().collect();
    let is_indexing = |&&value: &&Value| {
        let inst = &function[value];
        let is_linear = matches!((inst.op, inst.size), (Op::Add | Op::Shl | Op::Mul, Size::Long))
            && inst.args.iter().all(|arg| moving.contains(arg) || !own.contains(arg));
        moving.extend(is_linear.then_some(value));
        is_linear && function.without_offset(value).0 == value
    };
    own.iter().filter(is_indexing).count()
}

/// One turn may be left over, and goes ahead of the loop.
fn factor(function: &Function, each: &Loop, room: u32) -> Option<u32> {
    let (turns, whole) = (Induction::constant_turns(function, each)?, duplicate::weight(function, each));
    let most = room as usize * MAX_WEIGHT;
    let weight = (whole < 2 * most).then(|| whole - indexing(function, each))?;
    let fits =
        |&factor: &u32| factor <= turns && turns % factor <= 1 && (factor + turns % factor) as usize * weight <= most;
    let greatest = MAX_FACTOR * if function.heat.is_some() { room } else { 1 };
    let best = (2..=greatest).filter(fits).max_by_key(|&factor| factor * if turns % factor == 0 { 3 } else { 2 });
    best.filter(|_| duplicate::can_copy(function, &each.blocks))
}

/// Chains the copies after the original. Only the last of them tests, unless they make every turn.
fn unroll(function: &mut Function, each: &Loop, factor: u32) {
    let (Some((latch, back)), Some((test, stay))) = (each.back_edge, each.last_test) else { return };
    let (Some(turns), Some(preheader)) = (Induction::constant_turns(function, each), each.preheader) else { return };
    let is_whole = turns / factor == 1;
    if turns % factor == 1 {
        let copy = duplicate::copy(function, each);
        function[copy[&latch]].exit.edges[back].target =
            std::mem::replace(&mut function[preheader].exit.edges[0].target, copy[&each.header]);
        function[copy[&test]].exit.settle(stay);
    }
    let copies: Vec<_> = (1..factor).map(|_| duplicate::copy(function, each)).collect();
    let (mut latch_before, mut test_before) = (latch, test);
    for copy in copies {
        function[latch_before].exit.edges[back].target = copy[&each.header];
        function[test_before].exit.settle(stay);
        (latch_before, test_before) = (copy[&latch], copy[&test]);
    }
    function[latch_before].exit.edges[back].target = each.header;
    if is_whole {
        function[test_before].exit.settle(1 - stay);
    }
}
