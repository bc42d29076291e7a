//! From a test program's source to its IR.
//!
//! Cargo builds the crates that programs use once, optimised. Each program is then one call of rustc, which takes
//! much of the tests' time, so its IR is kept under a hash of all that it depends on.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use mega_toolchain::{Artifacts, Overrides, Toolchain};

use crate::{Variant, checkout, work_dir};

/// The crates that some programs may use.
pub struct Libraries {
    /// The package that depends on them all.
    package: &'static str,
    /// Each crate's own name, and the name by which programs know it.
    crates: &'static [(&'static str, &'static str)],
    /// Our files that they are built from, besides [`RUNTIME`].
    sources: &'static [&'static str],
    flags: OnceLock<Result<Vec<String>>>,
    fingerprint: OnceLock<Result<u64>>,
}

const RUNTIME: [&str; 4] = ["rom/m68k-rt/asm", "rom/m68k-rt/src", "rom/macros/src", "tests/compiler/probe/src"];

/// For the corpus.
pub static CORPUS: Libraries = Libraries::new(
    "mega-corpus",
    &[
        ("fixed", "fixed"),
        ("heapless", "heapless"),
        ("itoa", "itoa"),
        ("libm", "libm"),
        ("m68k_rt", "m68k_rt"),
        ("mega_probe", "mega_probe"),
        ("postcard", "postcard"),
        ("serde", "serde"),
        ("sha2", "sha2"),
    ],
    &["tests/compiler/corpus/Cargo.toml"],
);

/// For the tests of Rust's library.
pub static STAND_INS: Libraries = Libraries::new(
    "mega-test-std",
    &[("mega_test_std", "std"), ("mega_test_std", "test"), ("rand", "rand"), ("rand_xorshift", "rand_xorshift")],
    &["tests/compiler/std"],
);

/// Work that is done once, however many threads want it.
fn once<T>(cell: &OnceLock<Result<T>>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(make).as_ref().map_err(|error| anyhow!("{error:#}"))
}

pub fn toolchain() -> Result<&'static Toolchain> {
    static TOOLCHAIN: OnceLock<Result<Toolchain>> = OnceLock::new();
    once(&TOOLCHAIN, || Toolchain::prepare(mega_codegen::LLVM_ARGS))
}

pub fn builtins() -> Result<&'static String> {
    static BUILTINS: OnceLock<Result<String>> = OnceLock::new();
    once(&BUILTINS, || toolchain()?.builtins())
}

impl Libraries {
    const fn new(package: &'static str, crates: &'static [(&str, &str)], sources: &'static [&str]) -> Self {
        Self { package, crates, sources, flags: OnceLock::new(), fingerprint: OnceLock::new() }
    }

    /// A rustc command that finds these crates.
    pub fn rustc(&self, variant: Variant) -> Result<Command> {
        let mut rustc = toolchain()?.rustc();
        rustc.args(once(&self.flags, || self.build())?).args(variant.rustc_flags()).arg("--cap-lints=allow");
        Ok(rustc)
    }

    /// The IR of a crate whose root is `source`.
    pub fn ir(&self, name: &str, source: &str, variant: Variant) -> Result<String> {
        let (folder, file) = (tempfile::tempdir()?, format!("{name}.rs"));
        fs::write(folder.path().join(&file), source)?;
        let mut rustc = self.rustc(variant)?;
        rustc.current_dir(folder.path()).arg(file);
        toolchain()?.rustc_ir(rustc)
    }

    /// A file that holds the IR that `make` gives for `source`.
    pub fn cached(
        &self,
        name: &str,
        source: &str,
        variant: Variant,
        make: impl FnOnce() -> Result<String>,
    ) -> Result<PathBuf> {
        let mut key = DefaultHasher::new();
        (once(&self.fingerprint, || self.fingerprint())?, source, variant.rustc_flags()).hash(&mut key);
        let folder = work_dir().join("ir");
        let path = folder.join(format!("{name}-{variant}-{:012x}.ll", key.finish() >> 16));
        if !path.exists() {
            fs::create_dir_all(&folder)?;
            let (text, partial) = (make()?, tempfile::NamedTempFile::new_in(&folder)?);
            fs::write(&partial, text)?;
            partial.persist(&path)?;
        }
        Ok(path)
    }

    /// A hash of all but a program's own source and flags. The sysroot's name covers rustc and LLVM's options.
    fn fingerprint(&self) -> Result<u64> {
        let mut hasher = DefaultHasher::new();
        toolchain()?.sysroot().file_name().hash(&mut hasher);
        for source in RUNTIME.iter().chain(self.sources) {
            hash_files(&checkout().join(source), &mut hasher)?;
        }
        let lock = fs::read_to_string(checkout().join("Cargo.lock"))?;
        let lines: Vec<&str> = lock.lines().collect();
        for name_and_version in lines.windows(2) {
            if self.crates.iter().any(|(name, _)| name_and_version[0] == format!("name = \"{name}\"")) {
                name_and_version.hash(&mut hasher);
            }
        }
        Ok(hasher.finish())
    }

    /// Builds the crates for the 68000, and gives the flags with which rustc finds them.
    fn build(&self) -> Result<Vec<String>> {
        let target_dir = work_dir().join("cargo");
        let mut cargo = toolchain()?.cargo("build", Overrides::default());
        cargo.current_dir(checkout()).args(["--package", self.package, "--message-format=json-render-diagnostics"]);
        let output = cargo.arg("--target-dir").arg(&target_dir).output().context("cannot run cargo")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

        let artifacts = Artifacts::parse(&String::from_utf8_lossy(&output.stdout));
        Ok(artifacts.library_flags(self.crates.iter().map(|&(own, alias)| (alias, own))))
    }
}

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
