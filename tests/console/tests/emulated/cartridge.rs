use std::sync::LazyLock;

use cartridge_test_roms::assets::sprites::COIN;
use cartridge_test_roms::{BOOTS, Boots};
use console_tests::{Art, Canvas, Rom, cartridge_program, example};
use mega_build::Built;
use mega_emulator::button::{A, B};
use mega_emulator::{BlastEm, GenesisPlusGx, Headless, PowerOn};
use mega_machine::{Event, EverDrive, Machine, SoundWrite};
use megadrive::formats::Tile;

use crate::{BLACK, steer};

static HIGH: LazyLock<Built> = LazyLock::new(|| cartridge_program("high"));
static BANKS: LazyLock<Built> = LazyLock::new(|| cartridge_program("banks"));

const DECLARED: &[u8] = b"RA\xF8\x20\x00\x20\x00\x01\x00\x20\xFF\xFF";

fn without_saving(built: &Built) -> Vec<u8> {
    let mut rom = built.rom.clone();
    rom[built.linked.address_of("SAVES").unwrap() as usize] = 0;
    rom
}

fn power_on(rom: &[u8], save_ram: &[u8]) -> GenesisPlusGx {
    let mut console = GenesisPlusGx::new(rom, PowerOn::default()).unwrap();
    console.set_save_ram(save_ram);
    console.run(120);
    console
}

/// What a ROM logs in two runs of BlastEm that share their saves, and the save file that they leave.
fn blastem_twice(rom: &Rom) -> (Vec<String>, Vec<u8>) {
    let (home, file) = (tempfile::tempdir().unwrap(), rom.file().unwrap());
    let run = |_| BlastEm::find().unwrap().headless_in(home.path(), file.path(), Headless::frames(120)).unwrap();
    let logs = [0, 1].map(run).map(|log| log.messages().join("\n"));
    let folder = home.path().join(".local/share/blastem").join(file.path().file_stem().unwrap());
    (logs.into(), std::fs::read(folder.join("save.sram")).unwrap_or_default())
}

/// What the library on the host makes of a cartridge's save RAM.
fn boots_in(save_ram: &[u8]) -> Boots {
    let (console, machine) = megadrive::testing::console();
    machine.set_save_ram(save_ram);
    console.saves.load(BOOTS).unwrap()
}

#[test]
fn a_small_rom_keeps_its_save_until_it_is_erased() {
    let rom = example("saves");
    assert_eq!(&rom.0[0x1B0..0x1BC], DECLARED);
    let screen = |presses: u8| {
        Canvas::new(BLACK).text(&format!("Presses: {presses:5}"), 2, 2).text("A counts and saves, B erases", 2, 4)
    };
    let mut console = power_on(&rom.0, &[]);
    (1..=3).for_each(|presses| screen(presses).check(&steer(&mut console, A, 2)));
    let mut console = power_on(&rom.0, &console.save_ram());
    screen(3).check(&console.picture());
    steer(&mut console, B, 2);
    screen(0).check(&power_on(&rom.0, &console.save_ram()).picture());
}

#[test]
fn a_save_in_a_rom_of_3_mib_survives_restarts_and_resets() {
    assert_eq!((HIGH.rom.len() >> 20, &HIGH.rom[0x1B0..0x1BC]), (3, DECLARED));
    let (logs, file) = blastem_twice(&Rom(HIGH.rom.clone()));
    assert_eq!((logs, boots_in(&file)), (vec!["start 1".into(), "start 2".into()], Boots::new(2)));

    // The program never stops saving, so every restart and reset interrupts a store.
    let screen = |start: u8| Canvas::new(BLACK).text(&format!("start {start}"), 1, 1);
    let mut console = power_on(&HIGH.rom, &file);
    screen(3).check(&console.picture());
    let mut console = power_on(&HIGH.rom, &console.save_ram());
    for start in 4..8 {
        screen(start).check(&console.picture());
        assert_eq!(boots_in(&console.save_ram()), Boots::new(start));
        console.reset();
        console.run(61);
    }
}

