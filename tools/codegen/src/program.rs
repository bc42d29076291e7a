//! Takes every reachable function through the passes, callees before their callers.

use mega_isa::{Expr, Item, Program, Section, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Cfg, Loops, reverse_postorder};
use crate::error::{Error, Result};
use crate::globals::{Globals, Work};
use crate::identical::Twins;
use crate::ir::{Function, Target};
use crate::llvm::{Definition, Module};
use crate::optimise::{Optimiser, PHASES};
use crate::select::Summaries;
use crate::{Input, ObjectNames, Options, allocate, data, finish, lower, select};

/// Set this environment variable to part of a function's symbol to see the function after every pass.
pub const TRACE_VARIABLE: &str = "MEGA_TRACE_PASSES";

/// A function that has been optimised and awaits its registers.
pub struct Pending {
    pub name: String,
    pub symbol: Symbol,
    pub section: Section,
    pub function: Function,
    pub trace: bool,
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
    generate(functions, &linked.collect(), options, &mut program)?;
    Ok(program)
}

fn prepare(globals: &mut Globals, work: Work, options: &Options, trace: Option<&str>) -> Result<Pending> {
    let (id, symbol, mut function) = match work {
        Work::Function(id, body) => (id, globals.get(id).symbol, lower::function(globals, id, &body, options.goal)?),
        Work::Adapter(id, symbol) => (id, symbol, lower::adapter(globals, id, options.goal)?),
        Work::Variable(_) => return Err(Error::internal("a static is compiled as a function")),
    };
    let (global, name) = (globals.get(id), globals.symbols.name(symbol).unwrap_or_default().to_owned());
    let trace = trace.is_some_and(|part| name.contains(part));
    let mut optimiser = Optimiser { function: &mut function, options, trace: trace.then_some(&globals.symbols) };
    PHASES.iter().try_for_each(|phase| optimiser.run_phase(phase))?;
    let mut section =
        Section { name: format!(".text.{name}"), align: 2, keep: false, items: vec![Item::Label(symbol)] };
    if let (Definition::Function { section: chosen, align, .. }, true) = (&*global.definition, symbol == global.symbol)
    {
        section = Section { name: chosen.clone().unwrap_or(section.name), align: *align, keep: global.keep, ..section };
    }
    Ok(Pending { name, symbol, section, function, trace })
}

/// Callees come first wherever there is no recursion, so that callers know what each really overwrites.
fn callees_first(functions: &[Pending], numbers: &FxHashMap<Symbol, usize>) -> Vec<usize> {
    // Node 0 stands for a caller of everything.
    let successors = |node: usize| -> Vec<usize> {
        let Some(caller) = node.checked_sub(1) else { return (1..=functions.len()).collect() };
        let calls = functions[caller].function.calls.iter();
        calls
            .filter_map(|call| {
                if let Target::Direct(callee) = call.target {
                    numbers.get(&callee).map(|number| number + 1)
                } else {
                    None
                }
            })
            .collect()
    };
    reverse_postorder(functions.len() + 1, |node| successors(node).into_iter())[1..]
        .iter()
        .rev()
        .map(|node| node - 1)
        .collect()
}

/// `linked` is what object files define. They never check the stack, so their callers do, as those of a recursion do.
pub fn generate(
    functions: Vec<Pending>,
    linked: &FxHashSet<Symbol>,
    options: &Options,
    program: &mut Program,
) -> Result<()> {
    let numbers: FxHashMap<Symbol, usize> =
        functions.iter().enumerate().map(|(number, pending)| (pending.symbol, number)).collect();
    let (mut summaries, mut twins, planner) = (Summaries::default(), Twins::default(), allocate::Planner::default());
    for number in callees_first(&functions, &numbers) {
        let Pending { name, symbol, section, function, trace } = &functions[number];
        let cfg = Cfg::of(function);
        let loops = Loops::of(function);
        let mut code = select::run(function, &cfg, &loops, &mut program.symbols, &summaries)
            .map_err(|error| error.within(name))?;
        trace.then(|| eprintln!("after select:\n{}", code.listing(&program.symbols)));
        allocate::run(&mut code, &loops, &planner, options).map_err(|error| error.within(name))?;
        trace.then(|| eprintln!("after allocate:\n{}", code.listing(&program.symbols)));
        let is_compiled = |callee| numbers.contains_key(&callee) || linked.contains(&callee);
        let (items, summary) = finish::run(&mut code, options, &mut program.symbols, &summaries, &is_compiled)
            .map_err(|error| error.within(name))?;
        summaries.insert(*symbol, summary);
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
    Ok(())
}
