//! Takes every reachable function through the passes, callees before their callers.
//!
//! The slow steps run on all cores. Whatever names a symbol runs in a fixed order, so the result is always the same.

use mega_isa::{Expr, Item, Program, Section, Symbol};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Cfg, Loops, reverse_postorder};
use crate::error::{Error, Result};
use crate::globals::{Globals, Work};
use crate::ir::{Call, Function, Target};
use crate::llvm::{Definition, Module};
use crate::machine::Code;
use crate::select::Summaries;
use crate::twins::Twins;
use crate::{Input, ObjectNames, Options, allocate, data, finish, lower, optimise, select};

/// Set this environment variable to part of a function's symbol to see the function after every pass.
pub const TRACE_VARIABLE: &str = "MEGA_TRACE_PASSES";

/// A function in our IR, and where its code is to go.
struct Pending {
    name: String,
    symbol: Symbol,
    section: Section,
    function: Function,
    trace: bool,
}

pub fn compile(input: &Input, objects: Option<&ObjectNames>, options: &Options) -> Result<Program> {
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
    let linked = objects.iter().flat_map(|objects| &objects.defined).filter_map(|name| program.symbols.find(name));
    let optimise =
        |it: &mut Pending| optimise::run(&mut it.function, options, it.trace).map_err(|e| e.within(&it.name));
    in_parallel(&mut functions, optimise)?;
    generate(functions, &linked.collect(), options, &mut program)?;
    Ok(program)
}

/// Gives the results in order, or else the first error.
fn in_parallel<T: Send, R: Send>(items: &mut [T], work: impl Fn(&mut T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let results: Vec<Result<R>> = items.par_iter_mut().with_max_len(1).map(&work).collect();
    results.into_iter().collect()
}

fn prepare(globals: &mut Globals, work: Work, options: &Options, trace: Option<&str>) -> Result<Pending> {
    let (id, symbol, function) = match work {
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
    Ok(Pending { name, symbol, section, function, trace })
}

/// The call graph in postorder, and in levels. Wherever there is no recursion, callees come first in both.
fn callees_first(functions: &[Pending], numbers: &FxHashMap<Symbol, usize>) -> (Vec<usize>, Vec<Vec<usize>>) {
    // Node 0 stands for a caller of everything.
    let successors = |node: usize| -> Vec<usize> {
        let Some(caller) = node.checked_sub(1) else { return (1..=functions.len()).collect() };
        let callee = |call: &Call| if let Target::Direct(callee) = call.target { numbers.get(&callee) } else { None };
        functions[caller].function.calls.iter().filter_map(callee).map(|number| number + 1).collect()
    };
    let (mut heights, mut postorder, mut levels) = (vec![0; functions.len() + 1], Vec::new(), Vec::new());
    for &node in reverse_postorder(functions.len() + 1, |node| successors(node).into_iter())[1..].iter().rev() {
        let level: usize = successors(node).into_iter().map(|callee| heights[callee]).max().unwrap_or(0);
        heights[node] = level + 1;
        levels.resize(levels.len().max(level + 1), Vec::new());
        levels[level].push(node - 1);
        postorder.push(node - 1);
    }
    (postorder, levels)
}

/// `linked` is what object files define. They never check the stack, so their callers do, as those of a recursion do.
fn generate(
    functions: Vec<Pending>,
    linked: &FxHashSet<Symbol>,
    options: &Options,
    program: &mut Program,
) -> Result<()> {
    let numbers: FxHashMap<Symbol, usize> =
        functions.iter().enumerate().map(|(number, pending)| (pending.symbol, number)).collect();
    let is_compiled = |callee| numbers.contains_key(&callee) || linked.contains(&callee);
    let (postorder, levels) = callees_first(&functions, &numbers);
    let (mut summaries, mut bodies) = (Summaries::default(), vec![Vec::new(); functions.len()]);
    // Level by level, callers know what each callee really overwrites.
    for level in levels {
        let mut selected: Vec<(&Pending, Loops, Code)> = Vec::new();
        for pending in level.iter().map(|&number| &functions[number]) {
            let cfg = Cfg::of(&pending.function);
            let loops = Loops::of(&pending.function, &cfg);
            let code = select::run(&pending.function, &cfg, &loops, &mut program.symbols, &summaries);
            selected.push((pending, loops, code.map_err(|error| error.within(&pending.name))?));
        }
        let orders = in_parallel(&mut selected, |(Pending { name, trace, .. }, loops, code)| {
            trace.then(|| eprintln!("after select:\n{}", code.listing(&program.symbols)));
            allocate::run(code, loops, options).map_err(|error| error.within(name))?;
            trace.then(|| eprintln!("after allocate:\n{}", code.listing(&program.symbols)));
            Ok(finish::arrange(code, options.goal))
        })?;
        for (((pending, _, code), order), number) in selected.into_iter().zip(orders).zip(level) {
            let (items, summary) = finish::emit(&code, &order, options, &mut program.symbols, &summaries, &is_compiled)
                .map_err(|error| error.within(&pending.name))?;
            summaries.insert(pending.symbol, summary);
            bodies[number] = items;
        }
    }
    // In postorder, most calls are near enough for a `BSR`.
    let mut twins = Twins::default();
    for number in postorder {
        place(&functions[number], std::mem::take(&mut bodies[number]), &mut twins, program);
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
