//! `cargo mega test`.

use std::fs;

use mega_emulator::Picture;

use crate::support::{Outcome, Scratch, assert_mentions, edit, mega, shared_target};

#[test]
fn tests_run_on_the_host_and_then_on_the_console() {
    let scratch = Scratch::new();
    let game = scratch.game("game");
    mega(&game, &["test", "--console-only"]).fails_saying(&["there is no `#[megadrive::test]` function"]);
    fs::create_dir(game.join("tests")).unwrap();
    fs::write(game.join("src/lib.rs"), include_str!("programs/tested.rs")).unwrap();
    fs::write(game.join("src/main.rs"), include_str!("programs/faulty.rs")).unwrap();
    fs::write(game.join("tests/screen.rs"), include_str!("programs/screen.rs")).unwrap();

    let printed = mega(&game, &["test", "--no-fail-fast"]).exits_with(1);
    let out = &printed.out;
    assert_mentions(&printed.err, &["Running unittests src/lib.rs (on the 68000)", "tests failed on the console in"]);
    assert_mentions(
        out,
        &[
            "test tests::on_the_host ... ok\n",
            "running 11 tests",
            "test tests::pointers_have_32_bits ... ok (",
            "test tests::pads_follow_the_script ... ok (",
            "test tests::an_index_is_checked - should panic ... ok (",
            "test tests::slow ... ignored, too slow",
            "test result: FAILED. 4 passed; 6 failed; 1 ignored; 0 measured; 0 filtered out",
            "test a_binary_has_tests_too ... ok (",
            "there is no picture at tests/screens/title.png",
        ],
    );
    for (name, words) in [
        ("assertion", &["on the way", "left: 4", "src/lib.rs:54"][..]),
        ("error", &["returned Err(42)"]),
        ("hang", &["timed out after 1 of the console's seconds", "src/lib.rs:64"]),
        ("no_panic", &["did not panic as expected"]),
        ("other_panic", &["panic did not contain expected string"]),
        ("fault_is_no_panic", &["address error on $000201"]),
    ] {
        let (_, report) = out.split_once(&format!("---- tests::failing::{name} stdout ----")).expect(out);
        assert_mentions(report.split("\n----").next().unwrap(), words);
    }
    // The first commit waits for only part of a frame.
    let cycles = out.split_once("ten_frames ... ok (").expect(out).1.split(' ').next().unwrap().replace(',', "");
    assert!((9 * 128_006..10 * 128_006 + 5000).contains(&cycles.parse::<u32>().unwrap()), "{cycles}");

    let filtered = ["test", "--console-only", "--lib", "tests::", "--", "--skip", "failing", "--include-ignored"];
    let out = mega(&game, &filtered).succeeds().out;
    assert_mentions(&out, &["test result: ok. 5 passed; 0 failed; 0 ignored; 0 measured; 6 filtered out"]);

    mega(&game, &["test", "--console-only", "--test", "screen", "--bless"]).succeeds();
    let stored = Picture::load(&game.join("tests/screens/title.png")).unwrap();
    assert_eq!((stored.width(), stored.height(), stored.pixel(0, 0)), (320, 224, [0, 2, 7]));
    edit(&game.join("tests/screen.rs"), "\"TITLE\"", "\"TITLE!\"");
    mega(&game, &["test", "--console-only", "--test", "screen"]).fails_saying(&[
        "the screen differs from tests/screens/title.png in",
        "title.diff.png",
        "tests/screen.rs:10",
    ]);
    let difference = Picture::load(&shared_target().join("mega/tests/test-screen/title.diff.png")).unwrap();
    let marks: Vec<_> = difference.pixels().filter(|&(_, _, pixel)| pixel == [7, 0, 7]).collect();
    assert!(!marks.is_empty() && marks.iter().all(|&(x, y, _)| (x / 8, y / 8) == (80 + 7, 3)), "{marks:?}");
    assert!(difference.crop(0, 0, 320, 224) == stored);

    // Once the picture is also the game's art, `--bless` leaves it alone.
    let manifest = fs::read_to_string(game.join("assets.toml")).unwrap();
    fs::write(game.join("assets.toml"), manifest + "\n[images.title]\nfile = 'tests/screens/title.png'\n").unwrap();
    mega(&game, &["test", "--console-only", "--test", "screen", "--bless"]).fails_saying(&["it is an input"]);
    assert!(Picture::load(&game.join("tests/screens/title.png")).unwrap() == stored);

    let wrong = "#[megadrive::test] fn a(_: u8, _: u8) {} #[megadrive::test(timeout = 0)] fn b() { std::println!() }";
    fs::write(game.join("tests/screen.rs"), wrong).unwrap();
    mega(&game, &["test", "--console-only", "--test", "screen"]).fails_saying(&[
        "takes nothing but the console",
        "from 1 to 3600 seconds",
        "cannot build the tests of",
    ]);

    // A failure on the host ends the run, as it would end cargo's.
    edit(&game.join("src/lib.rs"), "[4]", "[5]");
    let printed = mega(&game, &["test", "--lib"]).exits_with(1);
    assert!(printed.err.contains("tests failed on the host") && !printed.err.contains("68000"), "{}", printed.err);
}

#[test]
fn a_game_without_the_attributes_feature_may_import_all_of_the_library() {
    let scratch = Scratch::new();
    let game = scratch.game("game");
    edit(&game.join("Cargo.toml"), ", features = [\"console-tests\"]", "");
    edit(&game.join("src/lib.rs"), "use megadrive::math::Fix16;", "use megadrive::*;\nuse math::Fix16;");
    assert_mentions(&mega(&game, &["test", "--lib"]).succeeds().out, &["2 passed"]);
}
