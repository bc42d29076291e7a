//! A short program that must give the host's results on the 68000 before an untested version of Rust is trusted.
//!
//! The tool relies on unstable flags, on the text of LLVM's IR and on how Rust's library is built, and any release of
//! Rust may change those.

mod checks;

use std::fs;

use anyhow::{Context, Result, ensure};
use mega_codegen::{Input, Options};
use mega_machine::{Event, Machine, PowerOn};
use mega_toolchain::{Rustc, Toolchain, status};

use crate::sdk;
use checks::CHECKS;

/// The runtime's routines that generated code calls.
const HELPERS: [&str; 5] = ["multiply", "divide", "copy", "fill", "compare"];
/// Several times what the checks take.
const MOST_FRAMES: u32 = 600;

/// Runs the self-test, unless this Rust is a tested version or has passed on this machine before.
pub fn ensure_passed() -> Result<()> {
    let rustc = Rustc::find()?;
    if rustc.is_tested() {
        return Ok(());
    }
    let (release, advice) = (rustc.release(), Rustc::advice());
    let attempt = || {
        let toolchain = mega_build::toolchain()?;
        // The sysroot is named for the compiler and for this tool's version.
        let name = format!("self-test-{}", toolchain.sysroot().file_name().unwrap_or_default().display());
        mega_toolchain::once_per_machine(&name, || {
            status::step(
                "Testing",
                format_args!("Rust {release} on the 68000, as cargo-mega is older (first build only)"),
            );
            compare(&run(&build(&toolchain)?))
        })
    };
    attempt().with_context(|| format!("Rust {release} fails cargo-mega's self-test; update cargo-mega, or {advice}"))
}

fn build(toolchain: &Toolchain) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let mut assembly = include_bytes!("start.s").to_vec();
    for name in HELPERS {
        assembly.extend(sdk::file(&format!("m68k-rt/asm/{name}.s")).context("the runtime lacks a routine")?);
    }
    let sources = [("main.rs", &include_bytes!("main.rs")[..]), ("checks.rs", include_bytes!("checks.rs"))];
    for (name, bytes) in sources.into_iter().chain([("runtime.s", &assembly[..])]) {
        fs::write(folder.path().join(name), bytes)?;
    }
    let mut rustc = toolchain.rustc();
    rustc.current_dir(folder.path()).args(["main.rs", "-Copt-level=3", "-Cdebuginfo=line-tables-only"]);
    let input = Input { program: &toolchain.rustc_ir(rustc)?, libraries: &[&toolchain.builtins()?] };
    let program = mega_codegen::compile(&input, &Options::default())?;
    Ok(mega_link::link(&program, mega_link::SCRIPT)?.rom(&mega_link::Header::new("SELF-TEST"))?)
}

/// The lines that the ROM logs.
fn run(rom: &[u8]) -> Vec<String> {
    let mut machine = Machine::new(rom, PowerOn::default());
    while !machine.is_halted() && machine.frame() < MOST_FRAMES {
        machine.run(1);
    }
    let line = |event| if let Event::Log(line) = event { Some(line) } else { None };
    machine.take_events().into_iter().filter_map(line).collect()
}

fn compare(lines: &[String]) -> Result<()> {
    for (index, (name, check)) in CHECKS.iter().enumerate() {
        let mut expected = String::new();
        check(&mut expected)?;
        let found = lines.get(index).with_context(|| format!("the 68000 crashes or hangs in the check of {name}"))?;
        ensure!(*found == expected, "wrong results for {name}\n  68000: {found}\n  host:  {expected}");
    }
    Ok(())
}
