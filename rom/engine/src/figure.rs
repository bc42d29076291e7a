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
    pub(crate) fn new(x: i32, y: i32, z: i16, storey: u8, animation: Option<&'static Animation>) -> Self {
        let (x, y, cache) = (Place::new(x), Place::new(y), DrawCache::new());
        let previous = Point::new(x.pixel(), y.pixel());
        let (laps, time_left) = animation.map_or((0, i16::MAX), first_wait);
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

    /// Changes those of its flips.
    #[inline(never)]
    pub(crate) fn turn(&mut self, flips: u8) {
        self.cache.style ^= flips;
        if let Some((_, step)) = self.shown() {
            self.cache.follow_flips(step.data, flips);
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

    #[inline(always)]
    pub(crate) fn start(&mut self, animation: &'static Animation) {
        (self.laps, self.time_left) = first_wait(animation);
        match self.shown() {
            Some((old, before)) if core::ptr::eq(old.sheet, animation.sheet) => {
                self.cache.follow_frame(before.data, animation.steps[0].data);
            }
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
        let (Some((animation, before)), 0) = (self.shown(), self.laps) else {
            core::hint::cold_path();
            self.laps = self.laps.saturating_sub(1);
            self.time_left += (LAP * u16::from(FULL_RATE)) as i16;
            return StepChange::Done;
        };
        let (steps, count) = (animation.steps.as_ptr(), animation.steps.len() as u16);
        // SAFETY: either index is below the count.
        let next = unsafe {
            if self.step < count.saturating_sub(1) {
                self.step += 1;
                &*steps.add(usize::from(self.step - 1)).add(1)
            } else if animation.looping && animation.loop_start < count {
                self.step = animation.loop_start;
                if self.step == 0 { &*steps } else { &*steps.add(self.step.into()) }
            } else {
                self.time_left = i16::MAX;
                return StepChange::Ended;
            }
        };
        if (1..=LAP).contains(&next.ticks) {
            self.time_left += (next.ticks * u16::from(FULL_RATE)) as i16;
        } else {
            core::hint::cold_path();
            let (laps, time) = wait(next.ticks);
            (self.laps, self.time_left) = (laps, self.time_left + time);
        }
        self.cache.follow_frame(before.data, next.data);
        if self.time_left >= 0 { StepChange::Done } else { StepChange::DueAgain }
    }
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
fn wait(ticks: u16) -> (u8, i16) {
    let rest = ticks.saturating_sub(1);
    ((rest / LAP) as u8, ((rest % LAP + 1) * u16::from(FULL_RATE)) as i16)
}

/// A still picture need not be shown again for as long as can be counted.
#[inline(always)]
fn first_wait(animation: &Animation) -> (u8, i16) {
    let (laps, time) =
        wait(if animation.looping && animation.steps.len() == 1 { u16::MAX } else { animation.steps[0].ticks });
    (laps, time - 1)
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
