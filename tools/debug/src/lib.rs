//! What can be known of a linked program beyond its bytes.
//!
//! [`elf`] writes its DWARF, and [`DebugInfo`] reads that back to name addresses and unwind stacks, which [`explain`]
//! does for a crash. [`Stack`] and [`Sizes`] say what it needs of the console's memory.

mod abridge;
mod code;
mod crash;
mod dwarf;
mod flow;
mod info;
mod size;
mod stack;

pub use crash::{LogReader, explain};
pub use dwarf::{Purpose, elf};
pub use info::{DebugInfo, Frame, Symbol};
pub use size::{Sizes, Table};
pub use stack::Stack;

/// Whether a source file is of `core`, `alloc` or another part of Rust's own library.
fn is_library(path: &str) -> bool {
    path.starts_with("library/") || path.starts_with("library\\")
}
