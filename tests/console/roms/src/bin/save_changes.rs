//! Saves whose types and slots change. Each pair of types stands for two releases of one game.
#![no_std]
#![no_main]

use core::hint::black_box;

use megadrive::log;
use megadrive::save::{Reader, Savable, Save, Slot};

macro_rules! save {
    ($t:ty, $n:expr, $v:expr) => {
        impl Save for $t {
            const NAME: &str = $n;
            const VERSION: u16 = $v;
        }
    };
}

#[derive(Savable, Debug, Default)]
struct A1 {
    level: u8,
    score: u32,
    lives: u8,
}
#[derive(Savable, Debug, Default)]
struct A2 {
    score: u32,
    level: u8,
    lives: u8,
}
save!(A1, "a", 1);
save!(A2, "a", 1);
#[derive(Savable, Debug)]
enum Item1 {
    Sword = 1,
    Shield = 5,
    Key = 9,
}
#[derive(Savable, Debug)]
enum Item2 {
    Sword = 1,
    Bow = 2,
    Shield = 5,
    Key = 9,
}
save!(Item1, "i", 1);
save!(Item2, "i", 1);

#[derive(Savable, Debug)]
struct P1 {
    level: u8,
    map: [u8; 900],
}
#[derive(Savable, Debug)]
struct P2 {
    level: u8,
    map: [u8; 900],
    more: [u8; 200],
}
#[derive(Savable, Debug)]
struct Settings {
    volume: u8,
}
save!(P1, "p", 1);
save!(Settings, "s", 1);
impl Save for P2 {
    const NAME: &str = "p";
    const VERSION: u16 = 2;
    fn migrate(_: u16, old: &mut Reader) -> Option<Self> {
        Some(P2 { level: old.read()?, map: old.read()?, more: [0; 200] })
    }
}
#[derive(Savable, Debug, Default)]
struct V1 {
    level: u8,
    score: u32,
}
#[derive(Savable, Debug, Default)]
struct V2 {
    level: u8,
    score: u32,
    lives: u8,
}
save!(V1, "v", 1);
save!(V2, "v", 2);

#[derive(Savable, Debug, Default)]
struct M1 {
    level: u8,
    coins: u16,
    score: u32,
}
#[derive(Savable, Debug, Default)]
struct M2 {
    level: u8,
    score: u32,
}
save!(M1, "m", 1);
impl Save for M2 {
    const NAME: &str = "m";
    const VERSION: u16 = 2;
    // `coins` was dropped, and the author forgot to skip it.
    fn migrate(_: u16, old: &mut Reader) -> Option<Self> {
        Some(M2 { level: old.read()?, score: old.read()? })
    }
}

#[megadrive::entry]
fn main(mut c: megadrive::Console) -> ! {
    let s = &mut c.saves;
    s.store(const { Slot::new(0) }, &A1 { level: 7, score: 1200, lives: 3 }).unwrap();
    log!("1 reordered fields, same VERSION: {:?}", s.load::<A2>(const { Slot::new(0) }));
    s.store(const { Slot::new(1) }, &Item1::Key).unwrap();
    log!("2 stored Key=9, variant Bow=2 added: {:?}", s.load::<Item2>(const { Slot::new(1) }));

    s.store(const { Slot::new(2) }, &P1 { level: 40, map: [1; 900] }).unwrap();
    // The build would fail if it knew this slot.
    let settings = Slot::<Settings>::new(black_box(3));
    s.store(settings, &Settings { volume: 9 }).unwrap();
    const GROWN: Slot<P2> = Slot::spanning(2, 2);
    log!("3 grown to spanning(2,2), with migrate: {:?}", s.load(GROWN).map(|p| p.level));
    for n in 1..=2 {
        let r = s.store(GROWN, &P2 { level: n, map: [0; 900], more: [0; 200] });
        log!(
            "4 store {n}: {r:?}; old save {:?}; settings in slot 3 {:?}",
            s.load::<P1>(const { Slot::new(2) }).map(|p| p.level),
            s.load::<Settings>(settings)
        );
    }
    let r = s.store(settings, &Settings { volume: 5 });
    log!("4b settings stored {r:?}; progress (last stored 2) is now {:?}", s.load(GROWN).map(|p| p.level));

    s.store(const { Slot::new(5) }, &V2 { level: 40, score: 99999, lives: 9 }).unwrap();
    const FILE: Slot<V1> = Slot::new(5);
    for _ in 0..2 {
        // The manual's own three lines, in the older release.
        let mut progress = s.load(FILE).unwrap_or_default();
        progress.level += 1;
        log!("5 store over a later version: {:?}", s.store(FILE, &progress));
    }
    log!("5 the newer release then sees {:?}", s.load::<V2>(const { Slot::new(5) }));

    s.store(const { Slot::new(6) }, &M1 { level: 2, coins: 77, score: 1200 }).unwrap();
    log!("6 migrate leaves bytes unread: {:?}", s.load::<M2>(const { Slot::new(6) }));
    let r = s.store(const { Slot::spanning(8, 2).moved_from(2, 1) }, &s.load(GROWN).unwrap());
    log!("7 moved: {r:?}; now {:?}", s.load::<P2>(const { Slot::spanning(8, 2) }).map(|p| p.level));
    loop {
        c.video.commit();
    }
}
