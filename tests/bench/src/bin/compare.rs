//! Our code against GCC's on the same kernels, in cycles and in bytes.
//!
//! Both ROMs run in BlastEm, and each kernel must give the result that its Rust gives on the host.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use mega_build::{OptLevel, Options, Overrides, Project};
use mega_emulator::{BlastEm, Headless};
use mega_isa::Item;

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
/// GCC gets the best of these for each kernel.
const GCC_LEVELS: [&[&str]; 3] = [&["-O2"], &["-O3"], &["-O3", "-funroll-loops"]];
/// The most that the set `reference` may take of GCC's cycles: as a geometric mean, and in any one kernel.
const REFERENCE_LIMITS: (f64, f64) = (0.85, 1.05);
const FRAMES: u32 = 600;

/// Times kernels as cargo-mega and GCC compile them. It uses the cargo-mega that lies beside it.
#[derive(Parser)]
struct Arguments {
    /// Folders that hold a kernels.rs and a kernels.c [default: all in tests/bench/kernels]
    sets: Vec<PathBuf>,
    /// The kernels' input
    #[arg(long, default_value_t = 12345)]
    seed: u16,
    /// Their input while a profile is taken, for the last columns
    #[arg(long, default_value_t = 777)]
    training_seed: u16,
}

/// One folder of kernels.
struct Set<'a> {
    folder: &'a Path,
    seed: u16,
    training_seed: u16,
    work: &'a Path,
}

fn main() -> Result<()> {
    let Arguments { mut sets, seed, training_seed } = Arguments::parse();
    if sets.is_empty() {
        sets = fs::read_dir(Path::new(PACKAGE).join("kernels"))?.map(|it| Ok(it?.path())).collect::<Result<_>>()?;
        sets.sort();
    }
    let (work, mut is_too_slow) = (Path::new(PACKAGE).join("../../target/compare"), false);
    fs::create_dir_all(&work)?;
    for folder in &sets {
        let set = Set { folder: &path::absolute(folder)?, seed, training_seed, work: &work };
        let (mean, worst) = set.compare().with_context(|| format!("cannot compare {}", folder.display()))?;
        is_too_slow |= folder.ends_with("reference") && (mean > REFERENCE_LIMITS.0 || worst > REFERENCE_LIMITS.1);
    }
    ensure!(!is_too_slow, "the reference kernels are over their limits, {REFERENCE_LIMITS:?}");
    Ok(())
}

