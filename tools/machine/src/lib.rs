//! A strict model of the Mega Drive, for verifying, testing and profiling ROMs.
//!
//! A [`Machine`] starts with noise in every memory, keeps time in master clocks, and notes each use of the hardware
//! that a console would not forgive. It makes no sound, though sound drivers run.

mod bus;
mod calls;
mod cartridge;
mod clock;
mod cpu;
mod finding;
mod input;
mod machine;
mod ports;
pub mod profile;
mod sound;
mod vdp;
pub mod verify;

pub use cartridge::EverDrive;
pub use clock::Region;
pub use finding::{Finding, Place, Rule, Severity};
pub use input::{Input, ScriptError};
pub use machine::{Event, Machine, PowerOn, TEST_PORT, Trigger};
pub use sound::SoundWrite;
pub use vdp::{CramWrite, Picture};

/// Bytes as a memory holds them when the power comes on.
fn noise(random: &mut fastrand::Rng, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    random.fill(&mut bytes);
    bytes
}
