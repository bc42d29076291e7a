//! The 68000's bus: ROM, RAM, and the passing of time on it.

mod debug_registers;
mod devices;
mod transfer;

use debug_registers::DebugRegisters;
pub use transfer::Transfer;

use crate::cartridge::{self, Absent, Cartridge};
use crate::clock::{CPU_CYCLE, Clocks, LINE};
use crate::cpu::{Size, Wires};
use crate::finding::{Alarms, Rule};
use crate::machine::{Event, PowerOn};
use crate::noise;
use crate::ports::Ports;
use crate::sound::Sound;
use crate::vdp::{Moment, Vdp};

/// Where work RAM and its mirrors start.
pub const RAM: u32 = 0xE0_0000;
const BUS_CYCLE: Clocks = 4 * CPU_CYCLE;
/// Refreshing RAM takes two cycles in every 130.
const REFRESH_INTERVAL: u32 = 128;
const REFRESH: Clocks = 2 * CPU_CYCLE;

/// A bus cycle to anything but ROM.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Access {
    pub address: u32,
    pub size: Size,
    pub value: u16,
    pub is_write: bool,
}

impl Access {
    pub fn is_ram(&self) -> bool {
        self.address >= RAM
    }

    /// The bytes of work RAM that it covers, if it is there.
    pub fn offsets(&self) -> std::ops::Range<usize> {
        let start = self.address as usize & 0xFFFF;
        start..start + self.size as usize
    }
}

pub struct Bus {
    pub cartridge: Cartridge,
    pub ram: Box<[u8; 0x1_0000]>,
    pub vdp: Vdp,
    pub sound: Sound,
    pub ports: Ports,
    pub now: Clocks,
    /// How many vblanks have begun.
    pub frame: u32,
    unlock_code: [u16; 2],
    test_port: Option<u16>,
    until_refresh: u32,
    /// Time that the Z80 has taken from the 68000, which has yet to wait for it.
    stolen: Clocks,
    debug_registers: DebugRegisters,
    pub events: Vec<Event>,
    pub alarms: Alarms,

    // Of the instruction under way:
    pc: u32,
    level: u8,
    /// Where it would end if it took no cycles: its start, and all that it has waited since.
    base: Clocks,
    pub accesses: Vec<Access>,
    pub transfer: Option<Transfer>,
}

impl Bus {
    pub fn new(rom: &[u8], power_on: PowerOn, random: &mut fastrand::Rng) -> Self {
        Self {
            cartridge: Cartridge::new(rom, random),
            ram: noise(random, 0x1_0000).into_boxed_slice().try_into().expect("it has that length"),
            vdp: Vdp::new(power_on.region, random),
            sound: Sound::new(random),
            ports: Ports::new(power_on.region),
            now: 0,
            frame: 0,
            unlock_code: [0; 2],
            test_port: power_on.test_port.then_some(0),
            until_refresh: 0,
            stolen: 0,
            debug_registers: DebugRegisters::default(),
            events: Vec::new(),
            alarms: Alarms::default(),
            pc: 0,
            level: 0,
            base: 0,
            accesses: Vec::new(),
            transfer: None,
        }
    }

    /// Starts the instruction at `pc`, which runs under an interrupt of this level.
    #[inline]
    pub fn begin(&mut self, pc: u32, level: u8) {
        (self.pc, self.level, self.base, self.transfer) = (pc, level, self.now, None);
        self.accesses.clear();
    }

    /// Ends the instruction, which took so many cycles apart from its waits.
    #[inline]
    pub fn end(&mut self, cycles: u32) {
        self.now = self.now.max(self.base + Clocks::from(cycles) * CPU_CYCLE);
        self.until_refresh += cycles;
        self.now += Clocks::from(self.until_refresh / REFRESH_INTERVAL) * REFRESH;
        self.until_refresh %= REFRESH_INTERVAL;
        self.catch_up();
    }

    /// Lets time pass with the CPU stopped, until something may have changed.
    pub fn sleep(&mut self) {
        self.wait_until(self.vdp.next_moment());
    }

    /// A byte of the cartridge or of work RAM, with no effect on anything.
    pub fn peek(&self, address: u32) -> Option<u8> {
        match address {
            ..cartridge::END => Some(self.cartridge.word(address).ok()?.to_be_bytes()[address as usize & 1]),
            RAM.. => Some(self.ram[address as usize & 0xFFFF]),
            _ => None,
        }
    }

