//! The song's tempo, position and chips' volumes, and jingles.

use mega_sound_tests::assets::{music, sounds};
use mega_sound_tests::request::{self, SET_FM_VOLUME, SET_MUSIC_TEMPO, SET_PSG_VOLUME};

use crate::audio::{Audio, assert_near};
use crate::chips::{Chips, Song, changes, key_events};
use crate::rig::{Listener, Probe, file_of, play, play_jingle, play_music};

const RATE: f64 = 44_100.0;

/// When each of the beat's notes started, and which it is.
fn notes(probe: &Probe) -> Vec<(f64, u16)> {
    let starts = key_events(&probe.writes, 0).into_iter().filter(|key| key.1 == 15);
    let pitches = changes(&probe.writes, 0, 0xA0);
    let pitch_at = |time| pitches.iter().rfind(|pitch| pitch.0 <= time).unwrap().1;
    starts.map(|(time, _)| (time, pitch_at(time).wrapping_sub(0x2300) / 20)).collect()
}

/// Checks the position that the game is told against the last note that the chip was sent.
#[track_caller]
fn check_position(probe: &Probe, loops: u16, speed: f64) {
    let (time, note) = *notes(probe).last().unwrap();
    let [ticks, found_loops] = probe.position();
    let wanted = f64::from(96 * loops + 12 * note) + (probe.now() - time) * 60.0 * speed;
    assert_near(f64::from(96 * found_loops + ticks), wanted, 3.0);
    assert!(ticks < 96);
}

#[test]
fn the_tempo_changes_and_the_position_follows_in_both_regions() {
    for is_pal in [false, true] {
        let mut probe = Probe::new(is_pal);
        check_position(probe.ask(&[play_music(&music::BEAT)]).run(0.7), 0, 1.0);
        for (tempo, seconds, loops) in [(150, 1.3, 1), (50, 1.9, 2), (100, 1.0, 2)] {
            let (start, speed) = (probe.ask(&[[SET_MUSIC_TEMPO, tempo, 0]]).now(), f64::from(tempo) / 100.0);
            let notes: Vec<_> = notes(probe.run(seconds)).into_iter().filter(|note| note.0 > start + 0.06).collect();
            assert!(notes.len() >= 4);
            notes.windows(2).for_each(|pair| assert_near(pair[1].0 - pair[0].0, 0.2 / speed, 0.003));
            check_position(&probe, loops, speed);
        }
        // The next song has its own tempo again.
        probe.ask(&[[SET_MUSIC_TEMPO, 200, 0], play_music(&music::BEAT)]).run(0.9);
        assert_eq!(notes(&probe).last().unwrap().1, 4);
        check_position(&probe, 0, 1.0);
    }
}

#[test]
fn each_chip_has_a_volume_of_its_own() {
    let mut listener = Listener::new(false);
    let mut levels = |requests: &[_]| {
        let sound = listener.ask(requests).record(0.5);
        [440.0, 1000.0, 2237.2].map(|tone| Audio(&sound, RATE).part(0.2, 0.4).level(tone))
    };
    let full = levels(&[play_music(&music::METRONOME)]);
    for (requests, shares) in [
        (&[[SET_FM_VOLUME, 50, 0]][..], [0.5, 1.0, 1.0]),
        (&[[SET_FM_VOLUME, 100, 0], [SET_PSG_VOLUME, 50, 0]], [1.0, 1.0, 0.5]),
        (&[[SET_FM_VOLUME, 0, 0], [request::FADE_MUSIC, 50, 0], play_music(&music::METRONOME)], [0.0, 0.5, 0.25]),
    ] {
        let found = levels(requests);
        (0..3).for_each(|chip| assert_near(found[chip] / full[chip], shares[chip], 0.05));
    }
}

