//! `cargo mega doctor`.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use mega_emulator::BlastEm;
use mega_toolchain::Rustc;

use super::debug::find_gdb;
use super::run::has_display;

pub fn run() -> Result<()> {
    let rust = report("Rust", Rustc::find().map(|rustc| describe(&rustc)))?;
    let library = rust && report("library for the 68000", library())?;
    let emulator = report("BlastEm", BlastEm::find().map(|blastem| blastem.path().display().to_string()))?;
    let display = if has_display() { "games open in a window" } else { "none, so games run headless" };
    report("display", Ok(display.to_owned()))?;
    let gdb = find_gdb().map_or("none, which only `cargo mega debug` needs".into(), |gdb| gdb.display().to_string());
    report("GDB", Ok(gdb))?;
    ensure!(library, "this machine cannot build games yet");
    ensure!(emulator, "this machine can build games, but cannot run them yet");
    Ok(())
}

fn describe(rustc: &Rustc) -> String {
    let note = if rustc.is_tested() { "" } else { ", which is newer than cargo-mega and must pass a self-test" };
    format!("{}{note}", rustc.release())
}

/// Building it, if no build has yet, is the only sure test.
fn library() -> Result<String> {
    crate::self_test::ensure_passed()?;
    let toolchain = mega_build::toolchain()?;
    toolchain.builtins()?;
    Ok(toolchain.sysroot().display().to_string())
}

/// Returns whether all is well.
fn report(subject: &str, finding: Result<String>) -> Result<bool> {
    match &finding {
        Ok(detail) => writeln!(io::stdout(), "ok       {subject}: {detail}")?,
        Err(error) => writeln!(io::stdout(), "PROBLEM  {subject}: {error:#}")?,
    }
    Ok(finding.is_ok())
}
