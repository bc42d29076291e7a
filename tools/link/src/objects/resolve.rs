//! Chooses the members of archives and the one definition of each name, and turns relocations into expressions.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use mega_isa::{Expr, Item, Program, Section, Symbol, SymbolKind, Symbols};

use super::piece::{Fixup, Piece};
use super::read::{Home, InputSymbol, Object};
use crate::error::{Error, Result};
use crate::script::Script;

/// A definition yields to any of greater strength.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Weak,
    Common,
    Strong,
}

struct Winner<'a> {
    strength: Strength,
    /// Nothing for the program's own definitions.
    source: Option<(&'a Object, &'a InputSymbol)>,
}

#[derive(Default)]
struct Names<'a> {
    winners: BTreeMap<String, Winner<'a>>,
    /// Those that something needs, other than weakly.
    needed: BTreeSet<String>,
    /// The largest size and alignment that each common symbol is given.
    commons: BTreeMap<&'a str, (u32, u32)>,
    loaded: Vec<&'a Object>,
}

fn strength(symbol: &InputSymbol) -> Option<Strength> {
    match symbol.home {
        Home::Undefined => None,
        Home::Common { .. } => Some(Strength::Common),
        _ if symbol.is_weak => Some(Strength::Weak),
        _ => Some(Strength::Strong),
    }
}

/// The sections of the objects that `program` needs. Symbols that lie in none of them are defined in `program`.
pub(super) fn pieces<'a>(objects: &'a [Object], program: &mut Program, script: &Script) -> Result<Vec<Piece<'a>>> {
    let mut names = Names::of(program);
    let (mut members, plain): (Vec<_>, Vec<_>) = objects.iter().partition(|object| object.is_member);
    plain.into_iter().try_for_each(|object| names.load(object))?;
    while let Some(index) = members.iter().position(|member| member.globals().any(|symbol| names.wants(symbol))) {
        names.load(members.remove(index))?;
    }
    let mut pieces = Vec::new();
    for object in &names.loaded {
        pieces.extend(names.convert(object, program, script)?.into_values());
    }
    for (&name, &(size, align)) in &names.commons {
        if names.winners[name].strength == Strength::Common {
            let symbol = program.symbols.named(name);
            program.symbols.set_kind(symbol, SymbolKind::Object);
            let items = vec![Item::Label(symbol), Item::Zeros(size)];
            program.sections.push(Section { name: format!(".bss.{name}"), align, keep: false, items });
        }
    }
    Ok(pieces)
}

impl<'a> Names<'a> {
    fn of(program: &Program) -> Self {
        let (symbols, items) = (&program.symbols, || program.sections.iter().flat_map(|section| &section.items));
        let global = |symbol| symbols.name(symbol).filter(|name| symbols.find(name) == Some(symbol)).map(String::from);
        let labels = items().filter_map(|item| if let Item::Label(label) = item { Some(*label) } else { None });
        let strong = labels.chain(program.equates.iter().map(|equate| equate.0)).map(|it| (it, Strength::Strong));
        let defined = program.fallbacks.iter().map(|fallback| (fallback.0, Strength::Weak)).chain(strong);
        let values = program.equates.iter().chain(&program.fallbacks).map(|equate| equate.1);
        let used: HashSet<Symbol> = items().flat_map(Item::exprs).chain(values).flat_map(Expr::symbols).collect();
        Self {
            winners: defined
                .filter_map(|(it, strength)| Some((global(it)?, Winner { strength, source: None })))
                .collect(),
            needed: used.into_iter().filter_map(global).collect(),
            ..Self::default()
        }
    }

    /// Whether a member is loaded for this symbol of its own. As in GNU `ld`, a common symbol asks for a first value.
    fn wants(&self, symbol: &InputSymbol) -> bool {
        match (self.winners.get(&symbol.name), strength(symbol)) {
            (None, Some(_)) => self.needed.contains(&symbol.name),
            (Some(winner), Some(Strength::Strong)) => {
                winner.strength == Strength::Common && symbol.kind != SymbolKind::Function
            }
            _ => false,
        }
    }

