//! The split screen, measured as raster effects are. Every row includes the split itself.

use crate::Topic;
use crate::raster::measure_rows;
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "split", rows: ROWS, measure: || measure_rows("split_costs", ROWS) };

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("SP0", "nothing", None, None),
    ("SP1", "a split screen", None, None),
    ("SP2", "40 sprites in each half", None, None),
    ("SP3", "a map of one plane, still", None, None),
    ("SP4", "both halves 4 pixels across", None, None),
    ("SP5", "the same, and 4 down", None, None),
    ("SP6", "the same on two planes", None, None),
    ("SP7", "one plane, one half jumps", None, None),
    ("SP8", "interlaced, 40 sprites in each half", None, None),
    ("SP9", "interlaced, two planes, 4 pixels each way", None, None),
];
