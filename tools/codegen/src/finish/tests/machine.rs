//! Runs two functions side by side on the `m68k` crate.

use m68k::{AddressBus, CpuCore, CpuType, StepResult};
use mega_isa::{Program, Reg, Section, Size};

use crate::Goal;
use crate::finish::{emit, frame};
use crate::machine::Code;

/// The registers that matter afterwards, and how much of each.
pub type Observed<'a> = &'a [(Reg, Size)];

const RTS: u16 = 0x4E75;
const RAM: u32 = 0x8000;
const RAM_BYTES: usize = 64;

struct Bus {
    rom: Vec<u8>,
    ram: [u8; RAM_BYTES],
}

impl AddressBus for Bus {
    fn read_byte(&mut self, address: u32) -> u8 {
        if address < RAM { self.rom[address as usize] } else { self.ram[(address - RAM) as usize] }
    }
    fn read_word(&mut self, address: u32) -> u16 {
        u16::from_be_bytes([self.read_byte(address), self.read_byte(address + 1)])
    }
    fn read_long(&mut self, address: u32) -> u32 {
        u32::from(self.read_word(address)) << 16 | u32::from(self.read_word(address + 2))
    }
    fn write_byte(&mut self, address: u32, value: u8) {
        self.ram[(address - RAM) as usize] = value;
    }
    fn write_word(&mut self, address: u32, value: u16) {
        self.write_byte(address, (value >> 8) as u8);
        self.write_byte(address + 1, value as u8);
    }
    fn write_long(&mut self, address: u32, value: u32) {
        self.write_word(address, (value >> 16) as u16);
        self.write_word(address + 2, value as u16);
    }
}

struct Machine {
    cpu: Box<CpuCore>,
    bus: Bus,
}

impl Machine {
    fn new(code: &Code, goal: Goal) -> Self {
        let (mut program, order): (_, Vec<_>) = (Program::default(), (0..code.blocks.len()).collect());
        let frame = frame::Layout::of(code, &Default::default(), &|_| false);
        let items = emit::run(code, &order, &frame, goal, &mut program.symbols);
        program.sections.push(Section { name: ".text".into(), align: 2, keep: true, items });
        let script = "MEMORY { ROM : ORIGIN = 0, LENGTH = 1K } SECTIONS { .text : { *(.text) } > ROM }";
        // The CPU reads a little ahead.
        let rom = [mega_link::link(&program, script).unwrap().image(), &[0; 8]].concat();
        let mut cpu = Box::new(CpuCore::new());
        cpu.set_cpu_type(CpuType::M68000);
        cpu.set_sr(0x2700);
        Self { cpu, bus: Bus { rom, ram: [0; RAM_BYTES] } }
    }

    /// Over all inputs, `d0` and `d1` each take every word, and their low bytes every pair. The rest is noise.
    fn run(&mut self, input: u16) {
        let noise = u32::from(input).wrapping_mul(0x9E37_79B9);
        // A long is as often a word with its sign, which is where short forms differ.
        let widen = |word: u16, noise: u32| {
            if noise & 1 << 30 == 0 { word as i16 as u32 } else { noise << 16 | u32::from(word) }
        };
        self.cpu.dar =
            std::array::from_fn(
                |reg| if reg < 8 { noise.rotate_left(3 * reg as u32) } else { RAM + 6 * (reg as u32 - 7) },
            );
        self.cpu.dar[..2].copy_from_slice(&[widen(input, noise), widen(input.swap_bytes(), noise.rotate_left(7))]);
        self.bus.ram = std::array::from_fn(|index| (noise >> 24) as u8 ^ index as u8);
        self.cpu.jump(0);
        self.cpu.invalidate_prefetch();
        while self.bus.read_word(self.cpu.pc) != RTS {
            assert!(matches!(self.cpu.step(&mut self.bus), StepResult::Ok { .. }));
        }
        // The word below the stack pointer is free.
        self.bus.ram[(self.cpu.sp() - RAM) as usize - 2..][..2].fill(0);
    }
}

/// Only `after` is written out for speed, so that the rules for that are checked too.
pub fn assert_same(before: &Code, after: &Code, observed: Observed) {
    let [mut a, mut b] = [Machine::new(before, Goal::Size), Machine::new(after, Goal::Speed)];
    for input in 0..=u16::MAX {
        a.run(input);
        b.run(input);
        let agrees =
            |&(Reg(reg), size): &(Reg, Size)| (a.cpu.dar[reg as usize] ^ b.cpu.dar[reg as usize]) & size.mask() == 0;
        let listing = |code: &Code| code.listing(&Default::default());
        assert!(
            observed.iter().all(agrees) && a.bus.ram == b.bus.ram,
            "for {input:#06x} these differ:\n{}\n{}",
            listing(before),
            listing(after)
        );
    }
}
