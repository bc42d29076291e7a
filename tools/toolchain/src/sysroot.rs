//! The standard library, built for the console.
//!
//! Rustc is called directly. That needs no network, ignores the user's cargo settings, and gives the same symbol names
//! on every machine, where cargo would hash the source's path into them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mega_files::fingerprint;

use crate::process::{self, Diagnostics};
use crate::{Rustc, TARGET, cache, rust_src, status};

const TARGET_SPEC: &str = include_str!("../m68k-sega.json");

const COMMON_FLAGS: &[&str] = &[
    "--edition=2024",
    "--crate-type=rlib",
    "--cap-lints=allow",
    "--remap-path-scope=object",
    "-Copt-level=3",
    "-Ccodegen-units=1",
    "-Cpanic=abort",
    "-Zunstable-options",
    "-Zforce-unstable-if-unmarked",
];

#[derive(Hash)]
struct Crate {
    name: &'static str,
    folder: &'static str,
    flags: &'static [&'static str],
}

/// In order of dependency.
const CRATES: [Crate; 3] = [
    Crate { name: "core", folder: "core", flags: &[] },
    Crate {
        name: "compiler_builtins",
        folder: "compiler-builtins/compiler-builtins",
        // Besides the IR, these are what its build script chooses for a bare machine.
        flags: &[
            "--emit=link,llvm-ir",
            r#"--cfg=feature="compiler-builtins""#,
            r#"--cfg=feature="mem""#,
            r#"--cfg=feature="unstable-intrinsics""#,
            "--cfg=intrinsics_enabled",
            "--cfg=arch_enabled",
            "--cfg=optimizations_enabled",
        ],
    },
    Crate { name: "alloc", folder: "alloc", flags: &[] },
];

/// The sysroot for this compiler and these flags, from the cache or newly built.
pub(crate) fn prepare(rustc: &Rustc, llvm_flags: &[String]) -> Result<PathBuf> {
    let mut recipe = fingerprint(&(&rustc.identity, TARGET_SPEC, COMMON_FLAGS, CRATES, llvm_flags));
    if !rustc.is_tested() {
        // An earlier release of this tool may have built the library wrongly for a Rust that it did not know.
        recipe = fingerprint(&(recipe, env!("CARGO_PKG_VERSION")));
    }
    let name = format!("sysroot-{}-{recipe:016x}", rustc.release);
    cache::entry(&cache::cache_dir()?, &name, |sysroot| build(rustc, llvm_flags, sysroot))
}

pub(crate) fn builtins_path(sysroot: &Path) -> PathBuf {
    target_dir(sysroot).join("lib/compiler_builtins.ll")
}

fn target_dir(sysroot: &Path) -> PathBuf {
    sysroot.join("lib/rustlib").join(TARGET)
}

fn build(rustc: &Rustc, llvm_flags: &[String], sysroot: &Path) -> Result<()> {
    let library = rust_src::find_or_fetch(rustc)?;
    let target = target_dir(sysroot);
    fs::create_dir_all(target.join("lib"))?;
    // Rustc looks here for a target that it does not know.
    fs::write(target.join("target.json"), TARGET_SPEC)?;
    for (index, Crate { name, folder, flags }) in CRATES.iter().enumerate() {
        let count = CRATES.len();
        status::step("Compiling", format_args!("{name} for the 68000 ({} of {count}, first build only)", index + 1));
        let mut command = rustc.command();
        command.arg(library.join(folder).join("src/lib.rs")).args(["--crate-name", name, "--target", TARGET]);
        command.arg("--sysroot").arg(sysroot).arg("--out-dir").arg(target.join("lib"));
        command.arg(format!("--remap-path-prefix={}=library", library.display()));
        if *name == "compiler_builtins" {
            command.args(implied_features(&library.join(folder), flags)?);
        }
        process::run(command.args(COMMON_FLAGS).args(*flags).args(llvm_flags), Diagnostics::Captured).with_context(
            || format!("cannot build `{name}` from {}; is that Rust {}'s source?", library.display(), rustc.release),
        )?;
    }
    Ok(())
}

/// Flags for the features that cargo would also turn on in the package in `folder`: its default ones, and all that
/// those or the ones in `flags` imply. They differ between versions of Rust.
fn implied_features(folder: &Path, flags: &[&str]) -> Result<Vec<String>> {
    let path = folder.join("Cargo.toml");
    let read = || anyhow::Ok(fs::read_to_string(&path)?.parse::<toml::Table>()?);
    let manifest = read().with_context(|| format!("cannot read {}", path.display()))?;
    let named = flags.iter().filter_map(|flag| flag.strip_prefix("--cfg=feature=")).map(|name| name.trim_matches('"'));
    let (mut pending, mut enabled): (Vec<&str>, _) = (named.chain(["default"]).collect(), BTreeSet::new());
    while let Some(feature) = pending.pop() {
        let implied = manifest.get("features").and_then(|features| features.get(feature)?.as_array());
        if implied.is_some() && enabled.insert(feature) {
            pending.extend(implied.into_iter().flatten().filter_map(toml::Value::as_str));
        }
    }
    Ok(enabled.iter().map(|feature| format!(r#"--cfg=feature="{feature}""#)).collect())
}