#[test]
fn save_ram_is_mapped_briefly_by_low_code_with_all_else_held() {
    let bursts = Rom(HIGH.rom.clone()).save_ram_bursts(10);
    assert!(bursts.len() > 100 && bursts.iter().all(|&instructions| instructions <= 3), "{bursts:?}");
}

#[test]
fn data_that_may_be_banked_is_read_in_a_small_rom_too() {
    let story = std::fs::read_to_string(console_tests::repository("assets/examples/story.txt")).unwrap();
    let mut console = example("banks").boot();
    for line in story.lines().cycle().skip(1).take(4) {
        Canvas::new(BLACK).text(line, 1, 2).check(&steer(&mut console, A, 2));
    }
}

fn check_art(console: &mut GenesisPlusGx, start: u8) {
    let [night, airship, coin, robot] = ["collision/night", "examples/airship", "examples/coin", "collision/robot"]
        .map(|name| Art::load(&format!("{name}.png")));
    let scenery = Canvas::new(BLACK).draw(&night, 0, 0).text(&format!("start {start}"), 1, 1);
    let screens: Vec<_> = (0..4)
        .map(|step| {
            let screen = scenery.clone().draw(&airship.frame(64, 48, step), 40, 40);
            screen.draw(&coin.frame(16, 16, step), 150, 60).draw(&robot.frame(32, 32, step), 200, 100)
        })
        .collect();
    let mut seen = [false; 4];
    for _ in 0..12 {
        console.run(1);
        seen[Canvas::check_any(screens.clone(), &console.picture())] = true;
    }
    assert_eq!(seen, [true; 4]);

    // The queued upload, whose source spans two pages.
    let counting: Vec<u16> =
        (0xA_0000 - 16..0xA_0000 + 16u32).flat_map(|long| [(long >> 16) as u16, long as u16]).collect();
    assert!(console.vram().windows(64).any(|words| words == counting));
}

fn banks_log(start: u8) -> String {
    let sum = Tile::words(COIN.frames[3].tiles.unpack(&mut [Tile::BLANK; 4])).fold(0, u16::wrapping_add);
    format!("start {start}, coin {sum}, late 0")
}

#[test]
fn a_rom_of_8_mib_shows_art_from_its_last_bank_and_saves() {
    let Built { rom, linked, .. } = &*BANKS;
    let banked = linked.symbols().iter().filter(|symbol| (1 << 20..8 << 20).contains(&symbol.address));
    let pages: Vec<_> = banked.filter(|symbol| symbol.size > 0).map(|symbol| symbol.address >> 19).collect();
    assert!(rom.len() == 8 << 20 && pages.len() > 4 && pages[1..].iter().all(|&page| page == 15), "{pages:?}");

    let (logs, file) = blastem_twice(&Rom(rom.clone()));
    assert_eq!(logs, [1, 2].map(banks_log));
    let mut console = power_on(rom, &file);
    check_art(&mut console, 3);
    let mut console = power_on(rom, &console.save_ram());
    check_art(&mut console, 4);
    console.reset();
    console.run(120);
    check_art(&mut console, 5);
}

#[test]
fn a_rom_of_8_mib_saves_under_an_everdrive_s_mapper() {
    // A CORE's chip holds the game's bytes at its even addresses.
    for (model, first) in [(EverDrive::Pro, 1), (EverDrive::Core, 0), (EverDrive::X7, 1)] {
        let mut battery_ram = Vec::new();
        for start in [1, 2] {
            let mut machine = Machine::with_everdrive(&BANKS.rom, Default::default(), model, &battery_ram);
            let mut events = Vec::new();
            while events.is_empty() && machine.frame() < 120 {
                machine.step();
                let is_safe = machine.pc() < 0x20_0000 && machine.is_masked() && !machine.is_z80_running();
                assert!(is_safe || !machine.is_save_ram_mapped(), "at {:#x}", machine.pc());
                events = machine.take_events();
            }
            assert!(machine.findings().is_empty(), "{:#?}", machine.findings());
            assert_eq!(events, [Event::Log(banks_log(start))], "{model:?}");
            battery_ram = machine.battery_ram().to_vec();
        }
        // This is what `cargo mega flash --backup-save` reads.
        let save: Vec<_> = battery_ram[first..0x1_0000].iter().copied().step_by(2).collect();
        assert_eq!(boots_in(&save), Boots::new(2));
    }
}

