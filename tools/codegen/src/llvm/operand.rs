//! Constants and references to values.

use smallvec::SmallVec;

use super::Type;

/// A parameter or an instruction's result, numbered within its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local(pub u32);

/// The bits of an integer or float in 32-bit limbs, lowest first, zero above its width.
pub type Bits = SmallVec<[u32; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastOp {
    /// `trunc`, `zext`, `ptrtoint` and `inttoptr`, which all cut or pad with zeros.
    Resize,
    SignExtend,
    Bitcast,
    FloatToFloat,
    FloatToInt {
        signed: bool,
    },
    IntToFloat {
        signed: bool,
    },
}

#[derive(Clone, Debug)]
pub enum Operand {
    Local(Local),
    Global(String),
    Bits(Bits),
    Zero,
    /// `undef` or `poison`.
    Undef,
    Bytes(Vec<u8>),
    Aggregate(Vec<Operand>),
    /// A constant `getelementptr`.
    Offset(Box<Operand>, i32),
    Cast(CastOp, Box<Typed>),
    Binary(BinaryOp, Box<[Operand; 2]>),
}

impl Operand {
    /// The value of an integer constant that fits 32 bits.
    pub fn as_u32(&self) -> Option<u32> {
        match self {
            Self::Zero => Some(0),
            Self::Bits(bits) if bits[1..].iter().all(|&limb| limb == 0) => Some(bits[0]),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Typed {
    pub ty: Type,
    pub operand: Operand,
}
