//! Functions and their instructions.

use super::{BinaryOp, Bits, CastOp, Local, NodeId, Operand, Type, Typed};
use mega_isa::Cond;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockId(pub u32);

/// A parameter or a result, with the attributes that matter here.
#[derive(Clone, Debug)]
pub struct Param {
    pub ty: Type,
    /// The size and alignment of the copy that the caller makes of what the pointer points to.
    pub by_value: Option<(u32, u32)>,
    /// The alignment of what a pointer points to.
    pub align: u32,
    pub sign_extended: bool,
    /// Whether it points to the place for the function's result.
    pub is_result: bool,
    /// The half-open, wrapping range that the value certainly lies in.
    pub range: Option<(u32, u32)>,
    /// How many bytes are sure to lie where it points.
    pub dereferenceable: u32,
    pub is_noalias: bool,
    pub is_readonly: bool,
    /// Whether the function may leave a copy of the pointer behind, through which memory can be used.
    pub may_be_captured: bool,
}

impl Param {
    pub fn plain(ty: Type) -> Self {
        Self {
            ty,
            by_value: None,
            align: 1,
            sign_extended: false,
            is_result: false,
            range: None,
            dereferenceable: 0,
            is_noalias: false,
            is_readonly: false,
            may_be_captured: true,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub params: Vec<Param>,
    pub result: Param,
}

impl Signature {
    /// Whether a call with one signature passes what a function with the other expects.
    pub fn matches(&self, other: &Self) -> bool {
        let same = |(a, b): (&Param, &Param)| a.ty == b.ty && a.by_value == b.by_value;
        self.result.ty == other.result.ty
            && self.params.len() == other.params.len()
            && self.params.iter().zip(&other.params).all(same)
    }
}

#[derive(Debug, Default)]
pub struct Body {
    /// The entry block comes first.
    pub blocks: Vec<Block>,
    /// The parameters are the first locals.
    pub local_count: usize,
    /// Every global that the body mentions other than to call it.
    pub addressed: Vec<String>,
    /// The function of the source.
    pub debug: Option<NodeId>,
    pub is_noinline: bool,
    pub is_cold: bool,
}

#[derive(Debug)]
pub struct Block {
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
    /// Where the terminator is in the source.
    pub debug: Option<NodeId>,
}

#[derive(Debug)]
pub struct Instruction {
    pub result: Option<Local>,
    pub kind: Kind,
    pub debug: Option<NodeId>,
}

#[derive(Clone, Copy, Debug)]
pub enum Predicate {
    /// The condition that holds after `cmp` of the second operand against the first.
    Int(Cond),
    /// Which outcomes count: equal is bit 0, greater 1, less 2 and unordered 3.
    Float(u8),
}

#[derive(Clone, Copy, Debug)]
pub enum AtomicOp {
    Exchange,
    Binary(BinaryOp),
    Nand,
    /// Keeps the old value if it compares so with the new.
    KeepIf(Cond),
}

#[derive(Debug)]
pub enum Callee {
    Operand(Operand),
    Asm { template: String, constraints: String },
}

#[derive(Debug)]
pub struct Call {
    pub callee: Callee,
    pub signature: Signature,
    pub args: Vec<Operand>,
    pub cold: bool,
}

impl Call {
    /// The function that is called by name.
    pub fn name(&self) -> Option<&str> {
        match &self.callee {
            Callee::Operand(Operand::Global(name)) => Some(name),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub enum Kind {
    Binary(BinaryOp, Type, [Operand; 2]),
    Compare(Predicate, Type, [Operand; 2]),
    Negate(Typed),
    Cast(CastOp, Typed, Type),
    Select(Typed, Type, [Operand; 2]),
    Freeze(Typed),
    Phi(Type, Vec<(Operand, BlockId)>),
    Alloca {
        size: u32,
        align: u32,
    },
    /// `getelementptr`: the base, plus the offset, plus each index times its stride.
    Address {
        base: Operand,
        offset: i32,
        indices: Vec<(Typed, u32)>,
    },
    Load {
        ty: Type,
        address: Operand,
        align: u32,
        volatile: bool,
        range: Option<(u32, u32)>,
    },
    Store {
        value: Typed,
        address: Operand,
        align: u32,
        volatile: bool,
    },
    AtomicUpdate {
        op: AtomicOp,
        address: Operand,
        value: Typed,
    },
    CompareExchange {
        address: Operand,
        ty: Type,
        expected: Operand,
        new: Operand,
    },
    Fence,
    ExtractValue(Typed, Vec<u32>),
    InsertValue(Typed, Typed, Vec<u32>),
    ExtractLane {
        vector: Typed,
        index: Typed,
    },
    InsertLane {
        vector: Typed,
        lane: Typed,
        index: Typed,
    },
    Shuffle {
        ty: Type,
        vectors: [Operand; 2],
        mask: Typed,
    },
    Call(Call),
}

impl Kind {
    /// Every value that the instruction reads.
    pub fn operands(&self) -> Vec<&Operand> {
        match self {
            Self::Binary(_, _, [a, b]) | Self::Compare(_, _, [a, b]) => vec![a, b],
            Self::Negate(a) | Self::Cast(_, a, _) | Self::Freeze(a) | Self::ExtractValue(a, _) => vec![&a.operand],
            Self::Select(first, _, [a, b]) | Self::Shuffle { vectors: [a, b], mask: first, .. } => {
                vec![&first.operand, a, b]
            }
            Self::Phi(_, inputs) => inputs.iter().map(|(value, _)| value).collect(),
            Self::Alloca { .. } | Self::Fence => vec![],
            Self::Address { base, indices, .. } => {
                std::iter::once(base).chain(indices.iter().map(|(index, _)| &index.operand)).collect()
            }
            Self::Load { address, .. } => vec![address],
            Self::Store { value, address, .. } | Self::AtomicUpdate { address, value, .. } => {
                vec![&value.operand, address]
            }
            Self::CompareExchange { address, expected, new, .. } => vec![address, expected, new],
            Self::InsertValue(a, b, _) | Self::ExtractLane { vector: a, index: b } => vec![&a.operand, &b.operand],
            Self::InsertLane { vector, lane, index } => vec![&vector.operand, &lane.operand, &index.operand],
            Self::Call(Call { callee: Callee::Operand(callee), args, .. }) => args.iter().chain([callee]).collect(),
            Self::Call(call) => call.args.iter().collect(),
        }
    }
}

#[derive(Debug)]
pub enum Terminator {
    Jump(BlockId),
    /// `unlikely` marks the target, if either, that the program says is rarely taken.
    Branch {
        condition: Operand,
        targets: [BlockId; 2],
        unlikely: Option<usize>,
    },
    Switch {
        value: Typed,
        default: BlockId,
        cases: Vec<(Bits, BlockId)>,
    },
    Return(Option<Typed>),
    Unreachable,
}

impl Terminator {
    pub fn successors(&self) -> Vec<BlockId> {
        match self {
            Self::Jump(target) => vec![*target],
            Self::Branch { targets, .. } => targets.to_vec(),
            Self::Switch { default, cases, .. } => cases.iter().map(|case| case.1).chain([*default]).collect(),
            Self::Return(_) | Self::Unreachable => vec![],
        }
    }
}
