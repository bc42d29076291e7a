//! Lets the checkout's own games build for the host with no tool installed, by switching on `mega-assets/packer`.
//!
//! Cargo cannot choose a build dependency's features by the target, but it can choose an ordinary dependency. So a game
//! depends on this crate only off the console, and its builds for the console never compile the packer.
#![no_std]
