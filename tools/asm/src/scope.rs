//! What the names in one text stand for.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use mega_isa::{Symbol, Symbols};

use crate::error::{Outcome, excerpt};
use crate::output::Position;
use crate::source::Statement;
use crate::value::Value;

/// Defined for this assembler and not for LLVM's, so that `.ifdef` can hide text from that one.
const MARKER: &str = "__mega_asm";
/// How many definitions may stand between a use and its value.
const MAX_DEPTH: u32 = 100;

#[derive(Clone, Copy)]
enum Meaning {
    Label(Position),
    /// A name that was used before its `.set`, or a stand-in that has been worked out.
    Value(Value),
    /// A stand-in for an operation whose operands are not known yet.
    Operation(&'static str, Value, Value),
}

pub(crate) struct Scope<'a> {
    pub(crate) symbols: &'a mut Symbols,
    /// The symbol of each name that the text has used or defined as a label.
    names: HashMap<String, Symbol>,
    /// The present value of each name given to `.set`, and where it got it.
    pub(crate) values: BTreeMap<String, (Value, Statement)>,
    meanings: HashMap<Symbol, Meaning>,
    /// Symbols that nothing but this text can define, with their spelling.
    locals: HashMap<Symbol, String>,
    /// For each numeric label, its last definition and, if something refers to it, its next.
    numeric: HashMap<u64, [Option<Symbol>; 2]>,
    /// Names whose next definition is weak.
    pub(crate) weak: BTreeSet<String>,
    pub(crate) fallbacks: Vec<(Symbol, Value, Statement)>,
}

pub(crate) fn is_local(name: &str) -> bool {
    name.starts_with(".L")
}

impl<'a> Scope<'a> {
    pub(crate) fn new(symbols: &'a mut Symbols) -> Self {
        Self {
            symbols,
            names: HashMap::new(),
            values: BTreeMap::new(),
            meanings: HashMap::new(),
            locals: HashMap::new(),
            numeric: HashMap::new(),
            weak: BTreeSet::new(),
            fallbacks: Vec::new(),
        }
    }

    pub(crate) fn symbol(&mut self, name: &str) -> Symbol {
        if let Some(&symbol) = self.names.get(name) {
            return symbol;
        }
        let symbol = if is_local(name) { self.local(name.to_owned()) } else { self.symbols.named(name) };
        self.names.insert(name.to_owned(), symbol);
        symbol
    }

    fn local(&mut self, spelling: String) -> Symbol {
        let symbol = self.symbols.anonymous();
        self.locals.insert(symbol, spelling);
        symbol
    }

    pub(crate) fn value_of(&mut self, name: &str) -> Value {
        self.values.get(name).map(|(value, _)| *value).unwrap_or_else(|| Value::address(self.symbol(name)))
    }

    pub(crate) fn is_defined(&self, name: &str) -> bool {
        name == MARKER
            || self.values.contains_key(name)
            || self.names.get(name).is_some_and(|symbol| self.meanings.contains_key(symbol))
    }

    /// `1f` or `1b`.
    pub(crate) fn numeric(&mut self, label: u64, forward: bool) -> Outcome<Symbol> {
        match self.numeric.get(&label).and_then(|symbols| symbols[usize::from(forward)]) {
            Some(symbol) => Ok(symbol),
            None if forward => {
                let symbol = self.local(format!("{label}f"));
                self.numeric.entry(label).or_default()[1] = Some(symbol);
                Ok(symbol)
            }
            None => Err(format!("there is no label `{label}:` above for `{label}b`")),
        }
    }

    pub(crate) fn define_numeric(&mut self, label: u64, position: Position) -> Symbol {
        let symbols = self.numeric.entry(label).or_default();
        let symbol = symbols[1].unwrap_or_else(|| self.symbols.anonymous());
        *symbols = [Some(symbol), None];
        self.meanings.insert(symbol, Meaning::Label(position));
        symbol
    }

    pub(crate) fn define_anonymous(&mut self, position: Position) -> Symbol {
        let symbol = self.symbols.anonymous();
        self.meanings.insert(symbol, Meaning::Label(position));
        symbol
    }

    /// Gives the symbol to put at `position`.
    pub(crate) fn define_label(&mut self, name: &str, position: Position, statement: &Statement) -> Outcome<Symbol> {
        let mut symbol = self.symbol(name);
        if self.weak.remove(name) {
            let own = self.symbols.private(name);
            self.symbols.set_kind(own, self.symbols.kind(symbol));
            self.fallbacks.push((symbol, Value::address(own), statement.clone()));
            symbol = own;
        } else if self.is_defined(name) {
            return Err(defined_twice(name));
        }
        self.meanings.insert(symbol, Meaning::Label(position));
        Ok(symbol)
    }

