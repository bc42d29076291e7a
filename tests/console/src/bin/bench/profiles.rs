//! What a profile gains the games. Each is trained on one play, and measured on the play of its row in `games`.

use anyhow::{Context, Result};
use console_tests::repository;
use mega_build::{Built, COUNTER_OPCODE, Compiled, Options, Profile, Project};
use mega_machine::{Input, Machine, PowerOn, Region};

use crate::Topic;
use crate::games::{BOOT_FRAMES, GAMES, Play, play};
use crate::measure::Figures;
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "profiles", rows: ROWS, measure };

const RANDOM_FRAMES: u32 = 1800;

/// Each figure is in thousandths of the same without a profile.
macro_rules! rows {
    ($($id:literal $game:literal,)+) => {
        &[$(
            ($id, concat!($game, ", guided, per 1000"), None, Some(920)),
            (concat!($id, ".worst"), "its worst frame", None, Some(1000)),
            (concat!($id, ".bytes"), "its code", None, Some(800)),
            (concat!($id, ".unseen"), "its cycles, if trained on no input", None, Some(1100)),
        )+]
    };
}

const ROWS: &[Row] = rows! {
    "PG1" "`collision`",
    "PG2" "`balls`",
    "PG3" "`adventure`",
    "PG4" "`racer`, one player",
    "PG5" "`racer`, two players",
    "PG6" "`shooter`",
};

fn measure() -> Result<Figures> {
    let mut figures = Figures::new();
    for (id, game, measured) in GAMES {
        let project = Project::open(Some(&repository(&format!("rom/games/{game}/Cargo.toml"))), None)?;
        let compiled = project.compile(&Options::default())?;
        let [played, idle] = train(&compiled, game, measured).with_context(|| format!("cannot train {game}"))?;
        let [plain, guided, unseen] = [None, Some(&played), Some(&idle)].map(|profile| -> Result<[u64; 3]> {
            let built = compiled.finish_with(profile)?;
            let [mean, worst] = play(&built.rom, measured).with_context(|| format!("cannot play {game}"))?;
            Ok([mean, worst, code_bytes(&built)])
        });
        let (plain, guided, unseen) = (plain?, guided?, unseen?);
        for (suffix, own, row) in
            [("", guided, 0), (".worst", guided, 1), (".bytes", guided, 2), (".unseen", unseen, 0)]
        {
            figures.insert(format!("P{id}{suffix}"), (1000 * own[row]).div_ceil(plain[row]));
        }
    }
    Ok(figures)
}

/// The profiles of another play, and of leaving the game at its first screen.
///
/// A game that has an end is played to it at 50 Hz, with the other buttons that that takes. The rest get random input.
pub fn train(compiled: &Compiled, game: &str, measured: Play) -> Result<[Profile; 2]> {
    let (built, counters) = compiled.finish_with_counters()?;
    let mut machine = Machine::new(&built.rom, PowerOn { region: Region::Europe, ..PowerOn::default() });
    let profile = |machine: &mut Machine| {
        let tally = machine.take_tally();
        counters.profile(tally.cycles(), |number| tally.count(number))
    };
    machine.start_counting(COUNTER_OPCODE);
    machine.run(BOOT_FRAMES);
    let idle = profile(&mut machine);
    if ["collision", "balls"].contains(&game) {
        machine.play(Input::random(1, BOOT_FRAMES + RANDOM_FRAMES));
        machine.run(RANDOM_FRAMES);
    } else {
        measured(&mut machine, true)?;
    }
    let mut played = profile(&mut machine);
    played.add(&idle);
    Ok([played, idle])
}

pub fn code_bytes(built: &Built) -> u64 {
    let is_code = |index: usize| built.program.sections[index].name.starts_with(".text");
    built.linked.placed().iter().filter(|placed| is_code(placed.index)).map(|placed| u64::from(placed.size)).sum()
}
