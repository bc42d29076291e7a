//! Logs the course of a busy world on the engine.
#![no_std]
#![no_main]

mod game;

use megadrive::{Console, log};

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    let world = megadrive::in_place!(game::Arena = game::Arena::new());
    game::run(world, &mut |checksum, hits| log!("{checksum} {hits}"));
    log!("done");
    loop {
        console.video.commit();
    }
}
