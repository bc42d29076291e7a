//! Object files and archives from other compilers and assemblers, as more sections of a program.
//!
//! Their bytes reach the ROM as they are, apart from relocations. Their code is decoded only so that it can be checked,
//! listed and unwound.

mod decode;
mod follow;
mod piece;
mod read;
mod resolve;

use std::collections::BTreeSet;

use mega_isa::Program;

use crate::error::Result;
use crate::script::Script;
use read::{Home, Object};

/// The ELF objects that a program is linked with, and the members of its archives.
#[derive(Default)]
pub struct Objects(Vec<Object>);

impl Objects {
    /// Reads an object or an archive. Errors call it `name`.
    pub fn add(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        self.0.extend(read::file(name, contents)?);
        Ok(())
    }

    /// The global names that they define, and the others that they use. Every member of an archive counts.
    pub fn names(&self) -> (BTreeSet<String>, BTreeSet<String>) {
        let names = |undefined: bool| -> BTreeSet<String> {
            let symbols = self.0.iter().flat_map(Object::globals);
            symbols.filter(|it| (it.home == Home::Undefined) == undefined).map(|it| it.name.clone()).collect()
        };
        let defined = names(false);
        let undefined = &names(true) - &defined;
        (defined, undefined)
    }

    /// Adds to `program` every object, and each member of an archive that defines something that is needed.
    /// A section that the script has no place for goes with the others of its kind.
    pub fn add_to(&self, program: &mut Program, script_text: &str) -> Result<()> {
        let pieces = resolve::pieces(&self.0, program, &Script::parse(script_text)?)?;
        let code = follow::code(&pieces, program)?;
        pieces.iter().zip(&code).try_for_each(|(piece, code)| piece.add_to(program, code))
    }
}
