//! Getting data into the VDP.
//!
//! Whoever has something for the next vblank first claims its time from the [`Budget`], and changes nothing
//! on screen if refused. So the [`Queue`] always fits, and is sent whole.

mod budget;
mod draft;
mod queue;
mod slots;
mod staging;

pub use budget::{Budget, MAP_STEP, Share, WaitCount, transfer_cost};
pub use draft::Draft;
pub use queue::{Backlog, Queue};
pub use staging::STAGING;

/// The most tiles that one claim may stage. They take up to 15 words more, to start at a tile.
pub const MOST_STAGED_TILES: u16 = 95;
/// The words of the staging that sprites leave for what cannot wait: two maps' steps, or a status bar and some text.
const KEPT_FOR_CELLS: u16 = 320;
/// The words of RAM in which cells and unpacked tiles wait for the vblank. It is enough for every column of a screen.
pub const STAGING_WORDS: u16 = (MOST_STAGED_TILES + 1) * 16 + KEPT_FOR_CELLS;
