//! Filled polygons. Each edge notes where it crosses each row, and the rows are then filled between their two crossings.

use super::{Area, Canvas, Octet, Place, octet_of, paint};
use crate::math::Point;

impl<const COLUMNS: usize, const ROWS: usize> Canvas<COLUMNS, ROWS> {
    /// Fills a polygon whose corners run either way round. It must be convex, or at least cross each row only once;
    /// any other is filled wrongly.
    ///
    /// Pixels exactly on a top or left edge are filled, and those on a bottom or right edge are not. So polygons that
    /// share an edge neither overlap nor leave a gap.
    ///
    /// ```
    /// # use megadrive::{math::Point, video::Canvas};
    /// let mut canvas = Canvas::<4, 4>::new();
    /// canvas.fill_polygon(&[Point::new(16, 0), Point::new(40, 30), Point::new(-8, 30)], 2);
    /// assert_eq!(canvas.pixel(Point::new(16, 16)), Some(2));
    /// ```
    #[doc(alias("BMP_drawPolygon", "triangle"))]
    #[inline(never)]
    pub fn fill_polygon(&mut self, corners: &[Point], entry: u8) {
        let Some(&last) = corners.last() else { return };
        let mut bounds = Area { left: last.x, top: last.y, right: last.x, bottom: last.y };
        for corner in corners {
            (bounds.left, bounds.right) = (bounds.left.min(corner.x), bounds.right.max(corner.x));
            (bounds.top, bounds.bottom) = (bounds.top.min(corner.y), bounds.bottom.max(corner.y));
        }
        let Some(area) = bounds.within(self.clip()) else { return };
        self.mark(area);

        // The outline is closed, so some edge goes down through each row of the area, and another goes up.
        let mut from = last;
        for &to in corners {
            let [downs, ups] = &mut self.sides;
            let (side, top, bottom) = if from.y < to.y { (downs, from, to) } else { (ups, to, from) };
            trace(side.as_flattened_mut(), top, bottom, area);
            from = to;
        }
        let rows = usize::from(area.top as u16)..usize::from(area.bottom as u16);
        if bounds.left < area.left || bounds.right > area.right {
            for side in &mut self.sides {
                side.as_flattened_mut()[rows.clone()].iter_mut().for_each(|x| *x = (*x).max(area.left).min(area.right));
            }
        }
        self.fill_rows(area, octet_of(entry));
    }

    /// The crossings of the area's rows must all lie from its left edge to its right.
    #[inline(never)]
    fn fill_rows(&mut self, area: Area, color: Octet) {
        let rows = usize::from(area.top as u16)..usize::from(area.bottom as u16);
        let mut row = self.middle_of(area.top);
        let [downs, ups] = &self.sides;
        for (&a, &b) in downs.as_flattened()[rows.clone()].iter().zip(&ups.as_flattened()[rows]) {
            if a != b {
                let (left, right) = if a < b { (a, b) } else { (b, a) };
                // SAFETY: the row is on the canvas, and so are its pixels from `left` up to before `right`.
                unsafe {
                    let look_up = |table: *const Place, x: i16| {
                        *table.wrapping_byte_offset((x * size_of::<Place>() as i16).into())
                    };
                    let first = look_up(Self::PLACES.as_ptr(), left);
                    let last = look_up(Self::ENDS.as_ptr().wrapping_sub(1), right);
                    let mut octet = row.byte_offset(first.offset.into());
                    if let Some(between) = (last.column - first.column).checked_sub(1) {
                        paint(&mut *octet, first.mask, color);
                        for _ in 0..between {
                            octet = octet.add(Self::STRIDE);
                            *octet = color;
                        }
                        paint_outside(&mut *octet.add(Self::STRIDE), last.mask, color);
                    } else {
                        paint(&mut *octet, first.mask ^ last.mask, color);
                    }
                }
            }
            row = row.wrapping_add(1);
        }
    }
}

/// [`paint`] for the pixels that the mask lacks.
#[inline(always)]
fn paint_outside(octet: &mut Octet, mask: Octet, color: Octet) {
    *octet = ((*octet ^ color) & mask) ^ color;
}

/// Notes, for each of the area's rows from `top` down to before `bottom`, the first pixel that is not left of the edge.
#[inline(always)]
fn trace(side: &mut [i16], top: Point, bottom: Point, area: Area) {
    let (first, end) = (top.y.max(area.top), bottom.y.min(area.bottom));
    if first >= end {
        return;
    }
    let crossings = &mut side[usize::from(first as u16)..usize::from(end as u16)];
    let (height, width) = (top.y.abs_diff(bottom.y), top.x.abs_diff(bottom.x));
    if first == top.y && (1..256).contains(&height) {
        // Over so few rows, a step that is rounded down to 16 fraction bits never crosses into another pixel.
        let (whole, rest) = (width / height, width % height);
        let size = u32::from(whole) << 16 | ((u32::from(rest) << 16) / u32::from(height));
        let step = if bottom.x < top.x { !size } else { size };
        let mut x = u32::from(top.x as u16) << 16 | 0xFFFF;
        let mut note = |crossing: &mut i16| {
            *crossing = (x >> 16) as i16;
            x = x.wrapping_add(step);
        };
        // Four at a time, since the loop's own work would be as much as a row's.
        let (fours, rest) = crossings.as_chunks_mut::<4>();
        fours.iter_mut().for_each(|four| four.iter_mut().for_each(&mut note));
        rest.iter_mut().for_each(note);
    } else {
        trace_any(crossings, top.x, bottom.x < top.x, first.abs_diff(top.y), width, height);
    }
}

/// [`trace`] by Bresenham's method, from `skipped` rows below the edge's top.
#[inline(never)]
fn trace_any(crossings: &mut [i16], top_x: i16, goes_left: bool, skipped: u16, width: u16, height: u16) {
    let signed = |size: u16| if goes_left { size.wrapping_neg() as i16 } else { size as i16 };
    // The distance from the top is rounded up going right, and down going left.
    let travelled = u32::from(skipped) * u32::from(width) + if goes_left { 0 } else { u32::from(height - 1) };
    let mut x = top_x.wrapping_add(signed((travelled / u32::from(height)) as u16));
    let mut room = height - 1 - (travelled % u32::from(height)) as u16;
    let (step, fraction) = (signed(width / height), width % height);
    for crossing in crossings {
        *crossing = x;
        x = x.wrapping_add(step);
        let has_carried;
        (room, has_carried) = room.overflowing_sub(fraction);
        if has_carried {
            (room, x) = (room.wrapping_add(height), x.wrapping_add(signed(1)));
        }
    }
}
