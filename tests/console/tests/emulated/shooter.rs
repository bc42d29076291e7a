//! `rom/games/shooter`. A bot plays it on the host, and the ROM must then play the same from the same buttons.

mod rules;

use std::sync::OnceLock;

use console_tests::{Autopilot, Recording, Rom, repository};
use mega_emulator::{GenesisPlusGx, Picture, PowerOn, Region, button};
use mega_machine::{Input, Machine, verify};
use megadrive::input::Buttons;
use shooter::high_score::HighScore;
use shooter::rules::{Phase, Pilot};

use crate::{loudness, steer};

fn rom() -> Rom {
    console_tests::game("shooter")
}

/// A win at 60 Hz, and its score.
fn win() -> &'static (Recording, u32) {
    static WIN: OnceLock<(Recording, u32)> = OnceLock::new();
    WIN.get_or_init(|| {
        let player = Autopilot::win(false);
        assert_eq!(player.most_sprites, 80);
        (player.recording, player.game.score)
    })
}

fn at_title(region: Region, save_ram: Option<&[u8]>) -> GenesisPlusGx {
    let mut console = GenesisPlusGx::new(&rom().0, PowerOn { region, ..PowerOn::default() }).unwrap();
    if let Some(bytes) = save_ram {
        console.set_save_ram(bytes);
    }
    console.run(120);
    console
}

/// The buttons of a recording from power-on. They are also left in `target/tmp`, for `verify` and `profile`.
fn script(recording: &Recording, region: mega_machine::Region, hertz: u8) -> String {
    let mut model = Machine::new(&rom().0, mega_machine::PowerOn { region, ..Default::default() });
    model.run(120);
    let script = recording.cue(&mut model);
    std::fs::create_dir_all(repository("target/tmp")).unwrap();
    std::fs::write(repository(&format!("target/tmp/shooter-{hertz}.txt")), &script).unwrap();
    script
}

/// What the host's console reads of an emulated one's save.
fn saved_score(console: &mut GenesisPlusGx) -> u32 {
    let (host, machine) = megadrive::testing::console();
    machine.set_save_ram(&console.save_ram());
    HighScore::load(&host.saves).0
}

/// Where the gold of the logo and of the title's words shows. Nothing that moves has that colour.
fn gold(picture: &Picture) -> Vec<(usize, usize)> {
    picture.pixels().filter(|pixel| pixel.2 == [7, 5, 0]).map(|(x, y, _)| (x, y)).collect()
}

#[test]
fn it_is_won_at_60_hz_with_no_frame_dropped_and_its_title_then_shows_the_saved_score() {
    let (recording, score) = win();
    let mut console = at_title(Region::Americas, None);
    let blank_title = gold(&console.picture());
    steer(&mut console, button::START, 2);
    let pictures = recording.replay(&mut console, "shooter-60");

    // The temple's columns are of one stone, which is cream above the water line and green below it.
    let ruins = &pictures.iter().find(|picture| picture.0 == "ruins").unwrap().1;
    let count = |top, color| ruins.crop(0, top, 320, 14).pixels().filter(|pixel| pixel.2 == color).count();
    let [dry, wet] = [[7, 7, 5], [5, 7, 6]].map(|color| [count(114, color) > 50, count(140, color) > 50]);
    assert_eq!((dry, wet), ([true, false], [false, true]));

    console.run(120);
    console.picture().save(&repository("target/tmp/shooter-60/ending.png")).unwrap();
    assert!(loudness(&console) > 1000, "the fanfare plays");
    assert_eq!(saved_score(&mut console), *score);
    steer(&mut console, button::START, 2);
    console.run(120);
    let title = gold(&console.picture());
    assert!(title != blank_title);
    assert!(title == gold(&at_title(Region::Americas, Some(&console.save_ram())).picture()));

    // The next game starts afresh, with the pilot of the menu. Losing it with a lower score keeps the record.
    let recording = {
        let mut player = Autopilot::new(false, Pilot::Ace);
        while player.game.phase != Phase::Lost {
            player.hold(Buttons::DOWN, 1);
        }
        player.recording
    };
    [button::DOWN, button::RIGHT, button::START].into_iter().for_each(|buttons| _ = steer(&mut console, buttons, 2));
    recording.replay(&mut console, "shooter-lost");
    console.run(120);
    console.picture().save(&repository("target/tmp/shooter-lost/ending.png")).unwrap();
    assert_eq!(saved_score(&mut console), *score);
    steer(&mut console, button::START, 2);
    console.run(120);
    let logo = gold(&console.picture().crop(0, 0, 320, 90));
    assert!(!logo.is_empty() && title.starts_with(&logo));
}

#[test]
fn it_is_won_at_50_hz_with_no_frame_dropped() {
    let player = Autopilot::win(true);
    assert_eq!(player.most_sprites, 80);
    let mut console = at_title(Region::Europe, None);
    steer(&mut console, button::START, 2);
    player.recording.replay(&mut console, "shooter-50");
    script(&player.recording, mega_machine::Region::Europe, 50);
}

#[test]
fn verify_finds_nothing_from_power_on_to_the_end() {
    let (Rom(rom), input) = (rom(), Input::parse(&script(&win().0, mega_machine::Region::Americas, 60)).unwrap());
    let frames = input.last_frame() + 120;
    let report = verify::verify(&rom, verify::Options { frames, input, ..verify::Options::default() }).unwrap();
    assert_eq!((report.frames, Vec::from_iter(report.findings.iter().map(ToString::to_string))), (frames, vec![]));
}
