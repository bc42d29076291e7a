//! Takes every reachable function through the passes, callees before their callers.
//!
//! The slow steps run on all cores. Whatever names a symbol runs in a fixed order, so the result is always the same.

use mega_isa::{Expr, Item, Program, Section, Symbol, SymbolKind, Symbols};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::analysis::{Cfg, Loops};
use crate::error::{Error, Result};
use crate::globals::{Globals, Work};
use crate::identical::Twins;

use crate::interprocedural::{CallGraph, effects, fields, inline, ranges, tables};
use crate::ir::Function;
use crate::llvm::{Definition, Module};
use crate::machine::Code;
use crate::select::{Summaries, Summary};
use crate::{
    Guide, Guided, Input, Memo, ObjectNames, Options, cold, data, finish, lower, outline, panic_formats, profile,
    select, steps,
};

/// Set this environment variable to part of a function's symbol to see the function after every pass.
pub const TRACE_VARIABLE: &str = "MEGA_TRACE_PASSES";

/// A function in our IR, and where its code is to go.
pub struct Pending {
    pub name: String,
    pub symbol: Symbol,
    pub section: Section,
    pub function: Function,
    pub trace: bool,
}

impl Pending {
    /// A function that the generator has made itself.
    pub fn new(name: String, function: Function, symbols: &mut Symbols) -> Self {
        let symbol = symbols.private(&name);
        symbols.set_kind(symbol, SymbolKind::Function);
        let section =
            Section { name: format!(".text.{name}"), align: 2, keep: false, items: vec![Item::Label(symbol)] };
        Self { name, symbol, section, function, trace: false }
    }
}

pub fn compile(
    input: &Input,
    objects: Option<&ObjectNames>,
    guide: Guide,
    options: &Options,
    memo: &Memo,
) -> Result<(Program, Guided)> {
    let libraries = objects.map(|_| lower::GCC_LIBRARY).into_iter().chain(input.libraries.iter().copied());
    let texts = [input.program].into_iter().chain(libraries).chain([lower::SUPPORT_LIBRARY]);
    let modules = texts.map(Module::index).collect::<Result<Vec<_>>>()?;
    let mut program = Program::default();
    mega_asm::assemble_module(&modules[0].assembly, &mut program)
        .map_err(|error| Error::new(format!("in `global_asm!`: {error}")))?;
    let mut globals = Globals::new(modules, std::mem::take(&mut program.symbols), objects)?;
    let (mut functions, trace) = (Vec::new(), std::env::var(TRACE_VARIABLE).ok());
    while let Some(work) = globals.next_work() {
        let (Work::Variable(id) | Work::Function(id, _) | Work::Adapter(id, _)) = work;
        let name = globals.get(id).name.clone();
        let done = match work {
            Work::Variable(_) => data::section(&mut globals, id).map(|section| program.sections.push(section)),
            _ => prepare(&mut globals, work, options, trace.as_deref()).map(|pending| functions.push(pending)),
        };
        done.map_err(|error| error.within(&name))?;
    }
    program.sections.append(&mut globals.tables);
    program.equates.extend(globals.aliases.iter().map(|&(alias, target)| (alias, Expr::address(target, 0))));
    (program.symbols, program.sources) = (globals.symbols, globals.debug.sources);
    panic_formats::run(&mut functions, &program);
    let guided = reshape(&mut functions, guide, options, memo, &mut program)?;
    let graph = call_graph(&functions);
    cold::find(&mut functions, &graph, &program.sections, options.goal);
    optimise(&mut functions, &graph, options, &program.symbols, memo)?;
    outline::expressions::run(&mut functions, &mut program.symbols);
    let linked = objects.iter().flat_map(|objects| &objects.defined).filter_map(|name| program.symbols.find(name));
    generate(functions, &linked.collect(), options, memo, &mut program)?;
    outline::run(&mut program);
    Ok((program, guided))
}

