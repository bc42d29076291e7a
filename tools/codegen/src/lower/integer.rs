//! Arithmetic on integers of any width.

use mega_isa::{Cond, Size};
use smallvec::smallvec;

use super::{Limbs, Lowering};
use crate::convention::limb_size;
use crate::error::{Error, Result};
use crate::ir::{Helper, Op, Value, unsigned};

/// A scalar: an integer, a pointer, or the bits of a float.
#[derive(Clone, Debug)]
pub struct Int {
    pub bits: u32,
    pub limbs: Limbs,
}

impl Int {
    pub fn single(bits: u32, limb: Value) -> Self {
        Self { bits, limbs: smallvec![limb] }
    }

    pub fn size(&self) -> Size {
        limb_size(self.bits)
    }

    pub fn top(&self) -> Value {
        self.limbs[self.limbs.len() - 1]
    }

    /// The width that fills its limbs.
    pub fn padded_bits(&self) -> u32 {
        self.limbs.len() as u32 * self.size().bits()
    }
}

impl Lowering<'_, '_> {
    /// The integer with these low limbs, and zeros above them.
    pub fn constant(&mut self, bits: u32, limbs: &[u32]) -> Int {
        let limb = |index: u32| limbs.get(index as usize).copied().unwrap_or(0);
        let limbs = (0..bits.div_ceil(32)).map(|index| self.b.number(limb(index) as i32)).collect();
        self.wrapped(bits, limbs)
    }

    /// The integer whose low `ones` bits are set.
    pub fn low_mask(&mut self, bits: u32, ones: u32) -> Int {
        let limb = |index: u32| !u32::MAX.unbounded_shl(ones.saturating_sub(32 * index));
        self.constant(bits, &(0..bits.div_ceil(32)).map(limb).collect::<Vec<_>>())
    }

    /// Clears the top limb above the width.
    pub fn wrapped(&mut self, bits: u32, limbs: Limbs) -> Int {
        let mut int = Int { bits, limbs };
        let (size, top) = (int.size(), int.limbs.len() - 1);
        let mask = size.mask() >> (int.padded_bits() - bits);
        if mask != size.mask() {
            int.limbs[top] = self.b.immediate(Op::And, size, int.limbs[top], mask as i32);
        }
        int
    }

    /// Cuts, or pads with zeros.
    pub fn resize(&mut self, int: &Int, bits: u32) -> Int {
        let mut limbs = int.limbs.clone();
        limbs[0] = self.b.extend(false, int.size(), limb_size(bits), limbs[0]);
        limbs.resize(bits.div_ceil(32) as usize, self.b.number(0));
        if bits < int.bits { self.wrapped(bits, limbs) } else { Int { bits, limbs } }
    }

    /// Cuts, or pads with the sign if `signed`.
    pub fn extend(&mut self, signed: bool, int: &Int, bits: u32) -> Int {
        if !signed || bits <= int.bits {
            return self.resize(int, bits);
        }
        let (size, spare) = (int.size(), (int.padded_bits() - int.bits) as i32);
        let top = if int.bits == 1 {
            self.b.negate(size, int.top())
        } else {
            let raised = self.b.immediate(Op::Shl, size, int.top(), spare);
            self.b.immediate(Op::Ashr, size, raised, spare)
        };
        let top = self.b.extend(true, size, limb_size(bits), top);
        let mut limbs = Limbs::from_slice(&int.limbs[..int.limbs.len() - 1]);
        limbs.push(top);
        if bits > int.padded_bits().max(32) {
            limbs.resize(bits.div_ceil(32) as usize, self.b.immediate(Op::Ashr, Size::Long, top, 31));
        }
        self.wrapped(bits, limbs)
    }

    /// Extends to the width that fills its limbs.
    pub fn padded(&mut self, signed: bool, int: &Int) -> Int {
        self.extend(signed, int, int.padded_bits())
    }

    pub fn bitwise(&mut self, op: Op, a: &Int, b: &Int) -> Int {
        Int {
            bits: a.bits,
            limbs: a.limbs.iter().zip(&b.limbs).map(|(&x, &y)| self.b.binary(op, a.size(), x, y)).collect(),
        }
    }

