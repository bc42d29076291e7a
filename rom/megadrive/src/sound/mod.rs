//! Music and sound effects, played by a driver on the Z80.
//!
//! The driver keeps its own time, so nothing has to be called each frame, and a game that drops frames does not slow
//! the music. List VGM and WAV files under `[music]` and `[sounds]` in `assets.toml`.
//!
//! ```
//! use megadrive::formats::{Effect, Music};
//! use megadrive::input::Buttons;
//!
//! fn play_level(console: &mut megadrive::Console, theme: &'static Music, jump: &'static Effect) {
//!     console.sound.play_music(theme);
//!     while !console.input.pad(0).pressed(Buttons::START) {
//!         if console.input.pad(0).pressed(Buttons::A) {
//!             console.sound.play(jump);
//!         }
//!         console.video.commit();
//!     }
//!     console.sound.fade_out_music(60);
//! }
//! ```

mod command;
mod controls;
mod effects;
mod jingle;
mod music;
mod own_driver;
mod pace;
mod parts;
mod position;
mod reserved;
#[cfg(not(target_arch = "m68k"))]
mod testing;
mod time;
mod volume;

use core::cell::{Cell, RefCell};
use core::marker::PhantomData;

use crate::formats::{Effect, Music};
use crate::global::global;
use crate::hw;
pub use controls::Pan;
use effects::Effects;
use music::MusicPlayer;
pub use own_driver::Z80;
pub use position::MusicPosition;
pub use reserved::{FmChannel, PsgChannel};
#[cfg(not(target_arch = "m68k"))]
pub use testing::{EffectSettings, MusicSettings};
use time::Instant;

struct State {
    music: MusicPlayer,
    effects: Effects,
}

global! {
    static STATE: RefCell<State> = RefCell::new(State::new());
}

global! {
    /// How much quieter than the music's volume its FM is, and its PSG.
    static BALANCE: Cell<[u8; 2]> = Cell::new([0; 2]);
}

/// The sound chips, YM2612 and PSG, and the Z80 that drives them.
///
/// The first call that needs the driver loads it, which takes about half a frame.
///
/// A *tick* is a sixtieth of a second in every region. What is playing is worked out from the frames that have been
/// shown, so the answers are the same under `cargo test`, and are right to within about three ticks.
///
/// ```
/// let (mut console, _) = megadrive::testing::console();
/// console.sound.set_music_volume(50);
/// assert!(!console.sound.is_music_playing());
/// ```
#[derive(Debug)]
#[doc(alias("XGM", "XGM2", "Z80", "YM2612", "PSG", "audio"))]
pub struct Sound(PhantomData<*mut ()>);

impl Sound {
    pub(crate) fn new() -> Self {
        Self(PhantomData)
    }

    /// Loads the driver if need be, forgets a song that has ended, and then sends the commands that `change` queues.
    #[inline(always)]
    fn change<R>(&mut self, change: impl FnOnce(&mut State) -> R) -> R {
        let mut state = STATE.get().borrow_mut();
        state.prepare();
        let result = change(&mut state);
        command::send();
        result
    }

    /// Starts a song from its beginning, in place of any other, at the volume last set.
    ///
    /// ```
    /// # use megadrive::formats::Music;
    /// # fn example(sound: &mut megadrive::sound::Sound, theme: &'static Music) {
    /// sound.play_music(theme);
    /// assert_eq!(sound.music(), Some(theme));
    /// # }
    /// ```
    #[doc(alias("XGM_startPlay", "XGM2_play", "BGM", "VGM"))]
    pub fn play_music(&mut self, music: &'static Music) {
        self.change(|state| {
            if !state.music.play(music) && parts::effects::is_loaded() {
                state.take_windows(|player| player.play(music));
            }
        });
        #[cfg(not(target_arch = "m68k"))]
        testing::note_music(|settings| settings.tempo = 100);
    }

