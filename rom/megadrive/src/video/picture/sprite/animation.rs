use super::Sprite;
use crate::formats::Animation;

impl Sprite {
    /// Starts an animation, unless it is the current one; so it can be called in every frame. To start the current
    /// one again, [`stop`](Self::stop) first. See [`Sprite`] for an example.
    ///
    /// # Panics
    /// If it belongs to another sheet.
    #[doc(alias("SPR_setAnim", "SPR_setAnimAndFrame"))]
    #[inline(always)]
    #[track_caller]
    pub fn play(&mut self, animation: &'static Animation) {
        if self.animation.map_or(core::ptr::null(), core::ptr::from_ref) != animation {
            self.start(animation);
        }
    }

    #[inline(never)]
    #[track_caller]
    fn start(&mut self, animation: &'static Animation) {
        assert!(core::ptr::eq(animation.sheet, self.sheet()), "the animation belongs to another sprite sheet");
        (self.animation, self.is_playing, self.next_step) = (Some(animation), true, animation.steps.first());
        self.change_step();
    }

    /// Ends the animation, and stays on the present frame.
    #[doc(alias = "SPR_setAutoAnimation")]
    pub fn stop(&mut self) {
        (self.animation, self.is_playing, self.next_step) = (None, false, None);
    }

    /// Whether it has an animation that loops, or has not yet shown its last step in full.
    ///
    /// ```
    /// # use megadrive::{formats::Animation, video::Sprite};
    /// fn rest_after_attack(hero: &mut Sprite, stand: &'static Animation) {
    ///     if !hero.is_playing() {
    ///         hero.play(stand);
    ///     }
    /// }
    /// ```
    #[doc(alias = "SPR_isAnimationDone")]
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Moves the animation on by `ticks` sixtieths of a second: 1, in every frame. See [`Sprite`] for an example.
    #[doc(alias = "SPR_nextFrame")]
    #[inline(always)]
    pub fn animate(&mut self, ticks: u16) {
        if ticks == 1 {
            self.ticks_left = self.ticks_left.wrapping_sub(1);
            if self.ticks_left == 0 {
                core::hint::cold_path();
                self.change_step();
            }
        } else if ticks < self.ticks_left {
            self.ticks_left -= ticks;
        } else {
            self.skip_steps(ticks);
        }
    }

    /// A call would add a quarter to its cost.
    #[inline(always)]
    fn change_step(&mut self) {
        if self.take_next_step() {
            self.refresh_here();
        }
    }

    #[inline(always)]
    fn take_next_step(&mut self) -> bool {
        let Some(step) = self.next_step else {
            core::hint::cold_path();
            self.is_playing = false;
            return false;
        };
        (self.index, self.ticks_left) = (step.frame, step.ticks);
        self.next_step = step.next;
        self.wanted = step.data;
        true
    }

    #[cold]
    #[inline(never)]
    fn skip_steps(&mut self, mut ticks: u16) {
        let before = self.index;
        while let Some(rest) = ticks.checked_sub(self.ticks_left) {
            ticks = rest;
            if !self.take_next_step() {
                (self.ticks_left, ticks) = (u16::MAX, 0);
            }
        }
        self.ticks_left -= ticks;
        if self.index != before {
            self.refresh();
        }
    }
}
