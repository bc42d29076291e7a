//! The importers, judged by their previews and their messages.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use mega_packer::{Conversion, Kind};

use crate::audio::{Audio, assert_near, read_wav};
use crate::compose::{Vgm, improvise, metronome, tone_wav};

pub struct Converted {
    /// Its values and its rate.
    pub sound: (Vec<f64>, f64),
    report: String,
    pub warnings: String,
}

impl Converted {
    pub fn audio(&self) -> Audio<'_> {
        Audio(&self.sound.0, self.sound.1)
    }
}

fn convert(file: &[u8], kind: Option<Kind>, previews: bool) -> Result<Converted, String> {
    let folder = tempfile::tempdir().unwrap();
    let (path, out) = (folder.path().join("tune.vgm"), folder.path().join("preview.wav"));
    fs::write(&path, file).unwrap();
    let mut conversion = Conversion::default();
    (conversion.kind, conversion.preview) = (kind, previews.then(|| out.clone()));
    let assets = conversion.run(&path, folder.path()).map_err(|error| error.to_string());
    let assets = assets.inspect_err(|error| {
        assert!(error.contains("tune.vgm: ") && error.contains("help: ") && !out.exists(), "{error}")
    })?;
    let sound = if previews { read_wav(&fs::read(out).unwrap()) } else { Default::default() };
    Ok(Converted { sound, report: assets.to_string(), warnings: assets.warnings().collect() })
}

pub fn preview(file: &[u8], kind: Option<Kind>) -> Result<Converted, String> {
    convert(file, kind, true)
}

#[track_caller]
pub fn assert_refused(file: &[u8], kind: Kind, cause: &str) {
    let error = convert(file, Some(kind), false).err().expect("it is refused");
    assert!(error.contains(cause), "{error}");
}

