//! What a VGM file's header says. Where the format leaves a doubt, this reads it as libvgm does.

use crate::bytes::Reader;
use crate::error::{Error, Result};
use crate::sound::loudness::Gains;

const SHORTEST: usize = 0x40;
/// The chips' numbers in the list of volumes, and the volume that each has unless it is listed.
const FM: (u8, f32) = (2, 256.0);
const PSG: (u8, f32) = (0, 128.0);
/// What Furnace writes for its default Genesis mix, which stands for the console's own. Before version 1.70 of the
/// format it writes only the modifier.
const FURNACE_MODIFIER: i16 = -13;
const FURNACE_VOLUMES: Gains = Gains { fm: 409.0 / 256.0, psg: 2.0 };

pub struct Header {
    pub version: u32,
    /// Offsets in the file: of the first command, of the loop point, of the tags and of its end.
    pub start: usize,
    pub loop_start: Option<usize>,
    pub tags: Option<usize>,
    pub end: Option<usize>,
    /// In 44,100ths of a second.
    pub length: u32,
    pub fm_clock: u32,
    pub psg_clock: u32,
    pub psg_flags: u8,
    pub gains: Gains,
}

impl Header {
    pub fn read(file: &[u8]) -> Result<Header> {
        if file.len() < SHORTEST {
            return Err(Error::damaged("it ends inside its header"));
        }
        let version = long(file, 0x08);
        let start = pointer(file, 0x34).filter(|_| version >= 0x150).unwrap_or(SHORTEST);
        if !(0x38..=file.len()).contains(&start) {
            return Err(Error::damaged("its header puts the song outside the file").at("byte 52"));
        }
        // The header ends where the commands start, and fields past that count as 0.
        let header = &file[..start];
        let (fm_clock, psg_clock) = (long(header, if version < 0x110 { 0x10 } else { 0x2C }), long(header, 0x0C));
        let volumes = chip_volumes(file, pointer(header, 0xBC));
        // A chip that the song lacks has no say in the balance.
        let volumes = Gains {
            fm: if fm_clock == 0 { volumes.psg } else { volumes.fm },
            psg: if psg_clock == 0 { volumes.fm } else { volumes.psg },
        };
        Ok(Header {
            version,
            start,
            loop_start: pointer(header, 0x1C),
            tags: pointer(header, 0x14),
            end: pointer(header, 0x04),
            length: long(header, 0x18),
            fm_clock,
            psg_clock,
            psg_flags: if version < 0x151 { 0 } else { header[0x2B] },
            gains: gains(long(header, 0x7C) as u8, volumes),
        })
    }
}

fn long(bytes: &[u8], at: usize) -> u32 {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&long| u32::from_le_bytes(long))
}

fn pointer(bytes: &[u8], at: usize) -> Option<usize> {
    Some(long(bytes, at) as usize).filter(|&distance| distance != 0).map(|distance| at.saturating_add(distance))
}

/// From the list in the extra header, as factors of the chips' usual volumes.
fn chip_volumes(file: &[u8], extra_header: Option<usize>) -> Gains {
    let list = extra_header.filter(|&at| long(file, at) >= 12).and_then(|at| file.get(pointer(file, at + 8)?..));
    let mut list = Reader(list.unwrap_or_default());
    let entries: Vec<[u8; 4]> = (0..list.u8().unwrap_or(0)).map_while(|_| list.array().ok()).collect();
    let volume = |(chip, usual): (u8, f32)| {
        // Bit 0 of an entry's flags means the second chip of its kind, and bit 15 of its volume a relative one.
        let entry = entries.iter().find(|&&[listed, flags, ..]| listed == chip && flags & 1 == 0);
        entry.map_or(1.0, |&[_, _, low, high]| {
            f32::from(u16::from_le_bytes([low, high & 0x7F])) / if high < 0x80 { usual } else { 256.0 }
        })
    };
    Gains { fm: volume(FM), psg: volume(PSG) }
}

fn gains(modifier: u8, volumes: Gains) -> Gains {
    // In 32nds of a doubling.
    let modifier = match modifier {
        ..=0xC0 => i16::from(modifier),
        0xC1 => -64,
        _ => i16::from(modifier) - 256,
    };
    let (modifier, volumes) = match volumes {
        FURNACE_VOLUMES => (modifier - FURNACE_MODIFIER, Gains::UNITY),
        Gains::UNITY if modifier == FURNACE_MODIFIER => (0, volumes),
        _ => (modifier, volumes),
    };
    // Players turn a loud mix back down, so volumes above the usual only set the balance.
    volumes.times((f32::from(modifier) / 32.0).exp2() / volumes.fm.max(volumes.psg).max(1.0))
}
