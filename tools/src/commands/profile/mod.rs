//! `cargo mega profile`.

mod flame;
mod names;
mod plot;
mod save;
mod stacks;
mod table;

use std::io::{self, Write};

use anyhow::{Result, bail, ensure};
use clap::{Args, value_parser};
use mega_machine::Machine;
use mega_machine::profile::profile;
use mega_toolchain::status;

use super::screenshots;
use super::session::{Defaults, MOST_FRAMES, Session, SessionChoice};
use crate::files;

const DEFAULTS: Defaults = Defaults { seconds: 10, input: "none" };

#[derive(Args)]
pub struct Profile {
    /// First run this many frames uncounted, to get past a title screen, say
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=MOST_FRAMES))]
    skip: u32,
    /// The most rows in each table
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// List only the source lines in functions whose names hold this text
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Instead of the tables, write NAME.profile beside Cargo.toml; builds use it to make the game faster and smaller
    #[arg(long, conflicts_with_all = ["rom", "top", "function", "screenshot", "out", "emit"])]
    save: bool,
    /// With --save, add this play to the saved profile instead of replacing that
    #[arg(long, requires = "save")]
    add: bool,
    #[command(flatten)]
    session: SessionChoice,
}

impl Profile {
    pub fn run(&self) -> Result<()> {
        if self.save {
            return save::run(self);
        }
        let session = self.session.open(DEFAULTS, self.skip)?;
        screenshots::write(&session)?;
        let Session { path, rom, symbols, power_on, frames, input, .. } = session;
        let (name, region) = (files::shown(&path), power_on.region);
        status::step("Profiling", format_args!("{name} for {frames} frames at {} Hz", region.frame_rate()));
        let mut machine = Machine::new(&rom, power_on);
        machine.play(input);
        let profile = profile(&mut machine, self.skip, frames);
        if let Some(line) = &profile.crash {
            bail!("{name} crashed by frame {}: {}", machine.frame(), line.replace(char::is_control, " "));
        }
        ensure!(
            !profile.frames.is_empty(),
            "{name} ran no whole frame after its start-up, by frame {}",
            machine.frame()
        );
        if !profile.has_waited {
            status::warning("the program never waited for a frame, so all that it did is counted, start-up too");
        }

        let stacks = stacks::resolve(&profile, symbols.as_ref());
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        let worst_title = format!("{title}: the worst frame, number {}", profile.worst.number);
        let outputs = [
            ("flame.svg", flame::draw(&format!("{title}: the mean frame"), &stacks, |stack| stack.mean)?),
            ("worst.svg", flame::draw(&worst_title, &stacks, |stack| stack.worst)?),
            ("load.svg", plot::draw(&profile, region).into_bytes()),
        ];
        let outputs = outputs.map(|(extension, bytes)| (path.with_extension(extension), bytes));
        files::replace_all(&outputs)?;

        let mut out = io::stdout().lock();
        writeln!(out, "{}", table::totals(&profile, region))?;
        writeln!(out, "{}", table::functions(&stacks, self.top))?;
        write!(out, "{}", table::lines(&stacks, self.top, self.function.as_deref()))?;
        status::step("Wrote", outputs.map(|(path, _)| files::shown(&path)).join(", "));
        Ok(())
    }
}
