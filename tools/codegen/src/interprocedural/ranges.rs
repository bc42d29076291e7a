//! Carries value ranges across calls: from returns to the callers' results, and from arguments to parameters.

use std::cell::LazyCell;

use mega_isa::{Reg, Size};
use rayon::prelude::*;

use super::CallGraph;
use crate::analysis::{Range, Ranges};
use crate::convention::Style;
use crate::ir::{BlockId, ExitKind, Function, Op, Value};

/// Each takes a range through one more call.
const ROUNDS: usize = 2;

/// The ranges of the values that are passed in registers, in the order of those.
type Passed = Vec<Range>;

/// What a function hands to others.
#[derive(Clone, Default)]
struct Handed {
    results: Option<Passed>,
    /// For each call by name, the callee's number.
    arguments: Vec<(usize, Passed)>,
}

fn join(known: &mut Option<Passed>, more: &[Range]) {
    let known = known.get_or_insert_with(|| more.to_vec());
    known.iter_mut().zip(more).for_each(|(known, &more)| *known = known.union(more));
}

impl Handed {
    fn by(function: &Function, graph: &CallGraph) -> Self {
        let (ranges, mut handed) = (LazyCell::new(|| Ranges::of(function)), Self::default());
        for block in function.block_ids() {
            let passed = |values: &[Value], places: &[(Reg, Size)], is_cold: bool| -> Passed {
                let range = |(&value, &(reg, size)): (&Value, &(Reg, Size))| match function.as_number(value, size) {
                    Some(number) => Range::between(size, number.into(), number.into()),
                    // Finding ranges takes time, and those of pointers and of a panic's arguments are of no use.
                    None if function.is_floating(value) || reg.is_address() || is_cold => Range::full(size),
                    None => ranges.at(function, value, size, block),
                };
                values.iter().zip(places).map(range).collect()
            };
            for &value in &function[block].body {
                let Op::Call(call) = function[value].op else { continue };
                let call = &function.calls[call as usize];
                handed
                    .arguments
                    .extend(graph.callee(call).map(|to| (to, passed(&function[value].args, &call.args, call.cold))));
            }
            if function[block].exit.kind == ExitKind::Return {
                join(&mut handed.results, &passed(&function[block].exit.args, &function.results, false));
            }
        }
        handed
    }
}

/// Tells whether the range is news, and worth having.
pub(super) fn promise(function: &mut Function, value: Value, range: Range) -> bool {
    let size = function[value].size;
    let old = function.promised.get(&value).map_or(Range::full(size), |old| old.resized(size));
    let new = old.intersect(range.resized(size)).filter(|new| new.span < old.span && new.span <= size.mask() / 2);

    new.inspect(|&new| _ = function.promised.insert(value, new)).is_some()
}

/// Passes ranges along calls, starting from what each function hands to others.
pub fn through_calls(functions: &mut [&mut Function], graph: &CallGraph) {
    let (mut handed, mut has_news) = (vec![Handed::default(); functions.len()], vec![true; functions.len()]);
    for _ in 0..ROUNDS {
        let stale = handed.par_iter_mut().zip(functions.par_iter()).zip(&has_news).filter(|it| *it.1);
        stale.for_each(|((handed, function), _)| *handed = Handed::by(function, graph));
        has_news = exchange(functions, &handed, graph);
    }
}

/// Promises each function what all the others hand to it. Tells, for each, whether it learnt anything.
fn exchange(functions: &mut [&mut Function], handed: &[Handed], graph: &CallGraph) -> Vec<bool> {
    let mut arguments: Vec<Option<Passed>> = vec![None; functions.len()];
    handed.iter().flat_map(|it| &it.arguments).for_each(|(callee, passed)| join(&mut arguments[*callee], passed));
    let learn = |(function, arguments): (&mut &mut Function, Option<Passed>)| {
        // Any other kind of function may have callers that we do not see.
        let arguments = arguments.filter(|_| function.style == Style::Private).unwrap_or_default();
        let mut news: Vec<(Value, Range)> = function[BlockId::ENTRY].params.iter().copied().zip(arguments).collect();
        for &value in function.blocks.iter().flat_map(|block| &block.body) {
            if let Op::Result(index) = function[value].op
                && let Op::Call(call) = function[function[value].args[0]].op
                && let Some(callee) = graph.callee(&function.calls[call as usize])
            {
                news.extend(handed[callee].results.as_ref().map(|results| (value, results[index as usize])));
            }
        }
        news.into_iter().fold(false, |has_learnt, (value, range)| promise(function, value, range) | has_learnt)
    };
    functions.iter_mut().zip(arguments).map(learn).collect()
}
