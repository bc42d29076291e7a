//! From where the beam was when a gun reported it, to the pixel at which the gun points. The television and the gun
//! each add a delay, and a Menacer's readings are also closer together than the pixels.

use super::GunKind;
use crate::hw::light::{self, Sighting};
use crate::math::Point;

/// Scales are in 256ths.
const ONE: i16 = 256;
/// Games stretch a Menacer's readings by 320 / 289, and emulators expect that.
const MENACER_SCALE: i16 = 284;
/// Any other scale comes of a shot that missed its target.
const LIKELY_SCALES: core::ops::RangeInclusive<i16> = 192..=352;
/// Targets that are closer say too little about the scale.
const LEAST_BASELINE: u16 = 128;

#[derive(Clone, Copy)]
pub struct Calibration {
    /// The last reading for which the player's target is known, and that target.
    known: Option<(Point, Point)>,
    scale: Option<i16>,
}

impl Calibration {
    pub const NONE: Self = Self { known: None, scale: None };

    pub fn aim(self, kind: GunKind, seen: Sighting) -> Point {
        let (reading, target) = self.known.unwrap_or((Point::ZERO, Point::ZERO));
        let scale = self.scale.unwrap_or(if kind == GunKind::Menacer { MENACER_SCALE } else { ONE });
        let across = ((i32::from(distance(reading, target, seen)) * i32::from(scale) + 128) >> 8) as i16;
        let (width, height) = light::screen();
        Point::new((target.x + across).min(width - 1).max(0), (target.y + seen.y - reading.y).min(height - 1).max(0))
    }

    /// Takes note that the gun points at `target`, which is on the screen.
    pub fn learn(&mut self, seen: Sighting, target: Point) {
        if let Some((reading, earlier)) = self.known
            && target.x.abs_diff(earlier.x) >= LEAST_BASELINE
            && let Some(scale) =
                (i32::from(target.x - earlier.x) << 8).checked_div(distance(reading, earlier, seen).into())
            && let Ok(scale) = i16::try_from(scale)
            && LIKELY_SCALES.contains(&scale)
        {
            self.scale = Some(scale);
        }
        self.known = Some((Point::new(seen.x, seen.y), target));
    }
}

/// How far to the right of a known reading the beam was. A long delay carries a reading over the end of the line's
/// count, so of the two ways round, this takes the one that ends nearer to the screen.
fn distance(reading: Point, target: Point, seen: Sighting) -> i16 {
    let (across, margin) = (seen.x - reading.x, (seen.period - light::screen().0) / 2);
    match target.x + across + margin {
        ..0 => across + seen.period,
        x if x >= seen.period => across - seen.period,
        _ => across,
    }
}
