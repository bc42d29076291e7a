//! An interval of bit patterns, which may wrap around.

use mega_isa::{Cond, Size};
use serde::{Deserialize, Serialize};

/// The values `low`, `low + 1`, ... `low + span`, modulo the size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    pub size: Size,
    pub low: u32,
    pub span: u32,
}

impl Range {
    pub fn full(size: Size) -> Self {
        Self { size, low: 0, span: size.mask() }
    }

    /// What the integers from `low` to `high` wrap to.
    pub fn between(size: Size, low: i64, high: i64) -> Self {
        match high.checked_sub(low).and_then(|span| u32::try_from(span).ok()) {
            Some(span) if span < size.mask() => Self { size, low: low as u32 & size.mask(), span },
            _ => Self::full(size),
        }
    }

    /// From `low` up to but without `end`, as LLVM writes ranges.
    pub fn half_open(size: Size, (low, end): (u32, u32)) -> Self {
        let span = end.wrapping_sub(low).wrapping_sub(1) & size.mask();
        Self::between(size, low.into(), i64::from(low) + i64::from(span))
    }

    pub fn high(self) -> u32 {
        self.low.wrapping_add(self.span) & self.size.mask()
    }

    pub fn as_number(self) -> Option<i32> {
        (self.span == 0).then(|| self.size.sign_extend(self.low))
    }

    /// The least and greatest values, read as signed or unsigned.
    pub fn bounds(self, signed: bool) -> (i64, i64) {
        let (least, greatest) = Self::limits(self.size, signed);
        let low = if signed { self.size.sign_extend(self.low).into() } else { i64::from(self.low) };
        let high = low + i64::from(self.span);
        if high <= greatest { (low, high) } else { (least, greatest) }
    }

    fn limits(size: Size, signed: bool) -> (i64, i64) {
        let least = if signed { -(1 << (size.bits() - 1)) } else { 0 };
        (least, least + i64::from(size.mask()))
    }

    /// Whether extending the low `size` bits gives back every value.
    pub fn fits(self, size: Size, signed: bool) -> bool {
        let ((low, high), (least, greatest)) = (self.bounds(signed), Self::limits(size, signed));
        least <= low && high <= greatest
    }

    pub fn possible_bits(self) -> u32 {
        u32::MAX.unbounded_shr((self.bounds(false).1 as u32).leading_zeros())
    }

    /// What is known on reading more or fewer bits: nothing of more.
    pub fn resized(self, size: Size) -> Self {
        if size > self.size {
            return Self::full(size);
        }
        Self::between(size, self.low.into(), i64::from(self.low) + i64::from(self.span))
    }

    pub fn extended(self, size: Size, signed: bool) -> Self {
        let (low, high) = self.bounds(signed);
        Self::between(size, low, high)
    }

    pub fn plus(self, other: Self) -> Self {
        let low = i64::from(self.low) + i64::from(other.low);
        Self::between(self.size, low, low + i64::from(self.span) + i64::from(other.span))
    }

    pub fn shifted(self, offset: i32) -> Self {
        self.plus(Self::between(self.size, offset.into(), offset.into()))
    }

    pub fn negated(self) -> Self {
        Self::between(self.size, -i64::from(self.low) - i64::from(self.span), -i64::from(self.low))
    }

    /// How far above `low` a value lies.
    pub fn position(self, value: u32) -> i64 {
        i64::from(value.wrapping_sub(self.low) & self.size.mask())
    }

    /// The shortest range that starts where this one does and holds both.
    fn stretched_over(self, other: Self) -> Self {
        let span = (self.position(other.low) + i64::from(other.span)).max(self.span.into());
        Self::between(self.size, self.low.into(), i64::from(self.low) + span)
    }

    pub fn smaller(self, other: Self) -> Self {
        if other.span < self.span { other } else { self }
    }

    pub fn union(self, other: Self) -> Self {
        self.stretched_over(other).smaller(other.stretched_over(self))
    }

    /// A range that holds all that the two share, or `None` if they share nothing.
    pub fn intersect(self, other: Self) -> Option<Self> {
        let (start, span, modulus) = (self.position(other.low), i64::from(self.span), i64::from(self.size.mask()) + 1);
        let end = start + i64::from(other.span);
        let part = |from: i64, to: i64| {
            Self::between(self.size, i64::from(self.low) + from, i64::from(self.low) + to.min(span))
        };
        match (start <= span, end >= modulus) {
            (true, true) => Some(self.smaller(other)),
            (true, false) => Some(part(start, end)),
            (false, true) => Some(part(0, end - modulus)),
            (false, false) => None,
        }
    }

    /// Drops the values at each end that do not end in `zeros` zero bits.
    pub fn aligned(self, zeros: u32) -> Self {
        if zeros == 0 || zeros >= self.size.bits() {
            return self;
        }
        let (low, step) = (i64::from(self.low), 1 << zeros);
        let (first, last) = ((low + step - 1) & -step, (low + i64::from(self.span)) & -step);
        if first <= last { Self::between(self.size, first, last) } else { self }
    }

    /// The part that compares so with some value of `other`.
    pub fn satisfying(self, cond: Cond, other: Self) -> Option<Self> {
        use Cond::*;
        let signed = matches!(cond, Lt | Le | Gt | Ge);
        let ((least, greatest), (low, high)) = (Self::limits(self.size, signed), other.bounds(signed));
        let (from, to) = match cond {
            Eq => return self.intersect(other),
            Ne if other.span == 0 => (low + 1, low + i64::from(self.size.mask())),
            Cs | Lt => (least, high - 1),
            Ls | Le => (least, high),
            Hi | Gt => (low + 1, greatest),
            Cc | Ge => (low, greatest),
            _ => return Some(self),
        };
        if from > to { None } else { self.intersect(Self::between(self.size, from, to)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::holds;

    fn samples() -> Vec<Range> {
        let spans = [0, 1, 7, 127, 128, 200, 254, 255];
        let range = |low, span| Range::between(Size::Byte, low, low + span);
        [0, 1, 5, 100, 127, 128, 129, 250, 255].iter().flat_map(|&low| spans.map(|span| range(low, span))).collect()
    }

    fn members(range: Range) -> impl Iterator<Item = u32> {
        (0..=range.span).map(move |step| (range.low + step) & 255)
    }

    fn holds_value(range: Option<Range>, value: u32) -> bool {
        range.is_some_and(|range| range.position(value) <= range.span.into())
    }

    #[test]
    fn no_operation_loses_a_value() {
        for a in samples() {
            for b in samples() {
                assert!(members(a).chain(members(b)).all(|x| holds_value(Some(a.union(b)), x)), "{a:?} {b:?}");
                for cond in Cond::ALL {
                    let kept = a.satisfying(cond, b);
                    for x in members(a).filter(|&x| !holds_value(kept, x)) {
                        assert!(!members(b).any(|y| holds(cond, Size::Byte, x, y)), "{a:?} {cond:?} {b:?}: {x}");
                    }
                }
            }
            assert!(members(a).filter(|x| x % 8 == 0).all(|x| holds_value(Some(a.aligned(3)), x)), "{a:?}");
        }
    }
}
