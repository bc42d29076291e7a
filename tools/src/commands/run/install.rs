//! Installing BlastEm, with the user's consent.

use std::io::{self, IsTerminal, Write};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use mega_emulator::BlastEm;
use mega_toolchain::status;

/// Installs BlastEm if this system packages it and the user agrees, now or beforehand.
pub fn offer(agreed: bool) -> Result<BlastEm> {
    if Command::new("apt-get").arg("--version").output().is_err() {
        return BlastEm::find();
    }
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0");
    let apt_get: &[&str] = if is_root { &["apt-get"] } else { &["sudo", "apt-get"] };
    let shown = format!("{} install blastem", apt_get.join(" "));
    if !agreed && !ask(&format!("BlastEm is not installed. Run `{shown}`? [Y/n] "))? {
        bail!("BlastEm is not installed; pass --yes to have `{shown}` run, or set {} to its path", BlastEm::SETTING);
    }

    status::step("Installing", format_args!("BlastEm with `{shown}`"));
    let run = |args: &[&str]| {
        // Standard output is for the game's log.
        let status = Command::new(apt_get[0]).args(&apt_get[1..]).args(args).stdout(io::stderr()).status();
        status.with_context(|| format!("cannot run `{}`", apt_get[0]))
    };
    // One unreachable source makes this fail, though BlastEm may come from another.
    run(&["update", "--quiet=2"])?;
    ensure!(run(&["install", "--yes", "--quiet", "blastem"])?.success(), "`{shown}` failed");
    BlastEm::find()
}

/// With nobody to ask, the answer is no.
fn ask(question: &str) -> Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(false);
    }
    write!(io::stderr(), "{question}")?;
    let mut answer = String::new();
    let answered = io::stdin().read_line(&mut answer)? > 0;
    Ok(answered && ["", "y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
