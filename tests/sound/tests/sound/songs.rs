//! The chips' registers and key events against the VGM file's, frame by frame.

use std::collections::BTreeSet;
use std::ops::Range;

use mega_machine::SoundWrite;
use mega_sound_tests::assets::{music, sounds};
use mega_sound_tests::{MUSIC, request};
use megadrive::formats::Music;

use crate::chips::{Chips, KEYS, Song, key_events};
use crate::rig::{FILL_BLANKS, Probe, file_of, play, play_music};

const RATE: f64 = 44_100.0;
/// A sixtieth of a second, in a file's units.
const FRAME: u32 = 735;
/// How far a tracker's rounding may put a write from its tick.
const ROUNDING: u32 = 12;

/// What else the console does while a song plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Load {
    Nothing,
    DroppedFrames,
    FullDma,
    /// Three sampled effects at all times.
    FullDmaAndVoices,
}

/// A file's writes, each at the time in seconds at which its frame begins.
struct Frames {
    writes: Vec<(f64, SoundWrite)>,
    /// Of one: a sixtieth of a second, or the time between the song's ticks if that is shorter.
    length: f64,
    end: f64,
}

impl Frames {
    /// Once through, and five seconds past the loop.
    fn of(song: &Song) -> Frames {
        let mut ticks: Vec<_> = song.writes.iter().map(|write| write.0).collect();
        ticks.dedup_by(|later, earlier| *later - *earlier <= ROUNDING);
        let shortest = ticks.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(FRAME);
        // A recording of a console has writes at any time, which belong to the sixtieth that they fall in.
        let is_recording = shortest < FRAME / 4;
        let start = |time: u32| if is_recording { (time + ROUNDING) / FRAME * FRAME } else { time };
        let mut writes: Vec<_> = song.writes.iter().map(|&(time, write)| (start(time), write)).collect();
        let mut end = song.length;
        if let Some((time, first)) = song.loop_point {
            let again = start(song.length - time + if is_recording { FRAME / 2 } else { 0 });
            let last = writes.last().map_or(0, |write| write.0);
            let repeated: Vec<_> = writes[first..].iter().map(|&(at, write)| (last.max(at + again), write)).collect();
            writes.extend(repeated);
            end += again.min(300 * FRAME);
        }
        Frames {
            writes: writes.into_iter().map(|(time, write)| (f64::from(time) / RATE, write)).collect(),
            length: f64::from(if is_recording { FRAME } else { shortest.min(FRAME) }) / RATE,
            end: f64::from(end - 2 * FRAME) / RATE,
        }
    }
}

/// The chips, and how many key events each channel has had.
#[derive(Default)]
struct State {
    chips: Chips,
    keys: [u16; 6],
}

impl State {
    fn write(&mut self, write: SoundWrite) -> Option<(usize, u16)> {
        let (channel, register) = self.chips.write(write)?;
        if register == KEYS {
            self.keys[channel] += 1;
        }
        Some((channel, register))
    }

    fn value(&self, (channel, register): (usize, u16)) -> Option<u16> {
        if register == KEYS { Some(self.keys[channel]) } else { self.chips.channels[channel].get(&register).copied() }
    }
}

