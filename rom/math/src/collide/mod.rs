//! The narrow phase: every pair of shapes. A point is a box of no size, or against a circle a circle of no size, which
//! leaves six pairs to `straight` and `round`.

mod contact;
mod region;
mod round;
mod straight;

pub use contact::Contact;
pub use region::Region;
pub(crate) use region::Thirds;
pub(crate) use round::{SMALL_REACH, away_if_small};
pub(crate) use straight::box_box;

use crate::shape::Edges;
use crate::{Circle, Point, Polygon, Rect, Shape};

/// Tests between two shapes. Every pair of [`Point`], [`Rect`], [`Circle`], [`Polygon`] and [`Shape`] has them.
///
/// Edges that touch count as a hit. The answer is exact while both shapes lie between -16,383 and 16,384.
///
/// ```
/// use megadrive_math::{Circle, Collide, Direction, Fix32, Point, Rect};
///
/// let (ball, floor) = (Circle::new(Point::new(50, 195), 8), Rect::new(0, 200, 320, 24));
/// assert!(ball.hits(&floor));
/// let contact = ball.contact(&floor).unwrap();
/// assert_eq!((contact.normal(), contact.depth()), (Direction::UP, Fix32::from_int(3)));
/// ```
pub trait Collide<Other = Self> {
    /// Whether they share a point. This takes no root and no division.
    fn hits(&self, other: &Other) -> bool;

    /// The shortest way to move `self` out of `other`, if it hits it.
    fn contact(&self, other: &Other) -> Option<Contact>;
}

/// `$a` against `$b` is `$hits` and `$contact` of the forms that `$as_a` and `$as_b` give them.
macro_rules! pair {
    ($A:ty, $B:ty, $as_a:expr, $as_b:expr, $hits:path, $contact:path) => {
        impl Collide<$B> for $A {
            #[inline]
            fn hits(&self, other: &$B) -> bool {
                $hits(&$as_a(self), &$as_b(other))
            }

            #[inline]
            fn contact(&self, other: &$B) -> Option<Contact> {
                $contact(&$as_a(self), &$as_b(other))
            }
        }
    };
    ($A:ty, $B:ty, $($forms:expr),*; both ways $hits:path, $contact:path) => {
        pair!($A, $B, $($forms),*, $hits, $contact);

        impl Collide<$A> for $B {
            #[inline]
            fn hits(&self, other: &$A) -> bool {
                Collide::hits(other, self)
            }

            #[inline]
            fn contact(&self, other: &$A) -> Option<Contact> {
                Collide::contact(other, self).map(Contact::reversed)
            }
        }
    };
}

#[inline(always)]
fn same<T>(shape: &T) -> &T {
    shape
}

#[inline(always)]
fn speck(point: &Point) -> Edges {
    Edges::at(*point)
}

#[inline(always)]
fn dot(point: &Point) -> Circle {
    Circle::new(*point, 0)
}

pair!(Point, Point, speck, speck, Edges::overlaps, straight::box_box);
pair!(Rect, Rect, Edges::of, Edges::of, Edges::overlaps, straight::box_box);
pair!(Circle, Circle, same, same, round::circle_hits_circle, round::circle_circle);
pair!(Polygon<'_>, Polygon<'_>, same, same, straight::polygon_hits_polygon, straight::polygon_polygon);
pair!(Point, Rect, speck, Edges::of; both ways Edges::overlaps, straight::box_box);
pair!(Point, Circle, dot, same; both ways round::circle_hits_circle, round::circle_circle);
pair!(Point, Polygon<'_>, speck, same; both ways straight::box_hits_polygon, straight::box_polygon);
pair!(Rect, Polygon<'_>, Edges::of, same; both ways straight::box_hits_polygon, straight::box_polygon);
pair!(Circle, Rect, same, Edges::of; both ways round::circle_hits_box, round::circle_box);
pair!(Circle, Polygon<'_>, same, same; both ways round::circle_hits_polygon, round::circle_polygon);

/// Evaluates `$test` with `$each` as whichever kind of shape `$shape` holds.
macro_rules! by_kind {
    ($shape:expr, |$each:ident| $test:expr) => {
        match $shape {
            Shape::Point($each) => $test,
            Shape::Rect($each) => $test,
            Shape::Circle($each) => $test,
            Shape::Polygon($each) => $test,
        }
    };
}

macro_rules! with_any_shape {
    ($($Kind:ty),*) => {$(
        impl Collide<Shape<'_>> for $Kind {
            #[inline]
            fn hits(&self, other: &Shape<'_>) -> bool {
                by_kind!(other, |other| self.hits(other))
            }

            #[inline]
            fn contact(&self, other: &Shape<'_>) -> Option<Contact> {
                by_kind!(other, |other| self.contact(other))
            }
        }

        impl Collide<$Kind> for Shape<'_> {
            #[inline]
            fn hits(&self, other: &$Kind) -> bool {
                by_kind!(self, |shape| shape.hits(other))
            }

            #[inline]
            fn contact(&self, other: &$Kind) -> Option<Contact> {
                by_kind!(self, |shape| shape.contact(other))
            }
        }
    )*};
}

with_any_shape!(Point, Rect, Circle, Polygon<'_>);

impl Collide<Shape<'_>> for Shape<'_> {
    fn hits(&self, other: &Shape<'_>) -> bool {
        by_kind!(self, |shape| shape.hits(other))
    }

    fn contact(&self, other: &Shape<'_>) -> Option<Contact> {
        by_kind!(self, |shape| shape.contact(other))
    }
}
