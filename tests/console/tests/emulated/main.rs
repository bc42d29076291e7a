//! ROMs, run in emulators. Pictures are compared with screens drawn from the source art.

mod adventure;
mod assembly;
mod balls;
mod canvas;
mod cartridge;
mod collision;
mod crashes;
mod dialogue;
mod dma;
mod effects;
mod engine;
mod guns;
mod heap;
mod input;
mod maps;
mod math;
mod planes;
mod platform;
mod racer;
mod saves;
mod shooter;
mod sound;
mod split;
mod sprites;
mod tutorial;
mod verified;

use mega_emulator::{GenesisPlusGx, Picture};

const BLACK: [u8; 3] = [0; 3];

/// Holds buttons for `frames`, lets go, and returns the picture once it has caught up.
fn steer(console: &mut GenesisPlusGx, buttons: u16, frames: u32) -> Picture {
    console.hold(0, buttons);
    console.run(frames);
    console.hold(0, 0);
    console.run(4);
    console.picture()
}

/// The swing of the sound in the last run.
fn loudness(console: &GenesisPlusGx) -> i32 {
    let samples = || console.audio().iter().map(|&sample| i32::from(sample));
    samples().max().unwrap() - samples().min().unwrap()
}
