//! A circle against each shape, by the shape's nearest point to its middle.

use super::{Contact, straight};
use crate::measured::Measured;
use crate::number::long::{muls, mulu};
use crate::shape::{Edges, Side, dot};
use crate::{Circle, Direction, Fix32, Point, Polygon};

#[inline]
pub fn circle_hits_circle(a: &Circle, b: &Circle) -> bool {
    reaches(a.center() - b.center(), a.radius().wrapping_add(b.radius()))
}

#[inline]
pub fn circle_circle(a: &Circle, b: &Circle) -> Option<Contact> {
    away(a.center() - b.center(), a.radius().wrapping_add(b.radius()))
}

#[inline]
pub fn circle_hits_box(a: &Circle, b: &Edges) -> bool {
    reaches(from_box(a.center(), b), a.radius())
}

#[inline]
pub fn circle_box(a: &Circle, b: &Edges) -> Option<Contact> {
    match from_box(a.center(), b) {
        Point::ZERO => Some(deepened(straight::way_out_of_box(&Edges::at(a.center()), b), a)),
        offset => away(offset, a.radius()),
    }
}

#[inline]
pub fn circle_hits_polygon(a: &Circle, b: &Polygon) -> bool {
    #[inline(never)]
    fn reaches_outline(a: &Circle, b: &Polygon) -> bool {
        nearest_within_reach(a, b).is_some()
    }
    let reaches_middle = || {
        let Edges { left, top, .. } = b.middle();
        // The true middle is under a pixel from that corner.
        a.radius() > 0 && reaches(a.center() - Point::new(left, top), a.radius() - 1)
    };
    Edges::of(&a.bounding_box()).overlaps(&b.edges) && (reaches_middle() || reaches_outline(a, b))
}

#[inline(never)]
pub fn circle_polygon(a: &Circle, b: &Polygon) -> Option<Contact> {
    if !Edges::of(&a.bounding_box()).overlaps(&b.edges) {
        return None;
    }
    match nearest_within_reach(a, b)? {
        Nearest::Inside => straight::box_polygon(&Edges::at(a.center()), b).map(|contact| deepened(contact, a)),
        Nearest::Corner { offset } => away(b.flip(offset), a.radius()),
        Nearest::Side { outward, area } => {
            let outward = Measured::of(b.flip(outward));
            let depth = Fix32::from_pixel(a.radius()) - outward.height(area);
            Some(Contact { normal: outward.direction, depth: depth.max(Fix32::ZERO) })
        }
    }
}

/// Whether `offset` is no longer than `reach`.
#[inline(always)]
fn reaches(offset: Point, reach: i16) -> bool {
    let (x, y, reach) = (offset.x.unsigned_abs(), offset.y.unsigned_abs(), reach as u16);
    // Only between a diamond within the circle and an octagon around it is any multiplying needed.
    let is_in_circle = |beyond: u16| beyond <= reach / 2 && mulu(x, x) + mulu(y, y) <= mulu(reach, reach);
    x <= reach && y <= reach && (x <= reach - y || is_in_circle(x - (reach - y)))
}

/// The contact of a circle whose middle lies at `offset` from a point.
#[inline(never)]
fn away(offset: Point, reach: i16) -> Option<Contact> {
    if offset == Point::ZERO {
        // Any way will do, so long as shapes with the same middle come apart.
        return Some(Contact { normal: Direction::UP, depth: Fix32::from_pixel(reach) });
    }
    reaches(offset, reach).then(|| {
        let measured = Measured::of(offset);
        Contact { normal: measured.direction, depth: Fix32::from_pixel(reach) - measured.length() }
    })
}

/// A reach under this fits a word as a [`Fix32`].
pub const SMALL_REACH: u16 = 64;