    fn wait_until(&mut self, time: Clocks) {
        self.stall(time.saturating_sub(self.now));
        self.catch_up();
    }

    fn stall(&mut self, clocks: Clocks) {
        self.now += clocks;
        self.base += clocks;
    }

    #[inline]
    fn catch_up(&mut self) {
        while self.now >= self.vdp.next_moment() {
            self.advance();
        }
    }

    #[inline(never)]
    fn advance(&mut self) {
        let time = self.vdp.next_moment();
        self.vdp.raster.pc = self.pc;
        // The Z80 runs in spurts, so what it took over most of a line would otherwise all fall in the hblank, where a
        // raster effect has no time to spare.
        self.stolen += self.z80_theft(time);
        if !self.vdp.starts_line_of_picture() {
            let stolen = std::mem::take(&mut self.stolen);
            self.stall(stolen);
        }
        match self.vdp.advance(&mut self.alarms) {
            Moment::BlankStarts => self.frame += 1,
            Moment::Interrupt => self.sound.interrupt = time..time + LINE,
            Moment::Other => {}
        }
    }

    fn run_z80(&mut self, time: Clocks) {
        let stolen = self.z80_theft(time);
        self.stall(stolen);
    }

    /// Runs the Z80, and gives the time for which it took the 68000's bus.
    fn z80_theft(&mut self, time: Clocks) -> Clocks {
        self.sound.run_to(time, (self.vdp.counter(time) >> 8) as u8, &self.cartridge, &mut self.alarms)
    }

    #[cold]
    fn unmapped(&mut self, verb: &str, address: u32) -> u16 {
        let what = match address {
            ..cartridge::END => "past the end of the ROM",
            cartridge::END..0x80_0000 => "where nothing is connected",
            _ => "which hangs a console",
        };
        self.alarms.error(Rule::UnmappedAccess, format_args!("{verb} ${address:06X}, {what}"));
        0xFFFF
    }

    #[cold]
    fn absent(&mut self, verb: &str, address: u32, absent: Absent) -> u16 {
        if absent == Absent::PastEnd {
            return self.unmapped(verb, address);
        }
        self.alarms.error(Rule::HiddenRom, format_args!("{verb} ${address:06X}, while save RAM hides the ROM there"));
        0xFFFF
    }

    #[inline]
    fn ram_word(&self, address: u32) -> u16 {
        let at = address as usize & 0xFFFE;
        u16::from_be_bytes([self.ram[at], self.ram[at + 1]])
    }
}

/// The part of a word that an access to `address` takes.
#[inline]
pub fn select(word: u16, address: u32, size: Size) -> u16 {
    match size {
        Size::Word => word,
        Size::Byte => word.to_be_bytes()[address as usize & 1].into(),
    }
}

/// Puts a value into 64 KiB of RAM.
#[inline]
pub fn store(ram: &mut [u8; 0x1_0000], address: u32, size: Size, value: u16) {
    let at = address as usize & 0xFFFF;
    match size {
        Size::Word => [ram[at & !1], ram[at | 1]] = value.to_be_bytes(),
        Size::Byte => ram[at] = value as u8,
    }
}

impl Wires for Bus {
    fn read(&mut self, address: u32, size: Size) -> u16 {
        self.now += BUS_CYCLE;
        let word = match address {
            ..cartridge::END => match self.cartridge.word(address) {
                Ok(word) => return select(word, address, size),
                // The CPU fetches ahead of the last instruction.
                Err(_) if address.wrapping_sub(self.pc).wrapping_sub(2) < 12 => return 0,
                Err(absent) => self.absent("a read of", address, absent),
            },
            RAM.. => self.ram_word(address),
            _ => self.read_device(address, size),
        };
        let value = select(word, address, size);
        self.accesses.push(Access { address, size, value, is_write: false });
        value
    }

    fn write(&mut self, address: u32, size: Size, value: u16) {
        self.now += BUS_CYCLE;
        self.accesses.push(Access { address, size, value, is_write: true });
        match address {
            RAM.. => store(&mut self.ram, address, size, value),
            _ => self.write_device(address, size, value),
        }
    }

    fn pass(&mut self, cycles: u32) {
        self.now += Clocks::from(cycles) * CPU_CYCLE;
    }
}
