//! Compiles the LLVM IR of a whole program to 68000 code.

mod allocate;
mod analysis;
mod cold;
mod convention;
mod data;
mod debug;
mod error;
mod finish;
mod globals;
mod identical;
mod interprocedural;
mod ir;
mod llvm;
mod lower;
mod machine;
mod memo;
mod optimise;
mod outline;
mod panic_formats;
mod profile;
mod program;
mod registers;
mod replay;
mod select;
mod steps;

use std::collections::BTreeSet;

pub use error::Error;
use mega_isa::Program;
pub use memo::Memo;
pub use profile::{COUNTER_OPCODE, Counters, Guide, Guided, Profile, ProfileError};
pub use program::TRACE_VARIABLE;
pub use replay::replay;
use serde::{Deserialize, Serialize};

/// The IR to compile, as text.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// The whole program, after fat LTO.
    pub program: &'a str,
    /// Modules whose definitions are compiled only if the program needs them, such as `compiler_builtins`.
    pub libraries: &'a [&'a str],
}

/// The global names of the object files that a program is linked with.
#[derive(Clone, Debug, Default, Hash)]
pub struct ObjectNames {
    /// Those that they define. These win over the libraries' definitions.
    pub defined: BTreeSet<String>,
    /// Those that they refer to and do not define.
    pub undefined: BTreeSet<String>,
}

/// What to favour where speed and size conflict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    /// Fewer cycles.
    #[default]
    Speed,
    /// Fewer bytes.
    Size,
}

/// How to compile.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Options {
    /// What to favour.
    pub goal: Goal,
    /// Whether to check the compiler's own invariants after every pass, which is slower.
    pub verify: bool,
}

impl Options {
    /// Those for one function, which a profile may have found hot or cold.
    fn of(&self, function: &ir::Function) -> Self {
        Self { goal: function.heat.and_then(|heat| heat.goal).unwrap_or(self.goal), ..*self }
    }
}

/// Options for LLVM's optimiser, whose defaults assume a CPU with a conditional move and a cache.
pub const LLVM_ARGS: &[&str] = &[
    // A branch is cheaper than computing both of its arms.
    "-phi-node-folding-threshold=0",
    "-two-entry-phi-node-folding-threshold=0",
    // Enough to turn short loops over small arrays into registers; longer ones are unrolled here, by their cycles.
    "-unroll-threshold=150",
    "-unroll-threshold-aggressive=150",
];

/// Compiles everything that the program's exported items and assembly can reach.
pub fn compile(input: &Input, options: &Options) -> Result<Program, Error> {
    compile_guided(input, None, Guide::None, options, &Memo::default()).map(|(program, _)| program)
}

/// The same for a program that is linked with object files. It also compiles the helpers that they call, and gives
/// every call through a pointer GCC's convention, since the IR does not tell C's function pointers from Rust's.
pub fn compile_for_objects(input: &Input, objects: &ObjectNames, options: &Options) -> Result<Program, Error> {
    compile_guided(input, Some(objects), Guide::None, options, &Memo::default()).map(|(program, _)| program)
}

/// Either of those, to take a profile or to follow one. It repeats no work whose result is in `memo`, and the program
/// is the same whatever that holds.
pub fn compile_guided(
    input: &Input,
    objects: Option<&ObjectNames>,
    guide: Guide,
    options: &Options,
    memo: &Memo,
) -> Result<(Program, Guided), Error> {
    program::compile(input, objects, guide, options, memo)
}
