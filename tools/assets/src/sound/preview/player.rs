//! Reads packed tracks as the driver does.

use mega_formats::sound::channel::{NOISE, PSG};
use mega_formats::sound::op;

use crate::sound::dac;

pub enum Output {
    /// The port, the register and the value.
    Fm(u8, u8, u8),
    Psg(u8),
    Sample(Vec<i8>),
}

pub struct Player<'a>(Vec<Track<'a>>);

#[derive(Default)]
struct Track<'a> {
    bytes: &'a [u8],
    channel: u8,
    next: usize,
    calls: Vec<usize>,
    wait: u32,
    has_yielded: bool,
    pitch: u16,
}

type Sink<'s> = &'s mut dyn FnMut(Output);

impl<'a> Player<'a> {
    /// `tracks` are each channel and where its stream starts in `bytes`.
    pub fn new(bytes: &'a [u8], tracks: &[(u8, u32)]) -> Self {
        let track = |&(channel, start)| Track { bytes, channel, next: start as usize, ..Track::default() };
        Player(tracks.iter().map(track).collect())
    }

    pub fn tick(&mut self, sink: Sink) {
        self.0.iter_mut().for_each(|track| track.run(sink));
    }

    /// Finishes the tick of each track that has yielded.
    pub fn resume(&mut self, sink: Sink) {
        self.0.iter_mut().filter(|track| track.has_yielded).for_each(|track| track.run(sink));
    }
}

impl Track<'_> {
    fn run(&mut self, sink: Sink) {
        self.has_yielded = false;
        while self.wait == 0 {
            self.command(sink);
            if self.has_yielded {
                return;
            }
        }
        self.wait -= 1;
    }

    fn byte(&mut self) -> u8 {
        self.next += 1;
        self.bytes[self.next - 1]
    }

    fn target(&mut self, is_far: bool) -> usize {
        let back = u16::from_le_bytes([self.byte(), self.byte()]).wrapping_neg();
        let banks = if is_far { self.byte() } else { 0 };
        self.next - usize::from(back) - usize::from(banks) * 0x8000
    }

    fn call(&mut self, target: usize) {
        self.calls.push(std::mem::replace(&mut self.next, target));
        assert!(self.calls.len() <= op::CALL_DEPTH, "the driver has no room for this call");
    }

    fn register(&self, register: u8, value: u8, sink: Sink) {
        let value = if register & 0xF0 == 0x40 { value & 0x7F } else { value };
        sink(Output::Fm(self.channel / 3, register + self.channel % 3, value));
    }

    fn key(&self, operators: u8, sink: Sink) {
        sink(Output::Fm(0, 0x28, operators | (self.channel / 3 * 4 + self.channel % 3)));
    }

    fn psg_latch(&self) -> u8 {
        0x80 | (self.channel - PSG) << 5
    }

    fn set_pitch(&mut self, pitch: u16, sink: Sink) {
        self.pitch = pitch;
        if self.channel < PSG {
            self.register(0xA4, (pitch >> 8) as u8, sink);
            return self.register(0xA0, pitch as u8, sink);
        }
        sink(Output::Psg(self.psg_latch() | pitch as u8 & 15));
        if self.channel != NOISE {
            sink(Output::Psg((pitch >> 4) as u8));
        }
    }

    fn command(&mut self, sink: Sink) {
        match self.byte() {
            command @ op::WAIT..op::CALL => self.wait = u32::from(command) + 1,
            op::LONG_WAIT => {
                self.wait = self.byte().into();
                self.has_yielded = self.wait == 0;
            }
            op::END => self.wait = u32::MAX,
            command @ op::CALL..op::RETURN => {
                let back = u16::from_be_bytes([command | 0xF0, self.byte()]).wrapping_neg();
                self.call(self.next - usize::from(back));
            }
            command @ (op::LONG_CALL | op::FAR_CALL) => {
                let target = self.target(command == op::FAR_CALL);
                self.call(target);
            }
            op::RETURN => self.next = self.calls.pop().expect("only a phrase returns"),
            op::JUMP => self.next = self.target(true),
            op::KEY_OFF => self.key(0, sink),
            op::KEY => {
                let operators = self.byte();
                self.key(operators, sink);
            }
            op::INSTRUMENT => {
                let values = &self.bytes[self.target(true)..];
                for (register, &value) in op::INSTRUMENT_REGISTERS.into_iter().zip(values) {
                    self.register(register, value, sink);
                }
            }
            op::LEVELS => {
                for register in op::LEVEL_REGISTERS {
                    let value = self.byte();
                    self.register(register, value, sink);
                }
            }
            op::WIDE_BEND => {
                let change = self.byte() as i8;
                self.set_pitch(self.pitch.wrapping_add_signed(change.into()), sink);
            }
            op::SAMPLE => {
                let (start, low, high, quiet) = (self.target(true), self.byte(), self.byte(), usize::from(self.byte()));
                let blocks = usize::from(high - u8::from(low != 0)) << 8 | usize::from(low);
                let (_cached, is_half_rate) = (self.byte(), self.byte() & op::SAMPLE_AT_HALF_RATE != 0);
                let values = dac::unpack(&self.bytes[start..], blocks - quiet, quiet, is_half_rate);
                sink(Output::Sample(values.into_iter().map(u8::cast_signed).collect()));
            }
            op::OPERATOR_PITCH => {
                let register = self.byte();
                [register + 4, register].into_iter().for_each(|register| sink(Output::Fm(0, register, self.byte())));
            }
            op::CHANNEL_3_MODE => sink(Output::Fm(0, 0x27, self.byte())),
            op::CHIP_REGISTER => sink(Output::Fm(0, self.byte(), self.byte())),
            command @ op::REGISTER..0x60 => {
                let (index, value) = (command - op::REGISTER, self.byte());
                self.register(if index < 28 { 0x30 } else { 0x40 } + 4 * index, value, sink);
            }
            command @ ..op::FM_PITCH => {
                self.set_pitch(self.pitch.wrapping_add_signed(i16::from(command) - i16::from(op::BEND)), sink);
                self.wait = 1;
            }
            command @ ..op::PSG_PITCH if self.channel >= PSG => {
                sink(Output::Psg(self.psg_latch() | 0x10 | command & 15));
                self.wait = u32::from(command >> 4 & 3);
            }
            command => {
                let pitch = u16::from_be_bytes([command & 0x3F, self.byte()]);
                let is_note = command >= op::NOTE && self.channel < PSG;
                is_note.then(|| self.key(0, sink));
                self.set_pitch(pitch, sink);
                is_note.then(|| self.key(0xF0, sink));
            }
        }
    }
}
