use mega_formats::Animation;
use megadrive_math::{Angle, Fix16, Point, Vec2};

use crate::Step;
use crate::figure::{FULL_RATE, Figure, Opening, as_long};
use crate::linking::Needs;

/// A kind of burst, for [`World::emit`](crate::World::emit). Particles only fly and animate, and so cost far less
/// than entities.
///
/// ```
/// # use mega_formats::Animation;
/// # use megadrive_engine::Emitter;
/// # use megadrive_math::{Angle, Fix16};
/// const fn sparks(twinkle: &'static Animation) -> Emitter {
///     Emitter::new(twinkle).count(6).speed(Fix16::ONE, Fix16::lit("2.5")).spread(Angle::from_degrees(40)).lifetime(10, 20)
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Emitter {
    opening: Opening,
    needs: Needs,
    pub(crate) count: u8,
    speed: [Fix16; 2],
    spread: Angle,
    lifetime: [i16; 2],
    acceleration: Vec2<Fix16>,
}

impl Emitter {
    /// One particle, flying any way at a pixel a tick, for half a second.
    pub const fn new(animation: &'static Animation) -> Self {
        let (speed, acceleration) = ([Fix16::ONE; 2], Vec2::new(Fix16::ZERO, Fix16::ZERO));
        Self {
            opening: Opening::of(animation),
            needs: Needs::of(animation),
            count: 1,
            speed,
            spread: Angle::LEFT,
            lifetime: [30; 2],
            acceleration,
        }
    }

    /// That many particles in a burst.
    pub const fn count(self, count: u8) -> Self {
        Self { count, ..self }
    }

    /// Each gets a random speed in this range, in pixels a sixtieth of a second.
    ///
    /// # Panics
    /// If `least` is the greater.
    pub const fn speed(self, least: Fix16, most: Fix16) -> Self {
        assert!(least.to_bits() <= most.to_bits(), "the least speed comes first");
        Self { speed: [least, most], ..self }
    }

    /// Each flies up to this far to either side of the burst's direction.
    pub const fn spread(self, spread: Angle) -> Self {
        Self { spread, ..self }
    }

    /// Each gets a random lifetime in this range, in sixtieths of a second.
    ///
    /// # Panics
    /// If `least` is the greater, or `most` is over 32,767.
    pub const fn lifetime(self, least: u16, most: u16) -> Self {
        assert!(least <= most && most <= i16::MAX as u16, "the shortest lifetime comes first; the limit is 32767");
        Self { lifetime: [least as i16, most as i16], ..self }
    }

    /// What each sixtieth of a second adds to their velocities.
    pub const fn acceleration(self, acceleration: Vec2<Fix16>) -> Self {
        Self { acceleration, ..self }
    }

    /// A particle that has yet to be [launched](Self::launch).
    pub(crate) fn particle(&self, at: Point, z: i16, storey: u8) -> Particle {
        self.needs.raise();
        let middle = |pixel: i16| i32::from(pixel) << 16 | 0x8000;
        let figure = Figure::new(middle(at.x), middle(at.y), z, storey, &self.opening);
        Particle { figure, velocity: Vec2::ZERO, acceleration: self.acceleration, life: 0 }
    }

    /// One random number serves for all three, since a burst comes in a busy frame.
    #[inline(always)]
    pub(crate) fn launch(&self, particle: &mut Particle, toward: Angle, random: u32) {
        let between = |least: i16, most: i16, share: u16| {
            let count = most.wrapping_sub(least).wrapping_add(1) as u16;
            least.wrapping_add(((u32::from(count) * u32::from(share)) >> 16) as i16)
        };
        let (spread, [slowest, fastest]) = (self.spread.steps() as i16, self.speed.map(Fix16::to_bits));
        let angle = toward + Angle::from_steps(between(-spread, spread, (random >> 16) as u16));
        particle.velocity = Vec2::from_angle(angle, Fix16::from_bits(between(slowest, fastest, random as u16)));
        particle.life = between(self.lifetime[0], self.lifetime[1], (random as u16).swap_bytes());
    }
}

#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Particle {
    pub figure: Figure,
    pub velocity: Vec2<Fix16>,
    acceleration: Vec2<Fix16>,
    pub life: i16,
}

impl Particle {
    /// Whether it lives on.
    #[inline(always)]
    pub fn step(&mut self, step: Step) -> bool {
        self.figure.previous = self.figure.pixel();
        if step.length() == Step::ONE.length() {
            self.tick();
            self.figure.advance_one_tick(&self.velocity);
        } else {
            self.take_long_step(step);
        }
        self.life > 0
    }

    #[inline(never)]
    fn take_long_step(&mut self, step: Step) {
        for _ in 0..step.ticks().max(1) {
            self.tick();
        }
        self.figure.advance(self.velocity, step.length());
    }

    #[inline(always)]
    fn tick(&mut self) {
        if as_long(&self.acceleration) != 0 {
            self.velocity = self.velocity.saturating_add(self.acceleration);
        }
        self.life -= 1;
        if self.figure.tick(FULL_RATE) {
            core::hint::cold_path();
            self.figure.change_step();
        }
    }
}
