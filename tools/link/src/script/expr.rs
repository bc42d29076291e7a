//! The expressions of a script: reading them and working them out.

use super::Region;
use super::cursor::Cursor;
use crate::error::Result;

/// The most operands and prefix operators in an expression, which also bounds its depth.
const MAX_TERMS: u32 = 200;

/// Operators, each before any that is a prefix of it, with how tightly they bind.
const OPERATORS: [(&str, u8); 18] = [
    ("||", 1),
    ("&&", 2),
    ("==", 6),
    ("!=", 6),
    ("<<", 8),
    (">>", 8),
    ("<=", 7),
    (">=", 7),
    ("|", 3),
    ("^", 4),
    ("&", 5),
    ("<", 7),
    (">", 7),
    ("+", 9),
    ("-", 9),
    ("*", 10),
    ("/", 10),
    ("%", 10),
];

pub(crate) enum Expr {
    Number(i64),
    Dot,
    Symbol(String),
    Section(SectionProperty, String),
    /// `ORIGIN` or `ABSOLUTE`: the value counts as an address.
    Absolute(Box<Expr>),
    /// An operator, or `ALIGN`, `MIN` or `MAX`.
    Binary(&'static str, Box<[Expr; 2]>),
    Choice(Box<[Expr; 3]>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SectionProperty {
    Address,
    LoadAddress,
    Size,
    Alignment,
}

/// Gives values to the leaves of an expression, or says why there are none.
pub(crate) trait Scope {
    fn dot(&self) -> std::result::Result<i64, String>;
    fn symbol(&self, name: &str) -> std::result::Result<i64, String>;
    fn section(&self, property: SectionProperty, name: &str) -> std::result::Result<i64, String>;
}

impl Expr {
    pub(super) fn read(cursor: &mut Cursor<'_>, regions: &[Region]) -> Result<Self> {
        Reader { regions, terms: 0 }.choice(cursor)
    }

    pub(super) fn binary(operator: &'static str, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new([left, right]))
    }

    /// Calls `visit` on this expression and every one inside it.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Absolute(inner) => inner.walk(visit),
            Self::Binary(_, operands) => operands.iter().for_each(|operand| operand.walk(visit)),
            Self::Choice(operands) => operands.iter().for_each(|operand| operand.walk(visit)),
            _ => {}
        }
    }

    /// Whether this is a place in memory rather than a count.
    pub(super) fn is_address(&self) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Dot | Self::Symbol(_) | Self::Absolute(_) => true,
            Self::Section(property, _) => matches!(property, SectionProperty::Address | SectionProperty::LoadAddress),
            Self::Binary("-", operands) => {
                operands[0].is_address() && (matches!(operands[1], Self::Symbol(_)) || !operands[1].is_address())
            }
            Self::Binary(_, operands) => operands.iter().any(Self::is_address),
            Self::Choice(operands) => operands[1].is_address() && operands[2].is_address(),
        }
    }

    /// The value in 64 bits, which like `ld` wraps, and compares and shifts as unsigned.
    pub(crate) fn evaluate(&self, scope: &impl Scope) -> std::result::Result<i64, String> {
        match self {
            Self::Number(value) => Ok(*value),
            Self::Dot => scope.dot(),
            Self::Symbol(name) => scope.symbol(name),
            Self::Section(property, name) => scope.section(*property, name),
            Self::Absolute(inner) => inner.evaluate(scope),
            Self::Choice(operands) => operands[if operands[0].evaluate(scope)? != 0 { 1 } else { 2 }].evaluate(scope),
            Self::Binary(operator, operands) => {
                apply(operator, operands[0].evaluate(scope)?, operands[1].evaluate(scope)?)
            }
        }
    }
}

fn apply(operator: &str, left: i64, right: i64) -> std::result::Result<i64, String> {
    let (a, b) = (left as u64, right as u64);
    Ok(match operator {
        "/" | "%" if right == 0 => return Err("division by zero".into()),
        "<<" | ">>" if b > 63 => return Err(format!("cannot shift by {right}")),
        "/" => left.wrapping_div(right),
        "%" => left.wrapping_rem(right),
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "<<" => left << b,
        ">>" => (a >> b) as i64,
        "ALIGN" => a.checked_next_multiple_of(b).unwrap_or(a) as i64,
        "MIN" => a.min(b) as i64,
        "MAX" => a.max(b) as i64,
        "||" => i64::from(a != 0 || b != 0),
        "&&" => i64::from(a != 0 && b != 0),
        "==" => i64::from(a == b),
        "!=" => i64::from(a != b),
        "<" => i64::from(a < b),
        ">" => i64::from(a > b),
        "<=" => i64::from(a <= b),
        ">=" => i64::from(a >= b),
        _ => unreachable!("the reader makes no operator `{operator}`"),
    })
}

struct Reader<'a> {
    regions: &'a [Region],
    terms: u32,
}

