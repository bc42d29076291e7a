//! Calls the assembly routines of `m68k-rt` one at a time.

use std::fmt::Write;
use std::fs;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use mega_isa::Program;
use mega_test_machine::{Machine, RAM_START};

use crate::{Image, Variant, checkout};

/// RAM that the routines may be given, clear of their stack.
pub const BUFFER: u32 = RAM_START + 0x1_0000;

/// The registers that a routine may change.
#[derive(Clone, Copy, Debug)]
pub struct Scratch {
    /// d0 and d1.
    pub d: [u32; 2],
    /// a0 and a1.
    pub a: [u32; 2],
}

/// The runtime's assembly, on a machine.
pub struct Helpers {
    /// The linked routines.
    pub image: Image,
    /// The machine that runs them.
    pub machine: Machine,
}

fn runtime_text() -> Result<String> {
    let names = ["reset", "fault", "multiply", "divide", "copy", "fill", "compare"];
    names.iter().map(|name| Ok(fs::read_to_string(checkout().join(format!("rom/m68k-rt/asm/{name}.s")))?)).collect()
}

/// Compiles IR that was written by a test, along with the runtime. Each function named in `kept` can be called.
pub fn compile_with_runtime(ir: &str, kept: &[String], variant: Variant) -> Result<Image> {
    let table = kept.iter().fold(String::new(), |table, name| table + ".long " + name + "\n");
    let assembly = runtime_text()? + ".text\n.globl __m68k_main\n__m68k_main: rts\n" + &table;
    let escaped = assembly.bytes().fold(String::new(), |text, byte| text + &format!("\\{byte:02X}"));
    Image::compile(&format!("module asm \"{escaped}\"\n{ir}"), variant)
}

impl Helpers {
    /// Assembles and links the runtime, with `more` as the rest of the program.
    pub fn with(more: &str) -> Result<Self> {
        let text = runtime_text()?;
        let mut program = Program::default();
        mega_asm::assemble_module(&(text + more), &mut program).map_err(|error| anyhow!("{error}"))?;
        program.sections.iter_mut().for_each(|section| section.keep = true);
        let image = Image::link(program)?;
        Ok(Self { machine: image.machine(), image })
    }

    /// The runtime alone.
    pub fn new() -> Result<Self> {
        Self::with(".text\n.globl __m68k_main\n__m68k_main: rts\n")
    }

    /// Calls `__m68k_{name}`, and checks that it keeps the other registers. Gives its cycles, with the `RTS`.
    pub fn call(&mut self, name: &str, scratch: Scratch) -> Result<(Scratch, u64)> {
        let address = self.image.linked.address_of(&format!("__m68k_{name}")).context("no such routine")?;
        let mut before: [u32; 15] = std::array::from_fn(|number| 0x8181_8181 + 0x0202_0202 * number as u32);
        [before[0], before[1], before[8], before[9]] = [scratch.d[0], scratch.d[1], scratch.a[0], scratch.a[1]];
        let mut after = before;
        let cycles = self.machine.call(address, &mut after).map_err(|end| anyhow!("{name}{scratch:x?} {end}"))?;
        ensure!(after[2..8] == before[2..8] && after[10..] == before[10..], "{name}{scratch:x?} changed a register");
        Ok((Scratch { d: [after[0], after[1]], a: [after[8], after[9]] }, cycles))
    }

    /// These bytes of [`BUFFER`].
    pub fn buffer(&mut self, offsets: Range<usize>) -> &mut [u8] {
        self.machine.ram(BUFFER + offsets.start as u32..BUFFER + offsets.end as u32)
    }
}

/// The cycles of typical calls, as Markdown. Each includes a `BSR` and the `RTS`.
pub fn cycle_table() -> Result<String> {
    const BSR: u64 = 18;
    const LENGTHS: [u32; 6] = [4, 12, 32, 128, 512, 4096];
    let (mut helpers, mut table) = (Helpers::new()?, "| bytes |".to_owned());
    LENGTHS.iter().try_for_each(|length| write!(table, " {length} |"))?;
    table += &format!("\n|---|{}", "---:|".repeat(LENGTHS.len()));
    let rows = [
        ("memcpy", "", 0, 0x2000),
        ("memcpy", ", one address odd", 1, 0x2000),
        ("memmove", ", overlapping", 2, 0),
        ("memset", "", 0, 0),
        ("memcmp", ", equal", 0, 0),
    ];
    for (name, remark, to, from) in rows {
        write!(table, "\n| `{name}`{remark} |")?;
        for length in LENGTHS {
            let (_, cycles) = helpers.call(name, Scratch { d: [length; 2], a: [BUFFER + to, BUFFER + from] })?;
            write!(table, " {} |", cycles + BSR)?;
        }
    }
    let operands = [(1234, -56), (1_234_567, 890), (-1_234_567_890, 89), (1_234_567_890, 987_654)];
    table += "\n\n| operands |";
    operands.iter().try_for_each(|(a, b)| write!(table, " {a}, {b} |"))?;
    table += &format!("\n|---|{}", "---:|".repeat(operands.len()));
    for name in ["mul32", "umul64", "sdivmod32", "udivmod32"] {
        write!(table, "\n| `{name}` |")?;
        for (a, b) in operands {
            let d = [a, b].map(|value: i32| if name.starts_with('u') { value.unsigned_abs() } else { value as u32 });
            write!(table, " {} |", helpers.call(name, Scratch { d, a: [0; 2] })?.1 + BSR)?;
        }
    }
    Ok(table + "\n")
}
