//! Decides which statements are assembled, and how often: conditions, repeats and macros.

use std::rc::Rc;

use crate::assembler::Assembler;
use crate::directive::one_name;
use crate::error::{Error, Outcome, excerpt};
use crate::source::{self, Statement};
use crate::token::{quoted_length, tokenize};

/// How deep repeats and macros may nest.
const MAX_NESTING: u32 = 64;
const MAX_PARAMETERS: usize = 32;
/// The most text that is gone through, counting each repetition.
pub(crate) const MAX_TEXT: usize = 16 << 20;
/// What a statement counts for beyond its length, so that tiny ones are limited too.
const STATEMENT_COST: usize = 16;

pub(crate) struct Macro {
    /// Each with its default.
    parameters: Vec<(String, String)>,
    body: Vec<Statement>,
}

/// An `.if` that is still open.
struct Condition<'a> {
    opened: &'a Statement,
    is_active: bool,
    /// Whether no later branch can be taken.
    is_decided: bool,
    has_else: bool,
}

impl Assembler<'_> {
    /// Assembles `statements`, in which every block that opens must close.
    pub(crate) fn run(&mut self, mut statements: &[Statement], nesting: u32) -> Result<(), Error> {
        let mut conditions = Vec::new();
        while let Some(statement) = statements.split_off_first() {
            let blame = |message| statement.error(message);
            self.spend(cost(statement)).map_err(blame)?;
            let (word, rest) = statement.split();
            let is_label = statement.label().is_some();
            if !is_label && self.condition(&word, rest, statement, &mut conditions).map_err(blame)?
                || conditions.last().is_some_and(|condition| !condition.is_active)
            {
                continue;
            }
            match (word.as_str(), self.macros.get(&word).cloned()) {
                _ if is_label => self.statement(statement, &word, rest).map_err(blame)?,
                (".macro", _) => {
                    let body = self.take_body(&mut statements, &[".macro"], ".endm").map_err(blame)?;
                    self.define_macro(rest, body).map_err(blame)?;
                }
                (".rept" | ".irp", _) | (_, Some(_)) if nesting == MAX_NESTING => {
                    return Err(blame(format!("repeats and macros nest over {MAX_NESTING} deep")));
                }
                (".rept" | ".irp", _) => {
                    let body = self.take_body(&mut statements, &[".rept", ".irp"], ".endr").map_err(blame)?;
                    self.repeat(statement, body, nesting + 1)?;
                }
                (_, Some(called)) => {
                    let arguments = bind(&called.parameters, rest).map_err(blame)?;
                    self.expand(&called.body, &arguments, nesting + 1)?;
                }
                _ => self.statement(statement, &word, rest).map_err(blame)?,
            }
        }
        conditions.last().map_or(Ok(()), |condition| Err(condition.opened.error("this has no `.endif`")))
    }

    /// Handles the statement if it is part of a conditional, and says whether it was.
    fn condition<'a>(
        &mut self,
        word: &str,
        rest: &str,
        statement: &'a Statement,
        conditions: &mut Vec<Condition<'a>>,
    ) -> Outcome<bool> {
        if let Some(kind) = word.strip_prefix(".if") {
            let is_reached = conditions.last().is_none_or(|outer| outer.is_active);
            let is_active = is_reached && self.holds(kind, rest)?;
            conditions.push(Condition {
                opened: statement,
                is_active,
                is_decided: is_active || !is_reached,
                has_else: false,
            });
            return Ok(true);
        }
        match (word, conditions.last_mut()) {
            (".else" | ".elseif" | ".endif", None) => return Err(format!("this `{word}` has no `.if`")),
            (".else" | ".endif", _) if !rest.is_empty() => return Err(format!("`{word}` takes no arguments")),
            (".endif", _) => drop(conditions.pop()),
            (".else" | ".elseif", Some(open)) if open.has_else => return Err(format!("`{word}` follows `.else`")),
            (".else" | ".elseif", Some(open)) => {
                open.has_else = word == ".else";
                open.is_active = !open.is_decided && (open.has_else || self.holds("", rest)?);
                open.is_decided |= open.is_active;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The test of `.if` followed by `kind`.
    fn holds(&mut self, kind: &str, argument: &str) -> Outcome<bool> {
        let mut number = || self.constant(&tokenize(argument)?);
        Ok(match kind {
            "" | "ne" => number()? != 0,
            "eq" => number()? == 0,
            "gt" => number()? > 0,
            "ge" => number()? >= 0,
            "lt" => number()? < 0,
            "le" => number()? <= 0,
            "def" | "ndef" => self.scope.is_defined(one_name(&tokenize(argument)?)?) == (kind == "def"),
            "b" | "nb" => argument.is_empty() == (kind == "b"),
            "c" | "nc" => match split_arguments(argument)[..] {
                [left, right] => (left == right) == (kind == "c"),
                _ => return Err("expected two texts with a comma between".into()),
            },
            _ => return Err(format!("the directive `.if{}` is not supported", excerpt(kind))),
        })
    }

    /// Takes the statements up to the `end` that matches, and that too.
    fn take_body<'a>(
        &mut self,
        statements: &mut &'a [Statement],
        opens: &[&str],
        end: &str,
    ) -> Outcome<&'a [Statement]> {
        let mut depth = 0usize;
        for (index, statement) in statements.iter().enumerate() {
            self.spend(cost(statement))?;
            match statement.split().0.as_str() {
                word if word == end && depth == 0 => {
                    let body = &statements[..index];
                    *statements = &statements[index + 1..];
                    return Ok(body);
                }
                word if word == end => depth -= 1,
                word => depth += usize::from(opens.contains(&word)),
            }
        }
        Err(format!("this has no `{end}`"))
    }

    fn repeat(&mut self, statement: &Statement, body: &[Statement], nesting: u32) -> Result<(), Error> {
        let blame = |message| statement.error(message);
        let (word, rest) = statement.split();
        if word == ".irp" {
            let arguments = split_arguments(rest);
            let Some((&name, values)) = arguments.split_first().filter(|(name, _)| is_parameter(name)) else {
                return Err(blame("expected a name, and then its values with commas between".into()));
            };
            return values.iter().try_for_each(|&value| self.expand(body, &[(name, value)], nesting));
        }
        let count = tokenize(rest).and_then(|count| self.count(&count)).map_err(blame)?;
        // Refuse at once what is sure to run past the limit.
        let least = (count as usize).saturating_mul(body.iter().map(cost).sum());
        self.check_budget(least).map_err(blame)?;
        (0..if body.is_empty() { 0 } else { count }).try_for_each(|_| self.run(body, nesting))
    }

    /// `name [parameter[=default] ...]`, with commas or spaces between.
    fn define_macro(&mut self, head: &str, body: &[Statement]) -> Outcome {
        let mut words = head.split([' ', ',']).filter(|word| !word.is_empty());
        let name = words.next().ok_or("a macro needs a name")?.to_ascii_lowercase();
        let parameters = words.map(|word| match word.split_once('=').unwrap_or((word, "")) {
            (name, default) if is_parameter(name) => Ok((name.to_owned(), default.to_owned())),
            _ => Err(format!("`{}` is no parameter; write `name` or `name=default`", excerpt(word))),
        });
        let parameters: Vec<_> = parameters.collect::<Outcome<_>>()?;
        if parameters.len() > MAX_PARAMETERS {
            return Err(format!("a macro can have at most {MAX_PARAMETERS} parameters"));
        }
        match self.macros.insert(name, Rc::new(Macro { parameters, body: body.to_vec() })) {
            Some(_) => Err("a macro of this name is already defined".into()),
            None => Ok(()),
        }
    }

    /// Assembles `body` with each `\name` replaced.
    fn expand(&mut self, body: &[Statement], arguments: &[(&str, &str)], nesting: u32) -> Result<(), Error> {
        let serial = self.expansions.to_string();
        self.expansions += 1;
        let mut expanded = Vec::new();
        for statement in body {
            let mut text = String::new();
            let mut rest = &*statement.text;
            while let Some((before, after)) = rest.split_once('\\') {
                let name = &after[..after.find(|c| !is_parameter_char(c)).unwrap_or(after.len())];
                let (replacement, length) = match arguments.iter().find(|(parameter, _)| *parameter == name) {
                    Some(&(_, value)) => (value, name.len()),
                    None if after.starts_with('@') => (serial.as_str(), 1),
                    None if after.starts_with("()") => ("", 2),
                    None if after.starts_with('\\') => ("\\\\", 1),
                    None => ("\\", 0),
                };
                self.spend(replacement.len()).map_err(|message| statement.error(message))?;
                text.extend([before, replacement]);
                rest = &after[length..];
            }
            self.spend(cost(statement)).map_err(|message| statement.error(message))?;
            source::split(&(text + rest), statement.line, &mut expanded)?;
        }
        self.run(&expanded, nesting)
    }

    fn spend(&mut self, amount: usize) -> Outcome {
        self.check_budget(amount)?;
        self.spent += amount;
        Ok(())
    }

    fn check_budget(&self, amount: usize) -> Outcome {
        if amount > MAX_TEXT - self.spent {
            return Err(format!("with its repeats and macros written out, the text is over {} MiB", MAX_TEXT >> 20));
        }
        Ok(())
    }
}

