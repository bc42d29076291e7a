//! The jingle that a song waits for. The driver goes back to the song by itself, and times here are the song's running
//! times. A game without jingles never sets these statics, so there every use of them is compiled away.

use core::cell::Cell;

use super::time::{self, Duration};
use super::{command, parts};
use crate::bank::Pin;
use crate::formats::Music;
use crate::global::global;

/// The ticks that the driver takes to put the song aside and to bring it back.
const CHANGEOVER: u32 = 3;
/// The ticks for which a jingle's bytes stay on the bus after its end, since a busy driver falls behind.
const GRACE: u32 = 60;

global! {
    static PIN: Cell<Option<Pin>> = Cell::new(None);
}

global! {
    /// Whether `PIN` has one.
    static IS_HELD: Cell<bool> = Cell::new(false);
}

global! {
    static IS_ALONE: Cell<bool> = Cell::new(false);
}

global! {
    static END: Cell<Duration> = Cell::new(Duration::ZERO);
}

#[inline(always)]
pub fn is_held() -> bool {
    IS_HELD.get().get()
}

/// Whether no song waits for the jingle.
#[inline(always)]
pub fn is_alone() -> bool {
    IS_ALONE.get().get()
}

#[inline(always)]
pub fn lasts_at(running_time: Duration) -> bool {
    is_held() && running_time < END.get().get()
}

/// It takes the place of any other jingle. Returns when it ends.
pub fn start(music: &'static Music, pin: Pin, running_time: Duration, is_alone: bool) -> Duration {
    let ((score, periods), ticks) = (music.__parts(), music.ticks().clamp(1, u16::MAX.into()));
    parts::effects::load();
    parts::jingle::load();
    command::start_jingle(ticks as u16, !is_alone);
    command::start_tracks(score.tracks, &pin, false);
    command::start_song(periods[time::region()]);
    release();
    let end = running_time.plus(Duration::ticks(ticks + CHANGEOVER));
    PIN.get().set(Some(pin));
    IS_HELD.get().set(true);
    IS_ALONE.get().set(is_alone);
    END.get().set(end);
    end
}

pub fn release_if_over(running_time: Duration) {
    if running_time.less(END.get().get()) >= Duration::ticks(GRACE) {
        release();
    }
}

/// The driver must have ended the jingle, or have been told to.
#[inline(always)]
pub fn release() {
    if let Some(pin) = forget() {
        command::finish_with(&pin);
    }
}

#[inline(always)]
pub fn forget() -> Option<Pin> {
    IS_ALONE.get().set(false);
    if IS_HELD.get().replace(false) { PIN.get().take() } else { None }
}
