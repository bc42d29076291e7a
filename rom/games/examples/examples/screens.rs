//! A steps through the resolutions and plane sizes that the console has, while a map scrolls with the pad.
#![no_std]
#![no_main]

use examples::assets::{maps::WORLD, sprites::COIN};
use megadrive::Console;
use megadrive::input::Buttons;

/// Resolutions in pixels, and plane sizes in cells.
const SCREENS: [((u16, u16), (u16, u16)); 4] =
    [((320, 224), (128, 32)), ((256, 224), (64, 64)), ((320, 240), (64, 32)), ((256, 240), (64, 32))];

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, .. } = console;
    let mut world = video.load_map(&WORLD).unwrap();
    let coin = video.sprite(&COIN).unwrap();
    let (mut x, mut y) = (500, 300);
    let mut screens = SCREENS.iter().cycle();
    loop {
        let pad = input.pad(0);
        if pad.pressed(Buttons::A)
            && let Some(&((width, height), (columns, rows))) = screens.next()
        {
            // Only a PAL console has 240 lines.
            video.set_resolution(width, if video.is_pal() { height } else { 224 }).unwrap();
            video.set_plane_size(columns, rows).unwrap();
        }
        (x, y) = (x + pad.x() * 5, y + pad.y() * 5);
        world.scroll_to(&mut video, x, y);

        let (width, height) = video.resolution();
        let mut frame = video.frame();
        frame.draw(&coin, width - 12, height - 12);
        frame.commit();
    }
}
