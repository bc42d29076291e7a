//! A small picture that repeats for ever. The pad scrolls by 7 pixels. While A is held, bands of it go at two speeds.
#![no_std]
#![no_main]

use examples::assets::maps::CLOUDS;
use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::video::Band;

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, .. } = console;
    let mut sky = video.load_map(&CLOUDS).unwrap().repeating(true, true);
    let (mut x, mut y) = (0, 0);
    loop {
        let pad = input.pad(0);
        (x, y) = (x + i32::from(pad.x() * 7), y + i32::from(pad.y() * 7));
        if pad.held(Buttons::A) {
            sky.scroll_bands(&mut video, 0, y, &[Band::new(80, x >> 2), Band::new(40, x)]);
        } else {
            sky.scroll_as_one(&mut video, 0);
            sky.scroll_to(&mut video, x, y);
        }
        video.commit();
    }
}
