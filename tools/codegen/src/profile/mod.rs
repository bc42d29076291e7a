//! Profile-guided optimisation: how often a play took each branch, and what follows from that.
//!
//! Counts are taken and attached at one point, after the first phase, so the counting build and the guided one see the
//! same branches. They only ever steer choices between correct code.

pub mod heat;
mod keys;
mod text;

use std::collections::BTreeMap;

use mega_isa::sources::Sources;
use mega_isa::{Expr, Item, Size};

pub use self::text::ProfileError;
use crate::ir::{BlockId, Call, Function, Op, Target};
use crate::program::Pending;
use crate::registers::RegSet;

/// A counter in the code is this word and then its number, as a long. It is no instruction, so only a model can run it.
pub const COUNTER_OPCODE: u16 = 0xAC07;

/// What a play has shown of a program. Its text is what a game commits.
///
/// ```
/// let text = "mega-profile 1\ncycles 900\n\nfn 12 game::jump\n  0a1b2c 11 1\n\nend\n";
/// let profile: mega_codegen::Profile = text.parse()?;
/// assert!(profile.to_string().contains("fn 12 game::jump"));
/// # Ok::<(), mega_codegen::ProfileError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Profile {
    /// The play's work, without its waits.
    cycles: u64,
    functions: BTreeMap<String, Counts>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Counts {
    calls: u64,
    /// For each branch that ran, by its key, how often it took each edge.
    branches: BTreeMap<u32, Vec<u64>>,
}

/// What a compilation has to do with profiles.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub enum Guide<'a> {
    /// Nothing.
    #[default]
    None,
    /// It puts a counter in each function and on each edge.
    Count,
    /// It follows this one.
    Follow(&'a Profile),
}

/// What came of a [`Guide`].
#[derive(Clone, Debug, Default)]
pub struct Guided {
    /// The counters that were put in.
    pub counters: Counters,
    /// The percentage of the profile's branches that the program no longer has.
    pub stale_percent: u32,
}

/// What the counters of a program stand for.
#[derive(Clone, Debug, Default)]
pub struct Counters {
    /// In the order of their numbers: a function's name, and the key and number of edges of each of its branches.
    functions: Vec<(String, Vec<(u32, usize)>)>,
}

impl Counters {
    /// The profile of a play that worked for so many cycles. `count` is asked for each counter, by its number.
    pub fn profile(&self, cycles: u64, count: impl FnMut(usize) -> u64) -> Profile {
        let (mut profile, mut counts) = (Profile { cycles, ..Profile::default() }, (0..).map(count));
        for (name, branches) in &self.functions {
            let calls = counts.next().unwrap_or(0);
            let branches = branches.iter().map(|&(key, edges)| (key, counts.by_ref().take(edges).collect::<Vec<_>>()));
            let branches = branches.filter(|(_, edges)| edges.iter().any(|&count| count > 0)).collect();
            profile.functions.entry(name.clone()).or_default().add(&Counts { calls, branches });
        }
        profile
    }
}

impl Profile {
    /// Takes in another play.
    pub fn add(&mut self, other: &Self) {
        self.cycles = self.cycles.saturating_add(other.cycles);
        other.functions.iter().for_each(|(name, counts)| self.functions.entry(name.clone()).or_default().add(counts));
    }

    /// How many functions ran, and how many there are.
    pub fn coverage(&self) -> (usize, usize) {
        let has_run = |counts: &&Counts| counts.calls > 0 || !counts.branches.is_empty();
        (self.functions.values().filter(has_run).count(), self.functions.len())
    }
}

impl Counts {
    fn add(&mut self, other: &Self) {
        self.calls = self.calls.saturating_add(other.calls);
        for (&key, more) in &other.branches {
            let edges = self.branches.entry(key).or_default();
            edges.resize(more.len(), 0);
            edges.iter_mut().zip(more).for_each(|(count, &more)| *count = count.saturating_add(more));
        }
    }
}

pub(crate) fn apply(guide: Guide, functions: &mut [Pending], sources: &Sources) -> Guided {
    let functions = functions.iter_mut().filter(|pending| !pending.function.is_pinned);
    match guide {
        Guide::None => Guided::default(),
        Guide::Count => Guided { counters: instrument(functions, sources), stale_percent: 0 },
        Guide::Follow(profile) => Guided { stale_percent: attach(profile, functions, sources), ..Guided::default() },
    }
}

fn instrument<'a>(functions: impl Iterator<Item = &'a mut Pending>, sources: &Sources) -> Counters {
    let (mut counters, mut numbers) = (Counters::default(), 0..);
    for Pending { name, function, .. } in functions {
        let branches = keys::of_branches(function, sources);
        // No edge is critical, so each has a block to itself.
        let edges = branches.iter().flat_map(|&(block, _)| &function[block].exit.edges);
        let blocks: Vec<BlockId> = [BlockId::ENTRY].into_iter().chain(edges.map(|edge| edge.target)).collect();
        blocks.into_iter().zip(&mut numbers).for_each(|(block, number)| add_counter(function, block, number));
        let branches = branches.into_iter().map(|(block, key)| (key, function[block].exit.edges.len()));
        counters.functions.push((keys::of_function(name), branches.collect()));
    }
    counters
}

fn add_counter(function: &mut Function, block: BlockId, number: i32) {
    let words = [(Size::Word, COUNTER_OPCODE.into()), (Size::Long, number)];
    let text = words.map(|(size, value)| Item::Value(size, Expr::number(value)));
    function.calls.push(Call::new(Target::Inline(text.into(), RegSet::EMPTY), Vec::new(), Vec::new(), RegSet::EMPTY));
    let counter = function.create(Op::Call(function.calls.len() as u32 - 1), Size::Long, &[]);
    function[block].body.insert(0, counter);
}

/// Gives the percentage of the profile's branches that found no place.
fn attach<'a>(profile: &Profile, functions: impl Iterator<Item = &'a mut Pending>, sources: &Sources) -> u32 {
    let mut placed = rustc_hash::FxHashSet::default();
    for Pending { name, function, .. } in functions {
        let Some((name, counts)) = profile.functions.get_key_value(&keys::of_function(name)) else { continue };
        for (block, key) in keys::of_branches(function, sources) {
            let edges = &mut function[block].exit.edges;
            if let Some(counts) = counts.branches.get(&key).filter(|counts| counts.len() == edges.len()) {
                edges.iter_mut().zip(counts).for_each(|(edge, &count)| edge.count = Some(count));
                placed.insert((name, key));
            }
        }
        heat::measure(function, counts.calls, profile.cycles);
    }
    let all: usize = profile.functions.values().map(|counts| counts.branches.len()).sum();
    (100 * (all - placed.len()) / all.max(1)) as u32
}
