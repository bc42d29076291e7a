//! How much louder or quieter than its registers say each chip is to play.

use mega_formats::sound::channel::PSG;

use super::log::{Change, Log};

/// For each algorithm, the operators that are heard, a bit each in the order of their registers.
pub const CARRIERS: [u8; 8] = [8, 8, 8, 8, 12, 14, 14, 15];
/// The decibels in one step of an FM operator's total level, and of the PSG's attenuation.
pub const FM_STEP: f32 = 0.75;
pub const PSG_STEP: f32 = 2.0;

/// Factors of amplitude. Samples go through the FM chip, and so follow its factor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gains {
    pub fm: f32,
    pub psg: f32,
}

impl Gains {
    pub const UNITY: Gains = Gains { fm: 1.0, psg: 1.0 };

    pub fn times(self, factor: f32) -> Gains {
        Gains { fm: self.fm * factor, psg: self.psg * factor }
    }

    pub fn of_channel(self, channel: u8) -> f32 {
        if channel < PSG { self.fm } else { self.psg }
    }

    /// The same balance, turned down until no channel of the song is pushed past the loudest that its chip can play.
    pub fn within_headroom(self, log: &Log) -> Gains {
        if self.fm <= 1.0 && self.psg <= 1.0 {
            return self;
        }
        let excess = |gain: f32, peak: f32| gain * peak.min(1.0);
        self.times(1.0 / excess(self.fm, fm_peak(log)).max(excess(self.psg, psg_peak(log))).max(1.0))
    }
}

fn amplitude(steps: u8, step: f32) -> f32 {
    10f32.powf(-f32::from(steps) * step / 20.0)
}

/// The greatest amplitude of any FM channel or sample, where 1 is the most that the chip plays.
fn fm_peak(log: &Log) -> f32 {
    #[derive(Clone, Copy, Default)]
    struct Channel {
        levels: [u8; 4],
        algorithm: u8,
        is_on: bool,
    }
    let mut peak = log.samples.iter().flat_map(|sample| &sample.values).fold(0.0, |peak, value| value.abs().max(peak));
    let mut channels = [Channel::default(); PSG as usize];
    for together in log.events.chunk_by(|earlier, later| earlier.time == later.time) {
        for event in together {
            let Some(channel) = channels.get_mut(usize::from(event.channel)) else { continue };
            match event.change {
                Change::Register(register @ 0x40..0x50, level) => {
                    channel.levels[usize::from(register >> 2 & 3)] = level & 0x7F;
                }
                Change::Register(0xB0, value) => channel.algorithm = value & 7,
                Change::Key(operators) => channel.is_on = operators != 0,
                _ => {}
            }
        }
        for channel in channels.iter().filter(|channel| channel.is_on) {
            let carriers = (0..4).filter(|operator| CARRIERS[usize::from(channel.algorithm)] >> operator & 1 != 0);
            peak = peak.max(carriers.map(|operator| amplitude(channel.levels[operator], FM_STEP)).sum());
        }
    }
    peak
}

fn psg_peak(log: &Log) -> f32 {
    let volumes = log.events.iter().filter_map(|event| match event.change {
        Change::Volume(volume @ ..15) => Some(volume),
        _ => None,
    });
    volumes.min().map_or(0.0, |volume| amplitude(volume, PSG_STEP))
}
