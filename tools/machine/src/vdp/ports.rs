//! The control and data ports, the queue behind them, and DMA.

use super::Vdp;
use crate::clock::{Clocks, LINE};
use crate::finding::{Alarms, Rule};

/// The queue's times are kept this much finer than the clock, since a slot is no whole number of clocks.
const FINE: Clocks = 256;
const DMA: u8 = 0x20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Vram,
    Cram,
    Vsram,
}

/// What a write to the control port asks of the rest of the console.
pub enum Request {
    Nothing,
    /// A transfer from the 68000's bus: hand each word to [`Vdp::write_data`].
    Transfer {
        source: u32,
        words: u32,
        memory: Memory,
    },
    /// A write to one of the registers from 24 up, which only emulators have.
    Debug(u8, u8),
}

#[derive(Default)]
pub struct Port {
    code: u8,
    address: u16,
    awaits_second_word: bool,
    fill_armed: bool,
    pub busy_until: Clocks,
    /// When each of the last four writes leaves the queue, oldest first.
    queue: [Clocks; 4],
    /// The interrupt level of the code that last wrote to the control port.
    owner: u8,
    /// A bit for each level whose address a handler has since replaced.
    displaced: u8,
    /// Slots that DMA has used since they were last taken.
    dma_slots: u32,
}

impl Port {
    fn memory(&self) -> Option<Memory> {
        match self.code & 0x0F {
            0 | 1 | 12 => Some(Memory::Vram),
            3 | 8 => Some(Memory::Cram),
            4 | 5 => Some(Memory::Vsram),
            _ => None,
        }
    }

    /// Notes that code at this interrupt level uses a port.
    fn enter(&mut self, level: u8, moves_address: bool, alarms: &mut Alarms) {
        if level > self.owner {
            if self.awaits_second_word {
                let message = "a handler uses the VDP between the two words of the interrupted code's command";
                alarms.error(Rule::SplitCommand, message);
            } else if moves_address {
                self.displaced |= 1 << self.owner;
            }
        }
        if moves_address {
            self.owner = level;
        }
    }

    /// Notes an access to the data port.
    fn enter_data(&mut self, level: u8, alarms: &mut Alarms) {
        self.enter(level, false, alarms);
        self.awaits_second_word = false;
        if self.displaced & 1 << level != 0 {
            self.displaced &= !(1 << level);
            let message = "a handler moved the VDP's address between a command and this data";
            alarms.error(Rule::SplitCommand, message);
        }
    }
}

impl Vdp {
    pub fn read_status(&mut self, now: Clocks, level: u8, alarms: &mut Alarms) -> u16 {
        self.port.enter(level, false, alarms);
        self.port.awaits_second_word = false;
        let [oldest, .., newest] = self.port.queue;
        u16::from(newest <= now * FINE) << 9
            | u16::from(oldest > now * FINE) << 8
            | u16::from(self.is_busy(now) || self.port.fill_armed) << 1
            | self.sprites.take_flags()
            | self.beam_status(now)
    }

    pub fn write_control(&mut self, word: u16, now: Clocks, level: u8, alarms: &mut Alarms) -> Request {
        let [high, low] = word.to_be_bytes();
        let is_register = !self.port.awaits_second_word && high >> 6 == 2;
        let is_debug = is_register && high & 0x1F >= 24;
        if self.is_busy(now) {
            alarms.error(Rule::DmaBusy, "the control port is written during a fill or a copy");
        }
        let port = &mut self.port;
        port.enter(level, true, alarms);
        if std::mem::take(&mut port.awaits_second_word) {
            port.address = port.address & 0x3FFF | word << 14;
            port.code = port.code & 3 | low >> 2 & 0x3C;
            return if port.code & DMA != 0 && self.registers[1] & 0x10 != 0 {
                self.start_dma(now)
            } else {
                Request::Nothing
            };
        }
        // A register's write lands in the address and the code too.
        (port.address, port.code) = (port.address & 0xC000 | word & 0x3FFF, port.code & 0x3C | high >> 6);
        (port.awaits_second_word, port.fill_armed) = (!is_register, false);
        port.displaced &= !(1 << level);
        let number = usize::from(high & 0x1F);
        if is_debug {
            return Request::Debug(number as u8, low);
        } else if is_register && (number <= 10 || self.registers[1] & 4 != 0) {
            self.registers[number] = low;
        }
        Request::Nothing
    }

