//! The console as a whole, an instruction at a time.

use std::collections::HashMap;

use crate::bus::{self, Bus, RAM};
use crate::calls::Calls;
use crate::clock::{CPU_CYCLE, Region};
use crate::cpu::{ADDRESS_LINES, Cpu, Size};
use crate::finding::{Alarm, Finding, Place, Rule, Severity};
use crate::profile::Counting;
use crate::{Input, Picture, SoundWrite};

/// Where a test on the console writes a long for its runner. A real console hangs there.
pub const TEST_PORT: u32 = 0xB0_0000;

/// The manual's 44, and on average 12 more to fall in with the slow clock that an automatic vector needs.
const INTERRUPT_CYCLES: u32 = 56;
const ILLEGAL: u16 = 0x4AFC;
/// A program that has run wild breaks rules at ever new places.
pub(crate) const MOST_FINDINGS: usize = 100;

/// The console that a ROM wakes up in. It has TMSS, and a six-button pad in each port.
#[derive(Clone, Copy, Debug, Default)]
pub struct PowerOn {
    /// Its region.
    pub region: Region,
    /// The seed of the noise in its memories and registers.
    pub seed: u64,
    /// Whether there is a [`TEST_PORT`].
    pub test_port: bool,
}

/// Something that the program tells the outside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A line of its log.
    Log(String),
    /// The cycles on the debug timer.
    Timer(u64),
    /// A long for the [`TEST_PORT`].
    TestPort(u32),
}

/// The write that started a transfer from the 68000's bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trigger {
    /// Whether it was a `MOVE.W`.
    pub is_word: bool,
    /// Whether it read its value from work RAM.
    pub is_from_ram: bool,
}

/// What the CPU did in a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Instruction,
    Interrupt(u8),
    Stopped,
}

/// A console with a ROM in it.
pub struct Machine {
    pub(crate) cpu: Cpu,
    pub(crate) bus: Bus,
    pub(crate) calls: Calls,
    /// Where the last step began.
    pub(crate) last_pc: u32,
    pub(crate) counting: Option<Box<Counting>>,
    input: Input,
    findings: Vec<Finding>,
    finding_at: HashMap<(Rule, Severity, Place), usize>,
}

impl Machine {
    /// Switches on, and stops before the first instruction.
    pub fn new(rom: &[u8], power_on: PowerOn) -> Self {
        let mut random = fastrand::Rng::with_seed(power_on.seed);
        let (mut cpu, mut bus) = (Cpu::new(), Bus::new(rom, power_on, &mut random));
        cpu.reset(&mut bus, &mut random);
        Self {
            cpu,
            bus,
            calls: Calls::default(),
            last_pc: 0,
            counting: None,
            input: Input::default(),
            findings: Vec::new(),
            finding_at: HashMap::new(),
        }
    }

    /// Has the pads follow `input`, which counts from power-on.
    pub fn play(&mut self, input: Input) {
        self.bus.ports.replay(input.0.recording.map(|_| input.0.clone()));
        self.input = input;
        self.follow_input(self.frame());
    }

    /// Holds exactly these buttons of pad 0 or 1. From bit 0 they are up, down, left, right, B, C, A, Start, Z, Y, X
    /// and Mode.
    pub fn hold(&mut self, player: usize, buttons: u16) {
        self.bus.ports.hold(player, buttons);
    }

    /// Runs an instruction, enters an interrupt's handler, or lets a little time pass if the CPU is stopped.
    pub fn step(&mut self) {
        self.advance();
        self.record_alarms();
    }

    /// Runs until so many more vblanks have begun.
    pub fn run(&mut self, frames: u32) {
        let end = self.frame().saturating_add(frames);
        while self.frame() < end {
            self.step();
        }
    }

    /// Runs through the next whole picture, and gives it. In interlace mode 2 that has two frames' lines.
    pub fn picture(&mut self) -> Picture {
        self.bus.vdp.screen.is_wanted = true;
        self.bus.vdp.screen.finished = None;
        loop {
            self.run(1);
            if let Some(picture) = self.bus.vdp.screen.finished.take() {
                self.bus.vdp.screen.is_wanted = false;
                return picture;
            }
        }
    }