/// For each frame that changes something: its time, and how long after that the console began to change and then had
/// all that the file has, on every channel at once.
fn delays(wanted: &Frames, found: &[(f64, SoundWrite)], start: f64) -> Vec<(f64, Range<f64>)> {
    let played = &found[found.partition_point(|write| write.0 < start)..];
    for channel in 0..6 {
        let (file, console) = (key_events(&wanted.writes, channel), key_events(played, channel));
        for (index, &(time, keys)) in file.iter().enumerate().filter(|(_, event)| event.0 < wanted.end) {
            assert_eq!(console.get(index).map(|event| event.1), Some(keys), "FM {} at {time:.3} s", channel + 1);
        }
    }
    let (mut file, mut console) = (State::default(), State { chips: Chips::after(found, start), keys: [0; 6] });
    let (mut played, mut delays) = (played.iter(), Vec::new());
    let frames = wanted.writes.chunk_by(|a, b| b.0 - a.0 <= f64::from(ROUNDING) / RATE);
    for frame in frames.take_while(|frame| frame[0].0 < wanted.end) {
        let mut wrong: BTreeSet<_> = frame.iter().filter_map(|write| file.write(write.1)).collect();
        wrong.retain(|&place| file.value(place) != console.value(place));
        let (time, mut changes) = (frame[0].0, None);
        while !wrong.is_empty() {
            let next = played.next().filter(|next| next.0 < start + time + 1.0);
            let &(when, write) = next.unwrap_or_else(|| panic!("at {time:.3} s, {wrong:x?} are never right"));
            let Some(place) = console.write(write) else { continue };
            match file.value(place) {
                Some(value) if console.value(place) != Some(value) => wrong.insert(place),
                _ => wrong.remove(&place),
            };
            // The first frame's instruments, and what the chip holds after a reset, are set up ahead of the song.
            if when > start + 4.0 * f64::from(FRAME) / RATE {
                let delay = when - start - time;
                changes.get_or_insert(delay..delay).end = delay;
            }
        }
        delays.extend(changes.map(|changes| (time, changes)));
    }
    delays
}

/// Plays a song, or only its first seconds. The console's frames begin a fixed time after the file's: the least delay
/// of any change. Returns how far into its frame the latest was complete. If that is below 1, then at the end of every
/// frame the chips held exactly what the file's do, and had had the same key events.
pub fn check(music: &Music, is_pal: bool, load: Load, most_seconds: f64) -> f64 {
    let mut wanted = Frames::of(&Song::read(file_of(music)));
    wanted.end = wanted.end.min(most_seconds);
    let mut probe = Probe::new(is_pal);
    let start = probe.now();
    let request = match load {
        Load::Nothing => [0; 3],
        Load::DroppedFrames => [request::DROP_FRAMES, 0, 0],
        Load::FullDma | Load::FullDmaAndVoices => FILL_BLANKS,
    };
    probe.ask(&[play_music(music), request]).run(0.1);
    while probe.now() < start + wanted.end + 0.5 {
        if load == Load::FullDmaAndVoices {
            probe.ask(&[play(&sounds::LOW), play(&sounds::MIDDLE), play(&sounds::HIGH)]);
        }
        probe.run((start + wanted.end + 0.5 - probe.now()).min(3.05));
    }
    if load == Load::FullDmaAndVoices {
        // Effects' samples turn the DAC on, in both speakers.
        for writes in [&mut wanted.writes, &mut probe.writes] {
            writes.retain(|write| !matches!(write.1, SoundWrite::Fm(0x2B | 0x1B6, _)));
        }
    }
    assert!(request != FILL_BLANKS || probe.dma_load() >= 90);

    let delays = delays(&wanted, &probe.writes, start);
    let latency = delays.iter().map(|(_, delay)| delay.start).fold(f64::INFINITY, f64::min);
    assert!((0.0..0.1).contains(&latency), "it starts after {latency:.3} s");
    let shares: Vec<_> = delays.iter().map(|(time, delay)| ((delay.end - latency) / wanted.length, time)).collect();
    let &(latest, time) = shares.iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let (name, (missed, gap)) = (file_of(music).rsplit('/').next().unwrap(), probe.stalls());
    println!(
        "{name:18} {load:?}, {} Hz: {} of {} frames of {:.1} ms are late; the latest ends at {latest:.2}, \
         {time:.2} s in; {missed} samples missed, longest gap {gap:.2}",
        if is_pal { 50 } else { 60 },
        shares.iter().filter(|share| share.0 >= 1.0).count(),
        shares.len(),
        wanted.length * 1000.0,
    );
    // 40 a second are five cents of pitch, which the recordings are allowed too.
    let missed_a_second = if load == Load::FullDmaAndVoices { 40.0 } else { 1.0 };
    assert!(missed as f64 <= 3.0 + missed_a_second * wanted.end && gap < 3.0, "{name} stalls");
    latest
}

