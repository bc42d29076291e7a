//! How much of the song has been played, given that its tempo changes and that it waits for jingles.

use core::cell::Cell;

use super::time::Duration;
use crate::global::global;

/// The fraction bits of a speed.
const FRACTION: u32 = 10;

/// From the running time `since`, the song goes on from `played` at this speed.
#[derive(Clone, Copy)]
struct Pace {
    since: Duration,
    played: Duration,
    speed: u16,
}

global! {
    static PACE: Cell<Pace> = Cell::new(Pace { since: Duration::ZERO, played: Duration::ZERO, speed: 0 });
}

global! {
    /// Whether `PACE` counts. Most games never set it, and there the rest is compiled away.
    static HAS_CHANGED: Cell<bool> = Cell::new(false);
}

#[inline(always)]
pub fn reset() {
    HAS_CHANGED.get().set(false);
}

#[inline(always)]
pub fn played(running_time: Duration) -> Duration {
    if HAS_CHANGED.get().get() { PACE.get().get().played_at(running_time) } else { running_time }
}

impl Pace {
    #[inline(never)]
    fn played_at(self, running_time: Duration) -> Duration {
        let (time, speed) = (running_time.less(self.since).0, u32::from(self.speed));
        let (high, low) = ((time >> 16) * speed, (time & 0xFFFF) * speed);
        self.played.plus(Duration(high << (16 - FRACTION))).plus(Duration(low >> FRACTION))
    }
}

/// Starts a new stretch at this running time, and lets `change` alter it.
#[inline(always)]
fn change(running_time: Duration, change: impl FnOnce(&mut Pace)) {
    let mut pace = Pace { since: running_time, played: played(running_time), speed: 1 << FRACTION };
    if HAS_CHANGED.get().replace(true) {
        let old = PACE.get().get();
        (pace.since, pace.speed) = (running_time.plus(old.since.less(running_time)), old.speed);
    }
    change(&mut pace);
    PACE.get().set(pace);
}

/// Returns what a tick's usual period becomes.
pub fn set_tempo(running_time: Duration, percent: u16, period: u32) -> u32 {
    // 10.24 times as much, without a division.
    let speed = ((u32::from(percent) * 41_943 + (1 << 11)) >> 12) as u16;
    change(running_time, |pace| pace.speed = speed);
    // A period has 25 bits.
    ((period << 7) / u32::from(speed)) << (FRACTION - 7)
}

/// The song stands still until a later running time.
pub fn wait(running_time: Duration, until: Duration) {
    change(running_time, |pace| pace.since = until);
}
