//! Replaces a load with the value that was last loaded from its place or stored there, on every way to it. A store
//! of that value is dropped from the ways that have it.
//!
//! LLVM has done this where it could. What is left is mostly a field that is read again after an element beside it was
//! written. A value is not held through a loop or a call, since it would cost more there than the load does.

use mega_isa::Size;
use rustc_hash::FxHashMap;

use crate::analysis::{Aliases, Cfg, Location};
use crate::ir::{Block, BlockId, Function, Inst, Op, Value};

/// The oldest values are forgotten beyond this many, as they would not stay in registers.
const MAX_KNOWN: usize = 12;
/// Nor would one that has been passed by so many writes.
const MAX_WRITES: usize = 12;
/// The most copies that are made of a store.
const MAX_STORES: usize = 2;

#[derive(Clone)]
struct Known {
    location: Location,
    value: Value,
    /// What may have written memory since. It is looked into only if the value is wanted.
    writes: Vec<(Value, BlockId)>,
}

pub fn run(function: &mut Function) {
    let (cfg, aliases) = (Cfg::of(function), Aliases::of(function));
    let mut at_end: Vec<Vec<Known>> = vec![Vec::new(); function.blocks.len()];
    let mut replacements: FxHashMap<Value, Value> = FxHashMap::default();
    let mut stores = Vec::new();
    for &block in &cfg.order {
        // A block that has not been visited, as at the end of a loop, knows nothing.
        let mut ways = cfg.predecessors(block).map(|from| &at_end[from.index()]);
        let mut known = ways.next().cloned().unwrap_or_default();
        ways.for_each(|other| known.retain_mut(|it| it.meet(other)));
        stores.extend(PartlyRedundant::find(function, &cfg, &aliases, &at_end, block));
        for &value in function[block].body.iter().filter(|&&value| !function[value].op.is_pure()) {
            let (op, location) = (function[value].op, Location::of(function, value));
            let earlier = location.and_then(|here| known.iter().position(|it| it.location.is_same_as(&here)));
            let earlier =
                earlier.map(|position| known.remove(position)).filter(|it| !op.has_effect() && it.holds(&aliases));
            if op.has_effect() {
                known.iter_mut().for_each(|it| it.writes.push((value, block)));
                let is_call = location.is_none() && op.access().is_none();
                known.retain(|it| it.writes.len() <= MAX_WRITES && (!is_call || function.is_floating(it.value)));
            }
            replacements.extend(earlier.as_ref().map(|it| (value, it.value)));
            let held = if op.has_effect() { function[value].args.first().copied() } else { Some(value) };
            let held = earlier.map(|it| it.value).or(held).filter(|&held| function[held].op != Op::Undefined);
            known.extend(location.zip(held).map(|(location, value)| Known { location, value, writes: Vec::new() }));
            known.drain(..known.len().saturating_sub(MAX_KNOWN));
        }
        at_end[block.index()] = known;
    }
    stores.into_iter().for_each(|store| store.hoist(function));
    function.blocks.iter_mut().for_each(|block| block.body.retain(|value| !replacements.contains_key(value)));
    function.substitute(&replacements);
}

/// A store at the start of a block that, on some ways in, puts back what is there, as after `*x = max(*x, y)`.
struct PartlyRedundant {
    block: BlockId,
    store: Value,
    /// The other ways, each with what it stores.
    changes: Vec<(BlockId, Value)>,
}

impl PartlyRedundant {
    fn find(function: &Function, cfg: &Cfg, aliases: &Aliases, at_end: &[Vec<Known>], block: BlockId) -> Option<Self> {
        let (Block { params, body, .. }, ways) = (&function[block], cfg.incoming(block));
        let store = *body.iter().find(|&&it| !function[it].op.is_pure()).filter(|&&it| function[it].op.has_effect())?;
        let location = Location::of(function, store).filter(|it| !it.has_index())?;
        let place = params.iter().position(|&param| param == function[store].args[0])?;
        let base = function.without_offset(function[store].args[1]).0;
        let leads_only_here = |from: BlockId| cfg.rank(from) < cfg.rank(block) && function[from].exit.edges.len() == 1;
        (!params.contains(&base) && !body.contains(&base) && cfg.predecessors(block).all(leads_only_here))
            .then_some(())?;
        let is_there = |&(from, value): &(BlockId, Value)| {
            at_end[from.index()]
                .iter()
                .any(|it| it.value == value && it.location.is_same_as(&location) && it.holds(aliases))
        };
        let passed = ways.iter().map(|&(from, edge)| (from, function[from].exit.edges[edge].args[place]));
        let changes: Vec<_> = passed.filter(|way| !is_there(way)).collect();
        (changes.len() < ways.len() && changes.len() <= MAX_STORES).then_some(Self { block, store, changes })
    }

    /// Moves it into the ways that need it.
    fn hoist(self, function: &mut Function) {
        let Inst { op, size, args } = function[self.store].clone();
        let (base, offset) = function.without_offset(args[1]);
        function[self.block].body.retain(|&value| value != self.store);
        function.here = function.origin(self.store);
        for (from, value) in self.changes {
            let mut b = function.append_to(from);
            let address = b.immediate(Op::Add, Size::Long, base, offset);
            b.push(op, size, &[value, address]);
        }
    }
}

impl Known {
    fn holds(&self, aliases: &Aliases) -> bool {
        !self.writes.iter().any(|&(write, at)| aliases.may_write(write, at, &self.location))
    }

    /// Takes in another way to the same block, and tells whether the value is known on that too.
    fn meet(&mut self, others: &[Self]) -> bool {
        let same = others.iter().find(|it| it.value == self.value && it.location.is_same_as(&self.location));
        for write in same.iter().flat_map(|it| &it.writes) {
            self.writes.extend((!self.writes.contains(write)).then_some(*write));
        }
        same.is_some()
    }
}
