use serde::{Deserialize, Serialize};

/// What a pixel is drawn with: a `Color`'s bits or, where the palette is fixed, the number of its entry.
pub type Ink = u16;

/// The ink of transparent pixels.
pub const BLANK: Ink = Ink::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct InkSet([u64; 8]);

impl InkSet {
    pub const EMPTY: InkSet = InkSet([0; 8]);

    pub fn len(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; 8]
    }

    pub fn contains(&self, ink: Ink) -> bool {
        self.0[usize::from(ink / 64)] >> (ink % 64) & 1 == 1
    }

    pub fn union(&self, other: &InkSet) -> InkSet {
        InkSet(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    pub fn without(&self, other: &InkSet) -> InkSet {
        InkSet(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }

    pub fn is_within(&self, other: &InkSet) -> bool {
        self.without(other).is_empty()
    }

    pub fn iter(self) -> impl Iterator<Item = Ink> {
        (0..512).filter(move |&ink| self.contains(ink))
    }

    pub fn union_of<'a>(sets: impl IntoIterator<Item = &'a InkSet>) -> InkSet {
        sets.into_iter().fold(InkSet::EMPTY, |all, set| all.union(set))
    }
}

impl FromIterator<Ink> for InkSet {
    /// Leaves out [`BLANK`].
    fn from_iter<I: IntoIterator<Item = Ink>>(inks: I) -> Self {
        let mut set = InkSet::EMPTY;
        for ink in inks.into_iter().filter(|&ink| ink != BLANK) {
            set.0[usize::from(ink / 64)] |= 1 << (ink % 64);
        }
        set
    }
}
