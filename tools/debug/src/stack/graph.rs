//! The routines of a program, and which of them a pointer can lead to.

use std::collections::{BTreeSet, HashMap, HashSet};

use mega_isa::{Expr, Item, Opcode, Symbol};

use crate::code::Code;
use crate::flow::{self, Trace};

pub struct Graph<'a> {
    code: &'a Code<'a>,
    /// The bodies that report a crash.
    crashes: Vec<usize>,
}

impl<'a> Graph<'a> {
    pub fn new(code: &'a Code<'a>) -> Self {
        let is_crash = |name: &str| name == "__m68k_stack_overflow" || name.ends_with("rust_begin_unwind");
        let symbols = code.linked.symbols().iter().filter(|symbol| is_crash(&symbol.name));
        Self { code, crashes: symbols.filter_map(|symbol| Some(code.locate(symbol.address)?.0)).collect() }
    }

    pub fn is_crash(&self, address: u32) -> bool {
        self.code.locate(address).is_some_and(|(body, _)| self.crashes.contains(&body))
    }

    /// Nothing, if no instruction of the program is there.
    pub fn trace(&self, entry: u32) -> Option<Trace> {
        let (body, step) = self.code.locate(entry)?;
        Some(flow::trace(self.code, &self.code.bodies[body], step))
    }

    pub fn name(&self, entry: u32) -> String {
        crate::abridge::abridge(&self.code.name(entry))
    }

    /// The routines whose address is taken by anything that the roots lead to, short of a crash.
    pub fn pointer_targets(&self, roots: impl Iterator<Item = u32>) -> Vec<u32> {
        let Code { program, linked, bodies } = self.code;
        let mut homes = HashMap::<Symbol, usize>::new();
        for placed in linked.placed() {
            let labels = program.sections[placed.index].items.iter().filter_map(|item| match item {
                Item::Label(symbol) => Some((*symbol, placed.index)),
                _ => None,
            });
            homes.extend(labels);
        }
        let section_at = |address| Some(bodies[self.code.locate(address)?.0].placed.index);
        let aliases: HashMap<_, _> = program.fallbacks.iter().chain(&program.equates).copied().collect();
        let home = |symbol| homes.get(&symbol).or_else(|| homes.get(&aliases.get(&symbol)?.plus?)).copied();

        // What a `#[used]` static holds may be found through the linker script's symbols.
        let kept = linked.placed().iter().map(|placed| placed.index).filter(|&index| program.sections[index].keep);
        let mut pending: Vec<usize> = roots.filter_map(section_at).chain(kept).collect();
        let mut seen: HashSet<usize> = self.crashes.iter().map(|&body| bodies[body].placed.index).collect();
        let mut targets = BTreeSet::new();
        while let Some(section) = pending.pop() {
            let items = if seen.insert(section) { &program.sections[section].items[..] } else { &[] };
            for (item, expr) in items.iter().flat_map(|item| item.exprs().map(move |expr| (item, expr))) {
                pending.extend(expr.symbols().filter_map(home));
                if !is_transfer(item) && self.is_routine(expr, section) {
                    targets.insert(self.code.value(expr));
                }
            }
        }
        targets.into_iter().filter(|&target| !self.is_crash(target)).collect()
    }

    /// Whether a value that a section holds is the entry of a routine, rather than a place for its own jumps.
    fn is_routine(&self, expr: Expr, user: usize) -> bool {
        let Expr { plus: Some(symbol), minus: None, addend: 0 } = expr else { return false };
        let is_named = self.code.program.symbols.name(symbol).is_some_and(|name| !name.starts_with(".L"));
        let place = self.code.locate(self.code.value(expr));
        place.is_some_and(|(body, _)| is_named || self.code.bodies[body].placed.index != user)
    }
}

fn is_transfer(item: &Item) -> bool {
    use Opcode::{Bcc, Bsr, Dbcc, Jmp, Jsr};
    matches!(item, Item::Instruction(instruction) if matches!(instruction.opcode, Bcc(_) | Bsr | Dbcc(_) | Jmp | Jsr))
}
