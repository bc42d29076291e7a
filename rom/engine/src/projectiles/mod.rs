//! Bullets by the hundred. Each is two longs, so that one addition moves it both ways.

mod targets;

use core::cell::Cell;

use mega_formats::Animation;
use megadrive_math::__private::Edges;
use megadrive_math::{Fix16, Point, Rect, Vec2};
use targets::Targets;

use crate::figure::{FULL_RATE, Figure, Opening};
use crate::linking::Needs;
use crate::{Clock, Error, Step};

/// How far outside the view a projectile lives on.
const MARGIN: i16 = 32;
/// With these limits no speed takes a place so far that it wraps back into the view.
const LARGEST_VIEW: i16 = 416;
const LONGEST_SCROLL: u16 = 32;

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
    hit_box: Edges,
    /// The look that all share, from the first step on.
    figure: Option<Figure>,
    /// Where in the world the places count from: a margin above and left of the last step's view.
    corner: Point,
    /// How many have taken a step. The place of each later one is still its pixel in the world.
    flying: u16,
    /// Holds the bits of every velocity since the pool was last empty, and zero.
    velocities: Edges,
    /// The first to be drawn in the next frame, and whether there has been a step since the last.
    turn: Cell<u16>,
    has_stepped: Cell<bool>,
    /// Names the sprite cache that the figure's own cache refers to.
    drawn_with: Cell<u32>,
    list: heapless::Vec<Projectile, N, u16>,
}

/// Each long has y in its high word and x in its low word, in 64ths of a pixel.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Projectile {
    velocity: u32,
    place: u32,
}

/// A negative x borrows from y, so that adding the long to a place changes each word by its own part.
#[inline(always)]
fn pack(x: i16, y: i16) -> u32 {
    (i32::from(y) << 16).wrapping_add(x.into()) as u32
}

#[inline(always)]
fn unpack(both: u32) -> Point {
    Point::new(both as i16, (both.wrapping_add(0x8000) >> 16) as i16)
}

#[inline(always)]
fn pixel_of(place: u32) -> Point {
    let both = place >> 6;
    Point::new(both as i16 & 0x3FF, (both >> 16) as i16)
}

impl Projectile {
    /// Its pixel, from its pool's corner.
    #[inline(always)]
    fn pixel(&self) -> Point {
        pixel_of(self.place)
    }

    /// Where it will be in `lead` 256ths of a tick, from its pool's corner.
    #[inline(always)]
    pub fn spot(&self, lead: u8) -> Spot {
        if lead == 0 {
            return Spot(self.place);
        }
        // With the lead in 32768ths and twice the speed, the distance is the high word of a product.
        let (twice, lead) = (self.velocity << 1, i32::from(i16::from(lead) << 7));
        let (across, down) = (i32::from(twice as i16) * lead, i32::from((twice >> 16) as i16) * lead);
        Spot(self.place.wrapping_add((across >> 16) as u32).wrapping_add(down as u32 & !0xFFFF))
    }
}

/// A place as a [`Projectile`] keeps it. It wraps around after 1,024 pixels.
#[derive(Clone, Copy, Debug)]
pub struct Spot(u32);

impl Spot {
    /// The corner of a pixel.
    #[inline(always)]
    pub fn at(pixel: Point) -> Self {
        Self(pack(pixel.x << 6, pixel.y << 6))
    }

    /// Both added up.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    /// Whether it is from 0 up to another, both across and down. The other must be the corner of a pixel.
    #[inline(always)]
    pub fn is_before(self, end: Self) -> bool {
        (self.0 as u16) < end.0 as u16 && self.0 < end.0 & !0xFFFF
    }

    /// From 0 to 1,023 each way.
    #[inline(always)]
    pub fn pixel(self) -> Point {
        pixel_of(self.0)
    }
}

impl<const N: usize> Projectiles<N> {
    /// An empty pool. All its projectiles show that animation, in time with each other, and hit with a box that counts
    /// from their position.
    pub const fn new(animation: &'static Animation, hit_box: Rect) -> Self {
        Self {
            animation,
            needs: Needs::of(animation),
            hit_box: Edges::of(&hit_box),
            figure: None,
            corner: Point::ZERO,
            flying: 0,
            velocities: Edges::ZERO,
            turn: Cell::new(0),
            has_stepped: Cell::new(false),
            drawn_with: Cell::new(0),
            list: heapless::Vec::new(),
        }
    }

    /// Adds a projectile at a pixel of the world, with a velocity in pixels a sixtieth of a second.
    #[inline]
    pub fn fire(&mut self, at: Point, velocity: Vec2<Fix16>) -> Result<(), Error> {
        self.velocities.include(&Edges::at(Point::new(velocity.x.to_bits(), velocity.y.to_bits())));
        let velocity = pack(velocity.x.to_bits(), velocity.y.to_bits());
        self.list.push(Projectile { velocity, place: pack(at.x, at.y) }).map_err(|_| Error::TooManyProjectiles)
    }

    /// How many projectiles there are.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Removes them all.
    pub fn clear(&mut self) {
        self.list.clear();
        self.flying = 0;
    }

    /// The pixel of the world that each is at, in no particular order.
    pub fn positions(&self) -> impl Iterator<Item = Point> {
        let (flying, fired) = self.list.split_at(self.flying.into());
        let flying = flying.iter().map(|projectile| projectile.pixel().wrapping_add(self.corner));
        flying.chain(fired.iter().map(|projectile| unpack(projectile.place)))
    }

