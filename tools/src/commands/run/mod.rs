//! `cargo mega run`.

mod console;
mod install;
mod record;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{fs, panic, path};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use mega_build::{Program, Project};
use mega_debug::{DebugInfo, Purpose};
use mega_emulator::{BlastEm, Cartridge, Headless, Region};
use mega_link::RomInfo;
use mega_toolchain::status;

use super::build::Build;
use super::session::region_or_supported;
use crate::files;
pub use console::{ConsoleChoice, Printer, has_display};
use record::Recorder;
use watch::Watcher;

const DEFAULT_SECONDS: u32 = 5;
const POLL_INTERVAL: Duration = Duration::from_millis(150);

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    console: ConsoleChoice,
    /// Run headless for this many of the console's seconds, then print the game's log [default: 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=86_400))]
    seconds: Option<u32>,
    /// Build and start again whenever the code or the art changes
    #[arg(short, long)]
    watch: bool,
    /// Write what you press to a script, which `--input` and host tests replay. The game starts with no saves
    #[arg(long, value_name = "FILE", conflicts_with_all = ["watch", "seconds", "headless", "out"])]
    record: Option<PathBuf>,
    #[command(flatten)]
    build: Build,
}

/// A game that plays in a window while this thread does other work.
struct Playing {
    stop: Arc<AtomicBool>,
    thread: JoinHandle<Result<()>>,
}

impl Run {
    pub fn run(&self) -> Result<()> {
        if self.watch {
            return self.watch();
        }
        if let Some(script) = &self.record {
            return self.record(script);
        }
        let project = self.build.check_and_open()?;
        let (rom, _) = self.build.build(&project, Purpose::Lookup)?;
        self.start(self.console.blastem()?, &project, rom)?.map_or(Ok(()), Playing::wait)
    }

    fn record(&self, script: &Path) -> Result<()> {
        ensure!(has_display(), "--record needs a window to play in, and there is no display");
        let (project, blastem) = (self.build.check_and_open()?, self.console.blastem()?);
        let (rom, built) = self.build.build_with_feature(&project, record::FEATURE, "recording")?;
        let (info, region) =
            (debug_info(&rom)?, region_or_supported(self.console.region(), &RomInfo::read(&built.rom)?));
        let (mut recorder, mut printer) = (Recorder::new(script.to_owned(), region)?, Printer::new(&info));
        status::step("Recording", format_args!("to {} until the window is closed", files::shown(script)));
        let played = blastem.play_logged(&Cartridge::erased(&rom)?, region, |line| {
            if !recorder.take(line) {
                printer.line(line);
            }
        });
        played.and(recorder.finish())
    }

    /// Goes on until the window is closed. A failed build leaves the last game playing.
    fn watch(&self) -> Result<()> {
        let mut watcher = Watcher::new(&self.build.check_and_open()?);
        let (blastem, mut playing) = (self.console.blastem()?, None::<Playing>);
        let report = |error: anyhow::Error| status::error(format_args!("{error:#}"));
        loop {
            let built = self.build.check_and_open().and_then(|project| {
                let built = self.build.build(&project, Purpose::Lookup);
                watcher.add(project.inputs(&self.build.program()));
                Ok((built?.0, project))
            });
            let has_failed = built.is_err();
            let restart = |(rom, project)| {
                playing.take().map_or(Ok(()), Playing::end)?;
                self.start(blastem.clone(), &project, rom).map(|started| playing = started)
            };
            built.and_then(restart).unwrap_or_else(report);
            status::step("Watching", "for changes; Ctrl-C ends this");
            if has_failed {
                watcher.add_any_files();
            }
            let changed = loop {
                thread::sleep(POLL_INTERVAL);
                match playing.take_if(|playing| playing.thread.is_finished()).map(Playing::wait) {
                    Some(Ok(())) => return Ok(()),
                    // The game may have frozen the console, which is for the next edit to mend.
                    Some(Err(error)) => report(error),
                    None => {}
                }
                if let Some(path) = watcher.settled_change() {
                    break path;
                }
            };
            status::step("Changed", files::shown(&changed));
        }
    }

    /// A headless run is over when this returns.
    fn start(&self, blastem: BlastEm, project: &Project, rom: PathBuf) -> Result<Option<Playing>> {
        let (info, region) = (debug_info(&rom)?, self.console.region());
        if self.seconds.is_some() || self.console.is_headless() {
            return self.run_headless(&blastem, &rom, &info).map(|()| None);
        }
        status::step("Running", format_args!("{} in BlastEm", files::shown(&rom)));
        let cartridge = cartridge(project, &self.build.program(), &rom)?;
        let stop = Arc::new(AtomicBool::new(false));
        let signal = Arc::clone(&stop);
        let thread = thread::spawn(move || {
            let mut printer = Printer::new(&info);
            blastem.play(&cartridge, region, &signal, |line| printer.line(line))
        });
        Ok(Some(Playing { stop, thread }))
    }

    fn run_headless(&self, blastem: &BlastEm, rom: &Path, info: &DebugInfo) -> Result<()> {
        let (seconds, region) = (self.seconds.unwrap_or(DEFAULT_SECONDS), self.console.region());
        status::step("Running", format_args!("{} in BlastEm for {seconds} s, with no display", files::shown(rom)));
        let frames = seconds * if region == Some(Region::Europe) { 50 } else { 60 };
        let log = blastem.headless(rom, Headless { region, ..Headless::frames(frames) })?;
        let mut printer = Printer::new(info);
        log.events.iter().try_for_each(|event| printer.event(event))?;
        status::step("Finished", format_args!("the ROM is {}", path::absolute(rom)?.display()));
        ensure!(!printer.has_crashed(), "the game crashed");
        Ok(())
    }
}

/// A game's ROM with its own saves.
pub fn cartridge(project: &Project, program: &Program, rom: &Path) -> Result<Cartridge> {
    let program = match program {
        Program::Example(name) => format!("--example {name}"),
        // A binary that gives its ROM's name is the same game whether or not it is asked for by name.
        Program::Bin(name) if rom.file_stem().is_none_or(|stem| stem != name.as_str()) => format!("--bin {name}"),
        Program::Bin(_) | Program::Only => String::new(),
    };
    let cartridge = Cartridge::new(rom, project.manifest_path(), &program)?;
    if cartridge.is_in_use() {
        status::warning("this game is already running; only the saves of the window that you close last will be kept");
    }
    Ok(cartridge)
}

/// Reads the ELF that a build has just written beside a ROM.
pub fn debug_info(rom: &Path) -> Result<DebugInfo> {
    let elf = rom.with_extension("elf");
    let read = || DebugInfo::parse(&fs::read(&elf)?);
    read().with_context(|| format!("cannot read {}", elf.display()))
}

impl Playing {
    fn wait(self) -> Result<()> {
        self.thread.join().unwrap_or_else(|bug| panic::resume_unwind(bug))
    }

    fn end(self) -> Result<()> {
        self.stop.store(true, Ordering::Relaxed);
        self.wait()
    }
}
