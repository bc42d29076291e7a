//! Writing the VGM and WAV files that the tests play.
#![allow(dead_code, reason = "the build script and the tests each use a part")]

use std::f64::consts::TAU;

pub struct Vgm {
    pub bytes: Vec<u8>,
    time: u32,
}

impl Vgm {
    pub fn new() -> Vgm {
        let mut vgm = Vgm { bytes: [&b"Vgm "[..], &[0; 124]].concat(), time: 0 };
        vgm.field(0x08, 0x160).field(0x0C, 3_579_545).field(0x2C, 7_670_454).field(0x34, 0x80 - 0x34);
        vgm
    }

    pub fn field(&mut self, at: usize, value: u32) -> &mut Self {
        self.bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
        self
    }

    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self
    }

    pub fn wait(&mut self, time: u16) -> &mut Self {
        self.time += u32::from(time);
        self.raw(&[0x61]).raw(&time.to_le_bytes())
    }

    pub fn loop_here(&mut self) -> &mut Self {
        self.field(0x1C, self.bytes.len() as u32 - 0x1C)
    }

    pub fn fm(&mut self, channel: u8, register: u8, value: u8) -> &mut Self {
        self.raw(&[0x52 + channel / 3, register + channel % 3, value])
    }

    pub fn fm_pitch(&mut self, channel: u8, pitch: u16) -> &mut Self {
        self.fm(channel, 0xA4, (pitch >> 8) as u8).fm(channel, 0xA0, pitch as u8)
    }

    pub fn key(&mut self, channel: u8, operators: u8) -> &mut Self {
        self.fm(0, 0x28, operators << 4 | (channel / 3 * 4 + channel % 3))
    }

    /// An instrument of one operator, tuned to 440 Hz.
    pub fn sine(&mut self, channel: u8) -> &mut Self {
        for (register, value) in [(0x3C, 1), (0x40, 127), (0x44, 127), (0x48, 127), (0x4C, 8), (0x5C, 31), (0x8C, 15)] {
            self.fm(channel, register, value);
        }
        self.fm_pitch(channel, 4 << 11 | 1083)
    }

    pub fn period(&mut self, channel: u8, period: u16) -> &mut Self {
        self.raw(&[0x50, 0x80 | channel << 5 | period as u8 & 15]);
        if channel < 3 { self.raw(&[0x50, (period >> 4) as u8]) } else { self }
    }

    pub fn attenuation(&mut self, channel: u8, attenuation: u8) -> &mut Self {
        self.raw(&[0x50, 0x90 | channel << 5 | attenuation])
    }

    /// A data block of a sine wave.
    pub fn tone_block(&mut self, hertz: f64, rate: u32, count: u32) -> &mut Self {
        let values: Vec<_> = sine(hertz, rate, count).map(|value| (128.5 + 40.0 * value) as u8).collect();
        self.block(&values)
    }

    pub fn block(&mut self, values: &[u8]) -> &mut Self {
        self.raw(&[0x67, 0x66, 0]).raw(&(values.len() as u32).to_le_bytes()).raw(values).fm(0, 0x2B, 0x80)
    }

    pub fn stream(&mut self, block: u8, rate: u32) -> &mut Self {
        self.raw(&[0x90, 0, 2, 0, 0x2A, 0x91, 0, 0, 1, 0, 0x92, 0])
            .raw(&rate.to_le_bytes())
            .raw(&[0x95, 0, block, 0, 0])
    }

    /// Plays from the data a value at a time, with `pace` between them.
    pub fn direct(&mut self, offset: u32, count: u32, pace: u8) -> &mut Self {
        self.time += count * u32::from(pace);
        self.raw(&[0xE0]).raw(&offset.to_le_bytes()).raw(&vec![0x80 + pace; count as usize])
    }

    pub fn end(&mut self) -> Vec<u8> {
        self.raw(&[0x66]);
        let (size, time) = (self.bytes.len() as u32, self.time);
        self.field(0x04, size - 4).field(0x18, time).bytes.clone()
    }
}

fn sine(hertz: f64, rate: u32, count: u32) -> impl Iterator<Item = f64> {
    (0..count).map(move |index| (TAU * hertz * f64::from(index) / f64::from(rate)).sin())
}

/// In 16 bits at 44.1 kHz.
pub fn tone_wav(hertz: f64, level: f64, seconds: f64) -> Vec<u8> {
    let values = sine(hertz, 44_100, (seconds * 44_100.0) as u32).map(|value| (value * level * 32767.0) as i16);
    wav(&values.collect::<Vec<_>>(), 44_100)
}

pub fn wav(values: &[i16], rate: u32) -> Vec<u8> {
    let fields = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let data: Vec<_> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    let (format, size) = (fields(&[16, 0x1_0001, rate, 2 * rate, 0x10_0002]), data.len() as u32);
    [b"RIFF", &fields(&[36 + size])[..], b"WAVEfmt ", &format, b"data", &fields(&[size]), &data].concat()
}

/// Like [`drum_values`], but of 10 loud blocks and 10 faint ones.
pub fn thud() -> [i8; 1280] {
    let mut random = fastrand::Rng::with_seed(9);
    std::array::from_fn(|index| if index < 640 { random.i8(-120..=120) | 1 } else { random.i8(-3..=3) | 1 })
}

