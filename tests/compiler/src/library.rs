//! Runs the tests of Rust's own `core` and `alloc` on the 68000, from the `rust-src` component.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, anyhow, ensure};
use mega_probe::END_OF_TEXT;
use mega_probe::host::End;
use mega_test_machine::{Machine, Settings};

use crate::{Image, Variant, front_end};

const SUITES: [&str; 2] = ["coretests", "alloctests"];

/// With `miri` set, the suites try fewer values where there are millions, and skip what takes too long.
const FLAGS: [&str; 3] = ["--test", "-Zpanic-abort-tests", "--cfg=miri"];

/// Only the real `std` can declare `float_gamma`. And `compiler_builtins` has no routines here for `f16` and `f128`,
/// which are unstable, so their tests are switched off as on other targets that lack them.
const EDITS: [(&str, &str); 4] = [
    ("#![feature(float_gamma)]", ""),
    ("any(miri, target_has_reliable_f", "any(lacks_f"),
    ("(target_has_reliable_f", "(lacks_f"),
    (" target_has_reliable_f", " lacks_f"),
];

/// Modules that others use, and so are part of every build.
const SHARED: [&str; 1] = ["testing"];

const ALIGNMENT: &str = "assumes that 32-bit integers are aligned to 4 bytes";

/// Tests that do not apply to a 68000: the suite, the module, the function and the reason.
const LEFT_OUT: &[[&str; 4]] = &[
    ["coretests", "mem", "align_of_32", ALIGNMENT],
    ["coretests", "mem", "align_of_basic", ALIGNMENT],
    ["coretests", "mem", "align_of_val_basic", ALIGNMENT],
    ["coretests", "mem", "offset_of", ALIGNMENT],
    ["coretests", "ptr", "is_aligned", ALIGNMENT],
    ["coretests", "ptr", "nonnull_tagged_pointer_with_provenance", ALIGNMENT],
    ["coretests", "ptr", "test_ptr_swap_nonoverlapping_is_untyped", ALIGNMENT],
    ["alloctests", "borrow", "test_from_cow_os_str", "needs an operating system"],
    ["alloctests", "borrow", "test_from_cow_path", "needs an operating system"],
];

/// One top-level module of a suite, which is built as a program of its own.
pub struct Module {
    folder: PathBuf,
    suite: &'static str,
    name: String,
}

/// What became of one test.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It ended as it should.
    Passed,
    /// It could not be run to its end, for this reason.
    NotRun(String),
    /// It went wrong, in this way.
    Failed(String),
}

/// Every module of both suites.
pub fn modules() -> Result<Vec<Module>> {
    let library = front_end::toolchain()?.rust_src()?;
    let mut modules = Vec::new();
    for suite in SUITES {
        let folder = library.join(suite);
        let root = fs::read_to_string(folder.join("tests/lib.rs"))?;
        let names = root.lines().filter_map(module_name).filter(|name| !SHARED.contains(name));
        modules.extend(names.map(|name| Module { folder: folder.clone(), suite, name: name.to_owned() }));
    }
    Ok(modules)
}

fn module_name(line: &str) -> Option<&str> {
    line.strip_prefix("mod ")?.strip_suffix(';')
}

impl Module {
    fn left_out(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let ours = LEFT_OUT.iter().copied().filter(|[suite, module, ..]| *suite == self.suite && *module == self.name);
        ours.map(|[.., test, reason]| (test, reason))
    }

    /// The file that holds its IR.
    pub fn ir(&self, variant: Variant) -> Result<PathBuf> {
        let recipe = format!("{FLAGS:?} {EDITS:?} {:?}", self.left_out().collect::<Vec<_>>());
        front_end::STAND_INS.cached(&format!("{}-{}", self.suite, self.name), &recipe, variant, || {
            let copy = tempfile::tempdir()?;
            copy_folder(&self.folder, copy.path())?;
            let root = copy.path().join("tests/lib.rs");
            let text = fs::read_to_string(&root)?;
            let wanted = |line: &&str| module_name(line).is_none_or(|name| name == self.name || SHARED.contains(&name));
            fs::write(&root, text.lines().filter(wanted).collect::<Vec<_>>().join("\n"))?;
            for (test, _) in self.left_out() {
                let file = copy.path().join(format!("tests/{}.rs", self.name));
                let start = format!("\nfn {test}(");
                fs::write(&file, fs::read_to_string(&file)?.replace(&start, &format!(" #[cfg(false)]{start}")))?;
            }
            let mut rustc = front_end::STAND_INS.rustc(variant)?;
            rustc.current_dir(copy.path()).args(["tests/lib.rs", "--crate-name", self.suite]).args(FLAGS);
            front_end::toolchain()?.rustc_ir(rustc)
        })
    }

    /// Runs its tests whose names contain `filter`.
    pub fn run(&self, variant: Variant, filter: &str) -> Result<BTreeMap<String, Verdict>> {
        let path = self.ir(variant)?;
        let image = Image::compile(&fs::read_to_string(&path)?, variant).with_context(|| path.display().to_string())?;
        let mut machine = image.machine();
        let listing = machine.run(Settings::default()).outcome;
        ensure!(listing.end == End::Returned, "listing the tests {}", listing.end);
        let mut verdicts = BTreeMap::new();
        for (line, case) in listing.words.split_inclusive(|&word| word == END_OF_TEXT).zip(1..) {
            let line = String::from_utf8(line.iter().filter_map(|&word| word.try_into().ok()).collect())?;
            let (name, expectation) = line.split_once('\t').ok_or_else(|| anyhow!("a bad line in the list: {line}"))?;
            if name.starts_with(&format!("{}::", self.name)) && name.contains(filter) {
                verdicts.insert(format!("{}::{name}", self.suite), judge(&image, &mut machine, case, expectation));
            }
        }
        for (test, reason) in self.left_out().filter(|(test, _)| test.contains(filter)) {
            verdicts.insert(format!("{self}::{test}"), Verdict::NotRun(reason.into()));
        }
        if verdicts.values().any(|verdict| matches!(verdict, Verdict::Failed(_))) {
            fs::write(path.with_extension("s"), image.program.listing())?;
        }
        Ok(verdicts)
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}::{}", self.suite, self.name))
    }
}

fn judge(image: &Image, machine: &mut Machine, case: u32, expectation: &str) -> Verdict {
    let (kind, detail) = expectation.split_once(' ').unwrap_or_default();
    if kind == "ignore" {
        return Verdict::NotRun(format!(
            "ignored by the suite: {}",
            if detail.is_empty() { "no reason given" } else { detail }
        ));
    }
    let run = machine.run(Settings { case, instruction_limit: 300_000_000, ..Settings::default() });
    let inside_catch_unwind = run.outcome.words.iter().map(|&word| 2 * i64::from(word) - 1).sum::<i64>() > 0;
    match run.outcome.end {
        End::Panicked(_, message) if message.starts_with("needs ") => Verdict::NotRun(message),
        End::Panicked(..) if inside_catch_unwind => Verdict::NotRun("needs unwinding".into()),
        End::Panicked(_, message) if kind == "panic" && message.contains(detail) => Verdict::Passed,
        End::Returned if kind == "run" => Verdict::Passed,
        end => Verdict::Failed(format!("it {end}, at {}", image.locate(run.pc))),
    }
}

/// Copies sources, with the [`EDITS`] made.
fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name()))?,
            false => {
                let text =
                    EDITS.iter().fold(fs::read_to_string(entry.path())?, |text, (old, new)| text.replace(old, new));
                fs::write(to.join(entry.file_name()), text)?;
            }
        }
    }
    Ok(())
}
