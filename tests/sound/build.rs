//! Composes the tests' songs and effects and packs them, with the songs that `MEGA_SONGS` lists as a `PATH` does.

mod compose;

use std::path::{Path, PathBuf};
use std::{env, fs};

use compose::{Vgm, beat, drum, drum_values, hard_resets, improvise, metronome, thud, tone_wav, wav};

const EVERY_CHANNEL: [u8; 10] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

/// Over 32 KiB once packed, with a phrase that the first channel and the last share, so that calls cross banks.
fn dense() -> Vec<u8> {
    let mut vgm = Vgm::new();
    vgm.fm(0, 0x22, 0x0B);
    improvise(&mut vgm, 1, &[0], 100, 60, 735);
    improvise(&mut vgm, 1, &[5], 100, 60, 735);
    vgm.loop_here();
    improvise(&mut vgm, 2, &EVERY_CHANNEL, 75, 1700, 735);
    vgm.end()
}

/// Over a sample, every channel has a note in each tick, and in every eighth all of FM have another whole instrument.
/// It repeats enough for phrases to nest.
fn crowded() -> Vec<u8> {
    let mut vgm = Vgm::new();
    vgm.tone_block(1000.0, 22_050, 22_050).loop_here().stream(0, 22_050);
    for tick in 0..128u8 {
        for channel in 0..6 {
            let (mut random, changes) = (fastrand::Rng::with_seed((tick / 8 % 4 * 6 + channel).into()), tick % 8 == 0);
            vgm.key(channel, 0);
            for register in (0x30..0x90).step_by(4).chain([0xB0, 0xB4]).filter(|_| changes) {
                vgm.fm(channel, register, random.u8(..));
            }
            vgm.fm_pitch(channel, 0x2200 + u16::from(tick % 4)).key(channel, 15);
        }
        (0..4).for_each(|psg| _ = vgm.period(psg, u16::from(tick % 4)).attenuation(psg, tick % 2));
        vgm.wait(735);
    }
    vgm.end()
}

/// Ticks at 73 Hz, a loop after an intro, and a low sample that is sent a value at a time.
fn odd_tempo() -> Vec<u8> {
    let mut vgm = Vgm::new();
    vgm.tone_block(300.0, 7350, 3020);
    improvise(&mut vgm, 3, &EVERY_CHANNEL, 30, 40, 604);
    vgm.loop_here().direct(0, 3020, 6);
    (0..2).for_each(|_| improvise(&mut vgm, 4, &EVERY_CHANNEL, 30, 50, 604));
    vgm.end()
}

fn unsigned(values: &[i8]) -> Vec<u8> {
    values.iter().map(|&value| value as u8 ^ 0x80).collect()
}

/// A sample that the effects have too, and then the first 100 blocks of the drum.
fn cut_drum() -> Vec<u8> {
    let mut vgm = Vgm::new();
    vgm.block(&unsigned(&thud())).block(&unsigned(&drum_values()[..6400]));
    vgm.stream(0, 13_317).wait(22_050).stream(1, 13_317).wait(44_100).end()
}

/// A sample that starts as the drum does, and then differs.
fn own_drum() -> Vec<u8> {
    Vgm::new().block(&unsigned(&[&drum_values()[..640], &thud()].concat())).stream(0, 13_317).wait(22_050).end()
}

fn effect(seed: u64, channels: &[u8]) -> Vec<u8> {
    let mut vgm = Vgm::new();
    improvise(&mut vgm, seed, channels, 100, 40, 735);
    vgm.end()
}

/// Holds 440 Hz on FM 4 and 1,119 Hz on PSG 2, for a sixth of a second.
fn engine() -> Vec<u8> {
    Vgm::new().sine(3).key(3, 15).period(1, 100).attenuation(1, 0).wait(7350).end()
}

/// After a first note, a loop of two on FM 4 and PSG 2, each of which slides. The channel that comes first is silent.
fn siren() -> Vec<u8> {
    let mut vgm = Vgm::new();
    vgm.sine(0).sine(3).key(3, 15).period(1, 300).attenuation(1, 2).wait(7350).loop_here();
    for (pitch, period, level) in [(3 << 11 | 700, 200, 8), (5 << 11 | 1900, 900, 20)] {
        vgm.key(3, 0).fm(3, 0x4C, level).fm_pitch(3, pitch).key(3, 15).period(1, period).wait(2205);
        vgm.fm_pitch(3, pitch + 12).period(1, period + 4).wait(2205);
    }
    vgm.end()
}

/// Half a second on every channel and a sample, which would loop.
fn jingle() -> Vec<u8> {
    let mut vgm = Vgm::new();
    vgm.loop_here().fm(0, 0x22, 0x0D).block(&unsigned(&thud())).stream(0, 13_317);
    improvise(&mut vgm, 11, &EVERY_CHANNEL, 60, 15, 735);
    vgm.stream(0, 13_317);
    improvise(&mut vgm, 12, &EVERY_CHANNEL, 60, 15, 735);
    vgm.end()
}

