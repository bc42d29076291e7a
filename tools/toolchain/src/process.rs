//! Running other programs.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

/// Where a compiler's messages go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Diagnostics {
    /// Straight to standard error, unchanged.
    Shown,
    /// Into the error, if there is one.
    #[default]
    Captured,
}

/// Runs a command to its end and returns its standard output.
pub(crate) fn run(command: &mut Command, diagnostics: Diagnostics) -> Result<String> {
    let program = Path::new(command.get_program()).file_stem().unwrap_or_default().display().to_string();
    command.stderr(if diagnostics == Diagnostics::Shown { Stdio::inherit() } else { Stdio::piped() });
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot run `{program}`"))?;
    if !output.status.success() {
        match anstream::adapter::strip_str(&String::from_utf8_lossy(&output.stderr)).to_string().trim_end() {
            "" => bail!("`{program}` failed"),
            messages => bail!("`{program}` failed:\n{messages}"),
        }
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
