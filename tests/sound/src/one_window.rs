//! A ROM with banks, whose fixed bytes leave one window for a long song and a long effect.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::sync::atomic::AtomicU8;
use core::sync::atomic::Ordering::Relaxed;

use mega_sound_tests::assets::{music, sounds};

static FIXED: [u8; 2800 << 10] = [0; _];
#[cfg_attr(target_arch = "m68k", unsafe(link_section = ".rodata.banked"))]
static BANKED: [u8; 1 << 20] = [0; _];

/// Whether the long effect plays alone, whether it plays over the song, and whether a short one does.
#[unsafe(no_mangle)]
static PLAYS: [AtomicU8; 3] = [const { AtomicU8::new(9) }; 3];

#[megadrive::entry]
fn main(megadrive::Console { mut video, mut sound, .. }: megadrive::Console) -> ! {
    black_box((FIXED.as_ptr(), BANKED.as_ptr()));
    PLAYS[0].store(sound.play(&sounds::LONG).into(), Relaxed);
    sound.play_music(&music::LONG);
    PLAYS[1].store(sound.play(&sounds::LONG).into(), Relaxed);
    PLAYS[2].store(sound.play(&sounds::LOW).into(), Relaxed);
    loop {
        video.commit();
    }
}
