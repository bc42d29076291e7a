//! A fades out, B fades in, C cycles the bar's colours, and Start casts a shadow on all that has no priority.
#![no_std]
#![no_main]

use examples::assets::images::NIGHT;
use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::video::{Color, Plane};

const BAR: [Color; 3] = [Color::new(7, 0, 0), Color::new(0, 7, 0), Color::new(0, 0, 7)];

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, .. } = console;
    let night = video.load_image(&NIGHT).unwrap();
    video.draw_image(Plane::B, 0, 0, &night);

    video.set_colors(1, &BAR);
    let solids = video.allocate_tiles(3).unwrap();
    for tile in 0..3 {
        video.fill_tiles(&solids, tile..tile + 1, 1 + tile as u8);
        video.set_cell(Plane::A, tile, 0, solids.cell(tile).with_priority(true));
    }
    loop {
        let pad = input.pad(0);
        if pad.pressed(Buttons::A) {
            video.fade_out(Color::BLACK, 32);
        }
        if pad.pressed(Buttons::B) {
            video.fade_in(32);
        }
        if pad.pressed(Buttons::C) {
            video.cycle_colors(1..4);
        }
        video.set_shadow_highlight(pad.held(Buttons::START));
        video.commit();
    }
}
