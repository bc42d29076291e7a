//! The cartridge's side of a console under test.

use std::vec::Vec;

use crate::hw::save_ram;
use crate::testing::Machine;

impl Machine {
    /// What the cartridge's save RAM holds. It starts as 32 KiB of `0xFF`.
    ///
    /// ```
    /// let (console, machine) = megadrive::testing::console();
    /// let cartridge = machine.save_ram();
    /// drop(console);
    ///
    /// let (_console, machine) = megadrive::testing::console();
    /// machine.set_save_ram(&cartridge);
    /// ```
    pub fn save_ram(&self) -> Vec<u8> {
        save_ram().bytes.clone()
    }

    /// Gives the cartridge a chip of this size and contents: those of an earlier console, say, or of a `save.sram` from
    /// BlastEm. With no bytes it has no save RAM. It also undoes [`cut_power_after`](Self::cut_power_after).
    pub fn set_save_ram(&self, bytes: &[u8]) {
        let chip = &mut *save_ram();
        (chip.bytes, chip.writes_left) = (bytes.into(), None);
        super::storage::READABLE.get().set(None);
    }

    /// Lets only so many more bytes be written to save RAM.
    ///
    /// ```
    /// # use megadrive::save::{Savable, Save, Slot};
    /// # #[derive(Savable)]
    /// # struct Score(u32);
    /// # impl Save for Score { const NAME: &str = "score"; const VERSION: u16 = 1; }
    /// # const BEST: Slot<Score> = Slot::new(0);
    /// # let (mut console, machine) = megadrive::testing::console();
    /// console.saves.store(BEST, &Score(100)).unwrap();
    /// machine.cut_power_after(10);
    /// assert!(console.saves.store(BEST, &Score(200)).is_err());
    /// assert_eq!(console.saves.load(BEST).unwrap().0, 100);
    /// ```
    pub fn cut_power_after(&self, bytes: usize) {
        save_ram().writes_left = Some(bytes);
    }
}
