//! Runs SGDK's workloads on our library in BlastEm, prints the two side by side, and writes `target/bench.tsv`.
//! `docs/performance.md` gives the method.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use console_tests::{Rom, repository};
use mega_build::{Built, Options, Program, Project};
use mega_emulator::{Event, Headless, Log};

/// The id, the work, SGDK's figure and our goal.
#[rustfmt::skip]
const ROWS: &[(&str, &str, u64, Option<u64>)] = &[
    ("S1", "80 sprites", 43_484, Some(17_400)),
    ("S2", "80 sprites, culled", 62_819, Some(21_000)),
    ("S3", "80 sprites, half off screen", 53_277, Some(18_000)),
    ("S4", "80 sprites, sorted by depth", 65_178, Some(32_000)),
    ("S5", "80 sprites, raw table", 9_367, Some(8_000)),
    ("S6", "40 streamed animations", 53_220, Some(32_000)),
    ("M1", "scroll across", 3_716, Some(2_800)),
    ("M4", "scroll diagonally", 6_566, Some(4_900)),
    ("M4.worst", "its worst frame", 20_850, Some(10_400)),
    ("M6", "bytes of the map", 20_572, Some(20_572)),
    ("D1", "queue one transfer", 1_021, Some(340)),
    ("D2", "flush 16 transfers", 3_324, Some(3_100)),
    ("T1", "draw 20 characters", 3_581, Some(1_400)),
    ("T2", "format a line", 15_341, Some(7_500)),
    ("T2.write", "the same with write!", 15_341, None),
    ("I1", "idle frame", 4_603, Some(2_300)),
    ("U1", "unpack, fast codec", 171_491, Some(171_491)),
    ("U1.bytes", "its packed bytes", 7_030, Some(7_030)),
    ("U2", "unpack, small codec", 1_966_285, Some(1_000_000)),
    ("U2.bytes", "its packed bytes", 5_464, Some(5_464)),
    ("H1", "hello world, bytes of ROM", 30_956, Some(10_240)),
    ("H2", "hello world, bytes of RAM", 13_458, Some(6_144)),
];

/// BlastEm's timer goes wrong after 75 seconds.
const FRAMES: u32 = 4400;

type Figures = BTreeMap<String, u64>;

fn main() -> Result<()> {
    let inputs = repository("../shared/peer/data");
    ensure!(inputs.is_dir(), "the workloads' inputs are not in {}; see docs/performance.md", inputs.display());

    let workloads = build("tests/console/roms", Program::Bin("workloads".into()), &["--features", "peer-data"])?;
    let mut figures = read_figures(&Rom(workloads.rom).run_headless(Headless::frames(FRAMES))?)?;

    let hello = build("rom/games/examples", Program::Example("hello".into()), &[])?.linked;
    let ram = hello.size_report().regions.into_iter().find(|region| region.name == "RAM").context("no RAM")?;
    figures.insert("H1".into(), hello.image().len() as u64);
    figures.insert("H2".into(), ram.used);

    let mut tsv = String::new();
    println!("{:<9}{:<30}{:>10}{:>10}{:>7}{:>10}", "id", "work", "ours", "SGDK", "ratio", "goal");
    for &(id, work, sgdk, goal) in ROWS {
        let ours = *figures.get(id).with_context(|| format!("{id} was not measured"))?;
        let verdict =
            goal.map_or(String::new(), |goal| format!("{goal:>10}{}", if ours > goal { " missed" } else { "" }));
        println!("{id:<9}{work:<30}{ours:>10}{sgdk:>10}{:>7.2}{verdict}", ours as f64 / sgdk as f64);
        writeln!(tsv, "{id}\t{ours}")?;
    }
    std::fs::create_dir_all(repository("target"))?;
    Ok(std::fs::write(repository("target/bench.tsv"), tsv)?)
}

fn build(folder: &str, program: Program, cargo_args: &[&str]) -> Result<Built> {
    let cargo_args = cargo_args.iter().map(|&argument| argument.into()).collect();
    let project = Project::open(Some(&repository(folder).join("Cargo.toml")), None)?;
    project.build(&Options { program, cargo_args, ..Options::default() })
}

/// The workloads' `main.rs` describes the log.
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
    figures.insert("D1".into(), figures.get("D1.all").context("D1 was not measured")?.div_ceil(16));
    Ok(figures)
}
