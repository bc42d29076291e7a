//! What each call of `Sound` costs the 68000 while a song plays.
#![no_std]
#![no_main]

use core::hint::black_box;

use assets::music::SONIC;
use assets::sounds::{RUMBLE, SAVE, SLASH};
use console_test_roms::timer::timed;
use megadrive::sound::Sound;
use megadrive::{Console, log};

megadrive::include_assets!();

#[megadrive::entry]
fn main(mut console: Console) -> ! {
    log!("empty 1");
    timed(|| ());
    log!("X5.first 1");
    timed(|| console.sound.stop_effects());

    let nothing = |_: &mut Sound| {};
    let three_samples = |sound: &mut Sound| (0..3).for_each(|_| _ = sound.play(&RUMBLE));
    let console = &mut console;
    time(console, "X5.play", &nothing, |sound| sound.play_music(black_box(&SONIC)));
    time(console, "X5.stop", &nothing, Sound::stop_music);
    time(console, "X5.pause", &nothing, Sound::pause_music);
    time(console, "X5.resume", &Sound::pause_music, Sound::resume_music);
    time(console, "X5.volume", &nothing, |sound| sound.set_music_volume(black_box(90)));
    time(console, "X5.fade", &nothing, |sound| sound.fade_music(black_box(80), black_box(60)));
    time(console, "X5.fade_out", &nothing, |sound| sound.fade_out_music(black_box(60)));
    time(console, "X5.music", &nothing, |sound| sound.music());
    time(console, "X5.is_music", &nothing, |sound| sound.is_music_playing());
    time(console, "X6.sample", &nothing, |sound| sound.play(black_box(&SLASH)));
    time(console, "X6.replace", &three_samples, |sound| sound.play(black_box(&SLASH)));
    time(console, "X6.vgm", &nothing, |sound| sound.play(black_box(&SAVE)));
    time(console, "X6.again", &|sound| _ = sound.play(&SAVE), |sound| sound.play(black_box(&SAVE)));
    time(console, "X6.stop", &|sound| _ = sound.play(&RUMBLE), |sound| sound.stop(black_box(&RUMBLE)));
    time(console, "X6.stop_all", &three_samples, Sound::stop_effects);
    time(console, "X6.asks", &three_samples, |sound| sound.is_playing(black_box(&SLASH)));
    log!("done");
    loop {
        console.video.commit();
    }
}

/// Times `call` eight times, each a few frames after the song has started and `prepare` has run.
#[inline(never)]
fn time<R>(console: &mut Console, id: &str, prepare: &dyn Fn(&mut Sound), call: impl Fn(&mut Sound) -> R) {
    log!("{id} 1");
    for _ in 0..8 {
        start(console, prepare);
        timed(|| black_box(call(&mut console.sound)));
    }
}

#[inline(never)]
fn start(console: &mut Console, prepare: &dyn Fn(&mut Sound)) {
    console.sound.stop_effects();
    console.sound.play_music(&SONIC);
    prepare(&mut console.sound);
    (0..6).for_each(|_| console.video.commit());
}