#[test]
fn after_a_jingle_every_channel_is_as_the_song_left_it() {
    let mut alone = Probe::new(false);
    alone.ask(&[play_music(&music::ODD_TEMPO)]).run(3.0);
    let mut probe = Probe::new(false);
    let start = probe.ask(&[play_music(&music::ODD_TEMPO)]).run(0.8).now();
    // An effect keeps its channels across the jingle's start, and another across its end.
    probe.ask(&[play(&sounds::APART), play_jingle(&music::JINGLE)]).run(0.3).ask(&[play(&sounds::NARROW)]).run(2.5);

    let file = Song::read(file_of(&music::JINGLE)).writes.into_iter().map(|write| (0.0, write.1)).collect::<Vec<_>>();
    let keys = |writes: &[_], channel| key_events(writes, channel).into_iter().map(|key| key.1).collect::<Vec<_>>();
    let (wanted, found) = (keys(&file, 4), keys(&probe.writes, 4));
    assert!(wanted.len() > 4 && found.windows(wanted.len()).any(|found| found == wanted));

    // The song is late by the jingle's length and a little more. That is measured at one of its last notes.
    let last = *changes(&alone.writes, 1, 0xA0).iter().rfind(|change| change.0 < start + 2.0).unwrap();
    let again = changes(&probe.writes, 1, 0xA0).into_iter().find(|change| change.1 == last.1 && change.0 > last.0);
    let delay = again.unwrap().0 - last.0;
    assert_near(delay, 0.55 + 3.0 / 60.0, 0.02);
    let is_calm = |time: &f64| {
        let is_calm = |run: &Probe, time: f64| run.writes.iter().all(|write| (write.0 - time).abs() > 0.002);
        is_calm(&alone, *time) && is_calm(&probe, time + delay)
    };
    let moments: Vec<_> = (0..200).map(|step| start + 0.5 + f64::from(step) * 0.003).filter(is_calm).collect();
    assert!(moments.len() > 10);
    for moment in moments {
        let (found, wanted) = (Chips::after(&probe.writes, moment + delay), Chips::after(&alone.writes, moment));
        assert_eq!(found.channels, wanted.channels, "at {moment}");
    }
}

#[test]
fn a_song_waits_through_jingles_and_pauses_and_loses_no_note() {
    let mut probe = Probe::new(false);
    probe.ask(&[play_music(&music::BEAT)]).run(0.55);
    let held = probe.ask(&[play_jingle(&music::ONE_RESET)]).run(0.3).position();
    probe.ask(&[play_jingle(&music::ONE_RESET), [SET_MUSIC_TEMPO, 200, 0]]).run(0.5);
    probe.ask(&[[request::PAUSE_MUSIC, 0, 0]]).run(0.5).ask(&[[request::RESUME_MUSIC, 0, 0]]).run(1.6);
    assert_eq!(probe.position(), held);
    // That jingle has no note on the first channel, and the note that it cut short starts again.
    assert_eq!(notes(&probe).len(), 3);
    let notes = notes(probe.run(0.7));
    assert_eq!(notes.iter().map(|note| note.1).take(7).collect::<Vec<_>>(), [0, 1, 2, 2, 3, 4, 5]);
    assert_near(notes[6].0 - notes[5].0, 0.1, 0.003);
    assert_near(f64::from(probe.position()[0]), 60.0 + (probe.now() - notes[6].0) * 120.0, 6.0);
}

#[test]
fn a_jingle_plays_once_alone_and_stopping_it_stops_the_song() {
    let mut probe = Probe::new(false);
    let last_note =
        |probe: &Probe| (0..6).filter_map(|fm| Some(key_events(&probe.writes, fm).last()?.0)).fold(0.0, f64::max);
    let start = probe.ask(&[play_jingle(&music::JINGLE)]).now();
    assert_near(last_note(probe.run(1.2)) - start, 0.6, 0.06);

    probe.ask(&[play_music(&music::BEAT)]).run(0.3).ask(&[play_jingle(&music::JINGLE)]).run(0.3);
    let end = probe.ask(&[[request::STOP_MUSIC, 0, 0]]).run(0.1).now();
    assert!(last_note(probe.run(0.8)) < end);
}

#[test]
fn a_recording_goes_on_after_a_jingle() {
    let mut listener = Listener::new(false);
    listener.ask(&[play_music(&music::HALF_RECORDING)]).record(0.3);
    let sound = listener.ask(&[play_jingle(&music::JINGLE)]).record(1.2);
    let after = Audio(&sound, RATE).part(0.8, 1.1);
    assert_near(after.pitch(500.0), 1.0, 0.001);
    assert!(after.level(500.0) > after.loudness());
}
