//! The most stack that a program can use, from its call graph.

mod graph;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use mega_isa::Program;
use mega_link::Linked;

use crate::code::Code;
use graph::Graph;

/// What the CPU pushes for an interrupt.
const INTERRUPT_BYTES: u32 = 6;
/// What the start-up code's stack is counted from, and the vectors of the seven levels of interrupt.
const RESET_VECTOR: usize = 1;
const LEVEL_VECTORS: std::ops::RangeInclusive<usize> = 25..=31;

/// How deep the stack can get. Reporting a crash is not counted.
///
/// Every level of interrupt is taken to come at the worst moment, and a call through a pointer to reach any function
/// whose address is taken. No function is taken to be entered again before it returns; those that plainly can be are
/// listed as recursive.
#[derive(Debug)]
pub struct Stack {
    /// The bytes that the statics leave, less the margin below the limit.
    room: Option<u32>,
    /// The main program first, then the interrupts.
    threads: Vec<Thread>,
    /// How many functions a pointer may lead to.
    pointer_targets: usize,
    recursive: BTreeSet<String>,
    /// Routines whose use of the stack cannot be followed.
    doubtful: BTreeSet<String>,
}

#[derive(Debug)]
struct Thread {
    name: String,
    /// The deepest chain of calls by name, with the bytes that each function adds.
    path: Vec<(String, u32)>,
    pointers: Option<Pointers>,
}

/// What calls through pointers may add to a thread's deepest chain.
#[derive(Debug)]
struct Pointers {
    /// If every function that makes such calls is nested within the others.
    nested: u32,
    /// If one call reaches `largest`.
    single: u32,
    /// The function that needs most of those that they may reach.
    largest: String,
}

/// What a routine needs, its callees by name included.
#[derive(Clone, Copy, Default)]
struct Need {
    bytes: u32,
    /// The callee on the deepest chain, and the depth at its entry.
    deepest: Option<(u32, u32)>,
    /// The most that is in use at the entry of a callee reached through a pointer.
    at_pointer: Option<u32>,
}

struct Search<'a> {
    graph: Graph<'a>,
    /// `None` for a routine that is being searched.
    needs: HashMap<u32, Option<Need>>,
    recursive: BTreeSet<String>,
    doubtful: BTreeSet<String>,
}

impl Stack {
    /// Measures a program.
    pub fn of(program: &Program, linked: &Linked) -> Self {
        let code = Code::new(program, linked);
        let graph = Graph::new(&code);
        let vectors = [RESET_VECTOR].into_iter().chain(LEVEL_VECTORS);
        let roots: Vec<_> = vectors
            .filter_map(|vector| Some((vector, code.vector(vector).filter(|&entry| !graph.is_crash(entry))?)))
            .collect();
        let targets = graph.pointer_targets(roots.iter().map(|&(_, entry)| entry));
        let mut search = Search { graph, needs: HashMap::new(), recursive: BTreeSet::new(), doubtful: BTreeSet::new() };
        let threads = roots.iter().map(|&(vector, entry)| search.thread(vector, entry, &targets)).collect();
        let room = || linked.address_of("__stack_top")?.checked_sub(linked.address_of("__stack_limit")?);
        let Search { recursive, doubtful, .. } = search;
        Self { room: room(), threads, pointer_targets: targets.len(), recursive, doubtful }
    }

    /// The worst case, in bytes.
    pub fn worst(&self) -> u32 {
        let pointers = self.threads.iter().filter_map(|thread| Some(thread.pointers.as_ref()?.nested));
        pointers.fold(self.by_name(), u32::saturating_add)
    }

    /// The worst case without the calls through pointers.
    fn by_name(&self) -> u32 {
        self.threads.iter().map(Thread::bytes).fold(0, u32::saturating_add)
    }

    /// What to tell the user, if the stack may not fit. Calls through pointers count one deep here, or else a table of
    /// scenes that each make such a call would seem to need the stack of all the scenes together.
    pub fn warning(&self) -> Option<String> {
        let pointers = || self.threads.iter().filter_map(|thread| thread.pointers.as_ref());
        let worst: u32 = pointers().map(|pointers| pointers.single).fold(self.by_name(), u32::saturating_add);
        let room: u32 = self.room.filter(|&room| room < worst)?;
        let cause = if self.by_name() > room {
            let (name, bytes) = self.threads.iter().flat_map(|thread| &thread.path).max_by_key(|(_, bytes)| bytes)?;
            format!("`{name}` takes {bytes}")
        } else {
            let Pointers { single, largest, .. } = pointers().max_by_key(|pointers| pointers.single)?;
            format!("calls through pointers, as to `{largest}`, may take {single}")
        };
        Some(format!(
            "the stack may overflow: it can reach {worst} bytes, of which {cause}, and the statics leave {room}. \
             Keep large values in `in_place!` and pass references; `cargo mega size` shows the calls"
        ))
    }
}

