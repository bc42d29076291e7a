//! Sharing out channels and voices among effects.

use super::time::{Duration, Instant};
use super::{command, parts, reserved};
use crate::bank::Pin;
use crate::formats::Effect;
use crate::formats::sound::channel;

/// A set of channels has a bit for each, and the three voices follow.
const FIRST_VOICE: u8 = channel::PCM;
pub const VOICES: u16 = 0b111 << FIRST_VOICE;
const MOST: usize = FIRST_VOICE as usize + 3;
/// The ticks by which the driver may start later than was reckoned.
const LATENCY: u32 = 2;

struct Playing {
    effect: &'static Effect,
    pin: Pin,
    started: Instant,
    length: Duration,
    channels: u16,
}

impl Playing {
    #[inline(always)]
    fn has_ended(&self, now: Instant) -> bool {
        self.started.until(now) >= self.length
    }
}

/// The oldest first. No two share a channel.
pub struct Effects(heapless::Vec<Playing, MOST>);

impl Effects {
    pub const fn new() -> Self {
        Self(heapless::Vec::new())
    }

    pub fn is_playing(&self, effect: &Effect) -> bool {
        self.0.iter().any(|playing| playing.effect == effect && !playing.has_ended(Instant::now()))
    }

    /// The channels or voices that an effect has, or had when it ended.
    #[inline(always)]
    pub fn channels(&self, effect: &Effect) -> u16 {
        self.channels_of(|playing| playing.effect == effect)
    }

    /// Whether an effect that has not ended has any of these channels.
    pub fn sounds_on(&self, channels: u16) -> bool {
        self.0.iter().any(|playing| playing.channels & channels != 0 && !playing.has_ended(Instant::now()))
    }

    /// Forgets the effects that have ended. The driver has let go of their channels by itself, or is about to.
    #[inline(always)]
    pub fn remove_ended(&mut self, now: Instant) {
        let ended = self.channels_of(|playing| playing.has_ended(now));
        if ended != 0 {
            // A window may get another page at once, so an effect that holds one is not left to run out.
            self.remove(ended, self.channels_of(|playing| playing.pin.holds_window()));
        }
    }

    /// Stops one effect wherever it plays, or else all of them.
    #[inline(always)]
    pub fn stop(&mut self, effect: Option<&Effect>) {
        self.remove(self.channels_of(|playing| effect.is_none_or(|effect| playing.effect == effect)), !0);
    }

    #[inline(always)]
    fn channels_of(&self, condition: impl Fn(&Playing) -> bool) -> u16 {
        self.0.iter().filter(|playing| condition(playing)).fold(0, |channels, playing| channels | playing.channels)
    }

    /// Removes each effect that has any of `channels`. The driver is told to stop those of its channels that are in
    /// `to_stop`.
    #[inline(never)]
    pub fn remove(&mut self, channels: u16, to_stop: u16) {
        self.0.retain(|playing| {
            if playing.channels & channels == 0 {
                return true;
            }
            stop_channels(playing.channels & to_stop);
            command::finish_with(&playing.pin);
            false
        });
    }

    /// The voice that is free, or else the one whose effect matters least.
    #[inline(always)]
    fn voice(&self) -> u16 {
        let free = VOICES & !self.channels_of(|_| true);
        if free != 0 {
            return free & free.wrapping_neg();
        }
        let (mut weakest, mut lowest) = (0, u8::MAX);
        // From the newest, so that the oldest wins a tie.
        for playing in self.0.iter().rev() {
            if playing.channels & VOICES != 0 && playing.effect.priority() <= lowest {
                (weakest, lowest) = (playing.channels, playing.effect.priority());
            }
        }
        weakest
    }

    /// The channels of an effect that has started on them in this frame, and so would sound no different if it started
    /// again. A sample would take another voice, and an effect that has been steered would be put back.
    #[inline(always)]
    fn just_started(&self, effect: &Effect, now: Instant) -> Option<u16> {
        let is_it = |playing: &&Playing| playing.effect == effect && playing.started.until(now) == Duration::ZERO;
        let may_count = effect.__channels() != 0 && !parts::controls::is_loaded();
        self.0.iter().take_while(|_| may_count).find(is_it).map(|playing| playing.channels)
    }

    /// Returns the channels or the voice that it has got, if any. `volume_mode` is for a sample's voice.
    #[inline(never)]
    pub fn play(&mut self, effect: &'static Effect, volume_mode: u8) -> u16 {
        parts::effects::load();
        let now = Instant::now();
        if let Some(channels) = self.just_started(effect, now) {
            return channels;
        }
        self.remove_ended(now);
        let score = effect.__score();
        let channels = match effect.__channels() {
            0 => self.voice(),
            channels if channels & reserved::channels() != 0 => return 0,
            channels => channels,
        };
        let mut is_replacing = false;
        for playing in self.0.iter().filter(|playing| playing.channels & channels != 0) {
            if playing.effect.priority() > effect.priority() {
                return 0;
            }
            is_replacing = true;
        }
        // In a ROM with banks, the effects that it replaces may hold the window that it needs.
        let Some(pin) = Pin::new(score.bytes).or_else(|| {
            self.remove(channels, !0);
            Pin::new(score.bytes)
        }) else {
            return 0;
        };
        let (block_count, mode) = effect.__voice();
        match score.tracks {
            [] => command::set_voice(voice_number(channels), pin.address(), block_count, mode | volume_mode),
            tracks => command::start_tracks(tracks, &pin, true),
        }
        if is_replacing {
            // Starting on a channel has stopped what was there.
            self.remove(channels, !channels);
        }
        let length = if effect.loops() { Duration::FOR_EVER } else { Duration::ticks(effect.ticks() + LATENCY) };
        self.0.push(Playing { effect, pin, started: now, length, channels }).map_or(0, |()| channels)
    }
}

/// The driver's number for the voice that is the only one in a set.
fn voice_number(channels: u16) -> u8 {
    (channels >> FIRST_VOICE >> 1) as u8
}

/// The driver's numbers for the voices in a set.
#[inline(always)]
pub fn voices_in(channels: u16) -> impl Iterator<Item = u8> {
    (0..3).filter(move |voice| (channels >> FIRST_VOICE) as u8 >> voice & 1 != 0)
}

/// They are those of one effect: a voice, or some FM and PSG channels.
#[inline(always)]
fn stop_channels(mut channels: u16) {
    if channels & VOICES != 0 {
        return command::set_voice(voice_number(channels), 0, 0, 0);
    }
    let mut channel = 0;
    while channels != 0 {
        if channels & 1 != 0 {
            command::stop_track(channel);
        }
        (channels, channel) = (channels >> 1, channel + 1);
    }
}
