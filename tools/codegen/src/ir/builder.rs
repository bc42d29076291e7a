//! Appends instructions to a block, simplifying each on the way in.

use std::ops::{Deref, DerefMut};

use mega_isa::{Cond, Size};
use rustc_hash::FxHashMap;

use super::{Access, Args, BlockId, Function, Helper, Op, Value};

pub struct Builder<'f> {
    function: &'f mut Function,
    pub block: BlockId,
}

impl Deref for Builder<'_> {
    type Target = Function;

    fn deref(&self) -> &Function {
        self.function
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Function {
        self.function
    }
}

impl Function {
    pub fn append_to(&mut self, block: BlockId) -> Builder<'_> {
        Builder { function: self, block }
    }

    /// Offers every instruction to `visit`, which may emit others before it, and may give a value to replace it.
    /// Uses are redirected only at the end, so that analyses of the function stay valid throughout.
    pub fn rewrite(&mut self, mut visit: impl FnMut(&mut Builder, Value) -> Option<Value>) {
        let mut replacements = FxHashMap::default();
        for block in self.block_ids() {
            for value in std::mem::take(&mut self[block].body) {
                self.here = self.origin(value);
                match visit(&mut self.append_to(block), value) {
                    Some(replacement) => drop(replacements.insert(value, replacement)),
                    None => self[block].body.push(value),
                }
            }
        }
        self.substitute(&replacements);
    }
}

impl Builder<'_> {
    pub fn emit(&mut self, op: Op, size: Size, args: &[Value]) -> Value {
        let mut args = Args::from_slice(args);
        self.tidy_operands(op, size, &mut args);
        self.fold(op, size, &args).unwrap_or_else(|| self.push(op, size, &args))
    }

    /// Appends an instruction exactly as given.
    pub fn push(&mut self, op: Op, size: Size, args: &[Value]) -> Value {
        let (value, block) = (self.create(op, size, args), self.block);
        self[block].body.push(value);
        value
    }

    pub fn binary(&mut self, op: Op, size: Size, left: Value, right: Value) -> Value {
        self.emit(op, size, &[left, right])
    }

    /// `left op number`.
    pub fn immediate(&mut self, op: Op, size: Size, left: Value, number: i32) -> Value {
        let right = self.number(number);
        self.binary(op, size, left, right)
    }

    pub fn negate(&mut self, size: Size, value: Value) -> Value {
        let zero = self.number(0);
        self.binary(Op::Sub, size, zero, value)
    }

    pub fn extend(&mut self, signed: bool, from: Size, to: Size, value: Value) -> Value {
        self.emit(if signed { Op::Sext(from) } else { Op::Zext(from) }, to, &[value])
    }

    /// Exchanges the halves of a long.
    pub fn swap(&mut self, value: Value) -> Value {
        self.immediate(Op::Rotl, Size::Long, value, 16)
    }

    pub fn compare(&mut self, cond: Cond, size: Size, left: Value, right: Value) -> Value {
        self.binary(Op::Compare(cond, size), Size::Byte, left, right)
    }

    pub fn select(&mut self, size: Size, condition: Value, yes: Value, no: Value) -> Value {
        self.emit(Op::Select, size, &[condition, yes, no])
    }

    pub fn offset(&mut self, address: Value, offset: u32) -> Value {
        self.immediate(Op::Add, Size::Long, address, offset as i32)
    }

    pub fn load(&mut self, size: Size, address: Value, access: Access) -> Value {
        self.emit(Op::Load(access), size, &[address])
    }

    pub fn store(&mut self, size: Size, value: Value, address: Value, access: Access) {
        if access.volatile || self[value].op != Op::Undefined {
            self.emit(Op::Store(access), size, &[value, address]);
        }
    }

    /// One of the results of `source`.
    pub fn result(&mut self, source: Value, index: u32, size: Size) -> Value {
        self.emit(Op::Result(index), size, &[source])
    }

    /// Calls a helper and gives one of its results.
    pub fn helper(&mut self, helper: Helper, args: &[Value], result: u32) -> Value {
        let call = self.emit(Op::Helper(helper), Size::Long, args);
        self.result(call, result, Size::Long)
    }
}
