//! From the values that a song sends to the DAC to samples, each kept once, and the times at which they start.

use mega_formats::sound::BLOCK;
use serde::{Deserialize, Serialize};

use super::PCM_RATE;
use super::log::VGM_RATE;
use super::resample::{edge_values, resample, resample_loop};
use crate::error::Result;
use crate::limits;

/// A pause this long ends a sample.
const GAP: f64 = 735.0;
/// Values that stray further from an even pace, half a frame, were meant to. Less is a recorded driver's stalls.
const JITTER: f64 = 367.0;
/// A command counts them in a byte, and an even number leaves the next sample aligned.
const MOST_QUIET_BLOCKS: usize = 254;
/// A song's samples up to this rate are stored at half the driver's, unless its entry says otherwise.
const HIGHEST_HALVED_RATE: f64 = 8400.0;
/// How far a loop's pitch may change to make it whole blocks long: about nine cents.
const LOOP_DETUNING: f64 = 0.005;

/// Mono sound from -1 to 1.
pub struct Sample {
    pub values: Vec<f32>,
    pub rate: f64,
}

/// Whole blocks at the driver's rate: signed bytes, and then the quiet ones as `op::SAMPLE` has them.
/// At half rate a block has half the bytes, none is quiet, and padding keeps the next sample aligned.
#[derive(Serialize, Deserialize)]
pub struct PackedSample {
    pub bytes: Vec<u8>,
    pub loud_blocks: usize,
    pub quiet_blocks: usize,
    /// How many of its first values would be the same if the sound went on.
    pub exact_values: usize,
    pub is_half_rate: bool,
}

impl PackedSample {
    /// `values` are at the rate at which they are stored, and the first `exact` of them are exact.
    fn new(values: &[f32], exact: usize, gain: f32, is_half_rate: bool) -> PackedSample {
        // The driver's table of volumes has no entry for -128, and its cache marks an empty place with it.
        let byte = |value: &f32| (value * gain * 128.0).round().clamp(-127.0, 127.0) as i8 as u8;
        let mut bytes: Vec<_> = values.iter().map(byte).collect();
        bytes.resize(bytes.len().next_multiple_of(BLOCK), 0);
        let (loud_blocks, exact_values) =
            (values.len().div_ceil(block_bytes(is_half_rate)), exact << u8::from(is_half_rate));
        PackedSample { bytes, loud_blocks, quiet_blocks: 0, exact_values, is_half_rate }
    }

    pub fn blocks(&self) -> usize {
        self.loud_blocks + self.quiet_blocks
    }

    /// Of one that is not quiet.
    pub fn block_bytes(&self) -> usize {
        block_bytes(self.is_half_rate)
    }

    /// As the driver plays them.
    pub fn values(&self) -> Vec<u8> {
        unpack(&self.bytes, self.loud_blocks, self.quiet_blocks, self.is_half_rate)
    }
}

fn block_bytes(is_half_rate: bool) -> usize {
    BLOCK >> u8::from(is_half_rate)
}

fn stored_rate(is_half_rate: bool) -> f64 {
    if is_half_rate { PCM_RATE / 2.0 } else { PCM_RATE }
}

/// The values of the sample that `bytes` start with.
pub fn unpack(bytes: &[u8], loud_blocks: usize, quiet_blocks: usize, is_half_rate: bool) -> Vec<u8> {
    if is_half_rate {
        return bytes.iter().flat_map(|&byte| [byte; 2]).take(loud_blocks * BLOCK).collect();
    }
    let (loud, rest) = bytes.split_at(loud_blocks * BLOCK);
    let quiet = rest.chunks(BLOCK / 2).take(quiet_blocks).flat_map(|block| {
        block.iter().flat_map(|byte| [byte & 15, byte >> 4]).scan(0u8, |value, nibble| {
            *value = value.wrapping_add(nibble).wrapping_sub(8);
            Some(*value)
        })
    });
    loud.iter().copied().chain(quiet).collect()
}

pub struct Hit {
    pub start: u32,
    pub sample: usize,
    /// When it is stopped, unless it plays out or the next one cuts it.
    pub seconds: Option<f64>,
}

impl Sample {
    /// Whether half rate keeps nearly all that it has.
    pub fn suits_half_rate(&self) -> bool {
        self.rate <= HIGHEST_HALVED_RATE
    }

    pub fn seconds(&self) -> f64 {
        self.values.len() as f64 / self.rate
    }

    /// For an effect, whose voice plays no quiet end.
    pub fn pack_plainly(&self, gain: f32, is_half_rate: bool) -> PackedSample {
        let rate = stored_rate(is_half_rate);
        let values = resample(&self.values, self.rate, rate);
        PackedSample::new(&values, values.len().saturating_sub(edge_values(self.rate, rate)), gain, is_half_rate)
    }

    /// For an effect that loops. A short one is repeated until it can fill whole blocks and stay in tune.
    pub fn pack_loop(&self, gain: f32, is_half_rate: bool) -> PackedSample {
        let block = block_bytes(is_half_rate);
        let blocks_in = |turns: usize| turns as f64 * self.seconds() * stored_rate(is_half_rate) / block as f64;
        let mut turns = 1;
        while (blocks_in(turns).round() / blocks_in(turns) - 1.0).abs() > LOOP_DETUNING {
            turns += 1;
        }
        let values = resample_loop(&self.values.repeat(turns), blocks_in(turns).round() as usize * block);
        PackedSample::new(&values, values.len(), gain, is_half_rate)
    }

