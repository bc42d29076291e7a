//! The shapes, in whole pixels.

mod circle;
mod packed;
mod polygon;
mod rect;

pub use circle::Circle;
pub use packed::{PackedShape, StoredShape};
pub(crate) use polygon::Side;
pub use polygon::{NotConvex, Polygon};
pub use rect::Edges;
pub use rect::Rect;

use crate::Point;
use crate::number::long::muls;

/// [`Point::dot`] for offsets between shapes, which are too short to overflow.
#[inline(always)]
pub(crate) const fn dot(a: Point, b: Point) -> i32 {
    muls(a.x, b.x) + muls(a.y, b.y)
}

/// Any of the four shapes, for a collider whose kind is not known until the game runs.
///
/// ```
/// use megadrive_math::{Circle, Collide, Point, Rect, Shape};
///
/// let sword = Shape::Rect(Rect::new(8, -2, 20, 4));
/// let slime = Shape::Circle(Circle::new(Point::new(70, 50), 6));
/// assert!(!sword.translated(100, 50).hits(&slime));
/// assert!(sword.flipped(true, false).translated(100, 50).hits(&slime));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape<'a> {
    /// A single place.
    Point(Point),
    /// An upright box.
    Rect(Rect),
    /// A circle.
    Circle(Circle),
    /// A convex polygon.
    Polygon(Polygon<'a>),
}

impl Shape<'_> {
    /// Moved right by `dx` and down by `dy`.
    #[inline]
    #[must_use]
    pub const fn translated(&self, dx: i16, dy: i16) -> Self {
        match self {
            Self::Point(point) => Self::Point(point.moved(dx, dy)),
            Self::Rect(rect) => Self::Rect(rect.moved(Point::new(dx, dy))),
            Self::Circle(circle) => Self::Circle(circle.translated(dx, dy)),
            Self::Polygon(polygon) => Self::Polygon(polygon.translated(dx, dy)),
        }
    }

    /// Mirrored about x = 0, about y = 0, or both.
    #[inline]
    #[must_use]
    pub const fn flipped(&self, horizontally: bool, vertically: bool) -> Self {
        match self {
            Self::Point(point) => Self::Point(point.flipped(horizontally, vertically)),
            Self::Rect(rect) => Self::Rect(rect.flipped(horizontally, vertically)),
            Self::Circle(circle) => {
                Self::Circle(Circle::new(circle.center().flipped(horizontally, vertically), circle.radius()))
            }
            Self::Polygon(polygon) => Self::Polygon(polygon.flipped(horizontally, vertically)),
        }
    }

    /// The smallest box that holds it.
    #[inline]
    pub const fn bounding_box(&self) -> Rect {
        match self {
            Self::Point(point) => point.bounding_box(),
            Self::Rect(rect) => *rect,
            Self::Circle(circle) => circle.bounding_box(),
            Self::Polygon(polygon) => polygon.bounding_box(),
        }
    }
}

impl Point {
    /// The box of no size that lies at this place.
    #[inline]
    pub const fn bounding_box(&self) -> Rect {
        Rect::new(self.x, self.y, 0, 0)
    }

    /// `+`, for a `const fn`.
    #[inline]
    pub(crate) const fn moved(self, dx: i16, dy: i16) -> Self {
        Self::new(self.x.wrapping_add(dx), self.y.wrapping_add(dy))
    }

    #[inline]
    pub(crate) const fn flipped(self, horizontally: bool, vertically: bool) -> Self {
        let x = if horizontally { self.x.wrapping_neg() } else { self.x };
        Self::new(x, if vertically { self.y.wrapping_neg() } else { self.y })
    }
}

macro_rules! shape_from {
    ($($Variant:ident($Kind:ty)),*) => {$(
        impl<'a> From<$Kind> for Shape<'a> {
            #[inline]
            fn from(shape: $Kind) -> Self {
                Self::$Variant(shape)
            }
        }
    )*};
}

shape_from!(Point(Point), Rect(Rect), Circle(Circle), Polygon(Polygon<'a>));
