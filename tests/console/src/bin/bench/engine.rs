//! Whole games on the engine: a shooter, a platform game and a top-down game.

use anyhow::{Result, ensure};
use mega_build::Program;
use mega_machine::profile::profile;
use mega_machine::{Machine, PowerOn};

use crate::Topic;
use crate::measure::{Figures, MOST_FRAMES, build, run};
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "engine", rows: ROWS, measure };

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("bullet", "one more moving, drawn bullet", None, Some(750)),
    ("shooter.20", "a shooter, 20 entities", None, None),
    ("shooter.31", "31 entities", None, Some(45_000)),
    ("shooter.80", "80 entities", None, None),
    ("shooter.81", "81 entities", None, Some(110_000)),
    ("shooter.81.worst", "their worst frame", None, Some(128_006)),
    ("shooter.161", "161 entities", None, Some(275_000)),
    ("shooter.200", "200 entities", None, None),
    ("small.81", "another shooter, 81 entities", None, Some(110_000)),
    ("small.rom", "bytes of its ROM", None, Some(55 * 1024)),
    ("small.boxes", "the same if its bullets are boxes", None, Some(55 * 1024)),
    ("platform.20", "a platform game, 20 entities", None, None),
    ("platform.80", "80 entities", None, None),
    ("platform.200", "200 entities", None, None),
    ("top-down.20", "a top-down game, 20 entities", None, None),
    ("top-down.80", "80 entities", None, None),
    ("top-down.200", "200 entities", None, None),
    ("pool.80", "a pool of 80 projectiles", None, Some(80 * 260)),
    ("pool.200", "200 projectiles", None, Some(200 * 260)),
    ("pool.400", "400 projectiles", None, Some(400 * 260)),
    ("L1", "a level of 200 entities", None, Some(42_000)),
    ("L1.worst", "its worst frame", None, Some(60_000)),
    ("L1.awake", "entities awake in it", None, None),
    ("L1.most", "the most at once", None, None),
    ("L2", "bytes an entity", None, Some(64)),
    ("L2.fixed", "bytes of an empty world", None, None),
];

fn measure() -> Result<Figures> {
    let rom = |name: &str| build("tests/console/roms", Program::Bin(name.into()), &[]).map(|built| built.rom);
    let (mut figures, shooter) = (run(rom("level")?, MOST_FRAMES)?, rom("shooter_costs")?);
    ensure!(figures.get("L1.awake").is_some_and(|&awake| awake >= 30), "fewer than 30 entities were awake");
    figures.extend(run(shooter, MOST_FRAMES)?);
    figures.insert("bullet".into(), (figures["shooter.69"] - figures["shooter.29"]) / 40);

    let shooter = |cargo_args| build("tests/console/shooter", Program::Only, cargo_args).map(|built| built.rom);
    let (boxes, small) = (shooter(&["--features", "boxes"])?, shooter(&[])?);
    for (id, rom) in [("small.boxes", &boxes), ("small.rom", &small)] {
        let padding = rom.iter().rev().take_while(|&byte| Some(byte) == rom.last()).count();
        figures.insert(id.into(), (rom.len() - padding) as u64);
    }
    // By then it has spawned all its entities.
    let played = profile(&mut Machine::new(&small, PowerOn::default()), 300, 600);
    ensure!(played.crash.is_none() && played.has_waited, "the small shooter stopped: {:?}", played.crash);
    let total: u64 = played.frames.iter().map(|frame| frame.cycles).sum();
    figures.insert("small.81".into(), total.div_ceil(played.frames.len() as u64));
    Ok(figures)
}
