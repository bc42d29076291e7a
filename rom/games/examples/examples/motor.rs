//! A motor whose note follows its speed, a looped sample, and a horn on a channel of the game's own.
#![no_std]
#![no_main]

use examples::assets::sounds::{GRAVEL, MOTOR};
use megadrive::input::Buttons;
use megadrive::sound::Pan;
use megadrive::video::Plane;

const HELP: [&str; 4] =
    ["A            speed up", "Left, right  drive past", "Down         gravel", "B            the horn"];
const TOP_SPEED: u8 = 200;

#[megadrive::entry]
fn main(megadrive::Console { mut video, input, mut sound, .. }: megadrive::Console) -> ! {
    for (row, line) in (12..).step_by(2).zip(HELP) {
        video.text(Plane::A, 4, row).print(line);
    }
    let mut horn = sound.reserve_psg(1).expect("nothing else has reserved it");
    horn.set_period(224); // 500 Hz
    let mut speed = 0u8;
    sound.play(&MOTOR);
    loop {
        let pad = input.pad(0);
        speed = if pad.held(Buttons::A) { (speed + 2).min(TOP_SPEED) } else { speed.saturating_sub(1) };
        // At top speed it is two octaves higher.
        sound.set_pitch(&MOTOR, i16::from(speed) * 12);
        sound.set_volume(&MOTOR, 50 + speed / 4);
        let pan = match (pad.held(Buttons::LEFT), pad.held(Buttons::RIGHT)) {
            (true, false) => Pan::Left,
            (false, true) => Pan::Right,
            _ => Pan::Center,
        };
        sound.set_pan(&MOTOR, pan);

        if pad.pressed(Buttons::DOWN) {
            sound.play(&GRAVEL);
        } else if pad.released(Buttons::DOWN) {
            sound.stop(&GRAVEL);
        }
        horn.set_attenuation(if pad.held(Buttons::B) { 0 } else { 15 });

        video.text(Plane::A, 4, 6).print("Speed ").number(speed, 3);
        video.commit();
    }
}
