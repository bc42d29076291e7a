//! Shifts and rotations of integers of any width.

use mega_isa::{Cond, Size};

use super::{Int, Limbs, Lowering};
use crate::error::Result;
use crate::ir::{Op, Value};

impl Lowering<'_, '_> {
    /// `Op::Shl`, `Op::Lshr` or `Op::Ashr` by `count`, which has the same width.
    pub fn shift(&mut self, op: Op, int: &Int, count: &Int) -> Int {
        let padded = self.padded(op == Op::Ashr, int);
        let limbs = match padded.limbs[..] {
            [only] => [self.b.binary(op, int.size(), only, count.limbs[0])].into_iter().collect(),
            _ => self.shift_limbs(op, padded.limbs, count.limbs[0]),
        };
        if op == Op::Lshr { Int { bits: int.bits, limbs } } else { self.wrapped(int.bits, limbs) }
    }

    pub fn shift_by(&mut self, op: Op, int: &Int, count: u32) -> Int {
        let count = self.constant(int.bits, &[count]);
        self.shift(op, int, &count)
    }

    /// Moves whole limbs in stages of 1, 2, 4 and so on, and then the bits that remain.
    fn shift_limbs(&mut self, op: Op, mut limbs: Limbs, count: Value) -> Limbs {
        let (long, zero, length) = (Size::Long, self.b.number(0), limbs.len());
        if op == Op::Shl {
            limbs.reverse();
        }
        // Bits now move towards the start of the list, whichever way the shift goes.
        let fill = if op == Op::Ashr { self.b.immediate(Op::Ashr, long, limbs[length - 1], 31) } else { zero };
        for distance in (0..).map(|stage| 1 << stage).take_while(|&distance| distance < length) {
            let bit = self.b.immediate(Op::And, Size::Word, count, 32 * distance as i32);
            let moves = self.b.compare(Cond::Ne, Size::Word, bit, zero);
            for index in 0..length {
                limbs[index] =
                    self.b.select(long, moves, limbs.get(index + distance).copied().unwrap_or(fill), limbs[index]);
            }
        }
        let (rest, width) = (self.b.immediate(Op::And, Size::Byte, count, 31), self.b.number(32));
        let complement = self.b.binary(Op::Sub, Size::Byte, width, rest);
        let (along, against) = if op == Op::Shl { (Op::Shl, Op::Lshr) } else { (Op::Lshr, Op::Shl) };
        for index in 0..length - 1 {
            let kept = self.b.binary(along, long, limbs[index], rest);
            let gained = self.b.binary(against, long, limbs[index + 1], complement);
            limbs[index] = self.b.binary(Op::Or, long, kept, gained);
        }
        limbs[length - 1] = self.b.binary(op, long, limbs[length - 1], rest);
        if op == Op::Shl {
            limbs.reverse();
        }
        limbs
    }

    /// Shifts `high` and `low` as one number, and gives its high half after a left shift or its low after a right.
    pub fn funnel_shift(&mut self, left: bool, high: &Int, low: &Int, count: &Int) -> Result<Int> {
        let (bits, size) = (high.bits, high.size());
        if high.limbs == low.limbs && bits == size.bits() {
            let count = if left { count.top() } else { self.b.negate(Size::Byte, count.top()) };
            let count = self.b.immediate(Op::And, Size::Byte, count, bits as i32 - 1);
            return Ok(Int::single(bits, self.b.binary(Op::Rotl, size, high.top(), count)));
        }
        let (width, last) = (self.constant(bits, &[bits]), self.constant(bits, &[bits - 1]));
        let count = match bits {
            1 => last.clone(),
            _ if bits.is_power_of_two() => self.bitwise(Op::And, count, &last),
            _ => self.divide(Op::URem, count, &width)?,
        };
        let (kept, along, gained, against) =
            if left { (high, Op::Shl, low, Op::Lshr) } else { (low, Op::Lshr, high, Op::Shl) };
        // The other half moves by the width less the count. That may be the whole width, so it takes two steps.
        let gained = match self.b.as_number(count.limbs[0], size) {
            Some(0) => self.constant(bits, &[]),
            Some(count) => self.shift_by(against, gained, bits - count as u32),
            None => {
                let (nudged, rest) = (self.shift_by(against, gained, 1), self.bitwise(Op::Sub, &last, &count));
                self.shift(against, &nudged, &rest)
            }
        };
        let kept = self.shift(along, kept, &count);
        Ok(self.bitwise(Op::Or, &kept, &gained))
    }
}
