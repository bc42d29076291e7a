//! `cargo mega profile --save`.

use anyhow::{Result, bail, ensure};
use mega_build::{COUNTER_OPCODE, read_profile};
use mega_machine::Machine;
use mega_toolchain::status;

use super::{DEFAULTS, Profile};
use crate::commands::session::Session;
use crate::files;

/// Plays a build that has counters. It takes no notice of the saved profile, so the same play saves the same file.
pub fn run(command: &Profile) -> Result<()> {
    let (build, script) = (&command.session.build, command.session.script(&DEFAULTS)?);
    let project = build.check_and_open()?;
    let path = project.profile_path(&build.program())?;
    let earlier = if command.add { read_profile(&path)? } else { None };
    let compiled = build.compile(&project)?;
    status::step("Generating", format_args!("68000 code with counters for {}", compiled.name));
    let (built, counters) = compiled.finish_with_counters()?;
    let Session { rom, power_on, frames, input, .. } =
        command.session.start(&DEFAULTS, command.skip, script, path.clone(), &built.rom)?;

    let name = &compiled.name;
    status::step("Profiling", format_args!("{name} for {frames} frames at {} Hz", power_on.region.frame_rate()));
    let mut machine = Machine::new(&rom, power_on);
    machine.start_counting(COUNTER_OPCODE);
    machine.play(input);
    for frame in 0..command.skip + frames {
        if frame == command.skip {
            machine.take_tally();
        }
        machine.run(1);
        if let Some(line) = machine.take_crash() {
            bail!("{name} crashed by frame {frame}, so no profile was saved: {}", line.replace(char::is_control, " "));
        }
    }
    let tally = machine.take_tally();
    let mut profile = counters.profile(tally.cycles(), |number| tally.count(number));
    ensure!(profile.coverage().0 > 0, "none of {name}'s code ran after frame {}; skip fewer frames", command.skip);
    earlier.iter().for_each(|earlier| profile.add(earlier));
    files::replace_all(&[(path.clone(), profile.to_string())])?;
    let (ran, all) = profile.coverage();
    status::step("Saved", format_args!("{} ({ran} of {all} functions ran); builds now use it", files::shown(&path)));
    Ok(())
}
