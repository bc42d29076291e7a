use core::fmt;

use super::{Edges, dot};
use crate::number::long::muls;
use crate::{Point, Rect};

/// A convex polygon, which borrows its corners. Moving or flipping it does not copy them.
///
/// ```
/// use megadrive_math::{Collide, Point, Polygon};
///
/// const RAMP: Polygon = Polygon::new(&[Point::new(0, 32), Point::new(64, 0), Point::new(64, 32)]);
/// assert!(RAMP.translated(100, 0).hits(&Point::new(132, 16)));
/// assert!(!RAMP.translated(100, 0).hits(&Point::new(132, 15)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Polygon<'a> {
    /// Never empty. They are flipped, and then moved to `origin`.
    corners: &'a [Point],
    origin: Point,
    pub(crate) edges: Edges,
    flags: u8,
}

const FLIP_X: u8 = 1;
const FLIP_Y: u8 = 2;
/// Just one of those two is set, which reverses the way round.
const MIRRORED: u8 = 4;
/// As seen on the screen, before flipping.
const ANTICLOCKWISE: u8 = 8;

/// The corners given to [`Polygon::try_new`] are none, or their outline has a dent or crosses itself.
///
/// ```
/// # use megadrive_math::*;
/// let dented = [Point::new(0, 0), Point::new(9, 0), Point::new(2, 2), Point::new(0, 9)];
/// let error: NotConvex = Polygon::try_new(&dented).unwrap_err();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotConvex;

impl fmt::Display for NotConvex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the corners do not make a convex polygon")
    }
}

impl core::error::Error for NotConvex {}

/// One side of a polygon.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    pub start: Point,
    /// From its start to its end.
    pub run: Point,
    /// At right angles to it, and as long.
    pub inward: Point,
}

impl Side {
    /// How far inside a point lies, times the side's length.
    #[inline(always)]
    pub fn inside(&self, point: Point) -> i32 {
        dot(self.inward, point.wrapping_sub(self.start))
    }

    /// Whether a point is on the inner hand of a slanted side, or on its line. The signs alone often tell.
    #[inline(always)]
    pub fn holds(&self, point: Point) -> bool {
        let offset = point.wrapping_sub(self.start);
        match (offset.x ^ self.inward.x >= 0, offset.y ^ self.inward.y >= 0) {
            (true, true) => true,
            (false, false) => offset == Point::ZERO,
            _ => dot(self.inward, offset) >= 0,
        }
    }
}

/// Negates where the mask is all ones. Unlike a test, it keeps loops straight.
#[inline(always)]
const fn negate(number: i16, mask: i16) -> i16 {
    (number ^ mask).wrapping_sub(mask)
}

impl<'a> Polygon<'a> {
    /// The polygon with these corners, in order, either way round. Two corners make a line.
    ///
    /// # Panics
    /// Where [`Self::try_new`] fails. In a `const`, that fails the build.
    #[track_caller]
    pub const fn new(corners: &'a [Point]) -> Self {
        match Self::try_new(corners) {
            Ok(polygon) => polygon,
            Err(NotConvex) => panic!("the corners do not make a convex polygon"),
        }
    }

    /// [`Self::new`] for corners that may not be convex.
    ///
    /// # Errors
    /// If there are no corners, or their outline has a dent or crosses itself.
    pub const fn try_new(corners: &'a [Point]) -> Result<Self, NotConvex> {
        if corners.is_empty() {
            return Err(NotConvex);
        }
        // Convex means that no two corners lie on opposite hands of any sides.
        let (mut clockwise, mut anticlockwise) = (false, false);
        let (mut start, mut side) = (corners[corners.len() - 1], 0);
        while side < corners.len() {
            let back = start.flipped(true, true);
            let (run, mut corner) = (corners[side].moved(back.x, back.y), 0);
            while corner < corners.len() {
                let way = corners[corner].moved(back.x, back.y);
                let (ahead, behind) = (muls(run.x, way.y), muls(run.y, way.x));
                clockwise |= ahead > behind;
                anticlockwise |= ahead < behind;
                corner += 1;
            }
            (start, side) = (corners[side], side + 1);
        }
        if clockwise && anticlockwise {
            return Err(NotConvex);
        }
        Ok(Self { flags: if anticlockwise { ANTICLOCKWISE } else { 0 }, ..Self::clockwise(corners) })
    }

    /// Trusts that the corners are convex and clockwise.
    #[track_caller]
    pub(super) const fn clockwise(corners: &'a [Point]) -> Self {
        let [first, rest @ ..] = corners else { panic!("a polygon needs corners") };
        let (mut edges, mut rest) = (Edges::at(*first), rest);
        while let [corner, later @ ..] = rest {
            edges.include(&Edges::at(*corner));
            rest = later;
        }
        Self { corners, origin: Point::ZERO, edges, flags: 0 }
    }

