//! Finds which `alloca`s can share bytes (stack colouring), and which moves from one to another need no copy.
//!
//! Rust builds a large value in a temporary and then copies it to its variable. If the temporary ends there, and nothing
//! has used the variable yet, the two can be one.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Tables;
use crate::llvm::{Body, Kind, Local, Operand};

/// Each move is checked against the whole function.
const MAX_MOVES: usize = 32;

pub struct Slot {
    pub local: Local,
    pub length: u32,
    /// Even, and with room to align it.
    pub size: u32,
    pub align: u32,
}

pub struct Lifetimes {
    /// For each slot that has lifetime markers, the others of that kind that may be alive with it or its followers.
    pub overlaps: FxHashMap<usize, FxHashSet<usize>>,
    /// For each slot, the first of those that have the same place because values move between them.
    pub leaders: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Event {
    Start(usize),
    End(usize),
    /// Any use of its address but to make another pointer into it.
    Use(usize),
    /// A copy of all of one slot to another, after which the first ends. It stands for the uses of both.
    Move {
        from: usize,
        to: usize,
    },
}

impl Lifetimes {
    pub fn of(body: &Body, slots: &[Slot], tables: &Tables) -> Self {
        let mut this = Self { overlaps: FxHashMap::default(), leaders: (0..slots.len()).collect() };
        let Some(events) = events(body, slots, tables).filter(|_| slots.len() > 1) else { return this };
        let as_move = |event: &Event| if let Event::Move { from, to } = *event { Some((from, to)) } else { None };
        let moves: Vec<(usize, usize)> = events.iter().flatten().filter_map(as_move).take(MAX_MOVES).collect();
        let late = moves.iter().map(|&(_, to)| to).filter(|&to| is_used_only_while_alive(body, &events, to)).collect();
        this.find_overlaps(body, &events, &late);
        moves.into_iter().for_each(|(from, to)| this.join(from, to));
        // A copy that stays must not have its two sides overlap.
        for (from, to) in events.iter().flatten().filter_map(as_move) {
            let (a, b) = (this.leaders[from], this.leaders[to]);
            if a != b && this.overlaps.contains_key(&a) && this.overlaps.contains_key(&b) {
                this.add_overlap(a, b);
            }
        }
        this
    }

    fn add_overlap(&mut self, a: usize, b: usize) {
        self.overlaps.entry(a).or_default().insert(b);
        self.overlaps.entry(b).or_default().insert(a);
    }

    /// The `late` slots come alive at their first use, and the others at their markers.
    fn find_overlaps(&mut self, body: &Body, events: &[Vec<Event>], late: &FxHashSet<usize>) {
        let mut alive_on_entry: Vec<Option<BTreeSet<usize>>> = vec![None; body.blocks.len()];
        alive_on_entry[0] = Some(BTreeSet::new());
        let mut pending = BTreeSet::from([0]);
        while let Some(block) = pending.pop_first() {
            let mut alive = alive_on_entry[block].clone().unwrap_or_default();
            for &event in &events[block] {
                if let Event::End(slot) | Event::Move { from: slot, .. } = event {
                    alive.remove(&slot);
                }
                let born = match event {
                    Event::Start(slot) if !late.contains(&slot) => slot,
                    Event::Use(slot) | Event::Move { to: slot, .. } if late.contains(&slot) => slot,
                    _ => continue,
                };
                self.overlaps.entry(born).or_default();
                alive.iter().filter(|&&other| other != born).for_each(|&other| self.add_overlap(born, other));
                alive.insert(born);
            }
            for next in body.blocks[block].terminator.successors() {
                let known = &mut alive_on_entry[next.0 as usize];
                if !known.as_ref().is_some_and(|known| known.is_superset(&alive)) {
                    known.get_or_insert_default().extend(&alive);
                    pending.insert(next.0 as usize);
                }
            }
        }
    }

