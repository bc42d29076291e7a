//! A map of 1920x1280 pixels. The pad scrolls by 1 pixel; with A by 8, with B by 16, with C by 17, with Start by 700.
#![no_std]
#![no_main]

use examples::assets::maps::WORLD;
use megadrive::Console;
use megadrive::input::Buttons;

const SPEEDS: [(Buttons, i16); 4] = [(Buttons::A, 8), (Buttons::B, 16), (Buttons::C, 17), (Buttons::START, 700)];

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, .. } = console;
    let mut world = video.load_map(&WORLD).unwrap();
    let (mut x, mut y) = (1000, 600);
    loop {
        let pad = input.pad(0);
        let speed = SPEEDS.iter().find(|(button, _)| pad.held(*button)).map_or(1, |&(_, speed)| speed);
        x = (x + pad.x() * speed).clamp(0, WORLD.width as i16 - 320);
        y = (y + pad.y() * speed).clamp(0, WORLD.height as i16 - 224);
        world.scroll_to(&mut video, x, y);
        video.commit();
    }
}
