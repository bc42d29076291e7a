//! The saves of games that run in a window, in the real BlastEm.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;

use mega_emulator::Display;

use crate::run::Watching;
use crate::support::{Scratch, assert_mentions};

#[test]
fn each_game_keeps_its_own_saves_however_its_run_ends() {
    let (scratch, display) = (Scratch::new(), Display::start().unwrap());
    let game = |path: &str| {
        let game = scratch.game(path);
        fs::write(game.join("src/main.rs"), include_str!("programs/boots.rs")).unwrap();
        game
    };
    // Starts the tool as a shell starts a job, and sends the whole job `signal` once it has printed `ready`.
    let play = |game: &Path, args: &[&str], ready: &str, signal: Option<i32>| {
        let mut command = scratch.in_window(game, args, &display);
        command.process_group(0);
        let mut job = Watching::start(command);
        let printed = job.until(ready);
        match signal {
            // SAFETY: the child has not been waited for, so the group is still its own.
            Some(signal) => _ = unsafe { libc::kill(-(job.child.id() as i32), signal) },
            None => assert!(job.child.wait().unwrap().success()),
        }
        printed
    };

    let first = game("one/game");
    for (start, signal) in (1..).zip([libc::SIGHUP, libc::SIGINT, libc::SIGKILL]) {
        assert_mentions(&play(&first, &["run"], "start ", Some(signal)), &[&format!("start {start}.")]);
    }
    let debug = ["debug", "--", "--nx", "--batch", "-ex", "break idle", "-ex", "continue"];
    assert_mentions(&play(&first, &debug, "start ", None), &["start 4."]);
    let held = [&debug[..], &["-ex", "shell echo held; sleep 600"]].concat();
    play(&first, &held, "held", Some(libc::SIGKILL));
    assert_mentions(&play(&first, &["run"], "start ", Some(libc::SIGTERM)), &["start 6."]);

    assert_mentions(&play(&game("two/game"), &["run"], "start ", Some(libc::SIGTERM)), &["start 1."]);
    assert_mentions(&play(&first, &["run"], "start ", Some(libc::SIGTERM)), &["start 7."]);
    // BlastEm holds this until it has ended, which it cannot do without its display.
    fs::File::open(scratch.path().join(".local/share/blastem/game/running.lock")).unwrap().lock().unwrap();
}
