//! What the players see and hear. Each screen is a function that loads its scene, runs its own loop of frames and
//! returns when it is over, which frees its VRAM.

mod cruise;
mod engines;
mod hud;
mod landscape;
pub mod play;
pub mod results;
mod road;
mod sprites;
pub mod title;
mod view;

use megadrive::Console;
use megadrive::video::{Color, Video};

const FADE_FRAMES: u16 = 16;

/// Comes before the first screen.
pub fn set_up(video: &mut Video) {
    // The road swings far to each side, and must not come round the edge of its plane.
    video.set_plane_size(128, 32).unwrap();
    video.fade_out(Color::BLACK, 0);
}

/// Fades the picture and the sound out, and waits for that.
fn leave(console: &mut Console) {
    console.sound.stop_effects();
    console.sound.fade_out_music(FADE_FRAMES);
    console.video.fade_out(Color::BLACK, FADE_FRAMES);
    console.video.wait_for_fade();
}
