//! `rom/games/racer`. A bot drives it on the host, and the ROM must then play the same from the same buttons.

use console_tests::{Drive, Rom, game, repository};
use mega_emulator::{GenesisPlusGx, PowerOn, Region, button};
use mega_machine::{Input, Machine, SoundWrite, verify};
use racer::high_score::SLOT;
use racer::screens::play::Play;

use crate::steer;

/// Switches on, and chooses the number of players at the title.
fn start(region: Region, players: usize) -> GenesisPlusGx {
    let mut console = game("racer").boot_with(PowerOn { region, ..PowerOn::default() });
    steer(&mut console, if players == 2 { button::DOWN } else { 0 }, 2);
    steer(&mut console, button::START, 2);
    console
}

fn saved_score(console: &mut GenesisPlusGx) -> Option<u32> {
    let (host, machine) = megadrive::testing::console();
    machine.set_save_ram(&console.save_ram());
    host.saves.load(SLOT).ok().map(|best| best.0)
}

/// Whether the logo's white pixels show.
fn shows_title(console: &GenesisPlusGx) -> bool {
    let logo = console_tests::Art::load("racer/logo.png");
    let picture = console.picture();
    let mut white = picture.crop(64, 8, 192, 48).pixels().collect::<Vec<_>>();
    white.retain(|&(x, y, _)| logo.get(x as i32, y as i32) == Some([7; 3]));
    !white.is_empty() && white.iter().all(|pixel| pixel.2 == [7; 3])
}

fn win(players: usize, region: Region) {
    let Drive { recording, race } = Drive::new(players, region == Region::Europe);
    assert!(race.winner().is_some());
    let (mut console, name) = (start(region, players), format!("racer-{players}-{region:?}"));
    recording.replay(&mut console, &name);
    (0..2).for_each(|player| console.hold(player, 0));
    console.run(300);
    console.picture().save(&repository(&format!("target/tmp/{name}/results.png"))).unwrap();
    assert_eq!(saved_score(&mut console), Some(race.score()));
    assert!(!shows_title(&console));
    steer(&mut console, button::START, 2);
    console.run(90);
    assert!(shows_title(&console));
}

#[test]
fn one_player_wins_with_no_frame_dropped_and_the_score_is_saved() {
    [Region::Americas, Region::Europe].into_iter().for_each(|region| win(1, region));
}

#[test]
fn two_players_finish_with_no_frame_dropped() {
    [Region::Americas, Region::Europe].into_iter().for_each(|region| win(2, region));
}

/// `target/tmp/racer-PLAYERS.txt` is left for `cargo mega profile`.
#[test]
fn a_whole_race_keeps_the_hardwares_rules() {
    let Rom(rom) = game("racer");
    for (players, region) in [(1, mega_machine::Region::Europe), (2, mega_machine::Region::Americas)] {
        let recording = Drive::new(players, region == mega_machine::Region::Europe).recording;
        let (power_on, mut script) = (mega_machine::PowerOn { region, ..Default::default() }, String::new());
        script += if players == 2 { "60 down\n70 start\n72\n" } else { "70 start\n72\n" };
        let mut machine = Machine::new(&rom, power_on);
        machine.play(Input::parse(&script).unwrap());
        machine.run(72);
        script += &recording.script(&mut machine);
        std::fs::write(repository(&format!("target/tmp/racer-{players}.txt")), &script).unwrap();

        let input = Input::parse(&script).unwrap();
        machine.play(input.clone());
        machine.run(300);
        assert!(recording.frames[300].is_drawn_in(&machine), "the script is out of step");

        // It goes on through the save and the results.
        let frames = input.last_frame() + 250;
        let report = verify::verify(&rom, verify::Options { power_on, frames, input, ..Default::default() }).unwrap();
        let findings = Vec::from_iter(report.findings.iter().map(ToString::to_string));
        assert_eq!((findings, report.frames), (Vec::new(), frames));
    }
}

/// The music drowns the engine in a recording, so this reads the pitch from the writes to its FM channel, the fifth.
#[test]
fn the_engines_note_follows_the_speed() {
    let mut recording = Drive::new(1, false).recording;
    recording.frames.truncate(1);
    let (mut host, pads) = megadrive::testing::console();
    racer::screens::set_up(&mut host.video);
    let mut play = Box::new(Play::new(&mut host, 1));
    pads.hold(0, megadrive::input::Buttons::A);

    let mut machine = Machine::new(&game("racer").0, mega_machine::PowerOn::default());
    machine.run(70);
    recording.cue(&mut machine);
    machine.play(Input::parse(&format!("{} a", machine.frame())).unwrap());
    let (mut pitch, mut high_byte, mut revs, mut checked) = (0, 0, Vec::new(), Vec::new());
    machine.take_sound_writes();
    for _ in 0..600 {
        host.input.poll();
        play.frame(&mut host);
        revs.push(play.race.drivers()[0].car.revs());
        machine.run(1);
        for (_, write) in machine.take_sound_writes() {
            match write {
                SoundWrite::Fm(0x1A5, value) => high_byte = value,
                SoundWrite::Fm(0x1A1, value) => pitch = u16::from_be_bytes([high_byte, value]),
                _ => {}
            }
        }
        // The driver is a few frames behind the game.
        if let Some(recent @ &[.., now]) = revs.last_chunk::<6>()
            && recent.iter().all(|earlier| earlier.abs_diff(now) <= 4)
            && now > 0
        {
            let hertz = f64::from(pitch & 0x7FF) * f64::from(pitch >> 11).exp2() * 7_670_453.0 / 144.0 / 21f64.exp2();
            // The file's note is 110 Hz, and each rev adds 8 cents.
            let cents = 1200.0 * (hertz / 110.0).log2();
            assert!((cents - f64::from(now) * 8.0).abs() < 45.0, "{hertz} Hz at {now} revs");
            checked.push(now);
        }
    }
    assert!(checked.iter().any(|&revs| revs < 100) && checked.iter().any(|&revs| revs > 180), "{checked:?}");
}

#[test]
fn the_pause_menu_holds_the_race_and_can_retire_from_it() {
    for players in [1, 2] {
        let mut console = start(Region::Americas, players);
        let road = |console: &GenesisPlusGx| console.picture().crop(0, 160, 320, 64);
        console.hold(1, button::A);
        steer(&mut console, button::A, 320);
        steer(&mut console, button::START, 2);
        let paused = road(&console);
        if players == 2 {
            // The lines that the scroll table skips show the bar, and then the sky.
            let edge = |y| console.picture().pixel(0, y);
            assert!((103..121).all(|y| (edge(y) == [0, 0, 2]) == (104..120).contains(&y)));
            assert!((120..160).all(|y| edge(y)[2] >= 6));
        }
        console.picture().save(&repository(&format!("target/tmp/racer-paused-{players}.png"))).unwrap();
        console.run(30);
        assert!(road(&console) == paused && crate::loudness(&console) < 200);
        steer(&mut console, button::START, 2);
        console.run(10);
        assert!(road(&console) != paused);

        for buttons in [button::START, button::DOWN, button::START] {
            steer(&mut console, buttons, 2);
        }
        console.run(90);
        assert!(shows_title(&console));
        assert_eq!(saved_score(&mut console), None);
    }
}
