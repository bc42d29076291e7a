//! Adds up cycles by instruction and by the calls that led to it.

use std::collections::HashMap;
use std::mem::take;

use super::turn::{Observer, Turn};
use super::{Frame, Profile, Sample};
use crate::clock::{CPU_CYCLE, Clocks};
use crate::machine::{Machine, Step};

/// An instruction under a chain of calls. A call's own node is the context of what it calls.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Node {
    context: u32,
    address: u32,
}

const ROOT: u32 = u32::MAX;
const RECENT: usize = 1 << 14;

#[derive(Default)]
pub struct Recorder {
    /// Turns that begin before this frame are left out.
    skip: u32,
    /// Whether start-up is over.
    has_waited: bool,
    /// What the last step ran.
    last: Node,
    nodes: Vec<Node>,
    index: HashMap<Node, u32>,
    /// The node last met at each address, as far as they fit; this spares most steps the hashing.
    recent: Vec<u32>,
    /// The context inside each call under way.
    contexts: Vec<u32>,
    /// By node.
    totals: Vec<Clocks>,
    /// By node, the work that is not yet assigned to a frame.
    unassigned: Vec<Clocks>,
    unassigned_dma_cycles: u64,
    /// The nodes that have done that work.
    touched: Vec<u32>,
    current: Spending,
    worst: Spending,
    frames: Vec<Frame>,
}

/// A frame and its work. A node may be listed more than once.
#[derive(Default)]
struct Spending {
    frame: Frame,
    nodes: Vec<(u32, Clocks)>,
}

impl Recorder {
    pub fn new(skip: u32) -> Self {
        Self { skip, recent: vec![ROOT; RECENT], ..Self::default() }
    }

    /// Has the machine make a step, and notes what it ran.
    #[inline]
    pub fn advance(&mut self, machine: &mut Machine) -> Step {
        let (context, step) = (self.context(machine), machine.advance());
        machine.record_alarms();
        self.last = match step {
            Step::Instruction => Node { context, address: machine.last_pc },
            _ => Node { context: ROOT, address: machine.pc() },
        };
        step
    }

    pub fn has_frames(&self) -> bool {
        !self.frames.is_empty()
    }

    /// The context of the next instruction. A step enters at most one call, so only the innermost can be new.
    #[inline]
    fn context(&mut self, machine: &Machine) -> u32 {
        let calls = machine.calls.all();
        self.contexts.truncate(calls.len().saturating_sub(1));
        for call in &calls[self.contexts.len()..] {
            let outer = self.contexts.last().copied().unwrap_or(ROOT);
            let inner = if call.is_interrupt { ROOT } else { self.node(outer, call.site) };
            self.contexts.push(inner);
        }
        self.contexts.last().copied().unwrap_or(ROOT)
    }

    #[inline]
    fn node(&mut self, context: u32, address: u32) -> u32 {
        let (node, recent) = (Node { context, address }, &mut self.recent[address as usize / 2 % RECENT]);
        if self.nodes.get(*recent as usize) != Some(&node) {
            *recent = *self.index.entry(node).or_insert_with(|| {
                self.nodes.push(node);
                self.totals.push(0);
                self.unassigned.push(0);
                self.nodes.len() as u32 - 1
            });
        }
        *recent
    }

    pub fn into_profile(self) -> Profile {
        let mut worst = HashMap::<u32, Clocks>::new();
        self.worst.nodes.iter().for_each(|&(node, clocks)| *worst.entry(node).or_default() += clocks);
        let cycles = |clocks: Clocks| clocks as f64 / CPU_CYCLE as f64;
        let sample = |(node, &total): (u32, &Clocks)| {
            let chain =
                std::iter::successors(self.nodes.get(node as usize), |node| self.nodes.get(node.context as usize));
            let mut addresses: Vec<u32> = chain.map(|node| node.address).collect();
            addresses.reverse();
            Sample { addresses, total: cycles(total), worst: cycles(worst.get(&node).copied().unwrap_or(0)) }
        };
        let samples = (0..).zip(&self.totals).filter(|&(_, &total)| total != 0).map(sample).collect();
        let (frames, worst, has_waited) = (self.frames, self.worst.frame, self.has_waited);
        Profile { frames, worst, samples, has_waited, ..Profile::default() }
    }
}

impl Observer for Recorder {
    #[inline]
    fn work(&mut self, machine: &Machine, clocks: Clocks) {
        let node = self.node(self.last.context, self.last.address);
        if self.unassigned[node as usize] == 0 {
            self.touched.push(node);
        }
        self.unassigned[node as usize] += clocks;
        let bus = &machine.bus;
        self.unassigned_dma_cycles += bus.transfer.map_or(0, |transfer| bus.now - transfer.start) / CPU_CYCLE;
    }

    fn assign(&mut self, machine: &mut Machine) {
        let Spending { frame, nodes } = &mut self.current;
        nodes.extend(self.touched.drain(..).map(|node| (node, take(&mut self.unassigned[node as usize]))));
        frame.dma_cycles += take(&mut self.unassigned_dma_cycles);
        frame.dma_bytes += machine.bus.vdp.take_dma_slots();
    }

    fn finish(&mut self, _: &mut Machine, Turn { number, length, has_waited }: Turn) {
        let Spending { frame, nodes } = take(&mut self.current);
        let ends_start_up = has_waited && !self.has_waited;
        self.has_waited |= has_waited;
        if number < self.skip || ends_start_up {
            (self.frames, self.worst) = Default::default();
            self.totals.fill(0);
            return;
        }
        nodes.iter().for_each(|&(node, clocks)| self.totals[node as usize] += clocks);
        let cycles = nodes.iter().map(|(_, clocks)| clocks).sum::<Clocks>() / CPU_CYCLE;
        let frame = Frame { number, length, cycles, ..frame };
        if self.frames.is_empty() || cycles > self.worst.frame.cycles {
            self.worst = Spending { frame, nodes };
        }
        self.frames.push(frame);
    }
}
