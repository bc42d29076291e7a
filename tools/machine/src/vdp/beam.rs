//! Where the beam is, and the interrupts and flags that follow from that.

use super::Vdp;
use crate::clock::{Clocks, LINE, Region};
use crate::finding::Alarms;

/// Into a line, which starts when the line counter moves on.
const VERTICAL_INTERRUPT: Clocks = 780;
const BLANK_START: Clocks = 240;
const BLANK_END: Clocks = 864;
/// The last write that reaches an access slot before the line's first pixel, allowing for its three slots in the FIFO.
const LAST_UNSEEN_WRITE: Clocks = 892;

/// A moment that matters outside the chip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    BlankStarts,
    Interrupt,
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Interrupt,
    Colors,
    NextLine,
}

#[derive(Default)]
pub struct Beam {
    pub line: u16,
    line_start: Clocks,
    /// What happens next, and when.
    stage: Stage,
    due: Clocks,
    in_blank: bool,
    lines_to_interrupt: u8,
    line_pending: bool,
    frame_pending: bool,
    pub is_odd_frame: bool,
}

impl Vdp {
    #[inline]
    pub fn next_moment(&self) -> Clocks {
        self.beam.due
    }

    /// Whether [`Self::next_moment`] is the start of a line after one of the picture.
    pub fn starts_line_of_picture(&self) -> bool {
        self.beam.stage == Stage::NextLine && self.beam.line + 1 < self.height()
    }

    /// Moves on to [`Self::next_moment`].
    pub fn advance(&mut self, alarms: &mut Alarms) -> Moment {
        let (moment, stage, offset) = match self.beam.stage {
            Stage::NextLine => match self.start_line(alarms) {
                Moment::BlankStarts => (Moment::BlankStarts, Stage::Interrupt, VERTICAL_INTERRUPT),
                moment => (moment, Stage::Colors, LAST_UNSEEN_WRITE),
            },
            Stage::Interrupt if self.beam.in_blank => {
                self.beam.frame_pending = true;
                (Moment::Interrupt, Stage::NextLine, LINE)
            }
            Stage::Interrupt | Stage::Colors => {
                if !self.beam.in_blank {
                    self.paint_line();
                }
                (Moment::Other, Stage::NextLine, LINE)
            }
        };
        (self.beam.stage, self.beam.due) = (stage, self.beam.line_start + offset);
        moment
    }

    fn start_line(&mut self, alarms: &mut Alarms) -> Moment {
        let height = self.height();
        let beam = &mut self.beam;
        beam.line_start += LINE;
        beam.line = (beam.line + 1) % self.region.lines();
        if beam.line == 0 {
            (beam.in_blank, beam.is_odd_frame) = (false, !beam.is_odd_frame);
        } else if beam.in_blank {
            beam.lines_to_interrupt = self.registers[10];
            return Moment::Other;
        }
        let is_enabled = self.registers[0] & 0x10 != 0 && self.registers[1] & 0x40 != 0;
        if beam.lines_to_interrupt == 0 && beam.line_pending && is_enabled && (1..height).contains(&beam.line) {
            self.raster.note_missed(beam.line - 1);
        }
        beam.line_pending |= beam.lines_to_interrupt == 0;
        beam.lines_to_interrupt = beam.lines_to_interrupt.checked_sub(1).unwrap_or(self.registers[10]);
        if beam.line >= height {
            beam.in_blank = true;
            self.finish_picture();
            self.raster.end_picture(alarms);
            self.check_sprite_list(alarms);
            return Moment::BlankStarts;
        }
        self.begin_line();
        Moment::Other
    }

    /// The level that the chip asks of the 68000.
    #[inline]
    pub fn interrupt_level(&self) -> u8 {
        if self.beam.frame_pending && self.registers[1] & 0x20 != 0 {
            6
        } else if self.beam.line_pending && self.registers[0] & 0x10 != 0 {
            4
        } else {
            0
        }
    }

    pub fn acknowledge(&mut self, level: u8) {
        if level != 6 && !self.beam.in_blank {
            self.raster.note_taken();
        }
        *(if level == 6 { &mut self.beam.frame_pending } else { &mut self.beam.line_pending }) = false;
    }

    /// How many lines of the vblank have passed, if it is under way. Its last line is not free: the chip
    /// spends it on the first line's sprites.
    pub fn lines_into_blank(&self) -> Option<u16> {
        let is_free = self.beam.in_blank && self.beam.line != self.region.lines() - 1;
        is_free.then(|| self.beam.line.saturating_sub(self.height()))
    }

    pub(super) fn line_in_picture(&self) -> Option<u16> {
        (!self.beam.in_blank && self.is_displaying()).then_some(self.beam.line)
    }

    pub(super) fn is_before_first_pixel(&self, now: Clocks) -> bool {
        now.saturating_sub(self.beam.line_start) < LAST_UNSEEN_WRITE
    }

    pub(super) fn is_blank(&self) -> bool {
        self.lines_into_blank().is_some() || !self.is_displaying()
    }

    /// When work of so many slots ends, if it starts now.
    pub(super) fn end_of_slots(&self, now: Clocks, mut slots: Clocks) -> Clocks {
        let (mut time, mut line, mut line_end) = (now, self.beam.line, self.beam.line_start + LINE);
        loop {
            let is_blank = !self.is_displaying() || (self.height()..self.region.lines() - 1).contains(&line);
            let rate = self.slots_a_line(is_blank);
            let left = line_end.saturating_sub(time) * rate / LINE;
            if slots <= left {
                return time + slots * LINE / rate;
            }
            (slots, time, line, line_end) = (slots - left, line_end, (line + 1) % self.region.lines(), line_end + LINE);
        }
    }

    pub(super) fn beam_status(&self, now: Clocks) -> u16 {
        let in_line_blank = (BLANK_START..BLANK_END).contains(&now.saturating_sub(self.beam.line_start));
        u16::from(self.beam.frame_pending) << 7
            | u16::from(self.beam.is_odd_frame && self.registers[12] & 2 != 0) << 4
            | u16::from(self.is_blank()) << 3
            | u16::from(in_line_blank) << 2
            | u16::from(self.region == Region::Europe)
    }

    /// The HV counter. Both halves jump back during their blanks, so as to fit a byte.
    pub fn counter(&self, now: Clocks) -> u16 {
        let (first, last, steps) = if self.is_wide() { (0xA5, 0xB6, 211) } else { (0x85, 0x93, 171) };
        let column = first + (now.saturating_sub(self.beam.line_start) * steps / LINE) as u16;
        let column = if column > last { column + 256 - steps as u16 } else { column };
        let last_line = match (self.region, self.height()) {
            (Region::Europe, height) => height / 2 + 0x92,
            (_, 224) => 0xEA,
            _ => u16::MAX,
        };
        let line = self.beam.line.wrapping_sub(if self.beam.line > last_line { self.region.lines() } else { 0 });
        // Interlacing puts bit 8 in place of bit 0, in mode 2 after doubling.
        let line = line << self.tallness();
        let line = if self.registers[12] & 2 == 0 { line } else { line & !1 | line >> 8 & 1 };
        line << 8 | column & 0xFF
    }
}
