//! The driver's commands, as `z80/commands.asm` reads them. They are queued, and take effect together once sent.

use super::time;
use crate::bank::Pin;
use crate::formats::sound::{BLOCK, EFFECT_PERIODS, Track, op};
use crate::hw::{self, driver, queue_for_driver as queue};

#[inline(never)]
pub fn start_driver() {
    assert!(!hw::has_own_driver(), "the game has replaced the sound driver with its own");
    time::find_region();
    // A 50 Hz console's transfers are long enough to need a full ring.
    let lone_level = if time::region() == 0 { driver::LOW_LEVEL } else { driver::FULL_LEVEL };
    hw::start_driver(EFFECT_PERIODS[time::region()], lone_level as u8);
}

#[inline(always)]
pub fn send() {
    hw::release_to_driver();
}

/// An address in the Z80's window, and above it the bank.
#[inline(always)]
fn banked(address: u32) -> u32 {
    (address << 1) & 0xFF_0000 | u32::from(address as u16 | 0x8000)
}

#[inline(always)]
fn page(channel: u8) -> u16 {
    driver::FIRST_PAGE + u16::from(channel)
}

/// Has the driver copy whole, aligned blocks of the ROM to a place in its memory.
#[inline(always)]
pub fn load(place: u16, bytes: &'static [u8]) {
    let address = bytes.as_ptr().expose_provenance() as u32;
    queue(driver::do_load, place, banked(address) | ((bytes.len() / BLOCK) as u32) << 24);
}

#[inline(always)]
pub fn start_tracks(tracks: &[Track], pin: &Pin, is_effect: bool) {
    let (routine, place) = if is_effect {
        (driver::do_effect_track, driver::EFFECT_TRACK)
    } else {
        (driver::do_track, driver::SONG_TRACK)
    };
    for track in tracks {
        queue(routine, page(track.channel()) << 8 | place, banked(pin.address() + track.offset()));
    }
}

pub fn stop_track(channel: u8) {
    queue(driver::do_stop_effect, page(channel), 0);
}

/// Effects have voices 0 to 2. A count of 0 stops one.
#[inline(always)]
pub fn set_voice(voice: u8, address: u32, block_count: u16, mode: u8) {
    let address = banked(address);
    let first = u16::from(address as u8 | mode) << 8 | u16::from(voice);
    queue(driver::do_voice, first, address >> 8 | u32::from(block_count) << 16);
}

/// `mode` has only the bits of volume.
pub fn set_voice_volume(voice: u8, mode: u8) {
    let place = u16::from(voice) * driver::VOICE_BYTES + driver::V_MODE;
    queue(driver::do_sample_volume, u16::from(mode) << 8 | place, 0);
}

pub fn set_samples_pan(sides: u8) {
    queue(driver::do_sample_pan, sides.into(), 0);
}

/// `routine` is `do_pitch`, `do_volume` or `do_pan`.
#[inline(always)]
pub fn control(routine: u16, channels: u16, fm: u16, psg: u16) {
    queue(routine, channels, u32::from(psg) << 16 | u32::from(fm));
}

pub fn reserve(channel: u8) {
    queue(driver::do_reserve, page(channel), 0);
}

/// Runs a track's commands on a reserved channel.
#[inline(always)]
pub fn write(channel: u8, [first, second, third, fourth]: [u8; 4]) {
    let rest = u32::from_le_bytes([second, third, fourth, op::SLEEP]);
    queue(driver::do_write, u16::from(first) << 8 | page(channel), rest);
}

/// Puts the song aside for the tracks that are started next.
pub fn start_jingle(ticks: u16, song_waits: bool) {
    queue(driver::do_jingle, ticks, song_waits.into());
}

pub fn set_period(period: u32) {
    queue(driver::do_tempo, period as u16, period >> 16);
}

pub fn set_balance([fm, psg]: [u8; 2]) {
    queue(driver::do_balance, u16::from_le_bytes([fm, psg]), 0);
}

pub fn start_song(period: u32) {
    queue(driver::do_start_song, period as u16, period >> 16);
}

pub fn stop_song() {
    queue(driver::do_stop_song, 0, 0);
}

pub fn pause(is_paused: bool) {
    queue(driver::do_pause, is_paused.into(), 0);
}

/// `step` is the change at each tick, in 256ths of the goal's unit.
pub fn fade(goal: u8, step: u16, then_stop: bool) {
    queue(driver::do_fade, step << 8 | u16::from(goal), u32::from(step >> 8 | u16::from(then_stop) << 8));
}

/// Makes it safe to drop the pin of something that has been told to stop. Its window may get another page at once, so the
/// driver must have obeyed by then.
#[inline(always)]
pub fn finish_with(pin: &Pin) {
    if pin.holds_window() {
        hw::await_driver();
    }
}
