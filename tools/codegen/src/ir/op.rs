//! Operations and the values that they give.

use mega_isa::{Cond, Size, Symbol};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Object;

/// An instruction and its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Value(pub u32);

impl Value {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub type Args = SmallVec<[Value; 3]>;

/// A part of the stack frame. From the stack pointer up: `Outgoing`, `Locals`, spills, `Far`, saved registers, the
/// return address and `Incoming`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Area {
    /// Arguments and results of calls that registers cannot hold.
    Outgoing,
    Locals,
    /// Locals that a 16-bit displacement may not reach.
    Far,
    /// The caller's `Outgoing`.
    Incoming,
}

/// A value that is the same throughout a function, and so belongs to no block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Constant {
    Number(i32),
    Address(Symbol, i32),
    Frame(Area, i32),
}

impl Constant {
    pub fn plus(self, offset: i32) -> Self {
        match self {
            Self::Number(number) => Self::Number(number.wrapping_add(offset)),
            Self::Address(symbol, base) => Self::Address(symbol, base.wrapping_add(offset)),
            Self::Frame(area, base) => Self::Frame(area, base.wrapping_add(offset)),
        }
    }
}

/// How a load or store forms its address: the base operand, plus the offset, plus the index operand if there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Access {
    pub volatile: bool,
    pub offset: i32,
    /// A `Word` index is sign-extended.
    pub index: Option<Size>,
    pub object: Object,
    /// Whether the address is sure to be aligned and in the object, even where the program does not access it.
    pub is_safe: bool,
}

impl Access {
    /// Whether it is not volatile, and its base is all of its address.
    pub fn is_plain(self) -> bool {
        !self.volatile && self.offset == 0 && self.index.is_none()
    }
}

/// A routine of `m68k-rt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Helper {
    Mul32,
    /// Gives the high half, then the low.
    UMul64,
    /// Gives the quotient, then the remainder.
    UDivMod32,
    SDivMod32,
    /// The same for a divisor that is a word. It is called only if the quotient is not.
    DivideByWord {
        signed: bool,
    },
    /// Takes to, from and length.
    Memcpy,
    Memmove,
    /// Takes to, byte and length.
    Memset,
    Memcmp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    Constant(Constant),
    Undefined,
    /// A parameter of a block.
    Param,
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    /// Shifts take their count modulo 64, as the CPU does.
    Shl,
    Lshr,
    Ashr,
    Rotl,
    UDiv,
    SDiv,
    URem,
    SRem,
    /// Extends from the size given.
    Zext(Size),
    Sext(Size),
    /// Two words to a long.
    Mulu,
    Muls,
    /// A long by a word, giving the remainder above the quotient, which must fit a word.
    Divu,
    Divs,
    /// 1 if the condition holds after subtracting the second operand from the first at this size, else 0.
    Compare(Cond, Size),
    /// The second operand if the first, a byte, is not zero, else the third.
    Select,
    /// Takes base and perhaps index.
    Load(Access),
    /// Takes the value, base and perhaps index.
    Store(Access),
    /// Takes the limbs of one number, lowest first, and then those of the other.
    AddWide,
    SubWide,
    Helper(Helper),
    /// An entry of [`Function::calls`](super::Function::calls). An indirect call's target is its last operand.
    Call(u32),
    /// One result of the four operations above.
    Result(u32),
}

impl Op {
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor | Self::Mulu | Self::Muls)
    }

    /// For a load or store, which operand is its base, and how it forms its address.
    pub fn access(self) -> Option<(usize, Access)> {
        match self {
            Self::Load(access) => Some((0, access)),
            Self::Store(access) => Some((1, access)),
            _ => None,
        }
    }

    /// Whether it must stay, and keep its order with all other memory accesses.
    pub fn has_effect(self) -> bool {
        match self {
            Self::Load(access) => access.volatile,
            Self::Helper(helper) => matches!(helper, Helper::Memcpy | Helper::Memmove | Helper::Memset),
            _ => matches!(self, Self::Store(_) | Self::Call(_)),
        }
    }

    /// Whether its result depends on its operands alone.
    pub fn is_pure(self) -> bool {
        !self.has_effect() && !matches!(self, Self::Load(_) | Self::Helper(Helper::Memcmp) | Self::Param)
    }

    /// Whether it traps on operands that the program would not have given it.
    pub fn may_trap(self) -> bool {
        use Op::*;
        matches!(self, UDiv | SDiv | URem | SRem | Divu | Divs)
            || matches!(
                self,
                Helper(self::Helper::UDivMod32 | self::Helper::SDivMod32 | self::Helper::DivideByWord { .. })
            )
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Inst {
    pub op: Op,
    /// The size of the result, or of what is stored.
    pub size: Size,
    pub args: Args,
}
