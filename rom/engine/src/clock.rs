//! From the frames that the console shows to the steps that a game takes.

use megadrive_math::{Fix16, Fix32};

use crate::linking::INTERPOLATION;

/// The parts of a tick. A frame at 50 Hz is one of them longer.
const FIFTHS: u8 = 5;

/// Keeps a game at the same speed at 50 and 60 Hz, and through dropped frames. `video.steps` reads it.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// // Up to five steps may make up for late frames.
/// let mut clock = Clock::fixed().catching_up(5);
/// // After loading a level:
/// clock.reset();
/// ```
#[derive(Clone, Debug)]
pub struct Clock {
    is_fixed: bool,
    /// What a fixed clock calls at 50 Hz. Only a game that has one links it, and so the code that interpolates.
    interpolate: Option<fn()>,
    is_pal: bool,
    most_steps: u8,
    last_frame: Option<u32>,
    /// How far the ticks handed out are ahead of the frames shown, in fifths: less than one tick.
    ahead: u8,
    load: Load,
    /// The frames for which one late frame is not made up for, since the last attempt at that was late too.
    backoff: u8,
    /// The frames for which each has one step even at 50 Hz, since two steps made a frame late.
    single_steps: u8,
}

/// How a fixed clock is coping. Extra steps can make the next frame late too, which would call for extra steps again.
/// So the clock gives up that time, and finds out whether a frame with one step is on time.
#[derive(Clone, Copy, Debug)]
enum Load {
    OnTime,
    /// The last frame had extra steps, to make up for a late one.
    CatchingUp,
    /// It had one step, as a test.
    Probing,
    /// Even one step takes several frames, and there are as many steps in each, for so many more turns.
    Skipping {
        frames: u8,
        turns: u8,
    },
    /// That was slower still, so the game runs in slow motion for so many more turns.
    Slowed {
        turns: u8,
    },
}

/// The turns from one probe to the next, and the frames of a backoff.
const PROBE_TURNS: u8 = 15;
const BACKOFF: u8 = 120;
/// The frames from one try at two steps to the next, at 50 Hz.
const SINGLE_STEPS: u8 = 25;

impl Clock {
    /// Sixty equal steps a second, so a game plays out exactly alike on every console. At 50 Hz one frame in five
    /// has two steps, and drawing is interpolated.
    ///
    /// A late frame is made up for with extra steps, unless those make the next frame late too. So under a lasting
    /// overload the game slows down, and it recovers when the load goes.
    pub const fn fixed() -> Self {
        Self {
            is_fixed: true,
            interpolate: Some(|| INTERPOLATION.raise()),
            is_pal: false,
            most_steps: 3,
            last_frame: None,
            ahead: 0,
            load: Load::OnTime,
            backoff: 0,
            single_steps: 0,
        }
    }

    /// One step in each frame, which at 50 Hz is a fifth longer. No frame has double the work, but the two regions
    /// round differently, and a dropped frame is not made up for.
    pub const fn per_frame() -> Self {
        Self { is_fixed: false, interpolate: None, ..Self::fixed() }
    }

    /// Lets a [fixed](Self::fixed) clock take up to that many steps in a frame instead of 3; at least 2. Time that
    /// it cannot make up for is dropped, so a slow game slows down and does not freeze.
    #[must_use]
    pub const fn catching_up(self, most_steps: u8) -> Self {
        Self { most_steps: if most_steps < 2 { 2 } else { most_steps }, ..self }
    }

    /// Forgets the time since the last frame. Call it after loading, or after any other loop has run.
    pub fn reset(&mut self) {
        (self.last_frame, self.ahead, self.load, self.single_steps) = (None, 0, Load::OnTime, 0);
    }

    /// The steps that are due now that the console has shown that many frames. Games call `video.steps` instead.
    #[doc(hidden)]
    #[inline]
    pub fn advance(&mut self, frames_shown: u32, is_pal: bool) -> Steps {
        let passed = self.last_frame.replace(frames_shown).map_or(1, |last| frames_shown.wrapping_sub(last));
        if passed == 1 && !is_pal && matches!(self.load, Load::OnTime) && self.backoff == 0 {
            return Steps { next: Step::ONE, left: 1 };
        }
        self.advance_by(passed, is_pal)
    }

    #[inline]
    fn advance_by(&mut self, passed: u32, is_pal: bool) -> Steps {
        if !core::mem::replace(&mut self.is_pal, is_pal) && is_pal {
            self.interpolate.inspect(|raise| raise());
        }
        if self.is_fixed && (!self.may_catch_up(passed) | (is_pal && self.shuns_two_steps(passed))) {
            return Steps { next: Step::ONE, left: 1 };
        }
        let frames = passed.min(if self.is_fixed { u32::from(self.most_steps) } else { 1 }) as u16;
        // Each frame is a tick, and at 50 Hz also uses up some of what the ticks were ahead.
        let mut ticks = frames;
        for _ in 0..if is_pal { frames } else { 0 } {
            ticks += u16::from(self.ahead == 0);
            self.ahead = self.ahead.checked_sub(1).unwrap_or(FIFTHS - 1);
        }
        if self.is_fixed {
            return Steps { next: Step::ONE, left: u16::min(ticks, self.most_steps.into()) as u8 };
        }
        let length = if is_pal { Step::PAL_LENGTH } else { Step::ONE.length };
        Steps { next: Step { length, ticks: ticks as u8, is_first: true }, left: frames as u8 }
    }

