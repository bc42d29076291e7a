//! Effects over music, and pausing, as the chips see them.

use mega_sound_tests::assets::{music, sounds};
use mega_sound_tests::{SOUNDS, request};
use megadrive::formats::Effect;

use crate::audio::assert_near;
use crate::chips::{Chips, Song, key_events};
use crate::compose::drum_values;
use crate::rig::{FILL_BLANKS, Probe, play, play_music};
use crate::songs;

fn values(effect: &Effect) -> impl Iterator<Item = i8> {
    effect.__score().bytes.iter().map(|&byte| byte as i8)
}

fn keys(probe: &Probe, channel: usize, from: f64, to: f64) -> Vec<u16> {
    let events = key_events(&probe.writes, channel).into_iter();
    events.filter(|event| (from..to).contains(&event.0)).map(|event| event.1).collect()
}

#[test]
fn borrowed_channels_come_back_as_the_song_would_have_left_them() {
    let mut alone = Probe::new(false);
    alone.ask(&[play_music(&music::ODD_TEMPO)]).run(1.0).run(3.0);
    for stops_early in [false, true] {
        let mut probe = Probe::new(false);
        let start = probe.ask(&[play_music(&music::ODD_TEMPO)]).run(1.0).now();
        probe.ask(&[play(&sounds::WIDE), play(&sounds::APART), play(&sounds::LOUD)]).run(0.3);
        if stops_early {
            probe.ask(&[[request::STOP_EFFECTS, 0, 0]]);
        }
        probe.run(2.7);

        // Every channel is as it is without effects, whenever neither run is in the middle of a tick.
        let is_calm = |time: &f64| {
            [&alone, &probe].iter().all(|run| run.writes.iter().all(|write| (write.0 - time).abs() > 0.002))
        };
        let returned = start + if stops_early { 0.42 } else { 0.8 };
        let moments: Vec<_> = (0..100).map(|step| returned + f64::from(step) * 0.003).filter(is_calm).collect();
        assert!(moments.len() > 10);
        for moment in moments {
            let (found, wanted) = (Chips::after(&probe.writes, moment), Chips::after(&alone.writes, moment));
            assert_eq!(found.channels, wanted.channels, "at {moment}");
        }
        assert_eq!(keys(&probe, 1, 0.0, 3.5), keys(&alone, 1, 0.0, 3.5));

        let file = Song::read(SOUNDS[usize::from(play(&sounds::WIDE)[1])].file);
        let file: Vec<_> = file.writes.iter().map(|&(time, write)| (f64::from(time) / 44_100.0, write)).collect();
        let wanted: Vec<_> =
            key_events(&file, 2).into_iter().filter(|event| event.0 < 0.25).map(|event| event.1).collect();
        assert!(
            wanted.len() > 2 && keys(&probe, 2, start, start + 0.35).windows(wanted.len()).any(|found| found == wanted)
        );
    }
}

#[test]
fn an_effect_that_is_played_twice_in_a_frame_sounds_once_and_can_start_again_later() {
    let heard = |times: usize| {
        let mut probe = Probe::new(false);
        let start = probe.run(0.2).now();
        probe.ask(&vec![play(&sounds::WIDE); times]).run(0.1).ask(&[play(&sounds::WIDE)]).run(0.7);
        keys(&probe, 2, start, start + 0.8)
    };
    let mut alone = Probe::new(false);
    alone.run(0.2).ask(&[play(&sounds::WIDE)]).run(0.8);
    assert_eq!(heard(2), heard(1));
    assert_ne!(heard(1), keys(&alone, 2, 0.2, 1.0));
}

#[test]
fn an_effect_sets_the_registers_that_its_file_does() {
    let mut probe = Probe::new(false);
    let start = probe.ask(&[play_music(&music::DENSE)]).run(0.5).now();
    probe.ask(&[play(&sounds::WIDE)]).run(0.7);
    let (mut wanted, file) = (Chips::default(), Song::read(SOUNDS[usize::from(play(&sounds::WIDE)[1])].file));
    file.writes.iter().filter(|write| write.0 < 30 * 735).for_each(|write| _ = wanted.write(write.1));
    let holds = |chips: &Chips, channel: usize| {
        wanted.channels[channel].iter().all(|(register, value)| chips.channels[channel].get(register) == Some(value))
    };
    let moments = (0..100).map(|step| Chips::after(&probe.writes, start + 0.48 + f64::from(step) * 0.001));
    assert!(moments.into_iter().any(|chips| [2, 5, 6, 9].into_iter().all(|channel| holds(&chips, channel))));
}

