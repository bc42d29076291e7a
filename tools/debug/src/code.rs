//! A linked program's instructions, each with its address and what the compiler noted about it.

use std::collections::BTreeMap;
use std::ops::Range;

use mega_isa::sources::{LocationId, Sources};
use mega_isa::{Expr, Instruction, Item, Note, Program, SymbolKind};
use mega_link::{Linked, PlacedSection, demangle};

/// All the code that the linker kept.
pub struct Code<'a> {
    pub program: &'a Program,
    pub linked: &'a Linked,
    /// In order of address.
    pub bodies: Vec<Body<'a>>,
}

/// A section that has instructions: one compiled function, or any amount of assembly.
pub struct Body<'a> {
    pub placed: &'a PlacedSection,
    pub steps: Vec<Step<'a>>,
    pub is_compiled: bool,
}

/// An instruction, and any data between it and the next.
pub struct Step<'a> {
    pub span: Range<u32>,
    pub instruction: &'a Instruction,
    pub source: Option<LocationId>,
    /// The depth and the saved registers, where a [`Note::Frame`] comes just before.
    pub frame: Option<(u32, u16)>,
    /// Whether a function starts here. A section of an object file may hold many.
    pub is_entry: bool,
}

impl<'a> Code<'a> {
    pub fn new(program: &'a Program, linked: &'a Linked) -> Self {
        let mut bodies: Vec<_> = linked.placed().iter().filter_map(|placed| Body::new(program, placed)).collect();
        bodies.sort_by_key(|body| body.placed.address);
        Self { program, linked, bodies }
    }

    pub fn value(&self, expr: Expr) -> u32 {
        expr.evaluate(|symbol| self.linked.value(symbol).unwrap_or(0)) as u32
    }

    /// The body and the step that start at an address.
    pub fn locate(&self, address: u32) -> Option<(usize, usize)> {
        let body = self.bodies.partition_point(|body| body.placed.address <= address).checked_sub(1)?;
        Some((body, self.bodies[body].step_at(address)?))
    }

    /// What a game maker calls the routine that starts at an address.
    pub fn name(&self, entry: u32) -> String {
        let (sources, symbols) = (&self.program.sources, self.linked.symbols());
        if let Some(function) = self.locate(entry).and_then(|(body, _)| self.bodies[body].wrapped(sources)) {
            return function_name(sources, function);
        }
        let from = symbols.partition_point(|symbol| symbol.address < entry);
        let symbol =
            symbols[from..].iter().take_while(|symbol| symbol.address == entry).max_by_key(|symbol| symbol.size);
        symbol.map_or_else(|| format!("the code at ${:06X}", entry & 0xFF_FFFF), |symbol| demangle(&symbol.name))
    }

    /// Where one of the CPU's 64 vectors leads.
    pub fn vector(&self, number: usize) -> Option<u32> {
        Some(u32::from_be_bytes(*self.linked.image().get(4 * number..)?.first_chunk()?))
    }
}

/// Its Rust path.
pub fn function_name(sources: &Sources, index: usize) -> String {
    let function = &sources.functions[index];
    let path = || function.scope.iter().chain([&function.name]).cloned().collect::<Vec<_>>().join("::");
    function
        .symbol_name
        .as_deref()
        .filter(|name| name.starts_with("_R") || name.starts_with("_ZN"))
        .map_or_else(path, demangle)
}

impl<'a> Body<'a> {
    fn new(program: &'a Program, placed: &'a PlacedSection) -> Option<Self> {
        let (mut steps, mut source, mut frame) = (Vec::<Step>::new(), None, None);
        let (end, mut is_entry) = (placed.address.checked_add(placed.size)?, false);
        for (index, item) in program.sections[placed.index].items.iter().enumerate() {
            match item {
                Item::Label(label) => is_entry |= program.symbols.kind(*label) == SymbolKind::Function,
                Item::Note(Note::Source(id)) => source = Some(*id),
                Item::Note(Note::Frame { depth, saved }) => frame = Some((*depth, *saved)),
                // The linker gives no room to a branch to the next instruction.
                Item::Instruction(instruction)
                    if placed.items.get(index + 1).unwrap_or(&end) > &placed.items[index] =>
                {
                    let start = placed.items[index];
                    if let Some(last) = steps.last_mut() {
                        last.span.end = start;
                    }
                    steps.push(Step {
                        span: start..end,
                        instruction,
                        source,
                        frame: frame.take(),
                        is_entry: std::mem::take(&mut is_entry),
                    });
                }
                _ => {}
            }
        }
        Some(Self { placed, is_compiled: steps.first()?.frame.is_some(), steps })
    }

    pub fn span(&self) -> Range<u32> {
        self.steps[0].span.start..self.placed.address + self.placed.size
    }

    /// If this is the wrapper that an attribute such as `entry` adds, the function inlined into it that is most of it.
    pub fn wrapped(&self, sources: &Sources) -> Option<usize> {
        let outermost = sources.chain(self.steps[0].source?).last()?;
        if !["__start", "__handler", "__pre_init", "__on_fault"].contains(&&*sources.functions[outermost.function].name)
        {
            return None;
        }
        let mut bytes = BTreeMap::<usize, usize>::new();
        for (step, id) in self.steps.iter().filter_map(|step| Some((step, step.source?))) {
            if let [.., callee, _] = sources.chain(id).collect::<Vec<_>>()[..] {
                *bytes.entry(callee.function).or_default() += step.span.len();
            }
        }
        bytes.into_iter().find(|&(_, bytes)| 2 * bytes > self.span().len()).map(|(function, _)| function)
    }

    pub fn step_at(&self, address: u32) -> Option<usize> {
        self.steps.binary_search_by_key(&address, |step| step.span.start).ok()
    }
}
