//! From a test program's source to its IR.
//!
//! Cargo builds the crates that programs use once, optimised. Each program is then one call of rustc, which takes
//! most of the tests' time, so its IR is kept under a hash of all that it depends on.

use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use mega_toolchain::{Overrides, Toolchain};
use serde_json::Value;

use crate::{Variant, checkout, work_dir};

/// The published crates that programs may name.
const PUBLISHED: [&str; 7] = ["fixed", "heapless", "itoa", "libm", "postcard", "serde", "sha2"];
const OURS: [&str; 2] = ["m68k_rt", "mega_probe"];
const OUR_SOURCES: [&str; 6] = [
    "rom/m68k-rt/asm",
    "rom/m68k-rt/src",
    "rom/macros/src",
    "tests/compiler/probe/src",
    "tests/compiler/corpus/Cargo.toml",
    "tests/compiler/src/front_end.rs",
];

/// Work that is done once, however many threads want it.
macro_rules! once {
    ($type:ty, $make:expr) => {{
        static VALUE: LazyLock<Result<$type>> = LazyLock::new($make);
        VALUE.as_ref().map_err(|error| anyhow!("{error:#}"))
    }};
}

pub fn toolchain() -> Result<&'static Toolchain> {
    once!(Toolchain, || Toolchain::prepare(mega_codegen::LLVM_ARGS))
}

pub fn builtins() -> Result<&'static String> {
    once!(String, || toolchain()?.builtins())
}

/// A rustc command for a program that may use the probe and the published crates.
pub fn rustc(variant: Variant) -> Result<Command> {
    let mut rustc = toolchain()?.rustc();
    rustc.args(once!(Vec<OsString>, build_libraries)?).args(variant.rustc_flags()).arg("--cap-lints=allow");
    Ok(rustc)
}

/// The IR of a crate whose root is `source`.
pub fn ir(name: &str, source: &str, variant: Variant) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let file = format!("{name}.rs");
    fs::write(folder.path().join(&file), source)?;
    let mut rustc = rustc(variant)?;
    rustc.current_dir(folder.path()).arg(file);
    toolchain()?.rustc_ir(rustc)
}

/// A file that holds what [`ir`] gives.
pub fn cached_ir(name: &str, source: &str, variant: Variant) -> Result<PathBuf> {
    let mut key = DefaultHasher::new();
    (once!(u64, surroundings)?, source, variant.rustc_flags()).hash(&mut key);
    let folder = work_dir().join("ir");
    let path = folder.join(format!("{name}-{variant}-{:012x}.ll", key.finish() >> 16));
    if !path.exists() {
        fs::create_dir_all(&folder)?;
        let text = ir(name, source, variant)?;
        let partial = tempfile::NamedTempFile::new_in(&folder)?;
        fs::write(&partial, text)?;
        partial.persist(&path)?;
    }
    Ok(path)
}

/// A hash of everything but a program's own source and flags. The sysroot's name covers rustc and LLVM's options.
fn surroundings() -> Result<u64> {
    fn hash_files(path: &Path, hasher: &mut DefaultHasher) -> Result<()> {
        if path.is_file() {
            fs::read(path)?.hash(hasher);
            return Ok(());
        }
        let entries = fs::read_dir(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| hash_files(path, hasher))
    }
    let mut hasher = DefaultHasher::new();
    toolchain()?.sysroot().file_name().hash(&mut hasher);
    for source in OUR_SOURCES {
        hash_files(&checkout().join(source), &mut hasher)?;
    }
    let lock = fs::read_to_string(checkout().join("Cargo.lock"))?;
    let lines: Vec<&str> = lock.lines().collect();
    for name_and_version in lines.windows(2) {
        if PUBLISHED.iter().any(|name| name_and_version[0] == format!("name = \"{name}\"")) {
            name_and_version.hash(&mut hasher);
        }
    }
    Ok(hasher.finish())
}

/// Builds the corpus's dependencies for the 68000, and gives the flags with which rustc finds them.
fn build_libraries() -> Result<Vec<OsString>> {
    let target_dir = work_dir().join("cargo");
    let mut cargo = toolchain()?.cargo("build", Overrides::default());
    cargo.current_dir(checkout()).args(["--package=mega-corpus", "--message-format=json-render-diagnostics"]);
    let output = cargo.arg("--target-dir").arg(&target_dir).output().context("cannot run cargo")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let joined = |prefix: &str, path: &Path| [prefix.as_ref(), path.as_os_str()].into_iter().collect::<OsString>();
    let libraries = target_dir.join(mega_toolchain::TARGET).join("release/deps");
    let mut flags =
        vec![joined("-Ldependency=", &libraries), joined("-Ldependency=", &target_dir.join("release/deps"))];
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        let message: Value = serde_json::from_str(line)?;
        if let (Some(name), Some(file)) = (message["target"]["name"].as_str(), message["filenames"][0].as_str())
            && (PUBLISHED.contains(&name) || OURS.contains(&name))
            && Path::new(file).starts_with(&libraries)
        {
            flags.push(joined(&format!("--extern={name}="), Path::new(file)));
        }
    }
    Ok(flags)
}
