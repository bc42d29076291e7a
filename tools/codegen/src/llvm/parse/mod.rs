//! A recursive-descent parser over the IR's text.

mod body;
mod constant;
mod cursor;
mod entity;
mod float;
mod instruction;
mod signature;
mod types;

use rustc_hash::FxHashMap;

pub use self::cursor::unescape;
use super::Module;

struct Parser<'m, 'a> {
    module: &'m Module<'a>,
    position: usize,
    depth: u32,
    locals: FxHashMap<String, u32>,
    labels: FxHashMap<String, u32>,
    /// Every global met so far, apart from those called by name.
    addressed: Vec<String>,
}

impl<'m, 'a> Parser<'m, 'a> {
    fn at(module: &'m Module<'a>, position: usize) -> Self {
        let (locals, labels, addressed) = Default::default();
        Self { module, position, depth: 0, locals, labels, addressed }
    }
}
