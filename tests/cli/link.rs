//! `link` in the manifest: C and assembly in a game.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::size::rows;
use crate::support::{Outcome, Scratch, assert_mentions, edit, mega};

const SOURCES: [(&str, &str); 7] = [
    ("driver.c", include_str!("programs/linking/driver.c")),
    ("helpers.c", include_str!("programs/linking/helpers.c")),
    ("routines.s", include_str!("programs/linking/routines.s")),
    ("checks.rs", include_str!("programs/linking/checks.rs")),
    ("value.c", "int given_by_archive = 7000000;"),
    ("mode.c", "const int should_crash = CRASH;"),
    // Loading this member would define `symbols` twice.
    ("spare.c", "int symbols(void) { return 0; }"),
];

const HOST: &str = r#"mod checks; fn main() { checks::run(&mut |line| println!("{line}")) }"#;

const MAIN: &str = r#"#![no_std]
#![no_main]

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    mixed::run(&mut |line| megadrive::log!("{line}"));
    loop {
        mixed::arithmetic(mixed::maybe_crash(1).into(), 3, &mut [0; 35]);
        console.video.frame().commit();
    }
}
"#;

#[track_caller]
fn run(folder: &Path, command: &str) -> String {
    let words: Vec<&str> = command.split(' ').collect();
    Command::new(words[0]).args(&words[1..]).current_dir(folder).succeeds().out
}

#[test]
fn c_and_assembly_do_what_they_do_on_the_host_and_the_tools_name_them() {
    let scratch = Scratch::new();
    let game = scratch.game("mixed");
    SOURCES.iter().for_each(|(name, text)| fs::write(game.join(name), text).unwrap());
    fs::write(game.join("host.rs"), HOST).unwrap();
    run(&game, "cc -fcommon -fno-builtin -DCRASH=0 -r driver.c helpers.c value.c mode.c -o host.o");
    run(&game, "rustc --edition=2024 -Awarnings -Clink-arg=host.o host.rs");
    let expected = run(&game, game.join("host").to_str().unwrap());
    assert_eq!(expected.lines().count(), 45);

    fs::write(game.join("src/lib.rs"), "#![no_std]\ninclude!(\"../checks.rs\");").unwrap();
    fs::write(game.join("src/main.rs"), MAIN).unwrap();
    edit(&game.join("Cargo.toml"), "title =", "link = [\"libgame.a\", \"driver.o\", \"mode.o\"]\ntitle =");
    let gcc =
        |flags| run(&game, &format!("m68k-linux-gnu-gcc -m68000 -mstrict-align -ffreestanding -fcommon -c {flags}"));
    gcc("-O2 -g -DCRASH=0 driver.c mode.c routines.s spare.c value.c");
    gcc("-Os -ffunction-sections -fdata-sections helpers.c");
    mega(&game, &["build"]).fails_saying(&["cannot read", "libgame.a, which `link` names"]);
    run(&game, "m68k-linux-gnu-ar rc libgame.a spare.o value.o helpers.o routines.o");
    assert_eq!(mega(&game, &["run", "--seconds", "3"]).succeeds().out, expected);

    let report = mega(&game, &["size", "--top", "1000"]).succeeds().out;
    let (functions, symbols) = (rows(&report, "ROM", "functions"), run(&game, "m68k-linux-gnu-nm -S driver.o"));
    for name in ["choose", "read_odd"] {
        let line = symbols.lines().find(|line| line.ends_with(&format!(" {name}"))).unwrap();
        assert!(functions.contains(&(u32::from_str_radix(&line[9..17], 16).unwrap(), name)), "{line}\n{report}");
    }
    assert_mentions(&report, &["  sum_words\n", "  arithmetic\n", "24  shared\n", "80  blank\n"]);
    assert!(!report.contains("never_called") && !report.contains("only a run can tell"), "{report}");
    assert_mentions(&mega(&game, &["profile", "--frames", "100"]).succeeds().out, &["arithmetic"]);

    gcc("-DCRASH=1 mode.c");
    let crash = mega(&game, &["run", "--seconds", "3"]).exits_with(1);
    assert_mentions(
        &(crash.out + &crash.err),
        &["address error", "backtrace:\n  read_odd\n  maybe_crash\n  mixed::main"],
    );
}
