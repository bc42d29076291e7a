use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use mega_build::{Built, OptLevel, Options, Overrides, Program, Project};
use mega_emulator::{BlastEm, GenesisPlusGx, Headless, Log, PowerOn};
use mega_machine::{Rule, verify};

use crate::repository;

/// Enough for any of our programs to start and load its first screen.
const BOOT_FRAMES: u32 = 60;
const VERIFIED_FRAMES: u32 = 300;

/// A cartridge image.
#[derive(Clone)]
pub struct Rom(pub Vec<u8>);

fn build(folder: &str, program: Program) -> Built {
    build_with(folder, program, Overrides::default())
}

fn build_with(folder: &str, program: Program, overrides: Overrides) -> Built {
    // The cube draws each picture over two frames by design.
    let skips_frames = matches!(&program, Program::Example(name) if name == "cube");
    let attempt = || {
        let project = Project::open(Some(&repository(folder).join("Cargo.toml")), None)?;
        project.build(&Options { program, overrides, verify: true, ..Options::default() })
    };
    let built = attempt().unwrap_or_else(|error| panic!("{folder} does not build: {error:#}"));
    if folder.starts_with("rom/games") {
        assert_keeps_the_rules(&built, skips_frames);
    }
    built
}

/// What `cargo mega verify` does, for a shorter time.
fn assert_keeps_the_rules(built: &Built, skips_frames: bool) {
    let stack = verify::Stack::from_symbols(|name| built.linked.address_of(name));
    let input = mega_machine::Input::random(1, VERIFIED_FRAMES);
    let options = verify::Options { frames: VERIFIED_FRAMES, input, stack, ..verify::Options::default() };
    let report = verify::verify(&built.rom, options).expect("it is a ROM");
    let findings = report.findings.iter().filter(|finding| !(skips_frames && finding.rule == Rule::LateFrames));
    let findings: Vec<_> = findings.map(ToString::to_string).collect();
    assert!(findings.is_empty(), "`cargo mega verify` says more of these:\n{}", findings.join("\n"));
}

/// Builds a program once, however many tests ask for it.
fn build_once(folder: &str, program: Program) -> Rom {
    static ROMS: Mutex<BTreeMap<String, Arc<OnceLock<Rom>>>> = Mutex::new(BTreeMap::new());
    let key = format!("{folder} {program:?}");
    let rom = Arc::clone(ROMS.lock().expect("no test panics with this lock").entry(key).or_default());
    rom.get_or_init(|| Rom(build(folder, program).rom)).clone()
}

/// The game in `rom/games/NAME`.
pub fn game(name: &str) -> Rom {
    build_once(&format!("rom/games/{name}"), Program::Only)
}

/// [`game`] at another opt-level.
pub fn game_at(name: &str, level: OptLevel) -> Rom {
    if level == OptLevel::O3 {
        return game(name);
    }
    let overrides = Overrides { opt_level: Some(level), ..Overrides::default() };
    Rom(build_with(&format!("rom/games/{name}"), Program::Only, overrides).rom)
}

/// A program of `rom/games/examples/examples`.
pub fn example(name: &str) -> Rom {
    build_once("rom/games/examples", Program::Example(name.into()))
}

/// An example of the game in `rom/games/GAME`, with `bytes` written over the start of one of its statics.
pub fn patched_example(game: &str, example: &str, symbol: &str, bytes: &[u8]) -> Rom {
    let mut built = build(&format!("rom/games/{game}"), Program::Example(example.into()));
    let address = built.linked.address_of(symbol).expect("the program has that static");
    built.rom[address as usize..][..bytes.len()].copy_from_slice(bytes);
    Rom(built.rom)
}

/// A program of `tests/console/roms/src/bin`.
pub fn program(name: &str) -> Rom {
    Rom(build("tests/console/roms", Program::Bin(name.into())).rom)
}

/// [`program`] with its symbols.
pub fn built_program(name: &str) -> Built {
    build("tests/console/roms", Program::Bin(name.into()))
}

/// A program of `tests/console/cartridge/src/bin`.
pub fn cartridge_program(name: &str) -> Built {
    build("tests/console/cartridge", Program::Bin(name.into()))
}

/// One case of `tests/console/roms/src/bin/cases`.
pub fn case(name: &str) -> Rom {
    static CASES: OnceLock<(Vec<u8>, usize)> = OnceLock::new();
    let (rom, address) = CASES.get_or_init(|| {
        let built = build("tests/console/roms", Program::Bin("cases".into()));
        let address = built.linked.address_of("CASE").expect("the program has that static");
        (built.rom, address as usize)
    });
    let mut rom = rom.clone();
    rom[*address..][..name.len()].copy_from_slice(name.as_bytes());
    Rom(rom)
}

impl Rom {
    /// Runs in Genesis Plus GX, with TMSS and from random RAM, until its first screen is up.
    pub fn boot(&self) -> GenesisPlusGx {
        self.boot_with(PowerOn::default())
    }

    /// [`Self::boot`] on another console.
    pub fn boot_with(&self, power_on: PowerOn) -> GenesisPlusGx {
        let mut console = GenesisPlusGx::new(&self.0, power_on).expect("the emulator starts");
        console.run(BOOT_FRAMES);
        console
    }

    /// Runs in BlastEm with no display.
    pub fn run_headless(&self, options: Headless) -> Result<Log> {
        BlastEm::find()?.headless(self.file()?.path(), options)
    }

    /// What it logs in BlastEm, from random RAM.
    pub fn log(&self, frames: u32) -> Vec<String> {
        let log = self.run_headless(Headless { random_ram: true, ..Headless::frames(frames) }).expect("BlastEm runs");
        log.messages().into_iter().map(String::from).collect()
    }

    /// A copy on disk.
    pub fn file(&self) -> Result<tempfile::NamedTempFile> {
        let file = tempfile::Builder::new().suffix(".md").tempfile()?;
        std::fs::write(&file, &self.0)?;
        Ok(file)
    }
}
