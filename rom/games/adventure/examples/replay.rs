//! Runs the rules on recorded buttons, with no picture, and logs the state's checksum after each step. A test writes
//! its recording into the ROM, and expects the same checksums as on the host.
#![no_std]
#![no_main]

use adventure::progress::Progress;
use adventure::rules::Game;
use megadrive::input::Buttons;

/// The bits of the buttons held in each step, with `RESUME` if a speech ended after it, and then `END`.
#[unsafe(no_mangle)]
static RECORDING: [u16; 8192] = [END; 8192];
const RESUME: u16 = 0x8000;
const END: u16 = u16::MAX;

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let game = megadrive::in_place!(Game = Game::new());
    game.start(Progress::NEW);
    // The compiler must not assume what the recording holds.
    for &buttons in core::hint::black_box(&RECORDING).iter().take_while(|&&buttons| buttons != END) {
        game.step(Buttons::from_bits(buttons));
        if buttons & RESUME != 0 {
            game.resume();
        }
        megadrive::log!("{:x}", game.checksum());
    }
    megadrive::log!("end");
    loop {
        console.video.commit();
    }
}
