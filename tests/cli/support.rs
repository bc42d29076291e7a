//! Running the tool and making games.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

/// The smallest game, which logs a sum.
pub const SUM: &str = r#"#![no_std]
#![no_main]

#[megadrive::entry]
fn main(_console: megadrive::Console) -> ! {
    megadrive::log!("{} + {} = {}", 1, 2, core::hint::black_box(1) + 2);
    loop {}
}
"#;

/// What a command printed.
pub struct Printed {
    pub out: String,
    pub err: String,
}

/// Runs a command and checks how it ends.
pub trait Outcome {
    fn exits_with(&mut self, status: i32) -> Printed;

    #[track_caller]
    fn succeeds(&mut self) -> Printed {
        self.exits_with(0)
    }

    /// Expects the tool's ordinary failure, and all these words in its messages.
    #[track_caller]
    fn fails_saying(&mut self, words: &[&str]) {
        let Printed { out, err } = self.exits_with(1);
        assert_mentions(&(out + &err), words);
    }
}

impl Outcome for Command {
    #[track_caller]
    fn exits_with(&mut self, status: i32) -> Printed {
        let output = self.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(status), "{self:?}\n{out}{err}");
        Printed { out, err }
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "`{word}` is not in:\n{text}");
    }
}

/// The tool, with nobody at the keyboard and no display.
pub fn mega(folder: &Path, args: &[&str]) -> Command {
    command(env!("CARGO_BIN_EXE_cargo-mega"), folder, args)
}

pub fn cargo(folder: &Path, args: &[&str]) -> Command {
    let mut cargo = command(env!("CARGO"), folder, args);
    // As if it were installed.
    let tools = Path::new(env!("CARGO_BIN_EXE_cargo-mega")).with_file_name("");
    let path = env::var_os("PATH").unwrap_or_default();
    cargo.env("PATH", env::join_paths([tools].into_iter().chain(env::split_paths(&path))).unwrap());
    cargo
}

fn command(program: &str, folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(args).current_dir(folder).stdin(Stdio::null()).env("CARGO_TARGET_DIR", shared_target());
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("CARGO_TERM_COLOR", "never");
    command
}

/// All games build into one folder, so that published crates are compiled once.
pub fn shared_target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli")
}

/// An empty folder, and the sole use of the shared target folder. Cargo knows a game's crates by their paths within
/// the game and rebuilds them by date, so each game's files must be written after the last game was built.
pub struct Scratch {
    folder: tempfile::TempDir,
    _turn: File,
}

impl Scratch {
    pub fn new() -> Self {
        fs::create_dir_all(shared_target()).unwrap();
        let turn = File::create(shared_target().join("turn")).unwrap();
        turn.lock().unwrap();
        Self { folder: tempfile::tempdir().unwrap(), _turn: turn }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The tool on a display. BlastEm's settings and saves go to this folder, and all else stays where it is.
    pub fn in_window(&self, game: &Path, args: &[&str], display: &mega_emulator::Display) -> Command {
        let (mut command, home) = (mega(game, args), env::home_dir().unwrap());
        for (name, usual) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup"), ("XDG_CACHE_HOME", ".cache")] {
            command.env(name, env::var_os(name).map_or_else(|| home.join(usual), PathBuf::from));
        }
        command.env("HOME", self.path()).env("DISPLAY", &display.name).env("SDL_AUDIODRIVER", "dummy");
        command
    }

    /// Makes a game and returns its folder.
    pub fn game(&self, path: &str) -> PathBuf {
        mega(self.path(), &["new", path]).succeeds();
        let game = self.path().join(path);
        // The library is the same in every game. With the date of the tool that carries it, it is compiled only once.
        let library = game.ancestors().map(|folder| folder.join("mega-sdk")).find(|folder| folder.exists()).unwrap();
        set_dates(&library, fs::metadata(env!("CARGO_BIN_EXE_cargo-mega")).unwrap().modified().unwrap());
        game
    }
}

fn set_dates(path: &Path, date: SystemTime) {
    fs::read_dir(path).into_iter().flatten().for_each(|entry| set_dates(&entry.unwrap().path(), date));
    File::open(path).unwrap().set_modified(date).unwrap();
}

/// Builds the game in a folder and returns the ROM.
#[track_caller]
pub fn rom_of(game: &Path) -> Vec<u8> {
    mega(game, &["build", "--out", "out/game.md"]).succeeds();
    fs::read(game.join("out/game.md")).unwrap()
}

#[track_caller]
pub fn edit(path: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert_mentions(&text, &[old]);
    fs::write(path, text.replacen(old, new, 1)).unwrap();
}