/// Ten seconds: twenty beeps of FM at 440 Hz, the PSG at 2,237 Hz and a streamed sample at 1,000 Hz.
pub fn metronome() -> Vgm {
    let mut vgm = Vgm::new();
    vgm.tone_block(1000.0, 22_050, 22_050 * 2 / 5).sine(0).period(0, 50);
    for _ in 0..20 {
        vgm.key(0, 15).attenuation(0, 0).stream(0, 22_050).wait(24 * 735);
        vgm.key(0, 0).attenuation(0, 15).wait(6 * 735);
    }
    vgm
}

/// Two seconds at the driver's rate: 20 blocks of loud noise, and then 400 in which it is faint. None of it is 0.
pub fn drum_values() -> Vec<i8> {
    let mut random = fastrand::Rng::with_seed(8);
    let mut value = |index| match index {
        ..1280 => random.i8(-120..=120) | 1,
        _ => [-4, -3, -2, -1, 1, 2, 3][random.usize(..7)],
    };
    (0..420 * 64).map(&mut value).collect()
}

/// Plays them once.
pub fn drum() -> Vec<u8> {
    let values: Vec<_> = drum_values().into_iter().map(|value| value as u8 ^ 0x80).collect();
    Vgm::new().block(&values).stream(0, 13_317).wait(44_100).wait(55_125).end()
}

/// The values of [`beat`]'s three drums, which together outgrow the driver's cache. None of them is 0.
pub fn beat_drums() -> [Vec<i8>; 3] {
    let mut random = fastrand::Rng::with_seed(10);
    [672, 768, 896].map(|length| (0..length).map(|_| random.i8(-120..=120) | 1).collect())
}

/// The order in which [`beat`] plays them.
pub const BEAT: [u8; 8] = [0, 1, 0, 2, 0, 1, 1, 2];

/// A loop of a drum and a higher note in every twelfth tick. The first drum is at half the driver's rate.
pub fn beat() -> Vec<u8> {
    let mut vgm = Vgm::new();
    beat_drums().iter().for_each(|drum| _ = vgm.block(&Vec::from_iter(drum.iter().map(|&value| value as u8 ^ 0x80))));
    vgm.sine(0).loop_here();
    for (drum, note) in BEAT.into_iter().zip(0..) {
        vgm.stream(drum, if drum == 0 { 6658 } else { 13_317 });
        vgm.key(0, 0).fm_pitch(0, 0x2300 + 20 * note).key(0, 15).wait(12 * 735);
    }
    vgm.end()
}

/// Sixteen notes on each channel, one in every seventh tick, with or without Furnace's hard envelope reset.
pub fn hard_resets(channels: &[u8], period: u16, has_resets: bool) -> Vec<u8> {
    let releases =
        |vgm: &mut Vgm, channel, value| (0x80..0x90).step_by(4).for_each(|at| _ = vgm.fm(channel, at, value));
    let (mut vgm, wait) = (Vgm::new(), if has_resets { 103 } else { 0 });
    channels.iter().for_each(|&channel| releases(vgm.sine(channel), channel, 0x21));
    vgm.wait(period);
    for note in 0..16 {
        for &channel in channels {
            releases(vgm.key(channel, 0), channel, if has_resets { 0x0F } else { 0x21 });
            vgm.fm_pitch(channel, 0x2300 + 20 * note);
        }
        vgm.wait(wait);
        for &channel in channels {
            releases(&mut vgm, channel, 0x21);
            vgm.key(channel, 15);
        }
        vgm.wait(7 * period - wait);
    }
    vgm.end()
}

/// Seeded changes of every kind that a song can make, `odds` in 100 for each channel and tick.
pub fn improvise(vgm: &mut Vgm, seed: u64, channels: &[u8], odds: u8, ticks: u32, period: u16) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut pitches = [400u16; 10];
    for _ in 0..ticks {
        for &channel in channels {
            let pitch = &mut pitches[usize::from(channel)];
            match (channel.checked_sub(6), if random.u8(..100) < odds { random.u8(..40) } else { 99 }) {
                (_, 99) => continue,
                (Some(psg), ..16) => vgm.attenuation(psg, random.u8(..16)),
                (Some(3), _) => vgm.period(3, random.u16(..8)),
                (Some(psg), kind) => {
                    *pitch = if kind < 28 { random.u16(..1024) } else { (*pitch + random.u16(..9) + 1020) % 1024 };
                    vgm.period(psg, *pitch)
                }
                (None, 0) => {
                    (0x30..0xA0).step_by(4).for_each(|register| _ = vgm.fm(channel, register, random.u8(..)));
                    continue;
                }
                (None, ..4) => vgm.fm(channel, 0xB0 + 4 * random.u8(..2), random.u8(..)),
                (None, ..12) => vgm.fm(channel, 0x30 + 4 * random.u8(..28), random.u8(..)),
                (None, ..16) => vgm.fm(channel, 0x40 + 4 * random.u8(..4), random.u8(..128)),
                (None, ..22) => {
                    *pitch = random.u16(..0x4000);
                    vgm.key(channel, 0).fm_pitch(channel, *pitch).key(channel, 15)
                }
                (None, ..28) => {
                    let reach = [16, 200][random.usize(..2)];
                    *pitch = pitch.wrapping_add_signed(random.i16(-reach..reach)) & 0x3FFF;
                    vgm.fm_pitch(channel, *pitch)
                }
                (None, ..32) if channel == 2 => {
                    let register = 0xA8 + random.u8(..3);
                    vgm.fm(0, 0x27, random.u8(..2) << 6).fm(0, register + 4, random.u8(..64)).fm(
                        0,
                        register,
                        random.u8(..),
                    )
                }
                (None, _) => vgm.key(channel, [0, 15, random.u8(..16)][random.usize(..3)]),
            };
        }
        vgm.wait(period);
    }
}
