//! From writes to the YM2612 and the PSG to changes of their channels.

use mega_formats::sound::MASTER_CLOCKS;
use mega_formats::sound::channel::{FM_6, NOISE, PSG};

use crate::error::{Error, Result};
use crate::sound::hard_reset;
use crate::sound::log::{Change, Log};

/// The bits of a clock's field that are not flags.
const HERTZ: u32 = 0x3FFF_FFFF;
const ZERO_IS_LONGEST: u8 = 1;
const NO_DIVIDER: u8 = 8;

pub struct Chips {
    fm_clock: u32,
    psg_clock: u32,
    psg_flags: u8,
    /// The high byte of a pitch waits here for the low one. Channel 3's operators have a latch of their own.
    pitch_latches: [u8; 2],
    psg_latch: u8,
    hard_resets: hard_reset::Detector,
}

fn no_clock(chip: &str) -> Error {
    Error::damaged(format_args!("it writes to the {chip}, but its header gives that chip no clock"))
}

impl Chips {
    pub fn new(fm_clock: u32, psg_clock: u32, psg_flags: u8) -> Chips {
        let (fm_clock, psg_clock) = (fm_clock & HERTZ, psg_clock & HERTZ);
        Chips {
            fm_clock,
            psg_clock,
            psg_flags,
            pitch_latches: [0; 2],
            psg_latch: 0x80,
            hard_resets: Default::default(),
        }
    }

    pub fn write_fm(&mut self, port: u8, register: u8, value: u8, log: &mut Log) -> Result<()> {
        let (slot, channel) = (register & 3, port * 3 + (register & 3));
        let pitch = |latch: u8| u16::from_be_bytes([latch & 0x3F, value]);
        let (channel, change) = match (port, register) {
            (0, 0x22) => (FM_6, Change::Register(0x22, value & 0x0F)),
            (0, 0x2B) => (FM_6, Change::Register(0x2B, value & 0x80)),
            (0, 0x27) if value & 0xC1 == 0x81 => {
                return Err(Error::new("it uses CSM, which needs the timer that paces the driver's samples")
                    .fix("export it for the plain or the extended YM2612, without CSM"));
            }
            (0, 0x27) => (2, Change::Register(0x27, if value & 0xC0 == 0 { 0 } else { 0x40 })),
            (0, 0x28) if value & 3 != 3 => {
                (if value & 4 == 0 { 0 } else { 3 } + (value & 3), Change::Key(value & 0xF0))
            }
            _ if slot == 3 => return Ok(()),
            (_, 0x30..=0x9F | 0xB0..=0xB7) => (channel, Change::Register(register - slot, value)),
            (_, 0xA0..=0xA3) => (channel, Change::Pitch { mask: 0x3FFF, bits: pitch(self.pitch_latches[0]) }),
            (0, 0xA8..=0xAB) => (2, Change::OperatorPitch(register, pitch(self.pitch_latches[1]))),
            (_, 0xA4..=0xA7) | (0, 0xAC..=0xAF) => {
                self.pitch_latches[usize::from(register >= 0xAC)] = value;
                return Ok(());
            }
            // Timers, tests, and numbers that are no register.
            _ => return Ok(()),
        };
        if self.fm_clock == 0 && matches!(change, Change::Key(1..)) {
            return Err(no_clock("YM2612"));
        }
        if self.hard_resets.ends_wait(log.length, channel, change) {
            log.push(log.length, channel, Change::EndOfWait);
        }
        log.push(log.length, channel, change);
        Ok(())
    }

    pub fn write_psg(&mut self, byte: u8, log: &mut Log) -> Result<()> {
        let is_latch = byte & 0x80 != 0;
        if is_latch {
            self.psg_latch = byte;
        }
        let (channel, bits) = (PSG + (self.psg_latch >> 5 & 3), u16::from(byte));
        let change = match () {
            () if self.psg_latch & 0x10 != 0 => Change::Volume(byte & 15),
            () if channel == NOISE => Change::Pitch { mask: 7, bits: bits & 7 },
            () if is_latch => Change::Pitch { mask: 15, bits: bits & 15 },
            () => Change::Pitch { mask: 0x3F0, bits: bits << 4 & 0x3F0 },
        };
        if self.psg_clock == 0 && matches!(change, Change::Volume(..15)) {
            return Err(no_clock("PSG"));
        }
        log.push(log.length, channel, change);
        Ok(())
    }

    /// Keeps the pitch of a song that was written for other clocks than the console's.
    pub fn retune(&self, log: &mut Log) {
        let psg_clock = f64::from(self.psg_clock) * if self.psg_flags & NO_DIVIDER == 0 { 1.0 } else { 8.0 };
        let (fm, psg) = (speed(self.fm_clock.into(), 7.0), speed(psg_clock, 15.0));
        let zero = if self.psg_flags & ZERO_IS_LONGEST == 0 { 0 } else { 0x400 };
        let (mut periods, mut changed, mut folded) = ([0; 3], [false; 2], false);
        for index in 0..log.events.len() {
            let is_whole = log.events.get(index + 1).is_none_or(|next| next.channel != log.events[index].channel);
            let event = &mut log.events[index];
            match (&mut event.change, fm) {
                (Change::Pitch { bits, .. } | Change::OperatorPitch(_, bits), Some(speed)) if event.channel < PSG => {
                    (*bits, changed[0]) = (fm_pitch(*bits, speed), true);
                }
                (Change::Pitch { mask, bits }, _) if (PSG..NOISE).contains(&event.channel) => {
                    let period = &mut periods[usize::from(event.channel - PSG)];
                    *period = *period & !*mask | *bits;
                    if psg.is_some() || zero != 0 {
                        let mut wanted = f64::from(if *period == 0 { zero } else { *period }) / psg.unwrap_or(1.0);
                        folded |= wanted > 1024.0 && (is_whole || *mask != 15);
                        while wanted > 1024.0 {
                            wanted /= 2.0;
                        }
                        (*mask, *bits, changed[1]) = (0x3FF, wanted.round().min(1023.0) as u16, psg.is_some());
                    }
                }
                _ => {}
            }
        }
        for ((chip, clock), changed) in [("YM2612", self.fm_clock), ("PSG", self.psg_clock)].into_iter().zip(changed) {
            if changed {
                log.warn(&format!("its {chip} runs at {clock} Hz, so it was retuned to the console's"));
            }
        }
        if folded {
            log.warn("some notes are too low for the console's PSG, and were raised by an octave or more");
        }
    }
}

/// How much faster a chip runs than the console's, unless it is that of either region.
fn speed(clock: f64, divider: f64) -> Option<f64> {
    let speeds = MASTER_CLOCKS.map(|master| clock * divider / f64::from(master));
    (clock > 0.0 && speeds.iter().all(|speed| (speed - 1.0).abs() > 0.001)).then_some(speeds[0])
}

fn fm_pitch(pitch: u16, speed: f64) -> u16 {
    let (mut block, mut frequency) = (pitch >> 11, f64::from(pitch & 0x7FF) * speed);
    while frequency > 2047.0 && block < 7 {
        (block, frequency) = (block + 1, frequency / 2.0);
    }
    block << 11 | frequency.round().min(2047.0) as u16
}
