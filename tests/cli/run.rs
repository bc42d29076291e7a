//! `cargo mega run`.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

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
    // The sleep stands for BlastEm's message box, which is a child of it.
    let no_sound_card =
        r#"[ "$SDL_AUDIODRIVER" = dummy ] || { echo "Unable to open SDL audio" >&2; sleep 9999; exit 1; }"#;
    let blastem = script(scratch.path(), "blastem", &format!("{no_sound_card}\necho SHA1: 5964; echo playing \"$@\""));
    let mut run = mega(&game, &["run", "--out", "x.md"]);
    run.env("DISPLAY", "unused").env_remove("SDL_AUDIODRIVER").env("CARGO_MEGA_BLASTEM", blastem);
    assert_eq!(run.succeeds().out, format!("playing -t {}\n", game.join("x.md").display()));
}

/// A running `--watch`, whose messages and log are read together.
pub struct Watching {
    pub child: Child,
    lines: Receiver<String>,
}

impl Watching {
    pub fn start(mut command: Command) -> Self {
        let (reader, writer) = io::pipe().unwrap();
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// All that it prints up to the line with these words.
    #[track_caller]
    pub fn until(&self, words: &str) -> String {
        let mut text = String::new();
        while !text.contains(words) {
            let Ok(line) = self.lines.recv_timeout(Duration::from_secs(400)) else {
                panic!("no `{words}` in:\n{text}")
            };
            text += &(line + "\n");
        }
        text
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn watching_restarts_the_game_after_each_good_build_until_its_window_is_closed() {
    let scratch = Scratch::new();
    let game = scratch.game("watched");
    let (main, outside, closed) = (game.join("src/main.rs"), scratch.path().join("my words"), scratch.path().join("x"));
    let source = SUM.replace("loop {}", "megadrive::log!(\"{}\", include_str!(\"../../my words\")); loop {}");
    fs::write(&main, source + "mod late;\n").unwrap();
    fs::write(&outside, "first").unwrap();
    // The window is a stand-in, which shows the ROM's log and stays until it is told to end.
    let real = mega_emulator::BlastEm::find().unwrap();
    let window = format!(
        "trap 'echo asked to end; exit' TERM\nHOME='{}' '{}' -b 120 \"$@\"\nwhile [ ! -e '{}' ]; do sleep 0.1; done",
        scratch.path().display(),
        real.path().display(),
        closed.display()
    );
    let mut command = mega(&game, &["run", "--watch"]);
    command.env("DISPLAY", "unused").env("CARGO_MEGA_BLASTEM", script(scratch.path(), "blastem", &window));
    let mut watching = Watching::start(command);

    assert_mentions(&watching.until("Watching"), &["file not found for module `late`"]);
    fs::write(game.join("src/late.rs"), "").unwrap();
    assert_mentions(&watching.until("\nfirst\n"), &["Changed src/late.rs", "\n1 + 2 = 3\n"]);
    fs::write(&outside, "second").unwrap();
    assert_mentions(&watching.until("\nsecond\n"), &["my words", "asked to end"]);

    edit(&main, "loop {}", "panic!(7)");
    assert!(!(watching.until("error") + &watching.until("Watching")).contains("asked to end"));
    edit(&main, "panic!(7)", "panic!()");
    assert_mentions(&watching.until("watched::main at src/main.rs:7"), &["asked to end", "PANIC: explicit panic"]);

    fs::write(closed, "").unwrap();
    assert!(watching.child.wait().unwrap().success());
}

#[test]
fn a_game_in_a_window_may_still_save_when_the_tool_is_ended() {
    let scratch = Scratch::new();
    let (game, saved) = (scratch.game("saving"), scratch.path().join("saved"));
    fs::write(game.join("src/main.rs"), SUM).unwrap();
    let save = format!("echo nobody reads this; touch \"{}\"; exit", saved.display());
    let window = format!("trap '{save}' TERM\necho playing\nwhile :; do sleep 0.1; done");
    let mut command = mega(&game, &["run"]);
    command.env("DISPLAY", "unused").env("CARGO_MEGA_BLASTEM", script(scratch.path(), "blastem", &window));
    let running = Watching::start(command);
    running.until("playing");
    drop(running);
    assert!((0..600).any(|_| {
        thread::sleep(Duration::from_millis(100));
        saved.exists()
    }));
}