    /// Whether to leave out the extra steps of 50 Hz, since the load is such that only they make frames late. The
    /// game then runs a sixth slower, but smoothly.
    fn shuns_two_steps(&mut self, passed: u32) -> bool {
        let had_two_steps = self.ahead == FIFTHS - 1;
        if passed > 1 && had_two_steps && matches!(self.load, Load::Probing) {
            (self.single_steps, self.ahead) = (SINGLE_STEPS, 0);
        }
        let shuns = self.single_steps > 0 && passed == 1;
        self.single_steps = self.single_steps.saturating_sub(1);
        shuns
    }

    /// Whether to take all the steps for the frames that have passed, and not just one.
    fn may_catch_up(&mut self, passed: u32) -> bool {
        let passed = passed.min(u8::MAX.into()) as u8;
        self.backoff = self.backoff.saturating_sub(1);
        self.load = match self.load {
            _ if passed <= 1 => Load::OnTime,
            Load::OnTime if self.backoff == 0 => Load::CatchingUp,
            Load::CatchingUp => {
                self.backoff = BACKOFF;
                Load::Probing
            }
            Load::Probing => Load::Skipping { frames: passed, turns: PROBE_TURNS },
            Load::Skipping { frames, .. } if passed > frames => Load::Slowed { turns: 4 * PROBE_TURNS },
            Load::Skipping { frames, turns: turns @ 1.. } => Load::Skipping { frames, turns: turns - 1 },
            Load::Slowed { turns: turns @ 1.. } => Load::Slowed { turns: turns - 1 },
            _ => Load::Probing,
        };
        !matches!(self.load, Load::Probing | Load::Slowed { .. })
    }

    /// How far the picture is behind the last step, in 256ths of a step. Draw what the engine does not at that much
    /// of the way back to where it was before. It is 0 at 60 Hz.
    #[inline]
    pub fn lag(&self) -> u8 {
        // With one fifth more, the frame with two steps shows the first of them, and has nothing to interpolate.
        if INTERPOLATION.has_arisen() && self.is_fixed && self.is_pal {
            (self.ahead + 1) * (u8::MAX / FIFTHS)
        } else {
            0
        }
    }

    /// How far past the last whole tick to draw what flies straight, in 256ths of a tick. At 50 Hz that is always one
    /// tick ahead of the picture, so that the frame with two ticks has nothing to interpolate.
    #[inline]
    pub(crate) fn lead(&self) -> u8 {
        if self.is_pal { (FIFTHS - 1 - self.ahead) * (u8::MAX / FIFTHS) } else { 0 }
    }
}

/// One step of a game's logic.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// let (step, mut x, mut timer) = (Step::ONE, Fix32::ZERO, 60);
/// x += step.distance(Fix16::lit("1.5"));
/// timer -= step.ticks();
/// assert_eq!((x, timer), (Fix32::lit("1.5"), 59));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// In 1024ths of a tick.
    length: i16,
    ticks: u8,
    is_first: bool,
}

impl Step {
    /// One sixtieth of a second, as a [fixed](Clock::fixed) clock gives.
    pub const ONE: Step = Step { length: 1024, ticks: 1, is_first: true };

    const PAL_LENGTH: i16 = 1229;

    /// The sixtieths of a second to take off a game's timers: 1, or sometimes 2 [per frame](Clock::per_frame) at 50 Hz.
    #[inline]
    pub const fn ticks(self) -> u16 {
        self.ticks as u16
    }

    /// How far something that the game moves by itself goes in this step, at a speed in pixels a sixtieth.
    #[inline]
    pub fn distance(self, speed: Fix16) -> Fix32 {
        Fix32::from_bits((i32::from(speed.to_bits()) * i32::from(self.length)) >> 6)
    }

    /// Whether it is the first of its frame. Pads are read once a frame, so count a press only in that step.
    #[inline]
    pub const fn is_first(self) -> bool {
        self.is_first
    }

    /// What turns a speed's bits into 65536ths of a pixel.
    #[inline]
    pub(crate) const fn length(self) -> i16 {
        self.length
    }
}

/// The [steps](Step) of one frame.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// # use mega_formats::{Animation, Collider, Terrain};
/// # fn example(world: &mut World, steps: Steps) -> Result<(), Error> {
/// for step in steps {
///     world.step(step)?;
/// }
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Steps {
    next: Step,
    left: u8,
}

impl Iterator for Steps {
    type Item = Step;

    #[inline]
    fn next(&mut self) -> Option<Step> {
        self.left = self.left.checked_sub(1)?;
        let step = self.next;
        self.next.is_first = false;
        Some(step)
    }
}
