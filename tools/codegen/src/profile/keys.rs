//! Names for functions and branches that outlast edits: they hold no line number, path, constant or crate's hash.

use mega_isa::sources::Sources;

use crate::ir::{BlockId, ExitKind, Function};

/// How many bits a branch's key has. Two of a function's branches that share one only get each other's counts.
pub const KEY_BITS: u32 = 24;

/// Its Rust path, with `_` for each number among its generic arguments, such as a pool's capacity.
pub fn of_function(symbol: &str) -> String {
    let path = format!("{:#}", rustc_demangle::demangle(symbol)).replace(char::is_control, " ");
    // LLVM numbers functions whose symbols are the same.
    let path = path.rsplit_once('.').filter(|(_, suffix)| suffix.parse::<u32>().is_ok()).map_or(&*path, |it| it.0);
    let words = path.split_inclusive(['<', '>', ',', ' ', ']']).map(|word| {
        let rest = word.trim_start_matches(|character: char| character.is_ascii_digit());
        if rest.len() < word.len() { format!("_{rest}") } else { word.to_owned() }
    });
    words.collect::<String>().trim().to_owned()
}

/// FNV-1a, which unlike the standard hashers is the same in every build of the tool.
fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Each block that ends in a choice, with its key.
///
/// Branches are alike if they make the same kind of test, in the same column of the same chain of inlined functions.
/// A key is that likeness, the branch's rank by line among those alike, and their number. So an edit that adds or
/// removes one of them makes the others lose their counts, and not swap them.
pub fn of_branches(function: &Function, sources: &Sources) -> Vec<(BlockId, u32)> {
    let describe = |block: BlockId| {
        let exit = &function[block].exit;
        let mut likeness = match exit.kind {
            ExitKind::Branch(cond, size) => format!("{cond}.{size}"),
            _ => exit.edges.len().to_string(),
        };
        let mut lines = Vec::new();
        for location in exit.origin.iter().flat_map(|&id| sources.chain(id)) {
            let name = sources.functions[location.function].name.split('<').next().unwrap_or_default();
            likeness += &format!(" {name}:{}", location.column);
            lines.insert(0, location.line);
        }
        (hash(&likeness), lines, block)
    };
    let mut all: Vec<_> = function.block_ids().filter(|&it| function[it].exit.edges.len() > 1).map(describe).collect();
    all.sort_unstable();
    let mut keys = Vec::new();
    for alike in all.chunk_by(|a, b| a.0 == b.0) {
        let key = |rank: usize| hash(&format!("{rank} {} {}", alike.len(), alike[0].0)) >> (32 - KEY_BITS);
        keys.extend(alike.iter().enumerate().map(|(rank, branch)| (branch.2, key(rank))));
    }
    keys
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_has_no_hash_and_no_capacity() {
        for symbol in [
            "_RINvNtNtCs6x3wX7NXWi_9megadrive6engine5stage8load_mapKj20_ECs5nbV5RoT1ni_9adventure",
            "_RINvNtNtCs1111111111_9megadrive6engine5stage8load_mapKj100_ECs2222222222_9adventure.17",
        ] {
            assert_eq!(super::of_function(symbol), "megadrive::engine::stage::load_map::<_>");
        }
        assert_eq!(super::of_function("level2"), "level2");
    }
}
