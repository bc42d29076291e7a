//! A shooting gallery for a Menacer or two Justifiers in port 2. Start on a gun calibrates it; A on the pad in port 1
//! turns a raster effect on and off.
#![no_std]
#![no_main]

use examples::assets;
use megadrive::formats::{Tile, Tiles};
use megadrive::input::{Buttons, GunButton};
use megadrive::math::Point;
use megadrive::video::{Color, Plane};

#[rustfmt::skip]
static CROSS: Tiles = Tiles::Raw(&[Tile::from_rows([
    0x00010000,
    0x00010000,
    0x00000000,
    0x11020110,
    0x00000000,
    0x00010000,
    0x00010000,
    0x00000000,
])]);

/// The middles of two cells.
const TARGETS: [Point; 2] = [Point::new(36, 60), Point::new(284, 164)];

/// A gun sees only what is bright.
const SKY: Color = Color::new(3, 5, 7);

#[megadrive::entry]
fn main(console: megadrive::Console) -> ! {
    let megadrive::Console { mut video, mut input, mut sound, .. } = console;
    input.enable_light_guns(2);
    sound.play_music(&assets::music::VALE);
    video.set_colors(0, &[SKY, Color::BLACK, Color::new(7, 0, 0)]);
    video.set_colors(17, &[Color::BLACK, Color::new(0, 0, 7)]);
    let cross = video.load_tiles(&CROSS).unwrap();
    let stripes: [Color; 224] = core::array::from_fn(|line| if line / 8 % 2 == 0 { SKY } else { Color::new(4, 6, 7) });

    let mut has_stripes = false;
    let mut shots = [0u16; 2];
    let (mut shown_has_gun, mut shown_shots) = (None, [None; 2]);
    // For each gun, the targets that it has yet to shoot.
    let mut targets: [&[Point]; 2] = [&[]; 2];
    loop {
        if input.pad(0).pressed(Buttons::A) {
            has_stripes = !has_stripes;
            video.set_line_colors(0, 0, if has_stripes { &stripes } else { &[] });
        }
        // Text is printed only when it changes. After the wait for a Menacer the stripes have begun, and a slow
        // instruction can make one of them a line late.
        let has_gun = input.gun(0).is_some();
        if shown_has_gun.replace(has_gun) != Some(has_gun) {
            video.text(Plane::A, 2, 1).queued().print(if has_gun { "SHOTS            " } else { "NO GUN IN PORT 2 " });
        }

        let mut frame = video.frame();
        for player in 0..2 {
            let Some(gun) = input.gun(player) else { continue };
            if gun.pressed(GunButton::Start) {
                targets[player] = &TARGETS;
            }
            if gun.pressed(GunButton::Trigger) {
                match targets[player] {
                    [target, rest @ ..] if input.calibrate_gun(player, *target) => targets[player] = rest,
                    _ => shots[player] = shots[player].wrapping_add(1),
                }
            }
            if shown_shots[player].replace(shots[player]) != Some(shots[player]) {
                frame.text(Plane::A, 2 + 6 * player as u16, 2).queued().number(shots[player], 5);
            }
            // While it is being calibrated, the cross shows where to shoot.
            if let Some(place) = targets[player].first().copied().or(gun.aim()) {
                frame.draw_tiles(cross.cell(0).with_palette(player as u8), 1, 1, place.x - 3, place.y - 3);
            }
        }
        frame.commit();
    }
}
