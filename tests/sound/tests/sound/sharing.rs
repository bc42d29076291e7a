//! Songs and effects that have a sample in common.

use std::collections::BTreeSet;
use std::fs;

use mega_sound_tests::assets::{music, sounds};

use crate::compose::{Vgm, drum_values, thud};
use crate::rig::{Probe, Request, play, play_music};

/// The bytes that some sounds take together.
fn bytes_in(sounds: &[&[u8]]) -> usize {
    sounds.iter().flat_map(|bytes| bytes.iter().map(std::ptr::from_ref)).collect::<BTreeSet<_>>().len()
}

/// What the DAC plays, less its silences.
fn heard(request: Request, seconds: f64) -> Vec<i8> {
    Probe::new(false).ask(&[request]).run(seconds).heard()
}

#[test]
fn two_songs_keep_their_sample_once_and_both_play_it() {
    let [first, second] = [&music::FIRST, &music::SECOND].map(|song| song.__parts().0.bytes);
    assert!(first.len() > 13_000 && bytes_in(&[first, second]) < first.len() + 200);
    let sample = heard(play_music(&music::FIRST), 1.2);
    assert!(sample.len() > 12_000 && heard(play_music(&music::SECOND), 1.2)[..12_000] == sample[..12_000]);
}

#[test]
fn a_song_shares_with_effects_and_with_the_start_of_a_longer_sample() {
    let [drum, cut] = [&music::DRUM, &music::CUT_DRUM].map(|song| song.__parts().0.bytes);
    let [effect, urgent] = [&sounds::THUD, &sounds::URGENT_THUD].map(|effect| effect.__score().bytes);
    assert!(bytes_in(&[drum, cut, effect, urgent]) < drum.len() + thud().len() + 200);

    assert!(heard(play(&sounds::URGENT_THUD), 0.3) == thud());
    assert!(heard(play_music(&music::CUT_DRUM), 1.3) == [&thud(), &drum_values()[..6400]].concat());
    assert!(heard(play_music(&music::OWN_DRUM), 0.4) == [&drum_values()[..640], &thud()].concat());
}

#[test]
fn sharing_never_makes_a_sound_need_more_of_the_mapper_s_pages() {
    let noise = |seed: u64, kib: usize| {
        let mut values = vec![0; kib << 10];
        fastrand::Rng::with_seed(seed).fill(&mut values);
        values
    };
    // Each song has the common sample and one of its own.
    let songs_that_share = |common_kib, own_kib| {
        let (folder, mut manifest) = (tempfile::tempdir().unwrap(), String::new());
        for song in 1..=3 {
            let mut vgm = Vgm::new();
            vgm.block(&noise(0, common_kib)).block(&noise(song, own_kib));
            for (block, kib) in [(0, common_kib), (1, own_kib)] {
                vgm.stream(block, 13_317);
                (0..kib).for_each(|_| _ = vgm.wait(3400));
            }
            fs::write(folder.path().join(format!("{song}.vgm")), vgm.end()).unwrap();
            manifest += &format!("[music.song{song}]\nfile = '{song}.vgm'\n");
        }
        fs::write(folder.path().join("assets.toml"), manifest).unwrap();
        let report = mega_packer::pack(folder.path().join("assets.toml"), folder.path()).unwrap().to_string();
        report.matches("saved by sharing").count()
    };
    assert_eq!([songs_that_share(100, 150), songs_that_share(600, 100)], [1, 2]);
}
