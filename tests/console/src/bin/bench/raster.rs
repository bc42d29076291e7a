//! Scrolling, colours and raster effects. Most of their cost is in interrupts, so each figure is a whole frame in the
//! profiler's model, less one in which the game does nothing.

use anyhow::{Result, ensure};
use console_tests::program;
use mega_machine::profile::profile;
use mega_machine::{Machine, PowerOn};

use crate::Topic;
use crate::measure::Figures;
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "raster", rows: ROWS, measure };

/// The ROM spends so many frames on each row, in their order. The first are left out, as they set it up.
const FRAMES: u32 = 100;
const SKIPPED: u32 = 30;
const COUNTED: u32 = 64;

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("R0", "nothing", None, None),
    ("R1", "set_line_scroll_table, 224 lines", None, Some(2_500)),
    ("R2", "line_scroll_mut, 224 lines, unfilled", None, Some(2_500)),
    ("R3", "set_line_scroll from an array", None, None),
    ("R4", "set_row_scroll from an array", None, None),
    ("R5", "set_column_scroll from an array", None, None),
    ("R6", "set_scroll_bands, six", None, None),
    ("R7", "scroll_to, 4 pixels", None, None),
    ("R8", "scroll_lines, a ripple", None, Some(22_000)),
    ("R9", "scroll_rows", None, Some(10_000)),
    ("R10", "scroll_bands, six", None, None),
    ("R11", "scroll_columns", None, None),
    ("R12", "set_line_scroll_y, 224 lines, kept", None, Some(40_320)),
    ("R13", "the same, new in each frame", None, None),
    ("R14", "set_line_colors, 224 lines, kept", None, None),
    ("R15", "both tables, kept", None, Some(56_000)),
    ("R16", "both, new in each frame", None, None),
    ("R17", "four changes, kept", None, None),
    ("R18", "four changes, new in each frame", None, None),
    ("R19", "water line of 48 colours, still", None, None),
    ("R20", "the same, moving", None, None),
    ("R21", "window on two edges", None, None),
    ("R22", "handler on every line", None, None),
    ("R23", "handler on one line", None, None),
    ("R24", "set_color", None, None),
    ("R25", "set_colors, 64", None, None),
    ("R26", "cycle_colors, 8", None, None),
    ("R27", "fade of 64 colours", None, None),
    ("R28", "fade of 16 colours", None, None),
    ("R29", "set_scroll", None, None),
    ("R30", "100 colours and a handler on one line", None, None),
    ("R31", "scroll_to, 8 pixels across", None, None),
    ("R32", "the same, and 8 down", None, None),
    ("R33", "a streamed map, 8 pixels across", None, None),
    ("R34", "the same, and 8 down", None, None),
    ("R35", "a map that repeats, 8 pixels across", None, None),
    ("R36", "the same, and 8 down", None, None),
    ("R37", "a streamed map in three bands", None, None),
    ("R38", "200 changed cells, 8 pixels across", None, None),
    ("R39", "the same, and 8 down", None, None),
];

fn measure() -> Result<Figures> {
    measure_rows("raster_costs", ROWS)
}

/// The first row is the frame that is taken from the others.
pub fn measure_rows(name: &str, rows: &[Row]) -> Result<Figures> {
    let machine = &mut Machine::new(&program(name).0, PowerOn::default());
    let profile = profile(machine, 0, rows.len() as u32 * FRAMES);
    ensure!(profile.crash.is_none(), "it stopped: {:?}", profile.crash);
    let mean = |row: u32| {
        let counted = row * FRAMES + SKIPPED..row * FRAMES + SKIPPED + COUNTED;
        let frames = profile.frames.iter().filter(|frame| counted.contains(&frame.number));
        frames.map(|frame| frame.cycles).sum::<u64>().div_ceil(COUNTED.into())
    };
    let net = |row| if row == 0 { mean(0) } else { mean(row).saturating_sub(mean(0)) };
    Ok((0..).zip(rows).map(|(row, (id, ..))| (id.to_string(), net(row))).collect())
}
