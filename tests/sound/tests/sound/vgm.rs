//! VGM files as exporters really write them, each against what libvgm makes of it.

use mega_packer::Kind;

use crate::audio::assert_near;
use crate::compose::{Vgm, hard_resets};
use crate::files::{Converted, assert_refused, beep, preview};

const FM_TONE: f64 = 440.0;
const PSG_TONE: f64 = 3_579_545.0 / 3200.0;

fn case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/cases/{name}.vgm", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn played(file: &[u8]) -> Converted {
    preview(file, None).unwrap()
}

fn decibels(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

#[test]
fn a_dac_command_with_no_data_is_only_a_wait() {
    let file = case("emptybank");
    // Each wait of 15 and 720 becomes one of 735.
    let mut plain = file.clone();
    for at in (0..file.len()).filter(|&at| file[at..].starts_with(&[0x8F, 0x61, 0xD0, 2])) {
        plain[at] = 0x7E;
    }
    let found = played(&file);
    assert!(found.warnings.is_empty() && found.sound == played(&plain).sound && found.audio().loudness() > 500.0);
}

#[test]
fn a_sample_that_overruns_plays_as_far_as_it_goes() {
    let with_data = || {
        let mut vgm = Vgm::new();
        vgm.tone_block(600.0, 11_025, 2205);
        vgm
    };
    let by_offset = |offset: u32| [&[0x93, 0][..], &offset.to_le_bytes(), &[1], &9999u32.to_le_bytes()].concat();
    let whole = played(&with_data().stream(0, 11_025).wait(17_640).end());
    assert!(whole.audio().part(0.1, 0.2).level(600.0) > 1500.0);
    for file in [
        with_data().direct(0, 4410, 4).end(),
        with_data().stream(0, 11_025).raw(&by_offset(0)).wait(17_640).end(),
        with_data().stream(0, 11_025).wait(13_230).raw(&by_offset(50_000)).wait(4410).end(),
        with_data().stream(0, 11_025).wait(735).stream(7, 11_025).wait(16_905).end(),
    ] {
        assert!(played(&file).sound == whole.sound);
    }
}

#[test]
fn a_song_with_no_end_command_ends_with_its_data() {
    let file = case("noend");
    let (found, ended) = (played(&file), played(&[&file[..], &[0x66]].concat()));
    assert!(found.sound == ended.sound && found.warnings.contains("no end command") && ended.warnings.is_empty());

    let mut tagged = [&file[..], b"Gd3 \0\x01\0\0\0\0\0\0"].concat();
    tagged[0x14..0x18].copy_from_slice(&(file.len() as u32 - 0x14).to_le_bytes());
    assert!(played(&tagged).sound == ended.sound);
    // Its header shows that this is only the start of a file.
    assert_refused(&file[..file.len() - 20], Kind::Music, "it ends too early");
}

#[test]
fn hints_reserved_commands_and_a_stray_loop_point_change_nothing() {
    let file = case("hint");
    let found = played(&file);
    assert!(found.warnings.is_empty() && found.sound == played(&[&file[..0x100], &file[0x10B..]].concat()).sound);

    let plain = played(&beep().end());
    for (file, warning) in [
        (beep().raw(&[0, 0x3A, 5, 0x4A, 5, 5, 0xCF, 5, 5, 5, 0xF0, 5, 5, 5, 5]).end(), "skipped"),
        (beep().field(0x1C, 0x9999).end(), "outside the song"),
    ] {
        let found = played(&file);
        assert!(found.sound == plain.sound && found.warnings.contains(warning), "{}", found.warnings);
    }
}

#[test]
fn a_hard_reset_makes_each_note_attack_from_silence() {
    let (hard, plain) = (played(&case("hard60")), played(&case("plain60")));
    // The second note starts a third of a second after the first, which starts 50 ms in.
    let [before, after] = [0.3, 0.388].map(|time| {
        let loudness = |song: &Converted| song.audio().part(time, time + 0.01).loudness();
        decibels(loudness(&hard) / loudness(&plain))
    });
    assert!(before.abs() < 3.0 && after < -20.0, "{before} {after}");

    // With no time between the two writes, a player has nothing to play of the first.
    let (mut at_once, waits) =
        (case("hard60"), [([0x61, 0x67, 0], [0x61, 0, 0]), ([0x61, 5, 0x39], [0x61, 0x6C, 0x39])]);
    for at in 0x100..at_once.len() - 2 {
        if let Some((_, new)) = waits.iter().find(|(old, _)| at_once[at..].starts_with(old)) {
            at_once[at..at + 3].copy_from_slice(new);
        }
    }
    assert!(played(&at_once).sound == plain.sound);
}

#[test]
fn hard_resets_leave_the_tick_rate_as_it_is() {
    for period in [882, 604] {
        let length = |has_resets| played(&hard_resets(&[0, 4], period, has_resets)).sound.0.len();
        assert_eq!(length(true), length(false));
    }
}

/// A beep with room to grow by 12 dB on both chips, under a header with this volume modifier and these chips' volumes.
fn mixed(modifier: u8, volumes: &[(u8, u16)]) -> Vec<u8> {
    let mut vgm = Vgm::new();
    vgm.raw(&[0; 0x4C]).field(0x7C, modifier.into()).field(0xBC, 4).field(0xC0, 12).field(0xC8, 4);
    vgm.raw(&[volumes.len() as u8]);
    volumes.iter().for_each(|&(chip, volume)| _ = vgm.raw(&[chip, 0]).raw(&volume.to_le_bytes()));
    let start = vgm.bytes.len() as u32;
    vgm.field(0x08, 0x171).field(0x34, start - 0x34).sine(0).fm(0, 0x4C, 16).key(0, 15);
    vgm.period(0, 100).attenuation(0, 6).wait(13_230).end()
}

#[test]
fn the_volume_modifier_and_each_chip_s_volume_are_applied() {
    let loudness = |name| played(&case(name)).audio().loudness();
    assert_near(decibels(loudness("vol") / loudness("plain60")), -12.0, 0.2);

    let levels = |file: &[u8]| {
        let song = played(file);
        [FM_TONE, PSG_TONE].map(|tone| song.audio().part(0.1, 0.3).level(tone))
    };
    let plain = levels(&mixed(0, &[]));
    for (modifier, volumes, wanted) in [
        (0xE0, &[][..], [-6.0, -6.0]),
        (0x20, &[], [6.0, 6.0]),
        // The chips have no more to give.
        (0x80, &[], [12.0, 12.0]),
        (0, &[(0, 0x8080)], [0.0, -6.0]),
        (0, &[(0, 0x0040)], [0.0, -6.0]),
        (0xE0, &[(2, 0x8080), (9, 0x8010)], [-12.0, -6.0]),
        (0, &[(0, 0x8200)], [-6.0, 0.0]),
        // Furnace's default mix, the same at half its master volume, and the first as a file of version 1.60.
        (0xF3, &[(2, 0x8199), (0, 0x8200)], [0.0, 0.0]),
        (0xD3, &[(2, 0x8199), (0, 0x8200)], [-6.0, -6.0]),
        (0xF3, &[], [0.0, 0.0]),
    ] {
        let found = levels(&mixed(modifier, volumes));
        (0..2).for_each(|chip| assert_near(decibels(found[chip] / plain[chip]), wanted[chip], 0.2));
    }
    assert!(levels(&mixed(0, &[(0, 0x8000)]))[1] < plain[1] / 100.0);

    let sample = |modifier| {
        let file = Vgm::new().field(0x7C, modifier).tone_block(600.0, 11_025, 4410).direct(0, 4410, 4).end();
        played(&file).audio().part(0.1, 0.35).level(600.0)
    };
    assert_near(decibels(sample(0xE0) / sample(0)), -6.0, 0.2);
}

#[test]
fn samples_on_the_psg_are_refused_by_name_and_a_fast_tremolo_is_not() {
    let wobble = |pace: u16| {
        let mut vgm = beep();
        (0..200).for_each(|step| _ = vgm.attenuation(0, step % 2 * 9).wait(pace));
        vgm.end()
    };
    for file in [case("psgpcm"), wobble(40), beep().raw(&[0x90, 0, 0, 0, 0x90]).end()] {
        assert_refused(&file, Kind::Music, "it plays samples through the PSG's volume");
    }
    assert_refused(&case("psgpcm"), Kind::Sound, "PSG channel 1, 0.00 s in");
    assert!(played(&wobble(184)).warnings.is_empty());
}
