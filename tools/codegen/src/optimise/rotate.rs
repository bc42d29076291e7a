//! Moves where loops begin, so that each has one set of variables and tests for its end at the bottom.
//!
//! LLVM turns a loop with a `continue` or a `filter` into two, one within the other, that step the same variables.
//! Neither then has a count or a stride, and it leaves their test at the top.

use rustc_hash::FxHashMap;

use super::duplicate::{self, MAX_LOOPS};
use crate::analysis::{Cfg, Frequencies, Induction, Loop, Loops};
use crate::ir::{Block, BlockId, Edge, ExitKind, Function, Op, Value};

/// The longest header that is copied.
const MAX_INSTRUCTIONS: usize = 6;

/// Makes one loop of two, where the outer carries on from the very step that the inner last took.
pub fn rejoin(function: &mut Function) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    let mut chosen: Vec<&Loop> = Vec::new();
    for inner in &loops.all {
        let Some(outer) = inner.parent.map(|id| &loops.all[id]) else { continue };
        let Some((latch, number)) = outer.back_edge else { continue };
        let carries_on = |variable: &Induction| {
            let mut carried = function[outer.header].params.iter().zip(&function[latch].exit.edges[number].args);
            carried.any(|pair| pair == (&variable.start, &variable.next))
        };
        if inner.preheader == Some(outer.header)
            && is_short(function, outer)
            && chosen.iter().all(|other| other.header != inner.header)
            && Induction::all(function, inner).iter().any(carries_on)
        {
            chosen.push(outer);
        }
    }
    let mut replacements = FxHashMap::default();
    chosen.into_iter().for_each(|outer| bypass(function, &cfg, outer.header, 0, &mut replacements));
    function.substitute(&replacements);
}

/// Puts a test at the top of a loop at its bottom instead, with a copy ahead of the loop.
pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let loops = Loops::of(function);
    let frequencies = Frequencies::of(function, &cfg, &loops);
    let staying_edge = |id: usize, each: &Loop| {
        let exit = &function[each.header].exit;
        let leaves =
            |edge: &Edge| !loops.contains(id, edge.target) && !frequencies.is_cold_beside(edge.target, each.header);
        let is_open = each.back_edge.is_some()
            && (each.last_test.is_none() || tests_flag(function, each) || counts_first(function, each))
            && is_short(function, each);
        (is_open && matches!(exit.kind, ExitKind::Branch(..))).then(|| Some(1 - exit.edges.iter().position(leaves)?))?
    };
    let all = loops.all.iter().enumerate().rev();
    let chosen: Vec<_> = all.filter_map(|(id, each)| Some((each, staying_edge(id, each)?))).take(MAX_LOOPS).collect();
    chosen.iter().for_each(|(each, _)| duplicate::close_blocks(function, &cfg, &each.blocks, &[each.header]));
    let mut replacements = FxHashMap::default();
    chosen.into_iter().for_each(|(each, stay)| bypass(function, &cfg, each.header, stay, &mut replacements));
    function.substitute(&replacements);
}

/// Whether the header's test counts the turns and the last test does not, as in a search.
fn counts_first(function: &Function, each: &Loop) -> bool {
    let variables = Induction::all(function, each);
    let counts = |block| Induction::exit_test(function, &variables, block, 0).is_some();
    counts(each.header) && each.last_test.is_some_and(|(last, _)| !counts(last))
}

/// Whether the header only acts on a comparison that the last turn made, as a loop over `a..=b` does.
fn tests_flag(function: &Function, each: &Loop) -> bool {
    let (header, Some((latch, number))) = (&function[each.header], each.back_edge) else { return false };
    let mut carried = header.params.iter().zip(&function[latch].exit.edges[number].args);
    carried
        .any(|(param, &next)| header.exit.args.first() == Some(param) && matches!(function[next].op, Op::Compare(..)))
}

fn is_short(function: &Function, each: &Loop) -> bool {
    function[each.header].body.len() <= MAX_INSTRUCTIONS && duplicate::can_copy(function, &[each.header])
}

/// Gives each way into a header a copy of it. What it made becomes the parameters of the target of its edge `onward`,
/// which must dominate every use.
fn bypass(function: &mut Function, cfg: &Cfg, header: BlockId, onward: usize, renamed: &mut FxHashMap<Value, Value>) {
    let Block { params, body, mut exit } = std::mem::take(&mut function[header]);
    let target = exit.edges[onward].target;
    for &value in params.iter().chain(&body) {
        let param = function.add_param(target, function[value].size);
        for &(from, number) in cfg.incoming(target).iter().filter(|edge| edge.0 != header) {
            function[from].exit.edges[number].args.push(param);
        }
        exit.edges[onward].args.push(value);
        renamed.insert(value, param);
    }
    let original = Block { params, body, exit };
    cfg.incoming(header).iter().for_each(|&way| _ = duplicate::copy_onto(function, &original, way));
}