/// Gives the results in order, or else the first error.
fn in_parallel<T: Send, R: Send>(items: &mut [T], work: impl Fn(&mut T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let results: Vec<Result<R>> = items.par_iter_mut().with_max_len(1).map(&work).collect();
    results.into_iter().collect()
}

fn call_graph(functions: &[Pending]) -> CallGraph {
    CallGraph::of(&functions.iter().map(|pending| (pending.symbol, &pending.function)).collect::<Vec<_>>())
}

fn bodies(functions: &mut [Pending]) -> Vec<&mut Function> {
    functions.iter_mut().map(|pending| &mut pending.function).collect()
}

/// Runs the first phase, and then all that goes by how often code runs and changes which functions there are.
fn reshape(
    functions: &mut Vec<Pending>,
    guide: Guide,
    options: &Options,
    memo: &Memo,
    program: &mut Program,
) -> Result<Guided> {
    in_parallel(functions, |pending| steps::canonicalise(pending, options, &program.symbols, memo))?;
    let (guided, graph) = (profile::apply(guide, functions, &program.sources), call_graph(functions));
    tables::promise_loads(&mut bodies(functions), &program.sections);
    ranges::through_calls(&mut bodies(functions), &graph);
    fields::promise_loads(&mut bodies(functions), &graph);
    inline::run(functions, &graph, options, &mut program.symbols, &mut program.sources)?;
    Ok(guided)
}

/// After the first phase, the functions learn from each other what their calls touch and which values they pass.
fn optimise(
    functions: &mut [Pending],
    graph: &CallGraph,
    options: &Options,
    symbols: &Symbols,
    memo: &Memo,
) -> Result<()> {
    effects::label_calls(&mut bodies(functions), graph);
    ranges::through_calls(&mut bodies(functions), graph);
    in_parallel(functions, |pending| steps::optimise(pending, options, symbols, memo)).map(drop)
}

fn prepare(globals: &mut Globals, work: Work, options: &Options, trace: Option<&str>) -> Result<Pending> {
    let (id, symbol, mut function) = match work {
        Work::Function(id, body) => (id, globals.get(id).symbol, lower::function(globals, id, &body, options.goal)?),
        Work::Adapter(id, symbol) => (id, symbol, lower::adapter(globals, id, options.goal)?),
        Work::Variable(_) => return Err(Error::internal("a static is compiled as a function")),
    };
    let (global, name) = (globals.get(id), globals.symbols.name(symbol).unwrap_or_default().to_owned());
    let trace = trace.is_some_and(|part| name.contains(part));
    let mut section =
        Section { name: format!(".text.{name}"), align: 2, keep: false, items: vec![Item::Label(symbol)] };
    if let (Definition::Function { section: chosen, align, .. }, true) = (&*global.definition, symbol == global.symbol)
    {
        section = Section { name: chosen.clone().unwrap_or(section.name), align: *align, keep: global.keep, ..section };
    }
    function.is_pinned = section.align > 2 || section.name.strip_prefix(".text.") != Some(&name);
    Ok(Pending { name, symbol, section, function, trace })
}

/// `linked` is what object files define. They never check the stack, so their callers do, as those of a recursion do.
pub fn generate(
    functions: Vec<Pending>,
    linked: &FxHashSet<Symbol>,
    options: &Options,
    memo: &Memo,
    program: &mut Program,
) -> Result<()> {
    let graph = call_graph(&functions);
    let (mut summaries, mut codes) = (Summaries::default(), vec![Default::default(); functions.len()]);
    // Level by level, callers know what each callee really overwrites.
    for level in &graph.levels {
        let mut selected: Vec<(&Pending, Code)> = Vec::new();
        for pending @ Pending { name, function, .. } in level.iter().map(|&number| &functions[number]) {
            let code =
                select::run(function, &Cfg::of(function), &Loops::of(function), &mut program.symbols, &summaries);
            selected.push((pending, code.map_err(|error| error.within(name))?));
        }
        let orders = in_parallel(&mut selected, |(pending, code)| {
            steps::allocate(pending, code, &summaries, options, &program.symbols, memo)
        })?;
        for (((pending, code), order), &number) in selected.into_iter().zip(orders).zip(level) {
            summaries.insert(pending.symbol, Summary::of(&code, &summaries));
            codes[number] = (code, order);
        }
    }
    let (mut codes, orders): (Vec<Code>, Vec<Vec<usize>>) = codes.into_iter().unzip();
    finish::saves::choose(&mut codes, &graph);
    let is_compiled = |callee| graph.numbers.contains_key(&callee) || linked.contains(&callee);
    let (mut needs, mut twins) = (finish::StackNeeds::default(), Twins::default());
    // In postorder, most calls are near enough for a `BSR`.
    for &number in &graph.postorder {
        let pending = &functions[number];
        let options = &options.of(&pending.function);
        let emitted =
            finish::emit(&codes[number], &orders[number], options, &mut program.symbols, &needs, &is_compiled);
        let (items, need) = emitted.map_err(|error| error.within(&pending.name))?;
        needs.insert(pending.symbol, need);
        place(pending, items, &mut twins, program);
    }
    Ok(())
}

/// Adds a function's code to the program, unless an identical function is there to serve for it.
fn place(Pending { name, symbol, section, .. }: &Pending, items: Vec<Item>, twins: &mut Twins, program: &mut Program) {
    let section = Section { items: [section.items.clone(), items].concat(), ..section.clone() };
    // A function that has asked for a place keeps it, and so does one whose assembly defines a name.
    let is_named = |item: &Item| matches!(*item, Item::Label(label) if program.symbols.name(label).is_some());
    let is_ordinary = !section.keep
        && section.align == 2
        && section.name.strip_prefix(".text.") == Some(name)
        && !section.items[1..].iter().any(is_named);
    match is_ordinary.then(|| twins.find(*symbol, &section)).flatten() {
        Some(twin) => program.equates.push((*symbol, Expr::address(twin, 0))),
        None => program.sections.push(section),
    }
}
