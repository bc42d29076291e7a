//! Identical code folding: keeps one of several functions that have come out the same, as generic code often does.

use mega_isa::{Expr, Item, Note, Section, Symbol};
use rustc_hash::FxHashMap;

/// A function's items, with its own labels as numbers and its callees as the twins that stay.
type Likeness = Vec<(Item, [Option<usize>; 4])>;

#[derive(Default)]
pub struct Twins {
    first: FxHashMap<Likeness, Symbol>,
    /// Each function that was dropped, and the one that serves for it.
    dropped: FxHashMap<Symbol, Symbol>,
}

impl Twins {
    /// An earlier function that is the same as this one, which is then taken to be dropped.
    pub fn find(&mut self, symbol: Symbol, section: &Section) -> Option<Symbol> {
        let label = |item: &Item| if let Item::Label(label) = *item { Some(label) } else { None };
        let own: FxHashMap<Symbol, usize> = section.items.iter().filter_map(label).zip(0..).collect();
        let describe = |item: &Item| {
            let (mut item, mut labels) = (item.clone(), [None; 4]);
            let exprs: Vec<&mut Expr> = match &mut item {
                Item::Instruction(real) => {
                    [&mut real.src, &mut real.dst].into_iter().filter_map(|mode| mode.as_mut()?.expr_mut()).collect()
                }
                Item::Value(_, expr) => vec![expr],
                Item::Label(_) => return (Item::Zeros(0), labels),
                _ => Vec::new(),
            };
            for (named, label) in exprs.into_iter().flat_map(|expr| [&mut expr.plus, &mut expr.minus]).zip(&mut labels)
            {
                *label = named.and_then(|named| own.get(&named).copied());
                *named = named.filter(|_| label.is_none()).map(|named| *self.dropped.get(&named).unwrap_or(&named));
            }
            (item, labels)
        };
        let items = section.items.iter().filter(|item| !matches!(item, Item::Note(Note::Source(_))));
        let twin = *self.first.entry(items.map(describe).collect()).or_insert(symbol);
        (twin != symbol).then(|| *self.dropped.entry(symbol).or_insert(twin))
    }
}
