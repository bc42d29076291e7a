//! Two bodies whose boxes overlap: whether they hit, and what they do about it.

use super::body::NOT_ROUNDED;
use super::{Body, Bounds, Response};
use crate::collide::{SMALL_REACH, Thirds, away_if_small, box_box};
use crate::shape::Edges;
use crate::{Collide, Contact, Direction, Fix32, Point, Shape, Vec2};

/// What [`meet`] needs, behind one pointer.
pub(super) struct Step<'a, F> {
    pub bounds: &'a Option<Bounds>,
    pub response: Response,
    pub on_hit: F,
}

/// Small balls and boxes are all boxes with round corners, which are settled here with no call, so a miss costs little.
#[inline(always)]
pub(super) fn meet<D, F>(step: &mut Step<F>, a: &mut Body<D>, b: &mut Body<D>)
where
    F: FnMut(&mut Body<D>, &mut Body<D>, Contact),
{
    const { assert!(NOT_ROUNDED >= SMALL_REACH) };
    let (apart, own, other, reach) =
        (a.pixel().wrapping_sub(b.pixel()), &a.core, &b.core, (a.rounding + b.rounding) as i16);
    let x = gap(apart.x, [&own.left, &own.right], [&other.left, &other.right]);
    let y = gap(apart.y, [&own.top, &own.bottom], [&other.top, &other.bottom]);
    match if x | y != 0 { away_if_small(Point::new(x, y), reach) } else { None } {
        Some(None) => {}
        Some(Some(Contact { normal, depth })) => hit(step, a, b, normal, depth),
        None => {
            core::hint::cold_path();
            meet_anyhow(step, a, b);
        }
    }
}

/// Along one axis, the way from one span to another whose origin is so far on. It reads only the ends that it needs.
#[inline(always)]
fn gap(apart: i16, [start, end]: [&i16; 2], [other_start, other_end]: [&i16; 2]) -> i16 {
    match apart.wrapping_add(*start).wrapping_sub(*other_end) {
        after @ 0.. => after,
        _ => apart.wrapping_add(*end).wrapping_sub(*other_start).min(0),
    }
}

#[inline(never)]
fn meet_anyhow<D, F>(step: &mut Step<F>, a: &mut Body<D>, b: &mut Body<D>)
where
    F: FnMut(&mut Body<D>, &mut Body<D>, Contact),
{
    #[inline(never)]
    fn any_contact(a: &Shape<'_>, b: &Shape<'_>, Point { x, y }: Point) -> Option<Contact> {
        a.contact(&b.translated(x, y))
    }
    let contact = if matches!((&a.shape, &b.shape), (Shape::Rect(_), Shape::Rect(_))) {
        box_box(&Edges::of(&a.bounding_box()), &Edges::of(&b.bounding_box()))
    } else {
        any_contact(&a.shape, &b.shape, b.pixel() - a.pixel())
    };
    if let Some(Contact { normal, depth }) = contact {
        hit(step, a, b, normal, depth);
    }
}

/// The contact comes in parts, which are passed in registers.
#[inline(never)]
fn hit<D, F>(step: &mut Step<F>, a: &mut Body<D>, b: &mut Body<D>, normal: Direction, depth: Fix32)
where
    F: FnMut(&mut Body<D>, &mut Body<D>, Contact),
{
    match step.response {
        Response::Pass | Response::PushOut => {}
        Response::Slide => {
            slide(&mut a.velocity, normal);
            slide(&mut b.velocity, -normal);
        }
        Response::Reflect => {
            bounce(&mut a.velocity, normal);
            bounce(&mut b.velocity, -normal);
        }
        Response::Regions => bounce_by_regions(a, b),
    }
    if step.response != Response::Pass && depth >= Fix32::ONE {
        part(a, b, normal, depth, step.bounds);
    }
    (step.on_hit)(a, b, Contact { normal, depth });
}

#[inline(never)]
fn slide(velocity: &mut Vec2<Fix32>, normal: Direction) {
    *velocity = normal.flatten(*velocity);
}

#[inline(never)]
fn bounce(velocity: &mut Vec2<Fix32>, normal: Direction) {
    *velocity = normal.reflect(*velocity, true);
}

#[inline(never)]
fn part<D>(a: &mut Body<D>, b: &mut Body<D>, normal: Direction, depth: Fix32, bounds: &Option<Bounds>) {
    let half = normal.scaled(depth >> 1);
    if a.move_by(half).is_none() {
        a.confine(bounds);
    }
    if b.move_by(-half).is_none() {
        b.confine(bounds);
    }
}

#[inline(never)]
fn bounce_by_regions<D>(a: &mut Body<D>, b: &mut Body<D>) {
    let (first, second) = (Edges::of(&a.bounding_box()), Edges::of(&b.bounding_box()));
    let overlap = first.common(&second);
    bounce_by_region(&mut a.velocity, Thirds::of(&first, &overlap));
    bounce_by_region(&mut b.velocity, Thirds::of(&second, &overlap));
}

#[inline(always)]
fn bounce_by_region(velocity: &mut Vec2<Fix32>, thirds: Thirds) {
    if thirds.is_ahead(*velocity) {
        *velocity = thirds.bounce(*velocity);
    }
}
