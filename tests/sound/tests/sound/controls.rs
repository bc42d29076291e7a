//! Effects that loop, and their pitch, volume and pan.

use mega_sound_tests::assets::{music, sounds};
use mega_sound_tests::request::{PLAY_AT, SET_PAN, SET_PITCH, SET_VOLUME, STOP, SWEEP};

use crate::audio::{Audio, assert_near};
use crate::chips::{Chips, changes, key_events};
use crate::rig::{FILL_BLANKS, Listener, Probe, play, play_music, set};

const RATE: f64 = 44_100.0;
/// The engine's FM and PSG.
const TONES: [f64; 2] = [440.0, 1118.6];
const LEFT: i16 = 1;
const RIGHT: i16 = 2;

/// Of a block and a frequency number, or of a period, from any one pitch.
fn cents(channel: usize, value: u16) -> f64 {
    let height =
        if channel < 6 { f64::from((value & 0x7FF) as u32 * (1 << (value >> 11))) } else { 1.0 / f64::from(value) };
    1200.0 * height.log2()
}

#[test]
fn a_loop_goes_back_to_its_loop_point_until_it_is_stopped() {
    let mut probe = Probe::new(false);
    probe.ask(&[play_music(&music::ONE_RESET), play(&sounds::SIREN)]).run(1.5);
    let pitches = changes(&probe.writes, 3, 0xA0);
    let turn = [3 << 11 | 700, 3 << 11 | 712, 5 << 11 | 1900, 5 << 11 | 1912];
    assert!(pitches.len() > 24 && pitches[0].1 == 4 << 11 | 1083, "{pitches:?}");
    assert!(pitches[1..].iter().zip(turn.iter().cycle()).all(|(found, wanted)| found.1 == *wanted), "{pitches:?}");
    assert_near(pitches[22].0 - pitches[2].0, 1.0, 0.005);

    let stopped = probe.ask(&[set(STOP, &sounds::SIREN, 0)]).run(0.1).now();
    probe.run(0.4);
    assert!(changes(&probe.writes, 3, 0xA0).last().unwrap().0 < stopped);
    assert_eq!((key_events(&probe.writes, 3).last().unwrap().1, probe.chips().channels[7][&1]), (0, 15));
}

#[test]
fn a_held_note_follows_its_pitch_in_every_frame_without_restarting() {
    let mut probe = Probe::new(false);
    probe.ask(&[play_music(&music::BEAT), FILL_BLANKS, play(&sounds::ENGINE)]).run(0.3);
    let start = probe.ask(&[set(SWEEP, &sounds::ENGINE, 15)]).now();
    probe.run(2.0);
    let steps: Vec<_> = changes(&probe.writes, 3, 0xA0).into_iter().filter(|step| step.0 > start).collect();
    assert!(steps.len() >= 118, "{}", steps.len());
    for (step, frame) in steps.iter().zip(1..) {
        assert_near(cents(3, step.1) - cents(3, 4 << 11 | 1083), 15.0 * f64::from(frame), 6.5);
    }
    assert!(steps.windows(2).all(|pair| pair[1].0 - pair[0].0 < 0.03));
    assert_eq!(key_events(&probe.writes, 3).len(), 1);
    let period = probe.chips().channels[7][&0];
    assert_near(cents(7, period) - cents(7, 100), 15.0 * steps.len() as f64, 60.0);
    assert!(probe.stalls().0 <= 12, "{:?}", probe.stalls());
}

#[test]
fn pitch_applies_to_every_later_note_and_slide_and_stops_at_the_chips_limits() {
    let pitches = |shift: i16| {
        let mut probe = Probe::new(false);
        let start = probe.ask(&[play(&sounds::SIREN), set(SET_PITCH, &sounds::SIREN, shift)]).now();
        probe.run(0.5);
        let first = key_events(&probe.writes, 3)[0].0;
        assert!(first - start < 0.08);
        [0.1, 0.19, 0.24, 0.29, 0.34].map(|time| {
            let chips = Chips::after(&probe.writes, first + time);
            [chips.channels[3][&0xA0], chips.channels[7][&0]]
        })
    };
    let written = [
        [4 << 11 | 1083, 300],
        [3 << 11 | 700, 200],
        [3 << 11 | 712, 204],
        [5 << 11 | 1900, 900],
        [5 << 11 | 1912, 904],
    ];
    assert_eq!(pitches(0), written);
    for shift in [700, -130, 2300] {
        for (found, written) in pitches(shift).into_iter().zip(written) {
            assert_near(cents(3, found[0]) - cents(3, written[0]), shift.into(), 6.5);
            let period = f64::from(written[1]) * (-f64::from(shift) / 1200.0).exp2();
            assert_near(found[1].into(), period, 1.0 + period * 0.004);
        }
    }
    assert_eq!(pitches(i16::MAX).map(|pitch| pitch[0]), [0x3FFF; 5]);
    assert_eq!(pitches(-4800).map(|pitch| pitch[1]), [0x3FF; 5]);
}