    /// For a song. The end takes half the bytes, from where that keeps every value exactly.
    pub fn pack(&self, gain: f32, is_half_rate: bool) -> PackedSample {
        let plain = self.pack_plainly(gain, is_half_rate);
        if is_half_rate {
            return plain;
        }
        let mut bytes = plain.bytes;
        let mut quiet: Vec<_> = bytes.rchunks(BLOCK).take(MOST_QUIET_BLOCKS).map_while(as_differences).collect();
        quiet.truncate(quiet.len() & !1);
        let loud_blocks = bytes.len() / BLOCK - quiet.len();
        bytes.truncate(loud_blocks * BLOCK);
        bytes.extend(quiet.iter().rev().flatten());
        PackedSample { bytes, loud_blocks, quiet_blocks: quiet.len(), ..plain }
    }
}

/// Two to a byte, if all fit.
fn as_differences(block: &[u8]) -> Option<Vec<u8>> {
    let mut last = 0;
    let mut nibble = |value: u8| {
        let nibble = value.wrapping_sub(std::mem::replace(&mut last, value)).wrapping_add(8);
        (nibble < 16).then_some(nibble)
    };
    block.as_chunks().0.iter().map(|&[first, second]| Some(nibble(first)? | nibble(second)? << 4)).collect()
}

/// Listens to the DAC.
#[derive(Default)]
pub struct Recorder {
    samples: Vec<(Vec<u8>, f64)>,
    /// The start, the sample and the end of each.
    hits: Vec<(f64, usize, f64)>,
    /// What has been sent since the last hit ended, and when.
    times: Vec<f64>,
    values: Vec<u8>,
    heard: usize,
    kept_seconds: f64,
}

impl Recorder {
    pub fn write(&mut self, time: f64, value: u8) -> Result<()> {
        if self.times.last().is_some_and(|last| time - last > GAP) {
            self.end_hit()?;
        }
        self.heard += 1;
        self.times.push(time);
        self.values.push(value);
        limits::check("values for the DAC", self.heard, limits::DAC_VALUES)
    }

    /// The song moves to another place in its data. That starts a sample, unless it is stitching one from short parts.
    pub fn seek(&mut self) -> Result<()> {
        let is_long = self.times.first().zip(self.times.last()).is_some_and(|(first, last)| last - first > GAP);
        if is_long || self.values.len() < 4 { self.end_hit() } else { Ok(()) }
    }

    pub fn end_hit(&mut self) -> Result<()> {
        let (times, values) = (std::mem::take(&mut self.times), std::mem::take(&mut self.values));
        // A few values, or a steady one, only set the DAC's resting level.
        if values.len() < 4 || values.iter().all(|&value| value == values[0]) {
            return Ok(());
        }
        let (start, last) = (times[0], times[times.len() - 1]);
        let pace = (last - start) / (times.len() - 1) as f64;
        let stray = times.iter().zip(0..).map(|(time, step)| (time - start - f64::from(step) * pace).abs());
        let stray = stray.fold(0.0, f64::max);
        // Some trackers write only the values that differ from the last, whose times then matter.
        let has_repeats = values.array_windows().any(|[a, b]| a == b);
        let sample = match stray {
            _ if pace < 0.1 => return Ok(()),
            // A stream has an exact rate, and a recording a measured one.
            ..0.01 => self.keep(values, VGM_RATE / pace, 0.004),
            ..JITTER if has_repeats || stray <= 1.5 => self.keep(values, VGM_RATE / pace, 0.015),
            _ => self.keep(held(&times, &values), VGM_RATE, 0.0),
        };
        self.hits.push((start, sample, last + pace));
        limits::check("samples", self.samples.len(), limits::SAMPLES)?;
        limits::check("starts of samples", self.hits.len(), limits::SAMPLE_STARTS)?;
        limits::check("bytes of samples", (self.kept_seconds * PCM_RATE) as usize, limits::SOUND_BYTES)
    }

    /// The sample that starts with `values`, at a rate within `tolerance`.
    fn keep(&mut self, values: Vec<u8>, rate: f64, tolerance: f64) -> usize {
        let is_same = |(known, known_rate): &(Vec<u8>, f64)| {
            (rate / known_rate - 1.0).abs() <= tolerance && (known.starts_with(&values) || values.starts_with(known))
        };
        let index = self.samples.iter().position(is_same).unwrap_or_else(|| {
            self.samples.push((Vec::new(), rate));
            self.samples.len() - 1
        });
        let (known, rate) = &mut self.samples[index];
        if values.len() > known.len() {
            self.kept_seconds += (values.len() - known.len()) as f64 / *rate;
            *known = values;
        }
        index
    }

    pub fn finish(mut self) -> Result<(Vec<Hit>, Vec<Sample>)> {
        self.end_hit()?;
        let hits = self.hits.iter().enumerate().map(|(index, &(start, sample, end))| {
            let is_cut = self.hits.get(index + 1).is_some_and(|next| next.0 - end < JITTER / 3.0);
            Hit { start: start as u32, sample, seconds: (!is_cut).then_some((end - start) / VGM_RATE) }
        });
        let signed = |values: &[u8]| values.iter().map(|&value| (f32::from(value) - 128.0) / 128.0).collect();
        let samples = self.samples.iter().map(|(values, rate)| Sample { values: signed(values), rate: *rate });
        Ok((hits.collect(), samples.collect()))
    }
}

/// The DAC's level at each of the VGM's own instants.
fn held(times: &[f64], values: &[u8]) -> Vec<u8> {
    let mut levels = Vec::new();
    for (next, &value) in times[1..].iter().zip(values) {
        levels.resize((next - times[0]).round() as usize, value);
    }
    levels.extend(values.last());
    levels
}
