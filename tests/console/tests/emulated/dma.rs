use console_tests::{Art, Canvas, case, example};
use mega_emulator::{Headless, Region};

use crate::BLACK;

#[test]
fn a_transfer_over_a_128_kib_boundary_equals_a_copy() {
    let rom = case("block_boundary");
    let first: u16 = rom.log(60)[0].parse().unwrap();
    let mut expected = vec![0; 0x3000];
    for index in 0..32 {
        let word = first.wrapping_add(index as u16);
        (expected[index], expected[0x1000 + index * 64]) = (word, word);
    }
    assert!(rom.boot().vram()[0x1000..0x4000] == expected);
}

/// BlastEm models the chip's access slots, so this checks the budget against it. Colours go first of all.
#[test]
fn a_full_budget_still_ends_within_the_vertical_blank() {
    let sizes = ["320x224", "256x224", "320x240", "256x240"];
    for (region, sizes) in [(Region::Americas, &sizes[..2]), (Region::Europe, &sizes)] {
        let log = case("full_vblank").run_headless(Headless { region: Some(region), ..Headless::frames(300) }).unwrap();
        let expected: Vec<_> =
            sizes.iter().map(|size| format!("{size} late 0 full true")).chain(["done".into()]).collect();
        assert_eq!(log.messages(), expected);
    }
}

#[test]
fn polling_the_status_word_does_not_lose_a_collision() {
    assert_eq!(case("latched_flag").log(60), ["true", "false", "done"]);
}

#[test]
fn the_lines_left_fall_one_by_one_through_the_picture() {
    let log = |region| case("lines_left").run_headless(Headless { region: Some(region), ..Headless::frames(60) });
    assert_eq!(log(Region::Americas).unwrap().messages(), ["224 223", "done"]);
    assert_eq!(log(Region::Europe).unwrap().messages(), ["224 223", "240 239", "done"]);
}

#[test]
fn tiles_are_uploaded_filled_and_copied() {
    let wedge = Art::from_fn(8, 8, |x, y| (x <= y).then_some([7, 5, 0]));
    let solid = |width, height| Art::from_fn(width, height, |_, _| Some([0, 3, 7]));
    Canvas::new(BLACK)
        .draw(&solid(80, 32), 16, 16)
        .draw(&wedge, 16, 64)
        .draw(&wedge.flipped(true, false), 24, 64)
        .draw(&wedge, 201, 101)
        .draw(&wedge, 209, 101)
        .draw(&solid(16, 8), 201, 109)
        .check(&example("tiles").boot().picture());
}
