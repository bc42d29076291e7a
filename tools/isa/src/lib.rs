//! The 68000 instruction set, and programs made of it.
//!
//! One [`Instruction`] type serves instruction selection, the assembler, the encoder, listings and the cycle table.

mod cycles;
mod display;
mod encode;
mod error;
mod flags;
mod form;
mod instruction;
mod listing;
mod mode;
mod numbering;
mod operand;
mod program;
pub mod sources;
mod symbol;

pub use cycles::Cycles;
pub use error::EncodeError;
pub use flags::Flags;
pub use instruction::{Cond, Instruction, Opcode, Size};
pub use numbering::Numbering;
pub use operand::{Expr, Index, Operand, Reg, Width};
pub use program::{Item, Note, Program, Section};
pub use symbol::{Symbol, SymbolKind, Symbols};