#[test]
fn banks_work_with_the_header_of_a_game_that_does_not_save() {
    let mut rom = without_saving(&BANKS);
    for (at, text) in [(0x100, "SEGA SSF        "), (0x180, "GM 00000000-00"), (0x1B0, "            ")] {
        rom[at..][..text.len()].copy_from_slice(text.as_bytes());
    }
    check_art(&mut power_on(&rom, &[]), 0);
    assert_eq!(Rom(rom).log(120), [banks_log(0)]);
}

#[test]
fn transfers_from_banks_start_as_consoles_need() {
    assert!(Rom(BANKS.rom.clone()).count_safe_transfers(30, true) > 20);
}

/// What a ROM plays on the strict machine, which also watches that nothing reads ROM that save RAM hides.
struct Heard {
    /// The first FM notes, and the master clocks from the first of them to the last.
    notes: Vec<SoundWrite>,
    clocks: u64,
    /// What the DAC is sent, less the silence around it.
    samples: Vec<u8>,
}

fn listen(rom: &[u8]) -> Heard {
    let mut machine = Machine::new(rom, mega_machine::PowerOn::default());
    machine.run(2);
    machine.take_sound_writes();
    machine.run(240);
    assert!(machine.findings().is_empty(), "{:#?}", machine.findings());
    let writes = machine.take_sound_writes();
    let is_note = |write: &&(u64, SoundWrite)| matches!(write.1, SoundWrite::Fm(0x28, 0x10..));
    let notes: Vec<_> = writes.iter().filter(is_note).take(12).collect();
    let samples =
        writes.iter().filter_map(|write| if let SoundWrite::Fm(0x2A, value) = write.1 { Some(value) } else { None });
    Heard {
        clocks: notes[11].0 - notes[0].0,
        notes: notes.iter().map(|write| write.1).collect(),
        samples: samples.skip_while(|&value| value == 0x80).take(8000).collect(),
    }
}

#[test]
fn sound_plays_alike_while_saving_and_from_the_last_bank() {
    let calm = listen(&without_saving(&HIGH));
    assert!(calm.samples.len() == 8000 && calm.samples.iter().filter(|&&value| value != 0x80).count() > 6000);
    for built in [&HIGH, &BANKS] {
        let heard = listen(&built.rom);
        assert_eq!(heard.notes, calm.notes);
        // These programs never stop saving, and hold the Z80 for a fifth of the time.
        assert!(heard.clocks.abs_diff(calm.clocks) < calm.clocks / 6, "{} {}", heard.clocks, calm.clocks);
        assert!(heard.samples == calm.samples);
    }
}

#[test]
fn sound_from_the_last_bank_is_as_loud_in_another_emulator() {
    let loudness = |rom: &[u8]| {
        let mut console = GenesisPlusGx::new(rom, PowerOn::default()).unwrap();
        let frames = (0..300).map(|_| {
            console.run(1);
            console.audio().iter().map(|&level| f64::from(level).powi(2)).sum::<f64>()
        });
        let energy: Vec<_> = frames.skip(10).skip_while(|&energy| energy < 1e9).take(150).collect();
        energy.chunks(50).map(|part| part.iter().sum::<f64>().sqrt()).collect::<Vec<_>>()
    };
    let (flat, banked) = (loudness(&without_saving(&HIGH)), loudness(&BANKS.rom));
    assert!(
        flat.len() == 3 && flat.iter().zip(&banked).all(|(flat, banked)| (banked / flat - 1.0).abs() < 0.1),
        "{flat:?} {banked:?}"
    );
}