    /// Gives the word, and the time until which the CPU waits for it.
    pub fn read_data(&mut self, now: Clocks, level: u8, alarms: &mut Alarms) -> (u16, Clocks) {
        self.port.enter_data(level, alarms);
        let address = usize::from(self.port.address);
        let word = match self.port.memory().filter(|_| self.port.code & 1 == 0) {
            Some(Memory::Vram) => self.word(address),
            Some(Memory::Cram) => self.cram[address >> 1 & 63],
            Some(Memory::Vsram) => *self.vsram.get(address >> 1 & 63).unwrap_or(&self.vsram[0]),
            None => {
                alarms.error(Rule::VdpRead, "the data port is read while it is not set to read, which hangs a console");
                return (0, now);
            }
        };
        self.step_address();
        (word, now.max(self.port.queue[3] / FINE))
    }

    /// A write by the CPU. Gives the time until which it waits.
    pub fn write_data_port(&mut self, word: u16, now: Clocks, level: u8, alarms: &mut Alarms) -> Clocks {
        self.port.enter_data(level, alarms);
        if self.is_busy(now) {
            alarms.error(Rule::DmaBusy, "the data port is written during a fill or a copy");
        }
        let accepted = self.write_data(word, now);
        if self.port.code & 0x0F == 3 {
            self.note_cram_write(now, level, alarms);
        }
        if std::mem::take(&mut self.port.fill_armed) {
            self.fill(word, accepted);
        }
        accepted
    }

    /// Puts a word in the queue, and gives the time at which there is room for it.
    pub fn write_data(&mut self, word: u16, now: Clocks) -> Clocks {
        let memory = self.port.memory().filter(|_| self.port.code & 1 != 0);
        self.store(memory, word);
        let slots = if memory == Some(Memory::Vram) { 2 } else { 1 };
        let [oldest, second, third, newest] = self.port.queue;
        let done = newest.max(now * FINE) + slots * LINE * FINE / self.slots_a_line(self.is_blank());
        self.port.queue = [second, third, newest, done];
        now.max(oldest / FINE)
    }

    /// The slots that DMA has used since the last call. A byte of VRAM takes one.
    pub fn take_dma_slots(&mut self) -> u32 {
        std::mem::take(&mut self.port.dma_slots)
    }

    fn store(&mut self, memory: Option<Memory>, word: u16) {
        let address = self.port.address;
        let index = usize::from(address >> 1 & 63);
        match memory {
            Some(Memory::Vram) => {
                self.store_byte(address, (word >> 8) as u8);
                self.store_byte(address ^ 1, word as u8);
            }
            Some(Memory::Cram) => self.cram[index] = word & 0xEEE,
            Some(Memory::Vsram) if index < self.vsram.len() => self.vsram[index] = word & 0x7FF,
            _ => {}
        }
        self.step_address();
    }

    fn store_byte(&mut self, address: u16, byte: u8) {
        self.vram[usize::from(address)] = byte;
        self.sprites.observe(usize::from(address).wrapping_sub(self.sprite_table()), byte);
    }

    fn step_address(&mut self) {
        self.port.address = self.port.address.wrapping_add(self.registers[15].into());
    }

    fn start_dma(&mut self, now: Clocks) -> Request {
        let high = self.registers[23];
        match high >> 6 {
            2 => self.port.fill_armed = true,
            3 => {
                let (source, bytes) = self.take_dma_range();
                for offset in 0..bytes {
                    let byte = self.vram[usize::from(source.wrapping_add(offset as u16) ^ 1)];
                    self.store_byte(self.port.address ^ 1, byte);
                    self.step_address();
                }
                self.stay_busy(now, 2 * bytes);
            }
            _ => {
                let (source, words) = self.take_dma_range();
                let memory = self.port.memory().unwrap_or(Memory::Vram);
                self.port.dma_slots += if memory == Memory::Vram { 2 * words } else { words };
                return Request::Transfer { source: u32::from(high) << 17 | u32::from(source) << 1, words, memory };
            }
        }
        Request::Nothing
    }

    fn fill(&mut self, word: u16, now: Clocks) {
        let ((_, length), memory) = (self.take_dma_range(), self.port.memory());
        for _ in 0..length {
            if memory == Some(Memory::Vram) {
                self.store_byte(self.port.address ^ 1, (word >> 8) as u8);
                self.step_address();
            } else {
                self.store(memory, word);
            }
        }
        self.stay_busy(now, length);
    }

    fn stay_busy(&mut self, now: Clocks, slots: u32) {
        self.port.dma_slots += slots;
        self.port.busy_until = self.end_of_slots(now, slots.into());
    }

    /// The source's low word and the length. The registers are left as the end of the work leaves them.
    fn take_dma_range(&mut self) -> (u16, u32) {
        let [length, source] = [19, 21].map(|low| u16::from_le_bytes([self.registers[low], self.registers[low + 1]]));
        self.registers[19..21].fill(0);
        self.registers[21..23].copy_from_slice(&source.wrapping_add(length).to_le_bytes());
        (source, u32::from(length.wrapping_sub(1)) + 1)
    }
}
