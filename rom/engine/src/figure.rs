//! What entities and particles have in common: a place and an animation.

use core::ptr::NonNull;

use mega_formats::{Animation, Frame, Step, Terrain};
use megadrive_math::{Fix16, Point, Vec2};

use crate::draw_cache::DrawCache;
use crate::place::Place;

/// An animation's time counts in 16ths of a tick.
pub(crate) const FULL_RATE: u8 = 16;
/// So that the time fits a word, a long step is counted in laps of this many ticks.
const LAP: u16 = 1024;
/// The steps ahead of a figure if they are too many, or have not been counted since it last had laps.
const UNCOUNTED: i8 = -1;

/// Something that can be drawn.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Figure {
    pub(crate) x: Place,
    pub(crate) y: Place,
    /// The pixel that it was at a step ago.
    pub(crate) previous: Point,
    pub(crate) z: i16,
    /// Until its present step is over, in 16ths of a tick, less one so that the sign tells. Whole [`LAP`]s may follow.
    pub(crate) time_left: i16,
    animation: Option<&'static Animation>,
    /// One of the animation's steps, whenever there is an animation.
    step: Option<NonNull<Step>>,
    /// For the drawing code.
    pub cache: DrawCache,
    storey: u8,
    /// How many steps follow the present one, or [`UNCOUNTED`] less the laps that it has left.
    ahead: i8,
}

// SAFETY: its pointer stands for a `&'static Step`, from which the next can be reached.
unsafe impl Send for Figure {}

impl Figure {
    /// The palette line in `style` replaces the sheet's own.
    pub const RECOLORED: u8 = 0x01;
    /// It is not drawn.
    pub const HIDDEN: u8 = 0x02;
    /// It has been despawned, and so is not drawn.
    pub const GONE: u8 = 0x04;
    /// It is mirrored left to right.
    pub const FLIP_X: u8 = 0x08;
    /// It is upside down.
    pub const FLIP_Y: u8 = 0x10;
    /// Both flips.
    pub const FLIPS: u8 = Self::FLIP_X | Self::FLIP_Y;
    /// The palette line's bits.
    pub const PALETTE: u8 = 0x60;

    #[inline(always)]
    pub(crate) fn new(x: i32, y: i32, z: i16, storey: u8, opening: &Opening) -> Self {
        let (x, y, cache) = (Place::new(x), Place::new(y), DrawCache::new());
        let (previous, &Opening { animation, step, ahead, time_left }) = (Point::new(x.pixel(), y.pixel()), opening);
        Self { x, y, previous, z, animation, step, time_left, ahead, storey, cache }
    }

    /// The pixel that it is at.
    #[inline(always)]
    pub fn pixel(&self) -> Point {
        Point::new(self.x.pixel(), self.y.pixel())
    }

    /// Its z-index and then its row, as one number. What has the greater is in front.
    #[inline(always)]
    pub(crate) fn depth(&self) -> i32 {
        i32::from(self.z) << 16 | i32::from(self.y.pixel() as u16 ^ 0x8000)
    }

    /// How far it has moved in this step.
    #[inline(always)]
    pub(crate) fn displacement(&self) -> Point {
        self.pixel().wrapping_sub(self.previous)
    }

    #[inline(always)]
    pub(crate) fn move_by(&mut self, by: Point) {
        self.x.add_pixels(by.x);
        self.y.add_pixels(by.y);
    }

    /// The storey that it is on.
    #[inline(always)]
    pub fn storey(&self) -> u8 {
        self.storey
    }

    #[inline(always)]
    pub(crate) fn set_storey(&mut self, storey: u8) {
        if self.storey != storey {
            self.storey = storey;
            self.cache.invalidate();
        }
    }

    /// Flips and palette line as in the high byte of a cell, with the other bits above.
    #[inline(always)]
    pub fn style(&self) -> u8 {
        self.cache.style
    }

    #[inline(always)]
    pub(crate) fn set_style(&mut self, mask: u8, bits: u8) {
        if self.style() & mask != bits {
            self.cache.style = self.style() & !mask | bits;
            self.cache.invalidate();
        }
    }

    /// It is never drawn again.
    #[inline(always)]
    pub(crate) fn vanish(&mut self) {
        self.cache.style |= Self::GONE;
        self.cache.size.set(DrawCache::INVISIBLE);
    }

    /// Fills a stale cache from that of another figure, if that shows where its sheet is, and says whether it did.
    /// It spares the drawing code a search.
    #[inline(never)]
    pub fn take_after(&self, other: &Self) -> bool {
        if let (Some((animation, step)), Some(others)) = (self.shown(), other.animation)
            && self.cache.size.get() == DrawCache::STALE
            && other.cache.size.get() & DrawCache::SPECIAL == 0
            && self.style() & (Self::HIDDEN | Self::GONE) == 0
            && self.storey == other.storey
            && core::ptr::eq(animation.sheet, others.sheet)
        {
            self.cache.base.set(other.cache.base.get());
            self.cache.fill(step.data);
            return true;
        }
        false
    }

