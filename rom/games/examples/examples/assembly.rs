//! Assembly inside a function, and a whole function in assembly. The screen shows what each gives.
#![no_std]
#![no_main]

use megadrive::video::Plane;

#[cfg(target_arch = "m68k")]
fn swap_halves(mut value: u32) -> u32 {
    // SAFETY: it changes only its operand and the flags.
    unsafe { megadrive::m68k_rt::asm!("swap {0}", inout(reg_data) value, options(nomem, nostack)) };
    value
}

#[cfg(not(target_arch = "m68k"))]
fn swap_halves(value: u32) -> u32 {
    value.rotate_left(16)
}

#[cfg(target_arch = "m68k")]
megadrive::m68k_rt::global_asm!(
    ".pushsection .text.add_words",
    ".type add_words, @function",
    "add_words: move.w 6(sp),d0",
    "           add.w  10(sp),d0",
    "           rts",
    ".popsection",
);

#[cfg(target_arch = "m68k")]
unsafe extern "C" {
    safe fn add_words(a: u16, b: u16) -> u16;
}

#[cfg(not(target_arch = "m68k"))]
fn add_words(a: u16, b: u16) -> u16 {
    a.wrapping_add(b)
}

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    write!(console.video.text(Plane::A, 2, 2), "{:X} {}", swap_halves(0x1234_5678), add_words(1200, 34));
    loop {
        console.video.commit();
    }
}