    /// Moves them on, and removes those that are over 32 pixels outside the view.
    ///
    /// A projectile whose path touches one of the `targets` is removed too. `on_hit` is called with that target's index
    /// and the projectile's position. The view, which may be up to 416 pixels a side, and the targets are in the world.
    pub fn step(&mut self, step: Step, view: Rect, targets: &[Rect], mut on_hit: impl FnMut(usize, Point)) {
        let corner = Point::new(view.left(), view.top()).wrapping_sub(Point::new(MARGIN, MARGIN));
        let size = Point::new(view.width().clamp(0, LARGEST_VIEW), view.height().clamp(0, LARGEST_VIEW));
        let size = size + Point::new(2 * MARGIN, 2 * MARGIN);
        let mut scroll = self.follow_view(corner, size);
        let mut targets = Targets::new(targets, self.hit_box, corner, &mut on_hit);
        if !self.list.is_empty() {
            targets.index(&self.velocities, size.y);
        }
        for _ in 0..step.ticks() {
            let figure = self.figure.get_or_insert_with(|| {
                self.needs.raise();
                Figure::new(0, 0, 0, 0, &Opening::of(self.animation))
            });
            if figure.tick(FULL_RATE) {
                figure.change_step();
            }
            let left = fly(&mut self.list, core::mem::take(&mut scroll), size, &mut targets);
            self.list.truncate(left);
        }
        self.flying = self.list.len() as u16;
        if self.list.is_empty() {
            self.velocities = Edges::ZERO;
        }
        self.has_stepped.set(true);
    }

    /// Brings the places of those just fired into the view's terms, and returns what must be added to all for the scroll.
    #[inline(always)]
    fn follow_view(&mut self, corner: Point, size: Point) -> u32 {
        let old = core::mem::replace(&mut self.corner, corner);
        let (mut by, mut index) = (old.wrapping_sub(corner), usize::from(self.flying));
        if by.x.unsigned_abs().max(by.y.unsigned_abs()) > LONGEST_SCROLL {
            core::hint::cold_path();
            // The camera has cut, so all are placed afresh.
            for projectile in &mut self.list[..index] {
                let at = projectile.pixel().wrapping_add(old);
                projectile.place = pack(at.x, at.y);
            }
            (by, index) = (Point::ZERO, 0);
        }
        let scroll = pack(by.x << 6, by.y << 6);
        while let Some(projectile) = self.list.get_mut(index) {
            let at = unpack(projectile.place).wrapping_sub(corner);
            if (at.x as u16) < size.x as u16 && (at.y as u16) < size.y as u16 {
                projectile.place = (pack(at.x, at.y) << 6 | pack(32, 32)).wrapping_sub(scroll);
                index += 1;
            } else {
                self.list.swap_remove(index);
            }
        }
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
        self.corner
    }

    /// Hands over runs of projectiles until `draw` leaves some out. The next frame starts with those.
    #[inline(always)]
    pub fn draw_in_turns(&self, mut draw: impl FnMut(&[Projectile]) -> usize) {
        let flying = &self.list[..self.flying.into()];
        let (last, first) = flying.split_at(self.turn.get().min(self.flying).into());
        let next = match draw(first) {
            0 if last.is_empty() => 0,
            0 => match draw(last) {
                // While all fit, one run will do.
                0 => 0,
                left => last.len() - left,
            },
            left => flying.len() - left,
        };
        self.turn.set(next as u16);
    }
}

/// Moves all by a tick, and returns how many are left at the start of the slice.
#[inline(never)]
fn fly(projectiles: &mut [Projectile], scroll: u32, size: Point, targets: &mut Targets<'_>) -> usize {
    let (width, end_of_rows) = ((size.x as u16) << 6, u32::from(size.y as u16) << 22);
    let core::ops::Range { start, mut end } = projectiles.as_mut_ptr_range();
    let mut next = start;
    // SAFETY: `next` and `end` stay within the slice, and in that order.
    unsafe {
        while next != end {
            next = fly_while_clear(next, end, scroll, width, end_of_rows, targets);
            if next == end {
                break;
            }
            let place = (*next).place;
            if targets.ends(&*next, (place as u16) < width && place < end_of_rows) {
                // The last one takes its place, and has yet to be moved.
                end = end.sub(1);
                *next = *end;
            } else {
                next = next.add(1);
            }
        }
        end.offset_from_unsigned(start)
    }
}

/// Moves projectiles until one is out of the view or near a target. It returns that one, or else `end`. It calls
/// nothing, so its loop keeps to registers.
///
/// # Safety
/// From `next` up to `end` there must be at least one, and at most 65,535.
#[inline(never)]
unsafe fn fly_while_clear(
    mut next: *mut Projectile,
    end: *mut Projectile,
    scroll: u32,
    width: u16,
    end_of_rows: u32,
    targets: &Targets<'_>,
) -> *mut Projectile {
    let [band_start, band_end] = targets.band;
    // SAFETY: by the caller's promise.
    for _ in 0..unsafe { end.offset_from_unsigned(next) } as u16 {
        // SAFETY: by the caller's promise.
        let projectile = unsafe { &mut *next };
        let place = projectile.velocity.wrapping_add(scroll).wrapping_add(projectile.place);
        (projectile.place, next) = (place, next.wrapping_add(1));
        let is_clear = (place as u16) < width
            && (place < band_start || if place < band_end { !targets.may_hit(place) } else { place < end_of_rows });
        if !is_clear {
            core::hint::cold_path();
            return next.wrapping_sub(1);
        }
    }
    next
}
