//! What the parts of the picture share and compete for: VRAM, and the time of each vblank.

mod blank;
pub mod dma;
mod state;
mod tiles;
pub mod upload;
pub mod vram;

pub(crate) use state::{AFTER_UPLOAD, State};
pub use upload::Upload;
pub use vram::TileBlock;
