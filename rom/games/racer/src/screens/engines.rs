//! The sounds of the cars.

use megadrive::formats::Effect;
use megadrive::sound::Sound;

use crate::assets::sounds;
use crate::rules::Race;

/// Each is one held note, on a channel of its own.
static ENGINES: [&Effect; 2] = [&sounds::ENGINE, &sounds::SECOND_ENGINE];

/// The highest revs are about an octave and a half above idling.
const CENTS_A_REV: i16 = 8;

pub fn start(sound: &mut Sound, race: &Race) {
    for engine in &ENGINES[..race.drivers().len()] {
        sound.play(engine);
    }
}

/// Plays what the race asks for, and bends an engine's note to its revs. Two players take turns, by the frame's number.
#[inline(never)]
pub fn follow(sound: &mut Sound, race: &mut Race, frame: usize) {
    if let Some(effect) = race.sound.take() {
        sound.play(effect);
        return;
    }
    let player = frame & (race.drivers().len() - 1);
    let car = &race.drivers()[player].car;
    if car.is_skidding() && !sound.is_playing(&sounds::SKID) {
        sound.play(&sounds::SKID);
    } else {
        sound.set_pitch(ENGINES[player], i16::from(car.revs()) * CENTS_A_REV);
    }
}
