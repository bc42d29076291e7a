//! DMA from the 68000's bus, which holds the CPU until it is done.

use super::{Bus, RAM};
use crate::cartridge::{self, Absent};
use crate::clock::{CPU_CYCLE, Clocks};
use crate::vdp::Memory;

/// Between the write that starts a transfer and its first read.
const DMA_START: Clocks = 21 * CPU_CYCLE;

/// A finished DMA transfer from the 68000's bus.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub source: u32,
    pub words: u32,
    pub memory: Memory,
    pub start: Clocks,
    pub z80_was_running: bool,
    /// How far into the vblank it started, if it did.
    pub blank_line: Option<u16>,
    /// The words that it sent while the picture was being drawn.
    pub late_words: u32,
}

impl Bus {
    pub(super) fn run_transfer(&mut self, source: u32, words: u32, memory: Memory) {
        let blank_line = self.vdp.lines_into_blank();
        let (start, z80_was_running) = (self.now, self.sound.is_running());
        let mut transfer = Transfer { source, words, memory, start, z80_was_running, blank_line, late_words: 0 };
        self.wait_until(self.now + DMA_START);
        let known_alarms = self.alarms.0.len();
        for index in 0..words {
            let address = source & !0x1_FFFF | (source + 2 * index) & 0x1_FFFF;
            let word = match address {
                RAM.. => Ok(self.ram_word(address)),
                ..cartridge::END if self.cartridge.save_covers_rom(address) => Err(Absent::BehindSave),
                ..cartridge::END => self.cartridge.word(address),
                _ => Err(Absent::PastEnd),
            };
            let is_first = self.alarms.0.len() == known_alarms;
            let word =
                word.unwrap_or_else(|absent| if is_first { self.absent("DMA from", address, absent) } else { 0 });
            transfer.late_words += u32::from(self.vdp.is_displaying() && self.vdp.lines_into_blank().is_none());
            if memory == Memory::Cram {
                self.vdp.note_cram_write(self.now, self.level, &mut self.alarms);
            }
            let accepted = self.vdp.write_data(word, self.now);
            self.wait_until(accepted);
        }
        self.run_z80(self.now);
        self.transfer = Some(transfer);
    }
}
