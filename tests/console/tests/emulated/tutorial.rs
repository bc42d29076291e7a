//! `docs/guide/tutorial.md`, and the game that it builds.

use std::fs;

use console_tests::{game, repository};
use mega_emulator::{GenesisPlusGx, PowerOn, button};

/// The page's blocks that are marked as parts of a file, joined.
fn from_page(page: &str, file: &str) -> String {
    let fence = format!(" file={file}\n");
    page.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap()).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_page_holds_the_whole_game() {
    let page = fs::read_to_string(repository("docs/guide/tutorial.md")).unwrap();
    let files = ["assets.toml", "src/lib.rs", "src/main.rs"];
    for file in files {
        // A reader copies `assets` into the game's folder.
        let source = fs::read_to_string(repository("rom/games/hilltop").join(file)).unwrap().replace("../../../", "");
        assert_eq!(from_page(&page, file), source, "{file}");
    }
    // `tests/manual` compiles the blocks that name no file.
    let marked: usize = files.iter().map(|file| page.matches(&format!(" file={file}\n")).count()).sum();
    assert_eq!(page.matches(" file=").count(), marked, "a block is in another file");
}

/// Characters of the score line, each as the number of its tile in the built-in font.
fn text(console: &mut GenesisPlusGx, column: usize, length: usize) -> String {
    let row = 0xD000 / 2 + 64;
    console.vram()[row + column..][..length].iter().map(|cell| char::from(b' ' + *cell as u8)).collect()
}

#[test]
fn the_game_can_be_finished_and_keeps_its_record() {
    let rom = game("hilltop");
    let mut console = rom.boot();
    assert_eq!(text(&mut console, 31, 7), "BEST 00");

    // Hopping rightwards gets there in the end, whatever the slimes do.
    let mut loudest = 0;
    let is_home = (0..200).any(|_| {
        console.hold(0, button::RIGHT | button::B);
        console.run(2);
        console.hold(0, button::RIGHT);
        console.run(21);
        loudest = console.audio().iter().map(|sample| sample.unsigned_abs()).fold(loudest, u16::max);
        text(&mut console, 13, 4) == "HOME"
    });
    assert!(is_home && loudest > 1000);
    let embers = text(&mut console, 9, 2);
    assert_ne!(embers, "00");

    let mut again = GenesisPlusGx::new(&rom.0, PowerOn::default()).unwrap();
    again.set_save_ram(&console.save_ram());
    again.run(60);
    assert_eq!(text(&mut again, 36, 2), embers);
}
