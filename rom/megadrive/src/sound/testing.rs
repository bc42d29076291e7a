//! What host tests can learn about sound, beyond what [`Sound`](super::Sound) tells a game.

use core::cell::RefCell;
use std::collections::BTreeMap;
use std::vec::Vec;

use super::Pan;
use crate::formats::Effect;
use crate::formats::sound::{channel, op};
use crate::global::global;
use crate::testing::Machine;

/// What a game has set an effect to since it last started, from [`Machine::effect_settings`].
///
/// ```
/// # use megadrive::formats::Effect;
/// # fn example(machine: &megadrive::testing::Machine, engine: &'static Effect) {
/// assert!(machine.effect_settings(engine).pitch > 0);
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EffectSettings {
    /// In cents.
    pub pitch: i16,
    /// As a percentage.
    pub volume: u8,
    /// The speakers.
    pub pan: Pan,
}

/// What a game has set the music to, from [`Machine::music_settings`]. All are percentages.
///
/// ```
/// let (mut console, machine) = megadrive::testing::console();
/// console.sound.set_psg_volume(40);
/// assert_eq!(machine.music_settings().psg_volume, 40);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MusicSettings {
    /// Of the song that started last.
    pub tempo: u16,
    /// From `set_fm_volume`.
    pub fm_volume: u8,
    /// From `set_psg_volume`.
    pub psg_volume: u8,
}

const AS_WRITTEN: EffectSettings = EffectSettings { pitch: 0, volume: 100, pan: Pan::Center };

struct Notes {
    started: Vec<&'static Effect>,
    effects: BTreeMap<*const Effect, EffectSettings>,
    music: MusicSettings,
    /// By channel and register. The PSG's have the numbers of the commands that write them.
    registers: BTreeMap<(u8, u8), u16>,
}

global! {
    static NOTES: RefCell<Notes> = RefCell::new(Notes {
        started: Vec::new(),
        effects: BTreeMap::new(),
        music: MusicSettings { tempo: 100, fm_volume: 100, psg_volume: 100 },
        registers: BTreeMap::new(),
    });
}

pub fn note_effect(effect: &'static Effect, volume: u8, pan: Pan) {
    NOTES.get().borrow_mut().started.push(effect);
    note_setting(effect, |settings| *settings = EffectSettings { pitch: 0, volume: volume.min(100), pan });
}

pub fn note_setting(effect: &Effect, change: impl FnOnce(&mut EffectSettings)) {
    change(NOTES.get().borrow_mut().effects.entry(effect).or_insert(AS_WRITTEN));
}

pub fn note_music(change: impl FnOnce(&mut MusicSettings)) {
    change(&mut NOTES.get().borrow_mut().music);
}

pub fn note_write(channel: u8, register: u8, value: u16) {
    NOTES.get().borrow_mut().registers.insert((channel, register), value);
}

fn written(first: u8, number: u8, register: u8) -> Option<u16> {
    NOTES.get().borrow().registers.get(&(first.checked_add(number.checked_sub(1)?)?, register)).copied()
}

impl Machine {
    /// The effects that have started since this was last called, in order.
    ///
    /// ```
    /// # use megadrive::{Console, formats::Effect, testing::Machine};
    /// # fn example(console: &mut Console, machine: &Machine, jump: &'static Effect) {
    /// console.sound.play(jump);
    /// assert_eq!(machine.take_effects(), [jump]);
    /// # }
    /// ```
    pub fn take_effects(&self) -> Vec<&'static Effect> {
        core::mem::take(&mut NOTES.get().borrow_mut().started)
    }

    /// An effect's pitch, volume and pan.
    pub fn effect_settings(&self, effect: &Effect) -> EffectSettings {
        NOTES.get().borrow().effects.get(&core::ptr::from_ref(effect)).copied().unwrap_or(AS_WRITTEN)
    }

    /// The song's tempo, and the volumes of its chips.
    pub fn music_settings(&self) -> MusicSettings {
        NOTES.get().borrow().music
    }

    /// What the game last wrote to a register of an [FM channel that it reserved](super::FmChannel). Its frequency is at
    /// `0xA4` and `0xA0`, and `0x28` is `0xF0` while its key is on.
    pub fn fm_register(&self, channel: u8, register: u8) -> Option<u8> {
        written(0, channel, register).map(|value| value as u8)
    }

    /// The period that the game last gave a [PSG channel that it reserved](super::PsgChannel).
    pub fn psg_period(&self, channel: u8) -> Option<u16> {
        written(channel::PSG, channel, op::PSG_PITCH)
    }

    /// The attenuation that the game last gave a [PSG channel that it reserved](super::PsgChannel).
    ///
    /// ```
    /// # let (mut console, machine) = megadrive::testing::console();
    /// let mut horn = console.sound.reserve_psg(1).unwrap();
    /// horn.set_attenuation(3);
    /// assert_eq!(machine.psg_attenuation(1), Some(3));
    /// ```
    pub fn psg_attenuation(&self, channel: u8) -> Option<u8> {
        written(channel::PSG, channel, op::VOLUME).map(|value| value as u8)
    }
}
