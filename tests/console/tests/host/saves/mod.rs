mod changes;
mod formats;
mod power_cuts;
mod slots;

use megadrive::save::{Error, Savable, Save, Saves, Slot};
use megadrive::testing::console;

#[derive(Savable, Clone, Debug, PartialEq)]
enum Place {
    Home,
    Road(u8),
    Cave { depth: u8, x: i16 },
}

#[derive(Savable, Clone, Debug, PartialEq)]
struct Hero {
    level: u8,
    debt: i16,
    score: u32,
    has_key: bool,
    initial: char,
    best_time: Option<u16>,
    place: Place,
    visits: (Place, Place),
    steps: usize,
    name: megadrive::heapless::String<8>,
    items: megadrive::heapless::Vec<u16, 4>,
}

impl Save for Hero {
    const NAME: &str = "hero";
    const VERSION: u16 = 1;
}

fn hero(score: u32) -> Hero {
    Hero {
        level: 7,
        debt: -2,
        score,
        has_key: true,
        initial: 'é',
        best_time: Some(300),
        place: Place::Cave { depth: 9, x: -3 },
        visits: (Place::Home, Place::Road(5)),
        steps: 70_000,
        name: "Ada".try_into().unwrap(),
        items: [4, 5].into(),
    }
}

#[derive(Savable, Debug, PartialEq)]
struct World<const N: usize, const VERSION: u16 = 3>([u8; N]);

impl<const N: usize, const VERSION: u16> Save for World<N, VERSION> {
    const NAME: &str = "world";
    const VERSION: u16 = VERSION;
}

fn world<const N: usize>(seed: usize) -> World<N> {
    World(std::array::from_fn(|index| ((index + seed) % 251) as u8))
}

/// A `SAV1` copy of a `World`, laid out as `docs/internals/save-format.md` says.
fn put_sav1(ram: &mut [u8], [first, count, copy]: [u8; 3], sequence: u16, contents: &[u8]) {
    let crc = |bytes: &[u8]| {
        let shift = |crc: u32, _| crc >> 1 ^ if crc & 1 == 0 { 0 } else { 0xEDB8_8320 };
        (!bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))).to_be_bytes()
    };
    let words = [3, contents.len() as u16, sequence, u16::from_be_bytes([first, count])].map(u16::to_be_bytes);
    let (fields, mut body) = ([&crc(b"world"), words.as_flattened()].concat(), contents.to_vec());
    body.resize(contents.len().next_multiple_of(4), 0);
    let bytes = [b"SAV1", &fields[..], &crc(&[&body[..], &fields].concat()), &body].concat();
    ram[1024 * usize::from(2 * first + copy * count)..][..bytes.len()].copy_from_slice(&bytes);
}

/// Runs `game` on a console that has just been switched on with this save RAM, and keeps what it writes there.
fn play<R>(ram: &mut Vec<u8>, game: impl FnOnce(&mut Saves) -> R) -> R {
    let (mut console, machine) = console();
    machine.set_save_ram(ram);
    let result = game(&mut console.saves);
    *ram = machine.save_ram();
    result
}

const HERO: Slot<Hero> = Slot::new(0);
const SMALL: Slot<World<100>> = Slot::new(1);
const LARGE: Slot<World<1500>> = Slot::spanning(2, 2);

#[test]
fn blank_or_random_save_ram_holds_no_save_and_takes_one() {
    let (mut console, machine) = console();
    let random = (0..20).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        std::iter::repeat_with(|| random.u8(..)).take(0x8000).collect()
    });
    for contents in [vec![0; 0x8000], vec![0xFF; 0x8000], b"SAV1".repeat(0x2000)].into_iter().chain(random) {
        machine.set_save_ram(&contents);
        for number in 0..16 {
            let slot = Slot::<World<1004>>::new(number);
            assert_eq!(console.saves.load(slot), Err(Error::Empty));
            (0..2).for_each(|_| console.saves.store(slot, &world(number.into())).unwrap());
        }
        (0..16).for_each(|number| assert_eq!(console.saves.load(Slot::new(number)), Ok(world::<1004>(number.into()))));
    }
}

#[test]
fn any_damaged_bit_brings_back_the_save_before() {
    let (mut console, machine) = console();
    machine.set_save_ram(&[0; 4096]);
    (0..2).for_each(|seed| console.saves.store(SMALL, &world(seed)).unwrap());
    let intact = machine.save_ram();
    for bit in 0..120 * 8 {
        let mut damaged = intact.clone();
        damaged[3072 + bit / 8] ^= 1 << (bit % 8);
        machine.set_save_ram(&damaged);
        assert_eq!(console.saves.load(SMALL), Ok(world(0)), "bit {bit}");
    }
}

#[test]
fn the_newer_copy_wins_when_the_count_of_stores_wraps() {
    let (mut console, _machine) = console();
    let slot = Slot::<World<1>>::new(0);
    for count in 0..40 {
        console.saves.store(slot, &world(count)).unwrap();
        assert_eq!(console.saves.load(slot), Ok(world(count)));
    }
}

#[test]
#[should_panic = "too large for its slot"]
fn a_save_must_fit_its_slot() {
    Slot::<World<1005>>::new(0);
}
