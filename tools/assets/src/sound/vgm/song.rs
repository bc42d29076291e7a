//! A song while its file is being read.

use super::chips::Chips;
use super::psg_samples;
use crate::error::{Error, Result};
use crate::limits;
use crate::sound::dac::Recorder;
use crate::sound::log::{Log, VGM_RATE};
use crate::sound::{Keys, Role};

pub struct Song {
    /// Its length is the time so far.
    pub log: Log,
    pub chips: Chips,
    pub dac: Recorder,
}

impl Song {
    pub fn new(chips: Chips) -> Song {
        Song { log: Log::default(), chips, dac: Recorder::default() }
    }

    pub fn check_limits(&self) -> Result<()> {
        limits::check("seconds", (self.log.length / VGM_RATE as u32) as usize, limits::SOUND_SECONDS)?;
        limits::check("writes to the chips", self.log.events.len(), limits::CHIP_WRITES)
    }

    /// `play_out` sends the rest of any sample that is playing at the end, if the song loops.
    pub fn finish(
        self,
        Keys { role, loops, .. }: Keys,
        play_out: impl FnOnce(&mut Recorder) -> Result<()>,
    ) -> Result<Log> {
        let Song { mut log, mut dac, chips } = self;
        if log.length == 0 {
            return Err(Error::new("it lasts no time").fix("export it again with the song selected"));
        }
        let from_file = log.loop_point.filter(|point| point.time < log.length);
        log.loop_point = match (role, loops) {
            (Role::Music, None) => from_file,
            (_, Some(true)) => Some(from_file.unwrap_or_default()),
            // Trackers give every file a loop point, so an effect does not follow it unasked.
            (_, Some(false)) | (Role::Effect, None) => None,
        };
        if log.loop_point.is_some() {
            play_out(&mut dac)?;
        }
        (log.hits, log.samples) = dac.finish()?;
        psg_samples::refuse(&log)?;
        chips.retune(&mut log);
        if log.sounding() == 0 && log.hits.is_empty() {
            let silent = "it makes no sound on the YM2612 or the PSG";
            match role {
                Role::Music => log.warn(silent),
                Role::Effect => return Err(Error::new(silent).fix("check that no channel was muted in the export")),
            }
        }
        Ok(log)
    }
}
