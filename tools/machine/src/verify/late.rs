//! Finds a game that keeps missing the vblank.

use crate::finding::Rule;
use crate::machine::Machine;
use crate::profile::turn::{Observer, Turn};

/// Loading a level makes a few late frames, so it takes this many of the last 32.
const TOO_MANY: u32 = 16;

#[derive(Default)]
pub struct Watch {
    /// A bit for each of the last turns of the game's loop, which is set if that turn was late.
    history: u32,
    is_reported: bool,
}

impl Observer for Watch {
    fn finish(&mut self, machine: &mut Machine, turn: Turn) {
        self.history = self.history << 1 | u32::from(turn.length > 1);
        if self.history.count_ones() >= TOO_MANY && !self.is_reported {
            self.is_reported = true;
            let (turns, length) = (u32::BITS - self.history.leading_zeros(), turn.length);
            machine.bus.alarms.warning(
                Rule::LateFrames,
                format_args!(
                    "the game slows down: {TOO_MANY} of its last {turns} frames missed the vblank, and the latest took \
                     {length} of the console's"
                ),
            );
        }
    }
}
