//! What a world shows, for the code that draws it.

use core::marker::PhantomData;

use mega_formats::Terrain;
use megadrive_math::__private::Edges;
use megadrive_math::{Point, Rect, Shape};

use super::{Slot, World};
use crate::entity::{Form, flags};
use crate::figure::Figure;
use crate::particle::Particle;
use crate::terrain::Edit;
use crate::{Entity, linking};

/// A world at the moment of drawing.
pub struct Picture<'a, D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize> {
    world: &'a World<D, ENTITIES, PARTICLES, EDITS>,
    /// How places in it come to be on screen.
    pub lens: Lens,
}

/// From the world to the screen.
#[derive(Clone, Copy)]
pub struct Lens {
    /// The top left corner of the view.
    pub corner: Point,
    lag: u8,
}

impl Lens {
    /// The end of the last step.
    pub const NOW: u8 = 0;
    /// A moment within it.
    pub const BETWEEN: u8 = 1;
    /// Its start.
    pub const BEFORE: u8 = u8::MAX;

    /// A lens that shows figures where they are now.
    pub fn new(corner: Point) -> Self {
        Self { corner, lag: 0 }
    }

    /// Which moment it shows: [`Self::NOW`], [`Self::BEFORE`] or [`Self::BETWEEN`].
    #[inline(always)]
    pub fn moment(&self) -> u8 {
        match self.lag {
            _ if !linking::INTERPOLATION.has_arisen() => Self::NOW,
            Self::NOW | Self::BEFORE => self.lag,
            _ => Self::BETWEEN,
        }
    }

    /// [`Self::place`], for a lens that is known to show that moment.
    #[inline(always)]
    pub fn place_at<const MOMENT: u8>(&self, figure: &Figure) -> Point {
        let place = match MOMENT {
            Self::NOW => figure.pixel(),
            Self::BEFORE => figure.previous,
            _ => interpolate((figure.previous, figure.pixel()), self.lag),
        };
        place.wrapping_sub(self.corner)
    }

    /// Where a figure is on screen.
    #[inline(always)]
    pub fn place(&self, figure: &Figure) -> Point {
        between((figure.previous, figure.pixel()), self.lag).wrapping_sub(self.corner)
    }
}

/// What draws figures.
pub trait Canvas {
    /// Draws these behind all that came before.
    fn draw(&mut self, figures: Figures<'_>);
}

/// The figures of some entities or particles. It is one type for both, so that the code to draw them is there once.
#[derive(Clone)]
pub struct Figures<'a> {
    next: *const Slot,
    left: u16,
    /// Of the array that the slots are for, plus [`FIRST_READ`]. Each of its items starts with a figure.
    base: *const u8,
    item_size: usize,
    items: PhantomData<&'a Figure>,
}

/// Where the drawing loop reads several fields in a row. From a pointer to there, that takes no displacements.
const FIRST_READ: usize = core::mem::offset_of!(Figure, cache.x);

/// # Safety
/// The slot must be good for the `base` and the `item_size` of some [`Figures`].
#[inline(always)]
unsafe fn figure_at<'a>(slot: Slot, (base, item_size): (*const u8, usize)) -> &'a Figure {
    // SAFETY: by the caller's promise.
    unsafe { &*slot.locate::<Figure>(base, item_size).byte_sub(FIRST_READ) }
}

impl<'a> Figures<'a> {
    /// # Safety
    /// The slots must be good for an array of `T` with that base, and a `T` must start with a figure.
    #[inline(always)]
    unsafe fn new<T>(base: *const u8, slots: &'a [Slot]) -> Self {
        let base = base.wrapping_add(FIRST_READ);
        Self { next: slots.as_ptr(), left: slots.len() as u16, base, item_size: size_of::<T>(), items: PhantomData }
    }

