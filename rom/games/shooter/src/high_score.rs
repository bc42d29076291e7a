//! What the cartridge remembers.

use megadrive::save::{Savable, Save, Saves, Slot};

const SLOT: Slot<HighScore> = Slot::new(0);

/// The best score so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Savable)]
pub struct HighScore(pub u32);

impl Save for HighScore {
    const NAME: &str = "storm petrel";
    const VERSION: u16 = 1;
}

impl HighScore {
    /// A blank or damaged save counts as no score.
    pub fn load(saves: &Saves) -> Self {
        saves.load(SLOT).unwrap_or_default()
    }

    /// Keeps a score if it is better, and says whether it was.
    pub fn offer(&mut self, saves: &mut Saves, score: u32) -> bool {
        let is_better = score > self.0;
        if is_better {
            self.0 = score;
            // On a cartridge that cannot save, the record still lasts until the console is switched off.
            saves.store(SLOT, self).ok();
        }
        is_better
    }
}
