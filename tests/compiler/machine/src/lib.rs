//! A strict 68000 with 8 MiB of ROM and 4 MiB of RAM, on the `m68k` crate.
//!
//! RAM starts as noise. Odd addresses fault, and a write to ROM, an access where there is nothing, or a `TAS` stops
//! the run. It is a crate of its own so that it is optimised once while the code generator changes.

mod bus;

use std::ops::Range;

use bus::Bus;
pub use bus::{RAM_LENGTH, RAM_START, ROM_LENGTH};
use m68k::{AddressBus, CpuCore, CpuType, StepResult};
use mega_probe::Random;
use mega_probe::host::{End, Outcome};

/// What to run, and when to give up.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The number that the program reads from its port.
    pub case: u32,
    /// Whether an interrupt of level 6 comes every few instructions.
    pub interrupts: bool,
    /// The run stops after this many words.
    pub most_words: usize,
    /// The run stops after this many instructions with no word.
    pub instruction_limit: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { case: 0, interrupts: false, most_words: usize::MAX, instruction_limit: 50_000_000 }
    }
}

/// What a run did.
#[derive(Debug)]
pub struct Run {
    /// Its words and its end.
    pub outcome: Outcome,
    /// The address of the instruction that emitted each word.
    pub emitters: Vec<u32>,
    /// Where it ended: the faulting instruction if there was one.
    pub pc: u32,
    /// How many cycles its instructions took.
    pub cycles: u64,
}

/// The CPU and its memory.
pub struct Machine {
    cpu: Box<CpuCore>,
    bus: Bus,
    address_error_handler: u32,
}

impl Machine {
    /// A machine whose ROM holds `image` from address 0.
    pub fn new(image: &[u8]) -> Self {
        let mut bus = Bus::new(image);
        let mut machine = Self { cpu: Box::new(CpuCore::new()), address_error_handler: bus.read_long(12), bus };
        machine.cpu.set_cpu_type(CpuType::M68000);
        machine.cpu.reset(&mut machine.bus);
        machine
    }

    /// Powers on and runs one case to its end.
    pub fn run(&mut self, settings: Settings) -> Run {
        self.bus.power_on(settings.case);
        self.cpu.reset(&mut self.bus);
        let mut random = Random::new(settings.case);
        for register in &mut self.cpu.dar[..15] {
            *register = random.bits();
        }
        let (mut emitters, mut cycles, mut instructions_left, mut until_interrupt) =
            (Vec::new(), 0, settings.instruction_limit, 0);
        let end = loop {
            // Only instructions outside the handler count, so that the program gets on.
            if settings.interrupts && self.cpu.int_mask < 0x600 {
                if until_interrupt == 0 {
                    until_interrupt = 2 + random.below(12);
                    self.cpu.set_irq(6);
                }
                until_interrupt -= 1;
            }
            cycles += self.step();
            instructions_left -= 1;
            if self.bus.words.len() > emitters.len() {
                emitters.resize(self.bus.words.len(), self.cpu.ppc);
                instructions_left = settings.instruction_limit;
            }
            if let Some(end) = self.bus.end.take() {
                break end;
            } else if emitters.len() > settings.most_words {
                break End::Stopped("it gave too many values".into());
            } else if instructions_left == 0 {
                break End::Stopped(format!("it gave no value in {} instructions", settings.instruction_limit));
            }
        };
        self.cpu.set_irq(0);
        let outcome = Outcome { words: std::mem::take(&mut self.bus.words), end };
        Run { outcome, emitters, pc: self.bus.fault_pc.unwrap_or(self.cpu.ppc), cycles }
    }

    /// Calls a subroutine with these values in d0 to d7 and a0 to a6, and leaves its own there. Gives its cycles.
    pub fn call(&mut self, address: u32, registers: &mut [u32; 15]) -> Result<u64, End> {
        const RETURN: u32 = 0x100;
        const STACK: u32 = RAM_START + 0x1000;
        self.cpu.dar[..15].copy_from_slice(registers);
        self.cpu.set_sp(STACK);
        self.cpu.push_32(&mut self.bus, RETURN);
        self.cpu.jump(address);
        self.cpu.invalidate_prefetch();
        let mut cycles = 0;
        while self.cpu.pc != RETURN {
            cycles += self.step();
            if cycles > 100_000_000 {
                self.bus.stop("it did not return".into());
            }
            self.bus.end.take().map_or(Ok(()), Err)?;
        }
        registers.copy_from_slice(&self.cpu.dar[..15]);
        if self.cpu.sp() == STACK { Ok(cycles) } else { Err(End::Stopped("it moved the stack pointer".into())) }
    }

    /// The bytes of RAM at these addresses.
    pub fn ram(&mut self, addresses: Range<u32>) -> &mut [u8] {
        &mut self.bus.ram[(addresses.start - RAM_START) as usize..(addresses.end - RAM_START) as usize]
    }

    fn step(&mut self) -> u64 {
        let (cpu, bus) = (&mut self.cpu, &mut self.bus);
        let cycles = match cpu.step(bus) {
            StepResult::Ok { cycles } => {
                if cpu.ir & 0xFFC0 == 0x4AC0 && cpu.ir != 0x4AFC {
                    bus.stop("it ran TAS, whose write a Mega Drive loses".into());
                }
                cycles
            }
            StepResult::AlineTrap { .. } => cpu.take_aline_exception(bus),
            StepResult::FlineTrap { .. } => cpu.take_fline_exception(bus),
            StepResult::TrapInstruction { trap_num } => cpu.take_trap_exception(bus, trap_num),
            StepResult::Breakpoint { .. } | StepResult::IllegalInstruction { .. } => cpu.take_illegal_exception(bus),
            StepResult::Stopped => {
                bus.stop("the CPU halted".into());
                0
            }
        };
        if cpu.pc == self.address_error_handler {
            self.reorder_frame();
        }
        cycles as u64
    }

    /// The `m68k` crate pushes the five fields of an address error's frame in the opposite order to the CPU.
    #[cold]
    fn reorder_frame(&mut self) {
        let sp = self.cpu.sp();
        if (RAM_START..u32::MAX - 14).contains(&sp) {
            let frame = self.ram(sp..sp + 14);
            let fields = [&frame[12..], &frame[8..12], &frame[6..8], &frame[4..6], &frame[..4]].concat();
            frame.copy_from_slice(&fields);
        }
    }
}