    /// Plays a short piece of music once, in the song's place, and returns whether it plays. The song then goes on from
    /// where it was, even if it had been paused.
    ///
    /// Pausing, fading and stopping the music act on the jingle and on the song that waits, and `play_music` replaces
    /// both. It fails only in a ROM with banks, if the song leaves no window for it.
    ///
    /// ```
    /// # use megadrive::formats::Music;
    /// # fn example(sound: &mut megadrive::sound::Sound, theme: &'static Music, extra_life: &'static Music) {
    /// sound.play_music(theme);
    /// sound.play_jingle(extra_life);
    /// assert!(sound.is_jingle_playing() && sound.music() == Some(theme));
    /// # }
    /// ```
    #[doc(alias("fanfare", "1up", "sting"))]
    pub fn play_jingle(&mut self, jingle: &'static Music) -> bool {
        self.change(|state| state.music.play_jingle(jingle) || state.take_windows(|player| player.play_jingle(jingle)))
    }

    /// Whether a jingle has started, and has neither ended nor been stopped.
    pub fn is_jingle_playing(&self) -> bool {
        STATE.get().borrow().music.is_jingle_playing()
    }

    /// Plays the song faster or slower, at the same pitch, as a percentage from 25 to 400. Each song starts at 100, and
    /// jingles keep their own tempo.
    ///
    /// ```
    /// # fn example(sound: &mut megadrive::sound::Sound, seconds_left: u8) {
    /// if seconds_left == 30 {
    ///     sound.set_music_tempo(125);
    /// }
    /// # }
    /// ```
    #[doc(alias("XGM_setMusicTempo", "XGM2_setMusicTempo", "speed"))]
    pub fn set_music_tempo(&mut self, tempo: u16) {
        let tempo = tempo.clamp(25, 400);
        self.change(|state| state.music.set_tempo(tempo));
        #[cfg(not(target_arch = "m68k"))]
        testing::note_music(|settings| settings.tempo = tempo);
    }

    /// Silences the song at once.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// console.sound.stop_music();
    /// console.sound.stop_effects();
    /// assert!(!console.sound.is_music_playing());
    /// ```
    #[doc(alias("XGM_stopPlay", "XGM2_stop"))]
    pub fn stop_music(&mut self) {
        self.change(|state| state.music.stop());
    }

    /// Silences the song and keeps its place. Effects still play.
    ///
    /// ```
    /// # fn example(sound: &mut megadrive::sound::Sound) {
    /// if sound.is_music_playing() { sound.pause_music() } else { sound.resume_music() }
    /// # }
    /// ```
    #[doc(alias("XGM_pausePlay", "XGM2_pause"))]
    pub fn pause_music(&mut self) {
        self.change(|state| state.music.set_paused(true));
    }

    /// Goes on from where the song was paused.
    #[doc(alias("XGM_resumePlay", "XGM2_resume"))]
    pub fn resume_music(&mut self) {
        self.change(|state| state.music.set_paused(false));
    }

