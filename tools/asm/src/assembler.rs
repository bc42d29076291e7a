//! One run over a text: its statements in order, then the values that had to wait.

use std::collections::HashMap;
use std::rc::Rc;

use mega_isa::{Expr, Instruction, Item, Operand, Section, Symbol, Symbols};

use crate::directive::{is_directive, one_name, to_bytes};
use crate::error::{Error, Outcome};
use crate::expand::{MAX_TEXT, Macro};
use crate::output::Output;
use crate::scope::{Scope, is_local};
use crate::source::{self, Statement};
use crate::token::tokenize;
use crate::value::Value;

pub(crate) struct Assembler<'a> {
    pub(crate) scope: Scope<'a>,
    pub(crate) output: Output,
    pub(crate) macros: HashMap<String, Rc<Macro>>,
    /// How many bodies have been expanded; the value of `\@`.
    pub(crate) expansions: usize,
    /// How much of the limit on text is used up.
    pub(crate) spent: usize,
}

/// What a text adds to a program.
pub(crate) struct Assembled {
    /// The first is `.text`, even if that is empty.
    pub(crate) sections: Vec<Section>,
    pub(crate) equates: Vec<(Symbol, Expr)>,
    pub(crate) fallbacks: Vec<(Symbol, Expr)>,
}

pub(crate) fn assemble(text: &str, symbols: &mut Symbols, is_inline: bool) -> Result<Assembled, Error> {
    if text.len() > MAX_TEXT {
        let message = format!("the text is over {} MiB", MAX_TEXT >> 20);
        return Err(Error { line: 1, statement: String::new(), message });
    }
    let mut statements = Vec::new();
    source::split(text, 1, &mut statements)?;
    let (scope, output) = (Scope::new(symbols), Output::new(is_inline));
    let mut assembler = Assembler { scope, output, macros: HashMap::new(), expansions: 0, spent: 0 };
    assembler.run(&statements, 0)?;
    assembler.finish()
}

impl Assembler<'_> {
    /// Assembles a statement that opens no block. `word` and `rest` are its two halves.
    pub(crate) fn statement(&mut self, statement: &Statement, word: &str, rest: &str) -> Outcome {
        if let Some(label) = statement.label() {
            self.label(label, statement)
        } else if let Some(value) = rest.strip_prefix('=') {
            self.set(&tokenize(&statement.text[..word.len()])?, &tokenize(value)?, statement)
        } else if word.is_empty() {
            Err("expected a label, an instruction or a directive".into())
        } else if is_directive(word) {
            self.directive(word, rest, statement)
        } else {
            let instruction = self.instruction(word, rest)?;
            self.output.instruction(instruction, statement)
        }
    }

    fn label(&mut self, text: &str, statement: &Statement) -> Outcome {
        let position = self.output.position();
        let symbol = match text.parse() {
            Ok(number) => self.scope.define_numeric(number, position),
            Err(_) => self.scope.define_label(one_name(&tokenize(text)?)?, position, statement)?,
        };
        self.output.label(symbol);
        Ok(())
    }

    fn finish(mut self) -> Result<Assembled, Error> {
        for open in std::mem::take(&mut self.output.unfinished) {
            let item = &mut self.output.sections[open.section].items[open.item];
            finish_item(item, &mut self.scope).map_err(|message| open.statement.error(message))?;
        }

        let (mut equates, mut fallbacks) = (Vec::new(), Vec::new());
        for (name, (value, statement)) in std::mem::take(&mut self.scope.values) {
            let value = self.scope.resolve_finally(value).map_err(|message| statement.error(message))?;
            // A wider number is of use only within the text.
            if let (Ok(value), false) = (value.to_expr(), is_local(&name) || self.output.is_inline) {
                equates.push((self.scope.symbol(&name), value));
            }
        }
        for (symbol, value, statement) in std::mem::take(&mut self.scope.fallbacks) {
            let value = self.scope.resolve_finally(value).and_then(Value::to_expr);
            fallbacks.push((symbol, value.map_err(|message| statement.error(message))?));
        }
        // As everywhere, a weak symbol that nothing defines is zero.
        for name in std::mem::take(&mut self.scope.weak) {
            fallbacks.push((self.scope.symbol(&name), Expr::number(0)));
        }
        Ok(Assembled { sections: self.output.sections, equates, fallbacks })
    }
}

fn finish_item(item: &mut Item, scope: &mut Scope<'_>) -> Outcome {
    match item {
        Item::Value(size, expr) => {
            let value = scope.resolve_finally((*expr).into())?;
            *item = match value.as_number() {
                Some(number) => Item::Bytes(to_bytes(number, size.bytes() as usize)?),
                None => Item::Value(*size, value.to_expr()?),
            };
            Ok(())
        }
        Item::Instruction(instruction) => finish_instruction(instruction, scope),
        _ => Ok(()),
    }
}

fn finish_instruction(instruction: &mut Instruction, scope: &mut Scope<'_>) -> Outcome {
    for operand in [&mut instruction.src, &mut instruction.dst].into_iter().flatten() {
        let is_relative = matches!(operand, Operand::PcRelative(_) | Operand::PcIndexed(..));
        let Some(expr) = operand.expr_mut() else { continue };
        *expr = scope.resolve_finally((*expr).into())?.to_expr()?;
        if is_relative && expr.as_number().is_some() {
            return Err("a distance from the PC must be defined above its use; or give the target's label".into());
        }
    }
    instruction.check().map_err(|error| error.to_string())
}
