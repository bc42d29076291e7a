//! What the benchmarks' programs share.
#![no_std]

pub mod crowds;
pub mod rows;
pub mod timer;
