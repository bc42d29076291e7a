//! Building a benchmark's ROM, running it, and reading its figures.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use console_tests::{Rom, repository};
use mega_build::{Built, Options, Program, Project};
use mega_emulator::{Event, Headless, Log};

/// BlastEm's timer goes wrong after 75 seconds.
pub const MOST_FRAMES: u32 = 4400;

/// By id.
pub type Figures = BTreeMap<String, u64>;

/// Fails unless the inputs on which SGDK was measured lie beside the checkout.
pub fn need_peer_data() -> Result<()> {
    let inputs = repository("../shared/peer/data");
    ensure!(
        inputs.is_dir(),
        "the workloads' inputs are not in {}; see docs/reference/performance.md",
        inputs.display()
    );
    Ok(())
}

/// A program of the package in one of the repository's folders.
pub fn build(folder: &str, program: Program, cargo_args: &[&str]) -> Result<Built> {
    let cargo_args = cargo_args.iter().map(|&argument| argument.into()).collect();
    let project = Project::open(Some(&repository(folder).join("Cargo.toml")), None)?;
    project.build(&Options { program, cargo_args, ..Options::default() })
}

/// Runs a ROM for a number of frames, in which it must log `done`. `console_test_roms::timer` describes the log.
pub fn run(rom: Vec<u8>, frames: u32) -> Result<Figures> {
    read_figures(&Rom(rom).run_headless(Headless::frames(frames))?)
}

fn read_figures(log: &Log) -> Result<Figures> {
    let last = log.messages().last().copied();
    ensure!(last == Some("done"), "the workloads stopped at: {}", last.unwrap_or("their start"));
    let mut figures = Figures::new();
    for section in log.events.chunk_by(|_, next| matches!(next, Event::Timer(_))) {
        let [Event::Message(heading), readings @ ..] = section else { continue };
        if let Some((id, value)) = heading.split_once(" = ") {
            figures.insert(id.into(), value.parse()?);
        } else if let Some((id, regions)) = heading.split_once(' ') {
            let empty = figures.get("empty").copied().unwrap_or(0);
            let cycles =
                |event: &Event| if let Event::Timer(cycles) = event { cycles.saturating_sub(empty) } else { 0 };
            let samples: Vec<u64> =
                readings.chunks(regions.parse()?).map(|sample| sample.iter().map(cycles).sum()).collect();
            let worst = *samples.iter().max().with_context(|| format!("{id} has no readings"))?;
            figures.insert(id.into(), samples.iter().sum::<u64>().div_ceil(samples.len() as u64));
            figures.insert(format!("{id}.worst"), worst);
        }
    }
    Ok(figures)
}
