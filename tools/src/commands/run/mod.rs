//! `cargo mega run`.

mod install;

use std::env;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use mega_emulator::{BlastEm, Event, Headless};
use mega_toolchain::status;

use super::build::Build;
use crate::files;

const DEFAULT_SECONDS: u32 = 5;

#[derive(Args)]
pub struct Run {
    /// Open no window: run for a few seconds and print the game's log. This is the default where there is no display
    #[arg(long)]
    headless: bool,
    /// Run headless for this many of the console's seconds [default: 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=86_400))]
    seconds: Option<u32>,
    /// The console's region [default: one that the ROM supports]
    #[arg(long)]
    region: Option<Region>,
    /// Install BlastEm without asking, if it is missing
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    build: Build,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Region {
    /// 60 Hz
    Japan,
    /// 60 Hz
    Americas,
    /// 50 Hz
    Europe,
}

impl Run {
    pub fn run(&self) -> Result<()> {
        let (rom, _) = self.build.run()?;
        let blastem = match BlastEm::search()? {
            Some(blastem) => blastem,
            None => install::offer(self.yes)?,
        };
        if self.headless || self.seconds.is_some() || !has_display() {
            return self.run_headless(&blastem, &rom);
        }
        status::step("Running", format_args!("{} in BlastEm", files::shown(&rom)));
        blastem.play(&rom, self.region())
    }

    fn run_headless(&self, blastem: &BlastEm, rom: &Path) -> Result<()> {
        let seconds = self.seconds.unwrap_or(DEFAULT_SECONDS);
        status::step("Running", format_args!("{} in BlastEm for {seconds} s, with no display", files::shown(rom)));
        let frames = seconds * if self.region == Some(Region::Europe) { 50 } else { 60 };
        let log = blastem.headless(rom, Headless { region: self.region(), ..Headless::frames(frames) })?;
        for event in &log.events {
            match event {
                Event::Message(text) => writeln!(io::stdout(), "{text}")?,
                Event::Timer(cycles) => writeln!(io::stdout(), "timer: {cycles} cycles")?,
            }
        }
        status::step("Finished", format_args!("the ROM is {}", std::path::absolute(rom)?.display()));
        // This is how `megadrive` begins its report of a panic or of a CPU exception.
        let crashed = log.messages().iter().any(|line| line.starts_with("PANIC: ") || line.starts_with("CRASH: "));
        ensure!(!crashed, "the game crashed");
        Ok(())
    }

    fn region(&self) -> Option<mega_emulator::Region> {
        self.region.map(|region| match region {
            Region::Japan => mega_emulator::Region::Japan,
            Region::Americas => mega_emulator::Region::Americas,
            Region::Europe => mega_emulator::Region::Europe,
        })
    }
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
