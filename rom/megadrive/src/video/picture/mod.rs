//! What is on screen. Maps build on scrolling and planes, raster effects on scrolling and palettes, the window
//! on raster effects, and whatever comes from an asset on `load`. The parts are otherwise independent.

pub mod canvas;
mod load;
pub mod map;
pub mod palette;
pub mod plane;
pub mod raster;
pub mod scroll;
pub mod sprite;
pub mod text;
