//! The few boxes that a pool of projectiles is tested against.

use megadrive_math::__private::Edges;
use megadrive_math::{Point, Rect};

use super::{LONGEST_SCROLL, Projectile, pack, pixel_of, unpack};

/// With the tables first, the loop over all projectiles reaches both from one register.
#[repr(C)]
pub(super) struct Targets<'a> {
    /// For each of 32 columns and then 32 rows of 16 pixels, a bit for each target that is near. Every eighth shares a bit.
    cells: [u8; 64],
    /// The places in whose rows some target is near: from the first, and up to the second. Both are in the view.
    pub band: [u32; 2],
    /// From a target's edges in the world to those of the places at which a projectile may have touched it in this tick.
    margins: Edges,
    boxes: &'a [Rect],
    hit_box: Edges,
    corner: Point,
    on_hit: &'a mut dyn FnMut(usize, Point),
}

impl<'a> Targets<'a> {
    #[inline(always)]
    pub fn new(boxes: &'a [Rect], hit_box: Edges, corner: Point, on_hit: &'a mut dyn FnMut(usize, Point)) -> Self {
        Self { cells: [0; 64], band: [0; 2], margins: Edges::ZERO, boxes, hit_box, corner, on_hit }
    }

    /// The places, from the pool's corner, at which a projectile touches a target.
    #[inline(always)]
    fn zone(&self, target: &Rect) -> Edges {
        let (target, own) = (Edges::of(target).moved(Point::ZERO.wrapping_sub(self.corner)), &self.hit_box);
        Edges {
            left: target.left.wrapping_sub(own.right),
            top: target.top.wrapping_sub(own.bottom),
            right: target.right.wrapping_sub(own.left),
            bottom: target.bottom.wrapping_sub(own.top),
        }
    }

    /// Fills in the columns, the rows and the band. No velocity, in 64ths of a pixel, lies outside `velocities`.
    #[inline(never)]
    pub fn index(&mut self, velocities: &Edges, height: i16) {
        // A projectile that has touched a target in this tick is at most so far past each of its edges.
        let Edges { left, top, right, bottom } = *velocities;
        let past = Edges { left: left >> 6, top: top >> 6, right: (right >> 6) + 1, bottom: (bottom >> 6) + 1 };
        let (own, corner) = (&self.hit_box, Point::ZERO.wrapping_sub(self.corner));
        self.margins = Edges {
            left: past.left.wrapping_sub(own.right),
            top: past.top.wrapping_sub(own.bottom),
            right: past.right.wrapping_sub(own.left),
            bottom: past.bottom.wrapping_sub(own.top),
        }
        .moved(corner);
        let margins = self.margins;
        let [columns, rows] = self.cells.as_chunks_mut().0 else { return };
        mark(columns, self.boxes, margins.left, margins.right, |target| (target.x, target.width));
        let (first_row, last_row) =
            mark(rows, self.boxes, margins.top, margins.bottom, |target| (target.y, target.height));
        let start = |row: i16| pack(0, row.min(height) << 6);
        self.band = [start(first_row), start(last_row + 1)];
    }

    /// Whether a place in the view is near any target.
    #[inline(always)]
    pub fn may_hit(&self, place: u32) -> bool {
        let column = self.column(place);
        column != 0 && column & self.row(place) != 0
    }

    #[inline(always)]
    fn column(&self, place: u32) -> u8 {
        self.cells[usize::from(place as u16 >> 10) % 32]
    }

    #[inline(always)]
    fn row(&self, place: u32) -> u8 {
        self.cells[32 + usize::from((place >> 16) as u16 >> 10) % 32]
    }

    /// The first target from an index on whose bit is in `near`, and which a place is within one move of. Out of the
    /// view places wrap, so this goes round too.
    #[inline(never)]
    fn next_near(&self, place: u32, near: u8, first: u16) -> Option<u16> {
        // One more pixel allows for what x borrows from y.
        let (at, margins, mut near) = (pixel_of(place), &self.margins, near.rotate_right(first.into()));
        let reaches = |at: i16, start: i16, size: i16, before: i16, after: i16| {
            let from_first = at.wrapping_sub(before).wrapping_add(1).wrapping_sub(start) & 0x3FF;
            from_first.wrapping_sub(after.wrapping_sub(before).wrapping_add(1)) <= size
        };
        let skipped = self.boxes.get(first.into()..)?.iter().position(|target| {
            near = near.rotate_right(1);
            near & 0x80 != 0
                && reaches(at.x, target.left(), target.width(), margins.left, margins.right)
                && reaches(at.y, target.top(), target.height(), margins.top, margins.bottom)
        })?;
        Some(first + skipped as u16)
    }

