//! The song and its volume.

use super::time::{self, Duration, Instant};
use super::volume::{SILENT, attenuation};
use super::{command, jingle, pace, parts};
use crate::bank::Pin;
use crate::formats::Music;

const AT_ONCE: u16 = (SILENT as u16) << 8;
/// The ticks by which the driver may start or end later than was reckoned.
const LATENCY: u32 = 3;

struct Song {
    music: &'static Music,
    pin: Pin,
    started: Instant,
    paused: Option<Instant>,
}

#[derive(Clone, Copy)]
struct Fade {
    started: Instant,
    /// In 256ths, like the step.
    from: u16,
    goal: u8,
    step: u16,
    then_stop: bool,
}

pub struct MusicPlayer {
    song: Option<Song>,
    /// What songs start with.
    attenuation: u8,
    fade: Fade,
}

impl Song {
    /// How long it has been since it started, less its pauses.
    #[inline(always)]
    fn running_time(&self) -> Duration {
        self.started.until(self.paused.unwrap_or_else(Instant::now))
    }

    #[inline(always)]
    fn has_ended(&self) -> bool {
        if jingle::is_alone() {
            return !jingle::lasts_at(self.running_time());
        }
        !self.music.loops() && pace::played(self.running_time()) >= Duration::ticks(self.music.ticks() + LATENCY)
    }
}

impl Fade {
    /// How far it has still to go after some more ticks.
    #[inline(never)]
    fn left_after(&self, ticks: u32) -> u16 {
        let ticks = (self.started.until(Instant::now()).whole_ticks() + ticks).min(0xFFFF) as u16;
        let whole = self.from.abs_diff(u16::from(self.goal) << 8);
        u32::from(whole).saturating_sub(u32::from(ticks) * u32::from(self.step)) as u16
    }
}

impl MusicPlayer {
    pub const fn new() -> Self {
        let fade = Fade { started: Instant::START, from: 0, goal: 0, step: 0, then_stop: false };
        Self { song: None, attenuation: 0, fade }
    }

    #[inline(never)]
    pub fn current(&self) -> Option<&'static Music> {
        let song = self.song.as_ref()?;
        let has_ended = song.has_ended();
        // The driver takes a fade's first step at once, and must not stop a song that still counts as playing.
        let has_faded = self.fade.then_stop && self.fade.left_after(2) == 0;
        (!has_ended && !has_faded).then_some(song.music)
    }

    pub fn is_playing(&self) -> bool {
        self.current().is_some() && self.song.as_ref().is_some_and(|song| song.paused.is_none())
    }

    #[inline(always)]
    pub fn remove_ended(&mut self) {
        let may_end = self.song.as_ref().is_some_and(|song| !song.music.loops() || self.fade.then_stop);
        if (may_end || jingle::is_alone()) && self.current().is_none() {
            self.stop();
        }
        if let Some(song) = self.song.as_ref().filter(|_| jingle::is_held()) {
            jingle::release_if_over(song.running_time());
        }
    }

    #[inline(never)]
    pub fn stop(&mut self) {
        if let Some(song) = self.song.take() {
            command::stop_song();
            command::finish_with(&song.pin);
            jingle::release();
            pace::reset();
        }
    }

    /// It fails only if its bank finds no window.
    #[inline(never)]
    pub fn play(&mut self, music: &'static Music) -> bool {
        self.stop();
        let (score, periods) = music.__parts();
        let Some(pin) = Pin::new(score.bytes) else { return false };
        if self.fade.then_stop {
            self.start_fade(self.attenuation, 0, false);
        }
        command::start_tracks(score.tracks, &pin, false);
        command::start_song(periods[time::region()]);
        self.song = Some(Song { music, pin, started: Instant::now(), paused: None });
        true
    }

    /// As [`Self::play`].
    #[inline(never)]
    pub fn play_jingle(&mut self, music: &'static Music) -> bool {
        if self.fade.then_stop {
            self.stop();
            self.start_fade(self.attenuation, 0, false);
        }
        let Some(pin) = Pin::new(music.__parts().0.bytes) else { return false };
        let (now, is_alone) = (Instant::now(), self.song.is_none() || jingle::is_alone());
        // With no song to wait, the jingle stands in for one, so that it can be paused, faded and stopped.
        let song = match &mut self.song {
            Some(song) => song,
            none => {
                let Some(pin) = Pin::new(music.__parts().0.bytes) else { return false };
                none.insert(Song { music, pin, started: now, paused: None })
            }
        };
        if let Some(paused) = song.paused.take() {
            song.started = song.started.delayed(paused, now);
        }
        let running_time = song.started.until(now);
        pace::wait(running_time, jingle::start(music, pin, running_time, is_alone));
        true
    }

    pub fn is_jingle_playing(&self) -> bool {
        self.current().is_some() && self.song.as_ref().is_some_and(|song| jingle::lasts_at(song.running_time()))
    }

    pub fn set_tempo(&mut self, percent: u16) {
        if let Some(song) = &self.song {
            let period = song.music.__parts().1[time::region()];
            parts::settings::load();
            command::set_period(pace::set_tempo(song.running_time(), percent, period));
        }
    }

    /// The song that is playing or paused, and how much of it has been played.
    #[inline(always)]
    pub fn played(&self) -> Option<(&'static Music, Duration)> {
        let music = self.current().filter(|_| !jingle::is_alone())?;
        Some((music, pace::played(self.song.as_ref()?.running_time())))
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        let Some(song) = self.song.as_mut().filter(|song| song.paused.is_some() != is_paused) else { return };
        let now = Instant::now();
        match song.paused.take() {
            Some(paused) => song.started = song.started.delayed(paused, now),
            None => song.paused = Some(now),
        }
        command::pause(is_paused);
    }

    pub fn fade_to(&mut self, percent: u8, ticks: u16) {
        self.attenuation = attenuation(percent);
        self.start_fade(self.attenuation, ticks, false);
    }

    pub fn fade_out(&mut self, ticks: u16) {
        if self.song.is_some() {
            self.start_fade(SILENT, ticks, true);
        }
    }

    #[inline(never)]
    fn start_fade(&mut self, goal: u8, ticks: u16, then_stop: bool) {
        let (last_goal, left) = (u16::from(self.fade.goal) << 8, self.fade.left_after(0));
        let from = if self.fade.from < last_goal { last_goal - left } else { last_goal + left };
        let whole = from.abs_diff(u16::from(goal) << 8);
        let step = (whole + ticks / 2).checked_div(ticks).unwrap_or(AT_ONCE).max(1);
        self.fade = Fade {
            started: Instant::now(),
            from: if ticks == 0 { u16::from(goal) << 8 } else { from },
            goal,
            step,
            then_stop,
        };
        command::fade(goal, step, then_stop);
    }
}