fn cost(statement: &Statement) -> usize {
    statement.text.len() + STATEMENT_COST
}

fn is_parameter_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_parameter(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_parameter_char)
}

/// Pairs each parameter with its argument, or with its default if that is left out.
fn bind<'a>(parameters: &'a [(String, String)], arguments: &'a str) -> Outcome<Vec<(&'a str, &'a str)>> {
    let arguments = split_arguments(arguments);
    if arguments.len() > parameters.len() {
        return Err(format!("this macro takes {} arguments, not {}", parameters.len(), arguments.len()));
    }
    let given = |index: usize| arguments.get(index).copied().filter(|argument| !argument.is_empty());
    Ok(parameters.iter().enumerate().map(|(i, (name, default))| (&**name, given(i).unwrap_or(default))).collect())
}

/// Splits at the commas outside brackets and quotes. An argument that is all one string loses its quotes.
fn split_arguments(text: &str) -> Vec<&str> {
    let (mut arguments, mut start, mut index, mut depth) = (Vec::new(), 0, 0, 0isize);
    while !text.is_empty() && index <= text.len() {
        match text.as_bytes().get(index) {
            Some(b'"' | b'\'') => index += quoted_length(&text[index..]) - 1,
            Some(b'(') => depth += 1,
            Some(b')') => depth -= 1,
            Some(b',') if depth != 0 => {}
            Some(b',') | None => {
                let argument = text[start..index].trim();
                let inside = argument.strip_prefix('"').and_then(|inside| inside.strip_suffix('"'));
                arguments.push(inside.filter(|_| quoted_length(argument) == argument.len()).unwrap_or(argument));
                start = index + 1;
            }
            _ => {}
        }
        index += 1;
    }
    arguments
}