    /// How many vblanks have begun.
    pub fn frame(&self) -> u32 {
        self.bus.frame
    }

    /// The 68000's cycles since power-on, its waits included.
    pub fn cycles(&self) -> u64 {
        self.bus.now / CPU_CYCLE
    }

    /// The address of the next instruction.
    pub fn pc(&self) -> u32 {
        self.cpu.pc()
    }

    /// Goes on at another address.
    pub fn jump(&mut self, address: u32) {
        self.cpu.jump(address);
    }

    /// The calls that led to the next instruction, innermost first.
    pub fn callers(&self) -> Vec<u32> {
        self.calls.backtrace()
    }

    /// Runs on until no handler is under way, for at most a frame.
    pub fn leave_interrupts(&mut self) {
        let last = self.frame() + 1;
        while self.calls.level() != 0 && self.frame() <= last && !self.is_halted() {
            self.step();
        }
    }

    /// Whether the CPU has stopped, and no interrupt can wake it.
    pub fn is_halted(&self) -> bool {
        self.cpu.is_stopped() && self.cpu.mask() >= 6
    }

    /// How the last step started a transfer, if it did.
    pub fn trigger(&self) -> Option<Trigger> {
        self.bus.transfer?;
        let accesses = || self.bus.accesses.iter();
        let written = accesses().find(|access| access.is_write).map(|access| access.value);
        let is_from_ram = accesses().any(|read| !read.is_write && read.is_ram() && Some(read.value) == written);
        Some(Trigger { is_word: self.cpu.opcode() >> 12 == 3, is_from_ram })
    }

    /// Whether the VDP's interrupts are masked.
    pub fn is_masked(&self) -> bool {
        self.cpu.mask() >= 6
    }

    /// Whether the Z80 is neither held nor in reset.
    pub fn is_z80_running(&self) -> bool {
        self.bus.sound.is_running()
    }

    /// Whether the cartridge shows its save RAM.
    pub fn is_save_ram_mapped(&self) -> bool {
        self.bus.cartridge.save_mapped
    }

    /// Bytes of the cartridge or of work RAM.
    pub fn read(&self, address: u32, length: u32) -> Option<Vec<u8>> {
        (0..length).map(|offset| self.bus.peek(address.wrapping_add(offset) & ADDRESS_LINES)).collect()
    }