impl Thread {
    fn bytes(&self) -> u32 {
        self.path.iter().map(|&(_, bytes)| bytes).fold(0, u32::saturating_add)
    }
}

impl Search<'_> {
    fn thread(&mut self, vector: usize, entry: u32, targets: &[u32]) -> Thread {
        let (name, mut pushed) = match vector {
            RESET_VECTOR => ("the main program".to_owned(), 0),
            _ => (format!("interrupt level {}", vector + 1 - LEVEL_VECTORS.start()), INTERRUPT_BYTES),
        };
        let (need, mut path, mut next) = (self.need(entry), Vec::new(), Some(entry));
        while let Some(routine) = next {
            let Need { bytes, deepest, .. } = self.need(routine);
            path.push((self.graph.name(routine), std::mem::take(&mut pushed) + deepest.map_or(bytes, |call| call.1)));
            next = deepest.map(|(callee, _)| callee);
        }
        let pointers = need.at_pointer.and_then(|start| {
            // At worst, all those that call through a pointer are nested, and one more lies within them.
            let needs: Vec<_> = targets.iter().map(|&target| (self.need(target), target)).collect();
            let nested = needs.iter().filter_map(|(need, _)| need.at_pointer).fold(start, u32::saturating_add);
            let last = needs.iter().map(|(need, _)| need.bytes - need.at_pointer.unwrap_or(0)).max()?;
            let (most, largest) = needs.iter().max_by_key(|(need, _)| need.bytes)?;
            Some(Pointers {
                nested: nested.saturating_add(last).saturating_sub(need.bytes),
                single: start.saturating_add(most.bytes).saturating_sub(need.bytes),
                largest: self.graph.name(*largest),
            })
        });
        Thread { name, path, pointers }
    }

    fn need(&mut self, entry: u32) -> Need {
        if let Some(known) = self.needs.get(&entry) {
            return known.unwrap_or_default();
        }
        let Some(trace) = self.graph.trace(entry) else {
            self.doubtful.insert(self.graph.name(entry));
            return Need::default();
        };
        self.doubtful.extend(trace.is_doubtful.then(|| self.graph.name(entry)));
        self.needs.insert(entry, None);
        let mut need = Need { bytes: trace.deepest, ..Need::default() };
        for call in trace.calls {
            match call.target {
                None => need.at_pointer = need.at_pointer.max(Some(call.depth)),
                Some(callee) if self.graph.is_crash(callee) => {}
                Some(callee) if matches!(self.needs.get(&callee), Some(None)) => {
                    self.recursive.insert(self.graph.name(callee));
                }
                Some(callee) => {
                    let inner = self.need(callee);
                    let bytes = inner.bytes.saturating_add(call.depth);
                    need.at_pointer = need.at_pointer.max(inner.at_pointer.map(|at| at.saturating_add(call.depth)));
                    if bytes > need.bytes {
                        (need.bytes, need.deepest) = (bytes, Some((callee, call.depth)));
                    }
                }
            }
        }
        self.needs.insert(entry, Some(need));
        need
    }
}

impl fmt::Display for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bounded = self.recursive.is_empty() && self.doubtful.is_empty();
        write!(f, "Stack: {} bytes at worst", self.worst())?;
        if let Some(room) = self.room {
            write!(f, ", with room for {room}")?;
        }
        writeln!(f, "{}", if is_bounded { "" } else { ", but see what has no bound" })?;
        for thread in &self.threads {
            writeln!(f, "  {}", thread.name)?;
            let path = thread.path.iter().filter(|(_, bytes)| *bytes > 0);
            path.into_iter().try_for_each(|(name, bytes)| writeln!(f, "{bytes:>10}  {name}"))?;
            if let Some(Pointers { nested: bytes @ 1.., largest, .. }) = &thread.pointers {
                let count = self.pointer_targets;
                writeln!(
                    f,
                    "{bytes:>10}  more through pointers, to any of {count} functions; the largest is {largest}"
                )?;
            }
        }
        if !is_bounded {
            writeln!(f, "  no bound")?;
        }
        self.recursive.iter().try_for_each(|name| writeln!(f, "{:10}  {name} is recursive, and counted once", ""))?;
        self.doubtful.iter().try_for_each(|name| writeln!(f, "{:10}  {name} uses the stack as only a run can tell", ""))
    }
}
