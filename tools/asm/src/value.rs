//! The values of expressions, and arithmetic on them.

use mega_isa::{Expr, Symbol};

use crate::error::Outcome;

/// `plus - minus + addend`: all that the linker can work out. Like GNU `as`, it counts in 64 bits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Value {
    pub(crate) plus: Option<Symbol>,
    pub(crate) minus: Option<Symbol>,
    pub(crate) addend: i64,
}

impl Value {
    pub(crate) fn number(addend: i64) -> Self {
        Self { addend, ..Self::default() }
    }

    pub(crate) fn address(symbol: Symbol) -> Self {
        Self { plus: Some(symbol), ..Self::default() }
    }

    pub(crate) fn as_number(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.addend)
    }

    pub(crate) fn to_expr(self) -> Outcome<Expr> {
        if self.addend.unsigned_abs() > u32::MAX.into() {
            return Err(format!("{:#x} does not fit in 32 bits", self.addend));
        }
        Ok(Expr { plus: self.plus, minus: self.minus, addend: self.addend as i32 })
    }

    /// `self operator other`, or nothing if that is no `Value`.
    pub(crate) fn apply(self, operator: &str, other: Self) -> Outcome<Option<Self>> {
        Ok(match (operator, self.as_number().zip(other.as_number())) {
            ("+", _) => self.plus(other),
            ("-", _) => self.plus(Self { plus: other.minus, minus: other.plus, addend: other.addend.wrapping_neg() }),
            (_, Some((left, right))) => Some(Self::number(arithmetic(operator, left, right)?)),
            (_, None) => None,
        })
    }

    fn plus(self, other: Self) -> Option<Self> {
        let one_of = |a: Option<Symbol>, b: Option<Symbol>| (a.is_none() || b.is_none()).then_some(a.or(b));
        let addend = self.addend.wrapping_add(other.addend);
        Some(Self { plus: one_of(self.plus, other.plus)?, minus: one_of(self.minus, other.minus)?, addend })
    }
}

impl From<Expr> for Value {
    fn from(expr: Expr) -> Self {
        Self { plus: expr.plus, minus: expr.minus, addend: expr.addend.into() }
    }
}

fn arithmetic(operator: &str, left: i64, right: i64) -> Outcome<i64> {
    Ok(match operator {
        "/" | "%" if right == 0 => return Err("division by zero".into()),
        "<<" | ">>" if !(0..64).contains(&right) => return Err(format!("cannot shift by {right}")),
        "*" => left.wrapping_mul(right),
        "/" => left.wrapping_div(right),
        "%" => left.wrapping_rem(right),
        "<<" => left << right,
        ">>" => (left as u64 >> right) as i64,
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "!" => left | !right,
        "&&" => i64::from(left != 0 && right != 0),
        "||" => i64::from(left != 0 || right != 0),
        // A true comparison has every bit set.
        "==" => -i64::from(left == right),
        "!=" | "<>" => -i64::from(left != right),
        "<" => -i64::from(left < right),
        ">" => -i64::from(left > right),
        "<=" => -i64::from(left <= right),
        ">=" => -i64::from(left >= right),
        _ => unreachable!("the parser makes no operator `{operator}`"),
    })
}
