//! A pointer that follows the mouse, and stamps the screen where it is clicked.
#![no_std]
#![no_main]

use megadrive::formats::{Tile, Tiles};
use megadrive::input::MouseButton;
use megadrive::video::{Color, Plane};

#[rustfmt::skip]
static POINTER: Tiles = Tiles::Raw(&[Tile::from_rows([
    0x11111100,
    0x11111000,
    0x11110000,
    0x11111000,
    0x11011100,
    0x10001110,
    0x00000111,
    0x00000010,
])]);

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    console.input.enable_accessories();
    let video = &mut console.video;
    video.set_color(1, Color::new(7, 6, 0));
    let pointer = video.load_tiles(&POINTER).unwrap();
    let (mut x, mut y): (i16, i16) = (160, 112);
    loop {
        let mouse = console.input.mouse(0);
        video.text(Plane::A, 2, 2).print(if mouse.is_some() { "Click to stamp " } else { "Plug in a mouse" });
        if let Some(mouse) = mouse {
            x = (x + mouse.dx()).clamp(0, 319);
            y = (y + mouse.dy()).clamp(0, 223);
            for (button, stamp) in [
                (MouseButton::Left, "L"),
                (MouseButton::Middle, "M"),
                (MouseButton::Right, "R"),
                (MouseButton::Start, "S"),
            ] {
                if mouse.pressed(button) {
                    video.text(Plane::A, x as u16 / 8, y as u16 / 8).print(stamp);
                }
            }
        }
        let mut frame = video.frame();
        frame.draw_tiles(pointer.cell(0), 1, 1, x, y);
        frame.commit();
    }
}
