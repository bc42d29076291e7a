//! Setting the condition codes. Nothing is ever put between that and the branch or `Scc` that reads them.

use mega_isa::{Cond, Opcode, Operand, Reg, Size};

use super::Selector;
use crate::analysis::Range;
use crate::ir::{Op, Value, mirrored};
use crate::machine::{Inst, Kind, immediate};

impl Selector<'_> {
    /// Compares, and gives the condition to test.
    pub fn compare(&mut self, cond: Cond, size: Size, left: Value, right: Value) -> Cond {
        let (number, in_memory) = (self.function.as_number(right, size), self.can_fold_load(left, size));
        let (inst, cond) = match (number, mirrored(cond)) {
            (Some(0), _) => (
                self.bit_test(cond, size, left).unwrap_or_else(|| {
                    let kind = if self.is_exact_sum(cond, size, left) { Kind::ExactSum } else { Kind::Plain };
                    Inst::unary(Opcode::Tst, size, self.source(left, size)).with(kind)
                }),
                cond,
            ),
            // The end of a counted loop, which is to become a `DBRA`.
            (Some(-1), _)
                if !in_memory
                    && (size == Size::Word
                        || self.function.with_number(left, Op::Add, Size::Long).is_some_and(|it| it.1 == -1)
                            && size == Size::Long) =>
            {
                (Inst::binary(Opcode::Cmp, size, immediate(-1), Operand::Reg(self.in_register(left, size))), cond)
            }
            // So that it can become the `SUBQ` that follows.
            (Some(number @ 1..=8), _) if !in_memory && self.is_subtracted_next(left, number, size) => {
                (Inst::binary(Opcode::Cmp, size, immediate(number), Operand::Reg(self.in_register(left, size))), cond)
            }
            (Some(number), _) if in_memory => {
                (Inst::binary(Opcode::Cmp, size, immediate(number), self.memory(left)), cond)
            }
            (_, Some(reversed)) if in_memory && !self.can_fold_load(right, size) => {
                (self.subtraction(size, right, left), reversed)
            }
            _ => (self.subtraction(size, left, right), cond),
        };
        self.out.push(Inst { is_tested: true, ..inst });
        cond
    }

    /// Whether `BGT` or `BLE`, which heed an overflow, could use the flags of the instruction that makes a value.
    fn is_exact_sum(&self, cond: Cond, size: Size, sum: Value) -> bool {
        let (function, block) = (self.function, self.homes[sum.index()]);
        let (Cond::Gt | Cond::Le, op @ (Op::Add | Op::Sub), &[left, right]) =
            (cond, function[sum].op, &function[sum].args[..])
        else {
            return false;
        };
        let bounds = |value| self.range(value, size, block).bounds(true);
        let stays = || {
            let ((low, high), (below, above), (least, most)) =
                (bounds(left), bounds(right), Range::full(size).bounds(true));
            let (below, above) = if op == Op::Add { (below, above) } else { (-above, -below) };
            least <= low + below && high + above <= most
        };
        // A constant less a value is made by a negation, which may overflow by itself.
        function[sum].size == size && !function.is_floating(left) && stays()
    }

    /// Whether a block that this one leads to takes `number` from a value that nothing else wants.
    fn is_subtracted_next(&self, value: Value, number: i32, size: Size) -> bool {
        let function = self.function;
        let mut next =
            function[self.block].exit.edges.iter().flat_map(|edge| function[edge.target].body.iter().take(4));
        self.uses[value.index()] == 2
            && next.any(|&other| function.with_number(other, Op::Add, size) == Some((value, -number)))
    }

    fn subtraction(&mut self, size: Size, left: Value, right: Value) -> Inst {
        Inst::binary(Opcode::Cmp, size, self.source(right, size), Operand::Reg(self.in_register(left, size)))
    }

    /// `BTST`, which leaves its operand alone, for a test of one bit.
    fn bit_test(&mut self, cond: Cond, size: Size, masked: Value) -> Option<Inst> {
        let (source, mask) = self.function.with_number(masked, Op::And, size)?;
        let mask = mask as u32 & size.mask();
        if !matches!(cond, Cond::Eq | Cond::Ne) || !mask.is_power_of_two() || !self.is_only_for_here(masked) {
            return None;
        }
        let size = if mask <= 0xFF { Size::Byte } else { Size::Long };
        let operand =
            if size == Size::Byte { self.source(source, size) } else { Operand::Reg(self.in_register(source, size)) };
        Some(Inst::binary(Opcode::Btst, size, immediate(mask.ilog2() as i32), operand))
    }

    /// Sets a byte to all ones if a comparison holds, else to zero.
    pub fn set_if(&mut self, comparison: Value, to: Reg) {
        let inst = &self.function[comparison];
        if let Op::Compare(cond, size) = inst.op {
            let cond = self.compare(cond, size, inst.args[0], inst.args[1]);
            self.emit_unary(Opcode::Scc(cond), Size::Byte, to);
        }
    }
}
