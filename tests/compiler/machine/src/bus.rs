//! The machine's memory and ports.

use std::sync::LazyLock;

use m68k::AddressBus;
use mega_probe::host::End;
use mega_probe::{Random, bus, port};

/// The size of ROM, which starts at 0.
pub const ROM_LENGTH: u32 = 8 << 20;
/// Where RAM starts. As on the console, it ends at the top of the address space.
pub const RAM_START: u32 = RAM_LENGTH.wrapping_neg();
/// The size of RAM.
pub const RAM_LENGTH: u32 = 4 << 20;

const ADDRESS_LINES: u32 = 0xFF_FFFF;
const RAM_ON_BUS: u32 = RAM_START & ADDRESS_LINES;

static NOISE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut random = Random::new(1);
    (0..RAM_LENGTH / 4).flat_map(|_| random.bits().to_be_bytes()).collect()
});

#[derive(Default)]
pub struct Bus {
    rom: Vec<u8>,
    pub ram: Vec<u8>,
    device: Vec<u8>,
    case: u32,
    port_high: u16,
    trace_start: u32,
    trace_length: u32,
    message: Vec<u8>,
    pub words: Vec<u32>,
    pub end: Option<End>,
    pub fault_pc: Option<u32>,
}

impl Bus {
    pub fn new(image: &[u8]) -> Self {
        let mut rom = image.to_vec();
        // The CPU fetches ahead, and MOVEM reads one word too many.
        rom.resize(image.len().next_multiple_of(2) + 8, 0xFF);
        Self { rom, ram: NOISE.clone(), device: NOISE[..port::DEVICE_LENGTH as usize].to_vec(), ..Self::default() }
    }

    pub fn power_on(&mut self, case: u32) {
        self.ram.copy_from_slice(&NOISE);
        self.message.clear();
        (self.case, self.trace_length, self.end, self.fault_pc) = (case, 0, None, None);
    }

    #[cold]
    pub fn stop(&mut self, reason: String) {
        self.end.get_or_insert(End::Stopped(reason));
    }

    #[inline(always)]
    fn writable(&mut self, address: u32) -> Option<&mut [u8]> {
        match address {
            RAM_ON_BUS.. => Some(&mut self.ram[(address - RAM_ON_BUS) as usize..]),
            _ if address.wrapping_sub(port::DEVICE) < port::DEVICE_LENGTH => {
                Some(&mut self.device[(address - port::DEVICE) as usize..])
            }
            _ => None,
        }
    }

    /// One bus cycle of `SIZE` bytes.
    #[inline(always)]
    fn read<const SIZE: usize>(&mut self, address: u32) -> u16 {
        let value = |bytes: &[u8]| bytes[..SIZE].iter().fold(0, |value, &byte| (value << 8) | u16::from(byte));
        if (address as usize) < self.rom.len() {
            return value(&self.rom[address as usize..]);
        }
        let Some(data) = self.writable(address).map(|bytes| value(bytes)) else { return self.read_port(address) };
        self.trace(false, SIZE, address, data);
        data
    }

    #[inline(always)]
    fn write<const SIZE: usize>(&mut self, address: u32, data: u16) {
        let Some(bytes) = self.writable(address) else { return self.write_port(address, data) };
        bytes[..SIZE].copy_from_slice(&data.to_be_bytes()[2 - SIZE..]);
        self.trace(true, SIZE, address, data);
    }

    #[inline(always)]
    fn trace(&mut self, write: bool, size: usize, address: u32, data: u16) {
        let offset = address.wrapping_sub(self.trace_start);
        if offset < self.trace_length {
            self.words.extend(bus::cycle(write, size as u32, offset, data));
        }
    }

    #[cold]
    fn read_port(&mut self, address: u32) -> u16 {
        if address & !2 != port::CASE {
            self.stop(format!("it read ${address:06X}, where there is nothing"));
        }
        (if address & 2 == 0 { self.case >> 16 } else { self.case }) as u16
    }

    /// A port acts when its low word arrives.
    #[inline(never)]
    fn write_port(&mut self, address: u32, data: u16) {
        if !(port::VALUE..port::TRACE_LENGTH + 4).contains(&address) {
            return self.stop(format!("it wrote to ${address:06X}, which is not RAM"));
        } else if address & 2 == 0 {
            self.port_high = data;
            return;
        }
        let value = (u32::from(self.port_high) << 16) | u32::from(data);
        match address & !3 {
            port::VALUE => self.words.push(value),
            port::MESSAGE => self.message.push(value as u8),
            port::RETURNED => self.end = Some(End::Returned),
            port::PANICKED => self.end = Some(End::Panicked(value, self.take_message())),
            port::FAULTED => (self.end, self.fault_pc) = (Some(End::Faulted(self.take_message())), Some(value)),
            port::TRACE_START => self.trace_start = value & ADDRESS_LINES,
            _ => self.trace_length = value,
        }
    }

    fn take_message(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut self.message)).into_owned()
    }
}

impl AddressBus for Bus {
    fn read_byte(&mut self, address: u32) -> u8 {
        self.read::<1>(address) as u8
    }

    #[inline]
    fn read_word(&mut self, address: u32) -> u16 {
        self.read::<2>(address)
    }

    fn read_long(&mut self, address: u32) -> u32 {
        (u32::from(self.read_word(address)) << 16) | u32::from(self.read_word((address + 2) & ADDRESS_LINES))
    }

    fn write_byte(&mut self, address: u32, value: u8) {
        self.write::<1>(address, value.into());
    }

    fn write_word(&mut self, address: u32, value: u16) {
        self.write::<2>(address, value);
    }

    fn write_long(&mut self, address: u32, value: u32) {
        self.write_word(address, (value >> 16) as u16);
        self.write_word((address + 2) & ADDRESS_LINES, value as u16);
    }
}