#[test]
fn samples_are_mixed_exactly_and_evenly_under_full_dma() {
    // The loud one makes the sum clip. A 50 Hz console's long transfers leave time for two voices.
    let mixes: [(bool, &[&Effect]); 3] = [
        (false, &[&sounds::LOW, &sounds::MIDDLE, &sounds::HIGH]),
        (false, &[&sounds::LOW, &sounds::LOUD]),
        (true, &[&sounds::LOW, &sounds::MIDDLE]),
    ];
    for (is_pal, effects) in mixes {
        let mut probe = Probe::new(is_pal);
        probe
            .ask(&[FILL_BLANKS])
            .run(0.1)
            .ask(&effects.iter().map(|effect| play(effect)).collect::<Vec<_>>())
            .run(0.07);
        probe.dac.drain(..probe.dac.iter().position(|value| value.1 != 0).unwrap() - 1);
        let found: Vec<_> = probe.run(3.1).dac.iter().map(|value| value.1).collect();
        assert!(probe.dma_load() >= 90, "{}", probe.dma_load());

        // Each starts at a block of its own.
        let mix = |delays: [usize; 3]| {
            let mut sum = vec![0i8; found.len()];
            for (effect, delay) in effects.iter().zip(delays) {
                let values = values(effect).skip_while(|&value| value == 0);
                sum[1 + 64 * delay..].iter_mut().zip(values).for_each(|(sum, value)| *sum = sum.saturating_add(value));
            }
            sum
        };
        assert!((0..6).any(|second| (second..8).any(|third| mix([0, second, third]) == found)));
        probe.dac.drain(..1000);
        let (missed, longest) = probe.stalls();
        println!("{} voices: {missed} of {} samples missed", effects.len(), probe.dac.len());
        assert!(missed <= 25 && longest < 2.5, "{missed} samples are missed, and one is held for {longest}");
    }
}

#[test]
fn a_sample_s_quiet_end_takes_half_the_bytes_and_plays_exactly() {
    let wanted = drum_values();
    // At most 254 blocks are halved, and two more each hold its tracks and those of the song that shares the sample.
    assert_eq!(music::DRUM.__parts().0.bytes.len(), wanted.len() - 254 * 32 + 4 * 64);
    for (is_pal, volume) in [(false, 100), (true, 100), (false, 50)] {
        let mut probe = Probe::new(is_pal);
        probe.ask(&[FILL_BLANKS, [request::FADE_MUSIC, volume, 0]]).run(0.1).ask(&[play_music(&music::DRUM)]).run(2.3);
        let found: Vec<_> = probe.dac.iter().map(|value| value.1).skip_while(|&value| value == 0).collect();
        let scaled = wanted.iter().map(|&value| (f64::from(value) * f64::from(volume) / 100.0 + 0.5).floor() as i8);
        assert_eq!(scaled.chain([0; 64]).zip(&found).take_while(|(a, b)| a == *b).count(), wanted.len() + 64);
        // Where the 68000's holds fall decides how many samples are missed; 18 would be one cent of pitch.
        let (missed, longest) = probe.stalls();
        assert!(missed < 18 && longest < 2.0, "{missed} samples are missed, and one is held for {longest}");
    }
}

#[test]
fn crowded_ticks_under_full_dma_never_hold_a_sample() {
    for is_pal in [false, true] {
        let mut probe = Probe::new(is_pal);
        probe.ask(&[FILL_BLANKS, play_music(&music::CROWDED)]).run(1.2);
        let found: Vec<_> = probe.dac.iter().map(|value| value.1).skip_while(|&value| value == 0).collect();
        assert!(found[..13_000].array_windows().all(|[a, b, c]| a != b || b != c));
    }
}

#[test]
fn a_song_keeps_time_under_three_samples_and_full_dma() {
    assert!(songs::check(&music::VALE, false, songs::Load::FullDmaAndVoices, 3.0) < 5.5);
}

#[test]
fn a_paused_song_keeps_its_place() {
    let mut whole = Probe::new(false);
    whole.ask(&[play_music(&music::ODD_TEMPO)]).run(2.5);
    let mut probe = Probe::new(false);
    let paused = probe.ask(&[play_music(&music::ODD_TEMPO)]).run(0.7).now();
    let resumed = probe.ask(&[[request::PAUSE_MUSIC, 0, 0]]).run(1.0).now();
    probe.ask(&[[request::RESUME_MUSIC, 0, 0]]).run(1.8);
    assert!(probe.writes.iter().all(|write| !(paused + 0.1..resumed).contains(&write.0)));
    for channel in 0..6 {
        let (wanted, found) = (key_events(&whole.writes, channel), key_events(&probe.writes, channel));
        assert_eq!(
            keys(&probe, channel, 0.0, 9.0)[..wanted.len() - 2],
            keys(&whole, channel, 0.0, 9.0)[..wanted.len() - 2]
        );
        assert_near(found[wanted.len() - 3].0 - wanted[wanted.len() - 3].0, resumed - paused, 0.03);
    }
    let heard = |probe: &Probe| {
        probe.dac.iter().map(|value| value.1).filter(|&value| value != 0).take(5000).collect::<Vec<_>>()
    };
    assert!(heard(&probe) == heard(&whole));
}
