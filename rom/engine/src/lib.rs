//! The logic of a 2D game: a [`World`] of [entities](Entity) on a Tiled map, with a [`Camera`] and a [`Clock`].
//!
//! This crate knows no hardware, uses no heap, and gives the same results, bit for bit, on the host and on the 68000.
//! Games reach it as `megadrive::engine`, which adds the drawing.
#![no_std]

mod bits;
mod camera;
mod clock;
mod draw_cache;
mod entity;
mod error;
mod event;
mod figure;
mod linking;
mod particle;
mod place;
mod projectiles;
mod terrain;
mod world;

pub use camera::Camera;
pub use clock::{Clock, Step, Steps};
pub use entity::{Blueprint, Entity, Handle, Kind, Kinds, OnHit, OnMap, Sides};
pub use error::Error;
pub use event::{Cause, Event};
pub use particle::Emitter;
pub use projectiles::Projectiles;
pub use world::World;

/// What `megadrive` needs in order to draw a world. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::draw_cache::DrawCache;
    pub use crate::figure::Figure;
    pub use crate::linking::STREAMED_SHEETS;
    pub use crate::projectiles::{Spot, Volley};
    pub use crate::terrain::Edit;
    pub use crate::world::{Canvas, Figures, Lens, Outline, Picture};
}