#[test]
fn volume_and_pan_last_through_later_notes_and_leave_nothing_behind() {
    let mut alone = Probe::new(false);
    alone.ask(&[play_music(&music::SIX_RESETS)]).run(1.2);
    let mut probe = Probe::new(false);
    probe.ask(&[play_music(&music::SIX_RESETS), set(PLAY_AT, &sounds::SIREN, LEFT << 8 | 50)]).run(0.6);
    // Half is 6 dB: eight steps of FM, and three of the PSG.
    let levels = changes(&probe.writes, 3, 0x4C).into_iter().map(|level| level.1).skip_while(|&level| level != 16);
    assert_eq!(levels.take(4).collect::<Vec<_>>(), [16, 28, 16, 28]);
    let chips = probe.chips();
    assert_eq!([chips.channels[3][&0xB4], chips.channels[3][&0x40], chips.channels[7][&1]], [0x80, 127, 5]);

    probe.ask(&[set(SET_PITCH, &sounds::SIREN, 500), set(SET_VOLUME, &sounds::SIREN, 0)]).run(0.1);
    assert_eq!([probe.chips().channels[3][&0x4C], probe.chips().channels[7][&1]], [127, 15]);
    probe.ask(&[play(&sounds::ENGINE)]).run(0.1);
    let chips = probe.chips();
    assert_eq!([0xA0, 0xB4, 0x4C].map(|register| chips.channels[3][&register]), [4 << 11 | 1083, 0xC0, 8]);
    probe.ask(&[
        set(SET_PITCH, &sounds::ENGINE, 500),
        set(SET_PAN, &sounds::ENGINE, RIGHT),
        set(STOP, &sounds::ENGINE, 0),
    ]);
    probe.run(0.4);
    let moment = key_events(&alone.writes, 5).iter().rfind(|key| key.0 < alone.now() - 0.1).unwrap().0 + 0.05;
    assert_eq!(Chips::after(&probe.writes, moment).channels[..6], Chips::after(&alone.writes, moment).channels[..6]);
}

#[test]
fn an_engine_is_heard_at_its_pitch_volume_and_side() {
    let mut listener = Listener::new(false);
    let plain = listener.ask(&[play(&sounds::ENGINE)]).record(5.0);
    let plain = TONES.map(|tone| Audio(&plain, RATE).part(4.7, 5.0).level(tone));
    assert!(plain.iter().all(|&level| level > 300.0), "{plain:?}");

    let high = listener.ask(&[set(SET_PITCH, &sounds::ENGINE, 1200)]).record(0.4);
    TONES.into_iter().for_each(|tone| assert_near(Audio(&high, RATE).part(0.1, 0.4).pitch(2.0 * tone), 1.0, 0.003));

    listener
        .ask(&[(SET_PITCH, 0), (SET_VOLUME, 50), (SET_PAN, RIGHT)].map(|(kind, to)| set(kind, &sounds::ENGINE, to)));
    let [left, right] =
        listener.record_sides(0.4).map(|side| TONES.map(|tone| Audio(&side, RATE).part(0.1, 0.4).level(tone)));
    assert!(left[0] < right[0] / 8.0, "{left:?} {right:?}");
    for share in [right[0] / plain[0], left[1] / plain[1], right[1] / plain[1]] {
        assert_near(share, 0.5, 0.05);
    }
}

#[test]
fn a_sample_is_heard_on_its_side_until_another_starts() {
    let mut listener = Listener::new(false);
    let mut sides =
        |request| listener.ask(&[request]).record_sides(0.4).map(|side| Audio(&side, RATE).part(0.1, 0.4).level(300.0));
    let [left, right] = sides(set(PLAY_AT, &sounds::HUM, LEFT << 8 | 100));
    assert!(right < left / 8.0, "{left} {right}");
    assert_near(sides(set(SET_PAN, &sounds::HUM, RIGHT))[1] / left, 1.0, 0.03);
    sides(play(&sounds::HIGH)).into_iter().for_each(|level| assert_near(level / left, 1.0, 0.1));
}