    pub fn not(&mut self, int: &Int) -> Int {
        let ones = self.low_mask(int.bits, int.bits);
        self.bitwise(Op::Xor, int, &ones)
    }

    /// `Op::Add` or `Op::Sub`.
    pub fn additive(&mut self, op: Op, a: &Int, b: &Int) -> Int {
        let limbs = self.carry_chain(op, a.size(), &a.limbs, &b.limbs);
        self.wrapped(a.bits, limbs)
    }

    fn carry_chain(&mut self, op: Op, size: Size, a: &[Value], b: &[Value]) -> Limbs {
        let is_zero = |limb: Value| self.b.as_number(limb, size) == Some(0);
        if a.len() == 1 || is_zero(b[0]) || op == Op::Add && is_zero(a[0]) {
            let mut limbs: Limbs = smallvec![self.b.binary(op, size, a[0], b[0])];
            if a.len() > 1 {
                limbs.extend(self.carry_chain(op, size, &a[1..], &b[1..]));
            }
            return limbs;
        }
        let chain = self.b.emit(if op == Op::Add { Op::AddWide } else { Op::SubWide }, size, &[a, b].concat());
        (0..a.len() as u32).map(|index| self.b.result(chain, index, size)).collect()
    }

    pub fn negate(&mut self, int: &Int) -> Int {
        let zero = self.constant(int.bits, &[]);
        self.additive(Op::Sub, &zero, int)
    }

    pub fn multiply(&mut self, a: &Int, b: &Int) -> Int {
        let (count, size, zero) = (a.limbs.len(), a.size(), self.b.number(0));
        let mut sum: Limbs = smallvec![zero; count];
        for (i, j) in (0..count).flat_map(|i| (0..count - i).map(move |j| (i, j))) {
            let factors = [a.limbs[i], b.limbs[j]];
            let mut product: Limbs = smallvec![zero; count - i - j];
            if let [low, high, ..] = &mut product[..] {
                let both = self.b.emit(Op::Helper(Helper::UMul64), size, &factors);
                (*high, *low) = (self.b.result(both, 0, size), self.b.result(both, 1, size));
            } else {
                product[0] = self.b.emit(Op::Mul, size, &factors);
            }
            let raised = self.carry_chain(Op::Add, size, &sum[i + j..], &product);
            sum[i + j..].copy_from_slice(&raised);
        }
        self.wrapped(a.bits, sum)
    }

    /// `Op::UDiv`, `Op::URem`, `Op::SDiv` or `Op::SRem`.
    pub fn divide(&mut self, op: Op, a: &Int, b: &Int) -> Result<Int> {
        let width = if a.bits <= 32 { a.padded_bits() } else { a.bits.next_power_of_two() };
        let [x, y] = [a, b].map(|int| self.extend(matches!(op, Op::SDiv | Op::SRem), int, width));
        let stem = match op {
            Op::UDiv => "udiv",
            Op::URem => "umod",
            Op::SDiv => "div",
            _ => "mod",
        };
        let result = match width {
            ..=32 => Int::single(width, self.b.binary(op, x.size(), x.top(), y.top())),
            64 => self.library(&format!("__{stem}di3"), &[&x, &y])?,
            128 => self.library(&format!("__{stem}ti3"), &[&x, &y])?,
            _ => return Err(Error::unsupported(format_args!("division of {}-bit integers", a.bits))),
        };
        Ok(self.resize(&result, a.bits))
    }

    pub fn compare(&mut self, cond: Cond, a: &Int, b: &Int) -> Value {
        use Cond::*;
        let [a, b] = [a, b].map(|int| self.padded(matches!(cond, Lt | Le | Gt | Ge), int));
        let (size, zero) = (a.size(), self.b.number(0));
        let against_zero = b.limbs.iter().all(|&limb| self.b.as_number(limb, size) == Some(0));
        let against_ones = b.limbs.iter().all(|&limb| self.b.as_number(limb, size) == Some(-1));
        if a.limbs.len() == 1 || against_zero && matches!(cond, Lt | Ge) || against_ones && matches!(cond, Gt | Le) {
            return self.b.compare(cond, size, a.top(), b.top());
        }
        if matches!(cond, Eq | Ne) {
            let differences = self.bitwise(Op::Xor, &a, &b).limbs;
            let any = differences.into_iter().fold(zero, |any, limb| self.b.binary(Op::Or, size, any, limb));
            return self.b.compare(cond, size, any, zero);
        }
        let unsigned = unsigned(cond);
        let mut outcome = self.b.compare(unsigned, size, a.limbs[0], b.limbs[0]);
        for index in 1..a.limbs.len() {
            let (x, y) = (a.limbs[index], b.limbs[index]);
            let tied = self.b.compare(Eq, size, x, y);
            let decided = self.b.compare(if index + 1 == a.limbs.len() { cond } else { unsigned }, size, x, y);
            outcome = self.b.select(Size::Byte, tied, outcome, decided);
        }
        outcome
    }

