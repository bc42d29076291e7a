//! Sums up each read of the pads. Once Start is pressed, it logs the sum and panics.
#![no_std]
#![no_main]

use megadrive::input::Buttons;

const DELAY: u16 = 0;

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    let mut sum = 0u32;
    for frame in 0u32.. {
        (0..DELAY).for_each(|turn| _ = core::hint::black_box(turn));
        console.video.commit();
        let pad = console.input.pad(0);
        sum = sum.wrapping_mul(31).wrapping_add(pad.buttons().to_bits().into());
        if frame == 30 || pad.pressed(Buttons::RIGHT | Buttons::A) || pad.released(Buttons::RIGHT) {
            megadrive::log!("seen {:x}.", pad.buttons().to_bits());
        }
        assert!(!pad.pressed(Buttons::START), "sum {sum:x} in {frame}.");
    }
    unreachable!()
}
