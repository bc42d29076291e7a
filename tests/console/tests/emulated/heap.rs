//! The optional heap.

use console_tests::{Canvas, example, program};
use mega_emulator::button;

use crate::{BLACK, steer};

#[test]
fn lines_come_and_go_and_their_memory_returns() {
    // The list holds 20 strings of 12 bytes, and each line's text takes 12.
    let screen = |bytes: u32| Canvas::new(BLACK).text(&format!("{bytes:04} bytes in use"), 2, 2);
    let mut console = example("heap").boot();
    screen(240).check(&console.picture());
    steer(&mut console, button::A, 2);
    screen(264).text("Line 1", 2, 4).text("Line 2", 2, 5).check(&steer(&mut console, button::A, 2));
    steer(&mut console, button::B, 2);
    screen(240).check(&steer(&mut console, button::B, 2));
}

#[test]
fn random_use_never_overlaps_or_leaks_and_running_out_is_a_panic_with_the_size() {
    let log = program("heap").log(300);
    let expected = [
        "some refused, most not: true",
        "in use: 0",
        "whole again: true",
        "too aligned to fit: true",
        "reserved too much: false",
    ];
    assert_eq!(log[..expected.len()], expected, "{log:?}");
    assert!(log[5].starts_with("PANIC: memory allocation of 5000 bytes failed"), "{log:?}");
}
