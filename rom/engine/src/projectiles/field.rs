//! The part of the world that a pool covers, and how its targets lie in that.

use megadrive_math::__private::Edges;
use megadrive_math::{Point, Rect};

use super::Spot;
use super::index::Index;

/// How far outside the view a projectile lives on.
const MARGIN: i16 = 32;
/// With these limits no speed takes a place so far that it wraps back into the view.
const LARGEST_VIEW: i16 = 416;
pub(super) const LONGEST_SCROLL: u16 = 32;

/// What a pool works out only when its view or its speeds change.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Field {
    pub index: Index,
    pub hit_box: Edges,
    /// Holds the bits of every velocity since the pool was last empty, and zero.
    speeds: Edges,
    /// From a target's edges in the world to those of the places at which a projectile may have touched it in a tick.
    pub margins: Edges,
    /// Where in the world the places count from: a margin above and left of the last step's view.
    pub corner: Point,
    /// The size of that view, as the game gave it.
    view: Point,
    /// The size with the margins, in pixels and as a place.
    pub size: Point,
    pub end: Spot,
}

impl Field {
    pub const fn new(hit_box: Rect) -> Self {
        let (hit_box, size) = (Edges::of(&hit_box), Point::new(2 * MARGIN, 2 * MARGIN));
        Self {
            index: Index::EMPTY,
            hit_box,
            speeds: Edges::ZERO,
            margins: margins(&hit_box, &Edges::ZERO),
            corner: Point::ZERO,
            view: Point::ZERO,
            size,
            end: Spot::at(size),
        }
    }

    /// Allows for one more velocity, in 64ths of a pixel.
    #[inline(always)]
    pub fn allow_for(&mut self, velocity: Point) {
        if !self.speeds.holds(&Edges::at(velocity)) {
            self.set_speeds(self.speeds.union(Edges::at(velocity)));
        }
    }

    /// For a pool that is empty.
    #[inline(always)]
    pub fn forget_speeds(&mut self) {
        self.set_speeds(Edges::ZERO);
    }

    #[inline(never)]
    fn set_speeds(&mut self, speeds: Edges) {
        self.speeds = speeds;
        self.margins = margins(&self.hit_box, &speeds).moved(Point::ZERO.wrapping_sub(self.corner));
    }

    /// Covers a view, and returns how far that moves the world's pixels within it.
    #[inline(always)]
    pub fn follow(&mut self, view: Rect) -> Point {
        if Point::new(view.width(), view.height()) != self.view {
            self.resize(Point::new(view.width(), view.height()));
        }
        let corner = Point::new(view.left(), view.top()).wrapping_sub(Point::new(MARGIN, MARGIN));
        let by = self.corner.wrapping_sub(corner);
        if by != Point::ZERO {
            (self.corner, self.margins) = (corner, self.margins.moved(by));
        }
        by
    }

    #[cold]
    #[inline(never)]
    fn resize(&mut self, view: Point) {
        self.index.forget_from(0, self.size);
        let side = |side: i16| side.clamp(0, LARGEST_VIEW) + 2 * MARGIN;
        (self.view, self.size) = (view, Point::new(side(view.x), side(view.y)));
        self.end = Spot::at(self.size);
    }
}

#[inline(always)]
const fn margins(hit_box: &Edges, speeds: &Edges) -> Edges {
    Edges {
        left: (speeds.left >> 6).wrapping_sub(hit_box.right),
        top: (speeds.top >> 6).wrapping_sub(hit_box.bottom),
        right: ((speeds.right >> 6) + 1).wrapping_sub(hit_box.left),
        bottom: ((speeds.bottom >> 6) + 1).wrapping_sub(hit_box.top),
    }
}
