//! Both drivers, on a ROM that GNU `as` assembles from `probe.s`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use mega_emulator::{BlastEm, GenesisPlusGx, Headless, Picture, PowerOn, Region, button};

const FRAMES: u32 = 0xFF_0000;
const VERSION: u32 = 0xFF_0004;
const UNTOUCHED: u32 = 0xFF_0100;
const RED: [u8; 3] = [7, 0, 0];
const GREEN: [u8; 3] = [0, 7, 0];

fn assemble(folder: &Path, variant: &str) -> PathBuf {
    let rom = folder.join("probe.md");
    let run = |tool: &str, args: &[&str]| {
        let status = Command::new(format!("m68k-linux-gnu-{tool}")).args(args).current_dir(folder).status();
        assert!(status.expect("run tests/setup").success());
    };
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/probe.s");
    run("as", &["-m68000", "--defsym", &format!("{variant}=1"), source, "-o", "probe.o"]);
    run("ld", &["-Ttext=0", "-e0", "--oformat=binary", "probe.o", "-o", "probe.md"]);
    rom
}

fn switch_on(variant: &str, power_on: PowerOn) -> GenesisPlusGx {
    let rom = fs::read(assemble(tempfile::tempdir().unwrap().path(), variant)).unwrap();
    GenesisPlusGx::new(&rom, power_on).unwrap()
}

fn has_backdrop(picture: &Picture, colour: [u8; 3]) -> bool {
    let expected = |x, y| if (x, y) == (0, 0) { [1, 2, 5] } else { colour };
    (picture.width(), picture.height()) == (320, 224) && picture.pixels().all(|(x, y, pixel)| pixel == expected(x, y))
}

#[test]
fn consoles_in_one_process_keep_their_own_state() {
    let mut first = switch_on("PLAIN", PowerOn::default());
    let mut second = switch_on("PLAIN", PowerOn::default());
    first.hold(0, button::B);
    second.hold(0, button::C);
    thread::scope(|scope| {
        scope.spawn(|| first.run(30));
        scope.spawn(|| second.run(10));
    });
    assert!(has_backdrop(&first.picture(), GREEN) && has_backdrop(&second.picture(), RED));
    assert_eq!(first.read_u32(FRAMES) - second.read_u32(FRAMES), 20);
    assert!((1460..1480).contains(&first.audio().len()));
}

#[test]
fn a_rom_that_skips_tmss_freezes_only_where_it_is_enforced() {
    for (tmss, runs) in [(true, false), (false, true)] {
        let mut console = switch_on("SKIP_TMSS", PowerOn { tmss, ..PowerOn::default() });
        console.run(10);
        assert_eq!(console.read_u32(FRAMES) > 0, runs);
    }
}

#[test]
fn the_region_shows_in_the_version_register() {
    for (region, bits) in [(Region::Japan, 0x00), (Region::Americas, 0x80), (Region::Europe, 0xC0)] {
        let mut console = switch_on("PLAIN", PowerOn { region, ..PowerOn::default() });
        console.run(2);
        assert_eq!(console.read(VERSION, 1)[0] & 0xC0, bits);
    }
}

#[test]
fn ram_starts_as_its_seed_says_and_survives_reset() {
    let start = |ram_seed| {
        let mut console = switch_on("PLAIN", PowerOn { ram_seed, ..PowerOn::default() });
        console.run(2);
        console.read(UNTOUCHED, 8)
    };
    assert_eq!(start(None), [0; 8]);
    assert_eq!(start(Some(5)), start(Some(5)));
    assert_ne!(start(Some(5)), start(Some(6)));

    let mut console = switch_on("PLAIN", PowerOn::default());
    console.run(20);
    console.write(UNTOUCHED + 1, &[1, 2, 3]);
    console.reset();
    console.run(3);
    assert!(console.read_u32(FRAMES) <= 3);
    assert_eq!(console.read_u32(UNTOUCHED) & 0xFF_FFFF, 0x01_0203);
}

#[test]
fn video_memory_can_be_scrambled_and_read() {
    let mut console = switch_on("PLAIN", PowerOn::default());
    console.scramble_video_memory(1);
    console.run(3);
    let (vram, cram) = (console.vram(), console.cram());
    assert_eq!((vram[0xC000 / 2], cram[0], cram[1]), (1, 0x000E, 0x0A42));
    assert!(vram.iter().filter(|&&word| word == 0).count() < 10);
    assert!(!has_backdrop(&console.picture(), RED));
}

#[test]
fn blastem_reports_the_log_and_the_timer() {
    let folder = tempfile::tempdir().unwrap();
    let rom = assemble(folder.path(), "PLAIN");
    let blastem = BlastEm::find().unwrap();
    let log = blastem.headless(&rom, Headless::frames(2)).unwrap();
    assert_eq!(log.messages(), ["hi"]);
    // A hundred NOPs of four cycles, the closing write and memory refresh.
    assert!(matches!(log.timers()[..], [410..=420]), "{log:?}");

    let log = blastem.headless(&rom, Headless { random_ram: true, ..Headless::frames(2) }).unwrap();
    assert_eq!(log.messages(), ["hi", "?"]);
}

#[test]
fn a_freeze_in_blastem_is_an_error_with_the_log_so_far() {
    let folder = tempfile::tempdir().unwrap();
    let error = BlastEm::find().unwrap().headless(&assemble(folder.path(), "FREEZE"), Headless::frames(2)).unwrap_err();
    assert!(error.to_string().contains("B00000") && error.to_string().ends_with("hi"), "{error}");
}

#[test]
fn blastem_takes_keys_and_screenshots() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = BlastEm::find().unwrap().window(&assemble(folder.path(), "PLAIN"), Region::Americas).unwrap();
    window.wait_for(|picture| has_backdrop(picture, RED)).unwrap();
    window.press("b").unwrap();
    let picture = window.wait_for(|picture| has_backdrop(picture, GREEN)).unwrap();
    window.release("b").unwrap();
    window.wait_for(|picture| has_backdrop(picture, RED)).unwrap();

    drop(window);
    let mut window = BlastEm::find().unwrap().window(&assemble(folder.path(), "PLAIN"), Region::Europe).unwrap();
    window.wait_for(|picture| has_backdrop(picture, RED)).unwrap();

    let file = folder.path().join("saved.png");
    picture.save(&file).unwrap();
    assert_eq!(Picture::load(&file).unwrap(), picture);
}
