//! The time that a save takes.
#![no_std]
#![no_main]

use core::hint::black_box;

use console_test_roms::timer::timed;
use megadrive::math::{Fix32, Vec2};
use megadrive::save::{Savable, Save, Saves, Slot};
use megadrive::{Console, heapless, log};

#[derive(Savable, PartialEq)]
struct Bytes<const N: usize>([u8; N]);

impl<const N: usize> Save for Bytes<N> {
    const NAME: &str = "bytes";
    const VERSION: u16 = 1;
}

#[derive(Savable, Clone, Copy, Default, PartialEq)]
enum Item {
    #[default]
    Nothing,
    Sword,
    Shield,
    Bow,
    Key,
    Potion,
    Lamp,
    Map,
}

#[derive(Savable, Default, PartialEq)]
struct Member {
    level: u8,
    health: i16,
    magic: i16,
    experience: u32,
    weapon: Item,
}

/// 100 bytes, as a game would have them.
#[derive(Savable, Default, PartialEq)]
struct Party {
    name: heapless::String<8>,
    place: Vec2<Fix32>,
    map: u8,
    gold: u32,
    frames: u32,
    best_time: Option<u16>,
    members: [Member; 3],
    bag: [Item; 8],
    opened: [bool; 32],
}

impl Save for Party {
    const NAME: &str = "party";
    const VERSION: u16 = 1;
}

fn measure<T: Save + PartialEq>(saves: &mut Saves, slot: Slot<T>, value: &T, ids: [&str; 3]) {
    log!("{} 1", ids[0]);
    timed(|| saves.store(slot, black_box(value))).unwrap();
    log!("{} 1", ids[1]);
    timed(|| saves.store(slot, black_box(value))).unwrap();
    log!("{} 1", ids[2]);
    assert!(timed(|| black_box(saves.load(slot))).unwrap() == *value);
}

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    const BYTES: Slot<Bytes<100>> = Slot::new(0);
    const PARTY: Slot<Party> = Slot::new(1);
    let saves = &mut console.saves;
    let bytes = Bytes(core::array::from_fn(|index| index as u8));
    let party = Party { name: "Adelaide".try_into().unwrap(), best_time: Some(9), ..Party::default() };
    log!("empty 1");
    timed(|| {});
    measure(saves, BYTES, &bytes, ["V3", "V1", "V2"]);
    measure(saves, PARTY, &party, ["V7", "V5", "V6"]);
    measure(saves, Slot::new(2), &Bytes([7; 1000]), ["V11", "V9", "V10"]);
    // Only the slot that was used last is known to be readable, so these are as after power-on.
    log!("V4 1");
    timed(|| saves.store(BYTES, black_box(&bytes))).unwrap();
    log!("V8 1");
    timed(|| saves.store(PARTY, black_box(&party))).unwrap();
    log!("done");
    loop {
        console.video.commit();
    }
}
