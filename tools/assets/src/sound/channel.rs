//! A channel's changes as the driver's commands, less those that change nothing.

use mega_formats::sound::channel::{FM_6, NOISE, PSG};
use mega_formats::sound::op;

use super::hard_reset;
use super::log::Change;
use super::loudness::{CARRIERS, FM_STEP, PSG_STEP};
use super::tracks::Command;

/// From this many changed registers on, the whole instrument or all four levels are sent, which the driver does sooner.
const WHOLE_INSTRUMENT: usize = 6;
const ALL_LEVELS: usize = 3;

/// What the song has set a channel to, and what the driver has been told.
pub struct State {
    channel: u8,
    is_music: bool,
    decibels_quieter: f32,
    wanted: Settings,
    sent: Option<Settings>,
    key: u8,
}

#[derive(Clone, Copy)]
struct Settings {
    registers: [u8; 0xB8],
    pitch: u16,
    operator_pitches: [u16; 3],
    volume: u8,
}

impl State {
    pub fn new(channel: u8, is_music: bool, gain: f32) -> State {
        let mut wanted = Settings { registers: [0; 0xB8], pitch: 0, operator_pitches: [0; 3], volume: 15 };
        wanted.registers[0xB4] = 0xC0;
        State { channel, is_music, decibels_quieter: -20.0 * gain.log10(), wanted, sent: None, key: 0 }
    }

    /// The commands for one tick's changes.
    pub fn commands(&mut self, changes: &[Change]) -> Vec<Command> {
        let Some(place) = hard_reset::place_of_wait(changes, self.key) else { return self.at_once(changes) };
        // The new note's pitch goes with its key, where it costs no command of its own.
        let (pitches, before): (Vec<_>, Vec<_>) =
            changes[..place].iter().partition(|change| matches!(change, Change::Pitch { .. }));
        let mut commands = self.at_once(&before);
        commands.push(Command::Bytes(op::YIELD.into()));
        commands.extend(self.at_once(&[&pitches, &changes[place..]].concat()));
        commands
    }

    /// The commands for changes of which only the outcome is heard.
    fn at_once(&mut self, changes: &[Change]) -> Vec<Command> {
        // An effect finds the music's note still on.
        let mut keys = if self.sent.is_none() && !self.is_music { vec![0] } else { Vec::new() };
        let (was_off, mut sets_pitch) = (self.key == 0, false);
        for &change in changes {
            match change {
                Change::Register(register, value) => self.wanted.registers[usize::from(register)] = value,
                Change::Pitch { mask, bits } => {
                    (self.wanted.pitch, sets_pitch) = (self.wanted.pitch & !mask | bits, true)
                }
                Change::OperatorPitch(register, pitch) => {
                    self.wanted.operator_pitches[usize::from(register & 3)] = pitch
                }
                Change::Volume(volume) => self.wanted.volume = volume,
                Change::Key(key) if key != self.key => {
                    self.key = key;
                    keys.push(key);
                }
                Change::Key(_) | Change::EndOfWait => {}
            }
        }
        let now = self.for_the_driver();
        let commands = if self.channel < PSG { self.fm(&now, &keys, was_off) } else { self.psg(&now, sets_pitch) };
        self.sent = Some(now);
        commands
    }

    fn for_the_driver(&self) -> Settings {
        // What the song has silenced stays silent.
        let adjusted = |level: u8, silent: u8, step: f32| {
            let steps = if level == silent { 0.0 } else { (self.decibels_quieter / step).round() };
            (f32::from(level) + steps).clamp(0.0, silent.into()) as u8
        };
        let mut now = self.wanted;
        now.volume = adjusted(now.volume, 15, PSG_STEP);
        let carriers = CARRIERS[usize::from(now.registers[0xB0] & 7)];
        for (operator, level) in now.registers[0x40..0x50].iter_mut().step_by(4).enumerate() {
            *level &= 0x7F;
            if carriers >> operator & 1 != 0 {
                *level = adjusted(*level, 0x7F, FM_STEP) | 0x80;
            }
        }
        now
    }

    fn changed<T: PartialEq>(&self, now: &Settings, part: impl Fn(&Settings) -> T) -> bool {
        self.sent.as_ref().is_none_or(|sent| part(sent) != part(now))
    }

