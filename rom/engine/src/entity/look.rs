//! How an entity looks: its animation, flips and palette.

use mega_formats::Animation;
use megadrive_math::Fix16;

use super::{Entity, duties, flags};
use crate::figure::{FULL_RATE, Figure};
use crate::linking::{CHANGING_BOXES, OTHER_SHAPES, OTHER_SHEETS, STREAMED_SHEETS};

impl<D> Entity<D> {
    /// Starts an animation, of any sheet, unless that is playing already. So it can be called in every step.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(entity: &mut Entity, stand: &'static Animation, run: &'static Animation) -> Result<(), Error> {
    /// entity.play(if entity.velocity.x == Fix16::ZERO { stand } else { run });
    /// # Ok(()) }
    /// ```
    #[doc(alias("SPR_setAnim"))]
    #[inline]
    pub fn play(&mut self, animation: &'static Animation) {
        if !self.is_playing(animation) {
            if animation.sheet.streamed {
                STREAMED_SHEETS.raise();
            }
            self.start(animation);
        }
    }

    /// Starts its present animation again.
    pub fn restart(&mut self) {
        self.animation().inspect(|animation| self.start(animation));
    }

    #[inline(never)]
    fn start(&mut self, animation: &'static Animation) {
        self.figure.start(animation);
        self.flags &= !(flags::FINISHED | flags::OTHER_SHEET);
        let blueprint = self.blueprint;
        if blueprint.has_collider
            && blueprint.opening.animation.is_none_or(|own| !core::ptr::eq(own.sheet, animation.sheet))
        {
            OTHER_SHEETS.raise();
            OTHER_SHAPES.raise();
            CHANGING_BOXES.raise();
            self.flags |= flags::OTHER_SHEET;
            self.duties |= duties::UNSETTLED;
        }
    }

    /// Its present animation, finished or not.
    #[inline]
    pub fn animation(&self) -> Option<&'static Animation> {
        self.figure.animation()
    }

    /// Whether that is its present animation, finished or not.
    #[inline]
    pub fn is_playing(&self, animation: &'static Animation) -> bool {
        self.animation().is_some_and(|present| core::ptr::eq(present, animation))
    }

    /// Which of its animation's steps it shows, from 0.
    #[inline]
    pub fn animation_step(&self) -> u16 {
        self.figure.step()
    }

    /// Whether its animation does not loop, and has shown its last step in full.
    #[doc(alias("SPR_isAnimationDone"))]
    #[inline]
    pub fn is_finished(&self) -> bool {
        self.has(flags::FINISHED)
    }

    /// Runs all its animations at a multiple of their own speed: from 0 to just under 16, in 16ths.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(entity: &mut Entity) -> Result<(), Error> {
    /// // Its legs keep up with its speed.
    /// entity.set_animation_speed(entity.velocity.x.abs());
    /// # Ok(()) }
    /// ```
    #[inline]
    pub fn set_animation_speed(&mut self, speed: Fix16) {
        self.rate = (speed.to_bits().clamp(0, 1020) as u16).div_ceil(4) as u8;
        let is_duty = self.rate != FULL_RATE && self.duties & duties::WALLS == 0;
        self.duties = self.duties & !duties::OWN_RATE | if is_duty { duties::OWN_RATE } else { 0 };
    }

    /// Whether it is mirrored left to right, and top to bottom.
    #[inline]
    pub fn flip(&self) -> (bool, bool) {
        (self.figure.style() & Figure::FLIP_X != 0, self.figure.style() & Figure::FLIP_Y != 0)
    }

    /// Mirrors its sprite and its colliders about its pivot, or, if it has none, within its frame.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(entity: &mut Entity) -> Result<(), Error> {
    /// entity.set_flip(entity.velocity.x < Fix16::ZERO, false);
    /// # Ok(()) }
    /// ```
    #[doc(alias("SPR_setHFlip", "SPR_setVFlip"))]
    #[inline]
    pub fn set_flip(&mut self, x: bool, y: bool) {
        let flips = if x { Figure::FLIP_X } else { 0 } | if y { Figure::FLIP_Y } else { 0 };
        let changes = self.figure.style() & Figure::FLIPS ^ flips;
        if changes != 0 {
            self.figure.turn(changes);
        }
    }

    /// Draws it with another palette line, or, given `None`, with the sheet's own.
    #[doc(alias("SPR_setPalette"))]
    #[inline]
    pub fn set_palette(&mut self, line: Option<u8>) {
        self.figure
            .set_style(Figure::PALETTE | Figure::RECOLORED, line.map_or(0, |line| (line & 3) << 5 | Figure::RECOLORED));
    }

    /// Hides or shows it. All else goes on.
    ///
    /// ```
    /// # use megadrive_engine::*; use megadrive_math::*;
    /// # use mega_formats::{Animation, Collider, Terrain};
    /// # fn example(entity: &mut Entity, safe_ticks: u8) -> Result<(), Error> {
    /// // It blinks while it is safe from harm.
    /// entity.set_visible(safe_ticks & 4 == 0);
    /// # Ok(()) }
    /// ```
    #[doc(alias("SPR_setVisibility"))]
    #[inline]
    pub fn set_visible(&mut self, is_visible: bool) {
        self.figure.set_style(Figure::HIDDEN, if is_visible { 0 } else { Figure::HIDDEN });
    }
}
