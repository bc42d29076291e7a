//! Proportional text, boxes, menus, the glyph cache and scripts.

use anyhow::Result;
use mega_build::Program;

use crate::Topic;
use crate::measure::{Figures, build, run};
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "ui", rows: ROWS, measure };

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("U.glyph.8", "a glyph 8 pixels high, with its upload", None, Some(900)),
    ("U.glyph.11", "one 11 pixels high", None, Some(900)),
    ("U.glyph.16", "one 16 pixels high", None, Some(900)),
    ("U.glyph.accents", "11 pixels, in French", None, Some(900)),
    ("U.glyph.tinted", "8 pixels, with a shadow, in another colour", None, Some(900)),
    ("U.glyph.label", "11 pixels, in a text of ten", None, Some(900)),
    ("U.panel.open", "open a panel of 36x8 cells", None, None),
    ("U.panel.close", "close it", None, None),
    ("U.menu.draw", "draw a menu of three words", None, None),
    ("U.menu.idle", "update it", None, None),
    ("U.menu.move", "move its cursor", None, None),
    ("U.dialogue.closed", "update a closed dialogue", None, None),
    ("U.dialogue.type", "type a glyph", None, None),
    ("U.dialogue.type.worst", "the same, starting a line", None, None),
    ("U.cache.hit", "print 7 cached glyphs of 8x16", None, None),
    ("U.cache.load", "load and print them", None, None),
    ("U.cache.free", "the same with a full cache", None, None),
    ("U.script.none", "step a script that has ended", None, None),
    ("U.script.wait", "step one that waits", None, None),
    ("U.script.ease", "step one that eases a value", None, None),
    ("U.script.join", "step one that eases two at once", None, None),
];

fn measure() -> Result<Figures> {
    let mut figures = run(build("tests/console/roms", Program::Bin("ui_costs".into()), &[])?.rom, 300)?;
    // A text is timed with its whole frame, so an empty frame is taken off.
    for (id, ..) in ROWS.iter().filter(|row| row.0.starts_with("U.glyph.")) {
        let cycles = (figures[*id] - figures["U.idle"]).div_ceil(figures[&format!("{id}.glyphs")]);
        figures.insert((*id).into(), cycles);
    }
    Ok(figures)
}
