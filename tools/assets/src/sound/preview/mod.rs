//! A WAV file of what the packed bytes sound like, through a model of the chips.

mod fm;
mod player;
mod psg;

use mega_formats::sound::{MASTER_CLOCKS, SAMPLE_CYCLES};

use super::{PCM_RATE, PackedSound, share};
use fm::Fm;
pub use player::{Output, Player};
use psg::Psg;

/// The FM chip's own samples to one of the driver's.
const FM_SAMPLES: usize = 4;
/// How long a song's samples take through the driver's ring.
const RING_SAMPLES: usize = 222;
/// How long the driver takes from a track's first command to the first after it has yielded.
const YIELD_SAMPLES: usize = 32;

/// One pass of the sound: a sample at the driver's rate, and anything else in stereo at the FM chip's.
pub fn wav(sound: &PackedSound) -> Vec<u8> {
    let bundles = share::bundle(&[sound]);
    let (bytes, tracks) = (&bundles.bytes[0], &bundles.places[0].tracks);
    if sound.is_sample() {
        let values: Vec<_> = sound.samples[0].values().iter().map(|&byte| i16::from(byte as i8) << 8).collect();
        return file(&values, 1, PCM_RATE.round() as u32);
    }
    let (mut player, mut fm, mut psg) = (Player::new(bytes, tracks), Fm::new(), Psg::default());
    let length = (f64::from(sound.ticks) / 60.0 * PCM_RATE) as usize;
    let (mut dac, mut values, mut due) = (vec![0; length + RING_SAMPLES], Vec::new(), 0);
    let (mut dac_end, mut resume_at) = (0, YIELD_SAMPLES);
    for slot in 0..length {
        let sink = &mut |output| match output {
            Output::Fm(port, register, value) => fm.write(port, register, value),
            Output::Psg(byte) => psg.write(byte),
            Output::Sample(levels) => {
                let start = slot + RING_SAMPLES;
                dac[start..dac_end.clamp(start, length + RING_SAMPLES)].fill(0);
                dac_end = start + levels.len();
                dac[start..].iter_mut().zip(levels).for_each(|(slot, level)| *slot = level);
            }
        };
        if slot >= due >> 16 {
            (due, resume_at) = (due + sound.periods[0] as usize, slot + YIELD_SAMPLES);
            player.tick(sink);
        } else if slot == resume_at {
            player.resume(sink);
        }
        for _ in 0..FM_SAMPLES {
            let tone = psg.sample();
            values.extend(fm.sample(dac[slot]).map(|side| ((side + tone) * 0.75) as i16));
        }
    }
    file(&values, 2, MASTER_CLOCKS[0] / (SAMPLE_CYCLES / FM_SAMPLES as u32))
}

fn file(values: &[i16], channels: u32, rate: u32) -> Vec<u8> {
    let size = values.len() as u32 * 2;
    let name = |name: &[u8; 4]| u32::from_le_bytes(*name);
    let riff = [name(b"RIFF"), size + 36, name(b"WAVE")];
    let format = [name(b"fmt "), 16, channels << 16 | 1, rate, rate * channels * 2, 16 << 16 | (channels * 2)];
    let header = riff.into_iter().chain(format).chain([name(b"data"), size]).flat_map(u32::to_le_bytes);
    header.chain(values.iter().flat_map(|value| value.to_le_bytes())).collect()
}
