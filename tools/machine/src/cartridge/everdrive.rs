//! The SSF mapper of the Mega EverDrives, in which save RAM is a page like any other.
//!
//! The PRO and the CORE follow their maker's FPGA source (`map_ssf.sv`, and `top.sv` of each board, in
//! krikzz/mega-ed-pub). The X7's is not published: it follows what rhargreaves/mega-drive-midi-interface does on one.

use super::{PAGE_BITS, page_offset};
use crate::{Machine, PowerOn};

/// The page that holds the battery-backed RAM.
const SAVE_PAGE: u8 = 31;
/// Bits of the word at $A130F0. A write without the first is ignored.
const UNLOCK: u16 = 1 << 15;
const WRITE_ENABLE: u16 = 1 << 13;

/// A model of Mega EverDrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EverDrive {
    /// Its battery-backed RAM has 512 KiB, and is 16 bits wide.
    Pro,
    /// It has 128 KiB, 8 bits wide. The 68000 has no address line A0, so it reaches only the chip's even bytes.
    Core,
    /// It has 256 KiB, in the upper half of the page.
    X7,
}

impl EverDrive {
    fn save_bytes(self) -> usize {
        match self {
            Self::Pro => 512 << 10,
            Self::Core => 128 << 10,
            Self::X7 => 256 << 10,
        }
    }

    /// The byte of its save RAM that answers at a bus address, if any does.
    pub(super) fn save_offset(self, pages: &[u8; 8], address: u32) -> Option<usize> {
        let offset = (pages[(address >> PAGE_BITS) as usize & 7] == SAVE_PAGE).then(|| page_offset(address))?;
        match self {
            Self::Pro => Some(offset),
            Self::Core => Some((offset % self.save_bytes()) & !1),
            Self::X7 => offset.checked_sub(self.save_bytes()),
        }
    }
}

impl super::Cartridge {
    /// A write to one of the eight registers from $A130F0 up.
    pub(super) fn write_everdrive_register(&mut self, slot: usize, word: u16) {
        if slot == 0 {
            if word & UNLOCK == 0 {
                return;
            }
            self.save_protected = word & WRITE_ENABLE == 0;
        }
        self.pages[slot] = word as u8 & 31;
        // Enabling writes exposes the ROM too, which is RAM on these boards.
        self.save_mapped = self.pages.contains(&SAVE_PAGE) || !self.save_protected;
    }

    /// What the cartridge answers to a read from $A13000 to $A130FF.
    pub fn read_register(&self, offset: u8) -> Option<u16> {
        match (self.everdrive?, offset & !1) {
            // An idle X7 with an SDHC card.
            (EverDrive::X7, 0xE4) => Some(0x4003),
            (EverDrive::Pro | EverDrive::Core, 0xD4) => Some(0x55A0),
            _ => None,
        }
    }
}

impl Machine {
    /// Switches on with the ROM under an EverDrive's SSF mapper, whatever its header says. The battery-backed RAM starts
    /// with `save_ram`, and the rest of it is blank.
    pub fn with_everdrive(rom: &[u8], power_on: PowerOn, model: EverDrive, save_ram: &[u8]) -> Self {
        let mut machine = Self::new(rom, power_on);
        let cartridge = &mut machine.bus.cartridge;
        cartridge.save = save_ram.to_vec();
        cartridge.save.resize(model.save_bytes(), 0xFF);
        (cartridge.everdrive, cartridge.save_mapped, cartridge.save_protected) = (Some(model), false, true);
        machine
    }

    /// The cartridge's battery-backed RAM, even and odd bytes alike.
    pub fn battery_ram(&self) -> &[u8] {
        &self.bus.cartridge.save
    }
}
