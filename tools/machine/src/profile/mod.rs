//! Counts every cycle of a run by its instruction, its calls and its frame.

mod counters;
mod recorder;
pub(crate) mod turn;
mod waiting;

pub(crate) use counters::Counting;
pub use counters::Tally;
use recorder::Recorder;
use turn::{Start, Turns};

use crate::machine::{Event, Machine};

/// A turn of the game's loop. A late one lasts for more than one of the console's frames.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// The console's frame in which it began.
    pub number: u32,
    /// How many of the console's frames it lasted.
    pub length: u32,
    /// The cycles that were not spent waiting for the next frame.
    pub cycles: u64,
    /// Those of them in which DMA held the CPU.
    pub dma_cycles: u64,
    /// What DMA moved, in bytes to VRAM or what takes as long.
    pub dma_bytes: u32,
}

/// An instruction, as reached through one chain of calls.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The calls from the outermost, which may be in a handler, and last the instruction.
    pub addresses: Vec<u32>,
    /// Its cycles in all frames.
    pub total: f64,
    /// Its cycles in the worst frame.
    pub worst: f64,
}

/// Where a run's cycles went.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// In order.
    pub frames: Vec<Frame>,
    /// The one with most cycles.
    pub worst: Frame,
    /// In the order in which they first ran.
    pub samples: Vec<Sample>,
    /// Whether the program ever waited. If not, its start-up is counted too.
    pub has_waited: bool,
    /// The bytes that DMA can move in one vblank.
    pub dma_capacity: u32,
    /// The line that reported a crash, if the run ended in one.
    pub crash: Option<String>,
}

/// Runs `skip` frames, and then counts so many more. Start-up, which lasts until the first wait, is left out.
pub fn profile(machine: &mut Machine, skip: u32, frames: u32) -> Profile {
    let (mut recorder, mut turns, mut crash) = (Recorder::new(skip), Turns::default(), None);
    let end = skip.saturating_add(frames);
    while machine.frame() < end && !machine.is_halted() {
        let (start, number) = (Start::of(machine), machine.frame());
        let step = recorder.advance(machine);
        turns.follow(machine, start, step, &mut recorder);
        if machine.frame() != number {
            crash = crash.or_else(|| crash_line(machine));
        }
    }
    if machine.frame() >= end && !recorder.has_frames() {
        turns.cut(machine, &mut recorder);
    }
    let (dma_capacity, crash) = (machine.bus.vdp.blank_capacity(), crash.or_else(|| crash_line(machine)));
    Profile { dma_capacity, crash, ..recorder.into_profile() }
}

fn crash_line(machine: &mut Machine) -> Option<String> {
    machine.take_events().into_iter().find_map(|event| match event {
        Event::Log(line) if crate::verify::reports_crash(&line) => Some(line),
        _ => None,
    })
}
