//! The linker: lays out a [`Program`] by a script, and makes its ELF and its Mega Drive ROM.
//!
//! The same input always gives the same bytes.

mod banks;
mod body;
mod bounds;
mod define;
mod elf;
mod emit;
mod error;
mod layout;
mod linked;
mod names;
mod objects;
mod placed;
mod rom;
mod save_slots;
mod script;
mod select;
mod site;
mod size;

pub use error::Error;
pub use linked::{Linked, PlacedSymbol};
use mega_isa::Program;
pub use names::demangle;
pub use objects::Objects;
pub use placed::PlacedSection;
pub use rom::{Device, Header, Region, RomInfo};
pub use size::{RegionUse, SizeReport, SizedItem};

/// The script for a Mega Drive cartridge.
pub const SCRIPT: &str = include_str!("../linker.ld");

/// Drops what `program` cannot reach, places the rest as `script` says, and picks the shortest encodings that reach.
/// A program that overflows the ROM gets banks, if the script has a place for them.
pub fn link(program: &Program, script_text: &str) -> Result<Linked, Error> {
    let (mut program_without_banks, script) = (program.clone(), script::Script::parse(script_text)?);
    banks::remove_calls(&mut program_without_banks);
    let layout = layout::Layout::new(select::Selection::new(&program_without_banks, &script)?)?;
    if !banks::are_needed(&layout) {
        return finish(layout, false);
    }
    let (mut program, mut script) = (program.clone(), script::Script::parse(script_text)?);
    banks::open(&mut program, &mut script);
    finish(layout::Layout::new(select::Selection::new(&program, &script)?)?, true)
}

fn finish(layout: layout::Layout<'_>, has_banks: bool) -> Result<Linked, Error> {
    let report = SizeReport::new(&layout);
    // An overflow upsets other things, so it is reported first.
    if has_banks {
        banks::check(&layout, &report)?;
    }
    bounds::check(&layout, &report)?;
    if let Some(problem) = layout.problem {
        return Err(problem);
    }
    let image = emit::image(&layout)?;
    let linked = Linked::new(&layout, image, report, has_banks);
    save_slots::check(layout.selection.program, &linked)?;
    Ok(linked)
}
