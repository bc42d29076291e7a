//! The VDP as it is: its words, registers and status, and writes that happen at once.

mod cell;
mod color;
pub mod direct;
pub mod mode;
mod nametable;
pub mod status;
pub mod window;

pub use cell::TileCell;
pub use color::Color;
pub(crate) use mode::Mode;
pub use nametable::Plane;
pub(crate) use nametable::{Block, Nametable};
pub use window::Window;