    pub fn is_negative(&mut self, int: &Int) -> Value {
        let zero = self.constant(int.bits, &[]);
        self.compare(Cond::Lt, int, &zero)
    }

    pub fn choose(&mut self, condition: Value, yes: &Int, no: &Int) -> Int {
        let limbs = yes.limbs.iter().zip(&no.limbs).map(|(&x, &y)| self.b.select(yes.size(), condition, x, y));
        Int { bits: yes.bits, limbs: limbs.collect() }
    }

    /// `a` if it compares so with `b`, else `b`: a minimum or a maximum.
    pub fn keep_if(&mut self, cond: Cond, a: &Int, b: &Int) -> Int {
        let keep = self.compare(cond, a, b);
        self.choose(keep, a, b)
    }

    pub fn magnitude(&mut self, int: &Int) -> Int {
        let (negative, negated) = (self.is_negative(int), self.negate(int));
        self.choose(negative, &negated, int)
    }

    /// The wrapped result of `Op::Add`, `Op::Sub` or `Op::Mul`, and whether it differs from the exact one.
    pub fn overflowing(&mut self, op: Op, signed: bool, a: &Int, b: &Int) -> (Int, Value) {
        if op == Op::Mul {
            return self.overflowing_product(signed, a, b);
        }
        let result = self.additive(op, a, b);
        // A sum overflows exactly when taking the addend away again does.
        let (minuend, difference) = if op == Op::Add { (&result, a) } else { (a, &result) };
        let overflows = if !signed {
            self.compare(Cond::Cs, minuend, b)
        } else if a.limbs.len() == 1 && a.bits == a.padded_bits() {
            self.b.compare(Cond::Vs, a.size(), minuend.top(), b.top())
        } else {
            let (unlike, flipped) = (self.bitwise(Op::Xor, minuend, b), self.bitwise(Op::Xor, minuend, difference));
            let both = self.bitwise(Op::And, &unlike, &flipped);
            self.is_negative(&both)
        };
        (result, overflows)
    }

    fn overflowing_product(&mut self, signed: bool, a: &Int, b: &Int) -> (Int, Value) {
        let (bits, wide) = (a.bits, 2 * a.padded_bits());
        if !signed || bits <= 32 {
            let [x, y] = [a, b].map(|int| self.extend(signed, int, wide));
            let exact = self.multiply(&x, &y);
            let result = self.resize(&exact, bits);
            let restored = self.extend(signed, &result, wide);
            return (result, self.compare(Cond::Ne, &exact, &restored));
        }
        // Magnitudes have upper limbs of zero, which leaves a quarter of the partial products.
        let [x, y] = [a, b].map(|int| self.magnitude(int));
        let (product, too_wide) = self.overflowing_product(false, &x, &y);
        let signs = self.bitwise(Op::Xor, a, b);
        let (negative, greatest) = (self.is_negative(&signs), self.low_mask(bits, bits - 1));
        let (least, negated) = (self.not(&greatest), self.negate(&product));
        let limit = self.choose(negative, &least, &greatest);
        let too_large = self.compare(Cond::Hi, &product, &limit);
        (self.choose(negative, &negated, &product), self.b.binary(Op::Or, Size::Byte, too_wide, too_large))
    }

    /// What an overflowing result is clamped to: the least value if `downwards`, else the greatest.
    pub fn limit(&mut self, bits: u32, signed: bool, downwards: Value) -> Int {
        let greatest = self.low_mask(bits, bits - u32::from(signed));
        let least = self.not(&greatest);
        self.choose(downwards, &least, &greatest)
    }
}
