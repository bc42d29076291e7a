//! The machine's Rust compiler.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};

use crate::process::{self, Diagnostics};

/// The minor versions of Rust whose IR and unstable flags are tested.
const OLDEST: u32 = 95;
const NEWEST: u32 = 96;

/// A rustc of a version that can build for the console.
#[derive(Clone, Debug)]
pub struct Rustc {
    pub(crate) program: PathBuf,
    pub(crate) sysroot: PathBuf,
    /// Such as `1.95.0`.
    pub(crate) release: String,
    /// All of `rustc -vV`.
    pub(crate) identity: String,
}

impl Rustc {
    /// The compiler that `RUSTC` names, or else the one on the path. It is looked for once in a process.
    pub fn find() -> Result<Self> {
        static FOUND: OnceLock<Rustc> = OnceLock::new();
        match FOUND.get() {
            Some(rustc) => Ok(rustc.clone()),
            None => Self::look_up().map(|rustc| FOUND.get_or_init(|| rustc).clone()),
        }
    }

    fn look_up() -> Result<Self> {
        let named = env::var_os("RUSTC").filter(|program| !program.is_empty()).map(PathBuf::from);
        let program = named.as_deref().unwrap_or(Path::new("rustc"));
        let ask = |args: &[&str]| {
            process::run(Command::new(program).args(args), Diagnostics::Captured)
                .context("no working Rust compiler was found; install one with rustup")
        };
        let identity = ask(&["-vV"])?;
        let release = identity.lines().find_map(|line| line.strip_prefix("release: ")).unwrap_or_default().to_owned();
        if minor_version(&release).is_some_and(|minor| minor < OLDEST) {
            bail!("cargo-mega needs Rust 1.{OLDEST} or newer, and this is {release}; {}", Self::advice());
        }
        let sysroot = PathBuf::from(ask(&["--print", "sysroot"])?.trim_end());
        // Rustup's proxy picks a toolchain by the current folder, so name the compiler behind it.
        let direct = sysroot.join("bin").join("rustc").with_extension(env::consts::EXE_EXTENSION);
        let program = if named.is_none() && direct.is_file() { direct } else { program.to_owned() };
        Ok(Self { program, sysroot, release, identity })
    }

    /// The compiler's version, such as `1.95.0`.
    pub fn release(&self) -> &str {
        &self.release
    }

    /// Whether this tool was tested with this version of Rust.
    pub fn is_tested(&self) -> bool {
        minor_version(&self.release).is_some_and(|minor| minor <= NEWEST)
    }

    /// How to change to a version that is known to work.
    pub fn advice() -> String {
        format!("run `rustup toolchain install 1.{NEWEST}`, then `rustup override set 1.{NEWEST}`")
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.envs(self.environment());
        command
    }

    /// What rustc needs in order to find our target in the console's sysroot.
    pub(crate) fn environment(&self) -> [(&str, &OsStr); 2] {
        [
            // Custom targets are an unstable feature.
            ("RUSTC_BOOTSTRAP", "1".as_ref()),
            // Rustc looks for a target's file here first, by default in the current folder. This one holds none.
            ("RUST_TARGET_PATH", self.sysroot.as_ref()),
        ]
    }
}

fn minor_version(release: &str) -> Option<u32> {
    release.strip_prefix("1.")?.split('.').next()?.parse().ok()
}
