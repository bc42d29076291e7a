use crate::{Coordinate, Direction, Fix32, Vec2};

/// How one shape lies in another, from [`Collide::contact`](crate::Collide::contact), and the ways to respond.
///
/// ```
/// use megadrive_math::{Collide, Point, Rect};
///
/// let contact = Rect::new(90, 40, 12, 12).contact(&Rect::new(100, 0, 8, 224)).unwrap();
/// assert_eq!(contact.push_out(), Point::new(-2, 0).to_fix32());
/// assert_eq!(contact.slide(Point::new(3, 1)), Point::new(0, 1));
/// assert_eq!(contact.bounce(Point::new(3, 1)), Point::new(-3, 1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    pub(crate) normal: Direction,
    pub(crate) depth: Fix32,
}

impl Contact {
    /// The way out for the first shape: at right angles to the other's surface.
    #[inline]
    pub const fn normal(self) -> Direction {
        self.normal
    }

    /// How many pixels it must move that way to only touch. It is 0 if it only touches now.
    #[inline]
    pub const fn depth(self) -> Fix32 {
        self.depth
    }

    /// The same contact as the other shape has it.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let contact = Rect::new(90, 40, 12, 12).contact(&Rect::new(100, 0, 8, 224)).unwrap();
    /// assert_eq!(contact.reversed().push_out(), Point::new(2, 0).to_fix32());
    /// ```
    #[inline]
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    /// What to add to the first shape's position, so that it only touches.
    #[inline]
    pub fn push_out(self) -> Vec2<Fix32> {
        self.normal.scaled(self.depth)
    }

    /// The first shape's velocity along the surface. One that already leads away is left as it is.
    #[inline]
    pub fn slide<T: Coordinate>(self, velocity: Vec2<T>) -> Vec2<T> {
        self.normal.flatten(velocity)
    }

    /// The first shape's velocity, reflected by the surface. One that already leads away is left as it is, so that a
    /// shape does not stick by bouncing twice.
    #[inline]
    pub fn bounce<T: Coordinate>(self, velocity: Vec2<T>) -> Vec2<T> {
        self.normal.reflect(velocity, true)
    }
}
