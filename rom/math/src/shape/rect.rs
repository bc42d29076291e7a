use crate::{Coordinate, Point, Vec2};

/// An axis-aligned box. Its edges belong to it, so boxes that only touch overlap.
///
/// ```
/// use megadrive_math::Rect;
///
/// let collider = Rect::new(4, 4, 20, 26);
/// let wall = Rect::new(124, 0, 8, 224);
/// assert!(!collider.translated(99, 50).overlaps(&wall));
/// assert!(collider.translated(100, 50).overlaps(&wall));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias("Box", "AABB"))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Rect<T = i16> {
    /// The left edge.
    pub x: T,
    /// The top edge.
    pub y: T,
    /// The distance from the left edge to the right. It must not be negative.
    pub width: T,
    /// The distance from the top edge to the bottom. It must not be negative.
    pub height: T,
}

impl<T: Coordinate> Rect<T> {
    /// The box whose top-left corner is at (`x`, `y`). The size must not be negative.
    pub const fn new(x: T, y: T, width: T, height: T) -> Self {
        Self { x, y, width, height }
    }

    /// The left edge.
    pub const fn left(&self) -> T {
        self.x
    }

    /// The top edge.
    pub const fn top(&self) -> T {
        self.y
    }

    /// The right edge: the left one plus the width, or `T`'s largest value if that is less.
    pub fn right(&self) -> T {
        self.x.offset(self.width)
    }

    /// The bottom edge: the top one plus the height, or `T`'s largest value if that is less.
    pub fn bottom(&self) -> T {
        self.y.offset(self.height)
    }

    /// The distance from the left edge to the right.
    pub const fn width(&self) -> T {
        self.width
    }

    /// The distance from the top edge to the bottom.
    pub const fn height(&self) -> T {
        self.height
    }

    /// This box moved right by `dx` and down by `dy`, stopping at `T`'s limits.
    #[must_use]
    pub fn translated(&self, dx: T, dy: T) -> Self {
        Self { x: self.x.offset(dx), y: self.y.offset(dy), ..*self }
    }

    /// Whether the boxes share a point, if only on an edge or a corner.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.x <= other.right() && other.x <= self.right() && self.y <= other.bottom() && other.y <= self.bottom()
    }

    /// The box with these edges. `right` must not be less than `left`, nor `bottom` less than `top`.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Rect::from_edges(10, 20, 42, 28), Rect::new(10, 20, 32, 8));
    /// ```
    #[inline]
    pub fn from_edges(left: T, top: T, right: T, bottom: T) -> Self {
        Self::new(left, top, right.minus(left), bottom.minus(top))
    }

    /// The middle, rounded up and to the left.
    #[inline]
    pub fn center(&self) -> Vec2<T> {
        Vec2::new(self.x, self.y) + (Vec2::new(self.width, self.height) >> 1)
    }

    /// Whether a point lies inside or on an edge.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert!(Rect::new(0, 0, 320, 224).contains(Point::new(320, 0)));
    /// ```
    #[inline]
    pub fn contains(&self, point: Vec2<T>) -> bool {
        self.x <= point.x && point.x <= self.right() && self.y <= point.y && point.y <= self.bottom()
    }

    /// What the boxes have in common. It has no width or no height if they only touch.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// assert_eq!(Rect::new(0, 0, 8, 8).intersection(&Rect::new(6, 4, 8, 8)), Some(Rect::new(6, 4, 2, 4)));
    /// ```
    #[inline]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (left, right) = (self.x.max(other.x), self.right().min(other.right()));
        let (top, bottom) = (self.y.max(other.y), self.bottom().min(other.bottom()));
        (left <= right && top <= bottom).then(|| Self::from_edges(left, top, right, bottom))
    }

    /// The smallest box that holds both.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::from_edges(self.x.min(other.x), self.y.min(other.y), right, bottom)
    }

    /// The box itself, as every shape gives its box.
    #[inline]
    #[must_use]
    pub const fn bounding_box(&self) -> Self {
        *self
    }
}

