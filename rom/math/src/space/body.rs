use crate::shape::Edges;
use crate::{Bounds, Fix32, Point, Rect, Shape, Vec2};

/// Positions are kept in 16.16, whose pixel is just the high word.
const EXTRA_BITS: u32 = 16 - Fix32::FRACTION_BITS;

/// The rounding of a shape that is no box with small round corners.
pub(super) const NOT_ROUNDED: u16 = 64;

/// A moving shape in a [`Space`](crate::Space), with whatever `data` the game wants to keep beside it. Its position
/// wraps outside the range of `i16` pixels.
///
/// ```
/// # use megadrive_math::*;
/// let mut ball = Body::new(Circle::new(Point::ZERO, 8), Point::new(100, 50), ());
/// ball.velocity.x = Fix32::lit("1.5");
/// assert_eq!(ball.bounding_box(), Rect::new(92, 42, 16, 16));
/// ```
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Body<D = ()> {
    /// In pixels a step.
    pub velocity: Vec2<Fix32>,
    position: Vec2<i32>,
    /// Pixels at which it is known to be clear of its walls. This is empty until it first moves within them.
    clear: Clear,
    /// The shape's bounding box.
    extent: Rect,
    /// The shape is all that is within `rounding` of this box, unless that is [`NOT_ROUNDED`].
    pub(super) core: Edges,
    pub(super) rounding: u16,
    /// Relative to [`Self::pixel`].
    pub(super) shape: Shape<'static>,
    bounds: Option<Bounds>,
    /// The game's own.
    pub data: D,
}

/// The first pixel each way, and how many follow from it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct Clear {
    left: i16,
    across: u16,
    top: i16,
    down: u16,
}

impl<D> Body<D> {
    /// A body at rest, with no bounds of its own. Its shape is relative to its position.
    #[inline]
    pub fn new(shape: impl Into<Shape<'static>>, position: Point, data: D) -> Self {
        let (shape, position) = (shape.into(), Vec2::new(i32::from(position.x), i32::from(position.y)) << 16);
        let extent = shape.bounding_box();
        let (core, rounding) = match shape {
            Shape::Point(_) | Shape::Rect(_) => (Edges::of(&extent), 0),
            Shape::Circle(circle) => (Edges::at(circle.center()), (circle.radius() as u16).min(NOT_ROUNDED)),
            Shape::Polygon(_) => (Edges::ZERO, NOT_ROUNDED),
        };
        Self {
            velocity: Vec2::ZERO,
            position,
            clear: Clear::default(),
            extent,
            core,
            rounding,
            shape,
            bounds: None,
            data,
        }
    }

    /// Where it is.
    #[inline]
    pub const fn position(&self) -> Vec2<Fix32> {
        Vec2::new(Fix32::from_bits(self.position.x >> EXTRA_BITS), Fix32::from_bits(self.position.y >> EXTRA_BITS))
    }

    /// The pixel at which it collides, and should be drawn.
    #[inline]
    pub const fn pixel(&self) -> Point {
        Point::new(high_word(&self.position.x), high_word(&self.position.y))
    }

    /// Puts it somewhere else, whatever is there.
    #[inline]
    pub const fn set_position(&mut self, position: Vec2<Fix32>) {
        self.position = widen(position);
    }

    /// Its own walls, if it has any.
    #[inline]
    pub const fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    /// Gives it walls of its own, which it obeys in place of its space's from the next step on, or takes them away.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let mut keeper = Body::new(Circle::new(Point::ZERO, 8), Point::new(20, 112), ());
    /// keeper.set_bounds(Some(Bounds::new(Rect::new(0, 80, 48, 64))));
    /// ```
    #[inline]
    pub fn set_bounds(&mut self, bounds: Option<Bounds>) {
        self.bounds = bounds;
        self.forget_walls();
    }

    /// Its shape where it now is.
    #[inline]
    pub const fn collider(&self) -> Shape<'static> {
        self.shape.translated(self.pixel().x, self.pixel().y)
    }

    /// The box around [`Self::collider`].
    #[inline]
    pub const fn bounding_box(&self) -> Rect {
        self.extent.moved(self.pixel())
    }

    #[inline]
    pub(super) fn forget_walls(&mut self) {
        self.clear.across = 0;
    }

    /// Moves it, and gives its new box. If there is none, it may be out of bounds and must be [confined](Self::confine).
    #[inline(always)]
    pub(super) fn move_by(&mut self, way: Vec2<Fix32>) -> Option<Rect> {
        let way = widen(way);
        self.position.x = self.position.x.wrapping_add(way.x);
        let x = (self.position.x >> 16) as i16;
        self.position.y = self.position.y.wrapping_add(way.y);
        let (pixel, clear) = (Point::new(x, (self.position.y >> 16) as i16), &self.clear);
        if pixel.x.wrapping_sub(clear.left) as u16 >= clear.across
            || pixel.y.wrapping_sub(clear.top) as u16 >= clear.down
        {
            core::hint::cold_path();
            return None;
        }
        Some(self.extent.moved(pixel))
    }

    /// Brings it within its own bounds, or else those of its space, and gives its box.
    #[cold]
    #[inline(never)]
    pub(super) fn confine(&mut self, shared: &Option<Bounds>) -> Rect {
        let Some(bounds) = self.bounds.or(*shared) else {
            self.clear = Clear { left: i16::MIN, across: u16::MAX, top: i16::MIN, down: u16::MAX };
            return self.bounding_box();
        };
        let (room, mut position) = (bounds.room(&self.extent), self.position());
        let count = |least: i16, most: i16| if least < most { most.abs_diff(least) } else { 0 };
        let (across, down) = (count(room.left, room.right), count(room.top, room.bottom));
        self.clear = Clear { left: room.left, across, top: room.top, down };
        if bounds.confine(&mut position, &mut self.velocity, &self.extent) {
            self.set_position(position);
        }
        self.bounding_box()
    }
}

/// One load of a word, where a shift would load the long.
#[inline(always)]
const fn high_word(long: &i32) -> i16 {
    // SAFETY: a long is two words.
    unsafe { *core::ptr::from_ref(long).cast::<i16>().add(cfg!(target_endian = "little") as usize) }
}

#[inline(always)]
const fn widen(vector: Vec2<Fix32>) -> Vec2<i32> {
    Vec2::new(vector.x.to_bits() << EXTRA_BITS, vector.y.to_bits() << EXTRA_BITS)
}
