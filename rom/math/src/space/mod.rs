//! Bodies that move, collide and stay within bounds.

mod body;
mod bounds;
mod meeting;

use core::{fmt, slice};

pub use body::Body;
pub use bounds::Bounds;
use meeting::{Step, meet};

use crate::shape::Edges;
use crate::{BroadPhase, Collide, Contact, DefaultBroadPhase, Point, Rect, Rng, Shape};

/// Up to `N` [`Body`]s that move and collide, each with data `D`. `B` is the broad phase.
///
/// ```
/// use megadrive_math::{Body, Bounds, Circle, Point, Rect, Response, Space, SpawnError};
///
/// let ball = Circle::new(Point::ZERO, 8);
/// let mut space = Space::<16>::new(Some(Bounds::new(Rect::new(0, 0, 320, 224))));
/// let cue = space.spawn(Body::new(ball, Point::new(100, 50), ()))?;
/// space.spawn(Body::new(ball, Point::new(130, 50), ()))?;
/// assert_eq!(space.spawn(Body::new(ball, Point::new(105, 50), ())), Err(SpawnError::Overlaps(cue)));
///
/// space.bodies_mut()[cue].velocity = Point::new(2, 0).to_fix32();
/// let mut hits = 0;
/// for _ in 0..10 {
///     space.step(Response::Reflect, |_, _, _| hits += 1);
/// }
/// assert_eq!((hits, space.bodies()[cue].velocity.floor()), (1, Point::new(-2, 0)));
/// # Ok::<(), SpawnError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Space<const N: usize, D = (), B = DefaultBroadPhase<N>> {
    bounds: Option<Bounds>,
    bodies: heapless::Vec<Body<D>, N>,
    /// Scratch, for the broad phase.
    boxes: [Rect; N],
    broad: B,
}

/// What [`Space::step`] does with two bodies that hit.
///
/// ```
/// # use megadrive_math::*;
/// let mut space = Space::<8>::new(None);
/// space.step(Response::Reflect, |_, _, _| {});
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Response {
    /// Nothing: they pass through each other.
    Pass,
    /// Each is pushed out by half of the depth, unless that is under a pixel in all. So too with those that follow.
    PushOut,
    /// Each also [slides](Contact::slide).
    Slide,
    /// Each also [bounces](Contact::bounce) by reflection, keeping its speed.
    Reflect,
    /// Each also bounces by the [`Region`](crate::Region) of its box in which the boxes overlap.
    Regions,
}

/// Why [`Space::spawn`] refused a body.
///
/// ```
/// # use megadrive_math::*;
/// let mut space = Space::<8>::new(Some(Bounds::new(Rect::new(0, 0, 320, 224))));
/// assert_eq!(space.spawn(Body::new(Point::ZERO, Point::new(400, 0), ())), Err(SpawnError::OutOfBounds));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpawnError {
    /// The space holds as many bodies as it can.
    Full,
    /// It would hit the body with this index.
    Overlaps(usize),
    /// It would not be within its bounds.
    OutOfBounds,
}

impl fmt::Display for SpawnError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Full => formatter.write_str("the space is full"),
            Self::Overlaps(index) => write!(formatter, "the new body is on top of body {index}"),
            Self::OutOfBounds => formatter.write_str("the new body is out of bounds"),
        }
    }
}

impl core::error::Error for SpawnError {}

impl<const N: usize, D> Space<N, D> {
    /// An empty space, with or without walls.
    #[inline]
    pub const fn new(bounds: Option<Bounds>) -> Self {
        Self::with_broad_phase(bounds, DefaultBroadPhase::new())
    }
}

impl<const N: usize, D, B: BroadPhase> Space<N, D, B> {
    /// [`Space::new`] with another broad phase, which must have room for `N` boxes.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let space = Space::<64, (), Sweep<64>>::with_broad_phase(None, Sweep::new());
    /// # assert!(space.bodies().is_empty());
    /// ```
    #[inline]
    pub const fn with_broad_phase(bounds: Option<Bounds>, broad: B) -> Self {
        Self { bounds, bodies: heapless::Vec::new(), boxes: [Rect::new(0, 0, 0, 0); N], broad }
    }

