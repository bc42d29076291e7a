//! Moves the additions that form addresses into the loads and stores themselves.

use std::sync::Arc;

use mega_isa::Size;

use crate::analysis::{Cfg, Loops};
use crate::ir::{Access, BlockId, Builder, Constant, Function, Op, Value};

/// What an index adds to the cycles of an access with no offset, and of one with an offset.
const INDEX_CYCLES: [u32; 2] = [6, 2];
/// Forming the address once costs 12 cycles or more, and a register.
const MOST_INDEX_CYCLES: u32 = 18;

struct Addresses {
    loops: Arc<Loops>,
    homes: Vec<BlockId>,
    uses: Vec<u32>,
    /// What indexing would cost the accesses that each value is the address of, give or take a constant; `None` if it
    /// has other uses.
    index_cycles: Vec<Option<u32>>,
}

pub fn set_access(function: &mut Function, value: Value, new: Access) {
    if let Op::Load(access) | Op::Store(access) = &mut function[value].op {
        *access = new;
    }
}

/// Whether the addressing mode has room for this offset.
pub fn reaches(access: Access, offset: i32) -> bool {
    if access.index.is_some() { i8::try_from(offset).is_ok() } else { i16::try_from(offset).is_ok() }
}

pub fn run(function: &mut Function) {
    let cfg = Cfg::of(function);
    let (loops, index_cycles) = (Loops::of(function), index_cycles(function, &cfg));
    let addresses = Addresses { loops, homes: function.homes(), uses: function.use_counts(), index_cycles };
    function.rewrite(|b, value| {
        if let Some((position, access)) = b[value].op.access() {
            let (base, index, offset) = addresses.split(b, b[value].args[position]);
            b[value].args[position] = base;
            b[value].args.extend(index);
            set_access(b, value, Access { offset, index: index.map(|_| Size::Long), ..access });
        }
        None
    });
}

fn index_cycles(function: &Function, cfg: &Cfg) -> Vec<Option<u32>> {
    let mut totals = vec![Some(0); function.value_count()];
    for &block in cfg.order.iter().rev() {
        function[block].exit.values().for_each(|value| totals[value.index()] = None);
        for &value in function[block].body.iter().rev() {
            let is_offset = function.with_number(value, Op::Add, Size::Long).is_some();
            for (position, arg) in function[value].args.iter().enumerate() {
                let more = if is_offset {
                    totals[value.index()].map(|cycles| cycles / INDEX_CYCLES[0] * INDEX_CYCLES[1])
                } else {
                    function[value].op.access().filter(|base| base.0 == position).map(|_| INDEX_CYCLES[0])
                };
                totals[arg.index()] = totals[arg.index()].zip(more).map(|(total, more)| total + more);
            }
        }
    }
    totals
}

impl Addresses {
    /// The base, index and offset of an address.
    fn split(&self, b: &mut Builder, address: Value) -> (Value, Option<Value>, i32) {
        let (sum, offset) = b.without_offset(address);
        match self.indexed(b, sum, offset) {
            Some((base, index, offset)) => (base, Some(index), offset),
            None if reaches(Access::default(), offset) => (sum, None, offset),
            None => (address, None, 0),
        }
    }

    fn indexed(&self, b: &mut Builder, sum: Value, offset: i32) -> Option<(Value, Value, i32)> {
        let is_sum = b[sum].op == Op::Add && b[sum].size == Size::Long;
        let is_local = self.loops.innermost(self.homes[sum.index()]) == self.loops.innermost(b.block);
        if !is_sum || !is_local || self.index_cycles[sum.index()]? > MOST_INDEX_CYCLES {
            return None;
        }
        let (mut base, mut index) = (b[sum].args[0], b[sum].args[1]);
        if b.is_floating(index)
            || !b.is_floating(base) && matches!(b[base].op, Op::Shl | Op::Mul | Op::Zext(_) | Op::Sext(_))
        {
            (base, index) = (index, base);
        }
        let fits = |offset: i32| i8::try_from(offset).is_ok();
        let mut offset = offset;
        for part in [&mut base, &mut index] {
            // Where the sum is wanted anyway, using what it was made from would only keep that alive.
            let (plain, extra) = b.without_offset(*part);
            if self.uses[part.index()] == 1 && fits(offset.wrapping_add(extra)) {
                (*part, offset) = (plain, offset.wrapping_add(extra));
            }
        }
        // Two indices into one object are better added to each other, perhaps as words, than to its address.
        if let (Op::Add, Size::Long, &[object, first]) = (b[base].op, b[base].size, &b[base].args[..])
            && b.is_floating(object)
            && self.uses[base.index()] == 1
            && self.loops.innermost(self.homes[base.index()]) == self.loops.innermost(b.block)
        {
            (base, index) = (object, b.binary(Op::Add, Size::Long, first, index));
        }
        match b.as_constant(base) {
            _ if fits(offset) => Some((base, index, offset)),
            Some(origin @ (Constant::Address(..) | Constant::Frame(..))) => {
                Some((b.constant(origin.plus(offset)), index, 0))
            }
            _ => None,
        }
    }
}
