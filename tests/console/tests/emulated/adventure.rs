//! `rom/games/adventure`. A script plays it on the host, and the ROM must then play the same from the same buttons.

mod rules;

use std::sync::OnceLock;

use adventure::progress::Progress;
use adventure::rules::{Game, Phase};
use console_tests::{Player, Rom};
use mega_emulator::{GenesisPlusGx, Picture, PowerOn, Region, button};
use megadrive::input::Buttons;

use crate::steer;

fn rom() -> &'static Rom {
    static ROM: OnceLock<Rom> = OnceLock::new();
    ROM.get_or_init(|| console_tests::game("adventure"))
}

/// Switches on and presses START at the title.
fn start(region: Region, save_ram: Option<&[u8]>) -> GenesisPlusGx {
    let mut console = GenesisPlusGx::new(&rom().0, PowerOn { region, ..PowerOn::default() }).unwrap();
    if let Some(bytes) = save_ram {
        console.set_save_ram(bytes);
    }
    console.run(120);
    steer(&mut console, button::START, 2);
    console
}

/// How many pixels of the fox's fur show around the middle of the screen.
fn fur(pictures: &[(&str, Picture)], name: &str) -> usize {
    let picture = &pictures.iter().find(|picture| picture.0 == name).unwrap().1;
    picture.crop(110, 80, 100, 90).pixels().filter(|pixel| pixel.2 == [7, 4, 1]).count()
}

#[test]
fn it_is_won_at_60_hz_with_no_frame_dropped_and_its_save_survives_a_restart() {
    let recording = Player::win(false).recording;
    let mut console = start(Region::Americas, None);
    let pictures = recording.replay(&mut console, "adventure-60");
    let (over, under) = (fur(&pictures, "over"), fur(&pictures, "under"));
    assert!(over > 60 && under < over / 3, "{over} pixels of the fox show on the bridge, and {under} under it");

    // The host's console reads what the emulated one saved.
    let save_ram = console.save_ram();
    let saved = {
        let (console, machine) = megadrive::testing::console();
        machine.set_save_ram(&save_ram);
        console.saves.load(adventure::progress::SLOT).unwrap()
    };
    assert_eq!(saved.embers, [true; 3]);

    // Another console continues from the campfire by the gate, which opens.
    let mut player = Player::new(false, saved);
    player.walk(&[(816, 280), (816, 200)]);
    player.recording.replay(&mut start(Region::Americas, Some(&save_ram)), "adventure-continued");
}

#[test]
fn it_is_won_at_50_hz_with_no_frame_dropped() {
    Player::win(true).recording.replay(&mut start(Region::Europe, None), "adventure-50");
}

#[test]
fn it_can_be_looked_over_and_lost_and_then_returns_to_its_title() {
    let mut player = Player::new(false, Progress::NEW);
    player.walk(&[(150, 594)]);
    player.walk(&Player::VILLAGE_TO_BOG[..3]);
    player.choose_from_pause(1);
    player.hold(Buttons::UP, 40);
    player.recording.mark("look", 0);
    player.tap(Buttons::START);
    player.hold(Buttons::UP, 130);
    for _ in 0..3000 {
        if !player.game.is_over() {
            player.hold(Buttons::NONE, 1);
        }
    }
    assert_eq!((player.game.phase(), player.game.hearts()), (Phase::Lost, 0));
    player.recording.mark("lost", 100);
    player.hold(Buttons::NONE, 110);

    let mut console = start(Region::Americas, None);
    player.recording.replay(&mut console, "adventure-lost");
    assert!(console.audio().iter().any(|sample| sample.abs() > 500), "the jingle plays");
    steer(&mut console, button::START, 2);
    console.run(120);
    let mut fresh = rom().boot();
    fresh.run(60);
    let logo = |console: &GenesisPlusGx| console.picture().crop(0, 0, 320, 120).pixels().collect::<Vec<_>>();
    assert!(logo(&console) == logo(&fresh));

    // The next game starts afresh.
    drop(player);
    let mut player = Player::new(false, Progress::NEW);
    player.walk(&[(150, 590), (208, 582)]);
    steer(&mut console, button::START, 2);
    player.recording.replay(&mut console, "adventure-again");

    // Its pause menu leads back to the title too.
    for buttons in [button::B, button::B, button::B, button::B, 0, button::START, 0, button::UP, button::A] {
        steer(&mut console, buttons, 6);
    }
    console.run(120);
    assert!(logo(&console) == logo(&fresh));
}

#[test]
fn the_68000_has_the_hosts_world_at_every_step() {
    // At 60 Hz a frame is a step, but for the first, which only draws.
    let player = Player::win(false);
    let frames = player.recording.frames.iter().enumerate().skip(1);
    let steps = Vec::from_iter(frames.map(|(number, frame)| (frame.buttons, player.resumes.contains(&number))));
    let mut game = Box::new(Game::new());
    game.start(Progress::NEW);
    let mut expected = Vec::new();
    for &(buttons, resumes) in &steps {
        game.step(buttons);
        if resumes {
            game.resume();
        }
        expected.push(format!("{:x}", game.checksum()));
    }
    assert_eq!(game.phase(), Phase::Won);

    let word = |&(buttons, resumes): &(Buttons, bool)| buttons.to_bits() | u16::from(resumes) << 15;
    let recording: Vec<u8> = steps.iter().map(word).flat_map(u16::to_be_bytes).collect();
    let log = console_tests::patched_example("adventure", "replay", "RECORDING", &recording).log(steps.len() as u32);
    for (step, expected) in expected.iter().enumerate() {
        assert_eq!(log.get(step), Some(expected), "step {step}");
    }
}
