//! Sprites: the VDP's table, and the engine that fills it anew in each frame.

mod animation;
mod crowding;
mod depth;
mod frame;
pub(crate) mod halves;
mod look;
mod object;
mod room;
mod shared;
mod stream;
mod table;
mod turns;
mod viewport;

pub(crate) use crowding::is_crowded;
pub use depth::DepthOrder;
pub use frame::Frame;
pub use object::Sprite;
pub use table::SpriteEntry;
pub(crate) use table::{counts, fit_to, queue_table, start};
pub use viewport::Viewport;

use crate::formats::metasprite::ORIGIN;
