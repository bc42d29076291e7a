//! Counts its starts in a save.
#![no_std]
#![no_main]

use megadrive::save::{Savable, Save, Slot};

#[derive(Savable, Default)]
struct Boots(u8);

impl Save for Boots {
    const NAME: &str = "boots";
    const VERSION: u16 = 1;
}

const FILE: Slot<Boots> = Slot::new(0);

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let Boots(before) = console.saves.load(FILE).unwrap_or_default();
    console.saves.store(FILE, &Boots(before + 1)).unwrap();
    megadrive::log!("start {}.", before + 1);
    loop {
        console.video.commit();
        idle();
    }
}

#[inline(never)]
#[unsafe(no_mangle)]
fn idle() {
    core::hint::black_box(());
}