    /// The song that is playing, paused or waiting for a jingle.
    pub fn music(&self) -> Option<&'static Music> {
        STATE.get().borrow().music.current().filter(|_| !jingle::is_alone())
    }

    /// Whether there is a song or a jingle that has not ended and is not paused.
    #[doc(alias("XGM_isPlaying", "XGM2_isPlaying"))]
    pub fn is_music_playing(&self) -> bool {
        STATE.get().borrow().music.is_playing()
    }

    /// Sets the volume of this song and later ones, as a percentage up to 100, and ends any fade.
    pub fn set_music_volume(&mut self, volume: u8) {
        self.fade_music(volume, 0);
    }

    /// Turns down the FM channels of this song and later ones, to a percentage of the music's volume. The song's samples
    /// and all effects stay as they are.
    ///
    /// ```
    /// # fn example(sound: &mut megadrive::sound::Sound) {
    /// // Leaves only the drums and the PSG.
    /// sound.set_fm_volume(0);
    /// # }
    /// ```
    #[doc(alias("XGM2_setFMVolume"))]
    pub fn set_fm_volume(&mut self, volume: u8) {
        self.set_balance(0, volume);
        #[cfg(not(target_arch = "m68k"))]
        testing::note_music(|settings| settings.fm_volume = volume.min(100));
    }

    /// The same as [`set_fm_volume`](Self::set_fm_volume) for the PSG.
    #[doc(alias("XGM2_setPSGVolume"))]
    pub fn set_psg_volume(&mut self, volume: u8) {
        self.set_balance(1, volume);
        #[cfg(not(target_arch = "m68k"))]
        testing::note_music(|settings| settings.psg_volume = volume.min(100));
    }

    #[inline(always)]
    fn set_balance(&mut self, chip: usize, percent: u8) {
        let mut balance = BALANCE.get().get();
        balance[chip] = volume::attenuation_or_off(percent);
        if BALANCE.get().replace(balance) != balance {
            self.change(|_| {
                parts::settings::load();
                command::set_balance(balance);
            });
        }
    }

    /// Moves to a [volume](Self::set_music_volume) over some ticks, evenly in decibels.
    ///
    /// ```
    /// # use megadrive::formats::Music;
    /// # fn example(sound: &mut megadrive::sound::Sound, theme: &'static Music) {
    /// // Fades in over two seconds.
    /// sound.set_music_volume(0);
    /// sound.play_music(theme);
    /// sound.fade_music(100, 120);
    /// # }
    /// ```
    #[doc(alias("XGM2_fadeTo", "XGM2_fadeIn", "XGM2_fadeOut"))]
    pub fn fade_music(&mut self, volume: u8, ticks: u16) {
        self.change(|state| state.music.fade_to(volume, ticks));
    }

    /// Fades the song to silence over some ticks, and then stops it. The next song has the volume last set.
    #[doc(alias("XGM2_fadeOutAndStop"))]
    pub fn fade_out_music(&mut self, ticks: u16) {
        self.change(|state| state.music.fade_out(ticks));
    }

    /// Starts an effect over the music, and returns whether it plays.
    ///
    /// A sample takes one of three voices; if all are busy, that of the oldest effect of the lowest priority. An FM or
    /// PSG effect borrows the channels that it was written on. Either fails if it would have to stop an effect of a
    /// higher priority than its own, or needs a [reserved](Self::reserve_fm) channel. An effect with `loop = true` in
    /// `assets.toml` plays until it is [stopped](Self::stop) or replaced.
    ///
    /// ```
    /// # use megadrive::formats::Effect;
    /// # fn example(sound: &mut megadrive::sound::Sound, jump: &'static Effect) {
    /// if !sound.is_playing(jump) {
    ///     sound.play(jump);
    /// }
    /// # }
    /// ```
    #[doc(alias("XGM_startPlayPCM", "XGM2_playPCM", "XGM2_playPCMEx", "SFX", "PCM"))]
    pub fn play(&mut self, effect: &'static Effect) -> bool {
        let plays = self.change(|state| state.effects.play(effect, 0) != 0);
        #[cfg(not(target_arch = "m68k"))]
        if plays {
            testing::note_effect(effect, 100, Pan::Center);
        }
        plays
    }

    /// Stops an effect, however many times it is playing.
    ///
    /// ```
    /// # use megadrive::{formats::Effect, sound::Sound};
    /// fn park(sound: &mut Sound, motor: &'static Effect) {
    ///     sound.stop(motor);
    /// }
    /// ```
    #[doc(alias("XGM_stopPlayPCM", "XGM2_stopPCM"))]
    pub fn stop(&mut self, effect: &Effect) {
        self.change(|state| state.effects.stop(Some(effect)));
    }

    /// Stops every effect.
    pub fn stop_effects(&mut self) {
        self.change(|state| state.effects.stop(None));
    }

    /// Whether an effect has started, and has neither ended nor been stopped.
    #[doc(alias("XGM_isPlayingPCM", "XGM2_isPlayingPCM"))]
    pub fn is_playing(&self, effect: &Effect) -> bool {
        STATE.get().borrow().effects.is_playing(effect)
    }
}

impl State {
    const fn new() -> Self {
        Self { music: MusicPlayer::new(), effects: Effects::new() }
    }

    #[inline(never)]
    fn prepare(&mut self) {
        if !hw::driver_runs() {
            command::start_driver();
        }
        self.music.remove_ended();
    }

    /// In a ROM with banks, a song comes before the effects that hold the windows it needs.
    #[cold]
    fn take_windows(&mut self, play: impl Fn(&mut MusicPlayer) -> bool) -> bool {
        self.effects.remove_ended(Instant::now());
        play(&mut self.music) || {
            self.effects.stop(None);
            play(&mut self.music)
        }
    }
}
