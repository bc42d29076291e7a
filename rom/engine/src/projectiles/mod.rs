//! Bullets by the hundred. Each is two longs, a place and a velocity, so that one addition moves it both ways.

mod field;
mod flight;
mod index;
mod spot;
mod targets;

use core::cell::Cell;

use field::{Field, LONGEST_SCROLL};
use mega_formats::Animation;
use megadrive_math::{Fix16, Point, Rect, Vec2};
pub use spot::{Spot, Volley};
use spot::{pack, unpack};
use targets::Targets;

use crate::figure::{FULL_RATE, Figure, Opening};
use crate::linking::Needs;
use crate::{Clock, Error, Step};

/// A pool of up to `N` bullets that all look alike. They fly straight, are removed when they leave the view, and are
/// tested against a few targets. A projectile costs far fewer cycles than an entity, and takes 8 bytes.
///
/// `stage.draw_projectiles` draws a pool. For several sorts of bullet, use several pools.
///
/// ```
/// # use megadrive_engine::*; use megadrive_math::*;
/// # fn example(spin: &'static mega_formats::Animation, world: &World, ship: &Entity) -> Result<(), Error> {
/// # let mut lives = 3;
/// let mut bullets = Projectiles::<200>::new(spin, Rect::new(-2, -2, 4, 4));
/// for steps in (0..1024).step_by(32) {
///     bullets.fire(Point::new(160, 40), Vec2::from_angle(Angle::from_steps(steps), Fix16::lit("1.5")))?;
/// }
/// // In each step, after `world.step`:
/// bullets.step(Step::ONE, world.camera.view(), ship.hit_box().as_slice(), |_target, _place| lives -= 1);
/// # Ok(()) }
/// ```
#[derive(Debug)]
#[doc(alias("bullets", "danmaku", "pool"))]
#[repr(C)]
pub struct Projectiles<const N: usize> {
    animation: &'static Animation,
    needs: Needs,
    /// The look that all share, from the first step on.
    figure: Option<Figure>,
    /// How many have taken a step. The place of each later one is still its pixel in the world.
    flying: u16,
    /// The first to be drawn in the next frame, and whether there has been a step since the last.
    turn: Cell<u16>,
    has_stepped: Cell<bool>,
    /// Names the sprite cache that the figure's own cache refers to.
    drawn_with: Cell<u32>,
    field: Field,
    places: heapless::Vec<Spot, N, u16>,
    /// One for each place. With the two apart, drawing reads straight through the places.
    velocities: heapless::Vec<u32, N, u16>,
}

impl<const N: usize> Projectiles<N> {
    /// An empty pool. All its projectiles show that animation, in time with each other, and hit with a box that counts
    /// from their position.
    pub const fn new(animation: &'static Animation, hit_box: Rect) -> Self {
        const { assert!(N < 0x4000, "a pool holds at most 16383 projectiles") };
        Self {
            animation,
            needs: Needs::of(animation),
            figure: None,
            flying: 0,
            turn: Cell::new(0),
            has_stepped: Cell::new(false),
            drawn_with: Cell::new(0),
            field: Field::new(hit_box),
            places: heapless::Vec::new(),
            velocities: heapless::Vec::new(),
        }
    }

    /// Adds a projectile at a pixel of the world, with a velocity in pixels a sixtieth of a second.
    #[inline]
    pub fn fire(&mut self, at: Point, velocity: Vec2<Fix16>) -> Result<(), Error> {
        self.places.push(Spot(pack(at.x, at.y))).map_err(|_| Error::TooManyProjectiles)?;
        let (x, y) = (velocity.x.to_bits(), velocity.y.to_bits());
        _ = self.velocities.push(pack(x, y));
        self.field.allow_for(Point::new(x, y));
        Ok(())
    }