/// What sox makes of a file, as WAV through a pipe, where it cannot fill in the sizes of a changed length.
fn sox(file: &[u8], format: &str, effects: &str) -> Vec<u8> {
    let mut input = tempfile::Builder::new().suffix(".wav").tempfile().unwrap();
    input.write_all(file).unwrap();
    let mut command = Command::new("sox");
    command.arg("-D").arg(input.path()).args(format.split_whitespace()).args(["-t", "wav", "-"]);
    let output = command.args(effects.split_whitespace()).output().expect("tests/setup installs sox");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn zipped(file: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(file).unwrap();
    encoder.finish().unwrap()
}

pub fn beep() -> Vgm {
    let mut vgm = Vgm::new();
    vgm.sine(0).key(0, 15).period(0, 100).attenuation(0, 0).wait(13_230);
    vgm
}

#[test]
fn every_common_kind_of_wav_gives_the_same_sound() {
    let plain = tone_wav(900.0, 0.5, 0.2);
    let wanted = preview(&plain, Some(Kind::Sound)).unwrap();
    assert_near(wanted.audio().level(900.0) / 32768.0, 0.5, 0.005);
    let formats =
        "-b 8|-b 24|-b 32|-e float -b 32|-e float -b 64|-e a-law|-e u-law|-c 2|-c 6 -b 24|-r 8000|-r 13317|-r 192000";
    for format in formats.split('|') {
        let found = preview(&sox(&plain, format, ""), Some(Kind::Sound)).unwrap();
        let difference: Vec<_> = found.sound.0.iter().zip(&wanted.sound.0).map(|(a, b)| a - b).collect();
        assert!(found.sound.0.len() == wanted.sound.0.len() && Audio(&difference, 1.0).loudness() < 300.0, "{format}");
    }
    let tagged = [&plain[..12], b"LIST\x03\0\0\0abc\0bext\x01\0\0\0a", &plain[12..], b"id3 \xFF\0\0\0"].concat();
    let unsized_data = [&plain[..40], &[0xFF; 4], &plain[44..]].concat();
    for file in [tagged, unsized_data] {
        assert!(preview(&file, Some(Kind::Sound)).unwrap().sound == wanted.sound);
    }
}

#[test]
fn resampling_keeps_the_band_and_drops_what_would_alias() {
    let sound = |hertz| preview(&tone_wav(hertz, 0.9, 0.2), Some(Kind::Sound)).unwrap();
    assert_near(sound(5000.0).audio().level(5000.0) / 32768.0, 0.9, 0.01);
    assert_eq!(sound(7500.0).audio().part(0.01, 0.19).loudness(), 0.0);
}

#[test]
fn a_vgz_file_and_one_with_trailing_tags_pack_as_the_plain_one() {
    let plain = metronome().end();
    let report = |file: &[u8]| convert(file, None, false).unwrap().report;
    assert!(report(&plain).contains("10.07 s, FM 1, PSG 1, 1 sample in 5376 bytes"), "{}", report(&plain));
    for file in [zipped(&plain), [&plain[..], b"Gd3 \0\x01\0\0"].concat(), [zipped(&plain), vec![0; 100]].concat()] {
        assert_eq!(report(&file), report(&plain));
    }
}

#[test]
fn each_way_of_storing_samples_gives_their_pitch() {
    let with_data = || {
        let mut vgm = Vgm::new();
        vgm.tone_block(600.0, 11_025, 4410);
        vgm
    };
    let (mut written, mut only_changes, mut last) = (with_data(), with_data(), 0);
    for &value in &with_data().bytes[0x87..][..4410] {
        written.fm(0, 0x2A, value).wait(4);
        if std::mem::replace(&mut last, value & 0xF0) != value & 0xF0 {
            only_changes.fm(0, 0x2A, last);
        }
        only_changes.wait(4);
    }
    let by_offset = [0x93, 0, 0, 0, 0, 0, 0x81, 0x6F, 0x01, 0, 0];
    for (file, hertz) in [
        (with_data().stream(0, 11_025).wait(17_640).end(), 600.0),
        (with_data().stream(0, 5512).wait(17_640).end(), 300.0),
        (with_data().stream(0, 11_025).raw(&by_offset).wait(17_640).end(), 600.0 * 367.5 / 367.0),
        (with_data().stream(0, 22_050).wait(735).raw(&[0x92, 0, 0x11, 0x2B, 0, 0]).wait(16_905).end(), 600.0),
        (with_data().direct(0, 4410, 4).end(), 600.0),
        (written.end(), 600.0),
        (only_changes.end(), 600.0),
    ] {
        let found = preview(&file, None).unwrap();
        assert_near(found.audio().part(0.1, 0.35).pitch(hertz), 1.0, 0.002);
        assert!(found.audio().part(0.1, 0.35).level(hertz) > 1500.0);
    }
}

#[test]
fn a_quiet_sample_is_previewed_as_a_loud_one_is() {
    let level = |height: f64| {
        let tone = |index: u32| (128.5 + height * (f64::from(index) * 0.25).sin()) as u8;
        let file = Vgm::new().block(&(0..6400).map(tone).collect::<Vec<_>>()).stream(0, 13_317).wait(22_050).end();
        let found = preview(&file, None).unwrap();
        assert!(
            found.report.contains(if height < 8.0 { "in 3200 bytes" } else { "in 6400 bytes" }),
            "{}",
            found.report
        );
        found.audio().part(0.1, 0.4).level(13_316.76 * 0.25 / std::f64::consts::TAU) / height
    };
    assert_near(level(7.0) / level(70.0), 1.0, 0.02);
}

#[test]
fn other_clocks_are_retuned() {
    let found = preview(&beep().field(0x0C, 4_000_000).field(0x2C, 8_000_000).end(), None).unwrap();
    assert!(found.warnings.contains("PSG runs at 4000000 Hz") && found.warnings.contains("YM2612 runs at 8000000 Hz"));
    assert_near(found.audio().part(0.1, 0.3).pitch(4e6 / 3200.0), 1.0, 0.006);
    assert_near(found.audio().part(0.1, 0.3).pitch(440.0 * 8e6 / 7_670_454.0), 1.0, 0.002);
    let pal = beep().field(0x0C, 3_546_893).field(0x2C, 7_600_489).end();
    assert_eq!(convert(&pal, None, false).unwrap().warnings, "");
    let too_low = beep().field(0x0C, 2_000_000).period(0, 1000).wait(735).end();
    assert!(convert(&too_low, None, false).unwrap().warnings.contains("raised by an octave"));
}

#[test]
fn refusals_name_their_cause() {
    let (song, wav) = (beep().end(), tone_wav(900.0, 0.5, 0.01));
    let mut endless = beep();
    (0..900).for_each(|_| _ = endless.wait(0xFFFF));
    for (file, cause) in [
        (beep().raw(&[0x51, 0, 0]).end(), "byte 167: it is written for a chip that the Mega Drive lacks: YM2413"),
        (beep().raw(&[0xA2, 0, 0]).end(), "lacks: second YM2612"),
        (beep().raw(&[0x67, 0x66, 0xC1, 0, 0, 0, 0]).end(), "lacks: RF5C164"),
        (beep().fm(0, 0x27, 0x85).end(), "it uses CSM"),
        (beep().raw(&[0x05]).end(), "0x05 is no VGM command"),
        (beep().field(0x1C, 0x65).end(), "its loop point is not at one of its commands"),
        (beep().field(0x34, 0xFFFF_FFF0).end(), "outside the file"),
        (beep().field(0x0C, 0).end(), "gives that chip no clock"),
        (Vgm::new().end(), "it lasts no time"),
        (endless.end(), "too many seconds"),
        (song[..song.len() - 2].to_vec(), "it ends too early"),
        (zipped(&song)[..40].to_vec(), "cannot be unpacked"),
        (zipped(&wav), "what it holds is not VGM"),
        (wav[..wav.len() - 9].to_vec(), "its `data` chunk should hold 882 bytes, and only 873 are left"),
        (wav[..36].to_vec(), "it has no `data` chunk"),
        (sox(&wav, "-e ima-adpcm", ""), "compressed as IMA ADPCM"),
        (b"OggS....".to_vec(), "it is an Ogg file"),
        (Vec::new(), "it is empty"),
    ] {
        assert_refused(&file, Kind::Music, cause);
    }
    assert_refused(&metronome().end(), Kind::Sound, "it plays samples");
    assert_refused(&Vgm::new().wait(735).end(), Kind::Sound, "it makes no sound");
}

#[test]
fn mangled_files_convert_or_are_refused_but_never_panic() {
    let mut song = Vgm::new();
    song.tone_block(600.0, 8000, 40)
        .stream(0, 8000)
        .raw(&[0x93, 0, 4, 0, 0, 0, 0x81, 9, 0, 0, 0])
        .loop_here()
        .direct(2, 20, 5);
    improvise(&mut song, 9, &[0, 2, 5, 6, 9], 40, 8, 300);
    let wav = tone_wav(900.0, 0.5, 0.002);
    let files = [song.end(), zipped(&beep().end()), sox(&wav, "-b 24 -c 3", ""), sox(&wav, "-e float -b 32", ""), wav];
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..2000 {
        let mut file = files[[0, 0, 0, 0, 1, 2, 3, 4][round % 8]].clone();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(..file.len());
            match random.u8(..8) {
                0 => file.truncate(at.max(1)),
                1 => file.insert(at, random.u8(..)),
                2 => file[at..].iter_mut().take(4).for_each(|byte| *byte = 0xFF),
                3 => file[at] = 0,
                _ => file[at] = random.u8(..),
            }
        }
        let kind = [Kind::Music, Kind::Music, Kind::Sound][round % 3];
        refused += usize::from(convert(&file, Some(kind), round % 100 == 0).is_err());
    }
    assert!((500..1900).contains(&refused), "{refused}");
}

