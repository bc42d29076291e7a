//! Numbers, vectors, collisions the broad phases, and how many bodies the `balls` game holds.

use anyhow::{Context, Result};
use console_tests::{Art, Rom};
use mega_build::Program;
use mega_emulator::GenesisPlusGx;
use mega_emulator::button::{A, B, C, START};

use crate::Topic;
use crate::measure::{Figures, build, run};
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "math", rows: ROWS, measure };

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("F1", "Fix16 product", Some(70), Some(72)),
    ("F2", "Fix16 quotient", Some(172), Some(200)),
    ("F3", "Fix32 product", Some(361), Some(361)),
    ("F3.mixed", "one operand up to 16,384", None, None),
    ("F3.large", "both up to 16,384", None, None),
    ("F4", "Fix32 quotient", Some(679), Some(679)),
    ("F4.large", "both up to 16,384", None, None),
    ("F5", "Fix16 sine", Some(139), Some(50)),
    ("F5.fix32", "Fix32 sine", Some(147), None),
    ("F6", "Fix16 square root", Some(26), Some(200)),
    ("F6.fix32", "Fix32 square root, up to 16,384", None, None),
    ("F7", "atan2", Some(921), Some(400)),
    ("F8", "approximate length", Some(286), Some(170)),
    ("16+", "Fix16 sum", None, None),
    ("16.floor", "Fix16 to pixels", None, None),
    ("16*0.5", "Fix16 * the constant 0.5", None, None),
    ("16*1.5", "Fix16 * the constant 1.5", None, None),
    ("16*10", "Fix16 * the constant 10", None, None),
    ("16*0.9", "Fix16 * the constant 0.9", None, None),
    ("16/4", "Fix16 / the constant 4", None, None),
    ("16/3", "Fix16 / the constant 3", None, None),
    ("16/1.5", "Fix16 / the constant 1.5", None, None),
    ("32+", "Fix32 sum", None, None),
    ("32.floor", "Fix32 to pixels", None, None),
    ("32*0.5", "Fix32 * the constant 0.5", None, None),
    ("32*1.5", "Fix32 * the constant 1.5", None, None),
    ("32*10", "Fix32 * the constant 10", None, None),
    ("32*0.9", "Fix32 * the constant 0.9", None, None),
    ("32/4", "Fix32 / the constant 4", None, None),
    ("32/3", "Fix32 / the constant 3", None, None),
    ("32/1.5", "Fix32 / the constant 1.5", None, None),
    ("ff16*", "FastFix16 product", None, None),
    ("ff16/", "FastFix16 quotient", None, None),
    ("ff16.floor", "FastFix16 to pixels", None, None),
    ("ff32*", "FastFix32 product", None, None),
    ("ff32/", "FastFix32 quotient", None, None),
    ("ff32.floor", "FastFix32 to pixels", None, None),
    ("P.dot", "Point dot", None, None),
    ("P.length", "Point length", None, None),
    ("P.approx", "Point approx_length", None, None),
    ("P.resize", "Point with_length", None, None),
    ("P.rotate", "Point rotated", None, None),
    ("P.reflect", "Point reflected", None, None),
    ("P.lerp", "Point lerp", None, None),
    ("V.dot", "Vec2<Fix32> dot", None, None),
    ("V.length", "Vec2<Fix32> length", None, None),
    ("V.approx", "Vec2<Fix32> approx_length", None, None),
    ("V.resize", "Vec2<Fix32> with_length", None, None),
    ("V.rotate", "Vec2<Fix32> rotated", None, None),
    ("V.reflect", "Vec2<Fix32> reflected", None, None),
    ("V.lerp", "Vec2<Fix32> lerp", None, None),
    ("R.below", "Rng below", None, None),
    ("hit.pt.box", "point hits box", None, None),
    ("way.pt.box", "their contact", None, None),
    ("hit.pt.cir", "point hits circle", None, None),
    ("way.pt.cir", "their contact", None, None),
    ("hit.pt.pol", "point hits hexagon", None, None),
    ("way.pt.pol", "their contact", None, None),
    ("hit.box.box", "box hits box", None, None),
    ("way.box.box", "their contact", None, None),
    ("hit.box.cir", "box hits circle", None, None),
    ("way.box.cir", "their contact", None, None),
    ("hit.box.pol", "box hits hexagon", None, None),
    ("way.box.pol", "their contact", None, None),
    ("hit.cir.cir", "circle hits circle", None, None),
    ("way.cir.cir", "their contact", None, None),
    ("hit.cir.pol", "circle hits hexagon", None, None),
    ("way.cir.pol", "their contact", None, None),
    ("hit.pol.pol", "hexagon hits hexagon", None, None),
    ("way.pol.pol", "their contact", None, None),
    ("hit.far", "hexagons far apart", None, None),
    ("bounce", "a bounce by reflection", None, None),
    ("confine", "bounds, when no wall is crossed", None, None),
    ("sweep.16", "sweep, 16 boxes", None, None),
    ("sweep.64", "sweep, 64 boxes", None, None),
    ("sweep.160", "sweep, 160 boxes", None, None),
    ("tree.16", "quadtree, 16 boxes", None, None),
    ("tree.64", "quadtree, 64 boxes", None, None),
    ("tree.160", "quadtree, 160 boxes", None, None),
    ("all.16", "all pairs, 16 boxes", None, None),
    ("all.64", "all pairs, 64 boxes", None, None),
    ("all.160", "all pairs, 160 boxes", None, None),
    ("balls", "bodies at 60 Hz; 80 wanted", None, None),
];

/// How many times the ROM does each operation.
const TURNS: u64 = 256;

fn measure() -> Result<Figures> {
    let mut figures = run(build("tests/console/roms", Program::Bin("math".into()), &[])?.rom, 2000)?;
    for &(id, ..) in ROWS {
        if let (Some(all), Some(&bare)) = (figures.get(&format!("{id}.all")), figures.get(&format!("{id}.loop"))) {
            figures.insert(id.into(), (all.saturating_sub(bare) + TURNS / 2) / TURNS);
        }
    }
    figures.insert("balls".into(), most_bodies()?);
    Ok(figures)
}

/// Fills the game's table, and takes bodies off until it plays a minute, through all four modes, with no late frame.
fn most_bodies() -> Result<u64> {
    let console = &mut Rom(build("rom/games/balls", Program::Only, &[])?.rom).boot();
    let press = |console: &mut GenesisPlusGx, button, frames| {
        console.hold(0, button);
        console.run(frames);
        console.hold(0, 0);
    };
    // Bodies never rest, so the sprite table stays the same only when a frame is late.
    let keeps_up = |console: &mut GenesisPlusGx, button| {
        let mut before = console.vram();
        (0..900).all(|frame| {
            press(console, if frame == 0 { button } else { 0 }, 1);
            std::mem::replace(&mut before, console.vram()) != before
        })
    };
    press(console, A, 900);
    for _ in 0..80 {
        if [START, C, START, C].into_iter().all(|button| keeps_up(console, button)) {
            break;
        }
        press(console, B, 4);
        console.run(4);
    }
    let picture = console.picture();
    let is_shown = |count: &u64| {
        let digits = Art::text(&format!("{count:02}"));
        let cells = picture.crop(72, 8, 16, 8);
        cells.pixels().all(|(x, y, shown)| digits.get(x as i32, y as i32).is_some() == (shown == [7; 3]))
    };
    (0..=80).find(is_shown).context("the game shows no count of its bodies")
}
