//! Counting and reordering bits.

use mega_isa::{Cond, Size};

use super::{Int, Limbs, Lowering};
use crate::analysis::Range;
use crate::error::Result;
use crate::ir::{Op, Value};

/// Routines on 32 bits that the functions below call, as IR.
pub const SUPPORT_LIBRARY: &str = include_str!("support.ll");

impl Lowering<'_, '_> {
    /// Calls a support routine on each limb.
    fn per_limb(&mut self, routine: &str, int: &Int) -> Result<Limbs> {
        let longs = self.resize(int, int.padded_bits().max(32)).limbs;
        longs.into_iter().map(|limb| Ok(self.library(routine, &[&Int::single(32, limb)])?.top())).collect()
    }

    fn counts(&mut self, routine: &str, int: &Int) -> Result<Limbs> {
        let counts = self.per_limb(routine, int)?;
        self.b.promised.extend(counts.iter().map(|&count| (count, Range::between(Size::Long, 0, 32))));
        Ok(counts)
    }

    pub fn count_ones(&mut self, int: &Int) -> Result<Int> {
        let (counts, zero) = (self.counts("__mega_count_ones", int)?, self.b.number(0));
        let sum = counts.into_iter().fold(zero, |sum, count| self.b.binary(Op::Add, Size::Long, sum, count));
        Ok(self.resize(&Int::single(32, sum), int.bits))
    }

    /// Adds up the limbs' counts of zeros, from the last back as far as the first limb that is not all zeros.
    fn run_of_zeros(&mut self, counts: impl Iterator<Item = Value>) -> Value {
        let (zero, all) = (self.b.number(0), self.b.number(32));
        counts.fold(zero, |beyond, count| {
            let continues = self.b.compare(Cond::Eq, Size::Long, count, all);
            let beyond = self.b.select(Size::Long, continues, beyond, zero);
            self.b.binary(Op::Add, Size::Long, count, beyond)
        })
    }

    pub fn leading_zeros(&mut self, int: &Int) -> Result<Int> {
        let counts = self.counts("__mega_leading_zeros", int)?;
        let (padding, run) = (32 * counts.len() as u32 - int.bits, self.run_of_zeros(counts.into_iter()));
        let count = self.b.immediate(Op::Sub, Size::Long, run, padding as i32);
        Ok(self.resize(&Int::single(32, count), int.bits))
    }

    pub fn trailing_zeros(&mut self, int: &Int) -> Result<Int> {
        // Ones above the width stop the count there.
        let wide = self.resize(int, int.padded_bits().max(32));
        let within = self.low_mask(wide.bits, int.bits);
        let above = self.not(&within);
        let stopped = self.bitwise(Op::Or, &wide, &above);
        let counts = self.counts("__mega_trailing_zeros", &stopped)?;
        let count = self.run_of_zeros(counts.into_iter().rev());
        Ok(self.resize(&Int::single(32, count), int.bits))
    }

    /// The top `bits` bits of the number whose limbs are these, highest first.
    fn top_of_reversed(&mut self, mut limbs: Limbs, bits: u32) -> Int {
        limbs.reverse();
        let whole = Int { bits: 32 * limbs.len() as u32, limbs };
        let lowered = self.shift_by(Op::Lshr, &whole, whole.bits - bits);
        self.resize(&lowered, bits)
    }

    pub fn reverse_bits(&mut self, int: &Int) -> Result<Int> {
        let limbs = self.per_limb("__mega_reverse_bits", int)?;
        Ok(self.top_of_reversed(limbs, int.bits))
    }

    pub fn swap_bytes(&mut self, int: &Int) -> Int {
        if int.bits <= 16 {
            return Int::single(int.bits, self.b.immediate(Op::Rotl, int.size(), int.top(), 8));
        }
        let mut limbs = Limbs::new();
        for &limb in &int.limbs {
            let upper = self.b.swap(limb);
            let [high, low] = [limb, upper].map(|word| self.b.immediate(Op::Rotl, Size::Word, word, 8));
            limbs.push(self.join(Size::Word, high, low));
        }
        self.top_of_reversed(limbs, int.bits)
    }

    /// Two bytes as a word, or two words as a long.
    pub fn join(&mut self, half: Size, high: Value, low: Value) -> Value {
        let whole = if half == Size::Byte { Size::Word } else { Size::Long };
        let [high, low] = [high, low].map(|part| self.b.extend(false, half, whole, part));
        let raised = self.b.immediate(Op::Shl, whole, high, half.bits() as i32);
        self.b.binary(Op::Or, whole, raised, low)
    }

    /// Long multiplication with exclusive or for addition.
    pub fn carryless_product(&mut self, a: &Int, b: &Int) -> Int {
        let (mut product, zero) = (self.constant(a.bits, &[]), self.b.number(0));
        for position in 0..a.bits {
            let bit = self.b.immediate(Op::And, b.size(), b.limbs[position as usize / 32], 1 << (position % 32));
            let (is_set, term) = (self.b.compare(Cond::Ne, b.size(), bit, zero), self.shift_by(Op::Shl, a, position));
            let sum = self.bitwise(Op::Xor, &product, &term);
            product = self.choose(is_set, &sum, &product);
        }
        product
    }
}
