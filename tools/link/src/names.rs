//! Names for symbols and sections that a game maker will recognise.

use mega_isa::{Item, Section, Symbol, SymbolKind, Symbols};

/// The Rust path that a symbol's name stands for, without hashes. Any other name comes back unchanged.
pub fn demangle(name: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(name))
}

pub(crate) fn symbol_name(symbols: &Symbols, symbol: Symbol) -> String {
    symbols.name(symbol).map_or_else(|| symbols.display(symbol).to_string(), demangle)
}

/// The symbol's name, unless it has none or is only a local label.
pub(crate) fn public_name(symbols: &Symbols, symbol: Symbol) -> Option<&str> {
    symbols.name(symbol).filter(|name| !name.starts_with(".L") && !name.is_empty())
}

/// The name of the function or static that `section` holds, unless the compiler made it up.
pub(crate) fn owner_name(symbols: &Symbols, section: &Section) -> Option<String> {
    let is_made_up = |name: &str| ["anon.", "alloc_", "vtable.", "switch.table."].iter().any(|p| name.starts_with(p));
    let named = section.items.iter().filter_map(|item| match *item {
        Item::Label(symbol) => Some((symbols.kind(symbol), public_name(symbols, symbol)?)),
        _ => None,
    });
    let (_, name) = named.min_by_key(|&(kind, _)| kind == SymbolKind::Label)?;
    (!is_made_up(name)).then(|| demangle(name))
}
