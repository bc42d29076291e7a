//! Text, scrolling in parts, raster effects and colours.

use console_tests::{Art, Canvas, example};
use mega_emulator::button::{A, B, C, START};
use mega_emulator::{BlastEm, Picture, Region};

use crate::{BLACK, steer};

#[test]
fn hello_world() {
    Canvas::new(BLACK).text("Hello world!", 14, 13).check(&example("hello").boot().picture());
}

#[test]
fn text_has_one_glyph_for_each_character() {
    let mut screen = Canvas::new(BLACK);
    let lines =
        ["SCORE 001250", "", "255 is 0xff", "", "Aé Ж", "", "The quick brown fox", "jumps over the lazy", "dog."];
    for (row, line) in (2..).zip(lines) {
        screen = screen.text(line, 2, row);
    }
    let font = Art::load("examples/tall-font.png");
    for (row, line) in [(14, "Aé Ж"), (16, "Two rows"), (20, "On demand")] {
        for (column, character) in (2..).zip(line.chars()) {
            let glyph = (' '..='~').chain(['é', 'Ж']).position(|other| other == character).unwrap();
            screen = screen.draw(&font.frame(8, 16, glyph as i32), column * 8, row * 8);
        }
    }
    screen.check(&example("text").boot().picture());
}

#[test]
fn a_plane_scrolls_by_line_row_and_column() {
    let (night, mut console) = (Art::load("collision/night.png"), example("parallax").boot());
    for buttons in [A, B, A | C, C, 0, B | C, A] {
        console.hold(0, buttons);
        console.run(4);
        let across =
            |y: i32| if buttons & A != 0 { (y % 16 - 8).abs() } else { i32::from(buttons & B != 0) * (y / 8 * 2) };
        // The chip's columns start where the plane's do, so they move with a scroll across. The one that is cut by
        // the left edge has no scroll value of its own.
        let down = |x: i32, y: i32| i32::from(buttons & C != 0) * -((x - (-across(y)).rem_euclid(16)) / 16);
        let plane = Art::from_fn(320, 224, |x, y| night.get(x + across(y), y + down(x, y)));
        let screen = Canvas::new(BLACK).draw(&plane, 0, 0).draw(&Art::text("Plane A"), 19, 101);
        let screen = screen.text("A line  B row  C column", 2, 1);
        let first_column = if buttons & C != 0 && buttons != C { 16 } else { 0 };
        let wrong = console.picture().pixels().find(|&(x, y, shown)| x >= first_column && shown != screen.pixel(x, y));
        assert_eq!(wrong, None, "with buttons {buttons:#x}");
    }
}

#[test]
fn a_raster_handler_changes_the_picture_between_lines() {
    let rom = example("raster");
    let mut console = rom.boot();
    let bands = Art::from_fn(320, 224, |_, y| Some([y as u8 / 32, 1, 7 - y as u8 / 32]));
    let screen = Canvas::new(BLACK).draw(&bands, 0, 0).text("Above", 2, 6).draw(&Art::text("Below"), 116, 176);
    // A change lands somewhere in the line before the one that the handler is called for, or in that one.
    let settled = |y: usize| (1..31).contains(&(y % 32));
    let wrong = |picture: &Picture| picture.pixels().find(|&(x, y, shown)| settled(y) && shown != screen.pixel(x, y));
    for _ in 0..3 {
        console.run(1);
        assert_eq!(wrong(&console.picture()), None);
    }
    let file = rom.file().unwrap();
    let mut window = BlastEm::find().unwrap().window(file.path(), Region::Americas).unwrap();
    window.wait_for(|picture| wrong(picture).is_none()).unwrap();
    Canvas::new(BLACK).text("Above", 2, 6).text("Below", 2, 22).check(&steer(&mut console, START, 1));
}

#[test]
fn colours_fade_cycle_and_fall_into_shadow() {
    let night = Art::load("collision/night.png");
    let screen = |turn: i32| {
        let bar =
            Art::from_fn(24, 8, |x, _| Some([0, 1, 2].map(|channel| 7 * u8::from((x / 8 + 3 - turn) % 3 == channel))));
        Canvas::new(BLACK).draw(&night, 0, 0).draw(&bar, 0, 0)
    };
    let (lit, console) = (screen(0), &mut example("palettes").boot());
    lit.check(&console.picture());

    // The pad is read in the first frame, so 17 more show 16 of the 32 commits and one towards the next stage.
    let halfway = steer(console, A, 14);
    assert!(halfway.pixels().all(|(x, y, shown)| shown == lit.pixel(x, y).map(|level| level.div_ceil(2))));
    Canvas::new(BLACK).check(&steer(console, 0, 11));
    lit.check(&steer(console, B, 29));
    screen(1).check(&steer(console, C, 1));

    console.hold(0, START);
    console.run(3);
    let (picture, lit) = (console.picture(), screen(1));
    for (x, y, _) in picture.pixels() {
        let brightness = if x < 24 && y < 8 { 2 } else { 1 };
        assert_eq!(picture.intensity(x, y), lit.pixel(x, y).map(|level| level * brightness), "at {x}, {y}");
    }
}
