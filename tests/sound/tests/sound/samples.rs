//! Samples that loop, are at half rate, are turned down or come from the driver's cache.

use mega_sound_tests::assets::{music, sounds};
use mega_sound_tests::request::{self, PLAY_AT, SET_PITCH, SET_VOLUME, STOP};
use megadrive::formats::Effect;

use crate::audio::{Audio, assert_near};
use crate::compose::{BEAT, beat_drums};
use crate::rig::{FILL_BLANKS, Listener, Probe, play, play_jingle, play_music, set};

const RATE: f64 = 44_100.0;

fn doubled(values: &[i8]) -> Vec<i8> {
    values.iter().flat_map(|&value| [value; 2]).collect()
}

fn stored(effect: &Effect) -> Vec<i8> {
    effect.__score().bytes.iter().map(|&byte| byte as i8).collect()
}

/// A loop may be a little out of tune.
fn hum_level(sound: Audio) -> f64 {
    sound.level(300.0 * sound.pitch(300.0))
}

/// What the DAC plays in one turn of the beat.
pub fn beat() -> Vec<i8> {
    let [first, second, third] = beat_drums();
    let drums = [doubled(&first), second, third];
    BEAT.iter().flat_map(|&drum| drums[usize::from(drum)].clone()).collect()
}

#[test]
fn a_looped_sample_has_no_seam_and_keeps_its_pitch() {
    for effect in [&sounds::HUM, &sounds::HALF_HUM] {
        let mut probe = Probe::new(false);
        probe.ask(&[FILL_BLANKS, play(effect)]).run(2.0);
        let values: Vec<_> = probe.dac[2000..].iter().map(|value| f64::from(value.1)).collect();
        assert!(values.len() > 2 * 64 * usize::from(effect.__voice().0 as u8));
        // A sine of 77 at 300 Hz moves by up to 22 in two samples.
        assert!(values.windows(2).all(|pair| (pair[1] - pair[0]).abs() <= 23.0));
        let sound = Audio(&values, 1.0 / probe.slot());
        assert_near(sound.part(0.5, 0.8).pitch(300.0), 1.0, 0.005);
        assert_near(hum_level(sound.part(1.5, 1.8)), 77.0, 2.0);
        probe.ask(&[set(STOP, effect, 0)]).run(0.1).dac.clear();
        assert!(probe.run(0.2).heard().is_empty());
    }
}

#[test]
fn half_rate_takes_half_the_bytes_and_mixes_exactly() {
    assert_near(stored(&sounds::HALF_LOW).len() as f64, stored(&sounds::LOW).len() as f64 / 2.0, 64.0);
    let values = |effect: &Effect| if effect == &sounds::LOW { stored(effect) } else { doubled(&stored(effect)) };
    // The loud one makes the sum clip.
    for effects in [[&sounds::HALF_LOW, &sounds::HALF_LOUD], [&sounds::HALF_MIDDLE, &sounds::LOW]] {
        let mut probe = Probe::new(false);
        probe.ask(&[FILL_BLANKS, play(effects[0]), play(effects[1])]).run(1.0);
        let mix = |delay: usize| {
            let mut sum = values(effects[0]);
            let pairs = sum[64 * delay..].iter_mut().zip(values(effects[1]));
            pairs.for_each(|(sum, value)| *sum = sum.saturating_add(value));
            sum.into_iter().filter(|&value| value != 0).take(10_000).collect::<Vec<_>>()
        };
        assert!((0..6).any(|delay| probe.heard().starts_with(&mix(delay))));
        assert!(probe.stalls().0 <= 25, "{:?}", probe.stalls());
    }
}

#[test]
fn three_samples_at_half_rate_and_a_recording_are_heard_at_their_pitch() {
    let mut listener = Listener::new(false);
    let sound = listener.ask(&[&sounds::HALF_LOW, &sounds::HALF_MIDDLE, &sounds::HALF_HUM].map(play)).record(1.0);
    let sound = Audio(&sound, RATE).part(0.6, 0.9);
    for tone in [700.0, 1300.0, 300.0] {
        assert_near(sound.pitch(tone), 1.0, 0.01);
        assert!(sound.level(tone) > sound.loudness() / 4.0, "{tone} Hz");
    }
    let sound = listener.ask(&[[request::STOP_EFFECTS, 0, 0], play_music(&music::HALF_RECORDING)]).record(1.7);
    assert_near(Audio(&sound, RATE).part(1.3, 1.6).pitch(500.0), 1.0, 0.001);
}