    /// `.set`. Uses above the first one for a name get the first value.
    pub(crate) fn set(&mut self, name: &str, value: Value, statement: &Statement) -> Outcome {
        if self.weak.remove(name) {
            let symbol = self.symbol(name);
            self.fallbacks.push((symbol, value, statement.clone()));
            return Ok(());
        }
        if let Some(&symbol) = self.names.get(name)
            && let Meaning::Label(_) = self.meanings.entry(symbol).or_insert(Meaning::Value(value))
        {
            return Err(defined_twice(name));
        }
        self.values.insert(name.to_owned(), (value, statement.clone()));
        Ok(())
    }

    /// `left operator right`, or a stand-in for it until more is known.
    pub(crate) fn apply(&mut self, operator: &'static str, left: Value, right: Value) -> Outcome<Value> {
        Ok(match left.apply(operator, right)? {
            Some(value) => self.fold(value),
            None => {
                let stand_in = self.symbols.anonymous();
                self.meanings.insert(stand_in, Meaning::Operation(operator, left, right));
                Value::address(stand_in)
            }
        })
    }

    /// Turns the distance between two labels into a number, if no layout can change it.
    fn fold(&self, value: Value) -> Value {
        let position = |symbol: Option<Symbol>| match self.meanings.get(&symbol?) {
            Some(Meaning::Label(position)) => Some(*position),
            _ => None,
        };
        let distance = position(value.plus).zip(position(value.minus)).and_then(|(to, from)| to.distance_from(from));
        match distance {
            Some(distance) => Value::number(value.addend.wrapping_add(distance)),
            None if value.plus == value.minus => Value::number(value.addend),
            None => value,
        }
    }

    /// Replaces the stand-ins in `value` with what is known by now.
    pub(crate) fn resolve(&mut self, value: Value) -> Outcome<Value> {
        self.resolve_within(value, MAX_DEPTH)
    }

    /// The same at the end of the text, when a local label that is still missing is a mistake.
    pub(crate) fn resolve_finally(&mut self, value: Value) -> Outcome<Value> {
        let value = self.resolve(value)?;
        let mut undefined = value.plus.iter().chain(&value.minus).filter(|symbol| !self.meanings.contains_key(symbol));
        match undefined.find_map(|symbol| self.locals.get(symbol)) {
            Some(spelling) => Err(format!("the local label `{}` is never defined", excerpt(spelling))),
            None => Ok(value),
        }
    }

    fn resolve_within(&mut self, value: Value, depth: u32) -> Outcome<Value> {
        let depth = depth.checked_sub(1).ok_or_else(|| {
            format!("this value is defined in terms of itself, or through over {MAX_DEPTH} later definitions")
        })?;
        let mut sum = Value::number(value.addend);
        for (operator, symbol) in [("+", value.plus), ("-", value.minus)] {
            if let Some(symbol) = symbol {
                let term = self.resolve_symbol(symbol, depth)?;
                sum = self.apply_now(operator, sum, term)?;
            }
        }
        Ok(sum)
    }

    fn resolve_symbol(&mut self, symbol: Symbol, depth: u32) -> Outcome<Value> {
        let value = match self.meanings.get(&symbol).copied() {
            None | Some(Meaning::Label(_)) => return Ok(Value::address(symbol)),
            Some(Meaning::Value(value)) => self.resolve_within(value, depth)?,
            Some(Meaning::Operation(operator, left, right)) => {
                let (left, right) = (self.resolve_within(left, depth)?, self.resolve_within(right, depth)?);
                self.apply_now(operator, left, right)?
            }
        };
        // Without this, definitions that each use the one before twice would take exponential time.
        self.meanings.insert(symbol, Meaning::Value(value));
        Ok(value)
    }

    fn apply_now(&self, operator: &str, left: Value, right: Value) -> Outcome<Value> {
        let value = left.apply(operator, right)?;
        value.map(|value| self.fold(value)).ok_or_else(|| {
            let unknown = if left.as_number().is_some() { right } else { left };
            format!("`{operator}` needs a number here, but {}", self.why_unknown(unknown))
        })
    }

    /// Why `value` is no plain number.
    pub(crate) fn why_unknown(&self, value: Value) -> String {
        let undefined = value.plus.into_iter().chain(value.minus).find(|symbol| !self.meanings.contains_key(symbol));
        match undefined.and_then(|symbol| self.locals.get(&symbol).map(String::as_str).or(self.symbols.name(symbol))) {
            Some(name) => format!("`{}` has no value at this point", excerpt(name)),
            None if value.plus.is_some() && value.minus.is_some() => {
                "only the linker knows this distance; put both labels in one section, and give the branches and \
                 addresses between them a size"
                    .into()
            }
            None => "only the linker knows an address, and it works out no more than `a - b + number`".into(),
        }
    }
}

fn defined_twice(name: &str) -> String {
    format!("`{}` is already defined", excerpt(name))
}
