//! `cargo mega test`.

mod case;
mod filter;
mod run;
mod screen;

use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use mega_build::{Diagnostics, Options, Project, Suite, SuiteKind};
use mega_debug::DebugInfo;
use mega_link::{Region, RomInfo};
use mega_machine::PowerOn;
use mega_toolchain::status;

use super::grouped;
use super::package::PackageChoice;
use super::session::{region_or_supported, region_parser};
use crate::files;
use case::Case;
use filter::Filter;
use run::Runner;
use screen::Screens;

#[derive(Args)]
pub struct Test {
    /// Run only the tests whose names hold this text
    #[arg(value_name = "TESTNAME")]
    name: Option<String>,
    /// For the tests, as in cargo: more names, --exact, --skip TEXT, --ignored, --include-ignored, --list, --nocapture
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
    /// Run only the library's tests
    #[arg(long)]
    lib: bool,
    /// Run only this file of `tests`
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// Leave out the tests on the host
    #[arg(long)]
    console_only: bool,
    /// Go on after a file's tests fail
    #[arg(long)]
    no_fail_fast: bool,
    /// Make each stored picture what the screen now shows
    #[arg(long)]
    bless: bool,
    /// The console's seconds after which a test has hung, unless it sets its own
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = value_parser!(u32).range(1..=3600))]
    timeout: u32,
    /// Chooses the noise in RAM
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The console's region [default: one that the ROM supports]
    #[arg(long, value_parser = region_parser())]
    region: Option<Region>,
    #[command(flatten)]
    package: PackageChoice,
}

impl Test {
    pub fn run(&self) -> Result<()> {
        let filter = Filter::parse(self.name.iter().chain(&self.arguments))?;
        let project = self.package.open()?;
        let mut suites = project.suites();
        suites.retain(|suite| self.selects(suite));
        let mut failed = Vec::new();
        if self.console_only {
            ensure!(!suites.is_empty(), "there is no `#[megadrive::test]` function in what was chosen");
        } else if !self.run_on_host(&project)? {
            failed.push("the host".to_owned());
        }
        for suite in &suites {
            if !failed.is_empty() && !self.no_fail_fast {
                break;
            }
            // A reader that has gone away must not turn unfinished tests into a success.
            let passed = self.run_on_console(&project, suite, &filter).map_err(|error| anyhow::anyhow!("{error:#}"))?;
            failed.extend((!passed).then(|| format!("the console in {}", files::shown(&suite.source))));
        }
        ensure!(failed.is_empty(), "tests failed on {}", failed.join(", and on "));
        Ok(())
    }

    fn selects(&self, suite: &Suite) -> bool {
        !self.lib && self.test.is_empty()
            || self.lib && suite.kind == SuiteKind::Library
            || suite.kind == SuiteKind::Integration && self.test.contains(&suite.name)
    }

    fn run_on_host(&self, project: &Project) -> Result<bool> {
        let mut cargo = mega_toolchain::host_cargo();
        cargo.arg("test").arg("--manifest-path").arg(project.manifest_path()).args(self.package.cargo_args());
        cargo.args(self.lib.then_some("--lib")).args(self.test.iter().map(|name| format!("--test={name}")));
        cargo.args(self.no_fail_fast.then_some("--no-fail-fast")).arg("--").args(&self.name).args(&self.arguments);
        Ok(cargo.status().context("cannot run `cargo`")?.success())
    }

    fn run_on_console(&self, project: &Project, suite: &Suite, filter: &Filter) -> Result<bool> {
        let options =
            Options { cargo_args: self.package.cargo_args(), diagnostics: Diagnostics::Shown, ..Options::default() };
        crate::self_test::ensure_passed()?;
        let built = project.build_suite(suite, &options)?;
        let (name, kind) = match suite.kind {
            SuiteKind::Library => (format!("lib-{}", suite.name), "unittests "),
            SuiteKind::Binary => (format!("bin-{}", suite.name), "unittests "),
            SuiteKind::Integration => (format!("test-{}", suite.name), ""),
        };
        let (folder, elf) = (project.output_dir().join("tests"), built.elf());
        let package_folder = project.manifest_path().parent().context("the manifest is in no folder")?;
        let source = suite.source.strip_prefix(package_folder).unwrap_or(&suite.source).display();
        status::step("Running", format_args!("{kind}{source} (on the 68000)"));

        let region = region_or_supported(self.region, &RomInfo::read(&built.rom)?);
        let runner = Runner {
            rom: &built.rom,
            symbols: &DebugInfo::parse(&elf)?,
            power_on: PowerOn { region, seed: self.seed, test_port: true },
            timeout: self.timeout,
            screens: Screens { stored: package_folder, output: &folder.join(name), bless: self.bless },
        };
        let cases = case::find(&built)?;
        let chosen: Vec<_> = cases.iter().filter(|case| filter.selects(case)).collect();
        if filter.lists { list(&chosen) } else { run_all(&runner, &chosen, cases.len() - chosen.len(), filter) }
    }
}

fn counted(cases: &[&Case]) -> String {
    format!("{} test{}", cases.len(), if cases.len() == 1 { "" } else { "s" })
}

fn list(cases: &[&Case]) -> Result<bool> {
    let names: String = cases.iter().map(|case| format!("{}: test\n", case.name)).collect();
    writeln!(io::stdout(), "{names}\n{}, 0 benchmarks", counted(cases))?;
    Ok(true)
}

/// Prints what cargo's own harness would.
fn run_all(runner: &Runner, cases: &[&Case], filtered_out: usize, filter: &Filter) -> Result<bool> {
    let (mut out, start) = (anstream::stdout(), Instant::now());
    let verdict = |passed| if passed { "\x1b[32mok\x1b[0m" } else { "\x1b[31mFAILED\x1b[0m" };
    let (mut failures, mut ignored) = (Vec::new(), 0);
    writeln!(out, "\nrunning {}", counted(cases))?;
    for case in cases {
        write!(out, "test {}{} ... ", case.name, if case.should_panic.is_some() { " - should panic" } else { "" })?;
        out.flush()?;
        if let Some(reason) = case.ignore.as_ref().filter(|_| !filter.runs_ignored) {
            writeln!(out, "\x1b[33mignored\x1b[0m{}{reason}", if reason.is_empty() { "" } else { ", " })?;
            ignored += 1;
            continue;
        }
        let outcome = runner.run(case)?;
        writeln!(out, "{} ({} cycles)", verdict(outcome.failure.is_none()), grouped(outcome.cycles))?;
        match outcome.failure {
            Some(failure) => failures.push((&case.name, outcome.log + &failure)),
            None if filter.shows_output => write!(out, "{}", outcome.log)?,
            None => {}
        }
    }
    if !failures.is_empty() {
        writeln!(out, "\nfailures:\n")?;
        failures.iter().try_for_each(|(name, text)| writeln!(out, "---- {name} stdout ----\n{}\n", text.trim_end()))?;
        writeln!(out, "\nfailures:")?;
        failures.iter().try_for_each(|(name, _)| writeln!(out, "    {name}"))?;
    }
    let (failed, seconds) = (failures.len(), start.elapsed().as_secs_f64());
    writeln!(
        out,
        "\ntest result: {}. {} passed; {failed} failed; {ignored} ignored; 0 measured; {filtered_out} filtered out; \
         finished in {seconds:.2}s\n",
        verdict(failed == 0),
        cases.len() - failed - ignored,
    )?;
    Ok(failed == 0)
}
