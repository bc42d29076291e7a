//! Handing the Z80 to a driver of the game's own.

use core::marker::PhantomData;

use super::{STATE, Sound, State};
use crate::hw::{self, Z80_RAM_BYTES};

/// The memory of a Z80 that runs a game's own driver, from [`Sound::replace_driver`].
///
/// Each call stops the Z80 and masks interrupts while it copies, so the driver never sees half of a command.
///
/// ```
/// fn play_song(z80: &mut megadrive::sound::Z80, number: u8) {
///     const COMMAND: u16 = 0x1F00;
///     z80.write(COMMAND, &[1, number]);
/// }
/// ```
#[derive(Debug)]
pub struct Z80(PhantomData<*mut ()>);

impl Sound {
    /// Silences both chips, and starts `program` at the Z80's address 0, with zeros in the rest of its memory.
    ///
    /// The library goes on keeping the Z80 off the bus during DMA, reads of the pads and saving, by stopping it.
    /// It can be called again to change the program, but the library's own driver never comes back.
    ///
    /// ```
    /// # let (mut console, _) = megadrive::testing::console();
    /// const DRIVER: &[u8] = &[0xF3, 0x18, 0xFE]; // di; jr $
    /// // SAFETY: this driver writes nothing.
    /// let mut z80 = unsafe { console.sound.replace_driver(DRIVER) };
    /// z80.write(0x1F00, &[7]);
    /// ```
    ///
    /// # Safety
    /// The program must never write to the 68000's memory, nor to the VDP other than its PSG, whatever the game
    /// [writes](Z80::write) to it.
    ///
    /// # Panics
    /// If the program is over 8 KiB. Afterwards, any call that needs the library's driver panics.
    #[doc(alias("Z80_loadCustomDriver", "custom driver"))]
    #[track_caller]
    pub unsafe fn replace_driver(&mut self, program: &[u8]) -> Z80 {
        assert!(program.len() <= Z80_RAM_BYTES, "a Z80 program has at most 8192 bytes");
        let had_ours = hw::driver_runs();
        // SAFETY: it fits, and the caller has promised the rest.
        unsafe { hw::start_own_driver(program) };
        if had_ours {
            STATE.get().replace(State::new());
            super::jingle::forget();
        }
        Z80(PhantomData)
    }
}

impl Z80 {
    /// Copies bytes into the Z80's memory.
    ///
    /// # Panics
    /// If they go past its 8 KiB.
    #[doc(alias("Z80_upload", "Z80_write"))]
    #[track_caller]
    pub fn write(&mut self, address: u16, bytes: &[u8]) {
        check_range(address, bytes.len());
        hw::write_z80(address, bytes);
    }

    /// Copies bytes out of the Z80's memory.
    ///
    /// # Panics
    /// If they go past its 8 KiB.
    #[doc(alias("Z80_download", "Z80_read"))]
    #[track_caller]
    pub fn read(&self, address: u16, bytes: &mut [u8]) {
        check_range(address, bytes.len());
        hw::read_z80(address, bytes);
    }
}

#[track_caller]
fn check_range(address: u16, length: usize) {
    assert!(usize::from(address) + length <= Z80_RAM_BYTES, "the Z80's memory ends at 0x2000");
}
