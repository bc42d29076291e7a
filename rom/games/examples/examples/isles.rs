//! A map with 12,000 different tiles, of which VRAM holds only those in view. The pad scrolls by 8 pixels, or with
//! Start by 700. A copies a piece of a far island to the first screen.
#![no_std]
#![no_main]

use examples::assets::maps::ISLES;
use megadrive::Console;
use megadrive::input::Buttons;

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, .. } = console;
    let mut isles = video.load_map(&ISLES).unwrap().editable::<4>();
    let (mut x, mut y) = (0, 0);
    loop {
        let pad = input.pad(0);
        let speed = if pad.held(Buttons::START) { 700 } else { 8 };
        x = (x + pad.x() * speed).clamp(0, ISLES.width as i16 - 320);
        y = (y + pad.y() * speed).clamp(0, ISLES.height as i16 - 224);
        if pad.pressed(Buttons::A) {
            for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                isles.copy_cell(&mut video, 0, (196 + right, 80 + down), (2 + right, 2 + down)).unwrap();
            }
        }
        isles.scroll_to(&mut video, x, y);
        isles.animate(&mut video, 1).unwrap();
        video.commit();
    }
}