    /// Changes bytes of work RAM. Only the address's low 16 bits count.
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        for (address, &byte) in (address & 0xFFFF..).zip(bytes) {
            bus::store(&mut self.bus.ram, address, Size::Byte, byte.into());
        }
    }

    /// What the program has said since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.bus.events)
    }

    /// The writes to the sound chips since the last call, each with its time in master clocks. The first call starts
    /// the record.
    pub fn take_sound_writes(&mut self) -> Vec<(u64, SoundWrite)> {
        self.bus.sound.devices.writes.replace(Vec::new()).unwrap_or_default()
    }

    /// When each word went to CRAM since the last call. The first call starts the record.
    pub fn take_cram_writes(&mut self) -> Vec<crate::CramWrite> {
        self.bus.vdp.raster.cram_writes.replace(Vec::new()).unwrap_or_default()
    }

    /// Makes junk of all in the FM chip's status that differs between its revisions: bits 6 to 2, and ports 1 to 3.
    pub fn scramble_fm_status(&mut self) {
        self.bus.sound.devices.junk = Some(fastrand::Rng::with_seed(1));
    }

    /// The rules that the chips have seen broken. [`verify`](crate::verify::verify) checks more.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// A step whose alarms are not yet recorded.
    #[inline]
    pub(crate) fn advance(&mut self) -> Step {
        if self.counting.is_some()
            && let Some(counting) = self.counting.take()
        {
            return self.advance_counting(counting);
        }
        let (pc, frame, level) = (self.cpu.pc(), self.bus.frame, self.bus.vdp.interrupt_level());
        // A jump to an odd address faults only at the next fetch, but the jump is to blame.
        if pc.is_multiple_of(2) {
            self.last_pc = pc;
        }
        self.bus.begin(pc, self.calls.level());
        let step = if level > self.cpu.mask() {
            self.bus.vdp.acknowledge(level);
            self.cpu.interrupt(&mut self.bus, level);
            self.bus.end(INTERRUPT_CYCLES);
            self.calls.interrupt(pc, self.cpu.sp(), level);
            Step::Interrupt(level)
        } else if self.cpu.is_stopped() {
            self.bus.sleep();
            Step::Stopped
        } else {
            let (cycles, exception) = self.cpu.step(&mut self.bus);
            self.bus.end(cycles);
            if let Some(vector) = exception {
                self.note_exception(vector);
                self.record_alarms();
            }
            self.calls.follow(pc, self.cpu.opcode(), self.cpu.sp(), exception.is_some());
            Step::Instruction
        };
        (frame..self.bus.frame).for_each(|frame| self.follow_input(frame + 1));
        step
    }

    fn follow_input(&mut self, frame: u32) {
        if let Some(held) = self.input.change_at(frame) {
            held.into_iter().enumerate().for_each(|(player, buttons)| self.hold(player, buttons));
        }
    }

    #[cold]
    fn note_exception(&mut self, vector: u32) {
        let opcode = self.cpu.opcode();
        match vector {
            3 => {
                let address = self.mend_address_error().map_or("an".into(), |address| format!("${address:06X}, an"));
                self.bus.alarms.error(Rule::OddAccess, format_args!("a word or long access to {address} odd address"))
            }
            4 if opcode == ILLEGAL => {
                self.bus.alarms.error(Rule::Crash, "the program aborts with the ILLEGAL instruction")
            }
            4 | 11 => self.bus.alarms.error(Rule::Crash, format_args!("${opcode:04X} is not a 68000 instruction")),
            5 => self.bus.alarms.error(Rule::Crash, "a division by zero"),
            8 => self.bus.alarms.error(Rule::Crash, "a privileged instruction in user mode"),
            // The rest are asked for, by TRAP and its like.
            _ => return,
        };
    }

    /// The `m68k` crate pushes the five fields of an address error's frame in the opposite order to the CPU. Gives
    /// the address that was accessed.
    fn mend_address_error(&mut self) -> Option<u32> {
        let sp = Some(self.cpu.sp()).filter(|&sp| sp >= RAM && sp.is_multiple_of(2))?;
        let frame = self.read(sp, 14)?;
        self.write(sp, &[&frame[12..], &frame[8..12], &frame[6..8], &frame[4..6], &frame[..4]].concat());
        Some(u32::from_be_bytes([0, frame[9], frame[10], frame[11]]))
    }

    #[inline]
    pub(crate) fn record_alarms(&mut self) {
        if !self.bus.alarms.0.is_empty() {
            std::mem::take(&mut self.bus.alarms.0).into_iter().for_each(|alarm| self.record(alarm));
        }
    }

    #[cold]
    fn record(&mut self, Alarm { rule, severity, message, place }: Alarm) {
        let here = Place::M68k(self.last_pc);
        let place = place.unwrap_or(here);
        // A driver's unrolled loops would make dozens of findings of one habit.
        let key = (rule, severity, if matches!(place, Place::Z80(_)) { Place::Z80(0) } else { place });
        if let Some(&index) = self.finding_at.get(&key) {
            self.findings[index].count += 1;
        } else if self.findings.len() < MOST_FINDINGS {
            let mut callers = if place == here { self.callers() } else { Vec::new() };
            // A call that is itself at fault has just been entered.
            if callers.first() == Some(&self.last_pc) {
                callers.remove(0);
            }
            self.finding_at.insert(key, self.findings.len());
            self.findings.push(Finding { rule, severity, message, frame: self.bus.frame, place, callers, count: 1 });
        }
    }
}
