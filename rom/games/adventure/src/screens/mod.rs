//! What the player sees and hears. Each screen is a function that loads its scene, runs its own loop of frames and
//! returns when it is over, which frees its VRAM.

mod boxes;
mod hud;
pub mod play;
pub mod title;

use megadrive::Console;
use megadrive::video::Color;

const FADE_FRAMES: u16 = 20;

/// Fades the picture and the music out, and waits for that.
fn leave(console: &mut Console) {
    console.sound.fade_out_music(FADE_FRAMES);
    console.video.fade_out(Color::BLACK, FADE_FRAMES);
    console.video.wait_for_fade();
}
