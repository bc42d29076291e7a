//! The heap, on several patterns of use.

use anyhow::Result;
use mega_build::Program;

use crate::Topic;
use crate::measure::{Figures, build, run};
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "heap", rows: ROWS, measure };

const ROWS: &[Row] = &[
    ("A1", "make and drop a Box", None, None),
    ("A2", "grow two Vecs by turns to 2 KiB, in 32 steps", None, None),
    ("A3", "replace one of 64 blocks of 1 to 256 bytes, at random", None, None),
    ("A4", "allocate and free 100 bytes past 100 small gaps", None, None),
    ("A5", "bytes in use of 16,384 when random use first fails", None, None),
];

fn measure() -> Result<Figures> {
    run(build("tests/console/roms", Program::Bin("heap_costs".into()), &[])?.rom, 900)
}