    /// Whether none is left.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.left == 0
    }

    /// Takes the next, if it is wanted.
    #[inline(always)]
    pub fn next_if(&mut self, is_wanted: impl FnOnce(&Figure) -> bool) -> Option<&'a Figure> {
        self.clone().next().filter(|figure| is_wanted(figure)).and_then(|_| self.next())
    }

    /// Goes past up to `most` figures, for as long as `take` returns true. It is handed `state` and `context` too.
    #[inline(always)]
    pub fn take_while_at_most<S, C: Copy>(
        &mut self,
        most: u16,
        state: S,
        context: C,
        take: impl Fn(&mut S, C, &Figure) -> bool,
    ) -> S {
        /// A function of its own, with all passed by value, so that the loop has the registers to itself.
        #[inline(never)]
        unsafe fn run<S, C: Copy>(
            (mut next, count): (*const Slot, u16),
            array: (*const u8, usize),
            mut state: S,
            context: C,
            take: impl Fn(&mut S, C, &Figure) -> bool,
        ) -> (*const Slot, S) {
            // SAFETY: by the caller's promise.
            unsafe {
                for _ in 0..count {
                    let figure = figure_at(*next, array);
                    next = next.add(1);
                    if !take(&mut state, context, figure) {
                        core::hint::cold_path();
                        return (next.sub(1), state);
                    }
                }
            }
            (next, state)
        }
        // SAFETY: so many slots are left, and they are good by the promise with which it was made.
        unsafe {
            let (next, state) =
                run((self.next, most.min(self.left)), (self.base, self.item_size), state, context, take);
            (self.left, self.next) = (self.left - next.offset_from_unsigned(self.next) as u16, next);
            state
        }
    }
}

impl<'a> Iterator for Figures<'a> {
    type Item = &'a Figure;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a Figure> {
        self.left = self.left.checked_sub(1)?;
        // SAFETY: a slot was left, and it is good by the promise with which this was made.
        unsafe {
            let slot = *self.next;
            self.next = self.next.add(1);
            Some(figure_at(slot, (self.base, self.item_size)))
        }
    }
}

/// Something for the debug view to mark, in the world.
pub enum Outline {
    /// A piece of a collider or of a weapon.
    Collider(Shape<'static>),
    /// A box that meets the map.
    Body(Rect),
}

/// That many 256ths of the way back from one place to another.
#[inline(always)]
fn between(places: (Point, Point), lag: u8) -> Point {
    if lag == 0 || !linking::INTERPOLATION.has_arisen() { places.1 } else { interpolate(places, lag) }
}

#[inline(always)]
fn interpolate((before, now): (Point, Point), lag: u8) -> Point {
    // With the lag in 32768ths and twice the way, the distance is the high word of a product.
    let (lag, twice) = (i32::from(i16::from(lag) << 7), |way: i16| i32::from(way.wrapping_mul(2)));
    let back = |before: i16, now: i16| match before.wrapping_sub(now) {
        0 => 0,
        way => ((twice(way) * lag + 0x8000) >> 16) as i16,
    };
    now.wrapping_add(Point::new(back(before.x, now.x), back(before.y, now.y)))
}

impl<'a, D, const ENTITIES: usize, const PARTICLES: usize, const EDITS: usize>
    Picture<'a, D, ENTITIES, PARTICLES, EDITS>
{
    /// The world as it was `lag` 256ths of a step ago.
    #[inline(always)]
    pub fn new(world: &'a World<D, ENTITIES, PARTICLES, EDITS>, lag: u8) -> Self {
        Self { world, lens: Lens { corner: between(world.camera.corners(), lag), lag } }
    }

    /// How often the world has been loaded or cleared.
    #[inline]
    pub fn epoch(&self) -> u16 {
        self.world.epoch
    }

    /// Its terrain.
    #[inline]
    pub fn terrain(&self) -> Option<&'static Terrain> {
        self.world.map.terrain()
    }

    /// The count of changes to the map, and the tiles that they have touched.
    #[inline]
    pub fn edits(&self) -> (u32, &'a [Edit]) {
        (self.world.map.edits.revision, &self.world.map.edits.tiles)
    }

