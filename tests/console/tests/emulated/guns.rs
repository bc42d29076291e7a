//! The example `gallery`, against Genesis Plus GX's light guns.

use console_tests::{Canvas, example};
use mega_emulator::{Device, GenesisPlusGx, PowerOn, button, gun_button};

use crate::loudness;

const SKY: [u8; 3] = [3, 5, 7];
const STRIPE: [u8; 3] = [4, 6, 7];
/// The middle of each player's cross.
const CROSSES: [[u8; 3]; 2] = [[7, 0, 0], [0, 0, 7]];

fn boot(guns: Device) -> GenesisPlusGx {
    example("gallery").boot_with(PowerOn { ports: [Device::Pad6, guns], ..PowerOn::default() })
}

fn cross(console: &GenesisPlusGx, gun: usize) -> Option<(i16, i16)> {
    console.picture().pixels().find(|&(.., colour)| colour == CROSSES[gun]).map(|(x, y, _)| (x as i16, y as i16))
}

/// The emulator counts the pad as player 0.
fn tap(console: &mut GenesisPlusGx, player: usize, buttons: u16) {
    for held in [buttons, 0] {
        console.hold(player, held);
        console.run(4);
    }
}

/// Aims each gun at places from line `top` down, and expects its cross `shift` pixels to the right of them.
fn check_aims(console: &mut GenesisPlusGx, guns: usize, top: i16, shift: i16, margin: u16) {
    let places = [(4, top), (101, 40), (160, 111), (233, 112), (40, 199), (299, 223)];
    for round in 0..places.len() {
        let place = |gun: usize| places[(round + 3 * gun) % places.len()];
        (0..guns).for_each(|gun| console.aim(1 + gun, Some(place(gun))));
        console.run(6);
        for gun in 0..guns {
            let ((x, y), seen) = (place(gun), cross(console, gun));
            let is_near = seen.is_some_and(|seen| seen.0.abs_diff(x + shift) <= margin && seen.1 == y);
            assert!(is_near, "gun {gun} at ({x}, {y}) has its cross at {seen:?}");
        }
    }
    (0..guns).for_each(|gun| console.aim(1 + gun, None));
    console.run(6);
    assert_eq!([cross(console, 0), cross(console, 1)], [None; 2]);
}

fn check_text(console: &GenesisPlusGx, row: usize, text: &str) {
    Canvas::sized(320, 8, SKY).text(text, 2, 0).check(&console.picture().crop(0, 8 * row, 320, 8));
}

#[test]
fn guns_aim_and_fire_as_they_are_swapped_in_one_session() {
    let mut console = boot(Device::Pad6);
    check_text(&console, 1, "NO GUN IN PORT 2");

    console.plug(1, Device::Menacer);
    check_aims(&mut console, 1, 0, 0, 3);
    [gun_button::TRIGGER, gun_button::B, gun_button::C].into_iter().for_each(|held| tap(&mut console, 1, held));
    check_text(&console, 2, "00001");

    console.plug(1, Device::Nothing);
    console.run(4);
    check_text(&console, 1, "NO GUN IN PORT 2");

    console.plug(1, Device::Justifiers);
    check_aims(&mut console, 2, 0, 0, 1);
    [1, 2, 2, 2].into_iter().for_each(|player| tap(&mut console, player, gun_button::TRIGGER));
    check_text(&console, 2, "00002 00003");
}

#[test]
fn calibration_moves_the_aim_onto_the_targets() {
    for guns in [Device::Menacer, Device::Justifiers] {
        let mut console = boot(guns);
        tap(&mut console, 1, gun_button::START);
        // This player's gun points 14 pixels to the left of its sights.
        for (x, y) in [(36, 60), (284, 164)] {
            assert_eq!(cross(&console, 0), Some((x, y)));
            console.aim(1, Some((x - 14, y)));
            console.run(6);
            tap(&mut console, 1, gun_button::TRIGGER);
        }
        check_aims(&mut console, 1, 0, 14, 3);
    }
}

#[test]
fn guns_work_beside_music_and_an_h_interrupt_on_every_line() {
    // Beside both, reading a Menacer can last into the first lines of the picture.
    for (guns, count, top) in [(Device::Menacer, 1, 4), (Device::Justifiers, 2, 0)] {
        let mut console = boot(guns);
        tap(&mut console, 0, button::A);
        check_aims(&mut console, count, top, 0, 3);

        console.aim(1, Some((200, 100)));
        let mut loudest = 0;
        for _ in 0..120 {
            console.run(1);
            loudest = loudest.max(loudness(&console));
            let picture = console.picture();
            (0..224).for_each(|y| assert_eq!(picture.pixel(310, y), [SKY, STRIPE][y / 8 % 2], "line {y}"));
        }
        assert!(loudest > 1000);
    }
}
