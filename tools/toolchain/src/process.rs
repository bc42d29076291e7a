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
    let name = Path::new(command.get_program()).file_stem().unwrap_or_default().display().to_string();
    if diagnostics == Diagnostics::Shown {
        command.stderr(Stdio::inherit());
    }
    let output = command.output().with_context(|| format!("cannot run `{name}`"))?;
    if !output.status.success() {
        match String::from_utf8_lossy(&output.stderr).trim_end() {
            "" => bail!("`{name}` failed"),
            messages => bail!("`{name}` failed:\n{messages}"),
        }
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