    /// Hands over each figure, from front to back. At equal z-index particles are in front.
    #[inline(always)]
    pub fn figures(&self, canvas: &mut impl Canvas) {
        let (slots, particles) = (&self.world.slots, &self.world.particles);
        let (mut entities, mut done) = (slots.awake.as_slice(), 0);
        // SAFETY: the list has only good slots, and an entity starts with its figure.
        let of_entities = |some| unsafe { Figures::new::<Entity<D>>(slots.entities.base(), some) };
        while let Some(rest @ [first, ..]) = particles.get(done..).filter(|_| linking::PARTICLES.has_arisen()) {
            let z = first.figure.z;
            let count = entities.iter().take_while(|&&slot| slots.entities.get(slot).figure.z > z).count();
            let alike = rest.iter().take_while(|particle| particle.figure.z == z).count();
            // SAFETY: both counts are within their lists, and a particle starts with its figure.
            unsafe {
                let (in_front, behind) = entities.split_at_unchecked(count);
                if count != 0 {
                    canvas.draw(of_entities(in_front));
                }
                let places = Slot::all::<Particle, PARTICLES>().get_unchecked(done..done + alike);
                canvas.draw(Figures::new::<Particle>(Slot::base::<Particle, PARTICLES>(particles.as_ptr()), places));
                (entities, done) = (behind, done + alike);
            }
        }
        canvas.draw(of_entities(entities));
    }

    /// Hands over every figure, asleep or awake, in any order.
    #[inline(never)]
    pub fn all_figures(&self, visit: &mut dyn FnMut(&Figure)) {
        self.world.entities().for_each(|entity| visit(&entity.figure));
        if linking::PARTICLES.has_arisen() {
            self.world.particles.iter().for_each(|particle| visit(&particle.figure));
        }
    }

    /// Makes the figures' caches stale, unless they were last filled from the sprite cache of that name.
    #[inline(always)]
    pub fn use_cache(&self, name: u32) {
        if self.world.drawn_with.replace(name) != name {
            self.all_figures(&mut |figure| figure.cache.invalidate());
        }
    }

    /// Whether some of the map is drawn over a figure that fills that part of the screen.
    #[inline(never)]
    pub fn is_covered(&self, figure: &Figure, area: Rect) -> bool {
        let size = Edges { left: 0, top: 0, right: area.width() - 1, bottom: area.height() - 1 };
        self.world
            .map
            .covers(size.moved(Point::new(area.left(), area.top()).wrapping_add(self.lens.corner)), figure.storey())
    }

    /// Hands over the colliders in a view, and then the bodies, for as long as `mark` returns true.
    pub fn outlines(&self, view: Rect, mark: &mut dyn FnMut(Outline) -> bool) {
        let near = Edges::of(&view);
        let in_view = || {
            let is_seen = |entity: &&Entity<D>| {
                entity.blueprint.hitboxes.bounds.union(entity.blueprint.body).moved(entity.pixel()).overlaps(&near)
            };
            self.world.awake().filter(is_seen)
        };
        for entity in in_view().filter(|entity| !entity.has(flags::GHOST)) {
            let (figure, blueprint) = (&entity.figure, entity.blueprint);
            let goes_on = match entity.bare().collider().filter(|hitbox| hitbox.is_exact) {
                Some(hitbox) => mark(Outline::Collider(Shape::Rect(hitbox.edges.moved(entity.pixel()).rect()))),
                None => mark_pieces(&blueprint.form, figure, mark),
            };
            if !goes_on || blueprint.is_armed() && !mark_pieces(&blueprint.weapon, figure, mark) {
                return;
            }
        }
        for entity in
            in_view().filter(|entity| entity.blueprint.wall_code.is_some() || entity.blueprint.trigger_code.is_some())
        {
            if entity.hit_box() != Some(entity.body()) && !mark(Outline::Body(entity.body())) {
                return;
            }
        }
    }
}

#[inline(never)]
fn mark_pieces(form: &Form, figure: &Figure, mark: &mut dyn FnMut(Outline) -> bool) -> bool {
    form.pieces(figure).all(|piece| mark(Outline::Collider(piece)))
}
