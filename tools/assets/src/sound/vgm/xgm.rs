//! Reading XGM files, SGDK's digest of a VGM file: the same writes to the chips, frame by frame, and four voices of samples.

use mega_formats::sound::MASTER_CLOCKS;

use super::chips::Chips;
use super::song::Song;
use crate::bytes::Reader;
use crate::error::{Error, Result};
use crate::sound::Keys;
use crate::sound::dac::Recorder;
use crate::sound::log::{Log, LoopPoint, VGM_RATE};

const SAMPLES: usize = 63;
/// Samples start and end at multiples of this.
const PAGE: usize = 256;
const SAMPLE_RATE: f64 = 14_000.0;
const IS_PAL: u8 = 1;
const HAS_MORE_TRACKS: u8 = 4;
const DAC_ENABLE: u8 = 0x2B;
const KEY: u8 = 0x28;

pub fn read(file: &[u8], keys: Keys) -> Result<Log> {
    let mut reader = Reader(&file[4..]);
    let table = reader.take(SAMPLES * 4)?;
    let (pages, [_version, flags]) = (reader.size16()?, reader.array()?);
    let bank = reader.take(pages * PAGE)?;
    let length = reader.size32()?;
    let start = file.len() - reader.0.len();

    let (commands, is_pal) = (reader.take(length)?, flags & IS_PAL != 0);
    let clock = MASTER_CLOCKS[usize::from(is_pal)];
    let new_player = || Player {
        reader: Reader(commands),
        song: Song::new(Chips::new(clock / 7, clock / 15, 0)),
        table,
        bank,
        frame: if is_pal { 882 } else { 735 },
        mixer: Mixer::default(),
        wanted_dac: 0,
        dac: None,
    };
    // Only the last command says where the loop starts, so the song is played twice.
    let loop_start = new_player().play(None, start)?;
    let mut player = new_player();
    player.play(loop_start, start)?;
    let Player { mut song, mut mixer, .. } = player;
    if loop_start.is_some() && song.log.loop_point.is_none() {
        return Err(Error::damaged("its loop point is not at one of its commands"));
    }
    if flags & HAS_MORE_TRACKS != 0 {
        song.log.warn("it has several tracks, of which only the first is kept");
    }
    song.finish(keys, |dac| mixer.play_until(f64::INFINITY, dac))
}

#[derive(Clone, Copy, Default)]
struct Voice<'a> {
    /// The signed values that it has yet to play.
    rest: &'a [u8],
    priority: u8,
}

#[derive(Default)]
struct Mixer<'a> {
    voices: [Voice<'a>; 4],
    /// When the next value is due.
    next_time: f64,
}

impl Mixer<'_> {
    fn is_playing(&self) -> bool {
        self.voices.iter().any(|voice| !voice.rest.is_empty())
    }

    fn play_until(&mut self, end: f64, dac: &mut Recorder) -> Result<()> {
        while self.next_time < end && self.is_playing() {
            let values = self.voices.iter_mut().filter_map(|voice| voice.rest.split_off_first());
            let sum: i16 = values.map(|&value| i16::from(value as i8)).sum();
            dac.write(self.next_time, (sum.clamp(-128, 127) + 128) as u8)?;
            self.next_time += VGM_RATE / SAMPLE_RATE;
        }
        Ok(())
    }
}

struct Player<'a> {
    reader: Reader<'a>,
    song: Song,
    table: &'a [u8],
    bank: &'a [u8],
    frame: u32,
    mixer: Mixer<'a>,
    /// What the song last wrote to [`DAC_ENABLE`]. A sample that is playing overrides it.
    wanted_dac: u8,
    /// What that register holds, if it is known.
    dac: Option<u8>,
}

impl<'a> Player<'a> {
    /// Returns where the song's last command loops to. Both that and `loop_start` count from the file's byte `start`.
    fn play(&mut self, loop_start: Option<usize>, start: usize) -> Result<Option<usize>> {
        let length = self.reader.0.len();
        loop {
            let offset = length - self.reader.0.len();
            if loop_start == Some(offset) {
                let log = &mut self.song.log;
                (log.loop_point, self.dac) = (Some(LoopPoint { time: log.length, event: log.events.len() }), None);
            }
            let placed = |error: Error| error.at(format_args!("byte {}", start + offset));
            match self.reader.u8().map_err(placed)? {
                0x7E => {
                    let [low, middle, high] = self.reader.array().map_err(placed)?;
                    return Ok(Some(u32::from_le_bytes([low, middle, high, 0]) as usize));
                }
                0x7F => return Ok(None),
                command => self.command(command).and_then(|()| self.song.check_limits()).map_err(placed)?,
            }
        }
    }

    fn command(&mut self, command: u8) -> Result<()> {
        let count = usize::from(command & 15) + 1;
        match command {
            0 => {
                self.song.log.length += self.frame;
                self.mixer.play_until(self.song.log.length.into(), &mut self.song.dac)
            }
            0x10..=0x1F => self
                .reader
                .take(count)?
                .iter()
                .try_for_each(|&byte| self.song.chips.write_psg(byte, &mut self.song.log)),
            0x20..=0x3F => {
                let mut writes = self.reader.take(count * 2)?.as_chunks().0.iter();
                writes.try_for_each(|&[register, value]| self.write_fm(command >> 4 & 1, register, value))
            }
            0x40..=0x4F => self.reader.take(count)?.iter().try_for_each(|&value| self.write_fm(0, KEY, value)),
            0x50..=0x5F => self.start_sample(usize::from(command & 3), command & 12),
            _ => Err(Error::damaged(format_args!("{command:#04x} is not one of XGM's commands"))),
        }
    }

    fn write_fm(&mut self, port: u8, register: u8, value: u8) -> Result<()> {
        if (port, register) == (0, DAC_ENABLE) {
            self.wanted_dac = value;
            return self.release_dac();
        }
        // SGDK's driver gives channel 6 back after each sample. That matters only when the channel has a note to play.
        if (port, register) == (0, KEY) && value & 7 == 6 && value & 0xF0 != 0 {
            self.release_dac()?;
        }
        self.song.chips.write_fm(port, register, value, &mut self.song.log)
    }

    fn release_dac(&mut self) -> Result<()> {
        if self.mixer.is_playing() { Ok(()) } else { self.set_dac(self.wanted_dac) }
    }

    fn set_dac(&mut self, value: u8) -> Result<()> {
        if self.dac.replace(value) == Some(value) {
            return Ok(());
        }
        self.song.chips.write_fm(0, DAC_ENABLE, value, &mut self.song.log)
    }

    /// Sample 0 stops the voice.
    fn start_sample(&mut self, voice: usize, priority: u8) -> Result<()> {
        let rest = match usize::from(self.reader.u8()?) {
            0 => &[],
            number => {
                self.sample(number - 1).ok_or_else(|| Error::damaged(format_args!("it has no sample {number}")))?
            }
        };
        let voice = &mut self.mixer.voices[voice];
        if voice.rest.is_empty() || voice.priority <= priority {
            (*voice, self.mixer.next_time) = (Voice { rest, priority }, self.song.log.length.into());
            self.song.dac.end_hit()?;
        }
        if self.mixer.is_playing() { self.set_dac(0x80) } else { Ok(()) }
    }

    fn sample(&self, index: usize) -> Option<&'a [u8]> {
        let mut entry = Reader(self.table.get(index * 4..)?);
        let (start, length) = (entry.size16().ok()?, entry.size16().ok()?);
        self.bank.get(start * PAGE..(start + length) * PAGE)
    }
}
