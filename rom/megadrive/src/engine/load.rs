//! How much of a frame a game takes, told by the scanline that the VDP has reached.

use core::cell::Cell;

use crate::global::global;
use crate::hw;
use crate::video::Video;

global! {
    /// The frame and the line in which a stage last finished drawing.
    static END: Cell<(u8, u8)> = Cell::new((0, 0));
}

#[inline(always)]
pub fn note_end(video: &Video) {
    END.get().set((video.frames_shown() as u8, hw::line()));
}

/// Adds up the time before the debug view is drawn, and that from then until the stage is.
#[derive(Debug, Default)]
pub struct Meter {
    /// The lines from the vblank to the debug view.
    before: u16,
    /// The frame and the line in which that was done.
    resumed: Option<(u8, u8)>,
}

impl Meter {
    /// Stops counting, and returns the percentage of the last frame.
    pub fn pause(&mut self, video: &Video) -> u16 {
        let lines: u16 = if video.is_pal() { 313 } else { 262 };
        let (frame, (ended_in, ended_at)) = (video.frames_shown() as u8, END.get().get());
        let used = match self.resumed {
            Some((resumed_in, resumed_at)) if resumed_in == ended_in && frame.wrapping_sub(ended_in) == 1 => {
                self.before + u16::from(ended_at.saturating_sub(resumed_at))
            }
            Some((resumed_in, _)) if frame.wrapping_sub(resumed_in) <= 3 => lines,
            _ => 0,
        };
        // In the vblank the VDP's count repeats some numbers. A game that gets here so early can wait for its end.
        let (mut waited, mut line) = (0, hw::line());
        while waited < lines && video.is_in_vblank() {
            let last = core::mem::replace(&mut line, hw::line());
            waited += u16::from(line != last || cfg!(not(target_arch = "m68k")));
        }
        let reached = if i16::from(line) < video.resolution().1 { u16::from(line) } else { 0 };
        self.before = (lines - video.resolution().1 as u16 + reached).saturating_sub(waited);
        used.min(lines) * 100 / lines
    }

    pub fn resume(&mut self, video: &Video) {
        self.resumed = Some((video.frames_shown() as u8, hw::line()));
    }
}
