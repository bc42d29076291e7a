//! Fixed-point numbers, vectors and collisions. This crate knows no hardware, uses no heap and no floats, and gives the
//! same results, bit for bit, on the host and on the 68000. Games reach it as `megadrive::math`.
//!
//! Positions and speeds are best kept as [`Vec2`]`<`[`Fix32`]`>`. Shapes are in whole pixels.
//!
//! ```
//! use megadrive_math::{Circle, Collide, Fix32, Point, Rect, Vec2};
//!
//! let mut position = Point::new(95, 50).to_fix32();
//! let mut velocity = Vec2::new(Fix32::lit("2.5"), Fix32::ONE);
//! let wall = Rect::new(100, 0, 16, 224);
//!
//! position += velocity;
//! if let Some(contact) = Circle::new(position.floor(), 4).contact(&wall) {
//!     position += contact.push_out();
//!     velocity = contact.bounce(velocity);
//! }
//! assert_eq!(position.floor(), Point::new(96, 51));
//! assert_eq!(velocity.x, Fix32::lit("-2.5"));
//! ```
#![no_std]
#![cfg_attr(target_arch = "m68k", feature(core_intrinsics), allow(internal_features))]

mod angle;
mod broad;
mod collide;
mod direction;
mod measured;
mod number;
mod random;
mod shape;
mod solid;
mod space;
mod vector;

pub use angle::Angle;
pub use broad::{BroadPhase, DefaultBroadPhase, Quadtree, Sweep, TooManyBoxes};
pub use collide::{Collide, Contact, Region};
pub use direction::Direction;
/// The crate that the fixed-point types are built on, for its other formats.
pub use fixed;
pub use number::{Coordinate, FastFix16, FastFix32, Fix16, Fix32};
pub use random::Rng;
pub use shape::{Circle, NotConvex, PackedShape, Polygon, Rect, Shape, StoredShape};
pub use solid::{Projection, Rotation, Vec3, is_clockwise};
pub use space::{Body, Bounds, Response, Space, SpawnError};
pub use vector::{Point, Vec2};

/// What the engine shares with this crate. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::shape::Edges;
}
