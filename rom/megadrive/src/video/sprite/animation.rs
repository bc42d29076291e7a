use super::Sprite;
use crate::formats::Animation;

#[derive(Debug)]
pub struct Playback {
    animation: Option<&'static Animation>,
    step: u16,
    /// Of this step; 0 once the animation is over.
    ticks_left: u16,
}

impl Playback {
    pub const STOPPED: Self = Self { animation: None, step: 0, ticks_left: 0 };
}

impl Sprite {
    /// Starts an animation, unless it is the current one; so it can be called in every frame. To start the current
    /// one again, [`stop`](Self::stop) first.
    ///
    /// # Panics
    /// If it belongs to another sheet.
    #[track_caller]
    pub fn play(&mut self, animation: &'static Animation) {
        if !self.playback.animation.is_some_and(|current| core::ptr::eq(current, animation)) {
            assert!(core::ptr::eq(animation.sheet, self.sheet()), "the animation belongs to another sprite sheet");
            let first = animation.steps[0];
            self.playback = Playback { animation: Some(animation), step: 0, ticks_left: first.ticks };
            self.set_frame(first.frame);
        }
    }

    /// Ends the animation, and stays on the present frame.
    pub fn stop(&mut self) {
        self.playback = Playback::STOPPED;
    }

    /// Whether it has an animation that loops, or has not yet shown its last step in full.
    pub fn is_playing(&self) -> bool {
        self.playback.ticks_left != 0
    }

    /// Moves the animation on by `ticks` sixtieths of a second: 1, in every frame.
    #[inline]
    pub fn animate(&mut self, ticks: u16) {
        if ticks < self.playback.ticks_left {
            self.playback.ticks_left -= ticks;
        } else {
            self.change_step(ticks);
        }
    }

    fn change_step(&mut self, mut ticks: u16) {
        let Some(animation) = self.playback.animation else { return };
        while self.playback.ticks_left != 0 && ticks >= self.playback.ticks_left {
            ticks -= core::mem::take(&mut self.playback.ticks_left);
            let last = usize::from(self.playback.step) + 1 == animation.steps.len();
            if last && !animation.looping {
                return;
            }
            self.playback.step = if last { 0 } else { self.playback.step + 1 };
            let step = animation.steps[usize::from(self.playback.step)];
            self.playback.ticks_left = step.ticks;
            self.set_frame(step.frame);
        }
        self.playback.ticks_left = self.playback.ticks_left.saturating_sub(ticks);
    }
}
