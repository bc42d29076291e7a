//! From IR to something that the test machine runs.

use std::panic;

use anyhow::{Context, Result, anyhow, bail, ensure};
use mega_codegen::{Guide, Input, Memo, Options, compile_guided};
use mega_isa::{Item, Opcode, Program, SymbolKind};
use mega_link::Linked;
use mega_probe::Random;
use mega_test_machine::{Machine, RAM_LENGTH, RAM_START, ROM_LENGTH};

use crate::{Variant, front_end};

/// A program linked for the test machine.
pub struct Image {
    /// Its code before linking.
    pub program: Program,
    /// Its bytes and symbols.
    pub linked: Linked,
}

/// The lies come in stretches, so that some functions never run, some seldom do, and some have counts of every size.
fn generate(input: &Input, options: &Options, is_misled: bool) -> Result<Program, mega_codegen::Error> {
    if !is_misled {
        return mega_codegen::compile(input, options);
    }
    let memo = Memo::default();
    let counters = compile_guided(input, None, Guide::Count, options, &memo)?.1.counters;
    let (mut random, mut bits) = (Random::new(input.program.len() as u32), 0);
    let profile = counters.profile(1 << 20, |_| {
        if random.below(40) == 0 {
            bits = [0, 0, 0, 2, 10, 10, 10, 16, 16, 64][random.below(10)];
        }
        let fewer = if random.below(8) == 0 { random.below(65) } else { random.below(3) };
        u64::MAX.unbounded_shr((64 - bits + fewer) as u32)
    });
    Ok(compile_guided(input, None, Guide::Follow(&profile), options, &memo)?.0)
}

impl Image {
    /// Runs the code generator with all its checks on, and links.
    pub fn compile(ir: &str, variant: Variant) -> Result<Self> {
        let input = Input { program: ir, libraries: &[front_end::builtins()?] };
        let options = Options { goal: variant.goal(), verify: true };
        match panic::catch_unwind(|| generate(&input, &options, variant.is_misled)) {
            Ok(program) => Self::link(program.context("the code generator refused it")?),
            Err(payload) => {
                let owned = payload.downcast_ref::<String>().map(String::as_str);
                bail!("the code generator panicked: {}", owned.or(payload.downcast_ref().copied()).unwrap_or_default())
            }
        }
    }

    /// Links by the console's script, with the test machine's memory in place of the console's.
    pub fn link(program: Program) -> Result<Self> {
        let mut items = program.sections.iter().flat_map(|section| &section.items);
        let tas = items.any(|item| matches!(item, Item::Instruction(instruction) if instruction.opcode == Opcode::Tas));
        ensure!(!tas, "the code has a TAS, whose write a Mega Drive loses");
        let mut script = mega_link::SCRIPT.to_owned();
        for (console, machine) in [
            ("LENGTH = 4M", format!("LENGTH = {ROM_LENGTH}")),
            ("ORIGIN = 0xFFFF0000, LENGTH = 64K", format!("ORIGIN = {RAM_START:#X}, LENGTH = {RAM_LENGTH}")),
        ] {
            ensure!(script.contains(console), "linker.ld no longer says `{console}`");
            script = script.replace(console, &machine);
        }
        let linked = mega_link::link(&program, &script).map_err(|error| anyhow!("the linker refused it: {error}"))?;
        Ok(Self { program, linked })
    }

    /// A machine with this in its ROM.
    pub fn machine(&self) -> Machine {
        Machine::new(self.linked.image())
    }

    /// An address, with the function that holds it.
    pub fn locate(&self, address: u32) -> String {
        let code = self.linked.symbols().iter().filter(|symbol| symbol.kind != SymbolKind::Object);
        let before = code.filter(|symbol| symbol.address <= address);
        match before.max_by_key(|symbol| (symbol.address, symbol.size)) {
            Some(symbol) => {
                format!("${address:06X} ({} + {:#x})", mega_link::demangle(&symbol.name), address - symbol.address)
            }
            None => format!("${address:06X}"),
        }
    }
}
