//! What the chips hold after some writes, and the writes of a VGM file. None of it shares code with the packer.

use std::collections::BTreeMap;
use std::io::Read;

use mega_machine::SoundWrite;

pub const KEYS: u16 = 0x28;

/// What a channel holds, by the first channel's register numbers. The PSG has its period at 0 and attenuation at 1.
pub type Registers = BTreeMap<u16, u16>;

#[derive(Clone, Default, PartialEq, Debug)]
pub struct Chips {
    pub channels: [Registers; 10],
    latches: [u16; 3],
}

impl Chips {
    /// Returns the channel and the register, if the write changed one.
    pub fn write(&mut self, write: SoundWrite) -> Option<(usize, u16)> {
        let (channel, register, value) = match write {
            SoundWrite::Psg(byte) => {
                let byte = u16::from(byte);
                if byte >= 0x80 {
                    self.latches[2] = byte;
                }
                let channel = 6 + usize::from(self.latches[2] >> 5 & 3);
                let period = self.channels[channel].get(&0).unwrap_or(&0);
                match byte {
                    _ if self.latches[2] & 0x10 != 0 => (channel, 1, byte & 15),
                    _ if channel == 9 => (channel, 0, byte & 7),
                    0x80.. => (channel, 0, period & !15 | byte & 15),
                    _ => (channel, 0, period & 15 | (byte & 63) << 4),
                }
            }
            SoundWrite::Fm(register, value) => {
                let (channel, value) = (usize::from((register >> 8) * 3 + (register & 3)), u16::from(value));
                match (register, register & 0xFC) {
                    (0x22, _) => (5, register, value & 15),
                    (0x2B, _) => (5, register, value & 0x80),
                    (0x27, _) => (2, register, value & 0xC0),
                    (KEYS, _) if value & 3 != 3 => {
                        (usize::from((value >> 2 & 1) * 3 + (value & 3)), register, value >> 4)
                    }
                    _ if register & 3 == 3 => return None,
                    (_, 0xA4) | (0xAC..=0xAE, _) => {
                        self.latches[usize::from(register & 8 != 0)] = (value & 63) << 8;
                        return None;
                    }
                    (_, 0xA0) => (channel, 0xA0, self.latches[0] | value),
                    (0xA8..=0xAA, _) => (2, register, self.latches[1] | value),
                    (_, own @ 0x40..0x50) => (channel, own, value & 127),
                    (_, own @ (0x30..0xA0 | 0xB0 | 0xB4)) => (channel, own, value),
                    _ => return None,
                }
            }
        };
        let old = self.channels[channel].insert(register, value).or((register == KEYS).then_some(0));
        (old != Some(value)).then_some((channel, register))
    }

    pub fn after(writes: &[(f64, SoundWrite)], time: f64) -> Chips {
        let mut chips = Chips::default();
        writes.iter().take_while(|write| write.0 <= time).for_each(|write| _ = chips.write(write.1));
        chips
    }
}

/// The times and values of each change of a channel's keys.
pub fn key_events(writes: &[(f64, SoundWrite)], channel: usize) -> Vec<(f64, u16)> {
    changes(writes, channel, KEYS)
}

/// The times and values of each change of one register.
pub fn changes(writes: &[(f64, SoundWrite)], channel: usize, register: u16) -> Vec<(f64, u16)> {
    let mut chips = Chips::default();
    let event = |&(time, write)| {
        (chips.write(write) == Some((channel, register))).then(|| (time, chips.channels[channel][&register]))
    };
    writes.iter().filter_map(event).collect()
}

pub struct Song {
    /// In 44,100ths of a second.
    pub writes: Vec<(u32, SoundWrite)>,
    pub length: u32,
    /// Its time, and the first write after it.
    pub loop_point: Option<(u32, usize)>,
}

impl Song {
    pub fn read(path: &str) -> Song {
        let mut file = std::fs::read(path).unwrap();
        if file[0] == 0x1F {
            let zipped = std::mem::take(&mut file);
            flate2::read::GzDecoder::new(&zipped[..]).read_to_end(&mut file).unwrap();
        }
        let long = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
        let (mut at, mut song) = (0x34 + long(0x34), Song { writes: Vec::new(), length: 0, loop_point: None });
        while file[at] != 0x66 {
            if at == 0x1C + long(0x1C) {
                song.loop_point = Some((song.length, song.writes.len()));
            }
            let (command, first, second) = (file[at], file[at + 1], file.get(at + 2).copied().unwrap_or(0));
            match command {
                0x50 => song.writes.push((song.length, SoundWrite::Psg(first))),
                0x52 | 0x53 => {
                    song.writes.push((song.length, SoundWrite::Fm(u16::from_be_bytes([command & 1, first]), second)));
                }
                0x61 => song.length += u32::from(u16::from_le_bytes([first, second])),
                0x62 => song.length += 735,
                0x63 => song.length += 882,
                0x70..0x90 => song.length += u32::from(command & 15) + u32::from(command < 0x80),
                _ => {}
            }
            at += match command {
                0x4F | 0x50 | 0x94 => 2,
                0x52 | 0x53 | 0x61 => 3,
                0x90 | 0x91 | 0x95 | 0xE0 => 5,
                0x92 => 6,
                0x93 => 11,
                0x67 => 7 + long(at + 3),
                _ => 1,
            };
        }
        song
    }
}
