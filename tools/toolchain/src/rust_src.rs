//! Finding or fetching the source of the standard library, which must match the compiler.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail, ensure};

use crate::process::{self, Diagnostics};
use crate::{Rustc, cache, status};

const SETTING: &str = "CARGO_MEGA_RUST_SRC";

/// Where the source lies below a sysroot or a conda prefix.
const LIBRARY: &str = "lib/rustlib/src/rust/library";

/// The standard library's `library` folder, if this machine has it already.
fn find(rustc: &Rustc) -> Result<Option<PathBuf>> {
    if let Some(folder) = env::var_os(SETTING).filter(|folder| !folder.is_empty()) {
        let folder = path::absolute(folder)?;
        ensure!(
            is_library(&folder),
            "{SETTING} is {}, which has no core/src/lib.rs; set it to the `library` folder of Rust's source",
            folder.display()
        );
        return Ok(Some(folder));
    }
    let cached = cache::cache_dir()?.join(cache_name(rustc));
    Ok([rustc.sysroot.join(LIBRARY), cached.join(LIBRARY)].into_iter().find(|folder| is_library(folder)))
}

pub(crate) fn find_or_fetch(rustc: &Rustc) -> Result<PathBuf> {
    if let Some(folder) = find(rustc)? {
        return Ok(folder);
    }
    let mut failures = String::new();
    for (source, fetch) in [("rustup", from_rustup as fn(&Rustc) -> _), ("conda-forge", from_conda_forge)] {
        status::step("Fetching", format_args!("the source of Rust {}'s library from {source}", rustc.release));
        match fetch(rustc) {
            Ok(folder) if is_library(&folder) => return Ok(folder),
            Ok(folder) => failures += &format!("\n\n{source} left no source in {}", folder.display()),
            Err(error) => failures += &format!("\n\n{source}: {error:#}"),
        }
    }
    bail!(
        "the source of Rust {}'s library is missing and could not be fetched; run `rustup component add rust-src`, \
         or set {SETTING} to the `library` folder of that version's source{failures}",
        rustc.release
    )
}

fn from_rustup(rustc: &Rustc) -> Result<PathBuf> {
    process::run(Command::new("rustup").args(["component", "add", "rust-src"]), Diagnostics::Captured)?;
    Ok(rustc.sysroot.join(LIBRARY))
}

fn from_conda_forge(rustc: &Rustc) -> Result<PathBuf> {
    let prefix = cache::entry(&cache::cache_dir()?, &cache_name(rustc), |prefix| {
        // Micromamba refuses a folder that it did not make.
        std::fs::remove_dir(prefix)?;
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--yes", "--quiet", "--no-deps", "--override-channels", "--channel=conda-forge"]);
        micromamba.arg("--prefix").arg(prefix).arg(format!("rust-src=={}", rustc.release));
        process::run(&mut micromamba, Diagnostics::Captured).map(drop)
    })?;
    Ok(prefix.join(LIBRARY))
}

fn cache_name(rustc: &Rustc) -> String {
    format!("rust-src-{}", rustc.release)
}

fn is_library(folder: &Path) -> bool {
    folder.join("core/src/lib.rs").is_file()
}
