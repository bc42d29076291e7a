//! XGM files, each against a VGM file of the same song.

use mega_packer::Kind;

use crate::compose::Vgm;
use crate::files::{assert_refused, preview};

/// Each sample is four pages long.
fn xgm(is_pal: bool, samples: &[[i8; 1024]], commands: &[u8]) -> Vec<u8> {
    let mut file = b"XGM ".to_vec();
    (0..63).for_each(|at| file.extend(if at < samples.len() { [at as u8 * 4, 0, 4, 0] } else { [255, 255, 1, 0] }));
    file.extend([samples.len() as u8 * 4, 0, 1, is_pal.into()]);
    file.extend(samples.as_flattened().iter().map(|&value| value as u8));
    file.extend((commands.len() as u32).to_le_bytes());
    [&file, commands].concat()
}

fn square(period: usize) -> [i8; 1024] {
    std::array::from_fn(|at| if at % period < period / 2 { 50 } else { -50 })
}

#[test]
fn writes_waits_and_the_loop_are_those_of_the_vgm_file() {
    let mut vgm = Vgm::new();
    let start = vgm.bytes.len();
    vgm.sine(0).sine(4).key(0, 15).wait(735).key(4, 15).period(0, 100).attenuation(0, 2).wait(735).key(0, 0).wait(735);
    let (mut commands, mut rest) = (Vec::new(), &vgm.bytes[start..]);
    while !rest.is_empty() {
        let (command, length) = match *rest {
            [0x50, byte, ..] => (vec![0x10, byte], 2),
            [0x52, 0x28, value, ..] => (vec![0x40, value], 3),
            [0x52, register, value, ..] => (vec![0x20, register, value], 3),
            [0x53, register, value, ..] => (vec![0x30, register, value], 3),
            _ => (vec![0; 1], 3),
        };
        commands.extend(command);
        rest = &rest[length..];
    }
    let played = |is_pal: bool, end: &[u8]| preview(&xgm(is_pal, &[], &[&commands, end].concat()), None).unwrap();
    let once = played(false, &[0x7F]);
    assert!(once.sound == preview(&vgm.end(), None).unwrap().sound && once.audio().loudness() > 500.0);
    assert!(
        played(false, &[0x7E, 0, 0, 0]).sound
            == preview(&vgm.field(0x1C, start as u32 - 0x1C).end(), None).unwrap().sound
    );
    assert!(played(true, &[0x7F]).sound.0.len() > once.sound.0.len());
}

#[test]
fn voices_are_mixed_and_a_lower_priority_waits() {
    let levels = |commands: &[u8]| {
        let song =
            preview(&xgm(false, &[square(28), square(20)], &[commands, &[0; 8], &[0x7F]].concat()), None).unwrap();
        // The loudest 60 ms are those of the samples.
        let parts = (0..10).map(|step| f64::from(step) * 0.01);
        [500.0, 700.0].map(|hertz| parts.clone().any(|at| song.audio().part(at, at + 0.04).level(hertz) > 800.0))
    };
    assert_eq!(levels(&[0x50, 1, 0x53, 2]), [true, true]);
    assert_eq!(levels(&[0x50, 1, 0x50, 2]), [false, true]);
    assert_eq!(levels(&[0x54, 1, 0x50, 2]), [true, false]);
    assert_eq!(levels(&[0x50, 1, 0x51, 2, 0x50, 0]), [false, true]);
}

#[test]
fn a_damaged_file_is_refused() {
    for (commands, cause) in [
        (&[0, 0x60, 0x7F][..], "byte 265: "),
        (&[0x50, 9, 0, 0x7F], "no sample 9"),
        (&[0x50, 200, 0, 0x7F], "no sample 200"),
        (&[0x11, 0x9F, 0xBF, 0, 0x7E, 1, 0, 0], "its loop point"),
        (&[0, 0x2F, 1], "ends too early"),
    ] {
        assert_refused(&xgm(false, &[], commands), Kind::Music, cause);
    }
    let whole = xgm(false, &[square(20)], &[0x50, 1, 0, 0x7F]);
    (4..whole.len()).step_by(61).for_each(|len| assert_refused(&whole[..len], Kind::Music, "ends too early"));
    assert_refused(b"XGM2\x10", Kind::Music, "an XGM2 file");
}