#[test]
fn every_command_reaches_the_chips_across_banks_and_loops() {
    assert!(music::DENSE.__parts().0.bytes.len() > 0x8000);
    assert!(check(&music::DENSE, false, Load::Nothing, 60.0) < 1.0);
}

#[test]
fn every_channel_changes_its_instrument_within_one_frame() {
    assert!(check(&music::CROWDED, false, Load::Nothing, 60.0) < 1.0);
}

#[test]
fn a_song_keeps_its_own_tick_rate_in_both_regions() {
    for is_pal in [false, true] {
        assert!(check(&music::ODD_TEMPO, is_pal, Load::Nothing, 60.0) < 1.0);
    }
}

#[test]
fn a_game_s_song_is_on_time_under_full_dma_and_when_frames_are_dropped() {
    for (is_pal, load) in [(false, Load::FullDma), (true, Load::FullDma), (true, Load::DroppedFrames)] {
        assert!(check(&music::VALE, is_pal, load, 4.0) < 1.0);
    }
}

#[test]
fn a_hard_reset_reaches_the_chip_and_keeps_the_beat() {
    // The longest that a reset may last: Furnace's takes 2.4 ms, and six channels take turns.
    for (request, channels, beat, longest) in [
        (play_music(&music::ONE_RESET), 4..5, 0.14, 0.003),
        (play_music(&music::SIX_RESETS), 0..6, 0.14, 0.012),
        (play(&sounds::RESET), 1..2, 7.0 / 60.0, 0.003),
    ] {
        let mut probe = Probe::new(false);
        probe.ask(&[request]).run(2.4);
        for channel in channels {
            let notes: Vec<_> = key_events(&probe.writes, channel).into_iter().filter(|event| event.1 == 15).collect();
            assert_eq!(notes.len(), 16);
            assert!(notes[1..].windows(2).all(|pair| (pair[1].0 - pair[0].0 - beat).abs() < 0.002), "{notes:?}");
            for (&(time, _), operator) in notes[1..].iter().zip((0x80..0x90).step_by(4).cycle()) {
                let register = (channel / 3 * 0x100 + channel % 3 + operator) as u16;
                let mut earlier = probe.writes.iter().rev().filter_map(|&(when, write)| match write {
                    SoundWrite::Fm(written, value) if written == register && when < time => Some((when, value)),
                    _ => None,
                });
                let (restored, reset) = (earlier.next().unwrap(), earlier.next().unwrap());
                assert_eq!((reset.1, restored.1), (0x0F, 0x21));
                assert!((0.0022..longest).contains(&(restored.0 - reset.0)), "{} s", restored.0 - reset.0);
            }
        }
        assert!(probe.stalls().0 <= 1);
    }
}

/// Each song that `MEGA_SONGS` lists.
fn listed() -> impl Iterator<Item = &'static Music> {
    let listed = &MUSIC[MUSIC.iter().position(|entry| entry.asset == &music::RECORDING).unwrap() + 1..];
    assert!(!listed.is_empty(), "MEGA_SONGS lists no songs");
    listed.iter().map(|entry| entry.asset)
}

#[test]
#[ignore = "`just test-songs` names the songs"]
fn whole_songs_match_their_files_at_every_frame() {
    let late = listed().filter(|song| check(song, false, Load::Nothing, f64::INFINITY) >= 1.0);
    assert_eq!(late.map(file_of).collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[ignore = "`just test-songs` names the songs"]
fn songs_under_load_match_their_files() {
    for song in listed() {
        assert!(check(song, false, Load::FullDma, 20.0) < 1.0, "{} is late", file_of(song));
        check(song, false, Load::FullDmaAndVoices, 20.0);
    }
}
