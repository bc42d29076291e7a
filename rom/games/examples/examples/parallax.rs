//! Hold A, B or C to scroll by line, by row or by column, under a window that stays put.
#![no_std]
#![no_main]

use examples::assets::images::NIGHT;
use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::video::{Plane, Window};

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, .. } = console;
    let night = video.load_image(&NIGHT).unwrap();
    video.draw_image(Plane::B, 0, 0, &night);
    video.set_window(Window::Top(3));
    video.text(Plane::Window, 2, 1).print("A line  B row  C column");
    video.text(Plane::A, 2, 12).print("Plane A");
    video.set_scroll(Plane::A, -3, -5);
    loop {
        let pad = input.pad(0);
        video.set_scroll(Plane::B, 0, 0);
        if pad.held(Buttons::A) {
            video.set_line_scroll(Plane::B, |line| (line as i16 % 16 - 8).abs());
        }
        if pad.held(Buttons::B) {
            video.set_row_scroll(Plane::B, |row| row as i16 * 2);
        }
        if pad.held(Buttons::C) {
            video.set_column_scroll(Plane::B, |column| -(column as i16));
        }
        video.commit();
    }
}
