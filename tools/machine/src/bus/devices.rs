//! The memory map of all that is neither ROM nor work RAM.

use super::Bus;
use crate::cartridge;
use crate::clock::CPU_CYCLE;
use crate::cpu::Size;
use crate::finding::Rule;
use crate::machine::{Event, TEST_PORT};
use crate::sound::SoundWrite;
use crate::vdp::Request;

impl Bus {
    /// The word that holds the byte at `address`.
    #[inline(never)]
    pub(super) fn read_device(&mut self, address: u32, size: Size) -> u16 {
        const MEGA_CD_SIGNATURE: u32 = 0x40_0100;
        self.catch_up();
        let both_halves = |byte: u8| u16::from(byte) * 0x101;
        match address {
            0xA0_0000..0xA1_0000 => match self.z80_address(address, size) {
                Some(address) => both_halves(self.sound.devices.read(address, self.now)),
                None => 0xFFFF,
            },
            0xA1_0000..0xA1_0020 => both_halves(self.ports.read(address as usize >> 1 & 15, self.now)),
            0xA1_1100..0xA1_1200 => self.open_bus() & !0x100 | u16::from(self.sound.refusal().is_some()) << 8,
            0xA1_3000..0xA1_3100 if let Some(word) = self.cartridge.read_register(address as u8) => word,
            // Programs look for add-ons and flash cartridges here.
            0xA1_1000..0xA1_1400 | 0xA1_2000..0xA1_2100 | 0xA1_3000..0xA1_3100 | 0xA1_4000..0xA1_4200 => {
                self.open_bus()
            }
            MEGA_CD_SIGNATURE..0x40_0110 => self.open_bus(),
            _ => match self.vdp_port(address) {
                Some(0..4) => {
                    let (word, ready) = self.vdp.read_data(self.now, self.level, &mut self.alarms);
                    self.wait_until(ready);
                    word
                }
                Some(4..8) => self.open_bus() & 0xFC00 | self.vdp.read_status(self.now, self.level, &mut self.alarms),
                Some(8..16) => self.vdp.counter(self.now),
                Some(24..) => self.open_bus(),
                _ => self.unmapped("a read of", address),
            },
        }
    }

    /// Lines that nothing drives keep the last word that the CPU fetched, which this comes close to.
    fn open_bus(&self) -> u16 {
        u16::from_be_bytes([4, 5].map(|offset| self.peek(self.pc + offset).unwrap_or(0xFF)))
    }

    #[inline(never)]
    pub(super) fn write_device(&mut self, address: u32, size: Size, value: u16) {
        self.catch_up();
        // A byte goes out on both halves of the bus.
        let word = if size == Size::Byte { value * 0x101 } else { value };
        let [high, low] = word.to_be_bytes();
        match address {
            ..cartridge::END => self.write_cartridge(address, &[high, low][..size as usize]),
            0xA0_0000..0xA1_0000 => {
                if let Some(address) = self.z80_address(address, size) {
                    self.sound.devices.write(address, high, self.now, false, &mut self.alarms);
                }
            }
            0xA1_0000..0xA1_0020 => self.ports.write(address as usize >> 1 & 15, low, self.now),
            0xA1_1100..0xA1_1300 if address & 1 == 0 => {
                self.run_z80(self.now);
                match address < 0xA1_1200 {
                    true => self.sound.request_bus(high & 1 != 0),
                    false => self.sound.hold_reset(high & 1 == 0),
                }
            }
            0xA1_3000..0xA1_3100 if size == Size::Word || address & 1 != 0 => {
                self.run_z80(self.now);
                self.cartridge.write_register(address as u8 | 1, word);
            }
            0xA1_4000..0xA1_4004 => {
                let code = &mut self.unlock_code[address as usize >> 1 & 1];
                let lanes = if size == Size::Word { 0xFFFF } else { 0xFF00 >> (8 * (address & 1)) };
                *code = *code & !lanes | word & lanes;
            }
            0xA1_1000..0xA1_1400 | 0xA1_2000..0xA1_2100 | 0xA1_3000..0xA1_3100 | 0xA1_4000..0xA1_4200 => {}
            _ if let Some(first) = self.test_port.filter(|_| address & !2 == TEST_PORT) => match address & 2 {
                0 => self.test_port = Some(word),
                _ => self.events.push(Event::TestPort(u32::from(first) << 16 | u32::from(word))),
            },
            _ => self.write_vdp(address, word),
        }
    }

    fn write_cartridge(&mut self, address: u32, bytes: &[u8]) {
        if self.cartridge.is_save(address) {
            (address..).zip(bytes).for_each(|(address, &byte)| self.cartridge.write_save(address, byte));
        } else if let Err(absent) = self.cartridge.word(address) {
            self.absent("a write to", address, absent);
        } else {
            self.alarms.warning(Rule::RomWrite, format_args!("a write to ROM at ${address:06X}"));
        }
    }

    /// The Z80's own address for one of the 68000's, if the access gets through.
    fn z80_address(&mut self, address: u32, size: Size) -> Option<u16> {
        self.stall(CPU_CYCLE);
        if size == Size::Word {
            self.alarms.error(Rule::Z80Word, format_args!("the Z80's side is accessed by a word at ${address:06X}"));
        }
        if let Some(refusal) = self.sound.refusal() {
            self.alarms.error(Rule::Z80Bus, format_args!("the Z80's side is accessed at ${address:06X} {refusal}"));
            return None;
        } else if address & 0x7F00 == 0x7F00 {
            self.unmapped("an access to", address);
            return None;
        }
        Some(address as u16 & 0x7FFF)
    }

    /// The offset of the VDP's port at `address`, if there is one.
    fn vdp_port(&mut self, address: u32) -> Option<u32> {
        if address & 0xE7_00E0 != 0xC0_0000 {
            return None;
        } else if self.unlock_code != [0x5345, 0x4741] {
            let message =
                format!("${address:06X} is accessed before TMSS is unlocked, which hangs all but early consoles");
            self.alarms.error(Rule::Tmss, message);
            // Once is enough to say it, and other faults may lie behind.
            self.unlock_code = [0x5345, 0x4741];
        }
        Some(address & 31)
    }

    fn write_vdp(&mut self, address: u32, word: u16) {
        self.vdp.set_writer(self.pc);
        match self.vdp_port(address) {
            Some(0..4) => {
                let accepted = self.vdp.write_data_port(word, self.now, self.level, &mut self.alarms);
                self.wait_until(accepted);
            }
            Some(4..8) => match self.vdp.write_control(word, self.now, self.level, &mut self.alarms) {
                Request::Nothing => {}
                Request::Transfer { source, words, memory } => self.run_transfer(source, words, memory),
                Request::Debug(register, value) => {
                    self.events.extend(self.debug_registers.write(register, value, self.now))
                }
            },
            Some(16..24) => self.sound.devices.note(self.now, SoundWrite::Psg(word as u8)),
            Some(24..) => {}
            _ => drop(self.unmapped("a write to", address)),
        }
    }
}
