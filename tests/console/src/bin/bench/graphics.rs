//! Sprites, maps, DMA, text, the unpackers, and the size of the smallest program.

use anyhow::{Context, Result};
use mega_build::Program;

use crate::Topic;
use crate::measure::{Figures, MOST_FRAMES, build, need_peer_data, run};
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "graphics", rows: ROWS, measure };

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("S1", "80 sprites", Some(43_484), Some(17_400)),
    ("S2", "80 sprites, culled", Some(62_819), Some(21_000)),
    ("S3", "80 sprites, half off screen", Some(53_277), Some(18_000)),
    ("S4", "80 sprites, sorted by depth", Some(65_178), Some(32_000)),
    ("S4.worst", "its worst frame", Some(74_487), None),
    ("S5", "80 sprites, raw table", Some(9_367), Some(8_000)),
    ("S6", "40 streamed animations", Some(53_220), Some(32_000)),
    ("M1", "scroll across", Some(3_716), Some(2_800)),
    ("M1.worst", "its worst frame", Some(9_662), None),
    ("M2", "8 pixels a frame", Some(5_695), None),
    ("M3", "16 pixels a frame", Some(9_655), None),
    ("M4", "scroll diagonally", Some(6_566), Some(4_900)),
    ("M4.worst", "its worst frame", Some(20_850), Some(10_400)),
    ("M5", "16 pixels a frame each way", Some(20_382), None),
    ("M6", "bytes of the map", Some(20_572), Some(20_572)),
    ("D1", "queue one transfer", Some(1_021), Some(340)),
    ("D2", "flush 16 transfers", Some(3_324), Some(3_100)),
    ("T1", "draw 20 characters", Some(3_581), Some(1_400)),
    ("T2", "format a line", Some(15_341), Some(7_500)),
    ("T2.write", "the same with write!", Some(15_341), None),
    ("I1", "idle frame", Some(4_603), Some(2_300)),
    ("U1", "unpack, fast codec", Some(171_491), Some(171_491)),
    ("U1.bytes", "its packed bytes", Some(7_030), Some(7_030)),
    ("U2", "unpack, small codec", Some(1_966_285), Some(1_000_000)),
    ("U2.bytes", "its packed bytes", Some(5_464), Some(5_464)),
    ("H1", "hello world, bytes of ROM", Some(30_956), Some(10_240)),
    ("H2", "hello world, bytes of RAM", Some(13_458), Some(6_144)),
];

fn measure() -> Result<Figures> {
    need_peer_data()?;
    let workloads = build("tests/console/roms", Program::Bin("workloads".into()), &["--features", "peer-data"])?;
    let mut figures = run(workloads.rom, MOST_FRAMES)?;
    figures.insert("D1".into(), figures.get("D1.all").context("D1 was not measured")?.div_ceil(16));

    let hello = build("rom/games/examples", Program::Example("hello".into()), &[])?.linked;
    let ram = hello.size_report().regions.into_iter().find(|region| region.name == "RAM").context("no RAM")?;
    figures.insert("H1".into(), hello.image().len() as u64);
    figures.insert("H2".into(), ram.used);
    Ok(figures)
}
