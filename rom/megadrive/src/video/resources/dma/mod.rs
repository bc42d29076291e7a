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

/// The words of RAM in which cells and unpacked tiles wait for the vblank. It is enough for every column of a screen.
pub const STAGING_WORDS: u16 = 1536;