fn main() {
    println!("cargo::rerun-if-changed=compose.rs\ncargo::rerun-if-env-changed=MEGA_SONGS");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo runs this"));
    // The packer watches these files, so one that is rewritten would make every build run this again.
    let write = |name: &str, bytes: &[u8]| {
        let path = out.join(name);
        if !fs::read(&path).is_ok_and(|old| old == bytes) {
            fs::write(&path, bytes).expect("the folder is writable");
            fs::File::open(&path).and_then(|file| file.set_modified(std::time::UNIX_EPOCH)).expect("it is ours");
        }
        path
    };
    let game = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/sound");
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let songs = [
        ("metronome", write("metronome.vgm", &metronome().end()), ""),
        ("quiet", write("metronome.vgm", &metronome().end()), "volume = 50\nloop = true"),
        ("dense", write("dense.vgm", &dense()), ""),
        ("crowded", write("crowded.vgm", &crowded()), ""),
        ("odd_tempo", write("odd_tempo.vgm", &odd_tempo()), ""),
        ("drum", write("drum.vgm", &drum()), ""),
        ("one_reset", write("one_reset.vgm", &hard_resets(&[4], 882, true)), ""),
        ("six_resets", write("six_resets.vgm", &hard_resets(&EVERY_CHANNEL[..6], 882, true)), ""),
        ("first", cases.join("s1.vgm"), ""),
        ("second", cases.join("s2.vgm"), ""),
        ("cut_drum", write("cut_drum.vgm", &cut_drum()), ""),
        ("own_drum", write("own_drum.vgm", &own_drum()), ""),
        ("beat", write("beat.vgm", &beat()), ""),
        ("full_beat", out.join("beat.vgm"), "half_rate = false"),
        ("jingle", write("jingle.vgm", &jingle()), ""),
        ("half_recording", write("recording.wav", &tone_wav(500.0, 0.5, 1.0)), "loop = true\nhalf_rate = true"),
        ("vale", game.join("vale.vgm"), ""),
        ("recording", write("recording.wav", &tone_wav(500.0, 0.5, 1.0)), "loop = true"),
    ];
    let sounds = [
        ("low", write("low.wav", &tone_wav(700.0, 0.3, 3.0)), "priority = 1"),
        ("middle", write("middle.wav", &tone_wav(1300.0, 0.3, 3.0)), "priority = 2"),
        ("high", write("high.wav", &tone_wav(1700.0, 0.3, 3.0)), "priority = 2"),
        ("loud", write("loud.wav", &tone_wav(300.0, 0.95, 0.5)), ""),
        ("wide", write("wide.vgm", &effect(5, &[2, 5, 6, 9])), "priority = 1"),
        ("narrow", write("narrow.vgm", &effect(6, &[2])), ""),
        ("reset", write("reset.vgm", &hard_resets(&[1], 735, true)), ""),
        ("thud", write("thud.wav", &wav(&thud().map(|value| i16::from(value) << 8), 13_317)), ""),
        ("urgent_thud", out.join("thud.wav"), "priority = 9"),
        ("apart", write("apart.vgm", &effect(7, &[0, 7])), ""),
        ("engine", write("engine.vgm", &engine()), "loop = true"),
        ("siren", write("siren.vgm", &siren()), "loop = true"),
        ("hum", write("hum.wav", &tone_wav(300.0, 0.6, 0.07)), "loop = true"),
        ("half_hum", out.join("hum.wav"), "loop = true\nhalf_rate = true"),
        ("half_low", out.join("low.wav"), "half_rate = true"),
        ("half_middle", out.join("middle.wav"), "half_rate = true"),
        ("half_loud", out.join("loud.wav"), "half_rate = true"),
    ];
    let others = env::var_os("MEGA_SONGS").unwrap_or_default();
    let others = env::split_paths(&others).filter(|path| !path.as_os_str().is_empty()).zip(0..);
    let named = |(name, path, keys): (&str, PathBuf, &'static str)| (name.to_owned(), path, keys);
    let songs = songs.map(named).into_iter().chain(others.map(|(path, index)| (format!("other{index}"), path, "")));

    let (mut manifest, mut lists) = (String::new(), String::new());
    for (table, kind, entries) in
        [("music", "Music", songs.collect()), ("sounds", "Effect", sounds.map(named).to_vec())]
    {
        lists += &format!("/// Under `[{table}]`.\npub static {}: &[Entry<{kind}>] = &[", table.to_uppercase());
        for (name, path, keys) in entries {
            manifest += &format!("[{table}.{name}]\nfile = {path:?}\n{keys}\n");
            lists += &format!("Entry {{ asset: &assets::{table}::{}, file: {path:?} }},", name.to_uppercase());
        }
        lists += "];\n";
    }
    // Only `one_window` plays these, and no two of them fit in a page of the mapper.
    for (entry, value) in [("music.long", 256), ("sounds.long", 512), ("sounds.unused", 768)] {
        manifest += &format!(
            "[{entry}]\nfile = {:?}\n",
            write(&format!("{entry}.wav"), &wav(&vec![value * 20; 300_000], 13_317))
        );
    }
    write("assets.toml", manifest.as_bytes());
    write("lists.rs", lists.as_bytes());
    // SAFETY: no other thread runs.
    unsafe { env::set_var("CARGO_MANIFEST_DIR", &out) };
    mega_assets::build();
}
