//! Sundown Run: race along the coast from afternoon into night, alone or against a friend.
//!
//! [`rules`] turns buttons into a race and touches no hardware. [`screens`] shows that race and plays its sounds.
//! For the pseudo-3D road, start at `screens/road.rs`.
#![no_std]

pub mod high_score;
pub mod rules;
pub mod screens;

megadrive::include_assets!();
