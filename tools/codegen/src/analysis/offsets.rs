//! A strided interval: the offsets of one field in the elements of an array.

/// No object is this long, and no sum of a few such numbers wraps.
const FAR: i64 = 1 << 26;

/// The numbers from `low` to `high` that are a multiple of `stride` away from `phase`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Offsets {
    pub low: i64,
    pub high: i64,
    phase: i64,
    /// Zero if there is only one.
    stride: i64,
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

impl Offsets {
    pub const ANY: Self = Self { low: -FAR, high: FAR, phase: 0, stride: 1 };

    pub fn exactly(offset: i32) -> Self {
        Self::multiples(0, (0, 0)).plus(Self {
            low: offset.into(),
            high: offset.into(),
            phase: offset.into(),
            stride: 0,
        })
    }

    pub fn multiples(stride: i64, (low, high): (i64, i64)) -> Self {
        Self { low, high, phase: 0, stride: stride.abs() }.settled()
    }

    /// A sum that may have wrapped keeps only its lowest bits.
    fn settled(self) -> Self {
        let is_near = -FAR < self.low && self.high < FAR;
        if is_near { self } else { Self { stride: gcd(self.stride, 1 << 16), phase: self.phase, ..Self::ANY } }
    }

    pub fn plus(self, other: Self) -> Self {
        let (low, high) = (self.low + other.low, self.high + other.high);
        let (low, high) = if self.high >= FAR || other.high >= FAR { (-FAR, FAR) } else { (low, high) };
        Self { low, high, phase: self.phase + other.phase, stride: gcd(self.stride, other.stride) }.settled()
    }

    pub fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, phase: -self.phase, ..self }
    }

    pub fn union(self, other: Self) -> Self {
        let stride = gcd(gcd(self.stride, other.stride), self.phase - other.phase);
        Self { low: self.low.min(other.low), high: self.high.max(other.high), phase: self.phase, stride }.settled()
    }

    pub fn contains(self, offset: i64) -> bool {
        (self.low..=self.high).contains(&offset)
            && (offset - self.phase).checked_rem(self.stride).is_none_or(|it| it == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_operation_loses_an_offset() {
        let arrays = [(0, 0), (2, 3), (6, 2), (10, 4), (4, 1)].into_iter();
        let sets: Vec<(Offsets, Vec<i64>)> = arrays
            .flat_map(|(stride, last)| [-7, 0, 4].map(|start| (stride, last, start)))
            .map(|(stride, last, start)| {
                let offsets = Offsets::multiples(stride, (0, stride * last)).plus(Offsets::exactly(start));
                (offsets, (0..=last).map(|index| i64::from(start) + stride * index).collect())
            })
            .collect();
        for (a, own) in &sets {
            assert_eq!(Vec::from_iter((-99..99).filter(|&it| a.contains(it))), *own);
            for (b, others) in &sets {
                assert!(own.iter().chain(others).all(|&it| a.union(*b).contains(it)));
                assert!(own.iter().all(|x| others.iter().all(|y| a.plus(b.negated()).contains(x - y))));
            }
        }
        // 429,496,730 elements of ten bytes wrap round to an offset of 4.
        assert!(Offsets::multiples(10, (0, 10 << 31)).contains(4));
    }
}
