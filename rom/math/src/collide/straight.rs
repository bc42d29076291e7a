//! Boxes and polygons, by separating axes. Comparing bounding boxes first deals with both upright axes, so only a
//! polygon's slanted sides need any multiplying.

use super::Contact;
use crate::measured::Measured;
use crate::number::long::mulu;
use crate::shape::{Edges, Side};
use crate::{Direction, Fix32, Point, Polygon};

#[inline]
pub fn box_box(a: &Edges, b: &Edges) -> Option<Contact> {
    a.overlaps(b).then(|| way_out_of_box(a, b))
}

/// For boxes that overlap. Of equal ways, up wins, so that what lands on a corner stands on it.
#[inline]
pub fn way_out_of_box(a: &Edges, b: &Edges) -> Contact {
    let (mut normal, mut depth) = (Direction::UP, a.bottom.wrapping_sub(b.top));
    let mut consider = |way: Direction, distance: i16| {
        if distance < depth {
            (normal, depth) = (way, distance);
        }
    };
    consider(Direction::DOWN, b.bottom.wrapping_sub(a.top));
    consider(Direction::LEFT, a.right.wrapping_sub(b.left));
    consider(Direction::RIGHT, b.right.wrapping_sub(a.left));
    Contact { normal, depth: Fix32::from_pixel(depth) }
}

#[inline]
pub fn box_hits_polygon(a: &Edges, b: &Polygon) -> bool {
    a.overlaps(&b.edges) && (a.holds(&b.middle()) || reaches_past_slants(a, b))
}

/// Whether a box that overlaps a polygon's box hits the polygon.
#[inline(never)]
fn reaches_past_slants(a: &Edges, b: &Polygon) -> bool {
    // A side can only part them if the box's deepest corner is straight above or below it. At most two are so.
    let (a, turn) = (b.local_edges(a), b.local_turn());
    let before_left = a.left.wrapping_sub(1);
    b.all_local_sides(|side| {
        let x = (if side.run.y ^ turn < 0 { a.right } else { before_left }).wrapping_sub(side.start.x);
        x ^ x.wrapping_sub(side.run.x) >= 0 || side.run.y == 0 || side.holds(deepest_corner(&a, side))
    })
}

#[inline(never)]
pub fn box_polygon(a: &Edges, b: &Polygon) -> Option<Contact> {
    let mut best = box_box(a, &b.edges)?;
    b.all_sides(|side| is_upright(side) || improve(&mut best, side, [side.inside(deepest_corner(a, side))]))
        .then_some(best)
}

#[inline]
pub fn polygon_hits_polygon(a: &Polygon, b: &Polygon) -> bool {
    #[inline(never)]
    fn reaches_past_each_side(a: &Polygon, b: &Polygon) -> bool {
        // A corner that is inside one side is often inside the next, so each search starts where the last one ended.
        let (b, corners) = (a.local_polygon(b), a.local_corners());
        let mut rest = corners;
        b.all_sides(|side| {
            is_upright(side)
                || (0..corners.len() as u16).any(|_| {
                    let [corner, later @ ..] = rest else { return true };
                    let is_inside = side.holds(*corner);
                    if !is_inside {
                        rest = if later.is_empty() { corners } else { later };
                    }
                    is_inside
                })
        })
    }
    /// Unless they only graze, polygons mostly share the middle of what their boxes share, and that is quick to test.
    #[inline(never)]
    fn hits_closely(a: &Polygon, b: &Polygon) -> bool {
        let middle = Edges::at(a.edges.common(&b.edges).rect().center());
        reaches_past_slants(&middle, a) && reaches_past_slants(&middle, b)
            || reaches_past_each_side(a, b) && reaches_past_each_side(b, a)
    }
    a.edges.overlaps(&b.edges) && hits_closely(a, b)
}

#[inline(never)]
pub fn polygon_polygon(a: &Polygon, b: &Polygon) -> Option<Contact> {
    #[inline(never)]
    fn across_sides(a: &Polygon, b: &Polygon, mut best: Contact) -> Option<Contact> {
        b.all_sides(|side| is_upright(side) || improve(&mut best, side, a.corners_inside(side))).then_some(best)
    }
    let best = across_sides(a, b, box_box(&a.edges, &b.edges)?)?;
    across_sides(b, a, best.reversed()).map(Contact::reversed)
}

#[inline(always)]
fn is_upright(side: Side) -> bool {
    side.run.x == 0 || side.run.y == 0
}

#[inline(always)]
fn deepest_corner(edges: &Edges, side: Side) -> Point {
    let x = if side.inward.x > 0 { edges.right } else { edges.left };
    Point::new(x, if side.inward.y > 0 { edges.bottom } else { edges.top })
}

/// Takes the way out across a side if that is shorter than `best`, given how far inside the other shape's corners lie.
/// False if the side separates the shapes.
#[inline(always)]
fn improve(best: &mut Contact, side: Side, corners: impl IntoIterator<Item = i32>) -> bool {
    #[inline(never)]
    fn measure(best: &mut Contact, outward: Point, area: u32) {
        let outward = Measured::of(outward);
        let depth = outward.height(area);
        // A tie goes to the slope: the box's own side may not be a surface at all.
        if depth <= best.depth {
            *best = Contact { normal: outward.direction, depth };
        }
    }
    // Most sides lose at their first deep corner, even with their length overrated, and that needs no root.
    let (x, y) = (side.inward.x.unsigned_abs(), side.inward.y.unsigned_abs());
    let length_at_most = if x < y { y + x / 2 + 1 } else { x + y / 2 + 1 };
    let too_deep = mulu((best.depth.pixel() as u16).wrapping_add(1), length_at_most) as i32;
    let mut deepest = -1;
    for inside in corners {
        if inside >= too_deep {
            return true;
        }
        deepest = deepest.max(inside);
    }
    if deepest >= 0 {
        measure(best, -side.inward, deepest as u32);
    }
    deepest >= 0
}