impl Reader<'_> {
    fn choice(&mut self, cursor: &mut Cursor<'_>) -> Result<Expr> {
        let condition = self.binary(cursor, 0)?;
        if !cursor.eat("?") {
            return Ok(condition);
        }
        let then = self.choice(cursor)?;
        cursor.expect(":")?;
        Ok(Expr::Choice(Box::new([condition, then, self.choice(cursor)?])))
    }

    /// Reads operands for as long as the operators between them bind tighter than `floor`.
    fn binary(&mut self, cursor: &mut Cursor<'_>, floor: u8) -> Result<Expr> {
        let mut left = self.term(cursor)?;
        while let Some(&(operator, level)) = OPERATORS.iter().find(|(text, _)| cursor.rest().starts_with(text))
            && level > floor
            && !cursor.rest().starts_with("/*")
        {
            cursor.advance(operator.len());
            left = Expr::binary(operator, left, self.binary(cursor, level)?);
        }
        Ok(left)
    }

    fn term(&mut self, cursor: &mut Cursor<'_>) -> Result<Expr> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            return Err(cursor.error(format_args!("this expression has over {MAX_TERMS} terms; split it up")));
        }
        for (prefix, operator, left) in [("-", "-", 0), ("+", "+", 0), ("~", "^", -1), ("!", "==", 0)] {
            if cursor.eat(prefix) {
                return Ok(Expr::binary(operator, Expr::Number(left), self.term(cursor)?));
            }
        }
        if cursor.rest().starts_with('(') {
            return cursor.bracketed(|cursor| self.choice(cursor));
        }
        let word = cursor.peek_word();
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            let value = number(word).ok_or_else(|| cursor.expected("a number such as 12, 0xFF, 64K or 4M"))?;
            cursor.advance(word.len());
            return Ok(Expr::Number(value));
        }
        match cursor.name("a number or a symbol")? {
            "." => Ok(Expr::Dot),
            name if is_keyword(name) && cursor.rest().starts_with('(') => {
                cursor.bracketed(|cursor| self.call(cursor, name))
            }
            name => Ok(Expr::Symbol(name.to_owned())),
        }
    }

    fn call(&mut self, cursor: &mut Cursor<'_>, function: &str) -> Result<Expr> {
        let mut section = |property| Ok(Expr::Section(property, cursor.name("a section's name")?.to_owned()));
        match function {
            "ADDR" => section(SectionProperty::Address),
            "LOADADDR" => section(SectionProperty::LoadAddress),
            "SIZEOF" => section(SectionProperty::Size),
            "ALIGNOF" => section(SectionProperty::Alignment),
            "ORIGIN" => Ok(Expr::Absolute(Box::new(Expr::Number(self.region(cursor)?.origin)))),
            "LENGTH" => Ok(Expr::Number(self.region(cursor)?.length)),
            "ABSOLUTE" => Ok(Expr::Absolute(Box::new(self.choice(cursor)?))),
            "ALIGN" => {
                let first = self.choice(cursor)?;
                let (value, align) = if cursor.eat(",") { (first, self.choice(cursor)?) } else { (Expr::Dot, first) };
                Ok(Expr::binary("ALIGN", value, align))
            }
            "MIN" | "MAX" => {
                let first = self.choice(cursor)?;
                cursor.expect(",")?;
                Ok(Expr::binary(if function == "MIN" { "MIN" } else { "MAX" }, first, self.choice(cursor)?))
            }
            _ => {
                let functions = "ABSOLUTE, ADDR, ALIGN, ALIGNOF, LENGTH, LOADADDR, MAX, MIN, ORIGIN and SIZEOF";
                Err(cursor.unsupported(function, functions))
            }
        }
    }

    fn region(&self, cursor: &mut Cursor<'_>) -> Result<&Region> {
        Ok(&self.regions[read_region(cursor, self.regions)?])
    }
}

/// Reads the name of a region, and gives its index.
pub(super) fn read_region(cursor: &mut Cursor<'_>, regions: &[Region]) -> Result<usize> {
    let line = cursor.line();
    let name = cursor.name("the name of a memory region")?;
    let unknown = || crate::Error::in_script(line, format_args!("no MEMORY above defines the region `{name}`"));
    regions.iter().position(|region| region.name == name).ok_or_else(unknown)
}

/// Whether `word` is spelt as the language's commands and functions are.
pub(super) fn is_keyword(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase()) && !word.contains(|c: char| c.is_ascii_lowercase())
}

fn number(word: &str) -> Option<i64> {
    let (digits, scale) = match word.as_bytes().last()? {
        b'K' | b'k' => (&word[..word.len() - 1], 1 << 10),
        b'M' | b'm' => (&word[..word.len() - 1], 1 << 20),
        _ => (word, 1),
    };
    let value = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16),
        None => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    Some(value.ok()?.checked_mul(scale)? as i64)
}
