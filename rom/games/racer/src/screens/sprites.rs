//! Cars and props. The VDP cannot scale a sprite, so each sheet has its picture at twelve sizes.

use core::ops::Range;

use megadrive::formats::SpriteSheet;
use megadrive::video::{Sprite, Video, Viewport};

use super::road::{Road, Spot, scaled};
use crate::assets::sprites::{BUSH, CAR, FLAG, PALM, SIGN};
use crate::rules::car::{Car, FULL_LOCK};
use crate::rules::track::Prop;
use crate::rules::traffic::Traffic;

/// The row of the road for which each frame of a sheet was drawn.
const SIZES: [usize; 12] = [90, 76, 63, 52, 43, 35, 28, 22, 17, 13, 9, 6];

/// The nearest of those frames for each row.
static FRAMES: [u8; 256] = {
    let (mut frames, mut row, mut frame) = ([0; 256], 0, SIZES.len() - 1);
    while row < frames.len() {
        if frame > 0 && 2 * row > SIZES[frame] + SIZES[frame - 1] {
            frame -= 1;
        }
        frames[row] = frame as u8;
        row += 1;
    }
    frames
};

/// A car's colour is its palette line: red, blue and yellow. The players have the first two.
const PAINTS: [u8; 3] = [3, 0, 2];

/// A sprite can be drawn any number of times, so one of each look is enough. The road has priority, and so hides the
/// foot of a sprite that has none.
struct Look {
    in_front: Sprite,
    behind_hill: Sprite,
}

impl Look {
    fn new(video: &mut Video, sheet: &'static SpriteSheet, is_mirrored: bool, line: Option<u8>) -> Self {
        let [in_front, behind_hill] = [true, false].map(|has_priority| {
            let mut sprite = video.sprite(sheet).unwrap();
            sprite.set_flip(is_mirrored, false);
            sprite.set_palette(line);
            sprite.set_priority(has_priority);
            sprite
        });
        Self { in_front, behind_hill }
    }

    /// Draws it at the size for a spot, but no larger than the frame `largest`.
    #[inline(always)]
    fn draw(&self, viewport: &mut Viewport, road: &Road, spot: &Spot, x: i16, largest: u16) {
        let (row, hidden_lines) = (spot.row(), spot.y - spot.crest);
        let sprite = match hidden_lines > 0 && spot.crest != road.view.bottom {
            true if hidden_lines > 2 * row => return,
            true => &self.behind_hill,
            false => &self.in_front,
        };
        viewport.draw_frame(sprite, largest.max(FRAMES[usize::from(row as u8)].into()), x, spot.y);
    }
}

pub struct Sprites {
    /// In the order of the props, for the left side and mirrored for the right.
    props: [[Look; 2]; 5],
    /// In the order of [`PAINTS`].
    cars: [Look; 3],
    /// The players' cars as they turn left.
    mirrored: [Look; 2],
}

impl Sprites {
    pub fn new(video: &mut Video) -> Self {
        Self {
            props: [&PALM, &BUSH, &SIGN, &FLAG, &PALM]
                .map(|sheet| [false, true].map(|side| Look::new(video, sheet, side, None))),
            cars: PAINTS.map(|line| Look::new(video, &CAR, false, Some(line))),
            mirrored: [PAINTS[0], PAINTS[1]].map(|line| Look::new(video, &CAR, true, Some(line))),
        }
    }

    /// Draws all that a player sees. What is drawn first is in front, so this goes from near to far.
    #[inline(never)]
    pub fn draw(&self, viewport: &mut Viewport, road: &Road, traffic: &Traffic, cars: &[Car]) {
        let mut players: &[usize] = match cars {
            [first, second] if second.z < first.z => &[1, 0],
            [_, _] => &[0, 1],
            _ => &[0],
        };
        let (mut vehicle, mut props_drawn) = (traffic.ahead_of(road.near), 0);
        loop {
            // Whichever is nearer comes next: a player, or a car of the traffic.
            let (z, x, paint) = match *players {
                [player, ref rest @ ..] if cars[player].z < vehicle.z => {
                    players = rest;
                    (cars[player].z, cars[player].x, player)
                }
                _ => {
                    let next = vehicle.next();
                    let this = core::mem::replace(&mut vehicle, next);
                    (this.z, this.x, if cars.len() == 1 && this.number % 2 == 1 { 1 } else { 2 })
                }
            };
            if z < road.near {
                continue;
            }
            let props = road.segments_before(z).min(road.view.segments);
            if props != props_drawn {
                self.draw_props(viewport, road, props_drawn..props);
                props_drawn = props;
            }
            if props == road.view.segments {
                return;
            } else if paint == viewport.player() {
                self.draw_own_car(viewport, road, &cars[paint]);
            } else {
                self.draw_car(viewport, road, z, x, paint);
            }
        }
    }

    #[inline(never)]
    fn draw_props(&self, viewport: &mut Viewport, road: &Road, range: Range<usize>) {
        let (segments, spots) = road.segments();
        for (segment, middle) in segments[range.clone()].iter().zip(&spots[range]) {
            if let Some(prop) = segment.prop
                && (!matches!(prop, Prop::FarPalm) || road.view.has_far_palms)
            {
                let x = middle.x + scaled(prop.x(segment.is_right), middle.scale);
                self.props[prop as usize][usize::from(segment.is_right)].draw(viewport, road, middle, x, 0);
            }
        }
    }

    #[inline(never)]
    fn draw_car(&self, viewport: &mut Viewport, road: &Road, z: u32, x: i16, paint: usize) {
        let spot = road.find(z, x);
        self.cars[paint].draw(viewport, road, &spot, spot.x, road.view.car_frames[0]);
    }

    /// The camera follows it, so it stays put, but for a shake on the sand.
    #[inline(never)]
    fn draw_own_car(&self, viewport: &mut Viewport, road: &Road, car: &Car) {
        let is_turning = car.wheel.abs() > FULL_LOCK / 2;
        let looks: &[Look] = if is_turning && car.wheel < 0 { &self.mirrored } else { &self.cars };
        let (frame, shake) = (road.view.car_frames[usize::from(is_turning)], car.is_off_road() && car.z & 0x4000 != 0);
        viewport.draw_frame(&looks[viewport.player()].in_front, frame, 160, road.car_line() - i16::from(shake));
    }
}
