//! The examples of sound, as Genesis Plus GX plays them. `tests/sound` has the details of each feature.

use std::f64::consts::TAU;

use console_tests::example;
use mega_emulator::GenesisPlusGx;
use mega_emulator::button::{A, B, C, DOWN, LEFT, UP};

/// The left and right of the last 15 frames in which some buttons are held.
fn listen(console: &mut GenesisPlusGx, buttons: u16, frames: u32) -> [Vec<f64>; 2] {
    console.hold(0, buttons);
    console.run(frames - 15);
    let mut sound = Vec::new();
    for _ in 0..15 {
        console.run(1);
        sound.extend(console.audio().iter().copied().map(f64::from));
    }
    [0, 1].map(|side| sound.iter().copied().skip(side).step_by(2).collect())
}

/// The amplitude at one frequency, under a Hann window.
fn level(sound: &[f64], hertz: f64) -> f64 {
    let count = sound.len() as f64;
    let sum = |wave: fn(f64) -> f64| -> f64 {
        let term = |(value, at): (&f64, u32)| {
            value * (1.0 - (TAU * f64::from(at) / count).cos()) * wave(TAU * hertz * f64::from(at) / 44_100.0)
        };
        sound.iter().zip(0..).map(term).sum()
    };
    2.0 * sum(f64::sin).hypot(sum(f64::cos)) / count
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    (a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / a.len() as f64).sqrt()
}

#[test]
fn the_motor_rises_two_octaves_drives_past_and_sounds_its_horn() {
    let mut console = example("motor").boot();
    let [idle, _] = listen(&mut console, 0, 30);
    let [fast, _] = listen(&mut console, A, 130);
    assert!(level(&idle, 55.0) > 20.0 * level(&fast, 55.0) && level(&fast, 220.0) > 300.0);
    let [left, right] = listen(&mut console, A | LEFT, 20);
    assert!(level(&left, 220.0) > 5.0 * level(&right, 220.0));
    assert!(level(&listen(&mut console, A | B, 20)[0], 499.4) > 20.0 * level(&fast, 499.4));
    // The sample is still heard after more than its own length.
    let low = |sound: &[f64]| (3..15).map(|tens| level(sound, f64::from(tens) * 10.0)).sum::<f64>();
    let gravel = (0..2).map(|_| low(&listen(&mut console, A | DOWN, 40)[0])).last().unwrap();
    assert!(gravel > 5.0 * low(&fast), "{gravel} {}", low(&fast));
}

#[test]
fn each_of_the_conductor_s_buttons_changes_what_is_heard() {
    let heard = |buttons| {
        let mut console = example("conductor").boot();
        let [sound, _] = listen(&mut console, buttons, 130);
        sound
    };
    let plain = heard(0);
    assert_eq!(distance(&heard(0), &plain), 0.0);
    for buttons in [UP, A, B, C] {
        assert!(distance(&heard(buttons), &plain) > 100.0, "{buttons:x}");
    }
    let loudness = |sound: &[f64]| distance(sound, &vec![0.0; sound.len()]);
    assert!(loudness(&heard(B | C)) < 0.8 * loudness(&plain));
}

#[test]
fn a_driver_of_the_game_s_own_beeps() {
    let mut console = example("own_driver").boot();
    assert!(level(&listen(&mut console, A, 20)[0], 440.4) > 1000.0);
    assert!(level(&listen(&mut console, 0, 25)[0], 440.4) < 10.0);
}
