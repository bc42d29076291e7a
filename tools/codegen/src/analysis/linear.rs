//! Sums of multiples of values.

use mega_isa::Size;
use smallvec::{SmallVec, smallvec};

use crate::ir::{Builder, Constant, Function, Op, Value};

const MAX_DEPTH: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    /// The start of a symbol or of a part of the frame.
    Origin(Constant),
    Value(Value),
}

/// A sum of multiples of terms, plus a number, all wrapping.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// Sorted, and with no factor of zero.
    pub terms: SmallVec<[(Term, i32); 3]>,
    pub offset: i32,
}

impl Linear {
    /// The low `size` bits of a value, looking into the instructions that `open` accepts.
    pub fn of(function: &Function, value: Value, size: Size, open: &dyn Fn(Value) -> bool) -> Self {
        let mut sum = Self::default();
        sum.add_value(function, value, 1, size, open, MAX_DEPTH);
        sum
    }

    fn add_value(
        &mut self,
        function: &Function,
        value: Value,
        factor: i32,
        size: Size,
        open: &dyn Fn(Value) -> bool,
        depth: u32,
    ) {
        let inst = &function[value];
        let parts: SmallVec<[(Value, i32); 2]> = match (inst.op, &inst.args[..]) {
            (Op::Constant(constant), _) => return self.add_constant(constant, factor),
            _ if inst.size < size || depth == 0 || !open(value) => smallvec![],
            (Op::Add, &[a, b]) => smallvec![(a, 1), (b, 1)],
            (Op::Or, &[a, b]) if function.possible_bits(a) & function.possible_bits(b) == 0 => {
                smallvec![(a, 1), (b, 1)]
            }
            (Op::Sub, &[a, b]) => smallvec![(a, 1), (b, -1)],
            (Op::Xor, &[a, b]) if function.as_number(b, size) == Some(-1) => smallvec![(a, -1), (b, 1)],
            (Op::Mul, &[a, b]) => function.as_number(b, size).map(|scale| (a, scale)).into_iter().collect(),
            (Op::Shl, &[a, b]) => match function.as_number(b, Size::Byte) {
                Some(count @ 0..32) => smallvec![(a, 1 << count)],
                _ => smallvec![],
            },
            _ => smallvec![],
        };
        if parts.is_empty() {
            self.add_term(Term::Value(value), factor);
        }
        for (part, scale) in parts {
            self.add_value(function, part, factor.wrapping_mul(scale), size, open, depth - 1);
        }
    }

    fn add_constant(&mut self, constant: Constant, factor: i32) {
        let (Constant::Number(offset) | Constant::Address(_, offset) | Constant::Frame(_, offset)) = constant;
        if !matches!(constant, Constant::Number(_)) {
            self.add_term(Term::Origin(constant.plus(offset.wrapping_neg())), factor);
        }
        self.offset = self.offset.wrapping_add(offset.wrapping_mul(factor));
    }

    fn add_term(&mut self, term: Term, factor: i32) {
        match self.terms.binary_search_by_key(&term, |entry| entry.0) {
            Ok(found) => self.terms[found].1 = self.terms[found].1.wrapping_add(factor),
            Err(place) => self.terms.insert(place, (term, factor)),
        }
        self.terms.retain(|entry| entry.1 != 0);
    }

    /// Adds `factor` times another sum.
    pub fn add(&mut self, other: &Self, factor: i32) {
        for &(term, scale) in &other.terms {
            self.add_term(term, scale.wrapping_mul(factor));
        }
        self.offset = self.offset.wrapping_add(other.offset.wrapping_mul(factor));
    }

    /// The sum, with `factor` times a value that is not looked into.
    pub fn plus_multiple(&self, function: &Function, value: Value, size: Size, factor: i32) -> Self {
        let mut sum = self.clone();
        sum.add_value(function, value, factor, size, &|_| false, 0);
        sum
    }

    /// The same sum, with its values looked into.
    pub fn opened(&self, function: &Function, size: Size) -> Self {
        let mut sum = self.clone();
        for (value, factor) in self.values() {
            sum.add_term(Term::Value(value), factor.wrapping_neg());
            sum.add_value(function, value, factor, size, &|_| true, MAX_DEPTH);
        }
        sum
    }

    /// If only one of its values varies: that value, its factor, and the rest of the sum.
    pub fn about_one(mut self, varies: &dyn Fn(Value) -> bool) -> Option<(Value, i32, Self)> {
        let [(value, factor)] = self.values().filter(|term| varies(term.0)).collect::<SmallVec<[_; 2]>>()[..] else {
            return None;
        };
        self.add_term(Term::Value(value), factor.wrapping_neg());
        Some((value, factor, self))
    }

    /// Whether an addressing mode's offset makes up all of the difference between two sums.
    pub fn is_near(&self, other: &Self) -> bool {
        self.terms == other.terms && i16::try_from(self.offset.wrapping_sub(other.offset)).is_ok()
    }

    /// The sum divided by `divisor`, if every part of it divides exactly.
    pub fn divided(&self, divisor: i32) -> Option<Self> {
        let exact = |number: i32| (number.checked_rem(divisor)? == 0).then(|| number / divisor);
        let terms = self.terms.iter().map(|&(term, factor)| Some((term, exact(factor)?))).collect::<Option<_>>()?;
        Some(Self { terms, offset: exact(self.offset)? })
    }

    /// The values that it mentions, each with its factor.
    pub fn values(&self) -> impl Iterator<Item = (Value, i32)> {
        self.terms
            .iter()
            .filter_map(|&(term, factor)| if let Term::Value(value) = term { Some((value, factor)) } else { None })
    }

    pub fn emit(&self, b: &mut Builder, size: Size) -> Value {
        let mut terms = self.terms.clone();
        terms.sort_by_key(|&(_, factor)| (factor < 0, factor != 1));
        let mut sum = b.number(0);
        let mut offset = self.offset;
        for (term, factor) in terms {
            let value = match term {
                Term::Origin(origin) if factor == 1 => b.constant(origin.plus(std::mem::take(&mut offset))),
                Term::Origin(origin) => b.constant(origin),
                Term::Value(value) => value,
            };
            let product = b.immediate(Op::Mul, size, value, factor.wrapping_abs());
            sum = b.binary(if factor < 0 { Op::Sub } else { Op::Add }, size, sum, product);
        }
        b.immediate(Op::Add, size, sum, offset)
    }
}
