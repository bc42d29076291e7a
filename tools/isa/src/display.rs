//! Instructions as text, in the syntax that the assembler reads.

use std::fmt::{self, Display, Formatter, from_fn};

use crate::{Cond, Expr, Index, Instruction, Opcode, Operand, Reg, Size, Symbol, Symbols, Width};

impl Display for Size {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(["b", "w", "l"][*self as usize])
    }
}

impl Display for Cond {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_ascii_lowercase())
    }
}

impl Display for Opcode {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bcc(Cond::T) => f.write_str("bra"),
            Self::Dbcc(Cond::F) => f.write_str("dbra"),
            Self::Bcc(cond) => write!(f, "b{cond}"),
            Self::Dbcc(cond) => write!(f, "db{cond}"),
            Self::Scc(cond) => write!(f, "s{cond}"),
            _ => f.write_str(&format!("{self:?}").to_ascii_lowercase()),
        }
    }
}

impl Display for Reg {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            n @ 0..8 => write!(f, "d{n}"),
            n @ 8..15 => write!(f, "a{}", n - 8),
            15 => f.write_str("sp"),
            n => write!(f, "v{n}"),
        }
    }
}

impl Display for Index {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.reg, self.size)
    }
}

impl Symbols {
    /// The symbol as assembly text: quoted if it has to be, and `.L` with a number if it has no name.
    pub fn display(&self, symbol: Symbol) -> impl Display {
        from_fn(move |f| match self.name(symbol) {
            None => write!(f, ".L{}", symbol.index()),
            Some(name) if is_plain(name) => f.write_str(name),
            Some(name) => write!(f, "\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")),
        })
    }
}

/// Whether `name` reads as a symbol without quotes, and not as a number, a register or a name with a size.
fn is_plain(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let is_register = matches!(lower.as_bytes(), [b'a' | b'd', b'0'..=b'7'])
        || ["sp", "fp", "pc", "sr", "ccr", "usp"].contains(&lower.as_str());
    let body = name.strip_prefix('.').unwrap_or(name);
    body.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && body.chars().all(|c| c.is_ascii_alphanumeric() || "_.$".contains(c))
        && !is_register
        && ![".b", ".w", ".l", ".s"].iter().any(|size| lower.ends_with(size))
}

impl Expr {
    /// The value as assembly text.
    pub fn display(self, symbols: &Symbols) -> impl Display {
        from_fn(move |f| {
            match self.plus {
                Some(plus) => write!(f, "{}", symbols.display(plus))?,
                None if (-0x8000..0x8000).contains(&self.addend) => write!(f, "{}", self.addend)?,
                None => write!(f, "{:#x}", self.addend)?,
            }
            if let Some(minus) = self.minus {
                write!(f, "-{}", symbols.display(minus))?;
            }
            if self.plus.is_some() && self.addend != 0 { write!(f, "{:+}", self.addend) } else { Ok(()) }
        })
    }
}

impl Operand {
    /// The operand as assembly text.
    pub fn display(self, symbols: &Symbols) -> impl Display {
        from_fn(move |f| match self {
            Self::Reg(reg) => write!(f, "{reg}"),
            Self::Indirect(reg) => write!(f, "({reg})"),
            Self::PostIncrement(reg) => write!(f, "({reg})+"),
            Self::PreDecrement(reg) => write!(f, "-({reg})"),
            Self::Displaced(by, reg) => write!(f, "{}({reg})", by.display(symbols)),
            Self::Indexed(by, reg, index) => write!(f, "{}({reg},{index})", by.display(symbols)),
            Self::Absolute(at, Width::Exact(size)) => write!(f, "({}).{size}", at.display(symbols)),
            Self::Absolute(at, Width::Auto) | Self::Target(at, _) => write!(f, "{}", at.display(symbols)),
            Self::PcRelative(at) => write!(f, "{}(pc)", at.display(symbols)),
            Self::PcIndexed(at, index) => write!(f, "{}(pc,{index})", at.display(symbols)),
            Self::Immediate(value) => write!(f, "#{}", value.display(symbols)),
            Self::List(mask) => write_list(f, mask),
            Self::Sr => f.write_str("sr"),
            Self::Ccr => f.write_str("ccr"),
            Self::Usp => f.write_str("usp"),
        })
    }
}

fn write_list(f: &mut Formatter<'_>, mask: u16) -> fmt::Result {
    if mask == 0 {
        return f.write_str("#0");
    }
    let registers: Vec<u32> = (0..16).filter(|n| mask >> n & 1 != 0).collect();
    for (index, run) in registers.chunk_by(|&a, &b| a + 1 == b && b != 8).enumerate() {
        write!(f, "{}{}", if index == 0 { "" } else { "/" }, Reg(run[0]))?;
        if let [_, .., last] = run {
            write!(f, "-{}", Reg(*last))?;
        }
    }
    Ok(())
}

impl Instruction {
    /// The size that the instruction has whatever its `size` field says, if it has only one.
    pub fn fixed_size(&self) -> Option<Size> {
        use Opcode::*;
        Some(match (self.opcode, self.src, self.dst) {
            (Move, Some(Operand::Usp), _) | (Move, _, Some(Operand::Usp)) => Size::Long,
            (Move, _, Some(Operand::Ccr)) | (_, Some(Operand::Sr), _) | (_, _, Some(Operand::Sr)) => Size::Word,
            (_, _, Some(Operand::Ccr)) => Size::Byte,
            (Bchg | Bclr | Bset | Btst, _, Some(Operand::Reg(_))) | (Exg | Lea | Moveq | Pea, ..) => Size::Long,
            (Abcd | Bchg | Bclr | Bset | Btst | Nbcd | Sbcd | Scc(_) | Tas, ..) => Size::Byte,
            (Chk | Divs | Divu | Link | Muls | Mulu | Swap | Dbcc(_), ..) => Size::Word,
            _ => return None,
        })
    }

    /// Whether the operation works on no data, and so has no size at all.
    pub fn is_unsized(&self) -> bool {
        use Opcode::*;
        matches!(
            self.opcode,
            Bcc(_) | Bsr | Illegal | Jmp | Jsr | Nop | Reset | Rte | Rtr | Rts | Stop | Trap | Trapv | Unlk
        )
    }

    /// What keeps an assembler from taking the instruction for its quick form.
    fn form_letter(&self) -> &'static str {
        match (self.opcode, self.src, self.dst) {
            (Opcode::Add | Opcode::Sub, _, Some(Operand::Reg(reg))) if reg.is_address() => "a",
            (Opcode::Add | Opcode::Sub, Some(Operand::Immediate(_)), _) => "i",
            _ => "",
        }
    }

    /// The instruction as assembly text.
    pub fn display(self, symbols: &Symbols) -> impl Display {
        from_fn(move |f| {
            write!(f, "{}{}", self.opcode, self.form_letter())?;
            match (self.src, self.dst) {
                (None, Some(Operand::Target(_, Width::Exact(Size::Byte)))) => f.write_str(".s")?,
                (_, Some(Operand::Target(_, Width::Exact(size)))) => write!(f, ".{size}")?,
                _ if self.is_unsized() || self.fixed_size().is_some() => {}
                _ => write!(f, ".{}", self.size)?,
            }
            let mut separator = ' ';
            for operand in [self.src, self.dst].into_iter().flatten() {
                write!(f, "{separator}{}", operand.display(symbols))?;
                separator = ',';
            }
            Ok(())
        })
    }
}
