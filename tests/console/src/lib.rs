//! What the console's tests and its benchmark share: building ROMs, playing them, and drawing what their screens should show.

mod autopilot;
mod canvas;
mod driver;
mod lettering;
mod player;
mod rasteriser;
mod recording;
mod rom;
mod trace;

use std::path::{Path, PathBuf};

pub use autopilot::Autopilot;
pub use canvas::{Art, Canvas};
pub use driver::{Drive, steer_car};
pub use lettering::{Lettering, NAVY, nine_slice};
pub use player::Player;
pub use rasteriser::Rasteriser;
pub use recording::{Frame, Recording};
pub use rom::{Rom, built_program, cartridge_program, case, example, game, game_at, patched_example, program};

/// A path from the top of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}
