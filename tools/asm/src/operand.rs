//! Reads addressing modes.

use mega_isa::{Expr, Index, Operand, Reg, Size, Width};

use crate::assembler::Assembler;
use crate::error::Outcome;
use crate::token::Token::{self, Number, Pc, Punct, Register, Suffix};
use crate::token::{nesting, split_commas};

impl Assembler<'_> {
    /// Reads one operand. A PC-relative one still holds what was written, which may be a distance.
    pub(crate) fn operand(&mut self, tokens: &[Token<'_>]) -> Outcome<Operand> {
        match tokens {
            [Punct("#"), value @ ..] => Ok(Operand::Immediate(self.expr(value)?)),
            [Register(operand)] => Ok(*operand),
            [Register(_), Punct("@"), ..] => Err("MIT addressing is not supported; write `4(a0)` for `a0@(4)`".into()),
            [Register(_), Punct("-" | "/"), ..] => register_list(tokens).map(Operand::List),
            [Punct("("), Register(Operand::Reg(reg)), Punct(")")] => Ok(Operand::Indirect(base(*reg)?)),
            [Punct("("), Register(Operand::Reg(reg)), Punct(")"), Punct("+")] => {
                Ok(Operand::PostIncrement(base(*reg)?))
            }
            [Punct("-"), Punct("("), Register(Operand::Reg(reg)), Punct(")")] => Ok(Operand::PreDecrement(base(*reg)?)),
            _ => match last_brackets(tokens) {
                Some((before, inside)) if inside.iter().any(|token| matches!(token, Register(_) | Pc)) => {
                    self.relative(before, inside)
                }
                _ => self.absolute(tokens),
            },
        }
    }

    fn expr(&mut self, tokens: &[Token<'_>]) -> Outcome<Expr> {
        self.expression(tokens)?.to_expr()
    }

    fn absolute(&mut self, tokens: &[Token<'_>]) -> Outcome<Operand> {
        let (tokens, width) = match tokens {
            [address @ .., Suffix(size)] => (address, Width::Exact(*size)),
            [address @ .., Punct(":"), Token::Name("w")] => (address, Width::Exact(Size::Word)),
            [address @ .., Punct(":"), Token::Name("l")] => (address, Width::Exact(Size::Long)),
            _ => (tokens, Width::Auto),
        };
        let mut address = self.expr(tokens)?;
        // `$FF8000.w` is customary, and on a 24-bit bus it is the same place as `$FFFF8000`.
        if width == Width::Exact(Size::Word) && matches!(address.as_number(), Some(0xFF_8000..=0xFF_FFFF)) {
            address.addend -= 1 << 24;
        }
        Ok(Operand::Absolute(address, width))
    }

    /// `d(base)` or `d(base,index)`, where `d` may also stand first in the brackets.
    fn relative(&mut self, before: &[Token<'_>], inside: &[Token<'_>]) -> Outcome<Operand> {
        let parts = split_commas(inside);
        let (displacement, registers) = match parts.split_first() {
            Some((&first, rest)) if before.is_empty() && !matches!(first, [Register(_) | Pc, ..]) => (first, rest),
            _ => (before, &parts[..]),
        };
        let displacement = match displacement {
            [] => Expr::number(0),
            [.., Suffix(Size::Long)] => return Err("a 32-bit displacement needs a 68020".into()),
            [value @ .., Suffix(_)] | value => self.expr(value)?,
        };
        match *registers {
            [[Pc]] => Ok(Operand::PcRelative(displacement)),
            [[Pc], index] => Ok(Operand::PcIndexed(displacement, read_index(index)?)),
            [[Register(Operand::Reg(reg))]] => Ok(Operand::Displaced(displacement, base(*reg)?)),
            [[Register(Operand::Reg(reg))], index] => {
                Ok(Operand::Indexed(displacement, base(*reg)?, read_index(index)?))
            }
            _ => Err("in brackets, expected an address register or `pc`, and then perhaps an index".into()),
        }
    }
}

/// Splits `before(inside)` at the bracket that matches the last token.
fn last_brackets<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    let [rest @ .., Punct(")")] = tokens else { return None };
    let mut depth = 0;
    let open = rest.iter().rposition(|token| {
        depth += nesting(token);
        depth == 1
    })?;
    Some((&rest[..open], &rest[open + 1..]))
}

fn base(reg: Reg) -> Outcome<Reg> {
    if reg.is_address() { Ok(reg) } else { Err(format!("addressing through `{reg}` needs a 68020; use a0 to a7")) }
}

fn read_index(tokens: &[Token<'_>]) -> Outcome<Index> {
    let tokens = match tokens {
        [index @ .., Punct("*"), Number(1)] => index,
        [.., Punct("*"), _] => return Err("a scaled index needs a 68020".into()),
        _ => tokens,
    };
    match *tokens {
        [Register(Operand::Reg(reg))] | [Register(Operand::Reg(reg)), Punct(":"), Token::Name("l")] => {
            Ok(Index { reg, size: Size::Long })
        }
        [Register(Operand::Reg(reg)), Punct(":"), Token::Name("w")] => Ok(Index { reg, size: Size::Word }),
        [Register(Operand::Reg(reg)), Suffix(size)] => Ok(Index { reg, size }),
        _ => Err("an index is a register with `.w` or `.l`".into()),
    }
}

fn register_list(tokens: &[Token<'_>]) -> Outcome<u16> {
    tokens.split(|token| *token == Punct("/")).try_fold(0, |mask, run| match *run {
        [Register(Operand::Reg(reg))] => Ok(mask | 1 << reg.0),
        [Register(Operand::Reg(from)), Punct("-"), Register(Operand::Reg(to))] => {
            Ok((from.min(to).0..=from.max(to).0).fold(mask, |mask, n| mask | 1 << n))
        }
        _ => Err("a register list looks like `d2-d4/a2`".into()),
    })
}
