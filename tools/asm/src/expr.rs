//! Reads expressions, with the precedence of GNU `as`.

use crate::assembler::Assembler;
use crate::error::Outcome;
use crate::token::Token;
use crate::value::Value;

/// How deep brackets and prefix operators may nest.
const MAX_NESTING: u32 = 64;

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" | "<>" | "<" | ">" | "<=" | ">=" => 3,
        "+" | "-" => 4,
        "&" | "|" | "^" | "!" => 5,
        "*" | "/" | "%" | "<<" | ">>" => 6,
        _ => return None,
    })
}

impl Assembler<'_> {
    /// The value of the expression that is all of `tokens`.
    pub(crate) fn expression(&mut self, mut tokens: &[Token<'_>]) -> Outcome<Value> {
        let value = self.binary(&mut tokens, 0, 0)?;
        match tokens.first() {
            None => Ok(value),
            Some(Token::Punct("@")) => Err("MIT addressing is not supported; write `4(a0)` for `a0@(4)`".into()),
            Some(token) => Err(format!("expected an operator or a comma, found {}", token.describe())),
        }
    }

    /// The value of an expression that decides what is assembled, and so cannot wait.
    pub(crate) fn constant(&mut self, tokens: &[Token<'_>]) -> Outcome<i64> {
        let value = self.expression(tokens)?;
        let value = self.scope.resolve(value)?;
        value.as_number().ok_or_else(|| format!("a number is needed here, but {}", self.scope.why_unknown(value)))
    }

    /// A constant that may not be negative.
    pub(crate) fn count(&mut self, tokens: &[Token<'_>]) -> Outcome<i64> {
        match self.constant(tokens)? {
            count @ 0.. => Ok(count),
            count => Err(format!("the count is {count}, but cannot be negative")),
        }
    }

    /// The address of the statement, or within a list of data that of the next element.
    pub(crate) fn here(&mut self) -> Value {
        let symbol = self.scope.define_anonymous(self.output.position());
        self.output.label(symbol);
        Value::address(symbol)
    }

    /// Reads terms for as long as the operators between them bind tighter than `floor`.
    fn binary(&mut self, tokens: &mut &[Token<'_>], floor: u8, nesting: u32) -> Outcome<Value> {
        let mut left = self.term(tokens, nesting)?;
        while let [Token::Punct(operator), rest @ ..] = *tokens
            && let Some(level) = precedence(operator).filter(|&level| level > floor)
        {
            *tokens = rest;
            let right = self.binary(tokens, level, nesting)?;
            left = self.scope.apply(operator, left, right)?;
        }
        Ok(left)
    }

    fn term(&mut self, tokens: &mut &[Token<'_>], nesting: u32) -> Outcome<Value> {
        if nesting > MAX_NESTING {
            return Err(format!("this expression nests over {MAX_NESTING} deep"));
        }
        let token = tokens.split_off_first().ok_or("a value is missing")?;
        let mut prefixed = |operator, left| {
            let operand = self.term(tokens, nesting + 1)?;
            self.scope.apply(operator, Value::number(left), operand)
        };
        match *token {
            Token::Punct("+") => prefixed("+", 0),
            Token::Punct("-") => prefixed("-", 0),
            Token::Punct("~") => prefixed("^", -1),
            Token::Punct("!") => {
                let is_zero = prefixed("==", 0)?;
                self.scope.apply("-", Value::number(0), is_zero)
            }
            Token::Punct("(") => {
                let value = self.binary(tokens, 0, nesting + 1)?;
                match tokens.split_off_first() {
                    Some(Token::Punct(")")) => Ok(value),
                    Some(other) => Err(format!("expected `)`, found {}", other.describe())),
                    None => Err("a `)` is missing".into()),
                }
            }
            Token::Number(value) => Ok(Value::number(value)),
            Token::Numeric { label, forward } => self.scope.numeric(label, forward).map(Value::address),
            Token::Name(".") | Token::Punct("*") => Ok(self.here()),
            Token::Name(_) | Token::Quoted(_) => Ok(self.scope.value_of(token.symbol_name()?)),
            _ => Err(format!("expected a value, found {}", token.describe())),
        }
    }
}
