//! The course. It is written as a list of sections, which the compiler expands into a table of segments in ROM.
//!
//! A segment is one stripe of the road. Along the road, a place `z` counts 65,536ths of a segment, so its high word is
//! the segment's number. Across the road, `x` counts from the middle.

use Prop::{Bush, FarPalm, Flag, Palm, Sign};

/// A segment's length.
pub const SEGMENT: u32 = 1 << 16;
/// The `x` of the road's right edge.
pub const EDGE: i16 = 1024;
/// The segments from one checkpoint to the next.
pub const STAGE: usize = 256;
/// The last checkpoint is the goal.
pub const STAGES: usize = 3;

/// One stripe of the road.
#[derive(Clone, Copy)]
pub struct Segment {
    /// How hard it bends to the right.
    pub curve: i16,
    /// The height of its near end.
    pub height: i16,
    /// How much higher its far end is.
    pub slope: i16,
    /// What stands beside its near end.
    pub prop: Option<Prop>,
    /// On which side that is.
    pub is_right: bool,
}

/// Something beside the road.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Prop {
    Palm,
    Bush,
    Sign,
    Flag,
    /// A palm so far out that no car can reach it.
    FarPalm,
}

impl Prop {
    /// Its `x`, on one side of the road.
    pub const fn x(self, is_right: bool) -> i16 {
        let distance = [1640, 1560, 1440, 1320, 2200][self as usize];
        if is_right { distance } else { -distance }
    }
}

/// Its segments, the curve and the slope that it eases toward, and what lines it.
struct Section(usize, i16, i16, Prop);

const SECTIONS: &[Section] = &[
    // Afternoon.
    Section(36, 0, 0, Palm),
    Section(40, 18, 0, Palm),
    Section(24, 0, 60, Bush),
    Section(24, 0, -55, Palm),
    Section(44, -32, 0, Sign),
    Section(20, 0, 40, Bush),
    Section(44, 28, -20, Sign),
    Section(24, 0, 0, Palm),
    // Sunset.
    Section(20, 0, 0, Bush),
    Section(28, -16, 80, Palm),
    Section(32, 14, -60, Palm),
    Section(36, 40, 0, Sign),
    Section(40, -40, 30, Sign),
    Section(20, 0, -60, Bush),
    Section(24, 0, 80, Palm),
    Section(32, -22, -50, Bush),
    Section(24, 0, 0, Palm),
    // Night.
    Section(16, 0, 0, Bush),
    Section(44, 44, 50, Sign),
    Section(24, 0, -60, Palm),
    Section(40, -44, 0, Sign),
    Section(28, 20, 80, Bush),
    Section(32, -26, -60, Palm),
    Section(40, 42, 0, Sign),
    Section(32, 0, 0, Palm),
    // Room to stop, and to see ahead from there.
    Section(RUN_OFF, 0, 0, Palm),
];

const RUN_OFF: usize = 64;

/// Every segment, from the start on.
pub static TRACK: [Segment; STAGES * STAGE + RUN_OFF] = {
    let mut segment = Segment { curve: 0, height: 0, slope: 0, prop: None, is_right: false };
    let mut track = [segment; _];
    let (mut number, mut section, mut start) = (0, 0, 0);
    while number < track.len() {
        let Section(length, curve, slope, prop) = SECTIONS[section];
        segment.height += segment.slope;
        segment.curve = toward(segment.curve, curve, 4);
        segment.slope = toward(segment.slope, slope, 12);
        (segment.prop, segment.is_right) = match prop {
            _ if number % STAGE < 2 || number / 2 == 3 => (Some(Flag), number % 2 == 1),
            _ if number % 3 == 1 => (Some(FarPalm), number % 2 == 1),
            _ if number % 3 == 2 => (None, false),
            // Signs stand on the outside of their bend.
            Sign => (Some(Sign), curve < 0),
            _ => (Some(prop), number % 2 == 1),
        };
        track[number] = segment;
        number += 1;
        if number == start + length {
            (section, start) = (section + 1, number);
        }
    }
    assert!(section == SECTIONS.len(), "the sections must add up to the track's length");
    track
};

/// `value`, moved by up to `step` toward `goal`.
pub const fn toward(value: i16, goal: i16, step: i16) -> i16 {
    match goal - value {
        gap if gap > step => value + step,
        gap if gap < -step => value - step,
        _ => goal,
    }
}

/// The segment that a place is in.
pub fn segment_at(z: u32) -> &'static Segment {
    &TRACK[(z / SEGMENT) as usize]
}

/// The part of `value` that a place has come through its segment.
pub fn part(value: i16, z: u32) -> i16 {
    ((i32::from(value) * i32::from((z >> 8) as u8)) >> 8) as i16
}

/// The height of the road at a place.
pub fn height_at(z: u32) -> i16 {
    let segment = segment_at(z);
    segment.height + part(segment.slope, z)
}
