//! Whether two accesses can touch the same bytes, going by their addresses alone.

use crate::ir::{Constant, Function, Op, Value};

/// Where a load or store goes.
#[derive(Clone, Copy, PartialEq)]
pub struct Location {
    root: Root,
    /// The operand that is added to the root, and whether only its low word is.
    index: Option<(Value, bool)>,
    offset: i32,
    bytes: i32,
}

#[derive(Clone, Copy, PartialEq)]
enum Root {
    /// With no offset.
    Constant(Constant),
    Value(Value),
}

impl Location {
    /// `None` unless the value is a plain load or store.
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        let inst = &function[value];
        let (position, access) = inst.op.access().filter(|(_, access)| !access.volatile)?;
        let (root, start) = match function.as_constant(inst.args[position]) {
            Some(constant @ (Constant::Address(_, start) | Constant::Frame(_, start))) => {
                (Root::Constant(constant.plus(start.wrapping_neg())), start)
            }
            _ => (Root::Value(inst.args[position]), 0),
        };
        let index = access.index.map(|size| (inst.args[position + 1], size == mega_isa::Size::Word));
        Some(Self { root, index, offset: access.offset.wrapping_add(start), bytes: inst.size.bytes() as i32 })
    }

    /// How far `other` starts after this one, if that is known.
    pub fn distance_to(&self, other: &Self) -> Option<i32> {
        ((self.root, self.index) == (other.root, other.index)).then(|| other.offset.wrapping_sub(self.offset))
    }

    /// Two symbols may be names of one object, but no symbol names a part of the frame.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        match (self.distance_to(other), self.root, other.root) {
            (Some(distance), ..) => distance >= self.bytes || distance <= -other.bytes,
            (_, Root::Constant(Constant::Frame(..)), Root::Constant(Constant::Address(..)))
            | (_, Root::Constant(Constant::Address(..)), Root::Constant(Constant::Frame(..))) => {
                self.index.is_none() && other.index.is_none()
            }
            _ => false,
        }
    }
}

/// Whether a plain load or store can change places with another instruction, as far as memory goes.
pub fn can_pass(function: &Function, access: Value, other: Value) -> bool {
    let is_load = |value: Value| matches!(function[value].op, Op::Load(_));
    let op = function[other].op;
    if op.is_pure() || is_load(access) && !op.has_effect() {
        return true;
    }
    Location::of(function, access).zip(Location::of(function, other)).is_some_and(|(a, b)| a.is_apart_from(&b))
}
