//! An assembler for the 68000, in the Motorola syntax of GNU `as`.

mod error;

pub use error::Error;
use mega_isa::{Item, Program, Symbols};

/// Assembles the text of `global_asm!`, and adds its sections and symbols to `program`.
pub fn assemble_module(_text: &str, _program: &mut Program) -> Result<(), Error> {
    Err(Error { line: 1, statement: String::new(), message: "the assembler is not written yet".into() })
}

/// Assembles the text of one `asm!`. Its local labels are new at each call.
pub fn assemble_inline(_text: &str, _symbols: &mut Symbols) -> Result<Vec<Item>, Error> {
    Err(Error { line: 1, statement: String::new(), message: "the assembler is not written yet".into() })
}
