//! A save whose type has changed gives the right values or `Unreadable`. Each pair of types stands for two releases.

use std::fmt::Debug;

use megadrive::heapless::{String, Vec as List};
use megadrive::math::Fix16;
use megadrive::save::{Reader, Writer};

use super::*;

/// Makes any type a save. With `PADDING` it can fill its slot, which leaves no room for its names.
#[derive(Savable, Debug, PartialEq)]
struct File<T, const PADDING: usize, const VERSION: u16>(T, [u8; PADDING]);

impl<T: Savable, const PADDING: usize, const VERSION: u16> Save for File<T, PADDING, VERSION> {
    const NAME: &str = "file";
    const VERSION: u16 = VERSION;

    fn migrate(_: u16, old: &mut Reader) -> Option<Self> {
        old.read()
    }
}

/// What the release with `New` and `VERSION` makes of `old`. If it cannot read it, it must leave it alone too.
fn reread<Old: Savable, New: Savable + Default, const PADDING: usize, const VERSION: u16>(old: Old) -> Option<New> {
    let mut ram = vec![0; 2048];
    play(&mut ram, |saves| saves.store(Slot::new(0), &File::<_, PADDING, 1>(old, [0; _]))).unwrap();
    let (before, slot) = (ram.clone(), Slot::<File<New, PADDING, VERSION>>::new(0));
    let loaded = play(&mut ram, |saves| saves.load(slot));
    let stored = play(&mut ram, |saves| saves.store(slot, &File(New::default(), [0; _])));
    assert_eq!(stored.err(), loaded.as_ref().err().copied());
    assert!(loaded.is_ok() || (stored == Err(Error::Unreadable { version: 1 }) && ram == before));
    loaded.ok().map(|file| file.0)
}

fn changed<New: Savable + Default>(old: impl Savable) -> Option<New> {
    reread::<_, New, 0, 1>(old)
}

fn migrated<New: Savable + Default>(old: impl Savable) -> Option<New> {
    reread::<_, New, 0, 2>(old)
}

/// For types of 4 bytes, or enums of up to that.
fn changed_when_full<New: Savable + Default>(old: impl Savable) -> Option<New> {
    reread::<_, New, 1000, 1>(old)
}

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Savable, Clone, Debug, Default, PartialEq)] $item)* };
}

