//! A game with one asset of every kind, for the tests of the asset pipeline.

#![no_std]
#![forbid(unsafe_code)]

megadrive::include_assets!();
