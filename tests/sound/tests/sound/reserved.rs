//! Channels that a game writes itself, and a driver of its own.

use mega_machine::SoundWrite;
use mega_sound_tests::assets::{music, sounds};
use mega_sound_tests::request::{self, RELEASE, REPLACE_DRIVER, RESERVE, WRITE_Z80};

use crate::audio::{Audio, assert_near};
use crate::chips::Chips;
use crate::rig::{FILL_BLANKS, Listener, Probe, play, play_jingle, play_music};

#[test]
fn nothing_else_writes_to_a_reserved_channel_until_it_goes_back_to_the_song() {
    let mut alone = Probe::new(false);
    alone.ask(&[play_music(&music::ODD_TEMPO)]).run(2.0);
    let mut probe = Probe::new(false);
    probe.ask(&[play_music(&music::ODD_TEMPO), play(&sounds::ENGINE)]).run(0.3);
    let held = probe.ask(&[[RESERVE, 4, 2]]).run(0.1).chips();
    assert_eq!([0xA0, 0x4C, 0x40, 0x28].map(|register| held.channels[3][&register]), [4 << 11 | 1625, 8, 127, 15]);
    assert_eq!([held.channels[7][&0], held.channels[7][&1]], [70, 1]);

    let start = probe.writes.len();
    probe.ask(&[play(&sounds::SIREN), [request::FADE_MUSIC, 50, 0], [request::FADE_MUSIC, 100, 0]]).run(0.8);
    let mut chips = held;
    assert!(probe.writes[start..].iter().all(|write| !matches!(chips.write(write.1), Some((3 | 7, _)))));

    let released = probe.ask(&[[RELEASE, 0, 0]]).run(0.1).now();
    probe.run(0.6);
    let is_calm =
        |time: &f64| [&alone, &probe].iter().all(|run| run.writes.iter().all(|write| (write.0 - time).abs() > 0.002));
    let moment = (0..100).map(|step| released + f64::from(step) * 0.003).find(is_calm).unwrap();
    assert_eq!(Chips::after(&probe.writes, moment).channels, Chips::after(&alone.writes, moment).channels);
}

#[test]
fn reserved_channels_are_heard_through_songs_and_jingles() {
    let mut listener = Listener::new(false);
    let levels = |sound: &[f64]| [660.2, 1598.0].map(|tone| Audio(sound, 44_100.0).part(0.9, 1.1).level(tone));
    let alone = levels(&listener.ask(&[[RESERVE, 1, 1]]).record(1.2));
    let later = levels(&listener.ask(&[play_music(&music::METRONOME), play_jingle(&music::JINGLE)]).record(1.2));
    for (alone, later) in alone.into_iter().zip(later) {
        assert!(alone > 300.0);
        assert_near(later / alone, 1.0, 0.1);
    }
}

/// The strict machine reports a Z80 that uses the bus during DMA or while the pads are read.
#[test]
fn a_game_s_own_driver_is_kept_off_the_bus_and_gets_its_commands() {
    let mut probe = Probe::new(false);
    probe.ask(&[play_music(&music::VALE), FILL_BLANKS]).run(0.3).ask(&[[REPLACE_DRIVER, 0, 0]]).run(0.1);
    assert!((6..10).all(|channel| probe.chips().channels[channel][&1] == 15));
    probe.writes.clear();
    probe.ask(&[[WRITE_Z80, 0x93, 0]]).run(0.2).ask(&[[WRITE_Z80, 0xB5, 0]]).run(0.2);
    assert_eq!(probe.writes.iter().map(|write| write.1).collect::<Vec<_>>(), [0x93, 0xB5].map(SoundWrite::Psg));
    assert!(probe.dma_load() >= 90);
}
