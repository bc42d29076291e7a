//! Two bodies whose boxes overlap: whether they hit, and what they do about it.

use super::{Body, Bounds, Response};
use crate::collide::{Thirds, away_if_small, from_box};
use crate::shape::Edges;
use crate::{Collide, Contact, Direction, Fix32, Point, Shape, Vec2};

/// What [`meet`] needs, behind one pointer.
pub(super) struct Step<'a, F> {
    pub bounds: &'a Option<Bounds>,
    pub response: Response,
    pub on_hit: F,
}

/// Kept out of line, so that the broad phase's loops have the registers to themselves. A small ball against a ball or a
/// box is settled here with no call, so a miss costs little.
#[inline(never)]
pub(super) fn meet<D, F>(step: &mut Step<F>, a: &mut Body<D>, b: &mut Body<D>)
where
    F: FnMut(&mut Body<D>, &mut Body<D>, Contact),
{
    let apart = a.pixel() - b.pixel();
    let (offset, reach) = match (&a.shape, &b.shape) {
        (Shape::Circle(a), Shape::Circle(b)) => (apart + a.center() - b.center(), a.radius().wrapping_add(b.radius())),
        (Shape::Circle(a), Shape::Rect(b)) => (from_box(a.center() + apart, &Edges::of(b)), a.radius()),
        (Shape::Rect(a), Shape::Circle(b)) => (-from_box(b.center() - apart, &Edges::of(a)), b.radius()),
        _ => (Point::ZERO, 0),
    };
    match (offset != Point::ZERO).then(|| away_if_small(offset, reach)).flatten() {
        Some(None) => {}
        Some(Some(Contact { normal, depth })) => hit(step, a, b, normal, depth),
        None => {
            core::hint::cold_path();
            meet_anyhow(step, a, b);
        }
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
    if let Some(Contact { normal, depth }) = any_contact(&a.shape, &b.shape, b.pixel() - a.pixel()) {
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
