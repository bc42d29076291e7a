//! Finds the one definition of each symbol.

use mega_isa::{Expr, Item, Program, Symbol, Symbols};

use crate::error::{Error, Result};
use crate::names::symbol_name;
use crate::script::{self, Action, Script};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Definition {
    Missing,
    /// A label in this section of the program.
    Label(usize),
    Equate(Expr),
    /// An assignment in the script.
    Assigned,
    /// The `PROVIDE` that is this statement of the script.
    Provided(usize),
}

/// The program's symbols and the script's, with their definitions.
pub(crate) struct Definitions {
    pub(crate) symbols: Symbols,
    definitions: Vec<Definition>,
}

impl Definitions {
    pub(crate) fn collect(program: &Program, script: &Script) -> Result<Self> {
        let symbols = with_script_names(program.symbols.clone(), script);
        let mut this = Self { definitions: vec![Definition::Missing; symbols.iter().len()], symbols };

        for (index, section) in program.sections.iter().enumerate() {
            for item in &section.items {
                if let Item::Label(symbol) = *item {
                    this.define(program, symbol, Definition::Label(index))?;
                }
            }
        }
        for &(symbol, value) in &program.equates {
            this.define(program, symbol, Definition::Equate(value))?;
        }
        let assignments =
            script.statements.iter().enumerate().filter_map(|(index, statement)| match &statement.action {
                Action::Assign { name, provide, .. } => Some((index, this.named(name), *provide)),
                _ => None,
            });
        let (provided, assigned): (Vec<_>, Vec<_>) = assignments.partition(|&(_, _, provide)| provide);
        for (_, symbol, _) in assigned {
            if this.of(symbol) != Definition::Assigned {
                this.define(program, symbol, Definition::Assigned)?;
            }
        }

        let weak = program.fallbacks.iter().map(|&(symbol, value)| (symbol, Definition::Equate(value)));
        let provided = provided.into_iter().map(|(index, symbol, _)| (symbol, Definition::Provided(index)));
        for (symbol, definition) in weak.chain(provided) {
            if this.of(symbol) == Definition::Missing {
                this.definitions[symbol.index()] = definition;
            }
        }
        Ok(this)
    }

    pub(crate) fn of(&self, symbol: Symbol) -> Definition {
        self.definitions[symbol.index()]
    }

    /// The symbol for a name that the script mentions.
    pub(crate) fn named(&self, name: &str) -> Symbol {
        self.symbols.find(name).expect("every name in the script has been given a symbol")
    }

    fn define(&mut self, program: &Program, symbol: Symbol, definition: Definition) -> Result<()> {
        let earlier = std::mem::replace(&mut self.definitions[symbol.index()], definition);
        if earlier == Definition::Missing {
            return Ok(());
        }
        let [first, second] = [earlier, definition].map(|definition| match definition {
            Definition::Label(section) => format!("in the section `{}`", program.sections[section].name),
            Definition::Equate(_) => "as an alias or by `.set`".to_owned(),
            _ => "by the linker script".to_owned(),
        });
        Err(Error::new(format!(
            "`{}` is defined twice: {first}, and {second}. Rename or remove one; inside `asm!`, which may be inlined \
             many times, use numeric labels",
            symbol_name(&self.symbols, symbol)
        )))
    }
}

fn with_script_names(mut symbols: Symbols, script: &Script) -> Symbols {
    if let Some((entry, _)) = &script.entry {
        symbols.named(entry);
    }
    for statement in &script.statements {
        if let Action::Assign { name, .. } = &statement.action {
            symbols.named(name);
        }
        for expr in script.exprs(&statement.action) {
            expr.walk(&mut |expr| {
                if let script::Expr::Symbol(name) = expr {
                    symbols.named(name);
                }
            });
        }
    }
    symbols
}
