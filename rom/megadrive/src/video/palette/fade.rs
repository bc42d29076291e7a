//! Fades. Each goes from whatever is on screen, so one can interrupt another.

use super::Color;
use crate::global::global;
use crate::hw::{Memory, Source};
use crate::video::Video;
use crate::video::state::Owned;

/// A channel has eight levels, so more stages would show nothing more.
const STAGES: u16 = 8;

struct Fade {
    from: [u16; 64],
    shown: [u16; 64],
    /// The flat colour that it is heading for, or has reached; otherwise it heads for the game's colours.
    veil: Option<Color>,
    frames: u16,
    frames_left: u16,
    stage: u16,
    /// Towards the next stage, in units of which it takes `frames`.
    progress: u32,
}

global! {
    static FADE: Owned<Fade> = Owned::new(Fade {
        from: [0; 64],
        shown: [0; 64],
        veil: None,
        frames: 0,
        frames_left: 0,
        stage: 0,
        progress: 0,
    });
}

impl Video {
    /// Fades the whole screen to `color` over the next `frames` commits, and keeps it so until a
    /// [`fade_in`](Self::fade_in). Colours that are set meanwhile stay hidden.
    pub fn fade_out(&mut self, color: Color, frames: u16) {
        self.start_fade(Some(color), frames);
    }

    /// Fades from what is on screen to the game's colours over the next `frames` commits.
    ///
    /// To fade between two palettes, call this and then set the new colours. To fade in from black, first call
    /// `fade_out(Color::BLACK, 0)`.
    pub fn fade_in(&mut self, frames: u16) {
        self.start_fade(None, frames);
    }

    /// Whether a fade has commits still to go.
    pub fn is_fading(&self) -> bool {
        self.peek_at(&FADE).frames_left != 0
    }

    fn start_fade(&mut self, veil: Option<Color>, frames: u16) {
        let (state, fade) = self.state_with(&FADE);
        if state.palettes.fade.replace(advance).is_none() {
            fade.shown = state.palettes.colors;
        }
        fade.from = fade.shown;
        (fade.veil, fade.frames, fade.frames_left, fade.progress) = (veil, frames, frames, 0);
        fade.stage = if frames == 0 { STAGES } else { 0 };
        if frames == 0 {
            fade.blend(&state.palettes.colors);
        }
        state.palettes.changed = true;
    }
}

fn advance(video: &mut Video) {
    let (state, fade) = video.state_with(&FADE);
    let mut changed = core::mem::take(&mut state.palettes.changed);
    if fade.frames_left != 0 {
        fade.frames_left -= 1;
        fade.progress += u32::from(STAGES);
        while let Some(rest) = fade.progress.checked_sub(fade.frames.into()) {
            (fade.progress, fade.stage, changed) = (rest, fade.stage + 1, true);
        }
    }
    if changed {
        fade.blend(&state.palettes.colors);
        state.queue.push_essential(Source::words(&fade.shown), Memory::Color, 0, 2);
    }
    if fade.frames_left == 0 && fade.veil.is_none() {
        state.palettes.fade = None;
    }
}

impl Fade {
    fn blend(&mut self, colors: &[u16; 64]) {
        // For each difference of levels, plus 8, the part of it that is made by now, also plus 8. Biased like this,
        // all three channels can be subtracted and added as one word.
        let mut made = [0u8; 16];
        let mut eighths = 8 * STAGES + STAGES / 2 - 8 * self.stage;
        for part in &mut made {
            *part = (eighths / STAGES) as u8;
            eighths += self.stage;
        }
        for ((shown, &from), &color) in self.shown.iter_mut().zip(&self.from).zip(colors) {
            let to = self.veil.map_or(color, Color::to_bits);
            let [blue, green_red] = ((to >> 1) + 0x888 - (from >> 1)).to_be_bytes();
            let part = |difference: u8| made[usize::from(difference & 15)];
            let parts = u16::from_be_bytes([part(blue), part(green_red >> 4) << 4 | part(green_red)]);
            *shown = from + (parts << 1) - 0x1110;
        }
    }
}
