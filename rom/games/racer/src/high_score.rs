//! What the cartridge remembers.

use megadrive::save::{Savable, Save, Slot};

/// Where it is kept.
pub const SLOT: Slot<HighScore> = Slot::new(0);

/// The best score so far.
#[derive(Default, Savable)]
pub struct HighScore(pub u32);

impl Save for HighScore {
    const NAME: &str = "sundown run";
    const VERSION: u16 = 1;
}
