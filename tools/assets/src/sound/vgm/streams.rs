//! A VGM file's bank of samples, and the streams that send them to the DAC.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{foreign, psg_samples};
use crate::bytes::Reader;
use crate::error::{Error, Result};
use crate::sound::dac::Recorder;
use crate::sound::log::{Log, VGM_RATE};

/// The chip, port and register of the YM2612's DAC.
const DAC: [u8; 3] = [2, 0, 0x2A];
const PSG: u8 = 0;
/// The type of the data blocks in which Furnace notes the pattern that is playing.
const PATTERN_HINT: u8 = 0xFE;
const ALL_STREAMS: u8 = 0xFF;
const FASTEST: u32 = 384_000;

#[derive(Clone, Copy, Default)]
struct Stream {
    step: usize,
    base: usize,
    rate: u32,
    start: usize,
    count: usize,
}

struct Playing {
    id: u8,
    sent: usize,
    next_time: f64,
    loops: bool,
    is_reversed: bool,
}

#[derive(Default)]
pub struct Streams {
    bank: Vec<u8>,
    blocks: Vec<Range<usize>>,
    /// Where the commands that send one value take it from.
    pub cursor: usize,
    streams: BTreeMap<u8, Stream>,
    /// There is one DAC, so the stream that started last has it.
    playing: Option<Playing>,
}

// As in players, whatever is asked for past the end of the data is silent.
impl Streams {
    pub fn add_block(&mut self, reader: &mut Reader) -> Result<()> {
        match (reader.u8()?, reader.u8()?, reader.size32()?) {
            (0x66, 0, size) => {
                self.bank.extend(reader.take(size)?);
                self.blocks.push(self.bank.len() - size..self.bank.len());
                Ok(())
            }
            (0x66, PATTERN_HINT, size) => reader.take(size).map(drop),
            (0x66, kind, _) => Err(foreign::block(kind)),
            _ => Err(Error::damaged("a data block lacks its mark")),
        }
    }

    pub fn next_value(&mut self) -> Option<u8> {
        self.bank.get(self.cursor).copied().inspect(|_| self.cursor += 1)
    }

    pub fn control(&mut self, command: u8, reader: &mut Reader, log: &mut Log, dac: &mut Recorder) -> Result<()> {
        let (id, now) = (reader.u8()?, f64::from(log.length));
        if command == 0x94 {
            let stopped = self.playing.take_if(|playing| id == playing.id || id == ALL_STREAMS);
            return stopped.map_or(Ok(()), |_| dac.end_hit());
        }
        let stream = self.streams.entry(id).or_insert(Stream { step: 1, ..Stream::default() });
        let flags = match command {
            0x90 => {
                return match reader.array()? {
                    DAC => Ok(()),
                    [PSG, ..] => Err(psg_samples::error()),
                    _ => Err(Error::new("it streams samples to something other than the YM2612's DAC")
                        .fix("play its samples on FM channel 6")),
                };
            }
            0x91 => {
                let [kind, step, base] = reader.array()?;
                (stream.step, stream.base) = (step.max(1).into(), base.into());
                return if kind == 0 { Ok(()) } else { Err(foreign::block(kind)) };
            }
            0x92 => {
                stream.rate = reader.u32()?;
                let too_fast = || Error::damaged(format_args!("it plays a sample at {} Hz", stream.rate));
                return if stream.rate > FASTEST { Err(too_fast()) } else { Ok(()) };
            }
            0x93 => {
                let (offset, mode, length) = (reader.u32()?, reader.u8()?, reader.size32()?);
                if offset != u32::MAX {
                    stream.start = (offset as usize).saturating_add(stream.base);
                }
                let available = self.bank.len().saturating_sub(stream.start).div_ceil(stream.step);
                let wanted = match mode & 15 {
                    0 => stream.count,
                    1 => length,
                    2 => (length as u64 * u64::from(stream.rate) / 1000) as usize,
                    3 => available,
                    15 => length / stream.step,
                    other => return Err(Error::damaged(format_args!("{other} is no way to give a sample's length"))),
                };
                stream.count = wanted.min(available);
                mode & 0x10 | mode >> 7
            }
            _ => {
                let (number, flags) = (reader.size16()?, reader.u8()?);
                let Some(block) = self.blocks.get(number) else {
                    log.warn("it plays a sample that it does not hold, which is left out");
                    return Ok(());
                };
                stream.start = block.start + stream.base;
                stream.count = block.len().saturating_sub(stream.base).div_ceil(stream.step);
                flags
            }
        };
        self.playing =
            Some(Playing { id, sent: 0, next_time: now, loops: flags & 1 != 0, is_reversed: flags & 0x10 != 0 });
        dac.end_hit()
    }

    pub fn play_until(&mut self, end: f64, dac: &mut Recorder) -> Result<()> {
        let Some(playing) = &mut self.playing else { return Ok(()) };
        let stream = self.streams[&playing.id];
        if stream.rate == 0 {
            playing.next_time = end;
        }
        while playing.next_time < end {
            if playing.sent == stream.count && playing.loops {
                playing.sent = 0;
            }
            if playing.sent >= stream.count {
                self.playing = None;
                return dac.end_hit();
            }
            let index = if playing.is_reversed { stream.count - 1 - playing.sent } else { playing.sent };
            let Some(&value) = self.bank.get(stream.start + index * stream.step) else {
                self.playing = None;
                return dac.end_hit();
            };
            dac.write(playing.next_time, value)?;
            playing.sent += 1;
            playing.next_time += VGM_RATE / f64::from(stream.rate);
        }
        Ok(())
    }

    /// Lets a sample that is playing at the song's end ring on into its loop.
    pub fn play_out(&mut self, dac: &mut Recorder) -> Result<()> {
        self.playing.take_if(|playing| playing.loops);
        self.play_until(f64::INFINITY, dac)
    }
}
