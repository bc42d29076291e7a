//! `profile --save`, and the builds that follow its file.

use std::fs;
use std::path::Path;

use crate::support::{Outcome, Scratch, assert_mentions, edit, mega, rom_of};

const PROGRAM: &str = include_str!("programs/guided.rs");

/// The cycles of the mean frame with these buttons held, and the tables.
fn cycles(game: &Path, buttons: &str) -> (u32, String) {
    fs::write(game.join("held.txt"), format!("0 {buttons}")).unwrap();
    let out = mega(game, &["profile", "out/game.md", "--input", "held.txt", "--frames", "40"]).succeeds().out;
    let mean = out.split_once("CPU cycles").unwrap().1.split_whitespace().next().unwrap();
    (mean.replace(',', "").parse().unwrap(), out)
}

fn place(comment: &str) -> String {
    format!("src/main.rs:{}", 1 + PROGRAM.lines().position(|line| line.ends_with(comment)).unwrap())
}

#[test]
fn a_saved_profile_guides_builds_and_outlasts_edits() {
    let scratch = Scratch::new();
    let game = scratch.game("guided");
    let (source, file) = (game.join("src/main.rs"), game.join("guided.profile"));
    let save = |more: &[&str]| mega(&game, &[&["profile", "--save", "--frames", "40"], more].concat());
    fs::write(&source, PROGRAM).unwrap();
    let plain = rom_of(&game);
    let (played, unplayed) = (cycles(&game, "none").0, cycles(&game, "start").0);

    assert_mentions(&save(&[]).succeeds().err, &["Saved guided.profile"]);
    let (text, guided) = (fs::read_to_string(&file).unwrap(), rom_of(&game));
    assert_mentions(&text, &["fn 0 guided::later_level\n", "00 guided::steer\n"]);
    let (faster, tables) = cycles(&game, "none");
    assert!(10 * faster < 8 * played, "{faster} cycles, and {played} without a profile");
    let later = cycles(&game, "start").0;
    assert!(10 * later < 11 * unplayed, "the later level takes {later} cycles, and {unplayed} without a profile");

    // `steer` has been inlined, and is still named.
    assert_mentions(&tables, &["guided::steer"]);
    assert!(!mega(&game, &["size"]).succeeds().out.contains("  guided::steer"));
    fs::write(game.join("held.txt"), "0 b").unwrap();
    let frames = [format!("guided::steer at {}", place("// steer")), format!("at {}", place("// caller"))];
    mega(&game, &["verify", "--input", "held.txt"]).fails_saying(&["no room", &frames[0], &frames[1]]);
    save(&["--input", "held.txt"]).fails_saying(&["crashed", "no profile was saved", "no room"]);

    fs::write(&file, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert!(rom_of(&game) == guided);
    fs::write(&file, text.replace("\nend\n", "")).unwrap();
    let last = format!("guided.profile:{}: ", text.lines().count() - 2);
    mega(&game, &["build"]).fails_saying(&[&last, "cut short", "cargo mega profile --save"]);
    save(&["--add"]).fails_saying(&[&last]);
    fs::remove_file(&file).unwrap();
    assert!(rom_of(&game) == plain);

    // Lines move within a function, and constants change.
    edit(&source, "    *speed = if", "    // Turn round at the limit.\n\n    *speed = if");
    edit(&source, "*speed + 3", "*speed + 4");
    fs::write(&file, "damaged").unwrap();
    save(&[]).succeeds();
    let keys = |text: &str| -> Vec<String> {
        text.lines().filter_map(|line| Some(line.strip_prefix("  ")?[..6].to_owned())).collect()
    };
    assert_eq!(keys(&fs::read_to_string(&file).unwrap()), keys(&text));

    fs::write(game.join("held.txt"), "0 start").unwrap();
    save(&["--add", "--input", "held.txt"]).succeeds();
    let both = fs::read_to_string(&file).unwrap();
    assert!(!both.contains("fn 0 guided::later_level") && !both.contains("fn 0 guided::steer"), "{both}");

    fs::write(&file, text.replace("megadrive::", "elsewhere::")).unwrap();
    assert_mentions(&mega(&game, &["build"]).succeeds().err, &["guided by guided.profile", "no longer in the code"]);
}
