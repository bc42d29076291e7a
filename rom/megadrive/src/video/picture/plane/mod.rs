//! The planes' cells: single ones, rectangles and images; and the window.

mod backdrop;
mod cells;
mod image;
mod queued;
mod runs;
mod saved;
mod window;

pub use image::LoadedImage;
pub(crate) use saved::{Rectangle, SavedCells};
pub use window::Window;
