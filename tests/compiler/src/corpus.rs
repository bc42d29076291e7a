//! Runs the programs of `corpus/` on both machines.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
pub use mega_corpus::{PROGRAMS, Program};
use mega_probe::host::{self, End, Outcome};
use mega_test_machine::Settings;
use mega_toolchain::OptLevel;

use crate::front_end::CORPUS;
use crate::{Image, Variant, checkout, compare};

/// The programs whose subject is a panic or a fault. In any other, a case that does not return checks too little.
const ENDING_BADLY: [&str; 3] = ["overflow", "panics", "faults"];

/// A program, and what the host makes of it.
pub struct Trial {
    program: &'static Program,
    expected: Vec<Outcome>,
}

impl Trial {
    /// Runs the program called `name` on the host.
    pub fn new(name: &str) -> Result<Self> {
        let names = || PROGRAMS.iter().map(|program| program.name).collect::<Vec<_>>().join(", ");
        let program = PROGRAMS.iter().find(|program| program.name == name);
        let program = program.with_context(|| format!("there is no program `{name}`; there are: {}", names()))?;
        let expected: Vec<Outcome> = program.cases.iter().map(host::run).collect();
        for (case, outcome) in program.cases.iter().zip(&expected) {
            let returned = outcome.end == End::Returned;
            if returned == ENDING_BADLY.contains(&name) || returned && outcome.words.is_empty() {
                bail!("on the host, {name}::{} gave {} words and {}", case.name, outcome.words.len(), outcome.end);
            }
        }
        Ok(Self { program, expected })
    }

    /// Whether the program means the same in this variant as on the host, which has overflow checks.
    pub fn applies(&self, variant: Variant) -> bool {
        variant.overflow_checks || self.program.name != "overflow"
    }

    /// The file that holds the program's IR.
    pub fn ir(&self, variant: Variant) -> Result<PathBuf> {
        let name = self.program.name;
        let cases = fs::read_to_string(checkout().join(format!("tests/compiler/corpus/src/{name}.rs")))?;
        // All on the first line, so that panics have the line numbers of the file.
        let source = format!(
            "#![no_std] #![no_main] extern crate alloc; \
             mega_probe::main!(|case| (program::CASES[case].run)()); mod program {{ {cases} }}"
        );
        CORPUS.cached(name, &source, variant, || CORPUS.ir(name, &source, variant))
    }

    /// Compiles the program, and runs each case whose name contains `filter`. Gives the cycles that they took.
    ///
    /// An error lists every case that differs, and the files that were kept.
    pub fn run(&self, variant: Variant, filter: &str) -> Result<u64> {
        let (name, path) = (self.program.name, self.ir(variant)?);
        let heading = format!("{name} at level {variant}, from {}", path.display());
        let image = Image::compile(&fs::read_to_string(&path)?, variant).context(heading.clone())?;
        ensure!(self.program.cases.iter().any(|case| case.name.contains(filter)), "{name} has no case `{filter}`");
        let (mut machine, mut cycles, mut failures) = (image.machine(), 0, Vec::new());
        let cases = self.program.cases.iter().zip(&self.expected).zip(0..);
        for ((case, expected), number) in cases.filter(|((case, _), _)| case.name.contains(filter)) {
            // Unoptimised code is too slow to run twice.
            for interrupts in [false, true].into_iter().take(if variant.level == OptLevel::O0 { 1 } else { 2 }) {
                let most_words = expected.words.len() + 200;
                let run = machine.run(Settings { case: number, interrupts, most_words, ..Settings::default() });
                cycles += if interrupts { 0 } else { run.cycles };
                if let Some(text) = compare::difference(expected, &run, &image, |word| host::find_check(case, word)) {
                    let only = if interrupts { ", only under interrupts" } else { "" };
                    failures.push(format!("{name}::{}{only}: {text}", case.name));
                    break;
                }
            }
        }
        if failures.is_empty() {
            return Ok(cycles);
        }
        fs::write(path.with_extension("s"), image.program.listing())?;
        fs::write(path.with_extension("elf"), image.linked.elf())?;
        bail!("{heading} (.s and .elf lie beside it)\n{}", failures.join("\n"))
    }
}
