//! Atomic updates, which mask interrupts: `TAS` does not work on a Mega Drive.

use mega_isa::{Cond, Expr, Instruction, Item, Opcode, Operand as Ea, Reg, Size};
use smallvec::smallvec;

use super::{Int, Limbs, Lowering};
use crate::error::Result;
use crate::ir::Op;
use crate::llvm::{AtomicOp, Operand, Type, Typed};

impl Lowering<'_, '_> {
    /// Replaces a scalar in memory with interrupts masked, and gives what was there.
    fn atomically(
        &mut self,
        address: &Operand,
        bits: u32,
        update: impl FnOnce(&mut Self, &Int) -> Result<Int>,
    ) -> Result<Int> {
        let (place, d0) = (self.place(address, 2, false)?, Reg::d(0));
        let step = |opcode, src, dst| Item::Instruction(Instruction::binary(opcode, Size::Word, src, dst));
        let mask = vec![
            step(Opcode::Move, Ea::Sr, Ea::Reg(d0)),
            step(Opcode::Or, Ea::Immediate(Expr::number(0x0700)), Ea::Sr),
        ];
        let status = self.inline(mask, &[], &[(d0, Size::Word)])[0];
        let old = self.load_scalar(place, 0, bits);
        let new = update(self, &old)?;
        self.store_scalar(place, 0, &new);
        self.inline(vec![step(Opcode::Move, Ea::Reg(d0), Ea::Sr)], &[(d0, Size::Word, status)], &[]);
        Ok(old)
    }

    pub fn atomic_update(&mut self, op: AtomicOp, address: &Operand, value: &Typed) -> Result<Limbs> {
        let value = self.int(value)?;
        let old = self.atomically(address, value.bits, |this, old| match op {
            AtomicOp::Exchange => Ok(value.clone()),
            AtomicOp::Binary(op) => this.binary(op, old, &value),
            AtomicOp::Nand => {
                let both = this.bitwise(Op::And, old, &value);
                Ok(this.not(&both))
            }
            AtomicOp::KeepIf(cond) => Ok(this.keep_if(cond, old, &value)),
        })?;
        Ok(old.limbs)
    }

    pub fn compare_exchange(
        &mut self,
        address: &Operand,
        ty: &Type,
        expected: &Operand,
        new: &Operand,
    ) -> Result<Limbs> {
        let (expected, new) = (self.lanes(ty, expected)?.remove(0), self.lanes(ty, new)?.remove(0));
        let old = self.atomically(address, new.bits, |this, old| {
            let matches = this.compare(Cond::Eq, old, &expected);
            Ok(this.choose(matches, &new, old))
        })?;
        let matched: Limbs = smallvec![self.compare(Cond::Eq, &old, &expected)];
        Ok([old.limbs, matched].concat().into())
    }
}