impl Rect {
    /// [`Self::translated`] for a box that stays in the world, and so needs no check.
    #[inline]
    pub(crate) const fn moved(&self, by: Point) -> Self {
        Self { x: self.x.wrapping_add(by.x), y: self.y.wrapping_add(by.y), ..*self }
    }

    /// Mirrored about x = 0, y = 0 or both.
    #[inline]
    pub(crate) const fn flipped(&self, horizontally: bool, vertically: bool) -> Self {
        let Edges { left, top, right, bottom } = Edges::of(self);
        let x = if horizontally { right.wrapping_neg() } else { left };
        Self { x, y: if vertically { bottom.wrapping_neg() } else { top }, ..*self }
    }
}

/// A box within the world, in the form that is quickest to move and to compare. Its edges belong to it.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Edges {
    pub left: i16,
    pub top: i16,
    pub right: i16,
    pub bottom: i16,
}

impl Edges {
    pub const ZERO: Self = Self { left: 0, top: 0, right: 0, bottom: 0 };

    #[inline]
    pub const fn of(rect: &Rect) -> Self {
        let (right, bottom) = (rect.x.wrapping_add(rect.width), rect.y.wrapping_add(rect.height));
        Self { left: rect.x, top: rect.y, right, bottom }
    }

    #[inline]
    pub const fn at(point: Point) -> Self {
        Self { left: point.x, top: point.y, right: point.x, bottom: point.y }
    }

    #[inline]
    pub const fn rect(&self) -> Rect {
        Rect::new(self.left, self.top, self.right.wrapping_sub(self.left), self.bottom.wrapping_sub(self.top))
    }

    #[inline(always)]
    pub const fn moved(self, by: Point) -> Self {
        let (right, bottom) = (self.right.wrapping_add(by.x), self.bottom.wrapping_add(by.y));
        Self { left: self.left.wrapping_add(by.x), top: self.top.wrapping_add(by.y), right, bottom }
    }

    #[inline]
    pub const fn overlaps(&self, other: &Self) -> bool {
        self.left <= other.right && other.left <= self.right && self.top <= other.bottom && other.top <= self.bottom
    }

    #[inline]
    pub const fn holds(&self, other: &Self) -> bool {
        self.left <= other.left && other.right <= self.right && self.top <= other.top && other.bottom <= self.bottom
    }

    /// The intersection of boxes that overlap.
    #[inline]
    pub fn common(&self, other: &Self) -> Self {
        let (right, bottom) = (self.right.min(other.right), self.bottom.min(other.bottom));
        Self { left: self.left.max(other.left), top: self.top.max(other.top), right, bottom }
    }

    #[inline]
    pub const fn union(mut self, other: Self) -> Self {
        self.include(&other);
        self
    }

    /// Grows to hold another box.
    #[inline]
    pub const fn include(&mut self, other: &Self) {
        if other.left < self.left {
            self.left = other.left;
        }
        if other.top < self.top {
            self.top = other.top;
        }
        if other.right > self.right {
            self.right = other.right;
        }
        if other.bottom > self.bottom {
            self.bottom = other.bottom;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Fix16;

    #[test]
    fn overlap_means_a_shared_point() {
        let holds = |r: &Rect, x, y| (r.x..=r.x + r.width).contains(&x) && (r.y..=r.y + r.height).contains(&y);
        let still = Rect::new(126, -2, 3, 4);
        for (width, height) in [(0, 0), (1, 2), (6, 7)] {
            for (x, y) in (115..135).flat_map(|x| (-12..6).map(move |y| (x, y))) {
                let moving = Rect::new(x, y, width, height);
                let shared = (110..145).any(|x| (-15..15).any(|y| holds(&still, x, y) && holds(&moving, x, y)));
                assert_eq!((moving.overlaps(&still), still.overlaps(&moving)), (shared, shared), "{moving:?}");
            }
        }
    }

    #[test]
    fn a_box_at_the_limit_does_not_wrap() {
        let size = Fix16::from_int(20);
        let at = |x| Rect::new(Fix16::from_int(x), Fix16::ZERO, size, size);
        assert!(at(500).overlaps(&at(510)));
        assert!(!at(500).overlaps(&at(-510)));
    }
}
