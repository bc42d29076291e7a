//! Has `core`'s common panics print their strings and numbers with the runtime's small routines.
//!
//! `Display` can pad, which would bring 1.4 KB into every ROM. These messages ask for nothing but `{}`, so they read
//! the same. With other names, as a later Rust may have, the program stays as it is.

use mega_isa::{Expr, Item, Program, Symbol};
use rustc_hash::FxHashMap;

use crate::ir::Constant;
use crate::program::Pending;

/// The section of `m68k-rt`'s table, which has a routine for each of [`DISPLAYS`].
const TABLE: &str = ".rodata.__m68k_plain_formats";
/// LLVM merges the two for numbers, under either name.
const DISPLAYS: [&[&str]; 2] = [
    &["<&str as core::fmt::Display>::fmt"],
    &["<usize as core::fmt::Display>::fmt", "<u32 as core::fmt::Display>::fmt"],
];
/// None is generic, so none has a program's own code inlined into it.
const PANICS: [&str; 5] = [
    "core::option::expect_failed",
    "core::panicking::panic_bounds_check",
    "core::result::unwrap_failed",
    "core::slice::copy_from_slice_impl::len_mismatch_fail",
    "core::slice::index::slice_index_fail",
];

pub fn run(functions: &mut [Pending], program: &Program) {
    let Some(table) = program.sections.iter().find(|section| section.name == TABLE) else { return };
    let routines: Vec<Symbol> = table.items.iter().flat_map(Item::exprs).flat_map(Expr::symbols).collect();
    let is_among = |paths: &[&str], name: &str| paths.contains(&&*format!("{:#}", rustc_demangle::demangle(name)));
    let panics = functions.iter_mut().filter(|it| !it.function.returns() && is_among(&PANICS, &it.name));
    for Pending { function, .. } in panics {
        let mut replacements = FxHashMap::default();
        for value in Vec::from_iter(function.block_ids().flat_map(|block| function.operands(block))) {
            let Some(Constant::Address(symbol, 0)) = function.as_constant(value) else { continue };
            let name = program.symbols.name(symbol).unwrap_or_default();
            let routine = DISPLAYS.iter().zip(&routines).find(|(paths, _)| is_among(paths, name));
            replacements.extend(routine.map(|(_, &routine)| (value, function.constant(Constant::Address(routine, 0)))));
        }
        function.substitute(&replacements);
    }
}
