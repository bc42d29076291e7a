//! Light guns as port 2 shows them.

use crate::input::GunKind;
use crate::math::Point;

const SELECT: u8 = 0x40;
/// A Justifier's choice of its second gun.
const SECOND: u8 = 0x20;
/// Keeps either kind of gun from reporting light.
const RESET: u8 = 0x10;

#[derive(Clone, Copy, Default)]
pub struct Hand {
    pub aim: Option<Point>,
    /// From bit 0 up: the trigger, Start, B, C.
    pub held: u8,
}

pub struct GunModel {
    pub kind: GunKind,
    pub hands: [Hand; 2],
}

impl GunModel {
    fn chosen(&self, pins: u8) -> Hand {
        self.hands[usize::from(self.kind == GunKind::Justifier && pins & SECOND != 0)]
    }

    /// `driven` has the pins that the console drives high.
    pub fn read(&self, driven: u8) -> u8 {
        let held = self.chosen(driven).held;
        match self.kind {
            GunKind::Menacer => SELECT | (held & 1) << 1 | (held & 2) << 2 | (held & 4) >> 2 | (held & 8) >> 1,
            GunKind::Justifier if driven & SELECT != 0 => 0x30,
            GunKind::Justifier => 0x70 | !held & 3,
        }
    }

    /// The pairs of pixels, and the line, at which it reports light.
    pub fn sees(&self, pins: u8, width: i16, height: i16) -> Option<(i16, i16)> {
        let is_lit = |aim: &Point| (0..width).contains(&aim.x) && (0..height).contains(&aim.y);
        let Point { x, y } = self.chosen(pins).aim.filter(|aim| pins & RESET == 0 && is_lit(aim))?;
        let x = if self.kind == GunKind::Menacer { (i32::from(x) * 289 / 320) as i16 } else { x };
        Some((x / 2, y))
    }
}
