use crate::{Point, Rect};

/// A disc. Its rim belongs to it.
///
/// ```
/// # use megadrive_math::*;
/// let ball = Circle::new(Point::new(50, 50), 5);
/// assert!(ball.hits(&Point::new(53, 54)) && !ball.hits(&Point::new(54, 54)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Circle {
    center: Point,
    radius: i16,
}

impl Circle {
    /// The radius must not be negative.
    #[inline]
    pub const fn new(center: Point, radius: i16) -> Self {
        Self { center, radius }
    }

    /// The middle.
    #[inline]
    pub const fn center(&self) -> Point {
        self.center
    }

    /// The distance from the middle to the rim.
    #[inline]
    pub const fn radius(&self) -> i16 {
        self.radius
    }

    /// Moved right by `dx` and down by `dy`.
    #[inline]
    #[must_use]
    pub const fn translated(&self, dx: i16, dy: i16) -> Self {
        Self::new(self.center.moved(dx, dy), self.radius)
    }

    /// The smallest box that holds it.
    #[inline]
    pub const fn bounding_box(&self) -> Rect {
        let (Point { x, y }, diameter) = (self.center, self.radius.wrapping_mul(2));
        Rect::new(x.wrapping_sub(self.radius), y.wrapping_sub(self.radius), diameter, diameter)
    }
}
