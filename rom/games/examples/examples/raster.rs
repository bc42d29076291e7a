//! A raster effect: the backdrop changes every 32 lines, and the bottom of plane A is shifted. Start ends it.
#![no_std]
#![no_main]

use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::video::{Color, Plane, Raster};

fn sunset(raster: &mut Raster) {
    let band = (raster.line() / 32) as u8;
    raster.set_color(0, Color::new(band, 1, 7 - band));
    raster.set_scroll_x(Plane::A, if band < 4 { 0 } else { -100 });
}

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, .. } = console;
    video.set_raster(32, sunset);
    loop {
        if input.pad(0).pressed(Buttons::START) {
            video.clear_raster();
        }
        video.text(Plane::A, 2, 6).print("Above");
        video.text(Plane::A, 2, 22).print("Below");
        video.commit();
    }
}
