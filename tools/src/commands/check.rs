//! `cargo mega check` and `cargo mega clippy`.

use std::ffi::OsString;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::package::PackageChoice;

#[derive(Args)]
pub struct Check {
    /// Check the package's examples instead
    #[arg(long)]
    examples: bool,
    /// For clippy, such as `-D warnings`
    #[arg(last = true)]
    lint_flags: Vec<OsString>,
    #[command(flatten)]
    package: PackageChoice,
}

impl Check {
    pub fn run(&self, subcommand: &str) -> Result<()> {
        let project = self.package.open()?;
        let mut cargo = project.cargo(subcommand)?;
        cargo.args(self.package.cargo_args()).args(self.examples.then_some("--examples"));
        let status = cargo.arg("--").args(&self.lint_flags).status();
        ensure!(status.context("cannot run `cargo`")?.success(), "`cargo {subcommand}` failed");
        Ok(())
    }
}
