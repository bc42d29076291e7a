//! How long instructions take, with no wait states.

use std::fmt;

use crate::mode::Mode;
use crate::{Cond, Instruction, Opcode, Operand, Size, Width};

/// The fewest and the most clock cycles that an instruction takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycles {
    /// The best case.
    pub min: u32,
    /// The worst case.
    pub max: u32,
}

impl fmt::Display for Cycles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.min == self.max { write!(f, "{}", self.min) } else { write!(f, "{}-{}", self.min, self.max) }
    }
}

impl Instruction {
    /// How long the instruction takes, if it raises no exception that it can avoid and no division overflows.
    ///
    /// A branch that is taken costs 10; the other figure is for falling through. Widths that are still open count as
    /// for [`length`](Self::length), and a virtual register as a data register.
    pub fn cycles(&self) -> Cycles {
        use Opcode::*;
        let mode = |operand: Option<Operand>| operand.and_then(Mode::of).unwrap_or(Mode::Data);
        let (src, dst) = (mode(self.src), mode(self.dst));
        let constant = match self.src {
            Some(Operand::Immediate(value)) => value.as_number(),
            _ => None,
        };
        let by_size = |short: u32, long: u32| if self.size == Size::Long { long } else { short };
        let in_register = matches!(dst, Mode::Data | Mode::Address);
        let modify = by_size(8, 12) + fetch(dst, self.size);
        let word_source = fetch(src, Size::Word);
        let bit_number = if src == Mode::Immediate { 4 } else { 0 };

        let exact = match self.opcode {
            Move => self.move_cycles(src, dst),
            Moveq | Swap | Ext | Nop | Stop | Trapv => 4,
            Exg => 6,
            Unlk => 12,
            Link | Rts => 16,
            Bsr => 18,
            Rte | Rtr => 20,
            Trap | Illegal => 34,
            Reset => 132,
            And | Or | Eor if matches!(self.dst, Some(Operand::Sr | Operand::Ccr)) => 20,
            Add | Sub | And | Or | Eor if in_register => {
                let long = if matches!(src, Mode::Data | Mode::Address | Mode::Immediate) { 8 } else { 6 };
                by_size(if dst == Mode::Address { 8 } else { 4 }, long) + fetch(src, self.size)
            }
            Add | Sub | And | Or | Eor => modify + fetch(src, self.size),
            Cmp if dst == Mode::Address => 6 + fetch(src, self.size),
            Cmp if in_register => by_size(4, 6) + fetch(src, self.size),
            Cmp => 4 + fetch(src, self.size) + fetch(dst, self.size),
            Addq | Subq if dst == Mode::Address => 8,
            Addq | Subq | Addx | Subx if in_register => by_size(4, 8),
            Clr | Neg | Negx | Not if in_register => by_size(4, 6),
            Addq | Subq | Clr | Neg | Negx | Not => modify,
            Addx | Subx => by_size(18, 30),
            Abcd | Sbcd | Nbcd if in_register => 6,
            Abcd | Sbcd => 18,
            Tst => 4 + fetch(dst, self.size),
            Tas if in_register => 4,
            Tas => 10 + fetch(dst, Size::Byte),
            Scc(Cond::T) if in_register => 6,
            Scc(Cond::F) if in_register => 4,
            Scc(_) if in_register => return Cycles { min: 4, max: 6 },
            Btst if matches!(dst, Mode::Data | Mode::Immediate) => 6 + bit_number + fetch(dst, Size::Byte),
            Btst => 4 + bit_number + fetch(dst, Size::Byte),
            Bchg | Bclr | Bset if in_register => {
                let low = bit_number + if self.opcode == Bclr { 8 } else { 6 };
                return plus(low, constant.map(|bit| if bit & 16 == 0 { 0 } else { 2 }), 2);
            }
            Bchg | Bclr | Bset | Nbcd | Scc(_) => 8 + bit_number + fetch(dst, Size::Byte),
            Asl | Asr | Lsl | Lsr | Rol | Ror | Roxl | Roxr if in_register => {
                let most = if src == Mode::Immediate { 8 } else { 63 };
                return plus(by_size(6, 8), constant.map(|count| 2 * (count as u32 & 63)), 2 * most);
            }
            Asl | Asr | Lsl | Lsr | Rol | Ror | Roxl | Roxr => modify,
            Mulu => return plus(38 + word_source, constant.map(|by| 2 * (by as u16).count_ones()), 32),
            Muls => return plus(38 + word_source, constant.map(|by| 2 * ((by ^ by << 1) as u16).count_ones()), 32),
            Divu => return plus(76 + word_source, None, 60),
            Divs => return plus(120 + word_source, None, 36),
            Chk => 10 + word_source,
            Lea => 4 + compute(src),
            Pea => 12 + compute(dst),
            Jmp => jump(dst),
            Jsr => 8 + jump(dst),
            Movep => by_size(16, 24),
            Movem => match (self.src, self.dst) {
                (Some(Operand::List(mask)), _) => 4 + store(dst, Size::Word) + by_size(4, 8) * mask.count_ones(),
                (_, Some(Operand::List(mask))) => 8 + word_source + by_size(4, 8) * mask.count_ones(),
                _ => 8,
            },
            Bcc(Cond::T) => 10,
            Bcc(_) => match self.dst {
                Some(Operand::Target(_, Width::Exact(Size::Byte))) => return Cycles { min: 8, max: 10 },
                _ => return Cycles { min: 10, max: 12 },
            },
            Dbcc(Cond::T) => 12,
            Dbcc(_) => return Cycles { min: 10, max: 14 },
        };
        Cycles { min: exact, max: exact }
    }

