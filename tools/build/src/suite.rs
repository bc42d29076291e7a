//! The targets of a package that hold `#[megadrive::test]` functions, each of which becomes a ROM.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Target, TargetKind};
use mega_toolchain::{Build, TestCrate};

use crate::metadata::targets;
use crate::{Built, Compiled, Options, Project, toolchain};

/// Far above any tree of modules; links may make a circle.
const DEEPEST_FOLDER: usize = 16;

/// The kinds of target that can hold tests, in the order in which cargo runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SuiteKind {
    /// The library.
    Library,
    /// A binary.
    Binary,
    /// A crate in `tests`.
    Integration,
}

/// A target with tests for the console.
#[derive(Clone, Debug)]
pub struct Suite {
    /// What it is.
    pub kind: SuiteKind,
    /// Its name.
    pub name: String,
    /// Its root file.
    pub source: PathBuf,
    edition: String,
}

fn kind_of(target: &Target) -> Option<SuiteKind> {
    target.kind.iter().find_map(|kind| match kind {
        TargetKind::Lib | TargetKind::RLib => Some(SuiteKind::Library),
        TargetKind::Bin => Some(SuiteKind::Binary),
        TargetKind::Test => Some(SuiteKind::Integration),
        _ => None,
    })
}

impl Project {
    /// The targets whose source names the attribute. The others may use `std`, and are left to the host.
    pub fn suites(&self) -> Vec<Suite> {
        let suite = |target: &Target| {
            let (name, source, edition) =
                (target.name.clone(), target.src_path.clone().into(), target.edition.to_string());
            Some(Suite { kind: kind_of(target)?, name, source, edition }).filter(|suite| has_tests(&suite.source))
        };
        let mut suites: Vec<_> = self.package.targets.iter().filter_map(suite).collect();
        suites.sort_by_key(|suite| suite.kind);
        suites
    }

    /// Builds a suite's ROM. `options.program` is not used.
    pub fn build_suite(&self, suite: &Suite, options: &Options) -> Result<Built> {
        let library = self.package.targets.iter().find(|target| kind_of(target) == Some(SuiteKind::Library));
        let selection = match suite.kind {
            SuiteKind::Library => vec!["--lib", "--crate-type=bin"],
            SuiteKind::Binary => vec!["--bin", &suite.name],
            SuiteKind::Integration if library.is_some() => vec!["--lib"],
            SuiteKind::Integration => {
                vec!["--bin", targets(&self.package, TargetKind::Bin).first().copied().unwrap_or_default()]
            }
        };
        let (toolchain, build) = (toolchain()?, self.cargo_build(&selection, options));
        let attempt = |build: &Build| {
            if suite.kind == SuiteKind::Integration {
                let dependencies =
                    self.package.dependencies.iter().map(|it| (it.rename.as_ref().unwrap_or(&it.name), &it.name));
                let names = dependencies.chain(library.map(|library| (&library.name, &library.name)));
                let libraries = names.map(|(alias, name)| (alias.replace('-', "_"), name.replace('-', "_"))).collect();
                let (name, source, edition) = (&suite.name, &suite.source, &suite.edition);
                let workspace_root = self.workspace_root();
                toolchain.test_crate_ir(build, &TestCrate { name, source, edition, workspace_root, libraries })
            } else {
                toolchain.unit_test_ir(build)
            }
        };
        let (mut ir, assets) = self.compile_with(build, attempt).with_context(|| {
            format!(
                "cannot build the tests of {} for the console, which has neither `std` nor dev-dependencies; \
                 put what needs them under #[cfg(not(target_arch = \"m68k\"))]",
                suite.source.display()
            )
        })?;
        // The runner takes over where the start-up code calls `main`, so there must be one.
        if !ir.text.contains(" @__m68k_main(") {
            ir.text.push_str("\ndefine void @__m68k_main() {\nstart:\n  ret void\n}\n");
        }
        let (name, builtins) = (suite.name.clone(), toolchain.builtins()?);
        Compiled {
            name,
            ir,
            assets,
            builtins,
            project: self,
            verify: options.verify,
            code_cache: None,
            profile_path: None,
        }
        .finish()
    }
}

/// Looks in a crate's root, and in all the files of each module that it declares.
fn has_tests(root: &Path) -> bool {
    let (code, folder) = (code_of(root), root.parent().unwrap_or(root));
    let words: Vec<&str> = words(&code).collect();
    let modules = words.windows(2).filter(|pair| pair[0] == "mod").map(|pair| folder.join(pair[1]));
    // As in `#[path]` and `include!`.
    let named = code.split('"').filter(|text| text.ends_with(".rs")).map(|path| folder.join(path));
    let mut places = modules.flat_map(|module| [module.with_extension("rs"), module]).chain(named);
    names_attribute(&code) || places.any(|place| any_file_has_tests(&place, 0))
}

fn any_file_has_tests(place: &Path, depth: usize) -> bool {
    match fs::read_dir(place) {
        Ok(entries) => depth < DEEPEST_FOLDER && entries.flatten().any(|it| any_file_has_tests(&it.path(), depth + 1)),
        Err(_) => place.extension() == Some("rs".as_ref()) && names_attribute(&code_of(place)),
    }
}

/// A file without its lines of comment. What cannot be read is left for rustc to report.
fn code_of(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// Whether the code has `megadrive::test`, or imports it among other things.
fn names_attribute(code: &str) -> bool {
    code.split(';').any(|statement| {
        let words: Vec<&str> = words(statement).collect();
        let has = |pair: [&str; 2]| words.windows(2).position(|words| words == pair);
        has(["megadrive", "test"]).is_some()
            || has(["use", "megadrive"]).is_some_and(|at| words[at..].contains(&"test"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_attribute_is_found_however_it_is_named() {
        for code in
            ["#[megadrive::test]", "#[::megadrive :: test(timeout = 1)]", "use megadrive::{Console, test as t};"]
        {
            assert!(names_attribute(code), "{code}");
        }
        for code in ["#[cfg(test)] use megadrive::testing; #[test] fn f() {}", "megadrive::log!(\"a test\");"] {
            assert!(!names_attribute(code), "{code}");
        }
    }
}
