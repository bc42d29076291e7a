//! Runs a ROM and reports what emulators forgive and consoles do not.
//!
//! The chips report what they can see by themselves. The rules here need the instruction, or a memory of the run.

mod dma;
mod header;
mod late;
mod stack;
mod uninitialised;

use mega_link::RomInfo;

use crate::Input;
use crate::finding::{Finding, Rule, Severity};
use crate::machine::{Event, MOST_FINDINGS, Machine, PowerOn, Step};
use crate::profile::turn::{Start, Turns};

/// `EXG A1,A1`, which does nothing. With it our runtime says that it is about to search the stack for a crash's
/// backtrace, and so to read unwritten RAM on purpose.
const STACK_SEARCH_MARKER: u16 = 0xC349;

/// What a program's symbols tell of its stack. Without them, an overflow is known only by the harm that it does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stack {
    /// The lowest address that it may use.
    pub bottom: Option<u32>,
    /// Where the program's own checks jump to when it is full.
    pub overflow_handler: Option<u32>,
}

impl Stack {
    /// Looks up the names that our linker script and runtime give these.
    pub fn from_symbols(address_of: impl Fn(&str) -> Option<u32>) -> Self {
        Self { bottom: address_of("__stack_bottom"), overflow_handler: address_of("__m68k_stack_overflow") }
    }
}

/// How to run a ROM.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The console.
    pub power_on: PowerOn,
    /// For how long.
    pub frames: u32,
    /// What the players do.
    pub input: Input,
    /// What is known of the stack.
    pub stack: Stack,
}

/// What a run found.
#[derive(Clone, Debug)]
pub struct Report {
    /// In the order in which they first happened.
    pub findings: Vec<Finding>,
    /// How long it ran: less than was asked if the program crashed or halted.
    pub frames: u32,
    /// Whether the run was given up, because it had made as many findings as a report holds.
    pub is_full: bool,
}

/// Checks the header, then runs the ROM. Fails if the file is no ROM at all.
pub fn verify(rom: &[u8], options: Options) -> Result<Report, mega_link::Error> {
    let mut findings = header::check(rom, &RomInfo::read(rom)?);
    let mut machine = Machine::new(rom, options.power_on);
    machine.play(options.input);
    let mut inspector = Inspector::new(&machine, options.stack);
    while machine.frame() < options.frames && !machine.is_halted() && !inspector.has_crashed {
        inspector.step(&mut machine);
    }
    findings.extend_from_slice(machine.findings());
    let is_full = machine.findings().len() == MOST_FINDINGS;
    Ok(Report { findings, frames: machine.frame().min(options.frames), is_full })
}

/// Whether a line of the log is the one that `megadrive` writes for a panic or a fault.
pub fn reports_crash(line: &str) -> bool {
    line.starts_with("PANIC: ") || line.starts_with("CRASH: ")
}

struct Inspector {
    /// `None` once a crash is being reported.
    ram: Option<uninitialised::Watch>,
    stack: stack::Watch,
    dma: dma::Watch,
    turns: Turns,
    late: late::Watch,
    checked_findings: usize,
    has_crashed: bool,
}

impl Inspector {
    fn new(machine: &Machine, stack: Stack) -> Self {
        let (ram, stack) = (Some(uninitialised::Watch::new()), stack::Watch::new(machine, stack));
        let (dma, turns, late) = Default::default();
        Self { ram, stack, dma, turns, late, checked_findings: 0, has_crashed: false }
    }

    fn step(&mut self, machine: &mut Machine) {
        let (before, start) = (machine.cpu.registers(), Start::of(machine));
        let step = machine.advance();
        self.turns.follow(machine, start, step, &mut self.late);
        if step != Step::Stopped {
            let opcode = (step == Step::Instruction).then(|| machine.cpu.opcode());
            self.stack.follow(machine, &before, opcode);
            if opcode == Some(STACK_SEARCH_MARKER) {
                self.ram = None;
            }
            if let Some(ram) = &mut self.ram {
                ram.follow(machine, &before, step, self.stack.top());
            }
            self.dma.follow(machine);
            if opcode.is_some_and(is_tas_on_memory) {
                machine.bus.alarms.error(Rule::Tas, "TAS on memory, whose write most consoles lose");
            }
        }
        if !machine.bus.events.is_empty() {
            self.read_log(machine);
        }
        machine.record_alarms();
        // After these, whatever the program does is a consequence.
        let is_fatal = |finding: &Finding| {
            finding.severity == Severity::Error
                && matches!(finding.rule, Rule::Crash | Rule::OddAccess | Rule::StackOverflow)
        };
        let findings = machine.findings();
        self.has_crashed = findings[self.checked_findings..].iter().any(is_fatal) || findings.len() == MOST_FINDINGS;
        self.checked_findings = findings.len();
    }

    #[cold]
    fn read_log(&mut self, machine: &mut Machine) {
        for event in machine.take_events() {
            if let Event::Log(line) = event
                && reports_crash(&line)
            {
                let rule = if line.starts_with("CRASH: stack overflow") { Rule::StackOverflow } else { Rule::Crash };
                let line = line.replace(char::is_control, " ");
                machine.bus.alarms.error(rule, format_args!("the program reports `{line}`"));
            }
        }
    }
}

fn is_tas_on_memory(opcode: u16) -> bool {
    (0x4AD0..=0x4AF9).contains(&opcode)
}

/// Whether an instruction moves memory to memory, or many registers at once. Such data may be padding, or part of
/// a block that is saved whole, so reading it is no sign that it is used.
fn is_copy(opcode: u16) -> bool {
    let is_move_to_memory = (1..=3).contains(&(opcode >> 12)) && opcode >> 6 & 7 >= 2;
    is_move_to_memory || opcode & 0xFB80 == 0x4880
}

/// Whether an instruction reads its destination only because the 68000 is built so: CLR, Scc and MOVE from SR.
fn reads_needlessly(opcode: u16) -> bool {
    opcode & 0xFF00 == 0x4200 || opcode & 0xF0C0 == 0x50C0 || opcode & 0xFFC0 == 0x40C0
}

/// The offsets in work RAM that the last instruction read as its operands, if it is one that uses what it reads.
fn used_ram(machine: &Machine) -> impl Iterator<Item = usize> + Clone {
    let (opcode, from, to) = (machine.cpu.opcode(), machine.last_pc, machine.pc());
    let accesses = if is_copy(opcode) || reads_needlessly(opcode) { &[][..] } else { &machine.bus.accesses };
    // Code that runs in RAM fetches ahead of itself.
    let is_fetch = move |address: u32| address.wrapping_sub(from) < 14 || address.wrapping_sub(to) < 4;
    let reads = accesses.iter().filter(move |read| !read.is_write && read.is_ram() && !is_fetch(read.address));
    reads.flat_map(|read| read.offsets())
}
