//! Runs a ROM that has counters in its code, for a profile that builds can follow.
//!
//! A counter is a word that is no instruction, and then its number as a long. The model steps over it in no time.
//! Counters still keep the compiler from much of its work. So the CPU is made half as fast again, or the game would
//! drop frames that it does not drop as it ships, and play differently.

use super::waiting::{Activity, Waiting};
use crate::clock::{CPU_CYCLE, Clocks};
use crate::machine::{Machine, Step};

/// Far more counters than the code of any ROM has.
const MOST_COUNTERS: usize = 1 << 22;

/// What the counters have counted.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// By number, up to the last that ran.
    counts: Vec<u64>,
    work: Clocks,
}

impl Tally {
    /// How often the counter of this number ran.
    pub fn count(&self, number: usize) -> u64 {
        self.counts.get(number).copied().unwrap_or(0)
    }

    /// The cycles that were not spent waiting.
    pub fn cycles(&self) -> u64 {
        self.work / CPU_CYCLE
    }
}

pub(crate) struct Counting {
    opcode: u16,
    tally: Tally,
    waiting: Waiting,
}

impl Machine {
    /// From now on, takes each instruction with this opcode for a counter.
    pub fn start_counting(&mut self, opcode: u16) {
        self.counting = Some(Box::new(Counting { opcode, tally: Tally::default(), waiting: Waiting::default() }));
    }

    /// What has been counted since the last call.
    pub fn take_tally(&mut self) -> Tally {
        self.counting.as_mut().map(|counting| std::mem::take(&mut counting.tally)).unwrap_or_default()
    }

    /// The line that reported a crash, among the events since the last call.
    pub fn take_crash(&mut self) -> Option<String> {
        super::crash_line(self)
    }

    #[inline(never)]
    pub(crate) fn advance_counting(&mut self, mut counting: Box<Counting>) -> Step {
        let Counting { opcode, tally, waiting } = &mut *counting;
        while let Some(number) = self.counter(*opcode) {
            tally.counts.resize(tally.counts.len().max(number + 1), 0);
            tally.counts[number] += 1;
            self.jump(self.pc() + 6);
        }
        let (start, moment, level) = (self.bus.now, self.bus.vdp.next_moment(), self.calls.level());
        let step = self.advance();
        let spent = self.bus.now - start;
        if waiting.follow(self, step, level, spent) == Activity::Work {
            tally.work += spent;
        }
        // Time can go back only if no chip has seen it pass.
        if self.bus.vdp.next_moment() == moment && self.bus.accesses.iter().all(|access| access.is_ram()) {
            self.bus.now -= spent / 3;
        }
        self.counting = Some(counting);
        step
    }

    fn counter(&self, opcode: u16) -> Option<usize> {
        let byte = |offset| self.bus.peek(self.pc() + offset);
        ([byte(0)?, byte(1)?] == opcode.to_be_bytes() && !self.cpu.is_stopped()).then_some(())?;
        Some(u32::from_be_bytes([byte(2)?, byte(3)?, byte(4)?, byte(5)?]) as usize).filter(|&it| it < MOST_COUNTERS)
    }
}
