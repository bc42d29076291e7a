//! A game that does a little more work in each frame, from about 97% of a frame to 103% in 900 frames. It panics if
//! the two pads point at each other, or at length if A is pressed.
#![no_std]
#![no_main]

use megadrive::input::Buttons;
use megadrive::m68k_rt::asm;

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    for work in 12_100u16.. {
        // In assembly, each turn takes 10 cycles however the compiler changes.
        unsafe { asm!("1: dbra {0},1b", inout(reg_data) work => _) };

        console.video.commit();
        let (first, second) = (console.input.pad(0), console.input.pad(1));
        assert!(!(first.x() == 1 && second.x() == -1), "reached at {}", console.video.frames_shown());
        assert!(!first.pressed(Buttons::A), "{:-<110}", "a long message");
    }
    unreachable!()
}
