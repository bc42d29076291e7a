//! Runs a ROM on a bare 68000, to see how each DMA transfer is started. Emulators of the console accept any way.

use m68k::{AddressBus, CpuCore, CpuType};

use crate::Rom;

const RAM: u32 = 0xE0_0000;
const DATA: u32 = 0xC0_0000;
const CONTROL: u32 = 0xC0_0004;
const Z80_BUS_REQUEST: u32 = 0xA1_1100;
const INSTRUCTIONS_A_FRAME: u32 = 12_000;

/// The instruction that started a transfer from the 68000's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trigger {
    /// How many words it wrote to the control port.
    pub words: u8,
    /// Whether it read the last of them from work RAM.
    pub from_ram: bool,
    /// Whether interrupts were masked.
    pub masked: bool,
    /// Whether the Z80 was held.
    pub z80_held: bool,
}

#[derive(Default)]
struct Bus {
    rom: Vec<u8>,
    ram: Vec<u8>,
    registers: [u8; 32],
    awaits_second_word: bool,
    z80_held: bool,
    /// Of the instruction under way: the word that it last read from RAM, and how many it wrote to the control port.
    read_from_ram: Option<u16>,
    control_words: u8,
    /// If it started a transfer, whether with that word.
    started_from_ram: Option<bool>,
}

impl Bus {
    fn write_control(&mut self, word: u16) {
        self.control_words += 1;
        if std::mem::take(&mut self.awaits_second_word) {
            if word & 0x80 != 0 && self.registers[23] < 0x80 {
                self.started_from_ram = Some(self.read_from_ram == Some(word));
            }
        } else if word >> 14 == 2 {
            self.registers[usize::from(word >> 8 & 31)] = word as u8;
        } else {
            self.awaits_second_word = true;
        }
    }
}

impl AddressBus for Bus {
    fn read_byte(&mut self, address: u32) -> u8 {
        match address {
            RAM.. => self.ram[address as usize & 0xFFFF],
            DATA..CONTROL => panic!("the data port was read, which can hang a console"),
            _ => self.rom.get(address as usize).copied().unwrap_or(0),
        }
    }

    fn read_word(&mut self, address: u32) -> u16 {
        let word = u16::from_be_bytes([self.read_byte(address), self.read_byte(address + 1)]);
        if address >= RAM {
            self.read_from_ram = Some(word);
        }
        word
    }

    fn read_long(&mut self, address: u32) -> u32 {
        u32::from(self.read_word(address)) << 16 | u32::from(self.read_word(address + 2))
    }

    fn write_byte(&mut self, address: u32, value: u8) {
        if address >= RAM {
            self.ram[address as usize & 0xFFFF] = value;
        }
    }

    fn write_word(&mut self, address: u32, value: u16) {
        match address {
            Z80_BUS_REQUEST => self.z80_held = value & 0x100 != 0,
            _ if address & !2 == CONTROL => self.write_control(value),
            _ => (0..2).zip(value.to_be_bytes()).for_each(|(offset, byte)| self.write_byte(address + offset, byte)),
        }
    }

    fn write_long(&mut self, address: u32, value: u32) {
        self.write_word(address, (value >> 16) as u16);
        self.write_word(address + 2, value as u16);
    }
}

impl Rom {
    /// How the transfers of about this many frames are started. Panics if the program reads the data port.
    pub fn dma_triggers(&self, frames: u32) -> Vec<Trigger> {
        let mut bus = Bus { rom: self.0.clone(), ram: vec![0xA5; 0x1_0000], ..Bus::default() };
        let (mut cpu, mut triggers) = (Box::new(CpuCore::new()), Vec::new());
        cpu.set_cpu_type(CpuType::M68000);
        cpu.reset(&mut bus);
        for instruction in 1..frames * INSTRUCTIONS_A_FRAME {
            if instruction % INSTRUCTIONS_A_FRAME == 0 && bus.registers[1] & 0x20 != 0 {
                cpu.set_irq(6);
            }
            (bus.read_from_ram, bus.control_words) = (None, 0);
            cpu.step(&mut bus);
            let (words, masked, z80_held) = (bus.control_words, cpu.int_mask >= 0x600, bus.z80_held);
            triggers.extend(bus.started_from_ram.take().map(|from_ram| Trigger { words, from_ram, masked, z80_held }));
        }
        triggers
    }
}
