//! What it costs the 68000 to steer effects and the song, and to write a channel itself.
#![no_std]
#![no_main]

use core::hint::black_box;

use assets::music::{FANFARE, SONIC};
use assets::sounds::{GRAVEL, MOTOR, RUMBLE};
use console_test_roms::timer::{busy_loop, timed};
use megadrive::sound::{Pan, Sound};
use megadrive::{Console, log};

megadrive::include_assets!();

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    log!("empty 1");
    timed(|| ());
    log!("X9.full = {}", RUMBLE.__score().bytes.len());
    log!("X9.half = {}", GRAVEL.__score().bytes.len());

    let console = &mut console;
    console.sound.play_music(&SONIC);
    time(console, "X7.loop", |sound, _| sound.play(black_box(&MOTOR)));
    time(console, "X7.play_at", |sound, turn| sound.play_at(black_box(&MOTOR), 50 + turn, black_box(Pan::Left)));
    time(console, "X7.pitch", |sound, turn| sound.set_pitch(black_box(&MOTOR), i16::from(turn) * 100));
    time(console, "X7.volume", |sound, turn| sound.set_volume(black_box(&MOTOR), 50 + turn));
    time(console, "X7.pan", |sound, _| sound.set_pan(black_box(&MOTOR), black_box(Pan::Right)));
    console.sound.play(&GRAVEL);
    time(console, "X7.sample", |sound, turn| sound.set_volume(black_box(&GRAVEL), 50 + turn));
    console.sound.stop_effects();

    time(console, "X8.tempo", |sound, turn| sound.set_music_tempo(100 + u16::from(turn)));
    time(console, "X8.jingle", |sound, _| sound.play_jingle(black_box(&FANFARE)));
    console.sound.play_music(&SONIC);
    time(console, "X8.chip", |sound, turn| sound.set_fm_volume(10 + 10 * turn));
    time(console, "X8.position", |sound, _| sound.music_position());
    console.sound.set_fm_volume(100);

    time(console, "X10.reserve", |sound, _| core::mem::drop(sound.reserve_fm(black_box(5))));
    let (mut fm, mut psg) = (console.sound.reserve_fm(5).unwrap(), console.sound.reserve_psg(3).unwrap());
    time(console, "X10.fm", |_, turn| fm.set_frequency(4, 1000 + u16::from(turn)));
    time(console, "X10.psg", |_, turn| psg.set_period(200 + u16::from(turn)));
    drop((fm, psg));

    // By now every part of the driver has been loaded, and the cache of samples is at its smallest.
    console.sound.stop_music();
    busy_loop(console, "stopped.loop", 32);
    console.sound.play_music(&SONIC);
    busy_loop(console, "parts.loop", 1200);

    // SAFETY: it only loops.
    let mut z80 = unsafe { console.sound.replace_driver(&[0xF3, 0x18, 0xFE]) };
    time(console, "X10.own", |_, turn| z80.write(0x1F00, &[1, 2, 3, turn]));
    log!("done");
    loop {
        console.video.commit();
    }
}

/// Times `call` eight times, some frames apart, after a first call that loads any part of the driver that it needs.
#[inline(never)]
fn time<R>(console: &mut Console, id: &str, mut call: impl FnMut(&mut Sound, u8) -> R) {
    log!("{id} 1");
    call(&mut console.sound, 0);
    for turn in 1..=8 {
        (0..6).for_each(|_| console.video.commit());
        let turn = black_box(turn);
        timed(|| black_box(call(&mut console.sound, turn)));
    }
}
