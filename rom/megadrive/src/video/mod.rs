//! The picture: sprites, planes, maps, palettes and text.
//!
//! Sprites are drawn anew on each [`Frame`]; all else stays as it was last set. Sprites, colours, scrolling and maps
//! change on screen together, at the next commit. Text, cells, images and newly loaded tiles are written at once.

// The layers, from the bottom. Each uses only those listed before it.
mod error;

mod handle;

pub(crate) mod chip;

mod resources;

pub(crate) mod picture;

pub(crate) mod control;

#[cfg(not(target_arch = "m68k"))]
mod testing;

pub(crate) use chip::status::frames_shown;
pub use chip::{Color, Plane, TileCell};
pub use control::{FrameReport, LoadedScene, Queued, Split, Vblank, Vdp};
pub use error::Error;
pub use handle::Video;
pub use picture::canvas::{Canvas, CanvasView};
#[doc(hidden)]
pub use picture::map::__STREAMER;
pub use picture::map::{MapView, SplitMap};
pub use picture::plane::{LoadedImage, Window};
pub use picture::raster::{Change, Raster};
pub use picture::scroll::{Band, ScrollX};
pub use picture::sprite::{DepthOrder, Frame, Sprite, SpriteEntry, Viewport};
pub use picture::text::{LoadedFont, Number, Pen, TextBuffer, wrap};
pub use resources::{TileBlock, Upload};

pub use crate::hw::Memory;
