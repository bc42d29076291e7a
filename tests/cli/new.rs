//! `cargo mega new`, and what its game can do with no edit.

use std::fs;
use std::path::Path;

use mega_emulator::{GenesisPlusGx, Picture, PowerOn, button};

use crate::run::Watching;
use crate::size::rows;
use crate::support::{Outcome, Scratch, assert_mentions, cargo, edit, mega, rom_of};

#[test]
fn a_new_games_tests_pass_and_fail_when_it_is_made_wrong() {
    let scratch = Scratch::new();
    let game = scratch.game("first");
    let printed = cargo(&game, &["test", "--locked"]).succeeds();
    assert_mentions(&printed.out, &["test result: ok. 2 passed"]);
    assert!(!printed.err.contains("warning"), "{}", printed.err);
    cargo(&game, &["check"]).succeeds();

    edit(&game.join("src/lib.rs"), "self.x + right", "self.x - right");
    assert_mentions(&cargo(&game, &["test"]).exits_with(101).out, &["test result: FAILED"]);
}

#[test]
fn a_new_game_plays_and_is_free_of_lints() {
    let scratch = Scratch::new();
    let game = scratch.game("first");
    let mut console = GenesisPlusGx::new(&rom_of(&game), PowerOn::default()).unwrap();
    // The ball's first pixel is two from its left edge.
    let player = |picture: Picture| {
        let (x, y, _) = picture.pixels().find(|&(.., colour)| colour == [7, 6, 0]).expect("the player is not shown");
        (x, y)
    };
    console.run(30);
    assert_eq!(player(console.picture()), (158, 108));
    console.hold(0, button::RIGHT | button::UP);
    console.run(10);
    console.hold(0, 0);
    console.run(3);
    assert_eq!(player(console.picture()), (158 + 15, 108 - 15));

    mega(&game, &["clippy", "--", "-D", "warnings"]).succeeds();
    edit(&game.join("src/main.rs"), "loop {", "loop { let _ = 0 * core::hint::black_box(1);");
    mega(&game, &["clippy"]).fails_saying(&["erasing_op"]);
}

#[test]
fn the_same_game_gives_the_same_bytes_in_any_folder_and_environment() {
    let scratch = Scratch::new();
    let with_panics = |path| {
        let game = scratch.game(path);
        edit(&game.join("src/main.rs"), "loop {", "loop { core::hint::black_box(&mut [0u8; 4][..]).rotate_left(9);");
        game
    };
    let plain = rom_of(&with_panics("game"));
    let contains = |text: &str| plain.windows(text.len()).any(|window| window == text.as_bytes());
    assert!(contains("library/core/src/slice/mod.rs"));
    assert!(!contains(scratch.path().to_str().unwrap()) && !contains("/.cargo/") && !contains("rustlib"));

    // Made in one place, moved to another, and built from nothing with flags that are meant for the host.
    let moved = scratch.path().join("mes jeux, \"été\"");
    fs::rename(with_panics("elsewhere/game"), &moved).unwrap();
    let mut build = mega(scratch.path(), &["mega", "build", "--manifest-path"]);
    build.arg(moved.join("Cargo.toml")).env_remove("CARGO_TARGET_DIR");
    build.env("RUSTFLAGS", "-C target-cpu=native -Clink-arg=-fuse-ld=absent").succeeds();
    assert!(plain == fs::read(moved.join("target/mega/game.md")).unwrap());
}

#[test]
fn games_build_inside_someone_elses_workspace() {
    let scratch = Scratch::new();
    fs::write(scratch.path().join("Cargo.toml"), "[workspace]\nresolver = '3'\nmembers = ['games/*']\n").unwrap();
    let title = |rom: Vec<u8>| String::from_utf8_lossy(&rom[0x150..0x180]).trim_end().to_owned();
    assert_eq!(title(rom_of(&scratch.game("not/a/Member Game"))), "MEMBER GAME");

    scratch.game("games/one");
    assert_eq!(title(rom_of(scratch.path())), "ONE");
    scratch.game("games/two");
    mega(scratch.path(), &["build"]).fails_saying(&["--package: one, two"]);
    mega(scratch.path(), &["build", "-p", "three"]).fails_saying(&["no package `three`"]);
    assert_mentions(&mega(scratch.path(), &["build", "-p", "two"]).succeeds().err, &["two.md"]);
}

#[test]
fn new_takes_an_empty_folder_and_never_touches_a_used_one() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir_all(folder.join("empty/.git")).unwrap();
    mega(&folder.join("empty"), &["new", "."]).succeeds();
    assert_mentions(&fs::read_to_string(folder.join("empty/Cargo.toml")).unwrap(), &["name = \"empty\""]);

    fs::write(folder.join("empty/src/main.rs"), "mine").unwrap();
    for used in ["empty", "empty/src/main.rs"] {
        mega(folder, &["new", used]).fails_saying(&[used, "not an empty folder"]);
    }
    assert_eq!(fs::read_to_string(folder.join("empty/src/main.rs")).unwrap(), "mine");

    mega(folder, &["new", "named", "--name", "fn"]).fails_saying(&["try `game-fn`"]);
    assert!(!folder.join("named").exists());
}

#[test]
fn a_new_game_can_pack_and_show_a_png() {
    let scratch = Scratch::new();
    let game = scratch.game("painted");
    let screen = |game: &Path| {
        mega(game, &["build", "--out", "game.md"]).succeeds();
        let mut console = GenesisPlusGx::new(&fs::read(game.join("game.md")).unwrap(), PowerOn::default()).unwrap();
        console.run(30);
        console.picture()
    };
    // The art is the game's own greeting, which it then draws as a sprite in the ball's place.
    let art = screen(&game).crop(16, 12, 32, 16);
    art.save(&game.join("art/word.png")).unwrap();

    fs::write(game.join("assets.toml"), "[sprites.word]\nfile = 'art/word.png'\n").unwrap();
    edit(&game.join("src/main.rs"), "sprites::BALL", "sprites::WORD");
    assert_eq!(screen(&game).crop(156, 108, 32, 16), art);

    // The picture is 4 by 2 tiles.
    let report = mega(&game, &["size"]).succeeds().out;
    let [(tile_bytes, tiles)] = rows(&report, "VRAM", "assets, while loaded")[..] else { panic!("{report}") };
    assert_eq!((tile_bytes, tiles), (8 * 32, "sprites.word (8 tiles)"));
    assert!(matches!(rows(&report, "ROM", "assets")[..], [(64.., "sprites.word")]), "{report}");

    let watching = Watching::start(mega(&game, &["run", "--watch", "--seconds", "1", "--out", "game.md"]));
    watching.until("Watching");
    let before = fs::read(game.join("game.md")).unwrap();
    art.crop(8, 0, 16, 16).save(&game.join("art/word.png")).unwrap();
    assert_mentions(&watching.until("Watching"), &["Changed art/word.png", "Finished the ROM"]);
    assert!(before != fs::read(game.join("game.md")).unwrap());
}
