use crate::Coordinate;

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
pub struct Rect<T = i16> {
    x: T,
    y: T,
    width: T,
    height: T,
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
