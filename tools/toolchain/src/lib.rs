//! Drives rustc and cargo to turn a `no_std` program into one module of LLVM IR for the 68000.
//!
//! It works on stable Rust with no set-up: the first use on a machine finds or fetches the standard library's source
//! and builds `core`, `alloc` and `compiler_builtins` for the console into a per-user cache.

mod artifacts;
mod cache;
mod cargo;
mod console_tests;
mod process;
mod profile;
mod rust_src;
mod rustc;
pub mod status;
mod sysroot;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

pub use artifacts::Artifacts;
pub use cache::{lock, once_per_machine};
pub use cargo::{Build, host_cargo, tidy_lock_file, workspace_metadata};
pub use console_tests::TestCrate;
pub use process::Diagnostics;
pub use profile::{DebugInfo, OptLevel, Overrides};
pub use rustc::Rustc;

/// The name by which rustc and cargo know the console.
pub const TARGET: &str = "m68k-sega";

/// The machine's rustc, with a standard library built for the console.
#[derive(Debug)]
pub struct Toolchain {
    rustc: Rustc,
    sysroot: PathBuf,
    llvm_flags: Vec<String>,
}

/// A whole program after link-time optimisation.
#[derive(Debug)]
pub struct Ir {
    /// The module's text.
    pub text: String,
    /// The level at which the binary crate was compiled.
    pub opt_level: OptLevel,
    /// What cargo built on the way.
    pub artifacts: Artifacts,
}

impl Toolchain {
    /// Finds rustc, and builds the standard library unless the cache has it. Any number of processes may do so at once.
    ///
    /// `llvm_args` tune LLVM's optimiser for the code generator.
    pub fn prepare(llvm_args: &[&str]) -> Result<Self> {
        let rustc = Rustc::find()?;
        let llvm_flags: Vec<String> = llvm_args.iter().map(|arg| format!("-Cllvm-args={arg}")).collect();
        let sysroot = sysroot::prepare(&rustc, &llvm_flags)?;
        Ok(Self { rustc, sysroot, llvm_flags })
    }

    /// The folder that holds the console's standard library.
    pub fn sysroot(&self) -> &Path {
        &self.sysroot
    }

    /// The `library` folder of Rust's source, fetched if need be.
    pub fn rust_src(&self) -> Result<PathBuf> {
        rust_src::find_or_fetch(&self.rustc)
    }

    /// The IR of `compiler_builtins` (soft floats, wide arithmetic), which rustc keeps out of link-time optimisation.
    pub fn builtins(&self) -> Result<String> {
        let path = sysroot::builtins_path(&self.sysroot);
        fs::read_to_string(&path).with_context(|| {
            format!("cannot read {}; delete {} to have it built again", path.display(), self.sysroot.display())
        })
    }

    /// A rustc command that compiles edition 2024 for the console, for programs that need no cargo.
    pub fn rustc(&self) -> Command {
        let mut command = self.rustc.command();
        command.args(["--target", TARGET, "--edition=2024", "-Cpanic=abort", "-Ccodegen-units=1"]);
        command.args(self.target_flags());
        command
    }

    /// Finishes a command from [`Self::rustc`] that names a binary crate's source, and returns the program's IR.
    pub fn rustc_ir(&self, mut rustc: Command) -> Result<String> {
        let output = IrOutput::new()?;
        rustc.args(["--crate-type=bin", "-Clto=fat", "--emit=link", "--out-dir"]).arg(output.folder.path());
        process::run(rustc.args(output.flags()), Diagnostics::Captured)?;
        output.read()
    }

    /// What every crate for the console is compiled with.
    fn target_flags(&self) -> Vec<String> {
        let sysroot = self.sysroot.display();
        // Seeing a remapping, cargo keeps the flags (and so the cache's path) out of the names of its folders,
        // which reach panic messages through `OUT_DIR`.
        let mut flags = vec![
            "-Zunstable-options".to_owned(),
            format!("--sysroot={sysroot}"),
            format!("--remap-path-prefix={sysroot}=sysroot"),
        ];
        flags.extend_from_slice(&self.llvm_flags);
        flags
    }
}

/// A private place for rustc to write IR to when cargo is not in charge.
struct IrOutput {
    folder: tempfile::TempDir,
}

impl IrOutput {
    fn new() -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir().context("cannot make a temporary folder")? })
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("program.ll")
    }

    fn flags(&self) -> [String; 2] {
        let [no_link, emit] = cargo::IR_FLAGS;
        [no_link.to_owned(), format!("{emit}={}", self.path().display())]
    }

    fn read(&self) -> Result<String> {
        fs::read_to_string(self.path()).context("rustc succeeded but wrote no LLVM IR")
    }
}
