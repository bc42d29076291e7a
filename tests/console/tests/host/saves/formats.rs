//! The bytes of both formats.

use megadrive::input::Buttons;
use megadrive::math::{Angle, Fix16, Fix32, Vec2};

use super::*;

/// Separate programs made these from `docs/internals/save-format.md`. They must open in every release, so they never change.
const GOLDEN_1: &[u8] = include_bytes!("../../../golden/save-1.sram");
const GOLDEN_2: &[u8] = include_bytes!("../../../golden/save-2.sram");

/// It leaves no room for its names.
#[derive(Savable, Debug, PartialEq)]
struct Full {
    coins: u16,
    keys: u16,
    place: Place,
    map: [u8; 996],
}

impl Save for Full {
    const NAME: &str = "full";
    const VERSION: u16 = 1;
}

#[test]
fn the_golden_file_of_sav1_opens_and_takes_new_saves() {
    let mut ram = GOLDEN_1.to_vec();
    play(&mut ram, |saves| {
        assert!((saves.load(HERO), saves.load(LARGE)) == (Ok(hero(0x0102_0304)), Ok(world(0))));
        assert_eq!(saves.load(SMALL), Err(Error::Empty));
        for score in 0..3 {
            saves.store(HERO, &hero(score)).unwrap();
            assert_eq!((saves.load(HERO), saves.load(LARGE)), (Ok(hero(score)), Ok(world(0))));
        }
    });
    let mut made = vec![0xFF; 8192];
    put_sav1(&mut made, [2, 2, 0], 0, &world::<1500>(0).0);
    assert!(made[4096..] == GOLDEN_1[4096..], "the other tests' `SAV1` copies are not the real thing");
}

#[test]
fn the_golden_file_of_sav2_opens_and_is_what_we_write() {
    let full = Full { coins: 1, keys: 2, place: Place::Cave { depth: 9, x: -3 }, map: world(0).0 };
    play(&mut GOLDEN_2.to_vec(), |saves| {
        assert!((saves.load(HERO), saves.load(LARGE)) == (Ok(hero(0x0102_0304)), Ok(world(0))));
        assert_eq!(saves.load(Slot::new(1)).as_ref(), Ok(&full));
    });
    let mut ram = vec![0xFF; 8192];
    play(&mut ram, |saves| {
        [1, 0x0102_0304].into_iter().for_each(|score| saves.store(HERO, &hero(score)).unwrap());
        saves.store(Slot::new(1), &full).unwrap();
        saves.store(LARGE, &world(0)).unwrap();
    });
    assert!(ram == GOLDEN_2);
}

#[test]
fn full_sav1_saves_open_and_are_replaced_in_every_layout() {
    fn check<const N: usize>() {
        let count = ((N + 20) / 1024) as u8;
        for (first, sequence) in (0..=16 - count).zip([0, 1, 0x7FFF, 0xFFFF].into_iter().cycle()) {
            let (mut ram, slot, newer) = (vec![0; 0x8000], Slot::spanning(first, count), first % 2);
            put_sav1(&mut ram, [first, count, 1 - newer], sequence, &world::<N>(1).0);
            put_sav1(&mut ram, [first, count, newer], sequence.wrapping_add(1), &world::<N>(2).0);
            play(&mut ram, |saves| {
                assert!(saves.load(slot) == Ok(world::<N>(2)), "{slot:?}");
                assert!(saves.store(slot, &world(3)).is_ok() && saves.load(slot) == Ok(world(3)), "{slot:?}");
            });
        }
    }
    macro_rules! check_counts { ($($count:literal)*) => { $(check::<{ $count * 1024 - 20 }>();)* } }
    check_counts!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
}

#[test]
fn the_librarys_types_have_the_documented_bytes() {
    #[derive(Savable, Debug, PartialEq)]
    struct Motion(Vec2<Fix32>, Fix16, Angle, Buttons, f32, isize);

    impl Save for Motion {
        const NAME: &str = "motion";
        const VERSION: u16 = 1;
    }

    let (mut console, machine) = console();
    let motion = Motion(Vec2::new(Fix32::ONE, -Fix32::ONE), Fix16::ONE, Angle::DOWN, Buttons::UP, 1.0, -2);
    console.saves.store(Slot::new(0), &motion).unwrap();
    let bytes = [0, 0, 4, 0, 255, 255, 252, 0, 0, 64, 1, 0, 0, 1, 0x3F, 0x80, 0, 0, 255, 255, 255, 254];
    assert_eq!((&machine.save_ram()[20..42], console.saves.load(Slot::new(0))), (&bytes[..], Ok(motion)));
}
