//! `cargo mega verify`.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::PossibleValuesParser;
use mega_debug::DebugInfo;
use mega_machine::verify::{Options, Stack, verify};
use mega_machine::{Finding, Place, Rule, Severity};
use mega_toolchain::status;

use super::places::backtrace;
use super::screenshots;
use super::session::{Defaults, Session, SessionChoice};
use crate::files;

#[derive(Args)]
pub struct Verify {
    /// Rules to leave out, separated by commas
    #[arg(long, value_name = "RULES", value_delimiter = ',', hide_possible_values = true,
          value_parser = PossibleValuesParser::new(Rule::ALL.iter().map(|rule| rule.name())))]
    allow: Vec<String>,
    #[command(flatten)]
    session: SessionChoice,
}

impl Verify {
    pub fn run(&self) -> Result<()> {
        let session = self.session.open(Defaults { seconds: 30, input: "random" }, 0)?;
        screenshots::write(&session)?;
        let Session { path, rom, symbols, power_on, frames, input, .. } = session;
        let name = files::shown(&path);
        let rate = power_on.region.frame_rate();
        status::step("Verifying", format_args!("{name} for {frames} frames at {rate} Hz, with seed {}", power_on.seed));
        let stack = Stack::from_symbols(|name| symbols.as_ref()?.address_of(name));
        let mut report = verify(&rom, Options { power_on, frames, input, stack })?;
        report.findings.retain(|finding| self.allow.iter().all(|allowed| allowed != finding.rule.name()));

        let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        let warnings = report.findings.len() - errors;
        let plural = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let end = if report.frames < frames { ", after which it stopped" } else { "" };
        let frames = plural(report.frames as usize, "frame");
        let summary = format!("{} and {} in {frames}{end}", plural(errors, "error"), plural(warnings, "warning"));
        let text: String = report.findings.iter().map(|finding| describe(finding, symbols.as_ref()) + "\n").collect();
        let written = write!(io::stdout(), "{text}");
        // A closed pipe must not turn a failure into success.
        ensure!(errors == 0, "{name} has {summary}");
        ensure!(!report.is_full, "{name} breaks rules at too many places to be checked to the end; it has {summary}");
        written?;
        Ok(writeln!(io::stdout(), "{name} passes: {summary}")?)
    }
}

fn describe(finding: &Finding, symbols: Option<&DebugInfo>) -> String {
    let mut lines = Vec::new();
    if let Place::M68k(pc) = finding.place {
        lines = backtrace(pc, &finding.callers, symbols);
    }
    format!("{finding}\n{}  help: {}\n", lines.concat(), finding.rule.help())
}
