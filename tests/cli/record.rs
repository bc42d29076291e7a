//! `run --record`, played with real keys in the real BlastEm.

use std::fs;
use std::process::Command;

use mega_emulator::Display;

use crate::run::Watching;
use crate::support::{Outcome, Scratch, assert_mentions, edit, mega};

#[test]
fn a_recording_replays_the_same_game_even_when_that_has_become_slower() {
    let (scratch, display) = (Scratch::new(), Display::start().unwrap());
    let game = scratch.game("tally");
    fs::write(game.join("src/main.rs"), include_str!("programs/tally.rs")).unwrap();
    mega(&game, &["run", "--record", "play.txt"]).fails_saying(&["needs a window"]);

    let args = ["run", "--record", "play.txt", "--region", "europe"];
    let playing = Watching::start(scratch.in_window(&game, &args, &display));
    assert!(!playing.until("seen 0.").contains("@pads"));
    let keys = |keys: &str| Command::new("xdotool").args(keys.split(' ')).env("DISPLAY", &display.name).succeeds();
    keys("search --sync --onlyvisible --name BlastEm windowfocus --sync");
    for (action, seen) in [("keydown Right", "seen 8."), ("keydown a", "seen 48."), ("keyup Right", "seen 40.")] {
        keys(action);
        playing.until(seen);
    }
    keys("keydown Return");
    let printed = playing.until("sum ");
    let result = printed[printed.find("sum ").unwrap()..].split_inclusive('.').next().unwrap();
    drop(playing);
    let script = fs::read_to_string(game.join("play.txt")).unwrap();
    assert_mentions(&script, &[" europe\n", " right\n", " right+a\n", " a+start\n"]);

    mega(&game, &["verify", "--input", "play.txt"]).fails_saying(&[result]);
    edit(&game.join("src/main.rs"), "DELAY: u16 = 0", "DELAY: u16 = 8000");
    mega(&game, &["verify", "--input", "play.txt", "--seconds", "300"]).fails_saying(&[result]);

    let (mut console, machine) = megadrive::testing::console();
    let steps = machine.replay(&script);
    let sum = (0..steps).fold(0u32, |sum, _| {
        console.video.commit();
        sum.wrapping_mul(31).wrapping_add(console.input.pad(0).buttons().to_bits().into())
    });
    assert_eq!(format!("sum {sum:x} in {}.", steps - 1), result);
}
