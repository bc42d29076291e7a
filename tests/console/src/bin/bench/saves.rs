//! Storing and loading a save.

use anyhow::Result;
use mega_build::Program;

use crate::Topic;
use crate::measure::{Figures, build, run};
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "saves", rows: ROWS, measure };

const ROWS: &[Row] = &[
    ("V1", "store an array of 100 bytes over a save", None, None),
    ("V2", "load it", None, None),
    ("V3", "store it on a blank cartridge", None, None),
    ("V4", "store it over a save that has not been loaded", None, None),
    ("V5", "store 100 bytes in 30 fields over a save", None, None),
    ("V6", "load them", None, None),
    ("V7", "store them in an empty slot", None, None),
    ("V8", "store them over a save that has not been loaded", None, None),
    ("V9", "store an array of 1,000 bytes over a save", None, None),
    ("V10", "load it", None, None),
    ("V11", "store it in an empty slot", None, None),
];

fn measure() -> Result<Figures> {
    run(build("tests/console/roms", Program::Bin("saves".into()), &[])?.rom, 60)
}
