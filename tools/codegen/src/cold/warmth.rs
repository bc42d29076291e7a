//! The most often that each function may run, by the program's shape alone.

use mega_isa::{Expr, Item, Section, Symbol};
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Loop, Loops};
use crate::convention::Style;
use crate::interprocedural::CallGraph;
use crate::ir::{BlockId, Constant, ExitKind, Function, Op};
use crate::program::Pending;

/// Where the runtime starts the program, and where it reports a fault.
const ENTRY: &str = "__m68k_main";
const FAULT_HOOK: &str = "__m68k_fault";
/// Part of the symbol of everything in `core::panicking`, in either mangling.
const PANICKING: &str = "4core9panicking";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Warmth {
    /// Only on the way to a crash report.
    Panic,
    /// Only for start-up or for a `#[cold]` function, and not from a loop of theirs.
    Seldom,
    Warm,
    /// For an interrupt, or for a function in a section of its own.
    Timed,
}

struct Survey<'a> {
    functions: &'a [Pending],
    graph: &'a CallGraph,
    /// For each block of each function, whether it leads to a panic without going round a loop.
    doomed: Vec<Vec<bool>>,
}

/// Carries warmth from the entries along calls, and along the addresses in code and in `sections`.
pub fn of(functions: &[Pending], graph: &CallGraph, sections: &[Section]) -> Vec<Warmth> {
    let survey = Survey::new(functions, graph);
    let is_rare: Vec<bool> = (0..functions.len()).map(|number| survey.is_declared_cold(number)).collect();
    let named = |section: &Section| Vec::from_iter(section.items.iter().flat_map(Item::exprs).flat_map(Expr::symbols));
    let is_entry = |symbol| graph.numbers.get(&symbol).is_some_and(|&it| functions[it].function.style.is_c());
    let (mut constants, mut pending, mut known) = (FxHashMap::default(), survey.entries(), FxHashMap::default());
    for section in sections {
        match section.items.first() {
            Some(&Item::Label(label)) if section.name.starts_with(".rodata.") => _ = constants.insert(label, section),
            _ => pending.extend(named(section).into_iter().filter(|&it| !is_entry(it)).map(|it| (it, Warmth::Warm))),
        }
    }
    while let Some((symbol, warmth)) = pending.pop() {
        if known.get(&symbol) >= Some(&warmth) {
            continue;
        }
        known.insert(symbol, warmth);
        pending.extend(constants.get(&symbol).into_iter().flat_map(|it| named(it)).map(|it| (it, warmth)));
        let Some(&number) = graph.numbers.get(&symbol) else { continue };
        let (function, doomed) = (&functions[number].function, &survey.doomed[number]);
        let loops = Loops::of(function);
        for block in function.block_ids() {
            // A program may do all of its work and then panic.
            let is_dying = warmth == Warmth::Panic || doomed[block.index()] && !doomed[0];
            let most = if is_dying { Warmth::Panic } else { warmth.max(Warmth::Warm) };
            let runs_once = warmth == Warmth::Seldom && loops.innermost(block).is_none();
            for callee in survey.callees(number, block) {
                let is_seldom = most == Warmth::Warm && (runs_once || is_rare[callee]) && !graph.is_reentered[callee];
                pending.push((functions[callee].symbol, if is_seldom { Warmth::Seldom } else { most }));
            }
            // A pointer may be called at any later time.
            pending.extend(function.operands(block).filter_map(|value| match function.as_constant(value)? {
                Constant::Address(symbol, _) => Some((symbol, most)),
                _ => None,
            }));
        }
    }
    functions.iter().map(|it| known.get(&it.symbol).copied().unwrap_or(Warmth::Warm)).collect()
}

impl<'a> Survey<'a> {
    fn new(functions: &'a [Pending], graph: &'a CallGraph) -> Self {
        let mut this = Self { functions, graph, doomed: vec![Vec::new(); functions.len()] };
        for &number in &graph.postorder {
            let Pending { name, function, .. } = &functions[number];
            let mut own = vec![name.contains(PANICKING) && !function.returns(); function.blocks.len()];
            for &block in Cfg::of(function).order.iter().rev() {
                let edges = &function[block].exit.edges;
                own[block.index()] |= this.callees(number, block).any(|it| this.doomed[it].first() == Some(&true))
                    || !edges.is_empty() && edges.iter().all(|edge| own[edge.target.index()]);
            }
            this.doomed[number] = own;
        }
        this
    }

    fn function(&self, number: usize) -> &'a Function {
        &self.functions[number].function
    }

    fn callees(&self, number: usize, block: BlockId) -> impl Iterator<Item = usize> {
        let function = self.function(number);
        function[block].body.iter().filter_map(|&value| match function[value].op {
            Op::Call(call) => self.graph.callee(&function.calls[call as usize]),
            _ => None,
        })
    }

    /// The functions that have callers out of sight.
    fn entries(&self) -> Vec<(Symbol, Warmth)> {
        let warmth = |Pending { name, function, .. }: &Pending| match function.style {
            _ if function.is_pinned => Some(Warmth::Timed),
            Style::Private | Style::Indirect => None,
            _ if name == FAULT_HOOK => Some(Warmth::Panic),
            _ if name == ENTRY && self.has_main_loop() => Some(Warmth::Seldom),
            _ => Some(Warmth::Warm),
        };
        self.functions.iter().filter_map(|pending| Some((pending.symbol, warmth(pending)?))).collect()
    }

    /// LLVM also calls a function cold if it always calls one that is, whatever else it does.
    fn is_declared_cold(&self, number: usize) -> bool {
        let function = self.function(number);
        let mut pending = Vec::from_iter(function.is_cold.then_some(BlockId::ENTRY));
        let mut is_seen = vec![false; function.blocks.len()];
        while let Some(block) = pending.pop() {
            let calls_cold = self.callees(number, block).any(|callee| self.function(callee).is_cold);
            if !std::mem::replace(&mut is_seen[block.index()], true) && !calls_cold {
                if function[block].exit.kind == ExitKind::Return {
                    return true;
                }
                pending.extend(function[block].exit.edges.iter().map(|edge| edge.target));
            }
        }
        false
    }

    /// Whether endless loops reach at least half of the program. If not, its work is what comes before them.
    fn has_main_loop(&self) -> bool {
        let (mut is_reached, mut pending, mut inside) = (vec![false; self.functions.len()], Vec::new(), 0);
        for number in (0..self.functions.len()).filter(|&number| !self.function(number).returns()) {
            let (loops, doomed) = (Loops::of(self.function(number)), &self.doomed[number]);
            let is_endless = |&(id, each): &(usize, &Loop)| {
                let mut edges = each.blocks.iter().flat_map(|&block| &self.function(number)[block].exit.edges);
                each.parent.is_none() && edges.all(|it| loops.contains(id, it.target) || doomed[it.target.index()])
            };
            let endless = loops.all.iter().enumerate().filter(is_endless);
            pending.extend(endless.flat_map(|(_, each)| &each.blocks).map(|&block| (number, block)));
        }
        while let Some((number, block)) = pending.pop() {
            inside += self.function(number)[block].body.len();
            for callee in self.callees(number, block).filter(|&it| !std::mem::replace(&mut is_reached[it], true)) {
                pending.extend(self.function(callee).block_ids().map(|block| (callee, block)));
            }
        }
        2 * inside >= self.functions.iter().flat_map(|it| &it.function.blocks).map(|block| block.body.len()).sum()
    }
}
