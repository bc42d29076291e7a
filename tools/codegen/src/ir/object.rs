//! Which memory an access or a call touches.
//!
//! Our IR does not tell pointers from integers, so an address says nothing of where it came from. Lowering, which still
//! knows, labels each access with its object. The label stays true however the address is computed later.

use mega_isa::Symbol;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Object {
    /// Any but a constant, or an argument that is `Private` or `Frozen`.
    #[default]
    Unknown,
    /// One that is in ROM.
    Constant,
    Static(Symbol),
    /// Locals that share bytes have one number.
    Local(u16),
    /// What the parameter of this number in the source's signature points to.
    Argument(u16, Sharing),
}

/// Who else may use what a parameter points to, while the function runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sharing {
    Shared,
    /// Only pointers that are made from the parameter (`noalias`), but some of those are not labelled.
    Escaped,
    /// Only accesses with this label, and calls that are passed it.
    Private,
    /// Anyone, but nobody writes it (`noalias readonly`).
    Frozen,
}

impl Object {
    /// Whether code that is not handed a pointer to it, such as an interrupt's handler, cannot change it.
    pub fn is_hidden(self) -> bool {
        matches!(self, Self::Constant | Self::Argument(_, Sharing::Private | Sharing::Frozen))
    }

    /// Whether a write to one can change the other.
    pub fn may_overlap(self, other: Self) -> bool {
        use Object::*;
        let is_any = |a, b| {
            matches!((a, b), (Unknown, _) | (Argument(_, Sharing::Shared), Static(_) | Argument(_, Sharing::Shared)))
        };
        self == other || !self.is_hidden() && !other.is_hidden() && (is_any(self, other) || is_any(other, self))
    }
}

/// What a call reads, and what it has written if it returns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effects {
    pub reads: Vec<Object>,
    pub writes: Vec<Object>,
}

/// What a function does to memory that the labels of its loads and stores do not show.
///
/// It describes the function as lowering made it, and does not survive inlining.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exposure {
    /// The objects to which it makes a pointer that has no label, other than to pass it to a function by name.
    pub lost: Vec<Object>,
    pub bulk_writes: Vec<BulkWrite>,
    /// For each parameter of the source's signature, its place among those in registers.
    pub places: Vec<Option<usize>>,
}

/// A copy or a fill that is not made of stores. Offsets into a local count from the start of its area of the frame.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BulkWrite {
    pub object: Object,
    /// Its offset and its length, if they are constant.
    pub extent: Option<(i32, i32)>,
    pub contents: Contents,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Contents {
    Zeros,
    CopyOf(Object, i32),
    Unknown,
}