    fn load(&mut self, object: &'a Object) -> Result<()> {
        self.loaded.push(object);
        for symbol in object.globals() {
            let Some(strength) = strength(symbol) else {
                self.needed.extend((!symbol.is_weak).then(|| symbol.name.clone()));
                continue;
            };
            if let Home::Common { size, align } = symbol.home {
                let largest = self.commons.entry(&symbol.name).or_default();
                *largest = (largest.0.max(size), largest.1.max(align));
            }
            match self.winners.get(&symbol.name) {
                Some(Winner { strength: Strength::Strong, source }) if strength == Strength::Strong => {
                    let first = source.map_or("the game's Rust or `global_asm!`", |(other, _)| &other.name);
                    return Err(Error::new(format!(
                        "`{}` is defined twice: in {first}, and in {}. Rename or remove one, or make one weak",
                        symbol.name, object.name
                    )));
                }
                // The runtime's weak definitions are defaults, so they yield even to an object's weak one.
                Some(winner) if (winner.strength, winner.source.is_some()) >= (strength, true) => {}
                _ => _ = self.winners.insert(symbol.name.clone(), Winner { strength, source: Some((object, symbol)) }),
            }
        }
        Ok(())
    }

    fn wins(&self, symbol: &InputSymbol) -> bool {
        let winner = self.winners.get(&symbol.name).and_then(|winner| winner.source);
        winner.is_some_and(|(_, winner)| std::ptr::eq(winner, symbol))
    }

    fn convert(
        &self,
        object: &'a Object,
        program: &mut Program,
        script: &Script,
    ) -> Result<BTreeMap<usize, Piece<'a>>> {
        let mut pieces = BTreeMap::new();
        for (&index, input) in &object.sections {
            if input.holds_constructors() {
                return Err(Error::new(format!(
                    "{}: it has constructors, in `{}`, and nothing runs those; call the functions from `main` instead",
                    object.name, input.name
                )));
            }
            let has_place = script.rules.iter().flat_map(|rule| &rule.patterns).any(|it| it.matches(&input.name));
            let name = if has_place { input.name.clone() } else { format!("{}.{}", input.kind, input.name) };
            pieces.insert(index, Piece::new(&object.name, input, name, program.symbols.anonymous()));
        }
        // A relocation with no symbol has the index 0.
        let mut values = BTreeMap::from([(0, Expr::number(0))]);
        for (&index, symbol) in &object.symbols {
            let local = self.define(symbol, &mut pieces, program);
            let global = symbol.is_global.then(|| Expr::address(program.symbols.named(&symbol.name), 0));
            values.extend(global.or(local).map(|value| (index, value)));
        }
        for piece in pieces.values_mut() {
            relocate(piece, &values, &program.symbols)?;
        }
        Ok(pieces)
    }

    /// Gives a symbol its place, and returns its value in this object. One that has lost still names its code.
    fn define(&self, symbol: &InputSymbol, pieces: &mut BTreeMap<usize, Piece>, program: &mut Program) -> Option<Expr> {
        let (name, symbols) = (&symbol.name, &mut program.symbols);
        match symbol.home {
            Home::Undefined if symbol.is_weak && !self.needed.contains(name) => {
                program.fallbacks.push((symbols.named(name), Expr::number(0)));
            }
            Home::Undefined | Home::Common { .. } => {}
            Home::Absolute(value) => {
                program.equates.extend(self.wins(symbol).then(|| (symbols.named(name), Expr::number(value))));
                return Some(Expr::number(value));
            }
            Home::Section { index, offset } => {
                let piece = pieces.get_mut(&index)?;
                if !name.is_empty() {
                    let label = if self.wins(symbol) { symbols.named(name) } else { symbols.private(name) };
                    symbols.set_kind(label, symbol.kind);
                    piece.labels.entry(offset).or_default().push(label);
                }
                return Some(Expr::address(piece.start, offset as i32));
            }
        }
        None
    }
}

fn relocate(piece: &mut Piece, values: &BTreeMap<usize, Expr>, symbols: &Symbols) -> Result<()> {
    for relocation in &piece.input.relocations {
        let offset = relocation.offset;
        let (size, is_relative) = relocation.field().map_err(|cause| piece.error(offset, symbols, &cause))?;
        let end = offset.saturating_add(size.bytes());
        let before = piece.fixups.range(..end).next_back().map_or(0, |(at, other)| at + other.size.bytes());
        let Some(value) = values.get(&relocation.symbol).filter(|_| before <= offset && end <= piece.length()) else {
            return Err(piece.error(offset, symbols, "a relocation is damaged; build the file again"));
        };
        let target = Expr { addend: value.addend.wrapping_add(relocation.addend), ..*value };
        piece.fixups.insert(offset, Fixup { size, is_relative, target });
    }
    Ok(())
}
