//! A Tiled map with moving water and clouds that scroll at half speed. A puts a puddle at the top left.
#![no_std]
#![no_main]

use examples::assets::maps::POND;
use megadrive::Console;
use megadrive::input::Buttons;

const GROUND: u8 = 0;

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, .. } = console;
    let mut pond = video.load_map(&POND).unwrap().editable::<4>();
    let mut x = 0;
    loop {
        let pad = input.pad(0);
        x = (x + pad.x() * 4).clamp(0, 320);
        if pad.pressed(Buttons::A) {
            // A tile of this map is 2x2 cells, and the one at 10, 7 is water.
            for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let water = pond.cell(GROUND, 20 + right, 14 + down).unwrap();
                pond.set_cell(&mut video, GROUND, 2 + right, 6 + down, water).unwrap();
            }
        }
        pond.animate(&mut video, 1).unwrap();
        pond.scroll_to(&mut video, x, 0);
        video.commit();
    }
}