    /// How many projectiles there are.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.keep(0);
    }

    /// The pixel of the world that each is at, in no particular order.
    pub fn positions(&self) -> impl Iterator<Item = Point> {
        let (flying, fired) = self.places.split_at(self.flying.into());
        let flying = flying.iter().map(|place| place.pixel().wrapping_add(self.field.corner));
        flying.chain(fired.iter().map(|place| unpack(place.0)))
    }

    /// Moves them on, and removes those that are over 32 pixels outside the view.
    ///
    /// A projectile whose path touches one of the `targets` is removed too. `on_hit` is called with that target's index
    /// and the projectile's position. The view, which may be up to 416 pixels a side, and the targets are in the world.
    #[inline(always)]
    pub fn step(&mut self, step: Step, view: Rect, targets: &[Rect], mut on_hit: impl FnMut(usize, Point)) {
        let by = self.field.follow(view);
        self.take_step(step, by, &mut Targets { boxes: targets, on_hit: &mut on_hit });
    }

    /// The rest of a step in which the world has moved so far within the view.
    #[inline(never)]
    fn take_step(&mut self, step: Step, by: Point, targets: &mut Targets<'_>) {
        let mut scroll = self.follow_view(by);
        self.has_stepped.set(true);
        for _ in 0..step.ticks() {
            let figure = self.figure.get_or_insert_with(|| {
                core::hint::cold_path();
                self.needs.raise();
                Figure::new(0, 0, 0, 0, &Opening::of(self.animation))
            });
            if figure.tick(FULL_RATE) {
                figure.change_step();
            }
            if self.flying != 0 {
                self.field.index.update(targets.boxes, &self.field.margins, &self.field.size);
                // SAFETY: there is a velocity for each place.
                let left = unsafe { flight::fly(&mut self.places, &mut self.velocities, scroll, &self.field, targets) };
                self.keep(left);
                scroll = 0;
            }
        }
    }

    /// Removes all but the first so many, which must be flying.
    #[inline(always)]
    fn keep(&mut self, count: u16) {
        // SAFETY: there are at least so many of both.
        unsafe {
            self.places.set_len(count.into());
            self.velocities.set_len(count.into());
        }
        self.flying = count;
        if count == 0 {
            self.field.forget_speeds();
        }
    }

    /// Brings the places of those just fired into the view's terms, and returns what must be added to all for the scroll.
    #[inline(always)]
    fn follow_view(&mut self, by: Point) -> u32 {
        let (Field { corner, size, .. }, mut index, mut scroll) = (&self.field, self.flying, 0);
        let is_short = |by: i16| (by as u16).wrapping_add(LONGEST_SCROLL) <= 2 * LONGEST_SCROLL;
        if by == Point::ZERO {
            // Nothing need be added.
        } else if !(is_short(by.x) && is_short(by.y)) {
            core::hint::cold_path();
            // The camera has cut, so all are placed afresh.
            for place in self.places.iter_mut().take(index.into()) {
                let at = place.pixel().wrapping_add(corner.wrapping_add(by));
                place.0 = pack(at.x, at.y);
            }
            index = 0;
        } else {
            scroll = pack(by.x, by.y) << 6;
        }
        while index < self.places.len() as u16 {
            let place = &mut self.places[usize::from(index)];
            let at = unpack(place.0).wrapping_sub(*corner);
            if (at.x as u16) < size.x as u16 && (at.y as u16) < size.y as u16 {
                place.0 = (pack(at.x, at.y) << 6 | pack(32, 32)).wrapping_sub(scroll);
                index += 1;
            } else {
                core::hint::cold_path();
                // SAFETY: there is such a place, and a velocity for each.
                unsafe {
                    self.places.swap_remove_unchecked(index.into());
                    self.velocities.swap_remove_unchecked(index.into());
                }
            }
        }
        self.flying = index;
        scroll
    }
}

/// For `stage.draw_projectiles`.
#[doc(hidden)]
impl<const N: usize> Projectiles<N> {
    /// The look of all, and how far past their last tick they are drawn. A paused pool is drawn where it is.
    #[inline(always)]
    pub fn start_drawing(&self, clock: &Clock, cache_name: u32) -> Option<(&Figure, u8)> {
        let lead = if self.has_stepped.take() { clock.lead() } else { 0 };
        let figure = self.figure.as_ref().filter(|_| self.flying != 0)?;
        if self.drawn_with.replace(cache_name) != cache_name {
            figure.cache.invalidate();
        }
        Some((figure, lead))
    }

    pub fn corner(&self) -> Point {
        self.field.corner
    }

    pub fn width(&self) -> i16 {
        self.field.size.x
    }

    /// All that are to be drawn, unless they are taking turns.
    #[inline(always)]
    pub fn volley(&self) -> Option<Volley<'_>> {
        // SAFETY: all that are flying have a place and a velocity.
        (self.turn.get() == 0).then(|| unsafe { Volley::new(&self.places, &self.velocities, 0..self.flying) })
    }

    /// Hands over volleys until `draw` leaves some of one out, and says how many. The next frame starts with those.
    #[inline(always)]
    pub fn draw_in_turns(&self, mut draw: impl FnMut(Volley<'_>) -> u16) {
        let (turn, mut end) = (self.turn.get(), self.flying);
        let mut first = if turn < end { turn } else { 0 };
        self.turn.set(loop {
            // SAFETY: all that are flying have a place and a velocity.
            match draw(unsafe { Volley::new(&self.places, &self.velocities, first..end) }) {
                // While all fit, one volley will do.
                0 if first == 0 => break 0,
                0 => (first, end) = (0, first),
                left => break end - left,
            }
        });
    }
}
