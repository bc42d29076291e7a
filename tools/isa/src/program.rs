//! Code and data before they have addresses: what the code generator and the assembler give the linker.

use serde::{Deserialize, Serialize};

use crate::sources::{LocationId, Sources};
use crate::{Expr, Instruction, Size, Symbol, Symbols};

/// A whole program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// Its symbols.
    pub symbols: Symbols,
    /// Its input sections, in a reproducible order. Several may share a name.
    pub sections: Vec<Section>,
    /// Symbols that stand for a value rather than a place in a section.
    pub equates: Vec<(Symbol, Expr)>,
    /// Weak definitions: each counts only if nothing else defines its symbol.
    pub fallbacks: Vec<(Symbol, Expr)>,
    /// What it was compiled from.
    pub sources: Sources,
}

/// The unit that the linker places or drops: as a rule, one function or one static.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Section {
    /// The name that the linker script matches, such as `.text.main`.
    pub name: String,
    /// The alignment of its start, a power of two.
    pub align: u32,
    /// Whether it stays even if nothing refers to it.
    pub keep: bool,
    /// Its contents.
    pub items: Vec<Item>,
}

/// A piece of a section.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Item {
    /// Defines a symbol as this place.
    Label(Symbol),
    /// An instruction.
    Instruction(Instruction),
    /// Literal bytes.
    Bytes(Vec<u8>),
    /// This many zero bytes.
    Zeros(u32),
    /// A big-endian value known at link time.
    Value(Size, Expr),
    /// Padding up to a multiple of this power of two.
    Align(u32),
    /// Takes no room.
    Note(Note),
}

/// What holds for the instructions that follow, up to the next note of its kind or the section's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Note {
    /// They were made from this.
    Source(LocationId),
    /// Whether a profile has found them cold. Only the code generator sees these.
    Cold(bool),
    /// The state of the stack. Every compiled function starts with one; what `asm!` pushes is not counted.
    Frame {
        /// The bytes from the stack pointer up to the return address.
        depth: u32,
        /// Bit `n` is set if the caller's `Reg(n)` is saved. They lie just below the return address, the highest
        /// register at the highest address. A function that never returns saves none.
        saved: u16,
    },
}

impl Item {
    /// The link-time values that the item uses.
    pub fn exprs(&self) -> impl Iterator<Item = Expr> + use<> {
        let exprs = match *self {
            Self::Instruction(instruction) => [instruction.src, instruction.dst].map(|operand| operand?.expr()),
            Self::Value(_, expr) => [Some(expr), None],
            _ => [None, None],
        };
        exprs.into_iter().flatten()
    }
}
