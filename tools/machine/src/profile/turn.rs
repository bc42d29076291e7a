//! Cuts a run into the turns of the game's loop.
//!
//! A turn ends with a vblank that finds the program waiting. But a program may also wait for another moment of the
//! frame, or reach its wait so late that it need not wait at all. So a turn that has seen a vblank also ends at the
//! next wait, provided that work follows that wait before another vblank does.

use super::waiting::{Activity, Waiting};
use crate::clock::{Clocks, LINE};
use crate::machine::{Machine, Step};

/// A program that never waits has its work cut into turns of this many frames.
const LONGEST_TURN: u32 = 60;
const VBLANK_LEVEL: u8 = 6;

/// One turn of the game's loop.
#[derive(Clone, Copy, Default)]
pub struct Turn {
    /// The console's frame in which it began.
    pub number: u32,
    /// How many vblanks it has seen.
    pub length: u32,
    /// Whether it ended in a wait.
    pub has_waited: bool,
}

/// What is told of the turns. The end of one may be known only after the next has begun, so work is assigned to a turn
/// in a second step.
pub trait Observer {
    /// The last step was work, and took this long.
    fn work(&mut self, _machine: &Machine, _clocks: Clocks) {}
    /// All the work so far belongs to the turn under way.
    fn assign(&mut self, _machine: &mut Machine) {}
    /// A turn is over. Work that has not been assigned belongs to the next.
    fn finish(&mut self, machine: &mut Machine, turn: Turn);
}

/// The state of the machine before a step.
#[derive(Clone, Copy)]
pub struct Start {
    time: Clocks,
    frame: u32,
    level: u8,
}

impl Start {
    #[inline]
    pub fn of(machine: &Machine) -> Self {
        Self { time: machine.bus.now, frame: machine.frame(), level: machine.calls.level() }
    }
}

#[derive(Default)]
pub struct Turns {
    waiting: Waiting,
    turn: Turn,
    /// The interrupt level of the last wait for a frame. Handlers above it do not end that wait.
    wait_level: u8,
    /// The work since that wait, if there has been one.
    since_wait: Option<Clocks>,
    /// Whether that wait has really held the program up.
    has_idled: bool,
    /// The work since the last vblank.
    since_vblank: Clocks,
    /// Whether the program has been at its wait since this turn's last vblank.
    is_ending: bool,
}

impl Turns {
    /// Takes in the step that the machine has just made.
    #[inline]
    pub fn follow(&mut self, machine: &mut Machine, start: Start, step: Step, observer: &mut impl Observer) {
        let clocks = machine.bus.now - start.time;
        let activity = self.waiting.follow(machine, step, start.level, clocks);
        if activity == Activity::Work {
            observer.work(machine, clocks);
            if start.level <= self.wait_level {
                self.since_wait = self.since_wait.map(|work| work + clocks);
                self.since_vblank += clocks;
            }
        }
        if self.is_ending && !self.is_at_wait() {
            self.finish(machine, true, observer);
        }
        if self.waiting.is_at_frame_wait(machine) {
            self.reach_wait(machine, observer);
        }
        self.has_idled = activity == Activity::Wait || self.has_idled && self.is_at_wait();
        if machine.frame() != start.frame {
            observer.assign(machine);
            (self.turn.length, self.since_vblank) = (machine.frame() - self.turn.number, 0);
            // A program that has only just reached its wait may yet miss this vblank.
            self.is_ending = self.is_at_wait() && !self.has_idled;
            let has_overrun = self.wait_level < VBLANK_LEVEL && start.level >= VBLANK_LEVEL;
            let is_waiting = activity == Activity::Wait || self.has_idled && !has_overrun;
            if is_waiting || self.turn.length >= LONGEST_TURN {
                self.finish(machine, is_waiting, observer);
            }
        }
    }

    /// Ends the turn under way, as at the end of a run.
    pub fn cut(&mut self, machine: &mut Machine, observer: &mut impl Observer) {
        observer.assign(machine);
        self.finish(machine, self.is_ending, observer);
    }

    /// A few instructions may lie between the loops of one wait.
    fn is_at_wait(&self) -> bool {
        self.since_wait.is_some_and(|work| work <= LINE)
    }

    fn reach_wait(&mut self, machine: &mut Machine, observer: &mut impl Observer) {
        // A wait that is reached just after the vblank was in time for it, and its handler is the next turn's.
        if self.turn.length > 0 && !self.is_ending && self.since_vblank > LINE {
            observer.assign(machine);
        }
        (self.wait_level, self.since_wait, self.is_ending) = (machine.calls.level(), Some(0), self.turn.length > 0);
    }

    fn finish(&mut self, machine: &mut Machine, has_waited: bool, observer: &mut impl Observer) {
        observer.finish(machine, Turn { has_waited, ..self.turn });
        (self.turn, self.is_ending) = (Turn { number: self.turn.number + self.turn.length, ..Turn::default() }, false);
    }
}