    /// Its corners where they now lie, in the order in which they were given.
    ///
    /// ```
    /// # use megadrive_math::*;
    /// let corners = [Point::new(0, 0), Point::new(16, 0), Point::new(0, 16)];
    /// assert_eq!(Polygon::new(&corners).translated(100, 50).corners().next(), Some(Point::new(100, 50)));
    /// ```
    #[inline]
    pub fn corners(&self) -> impl ExactSizeIterator<Item = Point> + Clone + use<'a> {
        let polygon = *self;
        self.corners.iter().map(move |&corner| polygon.place(corner))
    }

    /// Moved right by `dx` and down by `dy`.
    #[inline]
    #[must_use]
    pub const fn translated(&self, dx: i16, dy: i16) -> Self {
        let edges = Edges::of(&self.edges.rect().moved(Point::new(dx, dy)));
        Self { origin: self.origin.moved(dx, dy), edges, ..*self }
    }

    /// The smallest box that holds it.
    #[inline]
    pub const fn bounding_box(&self) -> Rect {
        self.edges.rect()
    }

    #[inline]
    pub(super) const fn flipped(&self, horizontally: bool, vertically: bool) -> Self {
        let x = if horizontally { FLIP_X | MIRRORED } else { 0 };
        let y = if vertically { FLIP_Y | MIRRORED } else { 0 };
        Self {
            corners: self.corners,
            origin: self.origin.flipped(horizontally, vertically),
            edges: Edges::of(&self.edges.rect().flipped(horizontally, vertically)),
            flags: self.flags ^ x ^ y,
        }
    }

    #[inline(always)]
    fn mask(&self, flag: u8) -> i16 {
        if self.flags & flag == 0 { 0 } else { -1 }
    }

    #[inline(always)]
    pub(crate) fn flip(&self, point: Point) -> Point {
        Point::new(negate(point.x, self.mask(FLIP_X)), negate(point.y, self.mask(FLIP_Y)))
    }

    #[inline(always)]
    fn place(&self, corner: Point) -> Point {
        let (x, y) = (self.mask(FLIP_X), self.mask(FLIP_Y));
        Point::new(corner.x ^ x, corner.y ^ y).wrapping_add(self.origin.wrapping_sub(Point::new(x, y)))
    }

    /// The whole pixels around the middle of its box. A convex shape always holds that point, so a shape that covers it
    /// needs no further test.
    #[inline(always)]
    pub(crate) fn middle(&self) -> Edges {
        let Edges { left, top, right, bottom } = self.edges;
        let (x, y) = (right.wrapping_sub(left) >> 1, bottom.wrapping_sub(top) >> 1);
        Edges { left: left + x, top: top + y, right: right - x, bottom: bottom - y }
    }

    /// Its corners as they were given, before any move or flip. Tests are quickest in this local space, since only the
    /// other shape has to be brought there.
    #[inline(always)]
    pub(crate) fn local_corners(&self) -> &'a [Point] {
        self.corners
    }

    /// Another shape's place, box or outline, in this polygon's local space.
    #[inline(always)]
    pub(crate) fn local_point(&self, point: Point) -> Point {
        let point = point.wrapping_sub(self.origin);
        point.flipped(self.flags & FLIP_X != 0, self.flags & FLIP_Y != 0)
    }

    #[inline(always)]
    pub(crate) fn local_edges(&self, edges: &Edges) -> Edges {
        let Edges { left, top, right, bottom } = edges.moved(Point::ZERO.wrapping_sub(self.origin));
        let flip = |low: i16, high: i16, flag: u8| match self.flags & flag {
            0 => (low, high),
            _ => (high.wrapping_neg(), low.wrapping_neg()),
        };
        let ((left, right), (top, bottom)) = (flip(left, right, FLIP_X), flip(top, bottom, FLIP_Y));
        Edges { left, top, right, bottom }
    }

    #[inline(always)]
    pub(crate) fn local_polygon<'b>(&self, other: &Polygon<'b>) -> Polygon<'b> {
        let flags = other.flags ^ self.flags & (FLIP_X | FLIP_Y | MIRRORED);
        Polygon { origin: self.local_point(other.origin), flags, ..*other }
    }

    /// All ones if its corners were given anticlockwise, and otherwise 0.
    #[inline(always)]
    pub(crate) fn local_turn(&self) -> i16 {
        self.mask(ANTICLOCKWISE)
    }

    /// Whether `test` holds for every side, stopping at the first for which it does not.
    #[inline(always)]
    pub(crate) fn all_sides(&self, test: impl FnMut(Side) -> bool) -> bool {
        self.walk(self.local_turn() ^ self.mask(MIRRORED), |corner| self.place(corner), test)
    }

    /// The same in its local space.
    #[inline(always)]
    pub(crate) fn all_local_sides(&self, test: impl FnMut(Side) -> bool) -> bool {
        self.walk(self.local_turn(), |corner| corner, test)
    }

    #[inline(always)]
    fn walk(&self, turn: i16, place: impl Fn(Point) -> Point, mut test: impl FnMut(Side) -> bool) -> bool {
        let Some(&last) = self.corners.last() else { return true };
        let mut end = place(last);
        for &corner in self.corners {
            let start = core::mem::replace(&mut end, place(corner));
            let run = end.wrapping_sub(start);
            if !test(Side { start, run, inward: Point::new(negate(run.y, !turn), negate(run.x, turn)) }) {
                return false;
            }
        }
        true
    }

    /// [`Side::inside`] for each corner. The side is moved and flipped once, in place of every corner.
    #[inline(always)]
    pub(crate) fn corners_inside(&self, side: Side) -> impl Iterator<Item = i32> {
        let side = Side { start: self.local_point(side.start), inward: self.flip(side.inward), ..side };
        self.corners.iter().map(move |&corner| side.inside(corner))
    }
}
