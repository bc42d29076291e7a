//! Every call, at random, over every other.

use mega_sound_tests::assets::music;
use mega_sound_tests::{MUSIC, SOUNDS, request};

use crate::chips::key_events;
use crate::rig::{FILL_BLANKS, Probe, play_music};
use crate::samples::beat;

#[test]
fn random_calls_break_no_rule_of_the_hardware_and_leave_the_driver_sound() {
    let songs = MUSIC.iter().position(|entry| entry.asset == &music::RECORDING).unwrap() as u16;
    for seed in 0..4 {
        let (mut random, mut probe) = (fastrand::Rng::with_seed(seed), Probe::new(seed == 3));
        probe.ask(&[if seed % 2 == 1 { FILL_BLANKS } else { [0; 3] }]).run(0.05);
        for _ in 0..150 {
            let (song, effect) = (random.u16(..=songs), random.u16(..SOUNDS.len() as u16));
            let (volume, pan) = (random.u16(..=100), random.u16(..3));
            let requests = match random.u8(..14) {
                0 => vec![[request::PLAY_MUSIC, song, 0]],
                1 | 2 => vec![[request::PLAY_JINGLE, song, 0]],
                3 => vec![[
                    [request::PAUSE_MUSIC, request::RESUME_MUSIC, request::FADE_OUT_MUSIC][usize::from(pan)],
                    0,
                    20,
                ]],
                4 => vec![[request::FADE_MUSIC, volume, 10], [request::SET_MUSIC_TEMPO, random.u16(..500), 0]],
                5 => vec![[request::SET_FM_VOLUME, volume, 0], [request::SET_PSG_VOLUME, 100 - volume, 0]],
                6 => vec![[request::RELEASE, 0, 0], [request::RESERVE, random.u16(1..=6), random.u16(1..=4)]],
                7 => vec![[request::RELEASE, 0, 0], [request::STOP, effect, 0]],
                8 | 9 => vec![[request::PLAY_AT, effect, pan << 8 | volume]],
                10 => vec![[request::PLAY, effect, 0], [request::SWEEP, effect, random.i16(-30..30) as u16]],
                _ => vec![
                    [request::PLAY, effect, 0],
                    [request::SET_PITCH, effect, random.i16(-5000..5000) as u16],
                    [request::SET_VOLUME, effect, volume],
                    [request::SET_PAN, effect, pan],
                ],
            };
            probe.ask(&requests).run(0.02 + random.f64() * 0.06);
        }
        // So many calls put the driver behind, and an effect that counts as ended is left to run out.
        probe.ask(&[request::STOP_MUSIC, request::STOP_EFFECTS, request::RELEASE].map(|kind| [kind, 0, 0])).run(1.5);
        let chips = probe.chips();
        assert!((0..6).all(|fm| key_events(&probe.writes, fm).last().is_none_or(|key| key.1 == 0)), "seed {seed}");
        assert!((6..10).all(|psg| chips.channels[psg][&1] == 15), "seed {seed}");

        probe.dac.clear();
        probe.ask(&[[request::FADE_MUSIC, 100, 0], play_music(&music::BEAT)]).run(3.3);
        assert!(probe.heard().starts_with(&beat().repeat(2)), "seed {seed}");
    }
}
