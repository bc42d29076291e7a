//! Tells waiting for the next frame from work, in any ROM: a loop that comes round having changed nothing can only
//! be waiting for an interrupt or for the beam.

use std::ops::RangeInclusive;

use crate::clock::{Clocks, LINE};
use crate::cpu::Registers;
use crate::machine::{Machine, Step};

/// Far more than a program has.
const MOST_FRAME_WAITS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Work,
    Wait,
}

/// The loop last seen at one level of interrupt.
#[derive(Default)]
struct Loop {
    /// The branch that closed it and the registers then, unless something has been changed since.
    last_turn: Option<(u32, Registers)>,
    /// Its instructions, once it is known to wait.
    waiting_in: Option<RangeInclusive<u32>>,
    /// For how long it has waited.
    idle: Clocks,
}

#[derive(Default)]
pub struct Waiting {
    loops: [Loop; 8],
    /// The start and the exit of each loop that has once waited for longer than a scanline, unlike one that waits for
    /// the VDP's FIFO. A turn that takes the whole frame passes such a loop without going round it, or, if the compiler
    /// has copied the loop's test to before it, without entering it.
    frame_waits: Vec<u32>,
}

impl Waiting {
    /// Whether the program is at a place where it waits for the next frame, however briefly it will stay this time.
    #[inline]
    pub fn is_at_frame_wait(&self, machine: &Machine) -> bool {
        machine.cpu.is_stopped() || self.frame_waits.contains(&machine.pc())
    }

    /// How the last step, taken at this level of interrupt, was spent.
    #[inline]
    pub fn follow(&mut self, machine: &Machine, step: Step, level: u8, clocks: Clocks) -> Activity {
        if step != Step::Instruction {
            return if step == Step::Stopped { Activity::Wait } else { Activity::Work };
        }
        let (state, from, to) = (&mut self.loops[usize::from(level)], machine.last_pc, machine.pc());
        // Waiting for the sound chips or for DMA is part of the work.
        let is_work = machine.bus.vdp.is_busy(machine.bus.now)
            || (machine.bus.accesses.iter())
                .any(|access| access.is_write || access.address >> 16 == 0xA0 || access.address >> 8 == 0xA111);
        if is_work {
            (state.last_turn, state.waiting_in, state.idle) = (None, None, 0);
            return Activity::Work;
        }
        if let Some(code) = &state.waiting_in {
            state.idle += clocks;
            let is_left = !code.contains(&to);
            let place = if is_left { to } else { *code.start() };
            if state.idle > LINE && !self.frame_waits.contains(&place) && self.frame_waits.len() < MOST_FRAME_WAITS {
                self.frame_waits.push(place);
            }
            if is_left {
                *state = Loop::default();
            }
            return Activity::Wait;
        }
        if to <= from {
            let turn = Some((from, machine.cpu.registers()));
            state.waiting_in = (state.last_turn == turn).then_some(to..=from);
            state.last_turn = turn;
        }
        Activity::Work
    }
}
