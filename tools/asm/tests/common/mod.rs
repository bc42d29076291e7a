//! Takes assembly text to bytes.

use mega_isa::Program;

/// Puts every section at address 0, in order.
pub const SCRIPT: &str = "MEMORY { ROM : ORIGIN = 0, LENGTH = 8M } SECTIONS { .text : { KEEP(*(*)) } > ROM }";

/// The bytes of `text`, or the assembler's or the linker's error.
pub fn bytes(text: &str) -> Result<Vec<u8>, String> {
    let mut program = Program::default();
    mega_asm::assemble_module(text, &mut program).map_err(|error| error.to_string())?;
    Ok(mega_link::link(&program, SCRIPT).map_err(|error| error.to_string())?.image().to_vec())
}
