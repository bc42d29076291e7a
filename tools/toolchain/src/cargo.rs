//! Running cargo for the console.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, MetadataCommand};
use serde_json::Value;

use crate::{Artifacts, Diagnostics, Ir, Overrides, TARGET, Toolchain, process};

/// Rustc skips link-time optimisation unless it is asked for an executable, so it is, and stops before the linker.
/// The target's executables end in `.ll`, so cargo takes the IR for the executable, and knows when it is fresh.
pub(crate) const IR_FLAGS: [&str; 2] = ["-Zno-link", "--emit=llvm-ir"];

/// One program of a cargo package, and how to compile it.
#[derive(Clone, Debug, Default)]
pub struct Build {
    /// The package's `Cargo.toml`.
    pub manifest_path: PathBuf,
    /// Cargo's target folder. Host builds should use another, or each would make the other start afresh.
    pub target_dir: PathBuf,
    /// More for cargo, such as `--bin NAME`, `--example NAME` or `--features LIST`. They must select one program.
    pub cargo_args: Vec<String>,
    /// Changes to the release profile.
    pub overrides: Overrides,
    /// Where the compiler's messages go.
    pub diagnostics: Diagnostics,
    /// Variables to set for cargo.
    pub environment: Vec<(&'static str, PathBuf)>,
}

impl Toolchain {
    /// Compiles a program and all that it depends on into one module, unless cargo finds it fresh.
    pub fn ir(&self, build: &Build) -> Result<Ir> {
        self.ir_with(build, &[])
    }

    /// The same, with more flags for the last crate.
    pub(crate) fn ir_with(&self, build: &Build, flags: &[&str]) -> Result<Ir> {
        let artifacts = self.cargo_rustc(build, &[&IR_FLAGS, flags].concat())?;
        let path = artifacts.program().context("cargo built no program")?;
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Ir { text, opt_level: artifacts.opt_level()?, artifacts })
    }

    /// Runs `cargo rustc` with more flags for the last crate.
    pub(crate) fn cargo_rustc(&self, build: &Build, flags: &[&str]) -> Result<Artifacts> {
        let mut cargo = self.cargo("rustc", build.overrides);
        cargo.arg("--manifest-path").arg(&build.manifest_path).arg("--target-dir").arg(&build.target_dir);
        // Intermediate files stay in the target folder, whatever `build.build-dir` says, because the tool locks that
        // folder and tells generated files by it. Cargo would take a brace in this setting for a template's.
        if let Some(folder) = path::absolute(&build.target_dir)?.to_str().filter(|it| !it.contains(['{', '}'])) {
            cargo.arg("--config").arg(format!("build.build-dir={}", Value::from(folder)));
        }
        cargo.arg("--message-format=json-render-diagnostics").args(&build.cargo_args).arg("--").args(flags);
        cargo.envs(build.environment.iter().cloned());
        Ok(Artifacts::parse(&process::run(&mut cargo, build.diagnostics)?))
    }

    /// A cargo command, such as `check` or `clippy`, for the console and the release profile.
    pub fn cargo(&self, subcommand: &str, overrides: Overrides) -> Command {
        let mut flags = self.target_flags();
        flags.extend(portable_flags(&environment_flags()));
        let mut cargo = host_cargo();
        cargo.env("RUSTC", &self.rustc.program).envs(self.rustc.environment());
        // Either would replace the target's flags.
        cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
        cargo.args([subcommand, "--release", "--target", TARGET, "-Ztrim-paths"]);
        // A JSON array of strings is also a TOML one.
        cargo.arg("--config").arg(format!("target.{TARGET}.rustflags={}", Value::from(flags)));
        for setting in overrides.cargo_config() {
            cargo.arg("--config").arg(setting);
        }
        cargo
    }
}

/// What `cargo metadata` says of the workspace that a manifest belongs to, without its dependencies.
pub fn workspace_metadata(manifest_path: &Path) -> Result<Metadata> {
    let args = ["metadata", "--format-version=1", "--no-deps", "--manifest-path"];
    let json = process::run(host_cargo().args(args).arg(manifest_path), Diagnostics::Captured)?;
    MetadataCommand::parse(json).context("cannot understand the output of `cargo metadata`")
}

/// Brings a lock file into line with its manifest, keeping its versions and using no network.
pub fn tidy_lock_file(manifest_path: &Path) -> Result<()> {
    let args = ["update", "--workspace", "--offline", "--manifest-path"];
    process::run(host_cargo().args(args).arg(manifest_path), Diagnostics::Captured).map(drop)
}

/// The cargo that started the tool, or else the one on the path.
pub fn host_cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

fn environment_flags() -> Vec<String> {
    match env::var("CARGO_ENCODED_RUSTFLAGS") {
        Ok(flags) => flags.split('\x1f').map(String::from).collect(),
        Err(_) => env::var("RUSTFLAGS").unwrap_or_default().split_whitespace().map(String::from).collect(),
    }
}

/// Keeps the flags that mean the same on every target: `cfg`s and lint levels. The rest, such as `-Ctarget-cpu=native`
/// or a choice of linker, are meant for the host.
fn portable_flags(flags: &[String]) -> Vec<String> {
    const PORTABLE: [&str; 10] =
        ["--cfg", "--check-cfg", "--allow", "--warn", "--deny", "--forbid", "-A", "-W", "-D", "-F"];
    let mut kept = Vec::new();
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        if PORTABLE.contains(&flag.as_str()) {
            kept.push(flag.clone());
            kept.extend(flags.next().cloned());
        } else if PORTABLE.iter().any(|name| flag.starts_with(name)) {
            kept.push(flag.clone());
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cfgs_and_lint_levels_reach_the_console() {
        let flags = "-C target-cpu=native --cfg cheats -Clink-arg=-Wl,-z -Dwarnings -L /lib --cfg=demo -A unused";
        let flags: Vec<String> = flags.split(' ').map(String::from).collect();
        assert_eq!(portable_flags(&flags), ["--cfg", "cheats", "-Dwarnings", "--cfg=demo", "-A", "unused"]);
    }
}
