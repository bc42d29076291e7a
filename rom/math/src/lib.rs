//! Fixed-point numbers and collision shapes. This crate knows no hardware, and gives the same results, bit for bit,
//! on the host and on the 68000. Games reach it as `megadrive::math`.
#![no_std]

mod coordinate;
mod fix16;
mod rect;

pub use coordinate::Coordinate;
pub use fix16::Fix16;
pub use rect::Rect;