/// [`away`] for an offset other than (0, 0), if all is as small as it mostly is between sprites. It calls nothing.
#[inline(always)]
pub fn away_if_small(offset: Point, reach: i16) -> Option<Option<Contact>> {
    let (normal, length) = Measured::of_small(offset).filter(|_| (reach as u16) < SMALL_REACH)?;
    // A length that is over the reach is over it by several steps, so rounding it down turns no miss into a hit.
    let depth = ((reach as u16) << Fix32::FRACTION_BITS).checked_sub(length);
    Some(depth.map(|depth| Contact { normal, depth: Fix32::from_bits(depth.into()) }))
}

/// A circle's contact, from that of its middle.
#[inline(always)]
fn deepened(contact: Contact, circle: &Circle) -> Contact {
    Contact { depth: contact.depth + Fix32::from_pixel(circle.radius()), ..contact }
}

/// The way to a point from the nearest point of a box.
#[inline(always)]
fn from_box(point: Point, edges: &Edges) -> Point {
    point - Point::new(point.x.max(edges.left).min(edges.right), point.y.max(edges.top).min(edges.bottom))
}

/// The part of a polygon that is nearest to a circle's middle.
enum Nearest {
    Inside,
    Corner {
        offset: Point,
    },
    /// `area` is the distance times the side's length.
    Side {
        outward: Point,
        area: u32,
    },
}

/// Its vectors are in the polygon's local space.
#[inline(always)]
fn nearest_within_reach(circle: &Circle, polygon: &Polygon) -> Option<Nearest> {
    let (center, radius) = (polygon.local_point(circle.center()), circle.radius());
    // Without the box, a point in line with a polygon of no area would seem to be inside it.
    let mut is_inside = Edges::at(circle.center()).overlaps(&polygon.edges);
    let mut facing: Option<(Side, u32, u32)> = None;
    polygon.all_local_sides(|side| {
        let offset = center.wrapping_sub(side.start);
        if is_behind(offset.x, side.run.x, side.inward.x) || is_behind(offset.y, side.run.y, side.inward.y) {
            return true;
        }
        let height = dot(side.inward, offset);
        if height >= 0 {
            return true;
        }
        is_inside = false;
        let along = dot(side.run, offset);
        if along > 0 && along < dot(side.run, side.run) {
            facing = Some((side, height.unsigned_abs(), dot(side.run, side.run) as u32));
        }
        facing.is_none()
    });
    match facing {
        Some((side, area, square)) => square_is_within(area, muls(radius, radius) as u32, square)
            .then(|| Nearest::Side { outward: -side.inward, area }),
        None if is_inside => Some(Nearest::Inside),
        None => nearest_corner(polygon.local_corners(), center, radius).map(|offset| Nearest::Corner { offset }),
    }
}

/// Whether, along one axis, a place lies inward of both ends of a side. The side then does not face it.
#[inline(always)]
fn is_behind(from_start: i16, run: i16, inward: i16) -> bool {
    let from_end = from_start.wrapping_sub(run);
    if inward < 0 { from_start & from_end < 0 } else { inward > 0 && from_start > 0 && from_end > 0 }
}

/// The way to a circle's middle from the nearest corner that it reaches.
#[inline(never)]
fn nearest_corner(corners: &[Point], center: Point, radius: i16) -> Option<Point> {
    let is_near = |offset: i16| offset.wrapping_add(radius) as u16 <= radius.wrapping_mul(2) as u16;
    let (mut nearest, mut least) = (None, muls(radius, radius) + 1);
    for &corner in corners {
        let offset = center.wrapping_sub(corner);
        if is_near(offset.x) && is_near(offset.y) && dot(offset, offset) < least {
            (nearest, least) = (Some(offset), dot(offset, offset));
        }
    }
    nearest
}

/// Whether `root² <= a * b`.
#[inline(always)]
fn square_is_within(root: u32, a: u32, b: u32) -> bool {
    #[inline(never)]
    fn long(root: u32, a: u32, b: u32) -> bool {
        u64::from(root) * u64::from(root) <= u64::from(a) * u64::from(b)
    }
    if root | a | b <= 0xFFFF { mulu(root as u16, root as u16) <= mulu(a as u16, b as u16) } else { long(root, a, b) }
}
