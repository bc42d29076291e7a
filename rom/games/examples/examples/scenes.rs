//! Two scenes that share a sprite. A goes from one to the other.
#![no_std]
#![no_main]

use examples::assets::{images, maps, scenes, sprites};
use megadrive::Console;
use megadrive::input::Buttons;
use megadrive::video::{Error, Plane};

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    loop {
        night(&mut console).unwrap();
        day(&mut console).unwrap();
    }
}

// A scene's VRAM is freed when its function returns.
fn night(console: &mut Console) -> Result<(), Error> {
    let _scene = console.video.load_scene(&scenes::NIGHT)?;
    let sky = console.video.load_image(&images::NIGHT)?;
    console.video.draw_image(Plane::B, 0, 0, &sky);
    fly_until_a(console)
}

fn day(console: &mut Console) -> Result<(), Error> {
    let _scene = console.video.load_scene(&scenes::DAY)?;
    let mut world = console.video.load_map(&maps::WORLD)?;
    world.scroll_to(&mut console.video, 333, 77);
    fly_until_a(console)
}

fn fly_until_a(console: &mut Console) -> Result<(), Error> {
    let ship = console.video.sprite(&sprites::AIRSHIP)?;
    loop {
        let mut frame = console.video.frame();
        frame.draw(&ship, 100, 60);
        frame.commit();
        if console.input.pad(0).pressed(Buttons::A) {
            return Ok(());
        }
    }
}
