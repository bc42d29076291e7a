//! Many random programs in one crate, since starting rustc costs more than one program does.

use std::cell::OnceCell;
use std::fmt::Write;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use mega_probe::host::{End, Outcome};
use mega_test_machine::Settings;

use super::tree::Node;
use crate::{Image, Variant, compare, front_end};

/// How a program failed.
#[derive(Clone, Debug)]
pub struct Failure {
    /// Whether it got as far as running.
    pub compiled: bool,
    pub message: String,
}

pub struct Batch<'a> {
    programs: &'a [Node],
    /// The crate, for both machines.
    pub source: String,
    expected: OnceCell<Vec<Outcome>>,
    /// Whether what rustc and the host give is kept on disk for later runs.
    pub is_kept: bool,
}

impl<'a> Batch<'a> {
    pub fn new(programs: &'a [Node]) -> Self {
        let mut source = include_str!("prelude.rs.in").to_owned();
        let list: String = (0..programs.len()).map(|number| format!("program{number}::run, ")).collect();
        _ = writeln!(source, "\nstatic PROGRAMS: &[fn()] = &[{list}];");
        for (number, program) in programs.iter().enumerate() {
            _ = writeln!(source, "\nmod program{number} {{\nuse super::*;\n{program}\n}}");
        }
        Self { programs, source, expected: OnceCell::new(), is_kept: false }
    }

    /// What each program does on the host. It is unoptimised there, so LLVM's optimiser is checked too.
    pub fn expected(&self) -> Result<&[Outcome]> {
        if let Some(expected) = self.expected.get() {
            return Ok(expected);
        }
        let printed = self.cached("random-host", Variant::RELEASE, || self.run_on_host())?;
        let lines: Vec<&str> = printed.lines().collect();
        let outcomes = lines.chunks_exact(2).map(|lines| {
            let end = match lines[0].split_once(' ') {
                Some((line, message)) => End::Panicked(line.parse()?, message.to_owned()),
                None => End::Returned,
            };
            let only_bounds = !matches!(&end, End::Panicked(_, message) if !message.starts_with("index out of bounds"));
            ensure!(only_bounds, "the generator made a program that {end}");
            Ok(Outcome { words: lines[1].split_whitespace().map(str::parse).collect::<Result<_, _>>()?, end })
        });
        let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
        ensure!(outcomes.len() == self.programs.len(), "the host ran only {} programs", outcomes.len());
        Ok(self.expected.get_or_init(|| outcomes))
    }

    pub fn ir(&self, variant: Variant) -> Result<String> {
        self.cached("random", variant, || front_end::CORPUS.ir("random", &self.source, variant))
    }

    fn run_on_host(&self) -> Result<String> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("random.rs"), &self.source)?;
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        rustc.arg(folder.path().join("random.rs")).arg("--out-dir").arg(folder.path());
        output(rustc.args(["--edition=2024", "-Ccodegen-units=1", "-Cdebug-assertions=off", "-Coverflow-checks=on"]))?;
        output(&mut Command::new(folder.path().join("random")))
    }

    fn cached(&self, name: &str, variant: Variant, make: impl FnOnce() -> Result<String>) -> Result<String> {
        match self.is_kept {
            true => Ok(fs::read_to_string(front_end::CORPUS.cached(name, &self.source, variant, make)?)?),
            false => make(),
        }
    }

    /// How each program fails, if it does. `tamper` may change the compiled program.
    pub fn failures(&self, variant: Variant, tamper: super::Tamper) -> Result<Vec<Option<Failure>>> {
        let image = match (Image::compile(&self.ir(variant)?, variant).and_then(tamper), self.programs) {
            (Ok(image), _) => image,
            (Err(error), [_]) => return Ok(vec![Some(Failure { compiled: false, message: format!("{error:#}") })]),
            (Err(error), programs) => {
                let (first, second) = programs.split_at(programs.len() / 2);
                let mut failures = Self::new(first).failures(variant, tamper)?;
                failures.extend(Self::new(second).failures(variant, tamper)?);
                if failures.iter().flatten().all(|failure| failure.compiled) {
                    failures[0] = Some(Failure { compiled: false, message: format!("only in company: {error:#}") });
                }
                return Ok(failures);
            }
        };
        let mut machine = image.machine();
        let failures = self.expected()?.iter().zip(0..).map(|(expected, case)| {
            // Interrupts only slow a run down, so a wrong program is wrong with them too.
            let (interrupts, most_words) = (variant.level != mega_toolchain::OptLevel::O0, expected.words.len() + 8);
            let run = machine.run(Settings { case, interrupts, most_words, instruction_limit: 20_000_000 });
            compare::difference(expected, &run, &image, |_| None).map(|message| Failure { compiled: true, message })
        });
        Ok(failures.collect())
    }
}

fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
