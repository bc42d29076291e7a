//! Reading VGM and XGM files, zipped or not.

mod chips;
mod foreign;
mod header;
mod psg_samples;
mod song;
mod streams;
mod xgm;

use std::borrow::Cow;
use std::io::Read;

use super::Keys;
use super::log::{Log, LoopPoint, VGM_RATE};
use super::loudness::Gains;
use crate::bytes::Reader;
use crate::error::{Error, Result};
use crate::limits;
use chips::Chips;
use header::Header;
use song::Song;
use streams::Streams;

const VGM: &[u8] = b"Vgm ";
const XGM: &[u8] = b"XGM ";
const GZIP: &[u8] = &[0x1F, 0x8B];

pub fn is_one(file: &[u8]) -> bool {
    [VGM, XGM, GZIP].iter().any(|magic| file.starts_with(magic))
}

/// The song, and how loud its header wants each chip.
pub fn read(file: &[u8], keys: Keys) -> Result<(Log, Gains)> {
    let file = unzipped(file)?;
    if file.starts_with(XGM) {
        return Ok((xgm::read(&file, keys)?, Gains::UNITY));
    }
    let header = Header::read(&file)?;
    let mut parser = Parser {
        reader: Reader(&file[header.start..]),
        version: header.version,
        song: Song::new(Chips::new(header.fm_clock, header.psg_clock, header.psg_flags)),
        streams: Streams::default(),
    };
    let end = loop {
        let offset = file.len() - parser.reader.0.len();
        if header.loop_start == Some(offset) {
            parser.song.log.loop_point =
                Some(LoopPoint { time: parser.song.log.length, event: parser.song.log.events.len() });
        }
        if offset == file.len() || header.tags == Some(offset) && parser.reader.0.starts_with(b"Gd3 ") {
            let is_cut_short = header.end.is_some_and(|end| end > file.len()) && parser.song.log.length < header.length;
            if is_cut_short {
                return Err(Error::damaged("it ends too early").at(format_args!("byte {offset}")));
            }
            parser.song.log.warn("it has no end command, so it ends where its data does");
            break offset;
        }
        if !parser.command().map_err(|error| error.at(format_args!("byte {offset}")))? {
            break offset;
        }
    };
    match header.loop_start.filter(|_| parser.song.log.loop_point.is_none()) {
        Some(offset) if (header.start..end).contains(&offset) => {
            return Err(Error::damaged("its loop point is not at one of its commands").at("byte 28"));
        }
        Some(_) => parser.song.log.warn("its loop point lies outside the song, and is ignored"),
        None => {}
    }
    let (Parser { mut song, mut streams, .. }, stated_length) = (parser, header.length);
    let log = &mut song.log;
    if stated_length != 0 && stated_length.abs_diff(log.length) > VGM_RATE as u32 / 10 {
        let [stated, found] = [stated_length, log.length].map(|time| f64::from(time) / VGM_RATE);
        log.warn(&format!("its header says {stated:.1} s, but its commands last {found:.1} s: it may be damaged"));
    }
    Ok((song.finish(keys, |dac| streams.play_out(dac))?, header.gains))
}

/// The bytes that follow a command which the format reserves for later use, and which players therefore skip.
fn reserved_operands(command: u8, version: u32) -> Option<usize> {
    match command {
        0x00 => Some(0),
        0x33..=0x3E => Some(1),
        0x45..=0x4E => Some(if version < 0x160 { 1 } else { 2 }),
        0xCA..=0xCF | 0xD7..=0xDF => Some(3),
        0xE2.. => Some(4),
        _ => None,
    }
}

fn unzipped(file: &[u8]) -> Result<Cow<'_, [u8]>> {
    if !file.starts_with(GZIP) {
        return Ok(file.into());
    }
    let mut bytes = Vec::new();
    let unzip = flate2::read::GzDecoder::new(file).take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    unzip.map_err(|error| Error::damaged(format_args!("its compressed data cannot be unpacked ({error})")))?;
    limits::check("bytes once unzipped", bytes.len(), limits::FILE_BYTES)?;
    if !bytes.starts_with(VGM) && !bytes.starts_with(XGM) {
        return Err(Error::new("it is a gzip file, but what it holds is not VGM").fix("export it as VGM or VGZ"));
    }
    Ok(bytes.into())
}

struct Parser<'a> {
    reader: Reader<'a>,
    version: u32,
    song: Song,
    streams: Streams,
}

impl Parser<'_> {
    /// Returns whether the song goes on.
    fn command(&mut self) -> Result<bool> {
        let (reader, now) = (&mut self.reader, f64::from(self.song.log.length));
        let mut wait = 0;
        match reader.u8()? {
            0x66 => return Ok(false),
            0x4F if reader.u8()? != 0xFF => {
                self.song.log.warn("the Game Gear's stereo is ignored: the console's PSG is mono")
            }
            0x4F => {}
            0x50 => self.song.chips.write_psg(reader.u8()?, &mut self.song.log)?,
            command @ (0x52 | 0x53) => match (command - 0x52, reader.u8()?, reader.u8()?) {
                (0, 0x2A, value) => self.song.dac.write(now, value)?,
                (port, register, value) => self.song.chips.write_fm(port, register, value, &mut self.song.log)?,
            },
            0x61 => wait = reader.u16()?,
            0x62 => wait = 735,
            0x63 => wait = 882,
            0x67 => self.streams.add_block(reader)?,
            command @ 0x70..=0x7F => wait = u16::from(command - 0x6F),
            command @ 0x80..=0x8F => {
                // With no data left it only waits, and some exporters write all their short waits so.
                self.streams.next_value().map_or(Ok(()), |value| self.song.dac.write(now, value))?;
                wait = u16::from(command - 0x80);
            }
            command @ 0x90..=0x95 => self.streams.control(command, reader, &mut self.song.log, &mut self.song.dac)?,
            0xE0 => {
                self.streams.cursor = reader.size32()?;
                self.song.dac.seek()?;
            }
            other => {
                reader.take(reserved_operands(other, self.version).ok_or_else(|| foreign::command(other))?)?;
                self.song.log.warn("it has commands that the VGM format gives no meaning, which are skipped");
            }
        }
        self.song.log.length += u32::from(wait);
        self.streams.play_until(self.song.log.length.into(), &mut self.song.dac)?;
        self.song.check_limits()?;
        Ok(true)
    }
}
