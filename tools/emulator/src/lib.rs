//! Runs Mega Drive ROMs in emulators.
//!
//! [`BlastEm`] plays a ROM, runs it under a debugger, or with no display for its log and cycle counts.
//! The `testing` feature adds its
//! screenshots, and Genesis Plus GX, which a test steps frame by frame.

mod blastem;
#[cfg(feature = "testing")]
mod genesis_plus_gx;
#[cfg(feature = "testing")]
mod picture;

pub use blastem::{BlastEm, Cartridge, Debugging, Event, Headless, Log};
#[cfg(feature = "testing")]
pub use blastem::{Display, Window};
#[cfg(feature = "testing")]
pub use genesis_plus_gx::{Device, GenesisPlusGx, PowerOn, button, gun_button, mouse_button};
pub use mega_link::Region;
#[cfg(feature = "testing")]
pub use picture::Picture;