    /// A small change of pitch as a difference, so that one vibrato repeats on any note.
    fn bend(&self, now: &Settings) -> Option<i8> {
        i8::try_from(i32::from(now.pitch) - i32::from(self.sent.as_ref()?.pitch)).ok()
    }

    fn fm(&self, now: &Settings, mut keys: &[u8], was_off: bool) -> Vec<Command> {
        let key = |&key: &u8| Command::Bytes(if key == 0 { vec![op::KEY_OFF] } else { vec![op::KEY, key] });
        let mut commands = self.registers(now);
        if let [0, rest @ ..] = keys {
            // A note turns the key off itself, but too late if the instrument changes first.
            if !commands.is_empty() || rest.first() != Some(&0xF0) {
                commands.insert(0, key(&0));
            }
            keys = rest;
            if let [0xF0, rest @ ..] = keys {
                commands.push(pitch(op::NOTE, now, None));
                commands.extend(rest.iter().map(key));
                return commands;
            }
        } else if keys == [0xF0] && was_off {
            commands.push(pitch(op::NOTE, now, None));
            return commands;
        }
        if self.changed(now, |settings| settings.pitch) {
            commands.push(pitch(op::FM_PITCH, now, self.bend(now).filter(|_| keys.is_empty())));
        }
        commands.extend(keys.iter().map(key));
        commands
    }

    fn registers(&self, now: &Settings) -> Vec<Command> {
        let changed = |register: &u8| self.changed(now, |settings| settings.registers[usize::from(*register)]);
        let value = |register: u8| now.registers[usize::from(register)];
        let index = |register: u8| if register < 0xB0 { register - 0x30 } else { register - 0x40 } / 4;
        let one_by_one = |registers: &[u8]| -> Vec<_> {
            let single = |register| Command::Bytes(vec![op::REGISTER + index(register), value(register)]);
            registers.iter().copied().filter(changed).map(single).collect()
        };
        let (mut commands, mut levels) = (one_by_one(&op::INSTRUMENT_REGISTERS), one_by_one(&op::LEVEL_REGISTERS));
        if commands.len() >= WHOLE_INSTRUMENT {
            commands = vec![Command::Instrument(op::INSTRUMENT_REGISTERS.map(value))];
        }
        if levels.len() >= if self.is_music { ALL_LEVELS } else { 1 } {
            levels = vec![Command::Bytes([&[op::LEVELS], &op::LEVEL_REGISTERS.map(value)[..]].concat())];
        }
        commands.extend(one_by_one(&[0x90, 0x94, 0x98, 0x9C, 0xB4]).into_iter().chain(levels));
        let mut push = |bytes: &[u8]| commands.push(Command::Bytes(bytes.to_vec()));
        if self.channel == FM_6 && self.is_music {
            for register in [0x22, 0x2B].into_iter().filter(changed) {
                push(&[op::CHIP_REGISTER, register, value(register)]);
            }
        }
        if self.channel == 2 {
            if changed(&0x27) {
                push(&[op::CHANNEL_3_MODE, value(0x27)]);
            }
            for operator in (0..3).filter(|&operator| self.changed(now, |settings| settings.operator_pitches[operator]))
            {
                let [high, low] = now.operator_pitches[operator].to_be_bytes();
                push(&[op::OPERATOR_PITCH, 0xA8 + operator as u8, high, low]);
            }
        }
        commands
    }

    fn psg(&self, now: &Settings, sets_pitch: bool) -> Vec<Command> {
        let mut commands = Vec::new();
        // Setting the noise's mode restarts it, so that is never redundant.
        if self.changed(now, |settings| settings.pitch) || self.channel == NOISE && sets_pitch {
            let is_slide = self.channel != NOISE && self.sent.is_some_and(|sent| now.volume >= sent.volume);
            commands.push(pitch(op::PSG_PITCH, now, self.bend(now).filter(|bend| is_slide && bend.unsigned_abs() < 6)));
        }
        if self.changed(now, |settings| settings.volume) {
            commands.push(Command::Bytes(vec![op::VOLUME + now.volume]));
        }
        commands
    }
}

/// A bend if one is given, or else `command` with the whole pitch.
fn pitch(command: u8, now: &Settings, bend: Option<i8>) -> Command {
    Command::Bytes(match bend {
        Some(change) => vec![op::WIDE_BEND, change as u8],
        None => (u16::from(command) << 8 | now.pitch).to_be_bytes().to_vec(),
    })
}
