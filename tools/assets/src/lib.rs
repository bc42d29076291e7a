//! The asset packer of cargo-mega: from `assets.toml` and the art that it lists to a typed Rust module, and to bytes for
//! the linker. It runs inside the tool. A game's build script reaches it through the small crate `mega-assets`.
//!
//! Each asset is first imported on its own (`import`, from `picture`, `aseprite` and `tiled`). Then palette lines are
//! shared out across scenes (`color`), tiles and tables are made (`pack`, `compress`), and `output` writes the module,
//! the previews and the report. Music and effects go through `sound`, and text through `languages`. `packer` calls these
//! in order, and `request` keeps the result in a folder for a build.

mod aseprite;
mod assets;
mod bytes;
mod cache;
mod clashes;
mod color;
mod compress;
mod convert;
mod error;
mod files;
mod geometry;
mod import;
mod languages;
mod limits;
mod manifest;
mod output;
mod pack;
mod packer;
mod picture;
mod request;
mod scenes;
mod sound;
mod terrain;
#[cfg(test)]
mod testing;
mod tiled;

pub use assets::Assets;
pub use convert::{Conversion, Kind};
pub use error::Error;
pub use output::{Form, Home, Pointer, Section};
pub use packer::{inputs, pack};
pub use picture::swatches;
pub use request::{Packed, Request};