    /// Changes those of its flips.
    #[inline(never)]
    pub(crate) fn turn(&mut self, flips: u8) {
        self.cache.style ^= flips;
        if let Some((_, step)) = self.shown() {
            self.cache.follow_anyhow(step.data);
        }
    }

    /// Its flips and palette line, as in a cell.
    #[inline(always)]
    pub fn cell_bits(&self) -> u16 {
        u16::from(self.style() & (Self::FLIPS | Self::PALETTE)) << 8
    }

    /// Its animation.
    #[inline(always)]
    pub fn animation(&self) -> Option<&'static Animation> {
        self.animation
    }

    /// Which of its animation's steps it shows.
    #[inline(always)]
    pub(crate) fn step(&self) -> u16 {
        let bytes =
            |(animation, step): (&Animation, &Step)| (&raw const *step).addr() - animation.steps.as_ptr().addr();
        self.shown().map_or(0, |shown| (bytes(shown) / size_of::<Step>()) as u16)
    }

    /// Its animation, and the step that it shows.
    #[inline(always)]
    pub fn shown(&self) -> Option<(&'static Animation, &'static Step)> {
        // SAFETY: the two are only ever set together, and the step is one of the animation's.
        self.animation.map(|animation| (animation, unsafe { self.step.unwrap_unchecked().as_ref() }))
    }

    /// Its animation, and the frame that it shows.
    #[inline(always)]
    pub(crate) fn frame(&self) -> Option<(&'static Animation, &'static Frame)> {
        let (animation, step) = self.shown()?;
        Some((animation, animation.sheet.frames.get(usize::from(step.frame))?))
    }

    /// The top left corner of its frame, when it is drawn at a place.
    #[inline(never)]
    pub fn corner(&self, at: Point) -> Point {
        let Some((animation, frame)) = self.frame().filter(|(_, frame)| frame.pivot != Point::ZERO) else {
            return at;
        };
        let pivot =
            |pivot: i16, size: u16, flip: u8| if self.style() & flip != 0 { size as i16 - pivot } else { pivot };
        let (width, height) = (animation.sheet.width, animation.sheet.height);
        at.wrapping_sub(Point::new(
            pivot(frame.pivot.x, width, Self::FLIP_X),
            pivot(frame.pivot.y, height, Self::FLIP_Y),
        ))
    }

    /// Moves at a velocity for a step of that length.
    #[inline(always)]
    pub(crate) fn advance(&mut self, velocity: Vec2<Fix16>, length: i16) {
        self.x.advance(velocity.x, length);
        self.y.advance(velocity.y, length);
    }

    /// The same for a step of one tick, which takes no multiplying.
    #[inline(always)]
    pub(crate) fn advance_one_tick(&mut self, velocity: &Vec2<Fix16>) {
        // A speed in the high word is its distance, 64 times over.
        let both = as_long(velocity);
        if both != 0 {
            self.x.add((both & !0xFFFF) >> 6);
            self.y.add(both << 16 >> 6);
        }
    }

    #[inline(always)]
    pub(crate) fn start(&mut self, animation: &'static Animation) {
        Opening { step: self.step, ahead: self.ahead, time_left: self.time_left, .. } = Opening::of(animation);
        match self.animation {
            Some(old) if core::ptr::eq(old.sheet, animation.sheet) => self.cache.follow_anyhow(animation.steps[0].data),
            _ => self.cache.invalidate(),
        }
        self.animation = Some(animation);
    }

    /// Lets that many 16ths of a tick pass, and says whether [`Self::change_step`] is due.
    #[inline(always)]
    pub(crate) fn tick(&mut self, rate: u8) -> bool {
        self.time_left = self.time_left.wrapping_sub(rate.into());
        self.time_left < 0
    }

    /// Makes the commonest [change](Self::change_step) at the full rate, in little code and with no call. It says whether
    /// it was that one: to the next step of the list, from one plain sprite to another.
    #[inline(always)]
    pub(crate) fn try_next_step(&mut self) -> bool {
        if self.ahead <= 0 {
            return false;
        }
        // SAFETY: `ahead` is negative while there is no animation, and the steps that it counts are there.
        let (next, step) = unsafe {
            let next = self.step.unwrap_unchecked().add(1);
            (next, next.as_ref())
        };
        let ticks = step.ticks;
        if ticks > LAP || !self.cache.try_follow(step.data) {
            return false;
        }
        (self.step, self.ahead) = (Some(next), self.ahead - 1);
        self.time_left += (ticks * u16::from(FULL_RATE)) as i16;
        true
    }

    /// Goes on to the animation's next step, or further if the rate is so high that this is over too.
    #[inline(never)]
    pub(crate) fn change_step(&mut self) -> StepChange {
        self.ahead -= 1;
        // SAFETY: `ahead` is negative while there is no animation, and the steps that it counts are there.
        let next = unsafe {
            if self.ahead >= 0 {
                self.step.unwrap_unchecked().add(1)
            } else if self.ahead == -1
                && let Some((first, ahead)) = Self::loop_of(self.animation.unwrap_unchecked())
            {
                self.ahead = ahead;
                first
            } else {
                self.ahead += 1;
                return self.change_step_anyhow();
            }
        };
        // SAFETY: it is one of the animation's steps.
        let step = unsafe { next.as_ref() };
        if step.ticks > LAP {
            self.ahead = UNCOUNTED;
            return self.change_step_anyhow();
        }
        self.time_left = self.time_left.wrapping_add((step.ticks * u16::from(FULL_RATE)) as i16);
        self.step = Some(next);
        if self.time_left < 0 {
            self.cache.invalidate();
            return self.change_step_anyhow();
        }
        self.cache.follow(step.data);
        StepChange::Done
    }

    /// The step at which an animation starts again, and what is then ahead.
    #[inline(always)]
    fn loop_of(animation: &'static Animation) -> Option<(NonNull<Step>, i8)> {
        let (start, count) = (animation.loop_start, animation.steps.len() as u16);
        let first = NonNull::from(animation.steps).cast::<Step>();
        (animation.looping && start < count).then(|| {
            // SAFETY: the start is one of the steps.
            let step = if start == 0 { first } else { unsafe { first.add(start.into()) } };
            (step, ahead_of(count - 1 - start))
        })
    }

    #[cold]
    #[inline(never)]
    fn change_step_anyhow(&mut self) -> StepChange {
        while self.time_left < 0 {
            let (Some(animation), UNCOUNTED..) = (self.animation, self.ahead) else {
                self.ahead += i8::from(self.animation.is_some());
                self.time_left += (LAP * u16::from(FULL_RATE)) as i16;
                break;
            };
            let mut index = self.step() + 1;
            if index == animation.steps.len() as u16 && animation.looping {
                index = animation.loop_start;
            }
            let Some(rest @ [next, after @ ..]) = animation.steps.get(index.into()..) else {
                self.time_left = i16::MAX;
                return StepChange::Ended;
            };
            let (ahead, time) = wait(next.ticks, after.len() as u16);
            (self.step, self.ahead, self.time_left) = (Some(NonNull::from(rest).cast()), ahead, self.time_left + time);
            self.cache.invalidate();
        }
        StepChange::Done
    }
}

