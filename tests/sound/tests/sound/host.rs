//! What a game is told about its sound, under `cargo test`.

use mega_sound_tests::assets::{music, sounds};
use megadrive::Console;
use megadrive::sound::{EffectSettings, MusicPosition, MusicSettings, Pan};
use megadrive::testing::{console, pal_console};

fn frames_while(console: &mut Console, condition: impl Fn(&Console) -> bool) -> u32 {
    (0..1000).take_while(|_| condition(console).then(|| console.video.commit()).is_some()).count() as u32
}

#[test]
fn a_ten_second_song_lasts_ten_seconds_in_both_regions() {
    for (start, rate) in [(console as fn() -> _, 59.92), (pal_console, 49.70)] {
        let (mut console, _) = start();
        console.sound.play_music(&music::METRONOME);
        assert_eq!(console.sound.music(), Some(&music::METRONOME));
        let frames = frames_while(&mut console, |console| console.sound.is_music_playing());
        // It takes three ticks to start.
        crate::audio::assert_near(f64::from(frames) / rate, 10.05, 0.1);
        assert_eq!(console.sound.music(), None);
    }
}

#[test]
fn a_song_loops_pauses_and_fades_out() {
    let (mut console, _) = console();
    console.sound.play_music(&music::QUIET);
    assert_eq!(frames_while(&mut console, |console| console.sound.is_music_playing()), 1000);
    console.sound.fade_out_music(120);
    assert!((115..=121).contains(&frames_while(&mut console, |console| console.sound.is_music_playing())));

    console.sound.play_music(&music::METRONOME);
    console.sound.pause_music();
    assert!(!console.sound.is_music_playing());
    assert_eq!(frames_while(&mut console, |console| console.sound.music().is_some()), 1000);
    console.sound.resume_music();
    assert!((600..610).contains(&frames_while(&mut console, |console| console.sound.is_music_playing())));
}

#[test]
fn a_fourth_sample_replaces_the_weakest_unless_it_is_weaker_still() {
    let (mut console, machine) = console();
    let sound = &mut console.sound;
    assert!([&sounds::MIDDLE, &sounds::LOW, &sounds::MIDDLE].map(|effect| sound.play(effect)) == [true; 3]);
    assert!(!sound.play(&sounds::LOUD) && sound.is_playing(&sounds::LOW));
    assert!(sound.play(&sounds::HIGH) && !sound.is_playing(&sounds::LOW));
    // Among equals the oldest goes.
    assert!(sound.play(&sounds::HIGH) && sound.play(&sounds::HIGH) && !sound.is_playing(&sounds::MIDDLE));
    sound.stop(&sounds::HIGH);
    assert!(!sound.is_playing(&sounds::HIGH) && sound.play(&sounds::LOUD));
    assert_eq!(machine.take_effects().len(), 7);
    assert!((30..35).contains(&frames_while(&mut console, |console| console.sound.is_playing(&sounds::LOUD))));
}

#[test]
fn effects_contend_only_for_the_channels_that_they_share() {
    let (mut console, machine) = console();
    let sound = &mut console.sound;
    assert!(sound.play(&sounds::NARROW) && sound.play(&sounds::APART) && sound.play(&sounds::WIDE));
    assert!(!sound.is_playing(&sounds::NARROW) && sound.is_playing(&sounds::APART) && !sound.play(&sounds::NARROW));
    frames_while(&mut console, |console| console.sound.is_playing(&sounds::WIDE));
    assert!(console.sound.play(&sounds::NARROW));
    assert_eq!(machine.take_effects(), [&sounds::NARROW, &sounds::APART, &sounds::WIDE, &sounds::NARROW]);
}

