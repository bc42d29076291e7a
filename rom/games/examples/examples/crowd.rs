//! More sprites than the chip can show, which take turns: 96 on the screen, or with A held, 30 on one line.
#![no_std]
#![no_main]

use examples::assets::sprites::COIN;
use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::video::Plane;

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, .. } = console;
    let coin = video.sprite(&COIN).unwrap();
    loop {
        let report = video.report();
        video.text(Plane::A, 1, 1).print("Dropped ").number(report.sprites_dropped, 2);
        video.text(Plane::A, 20, 1).print("Line overflow ").number(u8::from(report.line_overflow), 1);

        let (columns, rows, spacing) = if input.pad(0).held(Buttons::A) { (30, 1, 10) } else { (12, 8, 24) };
        let mut frame = video.frame();
        for row in 0..rows {
            for column in 0..columns {
                frame.draw(&coin, 8 + column * spacing, 32 + row * 24);
            }
        }
        frame.commit();
    }
}
