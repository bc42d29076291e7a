//! The subcommands, one to a file.

mod assets;
mod build;
mod check;
mod completions;
mod debug;
mod doctor;
mod flash;
mod info;
mod new;
mod package;
mod places;
mod profile;
mod run;
mod screenshots;
mod session;
mod size;
mod test;
mod verify;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Start a game
    New(new::New),
    /// Build a ROM
    Build(build::Build),
    /// Build a ROM and play it in BlastEm
    Run(run::Run),
    /// Run the game's tests on this computer, then its `#[megadrive::test]` functions on an emulated 68000
    Test(test::Test),
    /// Run a ROM on a strict model of the console, and report what real hardware would not forgive
    Verify(verify::Verify),
    /// Run a ROM and show where its cycles go
    Profile(profile::Profile),
    /// Build a ROM and put it on a cartridge, an SD card or EPROMs; or read a cartridge
    Flash(flash::Flash),
    /// Build a ROM and run it in BlastEm under GDB
    Debug(debug::Debug),
    /// Run `cargo check` for the console
    Check(check::Check),
    /// Run `cargo clippy` for the console
    Clippy(check::Check),
    /// Build a ROM and show what takes its ROM, RAM, VRAM and stack
    Size(size::Size),
    /// Show what the game's assets cost, or try importing a file
    Assets(assets::Assets),
    /// Show any ROM's header, and what is wrong with it
    Info(info::Info),
    /// Check that this machine can build and run games
    Doctor,
    /// Print a script that completes this command in a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::New(command) => command.run(),
            Self::Build(command) => command.run().map(drop),
            Self::Run(command) => command.run(),
            Self::Test(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Profile(command) => command.run(),
            Self::Flash(command) => command.run(),
            Self::Debug(command) => command.run(),
            Self::Check(command) => command.run("check"),
            Self::Clippy(command) => command.run("clippy"),
            Self::Size(command) => command.run(),
            Self::Assets(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Doctor => doctor::run(),
            Self::Completions(command) => command.run(),
        }
    }
}

/// A number with commas between its thousands.
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
