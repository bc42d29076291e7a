//! What `run` and `debug` share: the choice of console, and the game's log.

use std::env;
use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use mega_debug::{DebugInfo, LogReader};
use mega_emulator::{BlastEm, Event, Region};

use super::install;
use crate::commands::session::region_parser;

#[derive(Args)]
pub struct ConsoleChoice {
    /// Open no window. This is the default where there is no display
    #[arg(long)]
    headless: bool,
    /// The console's region [default: one that the ROM supports]
    #[arg(long, value_parser = region_parser())]
    region: Option<Region>,
    /// Install BlastEm without asking, if it is missing
    #[arg(short, long)]
    yes: bool,
}

impl ConsoleChoice {
    pub fn blastem(&self) -> Result<BlastEm> {
        BlastEm::search()?.map_or_else(|| install::offer(self.yes), Ok)
    }

    pub fn is_headless(&self) -> bool {
        self.headless || !has_display()
    }

    pub fn region(&self) -> Option<Region> {
        self.region
    }
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// How the lines begin that BlastEm prints at every start, which would bury the game's log.
const CHATTER: [&str; 10] = [
    "width: ",
    "Window created ",
    "Using ",
    "config says: ",
    "Initialized audio ",
    "Added ",
    "Product ID: ",
    "SHA1: ",
    "Not found in ROM DB",
    "IO port ",
];

/// Prints a game's log on standard output, with names and lines for a crash.
pub struct Printer<'a> {
    reader: LogReader<'a>,
}

impl<'a> Printer<'a> {
    pub fn new(info: &'a DebugInfo) -> Self {
        Self { reader: LogReader::new(Some(info)) }
    }

    pub fn event(&mut self, event: &Event) -> io::Result<()> {
        match event {
            // In one write, since a debugger may be printing too.
            Event::Message(text) => {
                self.reader.read(text).map_or(Ok(()), |text| io::stdout().write_all((text + "\n").as_bytes()))
            }
            Event::Timer(cycles) => writeln!(io::stdout(), "timer: {cycles} cycles"),
        }
    }

    /// Takes any line of BlastEm's. The game goes on even if nobody reads them.
    pub fn line(&mut self, line: &str) {
        if line.is_empty() || CHATTER.iter().any(|start| line.starts_with(start)) {
            return;
        }
        let _ = Event::parse(line).map_or_else(|| writeln!(io::stdout(), "{line}"), |event| self.event(&event));
    }

    pub fn has_crashed(&self) -> bool {
        self.reader.has_crashed()
    }
}
