//! Runs SGDK's workloads on our library in BlastEm, prints the two side by side, and writes `target/bench.tsv`.
//! Arguments name the topics to run; with none, all run. `docs/reference/performance.md` gives the method.

mod calls;
mod engine;
mod everyday;
mod games;
mod graphics;
mod heap;
mod math;
mod measure;
mod profiles;
mod raster;
mod saves;
mod sound;
mod split;
mod table;
mod ui;

use anyhow::{Context, Result};
use measure::Figures;
use table::Row;

/// A group of rows, and how they are measured.
struct Topic {
    name: &'static str,
    rows: &'static [Row],
    /// Gives a figure for the id of every row.
    measure: fn() -> Result<Figures>,
}

#[rustfmt::skip]
const TOPICS: &[Topic] = &[
    everyday::TOPIC,
    graphics::TOPIC,
    calls::TOPIC,
    ui::TOPIC,
    raster::TOPIC,
    split::TOPIC,
    engine::TOPIC,
    games::TOPIC,
    profiles::TOPIC,
    heap::TOPIC,
    math::TOPIC,
    saves::TOPIC,
    sound::TOPIC,
];

fn main() -> Result<()> {
    let mut topics = std::env::args().skip(1).map(|name| find(&name)).collect::<Result<Vec<_>>>()?;
    if topics.is_empty() {
        topics.extend(TOPICS);
    }
    table::print_heading();
    for topic in topics {
        let figures = (topic.measure)().with_context(|| format!("cannot measure {}", topic.name))?;
        table::record(topic.rows, &figures)?;
    }
    Ok(())
}

fn find(name: &str) -> Result<&'static Topic> {
    TOPICS.iter().find(|topic| topic.name == name).with_context(|| {
        let names: Vec<&str> = TOPICS.iter().map(|topic| topic.name).collect();
        format!("there is no topic `{name}`; choose from {}", names.join(", "))
    })
}
