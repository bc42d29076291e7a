//! The optimiser's form of a function: SSA over bytes, words and longs, shaped after the 68000.
//!
//! An operation reads only as many low bits of each operand as its size says, so truncation is no operation at all.
//! The bits of a value above its size are unspecified. There is no poison: every operation has one defined result.

mod builder;
mod fold;
mod function;
mod heat;
mod object;
mod op;
mod parse;
mod print;
mod verify;

pub use builder::Builder;
pub use fold::{evaluate, holds, mirrored, unsigned};
pub use function::{Block, BlockId, Call, Edge, Exit, ExitKind, Frame, Function, Target};
pub use heat::Heat;
pub use object::{BulkWrite, Contents, Effects, Exposure, Object, Sharing};
pub use op::{Access, Area, Args, Constant, Helper, Inst, Op, Value};
pub use parse::parse;
pub use verify::{Property, verify};
