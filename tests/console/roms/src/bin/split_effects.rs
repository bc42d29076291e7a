//! A split map on plane A, among other features: plane B scrolls by row, the window is on two edges, a list and a water
//! line turn the map's colours black, a sprite is masked, music plays, and every other frame is late. Start interlaces
//! the screen.
#![no_std]
#![no_main]

use examples::assets::maps::LAKES;
use examples::assets::music::VALE;
use examples::assets::sprites::TALL_AIRSHIP;
use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::video::{Change, Color, Plane, Split, Window};

#[megadrive::entry]
fn main(console: Console) -> ! {
    let Console { mut video, input, mut sound, .. } = console;
    sound.play_music(&VALE);
    let mut split = Split::Halves;
    loop {
        video.set_split_screen(split).unwrap();
        // This is the map's back plane alone.
        let mut clouds = video.load_map_on(&LAKES, &[Plane::A]).unwrap().split(&mut video).unwrap();
        let airship = video.sprite(&TALL_AIRSHIP).unwrap();
        let line = clouds.cell(0, 0, 0).unwrap().palette();
        video.set_window(Window::TopAndBottom(2, 2));
        video.set_row_scroll(Plane::B, |row| row as i16);
        video.set_raster_changes(&[Change::color(8, 0, Color::new(7, 0, 0))]);
        video.set_water_line(180, line * 16 + 1, &[Color::BLACK; 15]);
        for is_late in [false, true].into_iter().cycle() {
            clouds.scroll_to(&mut video, [(10, 22), (301, 407)]);
            let mut frame = video.frame();
            frame.mask(56, 2);
            frame.draw(&airship, 100, 64);
            frame.commit();
            let next = video.frames_shown() + 1;
            while is_late && video.frames_shown() < next {}
            if input.pad(0).pressed(Buttons::START) {
                break;
            }
        }
        split = Split::Interlaced;
    }
}
