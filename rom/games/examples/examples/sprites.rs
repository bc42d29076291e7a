//! Sprites of any size: animated, flipped, streamed, and in order of depth. The pad moves an airship.
#![no_std]
#![no_main]

use examples::assets::sprites::{AIRSHIP, COIN, ROBOT, airship, coin};
use megadrive::Console;
use megadrive::video::{Color, DepthOrder};

/// Where the robots' feet are.
const ROBOTS: [(i16, i16); 3] = [(150, 190), (160, 200), (170, 180)];

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, .. } = console;
    video.set_backdrop(Color::new(2, 4, 6));

    let mut ship = video.sprite(&AIRSHIP).unwrap();
    ship.play(&airship::FLY);
    let mut wreck = video.sprite(&AIRSHIP).unwrap();
    wreck.set_flip(true, true);
    let mut coin = video.sprite(&COIN).unwrap();
    coin.play(&coin::SPIN);
    // The manifest has this sheet streamed, so only the frame on show is in VRAM.
    let mut robot = video.sprite(&ROBOT).unwrap();
    robot.set_frame(9);

    let (mut x, mut y) = (40, 40);
    let mut order = DepthOrder::<3>::new();
    loop {
        let pad = input.pad(0);
        (x, y) = (x + pad.x() * 2, y + pad.y() * 2);
        if pad.x() != 0 {
            ship.set_flip(pad.x() < 0, false);
        }
        ship.animate(1);
        coin.animate(1);

        let mut frame = video.frame();
        frame.draw(&ship, x, y);
        frame.draw(&wreck, 280, 40);
        frame.draw(&coin, 20, 120);
        for index in order.sort(ROBOTS.len(), |index| ROBOTS[index].1) {
            frame.draw(&robot, ROBOTS[index].0, ROBOTS[index].1);
        }
        frame.commit();
    }
}
