//! A power cut after any byte leaves the old save or the new one.

use megadrive::save::Reader;

use super::*;

/// A `World` that has grown from `OLD` bytes to `N`.
#[derive(Savable, Debug, PartialEq)]
struct Grown<const OLD: usize, const N: usize>([u8; N]);

impl<const OLD: usize, const N: usize> Save for Grown<OLD, N> {
    const NAME: &str = "world";
    const VERSION: u16 = 4;

    fn migrate(_: u16, old: &mut Reader) -> Option<Self> {
        let old: [u8; OLD] = old.read()?;
        Some(Self(std::array::from_fn(|index| old[index % OLD])))
    }
}

/// Cuts the power after each byte that storing `new`, or else erasing, writes, also with that byte garbled. Returns what
/// each cut leaves, ending with the whole change.
fn cuts<T: Save + PartialEq>(start: &[u8], slot: Slot<T>, new: Option<T>) -> Vec<Vec<u8>> {
    let (mut console, machine) = console();
    machine.set_save_ram(start);
    let (old, wanted) = (console.saves.load(slot), new.ok_or(Error::Empty));
    let change = |saves: &mut Saves| match &wanted {
        Ok(value) => saves.store(slot, value),
        Err(_) => saves.erase(slot),
    };
    change(&mut console.saves).unwrap();
    let (end, mut left) = (machine.save_ram(), vec![start.to_vec()]);
    for bytes in 0.. {
        machine.set_save_ram(start);
        machine.cut_power_after(bytes);
        let result = change(&mut console.saves);
        assert!(&console.saves.load(slot) == if result.is_ok() { &wanted } else { &old }, "after {bytes} bytes");

        let (before, after) = (left.last().unwrap(), machine.save_ram());
        if let Some(at) = before.iter().zip(&after).position(|(a, b)| a != b) {
            let mut garbled = after.clone();
            garbled[at] ^= 0x5A;
            machine.set_save_ram(&garbled);
            assert!([&old, &wanted].contains(&&console.saves.load(slot)), "with byte {bytes} garbled");
        }
        left.push(after);
        if result.is_ok() && left.last() == Some(&end) {
            break;
        }
    }
    left
}

/// Also cuts the store and the erasure that follow some of the cuts.
fn cuts_twice<T: Save + PartialEq>(start: &[u8], slot: Slot<T>, make: impl Fn(usize) -> T, seed: usize) -> Vec<u8> {
    let mut left = cuts(start, slot, Some(make(seed)));
    assert!(left.len() > T::MAX_SIZE + 20);
    for interrupted in left.iter().step_by(left.len() / 3).chain(left.iter().rev().step_by(3).take(5)) {
        cuts(interrupted, slot, Some(make(99)));
        cuts(interrupted, slot, None);
    }
    left.pop().unwrap()
}

#[test]
fn in_a_blank_slot_and_over_saves() {
    (0..4).fold(vec![0; 4096], |ram, seed| cuts_twice(&ram, SMALL, world, seed));
}

#[test]
fn from_sav1_to_sav2_and_to_a_new_version() {
    for newer in 0..2 {
        let mut ram = vec![0; 4096];
        put_sav1(&mut ram, [1, 1, 1 - newer], 7, &world::<100>(50).0);
        put_sav1(&mut ram, [1, 1, newer], 8, &world::<100>(51).0);
        (0..2).fold(ram.clone(), |ram, seed| cuts_twice(&ram, SMALL, world, seed));
        cuts_twice(&ram, Slot::new(1), |seed| Grown::<100, 120>(world(seed).0), 0);
    }
}

#[test]
fn while_a_slot_grows_shrinks_or_moves() {
    let moves = [
        (0, 1, Slot::spanning(0, 2)),
        (1, 1, Slot::spanning(0, 2)),
        (0, 2, Slot::spanning(0, 3)),
        (0, 2, Slot::new(0)),
        (3, 1, Slot::spanning(0, 2).moved_from(3, 1)),
    ];
    for (first, count, slot) in moves {
        for (newer, is_sav1) in [(0, true), (1, true), (0, false), (1, false)] {
            let (mut ram, old) = (vec![0; 8192], Slot::spanning(first, count));
            if is_sav1 {
                put_sav1(&mut ram, [first, count, 1 - newer], 0, &world::<8>(50).0);
                put_sav1(&mut ram, [first, count, newer], 1, &world::<8>(51).0);
            } else {
                play(&mut ram, |saves| (49 - usize::from(newer)..52).try_for_each(|n| saves.store(old, &world(n))))
                    .unwrap();
            }
            assert_eq!(play(&mut ram, |saves| saves.load(slot)), Ok(Grown(world(51).0)));
            let mut ram = cuts_twice(&ram, slot, |seed| Grown::<8, 8>(world(seed).0), 0);
            assert!(play(&mut ram, |saves| saves.load::<World<8>>(old)).is_err(), "the old save is left");
        }
    }
}

#[test]
fn while_a_slot_grows_whose_save_lies_across_both_new_copies() {
    let (mut ram, slot) = (vec![0; 8192], Slot::spanning(0, 3));
    put_sav1(&mut ram, [0, 2, 0], 0, &world::<1008>(50).0);
    put_sav1(&mut ram, [0, 2, 1], 1, &world::<1008>(51).0);
    assert_eq!(play(&mut ram, |saves| saves.load(slot)), Ok(Grown(world(51).0)));
    assert!(cuts(&ram, slot, Some(Grown::<1008, 8>([1; 8]))).len() > 1008);
}

#[test]
fn while_the_size_of_the_chip_is_tested() {
    let mut start = vec![0; 8192];
    play(&mut start, |saves| (0..4).try_for_each(|slot| saves.store(Slot::new(slot), &world::<1004>(0)))).unwrap();
    // A large chip may hold a small one's contents several times over.
    for (start, bytes) in [start.repeat(4), start].iter().flat_map(|ram| (0..12).map(move |bytes| (ram, bytes))) {
        let (mut console, machine) = console();
        machine.set_save_ram(start);
        machine.cut_power_after(bytes);
        assert!(console.saves.store(Slot::new(4), &hero(1)).is_err());
        (0..4).for_each(|slot| assert!(console.saves.load(Slot::new(slot)) == Ok(world::<1004>(0))));
    }
}
