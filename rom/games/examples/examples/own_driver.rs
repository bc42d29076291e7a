//! The Z80 runs a sound driver of the game's own. Hold A for a beep.
#![no_std]
#![no_main]

use megadrive::input::Buttons;
use megadrive::video::Plane;

/// Where the driver looks for a PSG attenuation command.
const COMMAND: u16 = 0x1F00;

/// A real driver would come from an assembler, by `include_bytes!`.
#[rustfmt::skip]
const DRIVER: &[u8] = &[
    0xF3,             //        di
    0x21, 0x11, 0x7F, //        ld hl,0x7F11    ; the PSG
    0x36, 0x8E,       //        ld (hl),0x8E    ; 440 Hz on its first channel
    0x36, 0x0F,       //        ld (hl),0x0F
    0x06, 0x00,       //        ld b,0
    0x3A, 0x00, 0x1F, // wait:  ld a,(0x1F00)
    0xB8,             //        cp b
    0x28, 0xFA,       //        jr z,wait
    0x47,             //        ld b,a
    0x77,             //        ld (hl),a
    0x18, 0xF6,       //        jr wait
];

#[megadrive::entry]
fn main(megadrive::Console { mut video, input, mut sound, .. }: megadrive::Console) -> ! {
    video.text(Plane::A, 11, 13).print("Hold A for a beep");
    // SAFETY: the driver writes only to the PSG.
    let mut z80 = unsafe { sound.replace_driver(DRIVER) };
    loop {
        z80.write(COMMAND, &[if input.pad(0).held(Buttons::A) { 0x90 } else { 0x9F }]);
        video.commit();
    }
}
