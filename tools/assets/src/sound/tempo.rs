//! Finding the ticks that a tracker played a song in.

use super::hard_reset;
use super::log::Log;

/// The time from one tick to the next.
#[derive(Clone, Copy, Debug)]
pub struct Tempo(pub f64);

/// Ticks from 240 down to 50 a second. A slower grid is divided.
const PERIODS: std::ops::RangeInclusive<f64> = 183.0..=882.5;
/// How far from its tick an event may lie. Trackers round their waits, and pad them around samples.
const SLACK: f64 = 12.0;

impl Tempo {
    pub const FRAMES: Tempo = Tempo(735.0);

    /// The grid on which the song's events lie. A recording of a console has none, and is cut into frames.
    pub fn of(log: &Log) -> Tempo {
        let off_grid = hard_reset::ends_of_waits(log);
        let times = log.events.iter().map(|event| event.time).filter(|time| !off_grid.contains(time));
        let mut times: Vec<_> = times.map(f64::from).collect();
        times.insert(0, 0.0);
        times.dedup_by(|later, earlier| *later - *earlier <= SLACK);
        let fits = |&period: &f64| times.iter().all(|time| (time - (time / period).round() * period).abs() <= SLACK);
        let shortest = times.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).unwrap_or(0.0);
        let guesses = (1..=64).map(|parts| shortest / f64::from(parts)).filter(|guess| PERIODS.contains(guess));
        // Each event in turn sharpens the guess, so that the next one is counted in the right tick.
        let sharpen = |guess: f64| times[1..].iter().fold(guess, |period, time| time / (time / period).round());
        let mut periods = [735.0, 882.0].into_iter().chain(guesses.map(sharpen));
        periods.find(|period| PERIODS.contains(period) && fits(period)).map_or(Tempo::FRAMES, Tempo)
    }

    /// The tick in which something happens.
    pub fn tick_at(self, time: u32) -> u32 {
        ((f64::from(time) + SLACK) / self.0) as u32
    }

    /// The nearest number of ticks, and at least one.
    pub fn ticks_in(self, duration: u32) -> u32 {
        (f64::from(duration) / self.0).round().max(1.0) as u32
    }
}
