//! `cargo mega verify` and `cargo mega profile`. The rules themselves are tested in `tools/machine`.

use std::fs;
use std::path::Path;

use mega_emulator::Picture;

use crate::support::{Outcome, Scratch, assert_mentions, edit, mega};

const GAME: &str = include_str!("programs/faulty.rs");

/// The place of the line that ends in this comment.
fn place(comment: &str) -> String {
    format!("src/main.rs:{}", GAME.lines().position(|line| line.ends_with(&format!("// {comment}"))).unwrap() + 1)
}

fn play(game: &Path, command: &str, script: &str, more: &[&str]) -> std::process::Command {
    fs::write(game.join("pads.txt"), script).unwrap();
    mega(game, &[&[command, "out/game.md", "--input", "pads.txt", "--frames", "40"], more].concat())
}

#[test]
fn a_games_faults_and_costs_are_traced_to_their_lines() {
    let scratch = Scratch::new();
    let game = scratch.game("game");
    fs::write(game.join("src/main.rs"), GAME).unwrap();
    let out = mega(&game, &["verify", "--out", "out/game.md", "--input", "none", "--seconds", "1"]).succeeds().out;
    assert_eq!(out, "out/game.md passes: 0 errors and 0 warnings in 60 frames\n");
    verifies(&game);
    profiles(&game);
    takes_screenshots(&game);
    copes_with_other_files(&game);
    follows_a_game_as_it_slows_down(&game);
}

fn takes_screenshots(game: &Path) {
    let backdrop = |frame: u32| Picture::load(&game.join(format!("out/game.frame-{frame}.png"))).unwrap().pixel(0, 0);
    // The run ends at the crash, whose screen is dark red.
    play(game, "verify", "20 b", &["--screenshot", "39,19"]).fails_saying(&["Wrote out/game.frame-19.png"]);
    assert_eq!([backdrop(19), backdrop(39)], [[0, 0, 0], [2, 0, 1]]);
    play(game, "profile", "", &["--skip", "10", "--screenshot", "39", "--screenshot", "49"]).succeeds();
    assert_eq!([backdrop(39), backdrop(49)], [[0, 0, 0]; 2]);
    play(game, "verify", "", &["--screenshot", "40"]).fails_saying(&["40 is after the run's last frame, 39"]);
}

fn follows_a_game_as_it_slows_down(game: &Path) {
    fs::write(game.join("src/main.rs"), include_str!("programs/slowing.rs")).unwrap();
    let out = mega(game, &["profile", "--out", "out/game.md", "--frames", "900"]).succeeds().out;
    let row = out.lines().find(|line| line.starts_with("CPU cycles")).unwrap();
    let loads: Vec<f64> = row.split_whitespace().filter_map(|word| word.strip_suffix('%')?.parse().ok()).collect();
    assert!(!out.contains(" 0 of them late") && (100.0..112.0).contains(&loads[1]), "{out}");

    let out = mega(game, &["verify", "out/game.md", "--input", "none", "--frames", "600"]).succeeds().out;
    assert_mentions(&out, &["warning[late-frames]: the game slows down", "game::main at src/main.rs:15"]);
    play(game, "verify", "30 right | left", &[]).fails_saying(&["`PANIC: reached at", "has 1 error and 0 warnings"]);

    edit(&game.join("src/main.rs"), "!first.pressed", "first.pressed");
    let out = mega(game, &["run", "--seconds", "1"]).exits_with(1).out;
    assert_mentions(&out, &["PANIC: a long message---", " at src/main.rs:18:9\n"]);
}

fn verifies(game: &Path) {
    let stray = ["error[unmapped-access]: a read of $B00000", "in frame 20 at $", &place("stray"), &place("caller")];
    play(game, "verify", "20 a", &[]).fails_saying(&stray);
    play(game, "verify", "20 a", &["--allow", "unmapped-access,tmss"]).succeeds();
    play(game, "verify", "20 b", &[]).fails_saying(&["error[crash]", "B was pressed at src/main.rs:", "game::main at"]);
    play(game, "verify", "20 c", &[]).fails_saying(&["error[stack-overflow]", "game::recurse at src/main.rs:"]);
    // Random players find something, and the same each time.
    let random = || mega(game, &["verify", "out/game.md", "--region", "europe", "--seed", "5"]).exits_with(1).out;
    assert_eq!(random(), random());
}

fn profiles(game: &Path) {
    let out = play(game, "profile", "25 start", &["--skip", "10"]).succeeds().out;
    assert_mentions(&out, &["40 frames, 0 of them late; the worst is frame 25"]);
    let row = |end: &str| -> Vec<f64> {
        let row = out.lines().find(|line| line.contains(end)).expect(&out);
        row.split_whitespace().map_while(|word| word.replace(',', "").parse().ok()).collect()
    };
    // One frame in 40 does four times the work, and DIVU takes over 100 cycles.
    let (function, line) = (row("  game::toil"), row(&format!("{} in game::toil", place("toil"))));
    assert!((function[3] / function[1] - 4.0 / 1.075).abs() < 0.05 && line[1] > 40_000.0, "{out}");
    for (file, words) in [("flame", "game::toil"), ("worst", "number 25"), ("load", "DMA load, of the 7,548 bytes")] {
        assert_mentions(&fs::read_to_string(game.join(format!("out/game.{file}.svg"))).unwrap(), &["<svg", words]);
    }
    let within = play(game, "profile", "", &["--function", "game::main", "--top", "1"]).succeeds().out;
    assert!(within.trim_end().ends_with("in game::main"), "{within}");
    play(game, "profile", "20 b", &[]).fails_saying(&["crashed by frame", "B was pressed"]);
}

fn copes_with_other_files(game: &Path) {
    for command in ["verify", "profile"] {
        play(game, command, "1 a\n2 jump", &[]).fails_saying(&["pads.txt:2: `jump` is not a button"]);
        mega(game, &[command, "README.md"]).fails_saying(&["README.md", "no Mega Drive ROM"]);
        mega(game, &[command, "absent.md"]).fails_saying(&["cannot read absent.md"]);
        mega(game, &[command, "out/game.md", "--example", "x"]).exits_with(2);
    }
    // The ELF of another build would name the wrong lines.
    let mut rom = fs::read(game.join("out/game.md")).unwrap();
    rom[0x203] ^= 1;
    fs::write(game.join("out/game.md"), &rom).unwrap();
    play(game, "verify", "20 a", &[]).fails_saying(&["another build", "error[checksum]", "called from $"]);
    fs::remove_file(game.join("out/game.elf")).unwrap();
    assert_mentions(&play(game, "profile", "", &[]).succeeds().out, &["(outermost code)"]);
}
