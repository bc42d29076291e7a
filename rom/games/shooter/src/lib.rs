//! Storm Petrel: fly over the sea and under it, and sink the Kraken.
//!
//! [`rules`] turns buttons into a changing world and touches no hardware. [`screens`] shows that world, plays its
//! sounds and keeps the high score. Both run under `cargo test`.
#![no_std]

pub mod high_score;
pub mod rules;
pub mod screens;

megadrive::include_assets!();
