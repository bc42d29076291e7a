//! Slots that overlap, and chips that are too small for them.

use super::*;

#[test]
fn missing_save_ram_is_noticed() {
    play(&mut Vec::new(), |saves| {
        assert_eq!((saves.store(HERO, &hero(1)), saves.load(HERO)), (Err(Error::NoSaveRam), Err(Error::Empty)));
    });
}

#[test]
fn a_slot_past_the_end_of_a_small_chip_is_refused_and_changes_nothing() {
    for (slots, stores) in [1, 2, 4, 8].into_iter().flat_map(|slots| (0..3).map(move |stores| (slots, stores))) {
        let mut ram = vec![0xFF; 2048 * usize::from(slots)];
        for slot in (0..slots).cycle().take(usize::from(slots) * stores) {
            play(&mut ram, |saves| saves.store(Slot::new(slot), &world::<1004>(0))).unwrap();
        }
        let before = ram.clone();
        for slot in slots..16 {
            play(&mut ram, |saves| {
                assert_eq!(saves.store(Slot::new(slot), &hero(1)), Err(Error::SaveRamTooSmall));
                assert_eq!(
                    saves.store(Slot::spanning(slots - 1, slot - slots + 2), &hero(1)),
                    Err(Error::SaveRamTooSmall)
                );
                assert_eq!(saves.load::<World<1004>>(Slot::new(slot)), Err(Error::Empty));
                assert_eq!(saves.erase::<World<1004>>(Slot::new(slot)), Ok(()));
            });
            assert!(ram == before);
        }
        let mut large = before.repeat(16 / usize::from(slots));
        play(&mut large, |saves| saves.store(Slot::new(slots), &hero(1))).unwrap();
        assert!(large.starts_with(&before));
    }
}

#[test]
fn a_slot_does_not_grow_over_another_save_of_the_game() {
    let (mut ram, neighbor, grown) = (vec![0; 8192], Slot::<Hero>::new(2), Slot::<World<100>>::spanning(1, 2));
    play(&mut ram, |saves| {
        saves.store(SMALL, &world(1)).and(saves.store(neighbor, &hero(2))).unwrap();
        assert_eq!(saves.store(grown, &world(3)), Err(Error::Overlap { slot: 2 }));
        assert_eq!((saves.load(grown), saves.load(neighbor)), (Ok(world(1)), Ok(hero(2))));
    });
    // To a game that has no such save, it is another game's.
    play(&mut ram, |saves| {
        saves.store(grown, &world(3)).unwrap();
        assert_eq!(saves.store(neighbor, &hero(4)), Err(Error::Overlap { slot: 1 }));
        assert_eq!((saves.erase(neighbor), saves.load(grown)), (Ok(()), Ok(world(3))));
    });
}

#[test]
fn a_slot_does_not_grow_over_another_of_the_players_files() {
    let (mut ram, grown) = (vec![0; 8192], Slot::<World<100>>::spanning(1, 2));
    play(&mut ram, |saves| (1..3).try_for_each(|file| saves.store(Slot::new(file), &world::<100>(file.into()))))
        .unwrap();
    play(&mut ram, |saves| {
        assert_eq!((saves.load(grown), saves.store(grown, &world(3))), (Ok(world(1)), Err(Error::Overlap { slot: 2 })));
        assert_eq!((saves.erase(grown), saves.load(grown)), (Ok(()), Err(Error::Empty)));
        saves.store(grown, &world(3)).unwrap();
    });
}

#[test]
fn an_older_release_leaves_a_grown_slot_alone() {
    let mut ram = vec![0; 8192];
    for _ in 0..2 {
        play(&mut ram, |saves| saves.store(Slot::spanning(1, 2), &World::<1500, 4>([1; _]))).unwrap();
        let unreadable = Error::Unreadable { version: 4 };
        let results = play(&mut ram, |saves| (saves.load(SMALL), saves.store(SMALL, &world(0))));
        assert_eq!(results, (Err(unreadable), Err(unreadable)));
    }
}
