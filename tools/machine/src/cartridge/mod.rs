//! ROM, save RAM and Sega's SSF2 mapper.

mod everdrive;

use std::ops::RangeInclusive;

pub use everdrive::EverDrive;

use crate::noise;

/// The end of the cartridge's addresses.
pub const END: u32 = 0x40_0000;
const PAGE_BITS: u32 = 19;
const UPPER_HALF: u32 = 0x20_0000;
const LARGEST_SAVE: u32 = 0x2_0000;

/// Why a read finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absent {
    PastEnd,
    BehindSave,
}

pub struct Cartridge {
    rom: Vec<u8>,
    has_mapper: bool,
    /// The flash cartridge whose mapper takes the place of Sega's.
    everdrive: Option<EverDrive>,
    pages: [u8; 8],
    save_range: Option<RangeInclusive<u32>>,
    save: Vec<u8>,
    pub save_mapped: bool,
    save_protected: bool,
}

impl Cartridge {
    pub fn new(image: &[u8], random: &mut fastrand::Rng) -> Self {
        let mut rom = image.to_vec();
        rom.resize(rom.len().next_multiple_of(2).max(0x200), 0xFF);
        let long = |at: usize| u32::from_be_bytes([0, rom[at + 1], rom[at + 2], rom[at + 3]]);
        let (first, last) = (long(0x1B4) & !1, long(0x1B8) | 1);
        let has_save = rom[0x1B0..].starts_with(b"RA") && (UPPER_HALF..END).contains(&first) && first < last;
        let save_range = has_save.then(|| first..=last.min(first + LARGEST_SAVE - 1));
        Self {
            has_mapper: rom.len() > END as usize || rom[0x100..].starts_with(b"SEGA SSF"),
            everdrive: None,
            pages: [0, 1, 2, 3, 4, 5, 6, 7],
            save: noise(random, if has_save { LARGEST_SAVE as usize } else { 0 }),
            // A board whose ROM leaves room for the save RAM needs no switch.
            save_mapped: has_save && rom.len() <= first as usize,
            save_protected: false,
            save_range,
            rom,
        }
    }

    /// The word that holds the byte at `address`, which is below [`END`].
    #[inline]
    pub fn word(&self, address: u32) -> Result<u16, Absent> {
        let address = address & !1;
        let page = usize::from(self.pages[(address >> PAGE_BITS) as usize & 7]);
        let offset = page << PAGE_BITS | page_offset(address);
        let word = self.rom.get(offset..offset + 2).map(|bytes| u16::from_be_bytes([bytes[0], bytes[1]]));
        if self.save_mapped && (address >= UPPER_HALF || self.everdrive.is_some()) {
            if let [Some(even), Some(odd)] = [address, address | 1].map(|address| self.save_offset(address)) {
                return Ok(u16::from_be_bytes([self.save[even], self.save[odd]]));
            }
            if self.everdrive.is_none() && word.is_some() {
                return Err(Absent::BehindSave);
            }
        }
        word.ok_or(Absent::PastEnd)
    }

    /// Whether save RAM answers at `address`.
    pub fn is_save(&self, address: u32) -> bool {
        self.save_offset(address).is_some()
    }

    /// Whether save RAM answers at `address` in place of ROM.
    pub fn save_covers_rom(&self, address: u32) -> bool {
        self.is_save(address) && (address as usize) < self.rom.len()
    }

    pub fn write_save(&mut self, address: u32, byte: u8) {
        if let Some(at) = self.save_offset(address).filter(|_| !self.save_protected) {
            self.save[at] = byte;
        }
    }

    /// A write that reaches the odd address $A130xx, with all that is on the data bus.
    pub fn write_register(&mut self, offset: u8, word: u16) {
        let (slot, value) = (usize::from(offset >> 1 & 7), word as u8);
        match offset {
            0xF1.. if self.everdrive.is_some() => self.write_everdrive_register(slot, word),
            0xF1 => (self.save_mapped, self.save_protected) = (value & 1 != 0 && !self.save.is_empty(), value & 2 != 0),
            0xF3.. if self.has_mapper => self.pages[slot] = value & 0x3F,
            _ => {}
        }
    }

    fn save_offset(&self, address: u32) -> Option<usize> {
        if let Some(model) = self.everdrive {
            return model.save_offset(&self.pages, address);
        }
        let range = self.save_range.as_ref().filter(|range| self.save_mapped && range.contains(&address))?;
        Some((address - range.start()) as usize)
    }
}

fn page_offset(address: u32) -> usize {
    address as usize & ((1 << PAGE_BITS) - 1)
}
