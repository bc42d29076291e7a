//! DMA from the 68000's memory, kept as the very words that the control port takes.

use super::vdp::CONTROL;
use super::with_z80_off_bus;
use crate::hw::{Command, Source, register, set_register};

#[repr(C)]
pub struct Transfer {
    /// Writes to the step, the three source registers and the two length registers, high bytes first.
    registers: [u16; 6],
    command: Command,
}

impl Transfer {
    /// All zeros; it needs [`Self::prepare`].
    pub const EMPTY: Self = Self { registers: [0; 6], command: Command(0, 0) };

    /// Puts in the register numbers, which never change.
    #[inline]
    pub fn prepare(&mut self) {
        self.registers = [0x8F00, 0x9700, 0x9600, 0x9500, 0x9400, 0x9300];
    }

    pub fn address(&self) -> u16 {
        self.command.address()
    }

    pub fn last_address(&self) -> u16 {
        let [step, .., high, low] = self.registers;
        self.address().wrapping_add((high << 8 | low & 0xFF).wrapping_sub(1).wrapping_mul(step & 0xFF))
    }

    /// `source` holds from 1 to 65,535 words within one 128 KiB block. They are read when the transfer is sent.
    /// `command` is a [`Command::dma`].
    #[inline(always)]
    pub fn set(&mut self, source: Source<'_>, command: Command, step: u8) {
        self.command = command;
        let step_and_source = u32::from(step) << 24 | source.word_address() & 0x7F_FFFF;
        // SAFETY: it writes the odd bytes of `registers`. No Rust compiles to `movep`, which is made for this.
        unsafe {
            m68k_rt::asm!(
                "movep.l {source},1({registers})",
                "movep.w {length},9({registers})",
                registers = in(reg_addr) &raw mut self.registers,
                source = in(reg_data) step_and_source,
                length = in(reg_data) source.len() as u16,
                options(nostack),
            );
        }
    }
}

/// Performs the transfers in order. Interrupts must be masked.
#[inline(always)]
pub fn send(transfers: &[Transfer]) {
    let Some(last) = (transfers.len() as u16).checked_sub(1) else { return };
    with_z80_off_bus(|| {
        // SAFETY: it reads the transfers, and the chip reads their sources; without `nomem`, both are up to date.
        // Some consoles need the last word, which starts the transfer, to be a word write from work RAM.
        // The linker keeps the call and its `pea` only in a ROM with banks. There it does the loop's work instead.
        unsafe {
            m68k_rt::asm!(
                "pea 2f(pc)",
                "bsr __mega_bank_send",
                "1: move.l (a0)+,(a1)",
                "move.l (a0)+,(a1)",
                "move.l (a0)+,(a1)",
                "move.w (a0)+,(a1)",
                "move.w (a0)+,(a1)",
                "dbra d0,1b",
                "2:",
                inout("a0") transfers.as_ptr() => _,
                in("a1") CONTROL,
                inout("d0") last => _,
            );
        }
    });
    set_register(register::STEP, 2);
}
