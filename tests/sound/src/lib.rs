//! The songs and effects of the sound tests, and what the tests can ask of the `player` program.

#![no_std]

use megadrive::formats::{Effect, Music};

megadrive::include_assets!();
include!(concat!(env!("OUT_DIR"), "/lists.rs"));

/// An asset, and where it came from.
pub struct Entry<T: 'static> {
    /// As packed.
    pub asset: &'static T,
    /// Its path.
    pub file: &'static str,
}

/// The first word of a request. An index or a setting follows, and then ticks or an effect's setting.
#[allow(missing_docs, reason = "they are the methods of `Sound`")]
pub mod request {
    pub const PLAY_MUSIC: u16 = 1;
    pub const STOP_MUSIC: u16 = 2;
    pub const PAUSE_MUSIC: u16 = 3;
    pub const RESUME_MUSIC: u16 = 4;
    pub const FADE_MUSIC: u16 = 5;
    pub const FADE_OUT_MUSIC: u16 = 6;
    pub const PLAY: u16 = 7;
    pub const STOP_EFFECTS: u16 = 8;
    /// Fills every vblank with DMA from now on.
    pub const FILL_BLANKS: u16 = 9;
    /// Commits only every few frames from now on.
    pub const DROP_FRAMES: u16 = 10;
    pub const STOP: u16 = 11;
    /// The pan is in the high byte of the volume.
    pub const PLAY_AT: u16 = 12;
    pub const SET_PITCH: u16 = 13;
    pub const SET_VOLUME: u16 = 14;
    pub const SET_PAN: u16 = 15;
    /// Raises an effect's pitch by some cents in each frame from now on.
    pub const SWEEP: u16 = 16;
    pub const PLAY_JINGLE: u16 = 17;
    pub const SET_MUSIC_TEMPO: u16 = 18;
    pub const SET_FM_VOLUME: u16 = 19;
    pub const SET_PSG_VOLUME: u16 = 20;
    /// Reserves an FM channel and a PSG channel, and holds 660 Hz and 1,598 Hz on them.
    pub const RESERVE: u16 = 21;
    pub const RELEASE: u16 = 22;
    /// With a program that never stops reading the ROM, and copies a byte of its memory to the PSG when that changes.
    pub const REPLACE_DRIVER: u16 = 23;
    /// Sets that byte.
    pub const WRITE_Z80: u16 = 24;
}
