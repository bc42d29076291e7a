//! Where the song is.

use super::time::{self, Duration};
use super::{STATE, Sound};

/// The ticks from `play_music` to the start of the file.
const LEAD: u32 = 4;

/// A place in the song, from [`Sound::music_position`].
///
/// ```
/// // At 150 beats a minute, a beat is 24 ticks.
/// fn beat(position: megadrive::sound::MusicPosition) -> u32 {
///     position.ticks / 24
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MusicPosition {
    /// Sixtieths of a second from the start of the file, at the file's own tempo. It goes back when the song does.
    pub ticks: u32,
    /// How many times the song has gone back to its loop point.
    pub loops: u32,
}

impl Sound {
    /// Where the song that is playing or paused has got to. It stands still during a jingle.
    ///
    /// ```
    /// # fn example(sound: &mut megadrive::sound::Sound) {
    /// if sound.music_position().is_some_and(|position| position.loops >= 2) {
    ///     sound.fade_out_music(120);
    /// }
    /// # }
    /// ```
    #[doc(alias("XGM_getElapsed", "XGM2_getElapsed", "loop count"))]
    pub fn music_position(&self) -> Option<MusicPosition> {
        let (music, played) = STATE.get().borrow().music.played()?;
        let (played, (loop_start, repeats)) = (played.less(Duration::ticks(LEAD)), music.__loop());
        let (looped, repeat) = (played.less(Duration::ticks(loop_start)).0, repeats[time::region()]);
        if repeat == 0 || looped < repeat {
            return Some(MusicPosition { ticks: played.whole_ticks(), loops: 0 });
        }
        Some(MusicPosition { ticks: loop_start + Duration(looped % repeat).whole_ticks(), loops: looped / repeat })
    }
}
