//! Music and effects: from VGM, XGM and WAV files to what the Z80 driver reads.
//!
//! A file is read into a `Log` of what each channel does (`vgm`), with its DAC output as samples (`dac`). `tempo` finds
//! its ticks, `channel` and `tracks` write each channel's commands, `crowding` finds the ticks that have no time for
//! calls, `grammar` finds what repeats, `cache` finds the busiest samples, and `layout` makes the bytes. `share` joins
//! the sounds that have a sample in common.

mod cache;
mod channel;
mod crowding;
mod dac;
mod grammar;
mod hard_reset;
mod layout;
mod log;
mod loudness;
pub mod preview;
mod resample;
pub mod share;
mod tempo;
mod tracks;
mod vgm;
mod wav;

use mega_formats::sound::{BLOCK, EFFECT_PERIODS, MASTER_CLOCKS, MOST_BLOCKS, SAMPLE_CYCLES, TICK_FRACTION, op};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::limits;
use crate::manifest::Bounded;
use dac::{Hit, PackedSample, Sample};
use log::{Log, VGM_RATE};
use loudness::Gains;
use tempo::Tempo;
pub use vgm::is_one as is_vgm;

/// The driver's samples a second on a 60 Hz console.
const PCM_RATE: f64 = MASTER_CLOCKS[0] as f64 / SAMPLE_CYCLES as f64;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Role {
    Music,
    Effect,
}

/// What a sound's entry in the manifest says.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Keys {
    role: Role,
    loops: Option<bool>,
    /// A percentage.
    volume: u8,
    half_rate: Option<bool>,
}

impl Keys {
    pub fn new(role: Role, loops: Option<bool>, volume: Option<Bounded<1, 100>>, half_rate: Option<bool>) -> Keys {
        Keys { role, loops, volume: volume.map_or(100, |volume| volume.0 as u8), half_rate }
    }