    fn move_cycles(&self, src: Mode, dst: Mode) -> u32 {
        match (self.src, self.dst) {
            (Some(Operand::Sr), _) if dst == Mode::Data => 6,
            (Some(Operand::Sr), _) => 8 + fetch(dst, Size::Word),
            (_, Some(Operand::Sr | Operand::Ccr)) => 12 + fetch(src, Size::Word),
            _ => 4 + fetch(src, self.size) + store(dst, self.size),
        }
    }
}

/// `base`, and a part that depends on the data: `known` if it is, else up to `most`.
fn plus(base: u32, known: Option<u32>, most: u32) -> Cycles {
    Cycles { min: base + known.unwrap_or(0), max: base + known.unwrap_or(most) }
}

/// The time to work out an address and read from it.
fn fetch(mode: Mode, size: Size) -> u32 {
    let word = match mode {
        Mode::Data | Mode::Address => return 0,
        Mode::Indirect | Mode::PostIncrement | Mode::Immediate => 4,
        Mode::PreDecrement => 6,
        Mode::Displaced | Mode::AbsoluteShort | Mode::PcRelative => 8,
        Mode::Indexed | Mode::PcIndexed => 10,
        Mode::AbsoluteLong => 12,
    };
    if size == Size::Long { word + 4 } else { word }
}

/// The same for a plain write, which hides the time of a decrement.
fn store(mode: Mode, size: Size) -> u32 {
    fetch(if mode == Mode::PreDecrement { Mode::Indirect } else { mode }, size)
}

/// The time to work out an address alone.
fn compute(mode: Mode) -> u32 {
    match mode {
        Mode::Displaced | Mode::AbsoluteShort | Mode::PcRelative => 4,
        Mode::Indexed | Mode::PcIndexed | Mode::AbsoluteLong => 8,
        _ => 0,
    }
}

fn jump(mode: Mode) -> u32 {
    match mode {
        Mode::Displaced | Mode::AbsoluteShort | Mode::PcRelative => 10,
        Mode::AbsoluteLong => 12,
        Mode::Indexed | Mode::PcIndexed => 14,
        _ => 8,
    }
}
