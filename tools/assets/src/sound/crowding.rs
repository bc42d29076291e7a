//! Finding the ticks that have so much to write that the driver cannot also follow calls before the next is due.

use std::collections::{HashMap, HashSet};

use mega_formats::sound::op;

use super::PCM_RATE;
use super::log::VGM_RATE;
use super::tempo::Tempo;
use super::tracks::Command;

/// The slots to enter and leave a track, and to leave two phrases and enter two.
const TRACK_SLOTS: u32 = 3 + 8;
/// The share of a tick, or of a frame if that is shorter, that mixing a sample and a vblank's transfers leave.
const SHARE: f64 = 0.6;

/// `steps` are each track's ticks, with their commands.
pub fn crowded_ticks<'a>(steps: impl Iterator<Item = &'a (u32, Vec<Command>)>, tempo: Tempo) -> HashSet<u32> {
    let mut taken: HashMap<u32, u32> = HashMap::new();
    for (tick, commands) in steps.filter(|step| !step.1.is_empty()) {
        *taken.entry(*tick).or_default() += TRACK_SLOTS + commands.iter().map(slots).sum::<u32>();
    }
    let room = SHARE * tempo.0.min(Tempo::FRAMES.0) / VGM_RATE * PCM_RATE;
    taken.into_iter().filter(|&(_, slots)| f64::from(slots) > room).map(|(tick, _)| tick).collect()
}

/// About how long the driver takes, in samples.
fn slots(command: &Command) -> u32 {
    match command {
        // With a phrase of its own.
        Command::Instrument(_) => 10 + 4,
        Command::Sample { .. } => 5,
        Command::Bytes(bytes) if *bytes == op::YIELD => TRACK_SLOTS + op::YIELD_SLOTS,
        Command::Bytes(bytes) => match bytes[0] {
            op::LEVELS => 4,
            op::KEY_OFF | op::KEY | op::REGISTER..op::NOTE => 2,
            _ => 3,
        },
    }
}