    fn gain(self) -> f32 {
        f32::from(self.volume) / 100.0
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct PackedSound {
    pub samples: Vec<PackedSample>,
    pub score: layout::Score,
    /// The FM and PSG channels that sound, a bit each.
    pub channels: u16,
    /// Of its own ticks on 60 and 50 Hz consoles, in 65,536ths of a sample.
    pub periods: [u32; 2],
    /// Its length in sixtieths of a second.
    pub ticks: u32,
    pub loops: bool,
    /// Where its loop starts, in sixtieths of a second from the start of the file.
    pub loop_start: u32,
    /// Its loop's length on 60 and 50 Hz consoles, in fractions of a sixtieth.
    pub repeats: [u32; 2],
    pub warnings: Vec<String>,
}

impl PackedSound {
    /// Whether it is an effect that is one sample, and has no tracks.
    pub fn is_sample(&self) -> bool {
        self.score.tracks.is_empty()
    }

    pub fn sample_bytes(&self) -> usize {
        self.samples.iter().map(|sample| sample.bytes.len()).sum()
    }

    /// If it shares no sample.
    pub fn rom_bytes(&self) -> usize {
        self.sample_bytes() + self.score.bytes.len()
    }
}

pub fn is_wav(bytes: &[u8]) -> bool {
    [b"RIFF", b"RF64", b"RIFX"].iter().any(|magic| bytes.starts_with(*magic)) && bytes.get(8..12) == Some(b"WAVE")
}

pub fn pack(file: &[u8], keys: Keys) -> Result<PackedSound> {
    let packed = if is_vgm(file) {
        pack_vgm(file, keys)?
    } else if is_wav(file) {
        pack_wav(file, keys)?
    } else {
        return Err(unknown_format(file));
    };
    limits::check("bytes once packed", packed.rom_bytes(), limits::SOUND_BYTES)?;
    let longest = packed.samples.iter().map(PackedSample::blocks).max().unwrap_or(0);
    limits::check("values in one sample", longest * BLOCK, MOST_BLOCKS * BLOCK)?;
    Ok(packed)
}

fn unknown_format(file: &[u8]) -> Error {
    let known: [(&[u8], &str); 8] = [
        (b"OggS", "an Ogg file"),
        (b"fLaC", "a FLAC file"),
        (b"ID3", "an MP3 file"),
        (b"FORM", "an AIFF file"),
        (b"MThd", "a MIDI file"),
        (b"XGM2", "an XGM2 file"),
        (b"-Furnace", "a Furnace module"),
        (b"\x78", "compressed like a Furnace or DefleMask module"),
    ];
    let cause = match known.iter().find(|(magic, _)| file.starts_with(magic)) {
        Some((_, kind)) => format!("it is {kind}, not a VGM, VGZ, XGM or WAV file"),
        None if file.is_empty() => "it is empty".into(),
        None => "it is not a VGM, VGZ, XGM or WAV file".into(),
    };
    Error::new(cause).fix("export it as VGM from a tracker, or as WAV from a sound editor")
}

fn pack_vgm(file: &[u8], keys: Keys) -> Result<PackedSound> {
    let (mut log, gains) = vgm::read(file, keys)?;
    let tempo = match keys.role {
        Role::Music => Tempo::of(&log),
        Role::Effect => {
            log.keep_for_effect()?;
            Tempo::FRAMES
        }
    };
    if keys.half_rate == Some(true) && log.samples.is_empty() {
        log.warn("it has no samples, so `half_rate` changes nothing");
    }
    let gains = gains.within_headroom(&log).times(keys.gain());
    let pack = |sample: &Sample| sample.pack(gains.fm, keys.half_rate.unwrap_or(sample.suits_half_rate()));
    let samples = log.samples.iter().map(pack).collect();
    Ok(assemble(log, samples, tempo, keys.role, gains))
}

fn pack_wav(file: &[u8], keys: Keys) -> Result<PackedSound> {
    let (sample, warnings) = wav::read(file)?;
    let (seconds, gain) = (sample.seconds(), keys.gain());
    let (loops, is_half_rate) = (keys.loops == Some(true), keys.half_rate == Some(true));
    if keys.role == Role::Effect {
        let sample = if loops { sample.pack_loop(gain, is_half_rate) } else { sample.pack_plainly(gain, is_half_rate) };
        // It takes longest on a 50 Hz console.
        let ticks = ((sample.blocks() * BLOCK) as u32 * 256).div_ceil(EFFECT_PERIODS[1]);
        return Ok(PackedSound { samples: vec![sample], ticks, loops, warnings, ..PackedSound::default() });
    }
    let length = (seconds * VGM_RATE).ceil() as u32;
    let mut log = Log { length, warnings, ..Log::default() };
    log.hits.push(Hit { start: 0, sample: 0, seconds: None });
    log.push(0, mega_formats::sound::channel::FM_6, log::Change::Register(0x2B, 0x80));
    log.loop_point = loops.then_some(log::LoopPoint::default());
    // Ticks of whole blocks in both regions keep the loop in step with the sample.
    let mut packed = assemble(
        log,
        vec![sample.pack(gain, is_half_rate)],
        Tempo(4.0 * BLOCK as f64 / PCM_RATE * VGM_RATE),
        Role::Music,
        Gains::UNITY.times(gain),
    );
    packed.periods = [(4 * BLOCK as u32) << 16; 2];
    packed.ticks += packed.ticks / 100;
    packed.repeats[1] =
        (f64::from(packed.repeats[0]) * f64::from(MASTER_CLOCKS[0]) / f64::from(MASTER_CLOCKS[1])) as u32;
    Ok(packed)
}

fn assemble(log: Log, samples: Vec<PackedSample>, tempo: Tempo, role: Role, gains: Gains) -> PackedSound {
    let timed = tracks::schedule(&log, &samples, tempo, role, gains);
    let seconds_a_tick = tempo.0 / VGM_RATE;
    let sixtieths = |ticks: u32| f64::from(ticks) * seconds_a_tick * 60.0;
    let call_depth = if role == Role::Music { op::CALL_DEPTH } else { op::EFFECT_CALL_DEPTH };
    let (loop_start, loop_ticks) =
        log.loop_point.map_or((0, 0), |point| (tempo.tick_at(point.time), tempo.ticks_in(log.length - point.time)));
    PackedSound {
        score: layout::lay_out(&timed.tracks, cache::plan(&log.hits, &samples), call_depth),
        samples,
        channels: log.sounding(),
        periods: MASTER_CLOCKS
            .map(|clock| (seconds_a_tick * f64::from(clock) / f64::from(SAMPLE_CYCLES) * 65_536.0).round() as u32),
        ticks: sixtieths(timed.ticks).round() as u32,
        loops: log.loop_point.is_some(),
        loop_start: sixtieths(loop_start).round() as u32,
        repeats: [(sixtieths(loop_ticks) * f64::from(1 << TICK_FRACTION)).round() as u32; 2],
        warnings: log.warnings,
    }
}
