//! The pseudo-3D road.
//!
//! Plane A holds a picture of a straight, level road, in which row `n` is `4 * n` pixels wide. Each line of the screen
//! scrolls by itself. Its vertical scroll picks the row of the right width, which makes hills, and its horizontal
//! scroll slides that row sideways, which makes bends. The plane has the picture twice, light above dark, so the
//! vertical scroll also makes the stripes.
//!
//! The ends of the segments are projected exactly, and the lines between them are filled in by addition.

use megadrive::video::ScrollX;

use super::view::View;
use crate::rules::track::{self, SEGMENT, Segment, TRACK};

/// The rows of one copy of the road's picture.
const ROWS: i16 = 104;
/// The last 32 rows of the plane are empty, and the sky shows through them.
pub const EMPTY_ROW: i16 = 224;
/// The scroll that puts the middle of the picture at the left edge of the screen.
const MIDDLE: i16 = 512;
/// With the camera this high, the row for a level road is also its number of lines below the horizon.
const CAMERA_HEIGHT: i16 = 512;
const MOST_SEGMENTS: usize = 32;

/// For each 64th of a segment from the camera, the pixels that 65,536 units of width or height take there. Looking
/// this up is far quicker than dividing by the distance.
static SCALES: [i16; (MOST_SEGMENTS + 4) * 64] = {
    let (mut scales, mut distance) = ([0; _], 64);
    while distance < scales.len() {
        scales[distance] = (192 * 128 * 64 / distance) as i16;
        distance += 1;
    }
    scales
};

/// 16,384 / n, for the same reason.
static RECIPROCALS: [i16; 256] = {
    let (mut reciprocals, mut n) = ([0; _], 1);
    while n < reciprocals.len() {
        reciprocals[n] = (16384 / n) as i16;
        n += 1;
    }
    reciprocals
};

fn scale_at(distance: u16) -> i16 {
    SCALES[usize::from(distance / 4)]
}

/// A width or a height in pixels. This takes one multiplication and a swap.
pub fn scaled(length: i16, scale: i16) -> i16 {
    ((i32::from(length) * i32::from(scale)) >> 16) as i16
}

/// A point of the road, as the camera sees it.
#[derive(Clone, Copy, Default)]
pub struct Spot {
    /// Its pixel across the screen.
    pub x: i16,
    /// Its line.
    pub y: i16,
    /// See [`scaled`].
    pub scale: i16,
    /// The top line of the road that is nearer. If that is above `y`, the point is behind a hill.
    pub crest: i16,
}

impl Spot {
    /// The row of the road's picture that is as wide as the road is here.
    pub fn row(&self) -> i16 {
        self.scale >> 7
    }
}

/// The road ahead of one camera.
pub struct Road {
    /// Where that camera's picture is.
    pub view: &'static View,
    /// The nearest place in view.
    pub near: u32,
    /// The height of the camera.
    eye: i16,
    /// The segments that start in view, nearest first.
    segments: &'static [Segment],
    /// The middle of the road at `near`, and then at the start of each of those.
    spots: [Spot; MOST_SEGMENTS + 1],
    /// For each spot, how far right of the camera it is.
    offsets: [i16; MOST_SEGMENTS + 1],
    /// The line down to which the scroll table shows the sky.
    skyline: i16,
}

impl Road {
    pub fn new(view: &'static View) -> Self {
        Self { view, near: 0, eye: 0, segments: &[], spots: [Spot::default(); _], offsets: [0; _], skyline: view.top }
    }

    /// Works out what the camera behind a car at `z` and `x` sees.
    #[inline(never)]
    pub fn project(&mut self, z: u32, x: i16) {
        let view = self.view;
        let (near, eye) =
            (z - u32::from(view.car_distance - view.near_distance) * 256, track::height_at(z) + CAMERA_HEIGHT);
        (self.near, self.eye) = (near, eye);
        self.segments = &TRACK[(near / SEGMENT) as usize + 1..][..view.segments];

        let horizon = view.horizon;
        let spot = |offset, height: i16, scale, crest| {
            let (x, y) = (160 + scaled(offset, scale), horizon + scaled(eye - height, scale));
            Spot { x, y, scale, crest }
        };
        let nearest = spot(-x, track::height_at(near), scale_at(view.near_distance), view.bottom);
        (self.spots[0], self.offsets[0]) = (Spot { y: nearest.y.max(view.bottom), ..nearest }, -x);

        // A curve adds to the road's direction, and the direction adds to its offset. Only what is left of the first
        // segment counts, so that a bend comes nearer smoothly.
        let rest = |value| value - track::part(value, near);
        let mut direction = rest(track::segment_at(near).curve);
        let (mut offset, mut crest) = (rest(direction) - x, view.bottom);
        let first = view.near_distance + 256 - u16::from((near >> 8) as u8);
        let scales = SCALES[usize::from(first / 4)..].as_chunks::<64>().0;

        let outputs = self.spots[1..].iter_mut().zip(&mut self.offsets[1..]);
        for (((out, out_offset), segment), scale) in outputs.zip(self.segments).zip(scales) {
            (*out, *out_offset) = (spot(offset, segment.height, scale[0], crest), offset);
            crest = crest.min(out.y);
            direction += segment.curve;
            offset += direction;
        }
    }

