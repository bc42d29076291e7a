//! What entities and particles have in common: a place and an animation.

use mega_formats::{Animation, Frame, Step, Terrain};
use megadrive_math::{Fix16, Point, Vec2};

use crate::draw_cache::DrawCache;
use crate::place::Place;

/// An animation's time counts in 16ths of a tick.
pub(crate) const FULL_RATE: u8 = 16;
/// So that the time fits a word, a long step is counted in laps of this many ticks.
const LAP: u16 = 1024;

/// Something that can be drawn.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Figure {
    pub(crate) x: Place,
    /// This comes just before `y`: see [`Self::depth`].
    pub(crate) z: i16,
    pub(crate) y: Place,
    /// The pixel that it was at a step ago.
    pub(crate) previous: Point,
    /// Until its present step is over, in 16ths of a tick, less one so that the sign tells. Whole [`LAP`]s may follow.
    pub(crate) time_left: i16,
    animation: Option<&'static Animation>,
    /// An index into the animation's steps.
    step: u16,
    /// For the drawing code.
    pub cache: DrawCache,
    storey: u8,
    laps: u8,
}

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
        let (previous, &Opening { animation, laps, time_left }) = (Point::new(x.pixel(), y.pixel()), opening);
        Self { x, y, previous, z, animation, step: 0, time_left, laps, storey, cache }
    }

    /// The pixel that it is at.
    #[inline(always)]
    pub fn pixel(&self) -> Point {
        Point::new(self.x.pixel(), self.y.pixel())
    }

    /// Its z-index and then its row, as one number. What has the greater is in front.
    #[inline(always)]
    pub(crate) fn depth(&self) -> i32 {
        let both =
            if cfg!(target_endian = "big") && core::mem::offset_of!(Self, y) == core::mem::offset_of!(Self, z) + 2 {
                // SAFETY: these four bytes are `z` and the high word of `y`, which are aligned as a long is.
                unsafe { core::ptr::from_ref(self).byte_add(core::mem::offset_of!(Self, z)).cast::<i32>().read() }
            } else {
                i32::from(self.z) << 16 | i32::from(self.y.pixel() as u16)
            };
        both ^ 0x8000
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

    /// Fills a stale cache from that of another figure, if that shows where its sheet is. It spares the drawing code a search.
    #[inline(always)]
    pub(crate) fn take_after(&self, other: &Self) {
        if let (Some((animation, step)), Some(others)) = (self.shown(), other.animation)
            && self.cache.size.get() == DrawCache::STALE
            && other.cache.size.get() & DrawCache::SPECIAL == 0
            && self.style() & Self::HIDDEN == 0
            && self.storey == other.storey
            && core::ptr::eq(animation.sheet, others.sheet)
        {
            self.cache.base.set(other.cache.base.get());
            self.cache.fill(step.data);
        }
    }

    /// Changes those of its flips.
    #[inline(never)]
    pub(crate) fn turn(&mut self, flips: u8) {
        self.cache.style ^= flips;
        if let Some((_, step)) = self.shown() {
            self.cache.follow(step.data);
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
        self.step
    }

    /// Its animation, and the step that it shows.
    #[inline(always)]
    pub fn shown(&self) -> Option<(&'static Animation, &'static Step)> {
        // SAFETY: `step` is only ever set to the index of one of the animation's steps.
        self.animation.map(|animation| (animation, unsafe { animation.steps.get_unchecked(usize::from(self.step)) }))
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
        Opening { laps: self.laps, time_left: self.time_left, .. } = Opening::of(animation);
        match self.animation {
            Some(old) if core::ptr::eq(old.sheet, animation.sheet) => self.cache.follow(animation.steps[0].data),
            _ => self.cache.invalidate(),
        }
        (self.animation, self.step) = (Some(animation), 0);
    }

    /// Lets that many 16ths of a tick pass, and says whether [`Self::change_step`] is due.
    #[inline(always)]
    pub(crate) fn tick(&mut self, rate: u8) -> bool {
        self.time_left = self.time_left.wrapping_sub(rate.into());
        self.time_left < 0
    }

    /// Goes on to the animation's next step.
    #[inline(never)]
    pub(crate) fn change_step(&mut self) -> StepChange {
        let (Some(animation), 0) = (self.animation, self.laps) else {
            core::hint::cold_path();
            self.laps = self.laps.saturating_sub(1);
            self.time_left += (LAP * u16::from(FULL_RATE)) as i16;
            return StepChange::Done;
        };
        let (mut step, count) = (self.step.wrapping_add(1), animation.steps.len() as u16);
        if step >= count {
            step = animation.loop_start;
            if !animation.looping || step >= count {
                core::hint::cold_path();
                self.time_left = i16::MAX;
                return StepChange::Ended;
            }
        }
        self.step = step;
        // SAFETY: the index is below the count.
        let next = unsafe { animation.steps.get_unchecked(usize::from(step)) };
        if (1..=LAP).contains(&next.ticks) {
            self.time_left += (next.ticks * u16::from(FULL_RATE)) as i16;
        } else {
            core::hint::cold_path();
            let (laps, time) = wait(next.ticks);
            (self.laps, self.time_left) = (laps, self.time_left + time);
        }
        if self.time_left < 0 {
            core::hint::cold_path();
            self.cache.invalidate();
            return StepChange::DueAgain;
        }
        self.cache.follow(next.data);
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
    /// The rate is so high that the next step is over too.
    DueAgain,
    /// The animation is over.
    Ended,
}

/// Some ticks, as whole laps and 16ths of a tick.
#[inline(always)]
const fn wait(ticks: u16) -> (u8, i16) {
    let rest = ticks.saturating_sub(1);
    ((rest / LAP) as u8, ((rest % LAP + 1) * FULL_RATE as u16) as i16)
}

/// The animation with which a figure starts, and how long its first step lasts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Opening {
    pub animation: Option<&'static Animation>,
    time_left: i16,
    laps: u8,
}

impl Opening {
    pub const NONE: Self = Self { animation: None, time_left: i16::MAX, laps: 0 };

    #[inline(always)]
    pub const fn of(animation: &'static Animation) -> Self {
        // A still picture need not be shown again for as long as can be counted.
        let is_still = animation.looping && animation.steps.len() == 1;
        let (laps, time) = wait(if is_still { u16::MAX } else { animation.steps[0].ticks });
        Self { animation: Some(animation), time_left: time - 1, laps }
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