#[test]
#[ignore = "`just test-songs` names the folder"]
fn other_people_s_files_convert_or_are_refused_with_their_cause() {
    let folder = std::env::var_os("MEGA_FORMATS").expect("MEGA_FORMATS names a folder");
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    let files = |kind: &str| entries(&Path::new(&folder).join(kind)).into_iter().flat_map(|source| entries(&source));
    for path in files("vgm") {
        match convert(&fs::read(&path).unwrap(), Some(Kind::Music), false) {
            Ok(song) => println!("{}: {} {}", path.display(), song.report.lines().last().unwrap(), song.warnings),
            Err(error) => assert!(path.ends_with("vgm-parser/test.vgm") && error.contains("YM2413"), "{error}"),
        }
    }
    for path in files("wav") {
        let file = fs::read(&path).unwrap();
        let found = preview(&file, Some(Kind::Sound)).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        // The shortest hold a few values, and sox reads only some of their headers.
        if file.len() > 1000 {
            let [ours, theirs] = [found.sound.0, read_wav(&sox(&file, "-b 16 -e signed -c 1", "rate 13316.76")).0];
            let difference: Vec<_> = ours.iter().zip(&theirs).map(|(a, b)| a - b).collect();
            let share = Audio(&difference, 1.0).loudness() / Audio(&theirs, 1.0).loudness();
            println!("{}: differs from sox by {:.1} dB", path.display(), 20.0 * share.log10());
            assert!(ours.len().abs_diff(theirs.len()) <= 64 && share < 0.25);
        }
    }
}
