//! The games as they ship, played by script on the model of the console.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use console_tests::{Autopilot, Drive, Player, Recording};
use mega_build::Program;
use mega_machine::profile::profile;
use mega_machine::{Input, Machine, PowerOn};
use megadrive::input::Buttons;

use crate::Topic;
use crate::measure::{Figures, build};
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "games", rows: ROWS, measure };

const NTSC_FRAME: u64 = 128_006;
/// By when each game shows its first screen.
pub const BOOT_FRAMES: u32 = 120;

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("G1", "`collision`, every pair of shapes", None, None),
    ("G1.worst", "its worst frame", None, Some(NTSC_FRAME)),
    ("G2", "`balls`, filling the table", None, None),
    ("G2.worst", "its worst frame", None, Some(NTSC_FRAME)),
    ("G3", "`adventure`, from start to win", None, None),
    ("G3.worst", "its worst frame", None, Some(NTSC_FRAME)),
    ("G4", "`racer`, one player to the goal", None, None),
    ("G4.worst", "its worst frame", None, Some(NTSC_FRAME)),
    ("G5", "`racer`, two players to the goal", None, None),
    ("G5.worst", "its worst frame", None, Some(NTSC_FRAME)),
    ("G6", "`shooter`, from start to win", None, None),
    ("G6.worst", "its worst frame", None, Some(NTSC_FRAME)),
];

/// Buttons as in a script, and the frames for which they are held.
type Legs = Vec<(String, u32)>;
/// It is told whether the console runs at 50 Hz.
pub type Play = fn(&mut Machine, bool) -> Result<[u64; 2]>;

/// Each row's id, game and play.
pub const GAMES: [(&str, &str, Play); 6] = [
    ("G1", "collision", |machine, _| collision(machine)),
    ("G2", "balls", |machine, _| balls(machine)),
    ("G3", "adventure", adventure),
    ("G4", "racer", |machine, is_pal| racer(machine, 1, is_pal)),
    ("G5", "racer", |machine, is_pal| racer(machine, 2, is_pal)),
    ("G6", "shooter", shooter),
];

fn measure() -> Result<Figures> {
    let mut figures = Figures::new();
    for (id, game, how) in GAMES {
        let rom = build(&format!("rom/games/{game}"), Program::Only, &[])?.rom;
        let [mean, worst] = play(&rom, how).with_context(|| format!("cannot play {game}"))?;
        figures.extend([(id.into(), mean), (format!("{id}.worst"), worst)]);
    }
    Ok(figures)
}

/// From power-on, at 60 Hz.
pub fn play(rom: &[u8], how: Play) -> Result<[u64; 2]> {
    let mut machine = Machine::new(rom, PowerOn::default());
    machine.run(BOOT_FRAMES);
    how(&mut machine, false)
}

/// The busy cycles of the mean frame and of the worst.
fn count(machine: &mut Machine, legs: Legs) -> Result<[u64; 2]> {
    let (start, mut frames, mut script) = (machine.frame(), 0, String::new());
    for (buttons, length) in legs {
        writeln!(script, "{} {buttons}", start + frames)?;
        frames += length;
    }
    count_script(machine, &script, frames)
}

fn count_script(machine: &mut Machine, script: &str, frames: u32) -> Result<[u64; 2]> {
    machine.play(Input::parse(script)?);
    let profile = profile(machine, machine.frame(), frames);
    ensure!(profile.crash.is_none() && profile.has_waited, "it stopped: {:?}", profile.crash);
    let total: u64 = profile.frames.iter().map(|frame| frame.cycles).sum();
    Ok([total.div_ceil(profile.frames.len() as u64), profile.worst.cycles])
}

/// The robot flies into each of the four shapes, and there tries each of its own four.
fn collision(machine: &mut Machine) -> Result<[u64; 2]> {
    let (mut legs, mut from) = (Legs::new(), (88, 96));
    for to in [(50, 165), (146, 59), (258, 50), (200, 105)] {
        let leg =
            |by: i32, less: &str, more: &str| (if by < 0 { less } else { more }.into(), by.unsigned_abs() * 2 / 3);
        legs.extend([leg(to.0 - from.0, "left", "right"), leg(to.1 - from.1, "up", "down")]);
        (0..4).for_each(|_| legs.extend([("a".into(), 1), ("none".into(), 29)]));
        from = to;
    }
    count(machine, legs)
}

/// The table is filled, and then tries both kinds of bounce within both kinds of bounds.
fn balls(machine: &mut Machine) -> Result<[u64; 2]> {
    let switches = ["start", "c", "start", "c"].into_iter().flat_map(|button| [(button, 1), ("none", 149)]);
    count(machine, [("a", 520)].into_iter().chain(switches).map(|(buttons, frames)| (buttons.into(), frames)).collect())
}

/// The buttons with which the host wins.
fn adventure(machine: &mut Machine, is_pal: bool) -> Result<[u64; 2]> {
    tap(machine, Buttons::START);
    replay(machine, &Player::win(is_pal).recording)
}

fn racer(machine: &mut Machine, players: usize, is_pal: bool) -> Result<[u64; 2]> {
    if players == 2 {
        tap(machine, Buttons::DOWN);
    }
    tap(machine, Buttons::START);
    replay(machine, &Drive::new(players, is_pal).recording)
}

fn shooter(machine: &mut Machine, is_pal: bool) -> Result<[u64; 2]> {
    tap(machine, Buttons::START);
    replay(machine, &Autopilot::win(is_pal).recording)
}

fn tap(machine: &mut Machine, buttons: Buttons) {
    machine.hold(0, buttons.to_bits());
    machine.run(2);
    machine.hold(0, 0);
}

fn replay(machine: &mut Machine, recording: &Recording) -> Result<[u64; 2]> {
    let (script, last) = (recording.script(machine), recording.frames.len() - 1);
    let figures = count_script(machine, &script, last as u32)?;
    ensure!(recording.frames[last].is_drawn_in(machine), "it did not end as on the host");
    Ok(figures)
}
