//! Shapes from the colliders and map objects that the asset packer writes.

use crate::{Circle, Point, Polygon, Rect, Shape};

/// A collider, or the form of a map object, relative to the frame, tile or object that has it.
///
/// This is how the asset packer writes shapes, and games know it as `megadrive::formats::Shape`. [`Shape::pieces`]
/// turns it into convex shapes that can be tested.
///
/// ```
/// use megadrive_math::{PackedShape, Rect, Shape};
///
/// const PILL: PackedShape = PackedShape::Ellipse(Rect::new(0, 0, 16, 8));
/// assert_eq!(Shape::pieces(&PILL).count(), 3);
/// ```
pub type PackedShape = StoredShape<&'static [Point], &'static [&'static [Point]]>;

/// A [`PackedShape`] with its points stored in any way. The packer keeps them in `Vec`s.
///
/// ```
/// # use megadrive_math::{Point, StoredShape};
/// let ledge: StoredShape<Vec<Point>, Vec<Vec<Point>>> = StoredShape::Polyline(vec![Point::ZERO, Point::new(32, 0)]);
/// assert!(matches!(ledge, StoredShape::Polyline(points) if points.len() == 2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[repr(u8)]
pub enum StoredShape<Points, Pieces> {
    /// A single place.
    Point(Point),
    /// An upright box. A rotated one is packed as a polygon.
    Box(Rect),
    /// A circle.
    Circle {
        /// The middle.
        center: Point,
        /// In pixels.
        radius: i16,
    },
    /// The ellipse that fills this box.
    Ellipse(Rect),
    /// A closed polygon.
    Polygon {
        /// The corners as drawn.
        outline: Points,
        /// The same area cut into convex polygons, each clockwise on the screen.
        convex: Pieces,
    },
    /// An open chain of lines.
    Polyline(Points),
}

impl<'a> Polygon<'a> {
    /// One of the convex, clockwise pieces into which the packer cuts a polygon.
    ///
    /// # Panics
    /// If there are no corners.
    #[inline]
    #[track_caller]
    pub const fn packed(corners: &'a [Point]) -> Self {
        Self::clockwise(corners)
    }
}

impl Shape<'static> {
    /// The shapes that make up a sprite's collider or a map's object. Most have one. A concave polygon gives its convex
    /// pieces, a chain its lines, and an ellipse the two circles and the box of the capsule that has its width and
    /// height.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// const WALL: PackedShape = PackedShape::Polyline(&[Point::new(0, 0), Point::new(32, 0), Point::new(32, 32)]);
    /// assert!(Shape::pieces(&WALL).any(|piece| piece.hits(&Point::new(32, 10))));
    /// ```
    pub fn pieces(shape: &PackedShape) -> impl Iterator<Item = Self> + Clone + use<> {
        let shape = *shape;
        (0..).map_while(move |index| Self::piece(&shape, index))
    }

    /// One of [`Self::pieces`], also in a `const`.
    pub const fn piece(shape: &PackedShape, index: usize) -> Option<Self> {
        Some(match (*shape, index) {
            (PackedShape::Point(point), 0) => Self::Point(point),
            (PackedShape::Box(rect), 0) => Self::Rect(rect),
            (PackedShape::Circle { center, radius }, 0) => Self::Circle(Circle::new(center, radius)),
            (PackedShape::Ellipse(rect), 0..3) => capsule(rect, index),
            (PackedShape::Polygon { convex, .. }, _) if index < convex.len() => {
                Self::Polygon(Polygon::packed(convex[index]))
            }
            (PackedShape::Polyline(points @ [_]), 0) => Self::Polygon(Polygon::packed(points)),
            (PackedShape::Polyline(points), _) if index < points.len().saturating_sub(1) => {
                Self::Polygon(Polygon::packed(points.split_at(index).1.split_at(2).0))
            }
            _ => return None,
        })
    }
}

const fn capsule(Rect { x, y, width, height }: Rect, index: usize) -> Shape<'static> {
    let radius = if width < height { width } else { height } / 2;
    let (dx, dy) = (width - 2 * radius, height - 2 * radius);
    let end = Circle::new(Point::new(x, y).moved(radius, radius), radius);
    match index {
        0 => Shape::Circle(end),
        1 => Shape::Circle(end.translated(dx, dy)),
        _ if width < height => Shape::Rect(Rect::new(x, end.center().y, width, dy)),
        _ => Shape::Rect(Rect::new(end.center().x, y, dx, height)),
    }
}
