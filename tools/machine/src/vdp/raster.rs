//! The rules for changing the picture while it is drawn.

use super::Vdp;
use crate::clock::Clocks;
use crate::finding::{Alarms, Place, Rule};

const H_INTERRUPT: u8 = 4;
/// Lines missed in this many pictures in a row are how the game runs.
const HABIT_PICTURES: u32 = 3;

/// When a word went to CRAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CramWrite {
    /// In the vblank, or with the display off.
    Blanked,
    /// In the hblank before this line.
    Hblank(u16),
    /// While this line was on screen, where it paints a dot.
    Picture(u16),
}

#[derive(Default)]
pub struct Watch {
    /// Whether this picture has had an H-interrupt. A game that never takes one misses none.
    has_taken: bool,
    missed: u16,
    first_missed: u16,
    /// The instruction that was under way at the run's first miss. Blaming each would make dozens of findings of one
    /// habit.
    culprit: Option<u32>,
    bad_pictures: u32,
    /// The instruction under way.
    pub pc: u32,
    /// Kept once someone has asked for them.
    pub cram_writes: Option<Vec<CramWrite>>,
}

impl Watch {
    pub(super) fn note_taken(&mut self) {
        self.has_taken = true;
    }

    /// The H-interrupt of `line` is due, and the last one still waits.
    pub(super) fn note_missed(&mut self, line: u16) {
        if self.missed == 0 {
            self.first_missed = line;
        }
        self.missed += 1;
        self.culprit.get_or_insert(self.pc);
    }

    pub(super) fn end_picture(&mut self, alarms: &mut Alarms) {
        let (missed, has_taken) = (std::mem::take(&mut self.missed), std::mem::take(&mut self.has_taken));
        if missed == 0 || !has_taken {
            self.bad_pictures = 0;
            return;
        }
        self.bad_pictures += 1;
        let message =
            format!("{missed} of a picture's H-interrupts were lost, the first on line {}", self.first_missed);
        let alarm = match self.bad_pictures {
            ..HABIT_PICTURES => alarms.warning(Rule::MissedLine, message),
            _ => alarms.error(Rule::MissedLine, message),
        };
        alarm.place = self.culprit.map(Place::M68k);
    }
}

impl Vdp {
    /// Notes a word for CRAM from code at an interrupt level. An H-interrupt's handler may mean to paint its dot.
    pub fn note_cram_write(&mut self, now: Clocks, level: u8, alarms: &mut Alarms) {
        let write = match self.line_in_picture() {
            None => CramWrite::Blanked,
            Some(line) if self.is_before_first_pixel(now) => CramWrite::Hblank(line),
            Some(line) => CramWrite::Picture(line),
        };
        if let Some(writes) = &mut self.raster.cram_writes {
            writes.push(write);
        }
        if let CramWrite::Picture(line) = write
            && level != H_INTERRUPT
        {
            alarms
                .warning(Rule::CramDot, format_args!("CRAM is written while line {line} is drawn, which paints a dot"));
        }
    }
}