    /// Gives two slots one place, unless anything that shares with the first is alive with anything of the second's.
    fn join(&mut self, from: usize, to: usize) {
        let (a, b) = (self.leaders[from].min(self.leaders[to]), self.leaders[from].max(self.leaders[to]));
        let (Some(kept), Some(absorbed)) = (self.overlaps.get(&a), self.overlaps.get(&b)) else { return };
        if a != b && !kept.contains(&b) {
            absorbed.clone().into_iter().for_each(|other| self.add_overlap(a, other));
            self.leaders.iter_mut().filter(|leader| **leader == b).for_each(|leader| *leader = a);
        }
    }
}

/// What happens to the slots in each block. `None` if a marker is on anything but a whole `alloca`, since that could
/// concern any of them.
fn events(body: &Body, slots: &[Slot], tables: &Tables) -> Option<Vec<Vec<Event>>> {
    let numbers: FxHashMap<Local, usize> =
        slots.iter().enumerate().map(|(number, slot)| (slot.local, number)).collect();
    let local = |operand: &Operand| if let Operand::Local(local) = *operand { Some(local) } else { None };
    let instructions = || body.blocks.iter().flat_map(|block| &block.instructions);
    let bases: FxHashMap<Local, Local> = instructions()
        .filter_map(|it| if let Kind::Address { base, .. } = &it.kind { it.result.zip(local(base)) } else { None })
        .collect();
    // Unreachable code may have a cycle.
    let root = |pointer| std::iter::successors(Some(pointer), |it| bases.get(it).copied()).take(bases.len() + 1).last();
    let whole = |operand: &Operand| numbers.get(&local(operand)?).copied();
    let marker = |kind: &Kind| {
        let Kind::Call(call) = kind else { return None };
        Some((call.name()?.strip_prefix("llvm.lifetime.")?.starts_with("start"), local(call.args.last()?)))
    };
    let as_move = |kind: &Kind, later: &[crate::llvm::Instruction]| {
        let Kind::Call(call) = kind else { return None };
        let [to, from, length, volatile] = &call.args[..] else { return None };
        (call.name()?.starts_with("llvm.memcpy.p") && volatile.as_u32()? == 0).then_some(())?;
        let (to, from, length) = (whole(to)?, whole(from)?, length.as_u32()?);
        let shape = |slot: usize| (slots[slot].length, slots[slot].size, slots[slot].align.max(2));
        let first_marker = later.iter().map_while(|it| marker(&it.kind)).find(|it| it.1 == Some(slots[from].local));
        (to != from && shape(to) == shape(from) && length == slots[to].length && !first_marker?.0)
            .then_some(Event::Move { from, to })
    };
    let mut all = Vec::new();
    for block in &body.blocks {
        let mut events = Vec::new();
        for (position, instruction) in block.instructions.iter().enumerate() {
            match (marker(&instruction.kind), &instruction.kind) {
                (Some((starts, Some(local))), _) if !tables.contains(local) => {
                    events.push(if starts { Event::Start } else { Event::End }(*numbers.get(&local)?))
                }
                (Some(_), _) | (_, Kind::Address { .. }) => {}
                (_, kind) if let Some(event) = as_move(kind, &block.instructions[position + 1..]) => events.push(event),
                (_, kind) => {
                    let used = kind.operands().into_iter().filter_map(|it| numbers.get(&root(local(it)?)?));
                    events.extend(used.map(|&slot| Event::Use(slot)));
                }
            }
        }
        all.push(events);
    }
    Some(all)
}

/// Whether a slot has one start, and every use of its address comes between that and an end. Otherwise a pointer to it may
/// have been kept from before, and its bytes be used unseen.
fn is_used_only_while_alive(body: &Body, events: &[Vec<Event>], slot: usize) -> bool {
    // The places from which to walk while it is dead: a block, and an event within it.
    let mut pending: Vec<(usize, usize)> = vec![(0, 0)];
    for (block, own) in events.iter().enumerate() {
        pending.extend((0..own.len()).filter(|&at| own[at] == Event::End(slot)).map(|at| (block, at + 1)));
    }
    let mut seen = vec![false; events.len()];
    while let Some((block, first)) = pending.pop() {
        let is_alive = |event: &&Event| match **event {
            Event::Start(other) | Event::Use(other) => other == slot,
            Event::Move { from, to } => from == slot || to == slot,
            Event::End(_) => false,
        };
        match events[block][first..].iter().find(is_alive) {
            Some(Event::Start(_)) => {}
            Some(_) => return false,
            None => {
                let next = body.blocks[block].terminator.successors().into_iter().map(|next| next.0 as usize);
                pending.extend(next.filter(|&next| !std::mem::replace(&mut seen[next], true)).map(|next| (next, 0)));
            }
        }
    }
    events.iter().flatten().filter(|&&event| event == Event::Start(slot)).count() == 1
}
