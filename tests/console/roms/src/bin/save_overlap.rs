//! It must fail to build: the last file's slots overlap those of the settings.
#![no_std]
#![no_main]

use core::hint::black_box;

use megadrive::save::{Savable, Save, Slot};

#[derive(Savable)]
struct Progress([u8; 1100]);

impl Save for Progress {
    const NAME: &str = "progress";
    const VERSION: u16 = 1;
}

#[derive(Savable)]
struct Settings(u8);

impl Save for Settings {
    const NAME: &str = "settings";
    const VERSION: u16 = 1;
}

const FILES: [Slot<Progress>; 2] = [Slot::spanning(0, 2), Slot::spanning(2, 2)];
const SETTINGS: Slot<Settings> = Slot::new(3);

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    loop {
        let _ = console.saves.load(FILES[black_box(0)]);
        let _ = console.saves.store(SETTINGS, &Settings(1));
    }
}
