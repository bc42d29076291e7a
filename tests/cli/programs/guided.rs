//! A game with one busy function, which panics once B is held, and a later level, which starts with Start.
#![no_std]
#![no_main]

use core::hint::black_box;

use megadrive::input::Buttons;

#[inline(never)]
fn steer(speed: &mut i16, limit: i16) {
    assert!(limit > 0, "no room"); // steer
    *speed = if *speed < limit { *speed + 3 } else { -limit };
}

#[inline(never)]
fn later_level(cells: &mut [u16], width: u16) {
    for (cell, turn) in cells.iter_mut().zip(0u16..) {
        *cell = (*cell ^ turn).wrapping_mul(5) / 10 + width;
    }
}

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let (mut speeds, mut cells) = ([0i16; 100], [0u16; 200]);
    loop {
        let pad = console.input.pad(0);
        let limit = if pad.pressed(Buttons::B) { 0 } else { black_box(40) };
        if pad.pressed(Buttons::START) {
            later_level(black_box(&mut cells[..]), black_box(7));
        } else {
            for speed in black_box(&mut speeds[..]) {
                steer(speed, limit); // caller
            }
        }
        console.video.commit();
    }
}
