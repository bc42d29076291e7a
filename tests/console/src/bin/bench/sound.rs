//! What music costs in ROM and in the 68000's time.

use anyhow::{Context, Result};
use mega_build::Program;

use crate::Topic;
use crate::measure::{Figures, MOST_FRAMES, build, need_peer_data, run};
use crate::table::Row;

pub const TOPIC: Topic = Topic { name: "sound", rows: ROWS, measure };

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("X1", "bytes that a song's player adds", Some(10_584), Some(8_192)),
    ("X2", "rise in an idle frame", Some(1_342), Some(670)),
    ("X2.dma", "rise in a frame with a transfer", None, None),
    ("X3", "taken by the Z80, sonic1", Some(351), Some(351)),
    ("X3.worst", "its worst frame", Some(1_367), None),
    ("X3.parts", "the same with all of the driver loaded", Some(351), None),
    ("X3b", "taken by the Z80, sor2", Some(338), None),
    ("X3b.worst", "its worst frame", Some(2_520), None),
    ("X4", "bytes of sonic1.vgm", Some(7_512), Some(7_512)),
    ("X5.first", "the first call, which loads the driver", None, None),
    ("X5.play", "play_music, over another song", None, None),
    ("X5.stop", "stop_music", None, None),
    ("X5.pause", "pause_music", None, None),
    ("X5.resume", "resume_music", None, None),
    ("X5.volume", "set_music_volume", None, None),
    ("X5.fade", "fade_music", None, None),
    ("X5.fade_out", "fade_out_music", None, None),
    ("X5.music", "music", None, None),
    ("X5.is_music", "is_music_playing", None, None),
    ("X6.sample", "play, a sample", None, None),
    ("X6.replace", "play, a fourth sample", None, None),
    ("X6.vgm", "play, a VGM effect", None, None),
    ("X6.again", "play, that effect over itself", None, None),
    ("X6.stop", "stop", None, None),
    ("X6.stop_all", "stop_effects, of three", None, None),
    ("X6.asks", "is_playing, among three", None, None),
    ("X7.loop", "play, a loop on two channels, over itself", None, None),
    ("X7.play_at", "play_at, likewise", None, None),
    ("X7.pitch", "set_pitch", None, None),
    ("X7.volume", "set_volume", None, None),
    ("X7.pan", "set_pan", None, None),
    ("X7.sample", "set_volume, of a sample", None, None),
    ("X8.tempo", "set_music_tempo", None, None),
    ("X8.jingle", "play_jingle", None, None),
    ("X8.chip", "set_fm_volume", None, None),
    ("X8.position", "music_position", None, None),
    ("X9.full", "bytes of a sample", None, None),
    ("X9.half", "the same as a loop at half rate", None, None),
    ("X10.reserve", "reserve_fm, and giving it back", None, None),
    ("X10.fm", "set_frequency, of a reserved channel", None, None),
    ("X10.psg", "set_period, likewise", None, None),
    ("X10.own", "four bytes for a game's own driver", None, None),
];

/// A row, and the figures whose difference it is.
const RISES: [[&str; 3]; 7] = [
    ["X2", "playing", "silent"],
    ["X2.dma", "playing.dma", "silent.dma"],
    ["X3", "sonic.loop", "silent.loop"],
    ["X3.worst", "sonic.loop.worst", "silent.loop"],
    ["X3.parts", "parts.loop", "stopped.loop"],
    ["X3b", "rage.loop", "silent.loop"],
    ["X3b.worst", "rage.loop.worst", "silent.loop"],
];

fn measure() -> Result<Figures> {
    need_peer_data()?;
    let program = |name: &str| build("tests/console/roms", Program::Bin(name.into()), &["--features", "peer-data"]);
    let mut figures = run(program("sound")?.rom, MOST_FRAMES)?;
    figures.extend(run(program("sound_controls")?.rom, MOST_FRAMES)?);
    let measured = figures.clone();
    let figure = |id: &str| measured.get(id).with_context(|| format!("{id} was not measured"));
    for [id, with, without] in RISES {
        figures.insert(id.into(), figure(with)?.saturating_sub(*figure(without)?));
    }
    let hello = build("rom/games/examples", Program::Example("hello".into()), &[])?.linked.image().len();
    figures.insert("X1".into(), (program("hello_song")?.linked.image().len() - hello) as u64 - figure("X4")?);
    figures.extend(run(program("sound_calls")?.rom, MOST_FRAMES)?);
    Ok(figures)
}
