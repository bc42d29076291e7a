//! What the asset packer puts into a ROM, and the code that reads it back.
//!
//! Games meet these types as the statics of their generated `assets` module (see `include_assets!`). Only the
//! packer builds them.
//!
//! An asset's own fields are small facts, such as its size, animations and colliders, and constants may read them. What
//! depends on its pixels or samples is linked into the ROM after the game has been compiled. Functions read that through
//! `Deref`, as in `HERO.palettes`, but constants cannot.

#![no_std]

mod banked;
mod codec;
mod font;
#[doc(hidden)]
pub mod glyphs;
mod grid;
mod image;
mod include;
mod level;
mod linked;
mod map;
#[doc(hidden)]
pub mod metasprite;
mod pages;
mod palette;
mod proportional;
mod scene;
mod shape;
#[doc(hidden)]
pub mod sound;
mod sprite;
mod terrain;
mod tile;

pub use banked::Banked;
#[doc(hidden)]
pub use codec::{BLOCK, FAST_STEPS};
pub use codec::{Codec, Packed};
pub use font::{CharRange, Font, FontData};
#[doc(hidden)]
pub use grid::{Grid, Lanes, QuickGrid, Square};
pub use image::{Image, ImageData};
#[doc(hidden)]
pub use include::{__Even, __part};
pub use level::{
    Class, Key, Level, Object, ObjectLayer, Properties, Property, TileKind, TileLayer, TileLayerData, Value,
};
pub use map::{Map, MapData};
#[doc(hidden)]
pub use map::{MapPlane, TileAnimation, TileStep};
#[doc(hidden)]
pub use pages::{Arrivals, PageRun, PageUse, Pages};
pub use palette::Palette;
pub use proportional::{ProportionalData, ProportionalFont};
pub use scene::{Scene, SceneData};
pub use shape::{Point, Rect, Shape};
pub use sound::{Effect, Music};
#[doc(hidden)]
pub use sprite::Piece;
pub use sprite::{Animation, Collider, Frame, FrameData, SheetData, SpriteSheet, Step};
pub use terrain::Terrain;
#[doc(hidden)]
pub use terrain::{TerrainData, Track, Trigger, Vouched};
pub use tile::{Tile, Tiles};
