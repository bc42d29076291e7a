//! Running BlastEm with no display.

use std::fs::{self, File};
use std::path::{self, Path};
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::{BlastEm, Log};
use crate::Region;

/// How to run a ROM with no display.
#[derive(Clone, Copy, Debug)]
pub struct Headless {
    /// The run lasts at least this many frames.
    pub frames: u32,
    /// The console's region; `None` leaves the choice to the ROM's header.
    pub region: Option<Region>,
    /// Whether memory starts out random, as a console's does, instead of zeroed.
    pub random_ram: bool,
}

impl Headless {
    /// A run of so many frames, from zeroed memory.
    pub fn frames(frames: u32) -> Self {
        Self { frames, region: None, random_ram: false }
    }
}

impl BlastEm {
    /// Runs a ROM as fast as it goes, from fresh save RAM, and returns its log.
    ///
    /// An access that would freeze a console is an error. A ROM that has crashed is not: look for its last message.
    pub fn headless(&self, rom: &Path, options: Headless) -> Result<Log> {
        self.headless_in(tempfile::tempdir()?.path(), rom, options)
    }

    /// [`Self::headless`] with a folder for its settings and saves, which a later run may share.
    pub fn headless_in(&self, home: &Path, rom: &Path, options: Headless) -> Result<Log> {
        let settings = options.random_ram.then_some("system {\n\tram_init random\n}\n");
        let mut command = self.isolated_command(options.region, home, settings)?;
        // Some builds count two for each frame.
        command.arg("-b").arg((u64::from(options.frames.max(1)) * 2).to_string()).arg(path::absolute(rom)?);
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| home.join(name));
        command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);

        let mut running = self.spawn(&mut command)?;
        // Even a busy machine emulates 20 frames a second.
        let timeout = Duration::from_secs(30 + u64::from(options.frames) / 20);
        let started = Instant::now();
        let status = loop {
            match running.0.try_wait()? {
                Some(status) => break status,
                None if started.elapsed() > timeout => bail!("BlastEm hung for {} s", timeout.as_secs()),
                None => thread::sleep(Duration::from_millis(5)),
            }
        };

        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let log = Log::parse(&read(stdout)?);
        if !status.success() {
            let logged: String = log.messages().iter().map(|line| format!("\nlogged before that: {line}")).collect();
            bail!("BlastEm stopped ({status}): {}{logged}", read(stderr)?.trim());
        }
        Ok(log)
    }
}