impl Set<'_> {
    /// Prints the table, and gives the geometric mean of the ratios and the worst.
    fn compare(&self) -> Result<(f64, f64)> {
        let results = self.host_results()?;
        let mut best = vec![u64::MAX; results.len()];
        for level in GCC_LEVELS {
            let cycles = cycles(&self.gcc_rom(level)?, &results).context("GCC's ROM fails")?;
            best.iter_mut().zip(cycles).for_each(|(best, cycles)| *best = cycles.min(*best));
        }
        let guided = cycles(&self.our_rom(true)?, &results).context("our ROM fails with a profile")?;
        let ours = cycles(&self.our_rom(false)?, &results).context("our ROM fails")?;

        let name = self.folder.file_name().unwrap_or_default().display();
        println!("\n{name:14}{:>10}{:>10}  ratio{:>10}  of ours", "GCC", "ours", "guided");
        let (mut product, mut worst, mut gains) = (1f64, 0f64, Vec::new());
        for ((result, guided), (gcc, ours)) in results.iter().zip(guided).zip(best.into_iter().zip(ours)) {
            let (ratio, gain) = (ours as f64 / gcc as f64, guided as f64 / ours as f64);
            let name = result.split(' ').next().unwrap_or_default();
            println!("{name:14}{gcc:10}{ours:10}  {ratio:.2} {guided:10}  {gain:.2}");
            (product, worst) = (product * ratio, worst.max(ratio));
            gains.push(gain);
        }
        let mean = product.powf(1.0 / results.len() as f64);
        println!("cycles against GCC: geometric mean {mean:.3}, worst {worst:.2}");
        println!(
            "with a profile, against none: geometric mean {:.3}, worst {:.2}",
            gains.iter().product::<f64>().powf(1.0 / gains.len() as f64),
            gains.iter().copied().fold(0.0, f64::max)
        );
        println!("bytes of code at opt-level s: {}; GCC at -Os: {}", self.our_bytes()?, self.gcc_bytes()?);
        Ok((mean, worst))
    }

    /// Each kernel's name and result, as the ROMs must log them.
    fn host_results(&self) -> Result<Vec<String>> {
        let (source, program) = (self.work.join("host.rs"), self.work.join("host"));
        fs::write(self.work.join("kernels.rs"), fs::read(self.folder.join("kernels.rs"))?)?;
        let print =
            format!(r#"for (name, run) in kernels::KERNELS {{ println!("{{name}} {{:08x}}", run({})) }}"#, self.seed);
        fs::write(&source, format!("mod kernels; fn main() {{ {print} }}"))?;
        output(Command::new("rustc").arg("--edition=2024").arg(source).arg("-o").arg(&program))?;
        Ok(output(&mut Command::new(program))?.lines().map(String::from).collect())
    }

    fn gcc(&self, level: &[&str]) -> Command {
        let mut gcc = Command::new("m68k-linux-gnu-gcc");
        gcc.args(["-m68000", "-mstrict-align", "-fomit-frame-pointer", "-fno-tree-loop-distribute-patterns"]);
        gcc.args(["-ffreestanding", "-fbuiltin", "-fno-pic", "-I"]).arg(harness("")).args(level);
        gcc
    }

    fn gcc_rom(&self, level: &[&str]) -> Result<PathBuf> {
        let (mut gcc, elf, rom) = (self.gcc(level), self.work.join("gcc.elf"), self.work.join("gcc.md"));
        gcc.args(["-static", "-nostdlib", "-Wl,--build-id=none", &format!("-DSEED={}", self.seed), "-T"]);
        gcc.args(["rom.ld", "start.s", "main.c"].map(harness)).arg(self.folder.join("kernels.c"));
        output(gcc.arg("-o").arg(&elf))?;
        output(Command::new("m68k-linux-gnu-objcopy").args(["-O", "binary", "--pad-to=0x20000"]).args([&elf, &rom]))?;
        Ok(rom)
    }

    fn gcc_bytes(&self) -> Result<u32> {
        let object = self.work.join("small.o");
        output(self.gcc(&["-Os"]).arg("-c").arg(self.folder.join("kernels.c")).arg("-o").arg(&object))?;
        let sizes = output(Command::new("m68k-linux-gnu-size").arg("-A").arg(&object))?;
        let text = sizes.lines().find_map(|line| line.strip_prefix(".text ")?.split_whitespace().next());
        Ok(text.context("GCC's object has no code")?.parse()?)
    }

    fn game(&self) -> PathBuf {
        self.work.join("kernel-game")
    }

    fn our_rom(&self, is_guided: bool) -> Result<PathBuf> {
        let tool = env::current_exe()?.with_file_name("cargo-mega").with_extension(env::consts::EXE_EXTENSION);
        let (game, rom) = (self.game(), self.work.join("ours.md"));
        if !game.exists() {
            output(Command::new(&tool).arg("new").arg(&game))?;
        }
        let (main, profile) = (fs::read_to_string(harness("main.rs"))?, game.join("kernel-game.profile"));
        let set_seed = |seed: u16| fs::write(game.join("src/main.rs"), format!("{main}\nconst SEED: u16 = {seed};\n"));
        fs::write(game.join("src/kernels.rs"), fs::read(self.folder.join("kernels.rs"))?)?;
        if is_guided {
            set_seed(self.training_seed)?;
            output(Command::new(&tool).current_dir(&game).args(["profile", "--save"]))?;
        } else if profile.exists() {
            fs::remove_file(profile)?;
        }
        set_seed(self.seed)?;
        output(Command::new(tool).current_dir(game).args(["build", "--out"]).arg(&rom))?;
        Ok(rom)
    }

    fn our_bytes(&self) -> Result<u32> {
        let overrides = Overrides { opt_level: Some(OptLevel::S), ..Overrides::default() };
        let project = Project::open(Some(&self.game().join("Cargo.toml")), None)?;
        let built = project.build(&Options { overrides, ..Options::default() })?;
        let (mut outlined, mut callers) = (BTreeSet::new(), vec!["kernels"]);
        // A routine counts in full, even if the library shares it.
        while let Some(caller) = callers.pop() {
            let is_caller = |name: &str| name.ends_with(caller) || caller == "kernels" && name.contains(caller);
            let items = built.program.sections.iter().filter(|it| is_caller(&it.name)).flat_map(|it| &it.items);
            let names = items.flat_map(Item::exprs).filter_map(|expr| built.program.symbols.name(expr.plus?));
            callers.extend(names.filter(|&name| name.starts_with("outlined.") && outlined.insert(name)));
        }
        let is_ours = |name: &str| name.contains("kernels") || outlined.contains(name);
        let functions = built.linked.symbols().iter().filter(|symbol| symbol.kind == mega_isa::SymbolKind::Function);
        Ok(functions.filter(|symbol| is_ours(&symbol.name)).map(|symbol| symbol.size).sum())
    }
}

fn harness(file: &str) -> PathBuf {
    Path::new(PACKAGE).join("harness").join(file)
}

/// Each kernel's cycles, if the ROM logs the expected results.
fn cycles(rom: &Path, expected: &[String]) -> Result<Vec<u64>> {
    let log = BlastEm::find()?.headless(rom, Headless::frames(FRAMES))?;
    ensure!(log.messages() == expected, "its results are {:?}, and the host's are {expected:?}", log.messages());
    ensure!(log.timers().len() == expected.len(), "it does not time each kernel once");
    Ok(log.timers())
}

fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output =
        command.output().with_context(|| format!("cannot run {program}; `just bench` sets up all it needs"))?;
    ensure!(output.status.success(), "{program} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
