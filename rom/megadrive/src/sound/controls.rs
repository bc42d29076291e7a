//! An effect's volume, pitch and pan while it plays.

use super::effects::{VOICES, voices_in};
use super::volume::attenuation_or_off;
use super::{STATE, Sound, command, parts};
use crate::formats::Effect;
use crate::hw::driver;

/// The speakers that an effect is heard from. The console has no positions between these.
///
/// ```
/// use megadrive::sound::Pan;
///
/// fn pan_at(screen_x: i16) -> Pan {
///     match screen_x {
///         ..80 => Pan::Left,
///         80..240 => Pan::Center,
///         _ => Pan::Right,
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
#[doc(alias = "stereo")]
pub enum Pan {
    /// Only the left one.
    Left = 0x80,
    /// Both.
    #[default]
    Center = 0xC0,
    /// Only the right one.
    Right = 0x40,
}

/// For each 256th of an octave, by how many 256ths it raises a frequency.
static RISES: [u8; 256] = {
    let (mut table, mut step, mut ratio) = ([0; 256], 0, 1.0);
    while step < 256 {
        table[step] = ((ratio - 1.0) * 256.0 + 0.5) as u8;
        (step, ratio) = (step + 1, ratio * 1.002_711_275_050_202_5);
    }
    table
};

impl Sound {
    /// As [`play`](Self::play), but at a [volume](Self::set_volume) and a [pan](Self::set_pan) from its first moment.
    ///
    /// ```
    /// # use megadrive::formats::Effect;
    /// # fn example(sound: &mut megadrive::sound::Sound, explosion: &'static Effect) {
    /// sound.play_at(explosion, 50, megadrive::sound::Pan::Left);
    /// # }
    /// ```
    pub fn play_at(&mut self, effect: &'static Effect, volume: u8, pan: Pan) -> bool {
        let plays = self.change(|state| {
            let is_sample = effect.__channels() == 0;
            let channels = state.effects.play(effect, if is_sample { voice_mode(volume) } else { 0 });
            if channels != 0 {
                if !is_sample {
                    send_volume(channels, volume);
                }
                send_pan(channels, pan);
            }
            channels != 0
        });
        #[cfg(not(target_arch = "m68k"))]
        if plays {
            super::testing::note_effect(effect, volume, pan);
        }
        plays
    }

    /// Plays an FM or PSG effect higher or lower than it was written, until it is started again. A semitone is 100
    /// cents, and an octave 1,200. It is cheap enough to call in every frame, and does not restart the note.
    ///
    /// It does nothing to a sample, or to an effect that is not playing.
    ///
    /// ```
    /// # use megadrive::formats::Effect;
    /// # fn example(sound: &mut megadrive::sound::Sound, engine: &'static Effect, speed: i16) {
    /// if !sound.is_playing(engine) {
    ///     sound.play(engine);
    /// }
    /// sound.set_pitch(engine, speed * 12);
    /// # }
    /// ```
    #[doc(alias("bend", "frequency", "transpose", "engine"))]
    pub fn set_pitch(&mut self, effect: &Effect, cents: i16) {
        let channels = channels_of(effect);
        if channels & !VOICES != 0 {
            parts::controls::load();
            parts::pitch::load();
            // In 256ths of an octave.
            let steps = ((i32::from(cents) * 13_981 + 0x8000) >> 16) as i16;
            // The PSG is given periods, which shrink as the pitch rises.
            command::control(driver::do_pitch, channels, ratio(steps), ratio(-steps));
            command::send();
            #[cfg(not(target_arch = "m68k"))]
            super::testing::note_setting(effect, |settings| settings.pitch = cents);
        }
    }

    /// Sets the volume of an effect that is playing, as a percentage up to 100, until it is started again.
    ///
    /// A sample gets the nearest of 100, 75, 50, 25, 12 and 0. Turning one down takes the time of two of the three voices,
    /// so only one such sample is heard at a time.
    ///
    /// ```
    /// # use megadrive::formats::Effect;
    /// # fn example(sound: &mut megadrive::sound::Sound, waterfall: &'static Effect, distance: u8) {
    /// sound.set_volume(waterfall, 100u8.saturating_sub(distance));
    /// # }
    /// ```
    pub fn set_volume(&mut self, effect: &Effect, volume: u8) {
        let channels = channels_of(effect);
        if channels == 0 {
            return;
        }
        if channels & VOICES == 0 {
            send_volume(channels, volume);
        } else {
            parts::quieter::load();
            let mode = voice_mode(volume);
            voices_in(channels).for_each(|voice| command::set_voice_volume(voice, mode));
        }
        command::send();
        #[cfg(not(target_arch = "m68k"))]
        super::testing::note_setting(effect, |settings| settings.volume = volume.min(100));
    }

    /// Chooses the speakers of an effect that is playing, until it is started again.
    ///
    /// The PSG is mono, and stays in both. All samples share one output, so a sample's pan moves the others too, and
    /// lasts until an effect's sample is next started or stopped.
    ///
    /// ```
    /// # use megadrive::formats::Effect;
    /// # fn example(sound: &mut megadrive::sound::Sound, engine: &'static Effect) {
    /// sound.set_pan(engine, megadrive::sound::Pan::Right);
    /// # }
    /// ```
    pub fn set_pan(&mut self, effect: &Effect, pan: Pan) {
        let channels = channels_of(effect);
        if channels & !VOICES != 0 || STATE.get().borrow().effects.sounds_on(channels) {
            send_pan(channels, pan);
            command::send();
            #[cfg(not(target_arch = "m68k"))]
            super::testing::note_setting(effect, |settings| settings.pan = pan);
        }
    }
}

/// It may have ended since, which the driver checks.
#[inline(always)]
fn channels_of(effect: &Effect) -> u16 {
    STATE.get().borrow().effects.channels(effect)
}

/// Whole octaves in the high byte, and what remains as a rise.
#[inline(always)]
fn ratio(steps: i16) -> u16 {
    steps as u16 & 0xFF00 | u16::from(RISES[usize::from(steps as u8)])
}

/// The bits of a voice's mode for a volume. Loads the part that they need.
#[inline(never)]
fn voice_mode(volume: u8) -> u8 {
    const ROW: u8 = 1 << driver::SCALING.trailing_zeros();
    let mode = match volume {
        88.. => return 0,
        63.. => ROW,
        38.. => 2 * ROW,
        19.. => 3 * ROW,
        6.. => 4 * ROW,
        _ => 1 << driver::MUTED,
    };
    parts::quieter::load();
    mode
}

#[inline(always)]
fn send_volume(channels: u16, volume: u8) {
    parts::controls::load();
    let steps = u16::from(attenuation_or_off(volume));
    // The PSG's step is 2 dB.
    command::control(driver::do_volume, channels, steps, (3 * steps + 4) / 8);
}

#[inline(always)]
fn send_pan(channels: u16, pan: Pan) {
    parts::controls::load();
    if channels & VOICES == 0 {
        command::control(driver::do_pan, channels, pan as u16, 0);
    } else {
        command::set_samples_pan(pan as u8);
    }
}
