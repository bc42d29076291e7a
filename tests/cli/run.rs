//! `cargo mega run`.

use std::fs;

use crate::machine::script;
use crate::support::{Outcome, SUM, Scratch, assert_mentions, edit, mega};

#[test]
fn with_no_display_it_prints_the_log_and_where_the_rom_is() {
    let scratch = Scratch::new();
    let game = scratch.game("sum");
    let main = game.join("src/main.rs");
    fs::write(&main, SUM).unwrap();
    let printed = mega(&game, &["run"]).succeeds();
    assert_eq!(printed.out, "1 + 2 = 3\n");
    assert_mentions(&printed.err, &["the ROM is /", "mega/sum.md"]);

    edit(&main, "loop {}", "megadrive::log!(\"{}\", _console.is_overseas()); loop {}");
    for (region, overseas) in [("japan", false), ("europe", true)] {
        let printed = mega(&game, &["run", "--seconds", "1", "--region", region]).succeeds();
        assert_eq!(printed.out, format!("1 + 2 = 3\n{overseas}\n"));
    }

    edit(&main, "loop {}", "panic!(\"out of lives\")");
    mega(&game, &["run", "--seconds", "1"]).fails_saying(&["1 + 2 = 3", "out of lives", "src/main.rs:7:"]);

    // With a display it opens a window, and does without sound if it must.
    let no_sound_card = r#"[ "$SDL_AUDIODRIVER" = dummy ] || { echo "Unable to open SDL audio" >&2; exit 1; }"#;
    let blastem = script(scratch.path(), "blastem", &format!("{no_sound_card}\necho playing \"$@\""));
    let mut run = mega(&game, &["run", "--out", "x.md"]);
    run.env("DISPLAY", "unused").env_remove("SDL_AUDIODRIVER").env("CARGO_MEGA_BLASTEM", blastem);
    assert_eq!(run.succeeds().out, format!("playing -t {}\n", game.join("x.md").display()));
}
