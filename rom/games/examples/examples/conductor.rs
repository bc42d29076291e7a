//! A song's tempo, its position and the volumes of its chips, and a jingle that it waits for.
#![no_std]
#![no_main]

use examples::assets::music;
use megadrive::input::Buttons;
use megadrive::video::Plane;

const HELP: [&str; 4] =
    ["Up, down  tempo", "A         a jingle", "B         hold for no FM", "C         hold for no PSG"];

#[megadrive::entry]
fn main(megadrive::Console { mut video, input, mut sound, .. }: megadrive::Console) -> ! {
    for (row, line) in (12..).step_by(2).zip(HELP) {
        video.text(Plane::A, 4, row).print(line);
    }
    let mut tempo = 100u16;
    sound.play_music(&music::VALE);
    loop {
        let pad = input.pad(0);
        if pad.pressed(Buttons::UP) || pad.pressed(Buttons::DOWN) {
            tempo = if pad.pressed(Buttons::UP) { tempo + 25 } else { tempo - 25 }.clamp(50, 200);
            sound.set_music_tempo(tempo);
        }
        if pad.pressed(Buttons::A) {
            sound.play_jingle(&music::VICTORY);
        }
        sound.set_fm_volume(if pad.held(Buttons::B) { 0 } else { 100 });
        sound.set_psg_volume(if pad.held(Buttons::C) { 0 } else { 100 });

        let position = sound.music_position().unwrap_or_default();
        let (seconds, loops) = ((position.ticks / 60) as u16, position.loops as u16);
        video.text(Plane::A, 4, 6).print("Second ").number(seconds, 3).print("  loops ").number(loops, 3);
        video.text(Plane::A, 4, 8).print("Tempo  ").number(tempo, 3);
        video.text(Plane::A, 16, 8).print(if sound.is_jingle_playing() { "jingle" } else { "      " });
        video.commit();
    }
}
