//! What concerns all parts of the picture at once: start-up, interrupts, commits, screen modes and scenes.

mod commit;
mod interrupts;
mod scene;
mod screen;
mod split;
pub mod start;
mod vdp;

pub use commit::{FrameReport, Queued, Vblank};
pub use scene::LoadedScene;
pub use split::Split;
pub use vdp::Vdp;
