//! Two airships over one map, each with its own half of the screen. A pad flies its ship, and with A held by leaps of
//! 300 pixels. Start changes between plain halves and interlaced ones.
#![no_std]
#![no_main]

use examples::assets::maps::LAKES;
use examples::assets::sprites::TALL_AIRSHIP;
use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::math::Point;
use megadrive::video::{Color, Plane, Split, Window};

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    let mut ships = [Point::new(200, 200), Point::new(290, 252)];
    loop {
        fly(&mut console, Split::Halves, "HALVES    ", &mut ships);
        fly(&mut console, Split::Interlaced, "INTERLACED", &mut ships);
    }
}

fn fly(Console { video, input, .. }: &mut Console, split: Split, name: &str, ships: &mut [Point; 2]) {
    video.set_split_screen(split).unwrap();
    let mut lakes = video.load_map(&LAKES).unwrap().split(video).unwrap();
    let airship = video.sprite(&TALL_AIRSHIP).unwrap();
    video.set_color(15, Color::BLACK);
    video.set_window(Window::Top(1));
    video.text(Plane::Window, 1, 0).print(name);
    let (width, height) = video.viewport_size();
    loop {
        let cameras = [0, 1].map(|player| {
            let (pad, ship) = (input.pad(player), &mut ships[player]);
            let speed = if pad.held(Buttons::A) { 300 } else { 4 };
            ship.x = (ship.x + pad.x() * speed).clamp(160, LAKES.width as i16 - 160);
            ship.y = (ship.y + pad.y() * speed).clamp(112, LAKES.height as i16 - 112);
            (ship.x - width / 2, ship.y - height / 2)
        });
        lakes.scroll_to(video, cameras);

        let mut frame = video.frame();
        frame.viewports(|viewport| {
            let (left, top) = cameras[viewport.player()];
            for ship in *ships {
                viewport.draw(&airship, ship.x - left, ship.y - top);
            }
        });
        frame.commit();
        if input.pad(0).pressed(Buttons::START) {
            return;
        }
    }
}
