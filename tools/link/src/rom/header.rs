//! What a game says about itself in its ROM.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::at;
use crate::error::{Error, Result};

const NO_SERIAL: &str = "GM 00000000-00";

/// The parts of a ROM's header that a game chooses. All text is printable ASCII.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The title outside Japan, up to 48 characters.
    pub title: String,
    /// The title in Japan, if it differs.
    pub domestic_title: Option<String>,
    /// Up to 16 characters, by custom such as `(C)NAME 2030.JAN`.
    pub copyright: String,
    /// Up to 14 characters, by custom such as `GM 00000000-00`.
    pub serial: String,
    /// Up to 40 characters.
    pub notes: String,
    /// Where the game is meant to run; at least one.
    pub regions: Vec<Region>,
    /// The controllers that it supports.
    pub devices: Vec<Device>,
}

impl Header {
    /// A valid header for a game that sets nothing. The title is `name`, cut to fit, with `?` for what is not ASCII.
    pub fn new(name: &str) -> Self {
        Self {
            title: name.chars().map(|c| if is_allowed(c) { c } else { '?' }).take(at::TITLE.len()).collect(),
            domestic_title: None,
            copyright: String::new(),
            serial: NO_SERIAL.to_owned(),
            notes: String::new(),
            regions: vec![Region::Japan, Region::Americas, Region::Europe],
            devices: vec![Device::Pad3, Device::Pad6],
        }
    }

    /// Checks that every field can be written as it is.
    pub fn validate(&self) -> Result<()> {
        if self.regions.is_empty() {
            return Err(Error::new(format!("the ROM header needs at least one region of {}", names::<Region>())));
        }
        for (name, field, text) in self.texts() {
            if let Some(c) = text.chars().find(|&c| !is_allowed(c)) {
                return Err(Error::new(format!(
                    "the {name} {text:?} has the character {c:?}, but a ROM header takes only printable ASCII; \
                     spell it with plain Latin letters"
                )));
            }
            if text.len() > field.len() {
                return Err(Error::new(format!(
                    "the {name} {text:?} has {} characters, but a ROM header has room for {}; shorten it",
                    text.len(),
                    field.len()
                )));
            }
        }
        Ok(())
    }

    pub(super) fn has_own_serial(&self) -> bool {
        self.serial != NO_SERIAL
    }

    /// Each text field's name, place and contents.
    pub(super) fn texts(&self) -> [(&'static str, Range<usize>, String); 8] {
        [
            ("system name", at::SYSTEM, "SEGA MEGA DRIVE".to_owned()),
            ("title", at::TITLE, self.title.clone()),
            ("domestic title", at::DOMESTIC_TITLE, self.domestic_title.as_ref().unwrap_or(&self.title).clone()),
            ("copyright", at::COPYRIGHT, self.copyright.clone()),
            ("serial", at::SERIAL, self.serial.clone()),
            ("note", at::NOTES, self.notes.clone()),
            ("device list", at::DEVICES, letters(&self.devices)),
            ("region list", at::REGIONS, letters(&self.regions)),
        ]
    }
}

fn is_allowed(c: char) -> bool {
    matches!(c, ' '..='~')
}

/// A market, which fixes a console's language bit and its frame rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Region {
    /// `japan`: domestic, 60 Hz.
    Japan,
    /// `americas`: overseas, 60 Hz.
    #[default]
    Americas,
    /// `europe`: overseas, 50 Hz.
    Europe,
}

impl Region {
    /// Frames in a second, rounded.
    pub fn frame_rate(self) -> u32 {
        if self == Self::Europe { 50 } else { 60 }
    }

    /// The scanlines in a frame, with those of vblank.
    pub fn lines(self) -> u16 {
        if self == Self::Europe { 313 } else { 262 }
    }

    /// The 68000's cycles in a frame. A scanline takes 3,420 master clocks, and a cycle 7.
    pub fn frame_cycles(self) -> u64 {
        (u64::from(self.lines()) * 3420).div_ceil(7)
    }
}

/// Something that plugs into a controller port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// `pad3`: the 3-button pad.
    Pad3,
    /// `pad6`: the 6-button pad.
    Pad6,
    /// `sms-pad`: the Master System's pad.
    SmsPad,
    /// `multitap`.
    Multitap,
    /// `mouse`.
    Mouse,
    /// `light-gun`.
    LightGun,
    /// `analog`: an analogue joystick.
    Analog,
    /// `keyboard`.
    Keyboard,
    /// `trackball`.
    Trackball,
    /// `paddle`.
    Paddle,
}

/// A choice that has a name for people and a letter for the header.
pub(super) trait Lettered: Copy + PartialEq + 'static {
    const WHAT: &str;
    /// In the order in which the letters are written.
    const ALL: &[(Self, &str, char)];
}

impl Lettered for Region {
    const WHAT: &str = "region";
    const ALL: &[(Self, &str, char)] =
        &[(Self::Japan, "japan", 'J'), (Self::Americas, "americas", 'U'), (Self::Europe, "europe", 'E')];
}

impl Lettered for Device {
    const WHAT: &str = "device";
    const ALL: &[(Self, &str, char)] = &[
        (Self::Pad3, "pad3", 'J'),
        (Self::Pad6, "pad6", '6'),
        (Self::SmsPad, "sms-pad", '0'),
        (Self::Multitap, "multitap", '4'),
        (Self::Mouse, "mouse", 'M'),
        (Self::LightGun, "light-gun", 'G'),
        (Self::Analog, "analog", 'A'),
        (Self::Keyboard, "keyboard", 'K'),
        (Self::Trackball, "trackball", 'B'),
        (Self::Paddle, "paddle", 'V'),
    ];
}

fn letters<T: Lettered>(chosen: &[T]) -> String {
    T::ALL.iter().filter(|(choice, ..)| chosen.contains(choice)).map(|&(.., letter)| letter).collect()
}

pub(super) fn from_letters<T: Lettered>(letters: &str) -> Vec<T> {
    T::ALL.iter().filter(|&&(.., letter)| letters.contains(letter)).map(|&(choice, ..)| choice).collect()
}

fn names<T: Lettered>() -> String {
    T::ALL.iter().map(|(_, name, _)| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

fn parse<T: Lettered>(text: &str) -> Result<T> {
    let found = T::ALL.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(text.trim())).map(|&(choice, ..)| choice);
    found.ok_or_else(|| Error::new(format!("there is no {} {text:?}; choose from {}", T::WHAT, names::<T>())))
}

fn write_name<T: Lettered>(choice: T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    T::ALL.iter().filter(|entry| entry.0 == choice).try_for_each(|(_, name, _)| f.pad(name))
}

impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text)
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text)
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(*self, f)
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(*self, f)
    }
}