#[test]
fn a_loop_plays_until_it_is_stopped_and_keeps_its_settings_until_it_starts_again() {
    let (mut console, machine) = console();
    console.sound.set_pitch(&sounds::ENGINE, 300);
    assert_eq!(machine.effect_settings(&sounds::ENGINE).pitch, 0);
    assert!(console.sound.play_at(&sounds::ENGINE, 40, Pan::Left) && console.sound.play(&sounds::HUM));
    let both = |console: &Console| [&sounds::ENGINE, &sounds::HUM].map(|it| console.sound.is_playing(it)) == [true; 2];
    assert_eq!(frames_while(&mut console, both), 1000);
    console.sound.set_pitch(&sounds::ENGINE, -250);
    assert_eq!(machine.effect_settings(&sounds::ENGINE), EffectSettings { pitch: -250, volume: 40, pan: Pan::Left });
    console.sound.play(&sounds::ENGINE);
    assert_eq!(machine.effect_settings(&sounds::ENGINE), EffectSettings { pitch: 0, volume: 100, pan: Pan::Center });
    console.sound.stop(&sounds::HUM);
    assert!(!console.sound.is_playing(&sounds::HUM));
}

#[test]
fn a_song_ends_sooner_at_a_higher_tempo_and_later_after_a_jingle() {
    let (mut console, machine) = console();
    console.sound.play_music(&music::METRONOME);
    console.sound.set_music_tempo(200);
    console.sound.set_fm_volume(30);
    assert_eq!(machine.music_settings(), MusicSettings { tempo: 200, fm_volume: 30, psg_volume: 100 });
    assert!(console.sound.play_jingle(&music::JINGLE));
    assert!((33..40).contains(&frames_while(&mut console, |console| console.sound.is_jingle_playing())));
    assert_eq!(console.sound.music_position(), Some(MusicPosition::default()));
    assert!((300..306).contains(&frames_while(&mut console, |console| console.sound.is_music_playing())));

    // With no song to wait for it, a jingle is no song either.
    console.sound.play_jingle(&music::JINGLE);
    assert_eq!((console.sound.music(), console.sound.music_position()), (None, None));
    assert!((33..40).contains(&frames_while(&mut console, |console| console.sound.is_music_playing())));
}

#[test]
fn the_position_goes_back_to_the_loop_point() {
    let (mut console, _) = console();
    console.sound.play_music(&music::ODD_TEMPO);
    let frames = frames_while(&mut console, |console| console.sound.music_position().unwrap().loops < 5);
    // The intro is 40 of the song's own ticks, and the loop 130.
    let sixtieths = |ticks: f64| ticks * 604.0 / 735.0;
    crate::audio::assert_near(frames.into(), 3.0 + sixtieths(40.0 + 5.0 * 130.0), 2.5);
    crate::audio::assert_near(console.sound.music_position().unwrap().ticks.into(), sixtieths(40.0), 1.5);
}

#[test]
fn a_reserved_channel_stops_and_refuses_effects_until_it_is_dropped() {
    let (mut console, machine) = console();
    let sound = &mut console.sound;
    sound.play(&sounds::ENGINE);
    let mut channel = sound.reserve_psg(2).unwrap();
    assert!(sound.reserve_psg(2).is_none() && !sound.is_playing(&sounds::ENGINE) && !sound.play(&sounds::ENGINE));
    channel.set_period(5000);
    assert_eq!((machine.psg_period(2), machine.psg_attenuation(2)), (Some(1023), None));
    drop(channel);
    assert!(sound.play(&sounds::ENGINE));
}

#[test]
#[should_panic = "the game has replaced the sound driver"]
fn the_library_s_driver_does_not_come_back_over_a_game_s_own() {
    let (mut console, _) = console();
    console.sound.play_music(&music::BEAT);
    // SAFETY: it only loops.
    let z80 = unsafe { console.sound.replace_driver(&[0x18, 0xFE]) };
    let mut start = [1; 3];
    z80.read(0, &mut start);
    assert_eq!((start, console.sound.music()), ([0x18, 0xFE, 0], None));
    console.sound.play(&sounds::LOW);
}
