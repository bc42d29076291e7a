//! Compiling a package's tests for the console.
//!
//! `rustc --test` needs `std`. So a target is compiled as a plain program with `cfg(test)` set, which drops the host's
//! `#[test]` functions and keeps the console's.

use std::path::Path;

use anyhow::Result;

use crate::cargo::IR_FLAGS;
use crate::{Build, Ir, IrOutput, TARGET, Toolchain, process};

/// Lints are off because the host's build has shown them, and here all that no test uses would count as dead.
const FLAGS: [&str; 4] = ["--cfg=test", "-Zcrate-attr=no_std", "-Zcrate-attr=no_main", "--cap-lints=allow"];

/// A crate in a package's `tests` folder. Cargo compiles those only with `--test`, so rustc is called directly.
#[derive(Clone, Debug)]
pub struct TestCrate<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its root file.
    pub source: &'a Path,
    /// Its edition.
    pub edition: &'a str,
    /// Where paths in messages start.
    pub workspace_root: &'a Path,
    /// The libraries that it may use: each one's name in the code, and its crate's name.
    pub libraries: Vec<(String, String)>,
}

impl Toolchain {
    /// Compiles the tests of the library or binary that `build` selects.
    pub fn unit_test_ir(&self, build: &Build) -> Result<Ir> {
        self.ir_with(build, &FLAGS)
    }

    /// Compiles a test crate against the libraries that `build` yields.
    pub fn test_crate_ir(&self, build: &Build, test: &TestCrate) -> Result<Ir> {
        let is_library = build.cargo_args.iter().any(|argument| argument == "--lib");
        let artifacts = self.cargo_rustc(build, if is_library { &[] } else { &IR_FLAGS })?;
        let (package, output) = (artifacts.selected()?, IrOutput::new()?);
        let (opt_level, profile) = (artifacts.opt_level()?, &package.profile);

        let mut rustc = self.rustc.command();
        rustc
            .current_dir(test.workspace_root)
            .arg(test.source.strip_prefix(test.workspace_root).unwrap_or(test.source));
        rustc.args(["--target", TARGET, "--edition", test.edition, "--crate-name", &test.name.replace('-', "_")]);
        rustc.args(["--crate-type=bin", "-Clto=fat", "-Cpanic=abort", "-Ccodegen-units=1"]).args(FLAGS);
        rustc.args(self.target_flags()).arg("-Cdebuginfo=line-tables-only").arg(format!("-Copt-level={opt_level}"));
        rustc.arg(format!("--remap-path-prefix={}=", test.workspace_root.display()));
        rustc.arg(format!("-Coverflow-checks={}", profile.overflow_checks));
        rustc.arg(format!("-Cdebug-assertions={}", profile.debug_assertions));
        rustc.args(package.features.iter().map(|feature| format!("--cfg=feature=\"{feature}\"")));
        rustc.env("CARGO_MANIFEST_DIR", build.manifest_path.parent().unwrap_or(test.workspace_root));

        rustc.envs(artifacts.script_of(&package.package_id).map(|script| ("OUT_DIR", &script.out_dir)));
        rustc.args(artifacts.library_flags(test.libraries.iter().map(|(alias, name)| (alias.as_str(), name.as_str()))));
        rustc.args(["--emit=link", "--out-dir"]).arg(output.folder.path()).args(output.flags());
        process::run(&mut rustc, build.diagnostics)?;
        Ok(Ir { text: output.read()?, opt_level, artifacts })
    }
}