    /// Reports the first target on a projectile's last move. Says whether there was one, or it has left the view.
    #[inline(always)]
    pub fn ends(&mut self, projectile: &Projectile, is_in_view: bool) -> bool {
        let near = if is_in_view { self.column(projectile.place) & self.row(projectile.place) } else { u8::MAX };
        self.next_near(projectile.place, near, 0).is_some_and(|first| self.hit_exactly(projectile, near, first))
            || !is_in_view
    }

    /// Tests a target that is near, and those after it whose bits are in `near`.
    #[inline(never)]
    fn hit_exactly(&mut self, projectile: &Projectile, near: u8, mut index: u16) -> bool {
        // A scroll may have taken the start a little way out of the view, where places would wrap.
        const SLACK: i16 = LONGEST_SCROLL as i16;
        let start = projectile.place.wrapping_sub(projectile.velocity).wrapping_add(pack(SLACK << 6, SLACK << 6));
        let (from, velocity) = (pixel_of(start) - Point::new(SLACK, SLACK), unpack(projectile.velocity));
        let moved = |fraction: u32, speed: i16| (speed >> 6) + (((speed & 63) + (fraction as i16 & 63)) >> 6);
        let way = Point::new(moved(start, velocity.x), moved(start >> 16, velocity.y));

        let (mut earliest, mut first) = (u16::MAX, (0, Point::ZERO));
        loop {
            if let Some((time, at)) = self.entry(index, from, way).filter(|&(time, _)| time < earliest) {
                (earliest, first) = (time, (index, at));
            }
            // Mostly no other target is near.
            let has_more =
                usize::from(index) + 1 < self.boxes.len() && (near & near.wrapping_sub(1) != 0 || self.boxes.len() > 8);
            let Some(next) = has_more.then(|| self.next_near(projectile.place, near, index + 1)).flatten() else {
                break;
            };
            index = next;
        }
        earliest != u16::MAX && {
            (self.on_hit)(first.0.into(), first.1.wrapping_add(self.corner));
            true
        }
    }

    /// How many pixels along a way it first touches a target, and where that is.
    #[inline(never)]
    fn entry(&self, index: u16, from: Point, way: Point) -> Option<(u16, Point)> {
        let zone = self.zone(self.boxes.get(usize::from(index))?);
        let length = way.x.unsigned_abs().max(way.y.unsigned_abs());
        // It moves at most a pixel each way at a time, so it cannot be there any sooner than this.
        let gap = |at: i16, low: i16, high: i16| if at < low { low.wrapping_sub(at) } else if at > high { at.wrapping_sub(high) } else { 0 } as u16;
        let soonest = gap(from.x, zone.left, zone.right).max(gap(from.y, zone.top, zone.bottom));
        if soonest > length || !zone.overlaps(&Edges::at(from).union(Edges::at(from + way))) {
            return None;
        }
        (soonest..length + 1).find_map(|time| {
            let at = from + Point::new(along(way.x, time, length), along(way.y, time, length));
            Edges::at(at).overlaps(&zone).then_some((time, at))
        })
    }
}

/// Sets each target's bit in the cells of its span along one axis, with margins. It returns the span of them all.
#[inline(always)]
fn mark(
    cells: &mut [u8; 32],
    targets: &[Rect],
    before: i16,
    after: i16,
    span: impl Fn(&Rect) -> (i16, i16),
) -> (i16, i16) {
    let (mut bit, mut least, mut most) = (1u8, i16::MAX, -1);
    for target in targets {
        let (start, size) = span(target);
        let (low, high) =
            (start.wrapping_add(before).max(0), start.wrapping_add(size).wrapping_add(after).min(32 * 16 - 1));
        if low <= high {
            (least, most) = (least.min(low), most.max(high));
            let mut cell = cells.as_mut_ptr().wrapping_offset((low >> 4).into());
            for _ in 0..((high >> 4) - (low >> 4)) as u16 + 1 {
                // SAFETY: both `low` and `high` are in the 32 cells.
                unsafe { *cell |= bit };
                cell = cell.wrapping_add(1);
            }
        }
        bit = bit.rotate_left(1);
    }
    (least, most)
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
