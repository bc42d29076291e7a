//! Channels that a game takes from the song and the effects, and writes itself.

use core::cell::Cell;
use core::marker::PhantomData;

use super::{Sound, command, parts};
use crate::formats::sound::{channel, op};
use crate::global::global;
use crate::hw;

/// The song may have left it with a pitch for each operator.
const FM_3: u8 = 2;

global! {
    /// A bit for each.
    static RESERVED: Cell<u16> = Cell::new(0);
}

#[inline(always)]
pub fn channels() -> u16 {
    RESERVED.get().get()
}

/// A channel in the driver's numbering, which goes back to the song when this is dropped.
#[derive(Debug)]
struct Reserved(u8, PhantomData<*mut ()>);

impl Reserved {
    /// The driver does the writing, since it alone knows when a chip is between two halves of a write.
    #[inline(always)]
    fn run(&self, commands: [u8; 4]) {
        assert!(!hw::has_own_driver(), "the game has replaced the sound driver with its own");
        command::write(self.0, commands);
        command::send();
    }

    #[inline(always)]
    fn note(&self, _register: u8, _value: u16) {
        #[cfg(not(target_arch = "m68k"))]
        super::testing::note_write(self.0, _register, _value);
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        RESERVED.get().set(channels() & !(1 << self.0));
        if !hw::has_own_driver() {
            command::stop_track(self.0);
            command::send();
        }
    }
}

/// One of the YM2612's six channels, from [`Sound::reserve_fm`]. Dropping it gives the channel back to the song.
///
/// ```
/// # let (mut console, machine) = megadrive::testing::console();
/// let mut channel = console.sound.reserve_fm(4).unwrap();
/// // Algorithm 7, and the last operator's multiple, level and attack.
/// channel.write(&[(0xB0, 7), (0x3C, 1), (0x4C, 8), (0x5C, 31)]);
/// channel.set_frequency(4, 1083);
/// channel.key_on();
/// assert_eq!(machine.fm_register(4, 0x4C), Some(8));
/// channel.key_off();
/// ```
#[derive(Debug)]
pub struct FmChannel(Reserved);

/// One of the PSG's four channels, from [`Sound::reserve_psg`]. Dropping it gives the channel back to the song.
///
/// ```
/// # let (mut console, machine) = megadrive::testing::console();
/// let mut channel = console.sound.reserve_psg(2).unwrap();
/// channel.set_period(254); // 440 Hz
/// channel.set_attenuation(2);
/// assert_eq!(machine.psg_period(2), Some(254));
/// ```
#[derive(Debug)]
pub struct PsgChannel(Reserved);

impl Sound {
    /// Silences an FM channel, from 1 to 6, and keeps the song and all effects off it while the result lives.
    /// It gives `None` if the channel is reserved already. Reserving channel 6 silences the song's samples, and
    /// effects' samples still take its place.
    ///
    /// # Panics
    /// If there is no such channel.
    #[doc(alias("YM2612_write", "YM2612_writeReg"))]
    #[track_caller]
    pub fn reserve_fm(&mut self, channel: u8) -> Option<FmChannel> {
        assert!(matches!(channel, 1..=6), "FM channels are numbered from 1 to 6");
        self.reserve(channel - 1).map(FmChannel)
    }

    /// The same as [`reserve_fm`](Self::reserve_fm) for the PSG, whose channels 1 to 3 play tones and 4 plays noise.
    ///
    /// # Panics
    /// If there is no such channel.
    #[doc(alias("PSG_write", "PSG_setTone", "PSG_setEnvelope", "PSG_setNoise"))]
    #[track_caller]
    pub fn reserve_psg(&mut self, channel: u8) -> Option<PsgChannel> {
        assert!(matches!(channel, 1..=4), "PSG channels are numbered from 1 to 4");
        self.reserve(channel::PSG + channel - 1).map(PsgChannel)
    }

    #[inline(never)]
    fn reserve(&mut self, channel: u8) -> Option<Reserved> {
        let bit = 1 << channel;
        (channels() & bit == 0).then(|| {
            RESERVED.get().set(channels() | bit);
            self.change(|state| {
                state.effects.remove(bit, !0);
                parts::effects::load();
                parts::reserved::load();
                command::reserve(channel);
                if channel == FM_3 {
                    command::write(channel, [op::CHANNEL_3_MODE, 0, op::SLEEP, op::SLEEP]);
                }
            });
            Reserved(channel, PhantomData)
        })
    }
}

impl FmChannel {
    /// Writes pairs of a register and its value, in order. Registers have the numbers of the first channel's: every
    /// fourth from `0x30` to `0x9C`, `0xB0` and `0xB4`.
    ///
    /// The channel starts with its four levels at 127 and the fastest release. Its other registers are as the song left them.
    ///
    /// # Panics
    /// For any other register.
    #[track_caller]
    pub fn write(&mut self, registers: &[(u8, u8)]) {
        for pair in registers.chunks(2) {
            let mut commands = [op::SLEEP; 4];
            for (command, &(register, value)) in commands.as_chunks_mut().0.iter_mut().zip(pair) {
                assert!(
                    register & 3 == 0 && matches!(register, 0x30..0xA0 | 0xB0 | 0xB4),
                    "an FM channel's registers are every fourth from 0x30 to 0x9C, 0xB0 and 0xB4"
                );
                *command = [op::REGISTER + (register - if register < 0xB0 { 0x30 } else { 0x40 }) / 4, value];
                self.0.note(register, value.into());
            }
            self.0.run(commands);
        }
    }

    /// Sets registers `0xA4` and `0xA0`. `block` is the octave, up to 7, and `number` goes up to 2,047; more is taken as
    /// the most. Block 4 and number 1,083 make 440 Hz.
    pub fn set_frequency(&mut self, block: u8, number: u16) {
        let [high, low] = (u16::from(block.min(7)) << 11 | number.min(0x7FF)).to_be_bytes();
        self.0.run([op::FM_PITCH | high, low, op::SLEEP, op::SLEEP]);
        self.0.note(0xA4, high.into());
        self.0.note(0xA0, low.into());
    }

    /// Starts a note on all four operators, in place of any that is sounding.
    pub fn key_on(&mut self) {
        self.0.run([op::KEY_OFF, op::KEY, 0xF0, op::SLEEP]);
        self.0.note(0x28, 0xF0);
    }

    /// Releases the note.
    pub fn key_off(&mut self) {
        self.0.run([op::KEY_OFF, op::SLEEP, op::SLEEP, op::SLEEP]);
        self.0.note(0x28, 0);
    }
}

impl PsgChannel {
    /// A tone has 111,861 Hz divided by its period, which goes up to 1,023; more is taken as the most.
    ///
    /// Noise has a mode instead, up to 7. Modes 0 to 2 are three falling rates, and 3 follows tone channel 3. Add 4 for
    /// white noise in place of a buzz.
    pub fn set_period(&mut self, period: u16) {
        let period = period.min(if self.0.0 == channel::NOISE { 7 } else { 0x3FF });
        let [high, low] = period.to_be_bytes();
        self.0.run([op::PSG_PITCH | high, low, op::SLEEP, op::SLEEP]);
        self.0.note(op::PSG_PITCH, period);
    }

    /// In steps of 2 dB, from 0 for the loudest. The channel starts at 15, which like any more is silence.
    pub fn set_attenuation(&mut self, attenuation: u8) {
        let attenuation = attenuation.min(15);
        self.0.run([op::VOLUME | attenuation, op::SLEEP, op::SLEEP, op::SLEEP]);
        self.0.note(op::VOLUME, attenuation.into());
    }
}
