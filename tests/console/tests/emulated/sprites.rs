use std::collections::BTreeSet;

use console_tests::{Art, Canvas, case, example};
use mega_emulator::button::{A, LEFT, RIGHT, UP};

use crate::steer;

#[test]
fn sprites_flip_sort_and_slide_off_the_screen() {
    let (airship, coin) = (Art::load("examples/airship.png"), Art::load("examples/coin.png"));
    let robot = Art::load("collision/robot.png").frame(32, 32, 9);
    let mut still = Canvas::new([2, 4, 6]).draw(&airship.frame(64, 48, 0).flipped(true, true), 280, 40);
    for (x, y) in [(170, 180), (150, 190), (160, 200)] {
        still = still.draw(&robot, x - 14, y - 30);
    }
    let console = &mut example("sprites").boot();
    let legs = [
        (0, 1, 40, 40, false),
        (LEFT | UP, 33, -26, -26, true),
        (LEFT, 251, -528, -26, true),
        (RIGHT, 400, 272, -26, false),
    ];
    for (buttons, frames, x, y, flipped) in legs {
        let screens = (0..16).map(|both| {
            let ship = airship.frame(64, 48, both / 4).flipped(flipped, false);
            still.clone().draw(&coin.frame(16, 16, both % 4), 20, 120).draw(&ship, x, y)
        });
        Canvas::check_any(screens, &steer(console, buttons, frames));
    }
}

#[test]
fn too_many_sprites_take_turns_and_are_reported() {
    let mut console = example("crowd").boot();
    for (buttons, columns, rows, spacing, at_once, report) in [
        (0, 12, 8, 24, 80, " Dropped 16         Line overflow 0"),
        (A, 30, 1, 10, 20, " Dropped 00         Line overflow 1"),
    ] {
        console.hold(0, buttons);
        console.run(5);
        let mut seen = BTreeSet::new();
        for _ in 0..8 {
            console.run(1);
            let picture = console.picture();
            // No neighbour reaches a coin's middle.
            let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
            let shown: Vec<_> =
                places.filter(|(column, row)| picture.pixel(16 + column * spacing, 40 + row * 24) != [0; 3]).collect();
            assert_eq!(shown.len(), at_once);
            seen.extend(shown);
            Canvas::sized(320, 16, [0; 3]).text(report, 0, 1).check(&picture.crop(0, 0, 320, 16));
        }
        assert_eq!(seen.len(), columns * rows);
    }
}

/// BlastEm's own flag misses the 21, and is raised for ever after the 11.
#[test]
fn blastem_reports_a_full_line_only_when_there_is_one() {
    let expected = ["20 false", "21 true", "20 false", "11 true", "10 false", "0 false", "done"];
    assert_eq!(case("line_overflow").log(480), expected);
}
