//! Names for addresses.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// An entry of a [`Symbols`] table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Symbol(#[serde(with = "crate::numbering::symbol")] pub(crate) u32);

impl Symbol {
    /// The symbol's position in its table.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a symbol stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SymbolKind {
    /// A plain address.
    #[default]
    Label,
    /// A function.
    Function,
    /// Data.
    Object,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Entry {
    name: Option<String>,
    kind: SymbolKind,
}

/// Every symbol of a program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Symbols {
    entries: Vec<Entry>,
    by_name: HashMap<String, Symbol>,
}

impl Symbols {
    /// The one symbol that the whole program knows as `name`.
    pub fn named(&mut self, name: &str) -> Symbol {
        self.find(name).unwrap_or_else(|| {
            let symbol = self.private(name);
            self.by_name.insert(name.to_owned(), symbol);
            symbol
        })
    }

    /// A new symbol that shows as `name` in listings, but that nothing can refer to by name.
    pub fn private(&mut self, name: &str) -> Symbol {
        let symbol = self.anonymous();
        self.entries[symbol.index()].name = Some(name.to_owned());
        symbol
    }

    /// A new symbol with no name, such as a branch target.
    pub fn anonymous(&mut self) -> Symbol {
        self.entries.push(Entry::default());
        Symbol(self.entries.len() as u32 - 1)
    }

    /// The symbol that [`named`](Self::named) has given for `name`, if any.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.by_name.get(name).copied()
    }

    /// The symbol's name, unless it is anonymous.
    pub fn name(&self, symbol: Symbol) -> Option<&str> {
        self.entries[symbol.index()].name.as_deref()
    }

    /// What the symbol stands for.
    pub fn kind(&self, symbol: Symbol) -> SymbolKind {
        self.entries[symbol.index()].kind
    }

    /// Records what the symbol stands for.
    pub fn set_kind(&mut self, symbol: Symbol, kind: SymbolKind) {
        self.entries[symbol.index()].kind = kind;
    }

    /// Every symbol, oldest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Symbol> + use<> {
        (0..self.entries.len() as u32).map(Symbol)
    }
}
