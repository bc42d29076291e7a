//! Furnace's hard envelope reset, which makes a note attack from silence.
//!
//! The tracker turns the key off and sets the fastest release, waits about 2.4 ms, and then restores the release and turns
//! the key on. It all happens within one tick, so the registers' last values do not show it.

use std::collections::{HashMap, HashSet};

use super::log::{Change, Log};

/// In a shorter time than this, the fastest release takes off less than 10 dB.
const SHORTEST_WAIT: u32 = 30;
/// Furnace waits for up to 127 of the FM chip's samples, which are 105 of a VGM file's.
const LONGEST_WAIT: u32 = 120;
/// The key bit of each operator, in the order of their registers.
const KEY_BITS: [u8; 4] = [0x10, 0x40, 0x20, 0x80];
/// What Furnace writes for sustain level and release rate. Sega's drivers write $FF while they change an instrument, in
/// ticks that are too full for a wait, so that is not taken for a reset.
const FASTEST_RELEASE: u8 = 0x0F;

/// Watches a song's writes for the end of a reset's wait.
#[derive(Default)]
pub struct Detector {
    /// When each channel's register was given the fastest release that it still has.
    since: HashMap<(u8, u8), u32>,
}

impl Detector {
    /// Whether this write follows the fastest release by a reset's wait.
    pub fn ends_wait(&mut self, time: u32, channel: u8, change: Change) -> bool {
        let Change::Register(register @ 0x80..0x90, value) = change else { return false };
        let place = (channel, register);
        let since = if value == FASTEST_RELEASE { self.since.insert(place, time) } else { self.since.remove(&place) };
        since.is_some_and(|since| (SHORTEST_WAIT..=LONGEST_WAIT).contains(&(time - since)))
    }
}

/// The times at which a reset's wait ends, which lie between the song's ticks.
pub fn ends_of_waits(log: &Log) -> HashSet<u32> {
    log.events.iter().filter(|event| event.change == Change::EndOfWait).map(|event| event.time).collect()
}

/// Where the wait belongs among one tick's changes of a channel, if they hold a whole reset. `key` is what it was before.
pub fn place_of_wait(changes: &[Change], mut key: u8) -> Option<usize> {
    let mut fastest = 0;
    changes.iter().enumerate().position(|(index, &change)| {
        match change {
            Change::Key(operators) => key = operators,
            Change::Register(register @ 0x80..0x90, FASTEST_RELEASE) => {
                fastest |= KEY_BITS[usize::from(register >> 2 & 3)];
            }
            _ => {}
        }
        let restarts = |change: &Change| matches!(change, Change::Key(operators) if operators & fastest & !key != 0);
        change == Change::EndOfWait && changes[index..].iter().any(restarts)
    })
}
