//! A count that outlives the power: A raises it and saves, B erases it.
#![no_std]
#![no_main]

use megadrive::input::Buttons;
use megadrive::save::{Error, Savable, Save, Slot};
use megadrive::video::Plane;

#[derive(Savable, Default)]
struct Tally {
    presses: u16,
}

impl Save for Tally {
    const NAME: &str = "example tally";
    const VERSION: u16 = 1;
}

const FILE: Slot<Tally> = Slot::new(0);

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let mut tally = console.saves.load(FILE).unwrap_or_default();
    console.video.text(Plane::A, 2, 4).print("A counts and saves, B erases");
    loop {
        let pad = console.input.pad(0);
        let mut result = Ok(());
        if pad.pressed(Buttons::A) {
            tally.presses = tally.presses.saturating_add(1);
            result = console.saves.store(FILE, &tally);
        } else if pad.pressed(Buttons::B) {
            tally = Tally::default();
            result = console.saves.erase(FILE);
        }
        if let Err(error) = result {
            let is_unreadable = matches!(error, Error::Unreadable { .. });
            let advice = if is_unreadable { "Erase the unreadable save " } else { "This cartridge cannot save" };
            console.video.text(Plane::A, 2, 6).print(advice);
        }
        write!(console.video.text(Plane::A, 2, 2), "Presses: {:5}", tally.presses);
        console.video.commit();
    }
}