    /// The walls for every body that has none of its own.
    #[inline]
    pub const fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    /// Changes [`Self::bounds`]. Bodies that are then outside are mirrored back by the next step.
    pub fn set_bounds(&mut self, bounds: Option<Bounds>) {
        self.bounds = bounds;
        self.bodies.iter_mut().for_each(Body::forget_walls);
    }

    /// The bodies, by index.
    #[inline]
    pub fn bodies(&self) -> &[Body<D>] {
        &self.bodies
    }

    /// The bodies, to be changed.
    #[inline]
    pub fn bodies_mut(&mut self) -> &mut [Body<D>] {
        &mut self.bodies
    }

    /// Adds a body, and gives its index.
    ///
    /// # Errors
    /// If the space is full, or the body would hit another or be out of bounds. Nothing is then changed.
    pub fn spawn(&mut self, mut body: Body<D>) -> Result<usize, SpawnError> {
        if self.bodies.is_full() {
            return Err(SpawnError::Full);
        }
        if body.bounds().or(self.bounds).is_some_and(|bounds| !bounds.holds(&body.bounding_box())) {
            return Err(SpawnError::OutOfBounds);
        }
        if let Some(index) = self.first_hit(&body.collider()) {
            return Err(SpawnError::Overlaps(index));
        }
        body.forget_walls();
        self.bodies.push(body).map_err(|_| SpawnError::Full)?;
        Ok(self.bodies.len() - 1)
    }

    /// Takes a body out, if there is one with that index. The last body gets its index.
    pub fn remove(&mut self, index: usize) -> Option<Body<D>> {
        (index < self.bodies.len()).then(|| self.bodies.swap_remove(index))
    }

    /// The index of the first body that a shape hits.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let mut space = Space::<16>::new(None);
    /// space.spawn(Body::new(Circle::new(Point::ZERO, 8), Point::new(100, 50), ()))?;
    /// if let Some(balloon) = space.first_hit(&Shape::Point(Point::new(104, 50))) {
    ///     space.remove(balloon);
    /// }
    /// assert!(space.bodies().is_empty());
    /// # Ok::<(), SpawnError>(())
    /// ```
    pub fn first_hit(&self, shape: &Shape<'_>) -> Option<usize> {
        /// The first body whose box touches another. It calls nothing, so its loop keeps to registers.
        #[inline(never)]
        fn next_near<'a, D>(bodies: &mut slice::Iter<'a, Body<D>>, edges: Edges) -> Option<&'a Body<D>> {
            bodies.find(|body| Edges::of(&body.bounding_box()).overlaps(&edges))
        }
        let (edges, mut rest) = (Edges::of(&shape.bounding_box()), self.bodies.iter());
        while !next_near(&mut rest, edges)?.collider().hits(shape) {}
        Some(self.bodies.len() - rest.len() - 1)
    }

    /// A position at which a body of this shape would be within `bounds` and hit no other.
    /// [`Bounds::free_place`] says how it searches.
    pub fn free_place(&self, shape: &Shape<'_>, bounds: &Bounds, rng: &mut Rng) -> Option<Point> {
        bounds.free_place(&shape.bounding_box(), rng, |at| self.first_hit(&shape.translated(at.x, at.y)).is_none())
    }

    /// Moves each body by its velocity. Then, for each two that hit, responds and calls `on_hit` with them and the
    /// first one's contact. No body ends outside its bounds.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// // Each body counts its hits.
    /// let mut space = Space::<8, u16>::new(None);
    /// space.step(Response::PushOut, |a, b, _contact| (a.data, b.data) = (a.data + 1, b.data + 1));
    /// ```
    ///
    /// # Panics
    /// If the broad phase has less room than there are bodies.
    pub fn step(&mut self, response: Response, on_hit: impl FnMut(&mut Body<D>, &mut Body<D>, Contact)) {
        let Self { bounds, bodies, boxes, broad } = self;
        let (bounds, mut step) = (&*bounds, Step { bounds, response, on_hit });
        let advance = |body: &mut Body<D>| body.move_by(body.velocity).as_ref().map(Edges::of);
        let confine = move |body: &mut Body<D>| Edges::of(&body.confine(bounds));
        let found = broad.pairs_among(
            bodies,
            boxes,
            advance,
            confine,
            #[inline(always)]
            |a, b| meet(&mut step, a, b),
        );
        assert!(found.is_ok(), "the broad phase has less room than the space");
    }
}
