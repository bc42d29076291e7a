//! The VDP's registers and memories.

use std::string::String;
use std::vec::Vec;

use crate::hw::{Command, Memory, register};

pub struct VdpModel {
    pub registers: [u8; 24],
    pub video: Vec<u8>,
    pub colors: [u16; 64],
    pub scroll: [u16; 64],
    /// The flags that the next status read gives and clears.
    pub status: u16,
    pub log: Vec<String>,
    /// Bytes sent by DMA since the vblank began.
    pub transferred: usize,
    line: Vec<u8>,
    memory: Memory,
    address: u16,
    filling: bool,
}

impl Default for VdpModel {
    /// Full of junk, like a real one.
    fn default() -> Self {
        Self {
            registers: [0x55; 24],
            video: std::vec![0x55; 0x1_0000],
            colors: [0x444; 64],
            scroll: [0x55; 64],
            status: 0,
            log: Vec::new(),
            transferred: 0,
            line: Vec::new(),
            memory: Memory::Vram,
            address: 0,
            filling: false,
        }
    }
}

impl VdpModel {
    pub fn register(&self, number: u8) -> u8 {
        self.registers[usize::from(number)]
    }

    fn register_pair(&self, low: u8) -> u16 {
        u16::from_le_bytes([self.register(low), self.register(low + 1)])
    }

    pub fn word(&self, address: u16) -> u16 {
        u16::from_be_bytes([self.video[usize::from(address)], self.video[usize::from(address ^ 1)]])
    }

    pub fn interrupted_lines(&self) -> Vec<u8> {
        let interval = usize::from(self.register(register::LINE_INTERVAL)) + 1;
        let enabled = self.register(register::MODE_1) & 0x10 != 0;
        (0..240).step_by(interval).skip(1).filter(|_| enabled).collect()
    }

    pub fn write_register(&mut self, word: u16) {
        let [number, value] = (word & 0x1FFF).to_be_bytes();
        match (number, value) {
            (register::DEBUG_TEXT, 0) => {
                let line = String::from_utf8_lossy(&core::mem::take(&mut self.line)).into_owned();
                std::println!("{line}");
                self.log.push(line);
            }
            (register::DEBUG_TEXT, _) => self.line.push(value),
            _ => self.registers[usize::from(number)] = value,
        }
    }

    pub fn write_command(&mut self, Command(first, second): Command) {
        self.address = first & 0x3FFF | second << 14;
        self.memory = match (first & 0xC000, second & 0x30) {
            (0xC000, 0) | (0, 0x20) => Memory::Cram,
            (0x4000 | 0, 0x10) => Memory::Vsram,
            _ => Memory::Vram,
        };
        self.filling = second & Command::COPY == Command::DMA;
        if second & Command::COPY == Command::COPY {
            let source = self.register_pair(register::DMA_SOURCE);
            for offset in 0..self.dma_length() {
                let byte = self.video[usize::from(source.wrapping_add(offset as u16) ^ 1)];
                self.write_byte(byte);
            }
        }
    }

    pub fn write_data(&mut self, word: u16) {
        let (address, [high, low]) = (usize::from(self.address), word.to_be_bytes());
        match self.memory {
            Memory::Vram => (self.video[address], self.video[address ^ 1]) = (high, low),
            Memory::Cram => self.colors[address / 2 % 64] = word & 0xEEE,
            Memory::Vsram => self.scroll[address / 2 % 64] = word,
        }
        self.advance();
        if core::mem::take(&mut self.filling) {
            (0..self.dma_length()).for_each(|_| self.write_byte(high));
        }
    }

    pub fn read_data(&mut self) -> u16 {
        let index = usize::from(self.address) / 2 % 64;
        let word = match self.memory {
            Memory::Vram => self.word(self.address),
            Memory::Cram => self.colors[index],
            Memory::Vsram => self.scroll[index],
        };
        self.advance();
        word
    }

    fn dma_length(&self) -> u32 {
        u32::from(self.register_pair(register::DMA_LENGTH).wrapping_sub(1)) + 1
    }

    fn write_byte(&mut self, byte: u8) {
        self.video[usize::from(self.address ^ 1)] = byte;
        self.advance();
    }

    fn advance(&mut self) {
        self.address = self.address.wrapping_add(self.register(register::STEP).into());
    }
}
