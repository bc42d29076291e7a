//! Everyday work in whole frames, as `cargo mega profile` counts them.

use anyhow::{Result, ensure};
use mega_build::Program;
use mega_machine::profile::profile;
use mega_machine::{Machine, PowerOn};

use crate::Topic;
use crate::measure::{Figures, build, need_peer_data};
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "everyday", rows: ROWS, measure };

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("W0", "nothing", Some(4_828), None),
    ("W1", "24 metasprites", Some(44_586), Some(19_000)),
    ("W1.worst", "its worst frame", Some(64_157), Some(26_000)),
    ("W2", "40 animated sprites", Some(48_380), Some(19_000)),
    ("W2.worst", "its worst frame", Some(75_187), Some(30_000)),
    ("W3", "8 streamed metasprites", Some(22_125), Some(11_000)),
    ("W4", "line scroll", Some(16_156), Some(9_500)),
    ("W5", "fade", Some(19_499), Some(5_000)),
    ("W5.worst", "its worst frame", Some(83_228), Some(11_000)),
    ("W6", "draw an image", Some(75_734), Some(32_000)),
    ("W7", "100 cells", Some(41_691), Some(16_000)),
    ("W8", "fill", Some(15_578), Some(12_000)),
    ("W9", "100 look-ups", Some(76_432), Some(30_000)),
    ("W10", "two maps, fast", Some(17_047), Some(8_500)),
    ("W11", "a handler on every line", Some(71_116), Some(55_000)),
    ("W12", "four numbers", Some(17_933), Some(7_500)),
    ("W13", "heap", Some(14_720), Some(11_000)),
    ("W14", "make and drop sprites", Some(26_274), Some(13_000)),
];

fn measure() -> Result<Figures> {
    need_peer_data()?;
    let rom = build("tests/console/everyday", Program::Bin("everyday".into()), &["--features", "peer-data"])?.rom;
    let (mut machine, mut figures) = (Machine::new(&rom, PowerOn::default()), Figures::new());
    for number in 0..15 {
        let profile = profile(&mut machine, 300 * number + 100, 128);
        ensure!(profile.crash.is_none() && profile.has_waited, "W{number} stopped: {:?}", profile.crash);
        let total: u64 = profile.frames.iter().map(|frame| frame.cycles).sum();
        figures.insert(format!("W{number}"), total.div_ceil(profile.frames.len() as u64));
        figures.insert(format!("W{number}.worst"), profile.worst.cycles);
    }
    Ok(figures)
}