    /// The segments that start in view, nearest first, each with the middle of its near end.
    pub fn segments(&self) -> (&'static [Segment], &[Spot]) {
        (self.segments, &self.spots[1..])
    }

    /// How many of the [`segments`](Self::segments) start no further than a place that is in view.
    pub fn segments_before(&self, z: u32) -> usize {
        usize::from((z / SEGMENT) as u16 - (self.near / SEGMENT) as u16)
    }

    /// The line on which the car stands that the camera follows.
    pub fn car_line(&self) -> i16 {
        self.view.horizon + scaled(CAMERA_HEIGHT, scale_at(self.view.car_distance))
    }

    /// Where a point of the road is seen. It is no nearer than `near`, and before the last of the segments.
    #[inline(always)]
    pub fn find(&self, z: u32, x: i16) -> Spot {
        let index = self.segments_before(z);
        let (from, to, before) = (self.offsets[index], self.offsets[index + 1], &self.spots[index]);
        let scale = scale_at(self.view.near_distance + ((z - self.near) >> 8) as u16);
        let x = 160 + scaled(from + track::part(to - from, z) + x, scale);
        let y = self.view.horizon + scaled(self.eye - track::height_at(z), scale);
        Spot { x, y, scale, crest: before.crest.min(before.y) }
    }

    /// Fills in the viewport's lines of the two scroll tables.
    #[inline(always)]
    pub fn paint(&mut self, across: &mut [ScrollX], down: &mut [i16]) {
        let (view, spots) = (self.view, &self.spots[..=self.view.segments]);
        let (across, down) = (&mut across[..view.bottom as usize], &mut down[..view.bottom as usize]);
        // A line shows the plane's row whose number is the screen's line plus its scroll.
        let first_row = -(view.first_line as i16);
        let odd = (self.near / SEGMENT % 2) as usize;
        paint_stripes(&spots[odd..], first_row, across, down);
        paint_stripes(&spots[1 - odd..], first_row + ROWS, across, down);

        // The lines that showed the sky in the last frame still do.
        let skyline = spots[view.segments].y.min(spots[view.segments].crest);
        for line in core::mem::replace(&mut self.skyline, skyline)..skyline {
            down[line as usize] = first_row + EMPTY_ROW - line;
        }
    }
}

/// Paints every other segment, from the copy of the road's picture that starts at a row.
#[inline(never)]
fn paint_stripes(spots: &[Spot], copy: i16, across: &mut [ScrollX], down: &mut [i16]) {
    let down = &mut down[..across.len()];
    for [near, far] in spots.as_chunks().0 {
        // Only what rises above the nearer road shows.
        let (first, end) = (usize::from(far.y as u8), usize::from(far.crest as u8));
        if far.y >= far.crest {
            continue;
        }
        let (x, y) = (far.x - MIDDLE, copy + far.row() - far.y);
        (across[first], down[first]) = (ScrollX::new(-x), y);
        if end - first == 1 {
            continue;
        }
        // The other lines go on toward the near end, with 16 bits of fraction.
        let reciprocal = RECIPROCALS[usize::from((near.y - far.y) as u8)];
        let ramp =
            |from: i16, to: i16| (i32::from(from) << 16 | 0x8000, i32::from((to - from) * 4) * i32::from(reciprocal));
        let ((mut x, x_step), (mut y, y_step)) = (ramp(x, near.x - MIDDLE), ramp(y, copy + near.row() - near.y));
        for (across, down) in across[first + 1..end].iter_mut().zip(&mut down[first + 1..end]) {
            (x, y) = (x + x_step, y + y_step);
            (*across, *down) = (ScrollX::new(-((x >> 16) as i16)), (y >> 16) as i16);
        }
    }
}
