//! An assembler for the 68000, in the Motorola syntax of GNU `as`.
//!
//! It makes [`mega_isa`] items, not bytes: the linker chooses the size of each branch and address that has none.

mod assembler;
mod directive;
mod error;
mod expand;
mod expr;
mod instruction;
mod mnemonic;
mod operand;
mod output;
mod scope;
mod source;
mod token;
mod value;

pub use error::Error;
use mega_isa::{Item, Program, Symbols};

/// Assembles the text of `global_asm!`, and adds its sections and symbols to `program`.
pub fn assemble_module(text: &str, program: &mut Program) -> Result<(), Error> {
    let assembled = assembler::assemble(text, &mut program.symbols, false)?;
    program.sections.extend(assembled.sections.into_iter().filter(|section| !section.items.is_empty()));
    program.equates.extend(assembled.equates);
    program.fallbacks.extend(assembled.fallbacks);
    Ok(())
}

/// Assembles the text of one `asm!`. Its local labels are new at each call.
pub fn assemble_inline(text: &str, symbols: &mut Symbols) -> Result<Vec<Item>, Error> {
    Ok(assembler::assemble(text, symbols, true)?.sections.swap_remove(0).items)
}