types! {
    struct Stats { lives: u8, keys: u8, score: u16 }
    struct Swapped { keys: u8, lives: u8, score: u16 }
    struct Reordered { score: u16, lives: u8, keys: u8 }
    struct Retyped { lives: u8, keys: u8, score: i16 }
    struct Renamed { hearts: u8, keys: u8, score: u16 }
    struct AllRenamed { hearts: u8, locks: u8, points: u16 }
    struct SwappedAndRenamed { keys: u8, lives: u8, points: u16 }
    struct RenamedAndMoved { keys: u8, hearts: u8, score: u16 }

    enum Item { #[default] Sword, Shield, Key }
    enum Inserted { #[default] Sword, Bow, Shield, Key }
    enum Removed { #[default] Sword, Key, Bow }
    enum Appended { #[default] Sword, Shield, Key, Bow { arrows: u8 } }
    enum Reworded { #[default] Blade, Shield, Pass }
}

const STATS: Stats = Stats { lives: 3, keys: 7, score: 40_000 };

#[test]
fn fields_may_be_renamed_but_not_moved_or_retyped() {
    let renamed = Some(Renamed { hearts: 3, keys: 7, score: 40_000 });
    assert_eq!([changed(STATS), changed_when_full(STATS)], [renamed.clone(), renamed]);
    assert_eq!(changed(STATS), Some(AllRenamed { hearts: 3, locks: 7, points: 40_000 }));
    macro_rules! refused {
        ($($type:ty),*) => { $(assert_eq!([changed::<$type>(STATS), changed_when_full(STATS)], [None, None]);)* };
    }
    refused!(Swapped, Reordered, Retyped, SwappedAndRenamed, RenamedAndMoved, (u8, u8, u16), [u8; 4], u32);
}

#[test]
fn variants_may_be_renamed_or_appended_but_not_moved() {
    assert_eq!([changed(Item::Key), changed_when_full(Item::Key)], [const { Some(Appended::Key) }; 2]);
    assert_eq!(changed(Item::Key), Some(Reworded::Pass));
    assert_eq!([changed::<Inserted>(Item::Key), changed_when_full(Item::Key)], [None, None]);
    assert_eq!([changed::<Removed>(Item::Shield), changed_when_full(Item::Shield)], [None, None]);
    assert_eq!(changed::<Item>(Appended::Bow { arrows: 1 }), None);
}

#[test]
fn a_change_is_noticed_however_deep_it_lies() {
    types! {
        struct Outer { lives: u8, inner: Inner }
        struct Inner { keys: u8 }
        struct NewOuter { keys: u8, inner: NewInner }
        struct NewInner { lives: u8 }
        struct Twin { lives: u8, keys: u8, score: u16 }
    }
    assert_eq!(changed::<[Option<Swapped>; 2]>([None, Some(STATS)]), None);
    assert_eq!(changed::<List<(u8, Inserted), 4>>(List::<_, 4>::from([(1u8, Item::Key)])), None);
    assert_eq!(changed::<NewOuter>(Outer::default()), None);
    assert_eq!(changed::<(Stats, Swapped)>((STATS, Twin::default())), None);
    assert_eq!(changed::<(Stats, Swapped)>((STATS, STATS)), None);
    assert!(changed::<(Stats, Renamed)>((STATS, Twin::default())).is_some());
}

#[test]
fn types_of_one_size_are_told_apart() {
    assert_eq!(changed::<([u8; 2], [u8; 3])>(([1u8; 3], [2u8; 2])), None);
    assert_eq!(changed::<[i8; 32]>([200u8; 32]), None);
    assert_eq!((changed::<Fix16>(64i16), changed::<f32>(1u32), changed::<bool>(1u8)), (None, None, None));
    assert_eq!((changed::<Item>(1u8), changed::<Option<u8>>((true, 1u8))), (None, None));
    assert_eq!(changed(String::<4>::try_from("Ada").unwrap()), String::<9>::try_from("Ada").ok());
}

#[test]
fn a_migration_must_read_all_that_was_stored_as_it_was_stored() {
    assert_eq!(migrated(STATS), Some((3u8, 7u8, 40_000u16)));
    assert_eq!(migrated((Item::Key, Some(5u8), 64i16)), Some((2u8, (true, 5u8), Fix16::ONE)));
    assert_eq!((migrated::<(u8, u8)>(STATS), migrated::<(u16, u8, u8)>(STATS)), (None, None));
    // The old save is read with a type that has changed since.
    assert_eq!((migrated::<Swapped>(STATS), migrated::<(u8, Inserted)>((1u8, Item::Key))), (None, None));
}

#[test]
fn a_hand_written_impl_may_read_otherwise_than_it_writes() {
    #[derive(Debug, Default, PartialEq)]
    struct Pair(u8, u8);

    impl Savable for Pair {
        const MAX_SIZE: usize = 2;

        fn encode(&self, writer: &mut Writer) {
            writer.write(&u16::from_be_bytes([self.0, self.1]));
        }

        fn decode(reader: &mut Reader) -> Option<Self> {
            reader.read().map(|(high, low)| Self(high, low))
        }
    }
    assert_eq!(changed((Pair(1, 2), STATS)), Some((Pair(1, 2), STATS)));
    assert_eq!(changed::<(Pair, Swapped)>((Pair(1, 2), STATS)), None);
    assert_eq!(changed::<Pair>(-1i16), None);
}

#[test]
fn more_types_than_the_table_lists_are_still_checked() {
    macro_rules! many {
        ($($name:ident)*) => {
            types! { $(struct $name { field: u8 })* struct Many($($name),*); }
        };
    }
    many!(A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 C0 C1 C2 C3 C4 C5 C6 C7 C8 C9
        D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 E0 E1 E2 E3 E4 E5 E6 E7 E8 E9);
    assert_eq!(changed((Many::default(), STATS)), Some((Many::default(), STATS)));
    assert_eq!(changed::<(Many, Swapped)>((Many::default(), STATS)), None);
}

#[test]
fn values_of_every_size_cross_the_buffers_at_every_offset() {
    type Mixed = (List<u8, 70>, (u128, i64, u32, i16), [bool; 9], List<u16, 40>);
    for length in 0..70 {
        let value: Mixed =
            ((0..length).collect(), (u128::MAX / 7, -5, 6, -7), [true; 9], (0..u16::from(length / 2)).collect());
        assert_eq!(changed(value.clone()), Some(value));
    }
}

#[test]
fn an_unreadable_save_stays_until_it_is_erased() {
    let (mut ram, older) = (vec![0; 2048], Slot::<World<2, 2>>::new(0));
    play(&mut ram, |saves| {
        saves.store(Slot::new(0), &World::<2>([8, 9])).unwrap();
        let refusal = saves.store(older, &World([0; 2])).unwrap_err();
        assert!(refusal == Error::Unreadable { version: 3 } && refusal.to_string().contains("erase the slot"));
        assert_eq!(saves.load(Slot::new(0)), Ok(World::<2>([8, 9])));
        assert_eq!([saves.erase(older), saves.store(older, &World([0; 2]))], [Ok(()); 2]);
    });
}

#[test]
fn old_versions_migrate_and_others_are_not_misread() {
    #[derive(Savable, Debug, PartialEq)]
    struct Wider(u16, u16);

    impl Save for Wider {
        const NAME: &str = "world";
        const VERSION: u16 = 4;

        fn migrate(version: u16, old: &mut Reader) -> Option<Self> {
            let [first, second]: [u8; 2] = old.read()?;
            (version == 3).then_some(Self(first.into(), second.into()))
        }
    }

    fn load<T: Save + Debug>(console: &megadrive::Console) -> Result<T, Error> {
        console.saves.load(Slot::new(5))
    }

    let (mut console, _machine) = console();
    console.saves.store(Slot::new(5), &World::<2>([8, 9])).unwrap();
    assert_eq!(load(&console), Ok(Wider(8, 9)));
    let unreadable = Some(Error::Unreadable { version: 3 });
    assert_eq!([load::<World<2, 2>>(&console).err(), load::<World<2, 4>>(&console).err()], [unreadable; 2]);
    assert_eq!([load::<World<1>>(&console).err(), load::<World<3>>(&console).err()], [unreadable; 2]);
    assert_eq!(load::<Hero>(&console), Err(Error::Empty));

    // Another game's save replaces this one, although the older copy is still there.
    console.saves.store(Slot::new(5), &hero(1)).unwrap();
    assert_eq!(load::<World<2>>(&console), Err(Error::Empty));
}
