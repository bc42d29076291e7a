//! A song as changes to channels, free of the chips' latches and of the file's encoding.

use mega_formats::sound::channel::{NOISE, PSG};

use super::dac::{Hit, Sample};
use crate::error::{Error, Result};

/// Times count this many to a second, as in a VGM file.
pub const VGM_RATE: f64 = 44_100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// An FM register, numbered as for the first channel, and its value. Channel 3 has 0x27, and 6 has 0x22 and 0x2B.
    Register(u8, u8),
    /// Some bits of an FM channel's block and frequency, a tone's period or the noise's mode.
    Pitch { mask: u16, bits: u16 },
    /// Of register 0xA8, 0xA9 or 0xAA.
    OperatorPitch(u8, u16),
    /// The operators that are on, in the high bits.
    Key(u8),
    /// The PSG's attenuation.
    Volume(u8),
    /// The wait of a [hard envelope reset](super::hard_reset) is over.
    EndOfWait,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub time: u32,
    pub channel: u8,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LoopPoint {
    pub time: u32,
    /// The first event that is repeated.
    pub event: usize,
}

#[derive(Default)]
pub struct Log {
    pub events: Vec<Event>,
    pub hits: Vec<Hit>,
    pub samples: Vec<Sample>,
    pub length: u32,
    pub loop_point: Option<LoopPoint>,
    pub warnings: Vec<String>,
}

impl Log {
    pub fn push(&mut self, time: u32, channel: u8, change: Change) {
        self.events.push(Event { time, channel, change });
    }

    pub fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|earlier| earlier == warning) {
            self.warnings.push(warning.into());
        }
    }

    /// The channels that make a sound, a bit each.
    pub fn sounding(&self) -> u16 {
        let sounds = |event: &&Event| matches!(event.change, Change::Key(1..) | Change::Volume(..15));
        self.events.iter().filter(sounds).fold(0, |channels, event| channels | 1 << event.channel)
    }

    /// Drops what an effect must leave to the music: channels that it does not sound, and the chip's own registers.
    pub fn keep_for_effect(&mut self) -> Result<()> {
        if !self.hits.is_empty() {
            return Err(Error::new("it plays samples, which an effect made of a VGM file cannot")
                .fix("export the effect as WAV, or list the file under `[music]`"));
        }
        let mut kept = self.sounding();
        let follows_tone = |event: &Event| {
            event.channel == NOISE && matches!(event.change, Change::Pitch { bits, .. } if bits & 3 == 3)
        };
        if kept & 1 << NOISE != 0 && self.events.iter().any(follows_tone) {
            kept |= 1 << (PSG + 2);
        }
        let has = |wanted: fn(Change) -> bool| self.events.iter().any(|event| wanted(event.change));
        if has(|change| matches!(change, Change::Register(0x22, 8..)))
            && has(|change| matches!(change, Change::Register(0xB4, value) if value & 0x37 != 0))
        {
            self.warn("the LFO belongs to the music, so this effect's vibrato or tremolo follows the song's setting");
        }
        let is_kept =
            |event: &Event| kept & 1 << event.channel != 0 && !matches!(event.change, Change::Register(0x22 | 0x2B, _));
        if let Some(point) = &mut self.loop_point {
            point.event = self.events[..point.event].iter().filter(|event| is_kept(event)).count();
        }
        self.events.retain(is_kept);
        Ok(())
    }
}
