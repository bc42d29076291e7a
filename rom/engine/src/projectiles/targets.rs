//! The few boxes that a pool of projectiles is tested against.

use megadrive_math::__private::Edges;
use megadrive_math::{Point, Rect};

use super::field::{Field, LONGEST_SCROLL};
use super::spot::{Spot, pack, unpack};

pub(super) struct Targets<'a> {
    pub boxes: &'a [Rect],
    pub on_hit: &'a mut dyn FnMut(usize, Point),
}

impl Targets<'_> {
    /// Reports the first target on a projectile's last move, of those whose bits are in `near`, and says whether there
    /// was one.
    #[inline(never)]
    pub fn hit(&mut self, field: &Field, place: Spot, velocity: u32, near: u16) -> bool {
        // A scroll may have taken the start a little way out of the view, where places would wrap.
        const SLACK: i16 = LONGEST_SCROLL as i16;
        let start = place.0.wrapping_sub(velocity).wrapping_add(pack(SLACK << 6, SLACK << 6));
        let from = Spot(start).pixel().wrapping_add(field.corner).wrapping_sub(Point::new(SLACK, SLACK));
        let moved = |fraction: u32, speed: i16| (speed >> 6) + (((speed & 63) + (fraction as i16 & 63)) >> 6);
        let way = Point::new(moved(start, unpack(velocity).x), moved(start >> 16, unpack(velocity).y));

        let (mut earliest, mut first, mut bits) = (u16::MAX, None, Bits(near));
        for target in self.boxes {
            if bits.next()
                && let Some((time, at)) = entry(target, &field.hit_box, from, way).filter(|&(time, _)| time < earliest)
            {
                (earliest, first) = (time, Some((target, at)));
            }
        }
        let Some((target, at)) = first else { return false };
        // SAFETY: it is one of them.
        (self.on_hit)(unsafe { core::ptr::from_ref(target).offset_from_unsigned(self.boxes.as_ptr()) }, at);
        true
    }
}

/// A bit for each target, of which the last also stands for all that follow.
struct Bits(u16);

impl Bits {
    #[inline(always)]
    fn next(&mut self) -> bool {
        let is_set = self.0 & 1 != 0;
        self.0 = (self.0 as i16 >> 1) as u16;
        is_set
    }
}

/// After how many pixels of a way a hit box first touches a target, and where that is.
#[inline(always)]
fn entry(target: &Rect, hit_box: &Edges, from: Point, way: Point) -> Option<(u16, Point)> {
    // The first and the last offset from the start at which they touch along one axis, if the way gets there.
    let span = |start: i16, size: i16, low: i16, high: i16, way: i16| {
        let (first, last) = (start.wrapping_sub(high), start.wrapping_add(size).wrapping_sub(low));
        (first <= way.max(0) && last >= way.min(0)).then_some((first, last))
    };
    let (left, right) = span(target.x.wrapping_sub(from.x), target.width, hit_box.left, hit_box.right, way.x)?;
    let (top, bottom) = span(target.y.wrapping_sub(from.y), target.height, hit_box.top, hit_box.bottom, way.y)?;
    let length = way.x.unsigned_abs().max(way.y.unsigned_abs());
    // It moves at most a pixel each way at a time, so it cannot be there any sooner than this.
    let soonest = left.max(top).max(-right.min(bottom).min(0)) as u16;
    (soonest..length + 1).find_map(|time| {
        let (x, y) = (along(way.x, time, length), along(way.y, time, length));
        ((left..=right).contains(&x) && (top..=bottom).contains(&y))
            .then(|| (time, from.wrapping_add(Point::new(x, y))))
    })
}

/// How much of one part of a way has been gone after `time` of its `length` pixels, to the nearest pixel.
#[inline(never)]
fn along(part: i16, time: u16, length: u16) -> i16 {
    let gone = match part.unsigned_abs() {
        0 => 0,
        size if size == length => time,
        size => ((u32::from(size) * u32::from(time) + u32::from(length / 2)) / u32::from(length)) as u16,
    };
    if part < 0 { -(gone as i16) } else { gone as i16 }
}