/// With x in the high word.
#[inline(always)]
pub(crate) fn as_long(vector: &Vec2<Fix16>) -> i32 {
    if cfg!(target_arch = "m68k") {
        // SAFETY: a vector of words is four bytes with no padding, and a long needs only an even address. Being
        // volatile, the load stays one instruction.
        return unsafe { core::ptr::from_ref(vector).cast::<i32>().read_volatile() };
    }
    i32::from(vector.x.to_bits()) << 16 | i32::from(vector.y.to_bits() as u16)
}

/// What comes of the end of an animation's step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StepChange {
    Done,
    /// The animation is over.
    Ended,
}

/// A figure's `ahead` at a step that so many follow.
#[inline(always)]
const fn ahead_of(steps: u16) -> i8 {
    if steps <= i8::MAX as u16 { steps as i8 } else { UNCOUNTED }
}

/// A figure's `ahead` and its 16ths of a tick, at the start of a step of some ticks that so many steps follow.
#[inline(always)]
const fn wait(ticks: u16, steps: u16) -> (i8, i16) {
    let rest = ticks.saturating_sub(1);
    let ahead = if rest < LAP { ahead_of(steps) } else { UNCOUNTED - (rest / LAP) as i8 };
    (ahead, ((rest % LAP + 1) * FULL_RATE as u16) as i16)
}

/// The animation with which a figure starts, and how long its first step lasts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Opening {
    pub animation: Option<&'static Animation>,
    step: Option<NonNull<Step>>,
    time_left: i16,
    ahead: i8,
}

// SAFETY: as for a figure.
unsafe impl Send for Opening {}
// SAFETY: the same.
unsafe impl Sync for Opening {}

impl Opening {
    pub const NONE: Self = Self { animation: None, step: None, time_left: i16::MAX, ahead: UNCOUNTED };

    #[inline(always)]
    pub const fn of(animation: &'static Animation) -> Self {
        // A still picture need not be shown again for as long as can be counted.
        let is_still = animation.looping && animation.steps.len() == 1;
        let ticks = if is_still { u16::MAX } else { animation.steps[0].ticks };
        let (ahead, time) = wait(ticks, animation.steps.len() as u16 - 1);
        Self {
            animation: Some(animation),
            step: NonNull::new(animation.steps.as_ptr().cast_mut()),
            time_left: time - 1,
            ahead,
        }
    }
}

/// The nearest storey at or below a z-index, or else the lowest.
#[inline(always)]
pub(crate) fn storey_of(z: i16, terrain: Option<&Terrain>) -> u8 {
    #[inline(never)]
    fn upper(z: u16, terrain: Option<&Terrain>) -> u8 {
        let top = terrain.map_or(0, |terrain| (terrain.storeys.len() - 1) as u8);
        (z / Terrain::STOREY_HEIGHT as u16).min(top.into()) as u8
    }
    if z < Terrain::STOREY_HEIGHT { 0 } else { upper(z as u16, terrain) }
}
