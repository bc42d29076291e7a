//! The linker's tests, in one executable.

mod banks;
mod errors;
mod gnu;
mod objects;
mod relaxation;
mod rom;

use mega_isa::Program;
use mega_link::{Error, Linked, SCRIPT};

/// The least that the cartridge's script asks of a program.
const VECTORS: &str = ".section .vectors,\"a\"\n.long __stack_top, Reset\n.space 248\n.section .text.boot,\"ax\"\n";

fn assemble(text: &str) -> Program {
    let mut program = Program::default();
    mega_asm::assemble_module(text, &mut program).unwrap();
    program
}

/// Links `text`, which follows the label `Reset`, for a cartridge.
fn cartridge(text: &str) -> Result<Linked, Error> {
    mega_link::link(&assemble(&format!("{VECTORS}Reset:\n{text}")), SCRIPT)
}