#[test]
fn a_sample_is_turned_down_from_its_first_value() {
    for (volume, share) in [(90, 1.0), (70, 0.75), (50, 0.5), (25, 0.25), (10, 0.125), (0, 0.0)] {
        let mut probe = Probe::new(false);
        probe.ask(&[set(PLAY_AT, &sounds::THUD, volume)]).run(0.2);
        let found: Vec<_> = probe.dac.iter().map(|value| value.1).skip_while(|&value| value == 0).collect();
        assert_eq!(found.is_empty(), volume == 0);
        for (found, wanted) in found.into_iter().zip(crate::compose::thud()) {
            assert_near(found.into(), f64::from(wanted) * share, 0.99);
        }
    }
}

#[test]
fn a_sample_is_turned_down_as_it_plays_beside_another() {
    for effect in [&sounds::HUM, &sounds::HALF_HUM] {
        let mut probe = Probe::new(false);
        probe.ask(&[play_music(&music::ONE_RESET), play(&sounds::LOW), play(effect)]).run(0.2);
        for (volume, level) in [(50, 38.5), (100, 77.0)] {
            probe.ask(&[set(SET_VOLUME, effect, volume)]).run(0.1).dac.clear();
            let values: Vec<_> = probe.run(0.4).dac.iter().map(|value| f64::from(value.1)).collect();
            let sound = Audio(&values, 1.0 / probe.slot());
            assert_near(hum_level(sound), level, 2.5);
            assert_near(sound.level(700.0), 38.0, 1.5);
            assert!(probe.stalls().0 <= 5, "{:?}", probe.stalls());
        }
    }
}

#[test]
fn a_song_s_slow_samples_are_at_half_rate_unless_its_entry_says_not() {
    let [halved, full] = [&music::BEAT, &music::FULL_BEAT].map(|song| song.__parts().0);
    // They share the other two drums, and each reaches back over the first's.
    assert!(halved.bytes.len() < beat_drums().concat().len() + 400);
    assert!(full.bytes.len() > beat_drums().concat().len() + 672);
    let heard = Probe::new(false).ask(&[play_music(&music::FULL_BEAT)]).run(0.2).heard();
    assert!(heard[..1300].chunks(2).filter(|pair| pair[0] != pair[1]).count() > 500);
}

#[test]
fn cached_samples_play_exactly_while_parts_of_the_driver_take_their_rooms() {
    let mut probe = Probe::new(false);
    // Another song has filled the cache first.
    probe.ask(&[play_music(&music::FULL_BEAT), FILL_BLANKS]).run(1.0).ask(&[[request::STOP_MUSIC, 0, 0]]).run(0.1);
    probe.dac.clear();
    probe.ask(&[play_music(&music::BEAT)]).run(1.65);
    probe.ask(&[play(&sounds::ENGINE), set(SET_PITCH, &sounds::ENGINE, 100), [request::RESERVE, 2, 1]]).run(1.6);
    assert!(probe.heard().starts_with(&beat().repeat(2)));

    // The song waits for a jingle in the cache.
    probe.ask(&[play_jingle(&music::JINGLE)]).run(0.8).dac.clear();
    let heard = probe.run(3.3).heard();
    assert!(heard.windows(beat().len()).any(|turn| turn == beat()));
}

#[test]
fn the_music_s_volume_acts_on_cached_and_halved_samples() {
    let mut probe = Probe::new(false);
    probe.ask(&[play_music(&music::BEAT)]).run(1.6).ask(&[[request::FADE_MUSIC, 50, 0]]).run(0.03).dac.clear();
    let halved = beat().into_iter().map(|value| (f64::from(value) / 2.0 + 0.5).floor() as i8);
    assert!(probe.run(1.65).heard().starts_with(&halved.filter(|&value| value != 0).collect::<Vec<_>>()));
}
