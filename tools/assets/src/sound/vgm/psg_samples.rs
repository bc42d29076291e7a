//! Noticing samples that a song plays by moving a PSG channel's volume, which the driver's ticks cannot follow.

use mega_formats::sound::channel::{NOISE, PSG};

use crate::error::{Error, Result};
use crate::sound::log::{Change, Log, VGM_RATE};

/// A sixtieth of a second.
const FRAME: u32 = 735;
/// In one frame, so many volumes that are not all the same are a sample: 2,000 a second is beyond any tracker's ticks.
const MOST_VOLUMES: usize = 32;
/// An optimised file has no repeated volumes. There, turning so often between rising and falling makes a tone of 240 Hz.
const MOST_TURNS: usize = 8;

pub fn error() -> Error {
    Error::new("it plays samples through the PSG's volume, which the sound driver cannot")
        .fix("play its samples on FM channel 6, or export the sound as WAV")
}

pub fn refuse(log: &Log) -> Result<()> {
    for channel in PSG..=NOISE {
        let events = log.events.iter().filter(|event| event.channel == channel);
        let volumes: Vec<_> = events
            .filter_map(
                |event| if let Change::Volume(volume) = event.change { Some((event.time, volume)) } else { None },
            )
            .collect();
        for frame in volumes.chunk_by(|earlier, later| earlier.0 / FRAME == later.0 / FRAME) {
            // Of the volumes written at one time, only the last is heard.
            let moments = frame.chunk_by(|earlier, later| earlier.0 == later.0);
            let mut heard: Vec<_> = moments.map(|moment| moment[moment.len() - 1].1).collect();
            let count = heard.len();
            heard.dedup();
            let turns = heard.array_windows().filter(|[a, b, c]| (a < b) != (b < c)).count();
            if count > MOST_VOLUMES && turns > 0 || turns > MOST_TURNS {
                let seconds = f64::from(frame[0].0) / VGM_RATE;
                return Err(error().at(format_args!("PSG channel {}, {seconds:.2} s in", channel - PSG + 1)));
            }
        }
    }
    Ok(())
}
